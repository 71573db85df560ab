//! The server for other programs: OpenAI's API and MCP, on loopback.
//!
//! It knows the two protocols and nothing else. What a request may do is for [`ember_assistant::Caller`] to say.

mod body;
mod chat;
mod door;
mod embeddings;
mod failure;
mod mcp;
mod models;
mod transcriptions;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};

use axum::extract::{DefaultBodyLimit, Request};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Router, middleware};
use door::{Door, MOST_JSON_BYTES, MOST_UPLOAD_BYTES, UPLOADS};
use ember_assistant::Assistant;
use ember_protocol::{Error, Result};
use failure::Failure;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

/// A running server. Dropping it closes its port, and ends the work of its requests.
pub struct Server {
    address: SocketAddr,
    accepting: JoinHandle<()>,
    _open: tokio_util::sync::DropGuard,
}

impl Server {
    /// Starts on a port of this computer, or with 0 on any that is free.
    pub async fn start(assistant: Assistant, port: u16) -> Result<Self> {
        assistant.serve_token().await?;
        let failed = |error: std::io::Error| match error.kind() {
            ErrorKind::AddrInUse => {
                Error::conflict(format!("Port {port} is in use, perhaps by Ember herself. Choose another."))
            }
            _ => Error::io(format_args!("listen on port {port}"), &error),
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
        let (address, closed) = (listener.local_addr().map_err(failed)?, tokio_util::sync::CancellationToken::new());
        let routes = routes().layer(middleware::from_fn_with_state(Door::new(assistant, closed.clone()), door::admit));
        let serving = axum::serve(listener, routes).with_graceful_shutdown(closed.clone().cancelled_owned());
        let accepting = tokio::spawn(async {
            if let Err(error) = serving.await {
                tracing::warn!(%error, "the server for other programs ended");
            }
        });
        Ok(Self { address, accepting, _open: closed.drop_guard() })
    }

    /// Where it listens, such as `http://127.0.0.1:4337`.
    pub fn address(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

fn routes() -> Router {
    let unknown = |status| {
        move |request: Request| async move {
            Failure::new(status, format!("Ember has no {} {}.", request.method(), request.uri().path()))
        }
    };
    Router::new()
        .route("/v1/models", get(models::list))
        .route("/v1/models/{id}", get(models::one))
        .route("/v1/chat/completions", post(chat::complete))
        .route("/v1/embeddings", post(embeddings::create))
        .route(UPLOADS, post(transcriptions::create).layer(DefaultBodyLimit::max(MOST_UPLOAD_BYTES)))
        .route_service("/mcp", mcp::service())
        .fallback(unknown(StatusCode::NOT_FOUND))
        .method_not_allowed_fallback(unknown(StatusCode::METHOD_NOT_ALLOWED))
        .layer(DefaultBodyLimit::max(MOST_JSON_BYTES))
}
