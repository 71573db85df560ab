//! Quantized inference and embeddings on candle.
//!
//! An [`Engine`] holds one GGUF chat model and serves many [`Request`]s at once, in one batch, with a shared prefix
//! cache. [`quantize()`] makes such a file, [`inspect`] describes one, an [`Embedder`] turns texts into vectors, a
//! [`Reranker`] scores passages against a question, and a [`speech::Transcriber`] turns speech into text.
//!
//! From the top: `engine` turns a request into tokens (`text`), `schedule` batches it with others and owns the
//! cache's pages, `model` is the forward pass, and `reply` turns logits into text. The pass is written against a
//! backend: `native` has the kernels for x86 and Arm, and `tensors` is for Metal.
//! `fixed` keeps the pages of fixed prompts on disk.

#![allow(unsafe_code, reason = "vector kernels, the thread pool and mapped files")]

mod cancel;
mod checkpoint;
mod dense;
mod device;
mod embed;
mod encoder;
mod engine;
mod error;
mod fixed;
mod gguf;
mod measure;
mod model;
mod native;
mod pool;
mod precedence;
mod quantize;
mod reply;
mod request;
mod rerank;
mod schedule;
pub mod speech;
mod tensors;
#[cfg(test)]
mod tests;
mod text;
pub mod vector;

pub use cancel::Cancel;
pub use device::Device;
pub use embed::Embedder;
pub use engine::{Engine, Handle, ModelInfo, Options, inspect};
pub use error::{Error, Result};
pub use measure::{Speed, Workload, try_devices};
pub use precedence::share_precedence;
pub use quantize::{Quantization, quantize};
pub use request::{Event, Finish, Grammar, Message, Priority, Request, Role, Sampling, Usage};
pub use rerank::Reranker;
