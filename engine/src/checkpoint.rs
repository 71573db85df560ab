//! Reads a model's folder as its makers publish it.

use std::fs::File;
use std::path::Path;

use candle_core::safetensors::MmapedSafetensors;
use serde::de::DeserializeOwned;
use tokenizers::Tokenizer;

use crate::{Error, Result};

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    serde_json::from_slice(json).map_err(|error| Error::Damaged(format!("{}: {error}", path.display())))
}

pub(crate) fn tokenizer(folder: &Path) -> Result<Tokenizer> {
    let path = folder.join("tokenizer.json");
    Tokenizer::from_bytes(std::fs::read(&path).map_err(Error::io(&path))?).map_err(Error::damaged)
}

/// Maps `model.safetensors`, or its shards `model-00001-of-00003.safetensors` and so on.
pub(crate) fn weights(folder: &Path) -> Result<MmapedSafetensors> {
    let mut paths: Vec<_> = std::fs::read_dir(folder)
        .map_err(Error::io(folder))?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .filter(|name| name.starts_with("model-") && name.ends_with(".safetensors"))
        .map(|name| folder.join(name))
        .collect();
    if paths.is_empty() {
        let path = folder.join("model.safetensors");
        File::open(&path).map_err(Error::io(&path))?;
        paths.push(path);
    }
    // SAFETY: the mapping is only read, and only while a model is loaded or converted. A downloaded file is put in
    // place by a rename and never written again.
    unsafe { MmapedSafetensors::multi(&paths) }.map_err(Error::damaged)
}
