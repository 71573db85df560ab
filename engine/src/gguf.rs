//! Reads a GGUF file: its settings at once, and its tensors piece by piece.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Cursor;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use candle_core::Device;
use candle_core::quantized::gguf_file::{Content, Value};
use candle_core::quantized::{GgmlDType, QStorage, QTensor};
use xxhash_rust::xxh3::Xxh3;

use crate::{Error, Result};

/// An open model file whose tensors all lie within it.
pub(crate) struct Gguf {
    settings: HashMap<String, Value>,
    tensors: HashMap<String, Stored>,
}

/// A matrix in the file. A vector is a matrix of one row.
#[derive(Clone)]
pub(crate) struct Stored {
    pub format: GgmlDType,
    pub rows: usize,
    pub columns: usize,
    offset: u64,
    source: Arc<(File, PathBuf)>,
}

impl Gguf {
    /// Opens a file, or all the parts of a model by any one of them. The first has the settings.
    pub fn open(path: &Path) -> Result<Self> {
        let named = Self::open_part(path)?;
        let Some(count) = named.number("split.count").filter(|count| *count > 1) else { return Ok(named) };
        let ending = |index: usize| format!("-{:05}-of-{count:05}.gguf", index + 1);
        let (name, own) = (path.file_name().unwrap_or_default().to_string_lossy(), named.number("split.no"));
        let Some(stem) = name.strip_suffix(&ending(own.unwrap_or(0))) else {
            let last = ending(count - 1);
            return Err(Error::Damaged(format!("it is one of {count} parts, whose names must end as {last} does")));
        };
        let part = |index| match path.with_file_name(format!("{stem}{}", ending(index))) {
            part if part.exists() => Self::open_part(&part),
            part => Err(Error::Damaged(format!("one of its {count} parts is missing, {}", part.display()))),
        };
        let mut whole = part(0)?;
        for index in 1..count {
            whole.tensors.extend(part(index)?.tensors);
        }
        Ok(whole)
    }

    fn open_part(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::io(path))?;
        let mut magic = [0; 4];
        match file.read_exact_at(&mut magic, 0) {
            Err(error) if error.kind() != std::io::ErrorKind::UnexpectedEof => return Err(Error::io(path)(error)),
            _ if &magic != b"GGUF" => return Err(Error::Damaged(format!("{} is not a GGUF file", path.display()))),
            _ => {}
        }
        // SAFETY: the mapping is only read, and ends with this function. Weights are read from the file instead.
        let bytes = unsafe { memmap2::Mmap::map(&file) }.map_err(Error::io(path))?;
        // candle divides by the file's alignment, even if that is zero.
        let content = std::panic::catch_unwind(|| Content::read(&mut Cursor::new(&bytes[..])))
            .map_err(|_| Error::damaged("its header can't be read"))?
            .map_err(unreadable)?;
        let source = Arc::new((file, path.to_owned()));
        let mut tensors = HashMap::new();
        for (name, info) in content.tensor_infos {
            let (&columns, outer) = info.shape.dims().split_last().unwrap_or((&0, &[]));
            let stored = Stored {
                format: info.ggml_dtype,
                rows: outer.iter().fold(1, |rows, &size| size.saturating_mul(rows)),
                columns,
                offset: content.tensor_data_offset.saturating_add(info.offset),
                source: source.clone(),
            };
            if columns == 0 || !columns.is_multiple_of(stored.format.block_size()) {
                return Err(Error::Damaged(format!("the tensor {name} has an impossible shape")));
            }
            if stored.offset.saturating_add(stored.bytes()) > bytes.len() as u64 {
                return Err(Error::Damaged(format!("{} is cut short", path.display())));
            }
            tensors.insert(name, stored);
        }
        Ok(Self { settings: content.metadata, tensors })
    }

    pub fn tensors(&self) -> &HashMap<String, Stored> {
        &self.tensors
    }

    pub fn tensor(&self, name: &str) -> Result<&Stored> {
        self.tensors.get(name).ok_or_else(|| Error::Damaged(format!("the tensor {name} is missing")))
    }

    /// Tells models apart by their settings and a sample of every tensor. A copy of a file has the same one.
    pub fn fingerprint(&self) -> Result<u128> {
        let mut hash = Xxh3::new();
        for (key, value) in BTreeMap::from_iter(&self.settings) {
            match value {
                Value::Array(items) => hash.update(format!("{key} {}", items.len()).as_bytes()),
                value => hash.update(format!("{key} {value:?}").as_bytes()),
            }
        }
        for (name, stored) in BTreeMap::from_iter(&self.tensors) {
            let mut sample = vec![0; stored.row_bytes() * stored.rows.min(1)];
            stored.read(stored.rows / 2, &mut sample)?;
            hash.update(format!("{name} {:?} {}", stored.format, stored.rows).as_bytes());
            hash.update(&sample);
        }
        Ok(hash.digest128())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.settings.get(key)?.to_string().ok().map(String::as_str)
    }

    pub fn number(&self, key: &str) -> Option<usize> {
        whole(self.settings.get(key)?)
    }

    pub fn float(&self, key: &str) -> Option<f32> {
        self.settings.get(key)?.to_f32().ok()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.settings.get(key)?.to_bool().ok()
    }

    pub fn texts(&self, key: &str) -> Option<Vec<&str>> {
        self.settings.get(key)?.to_vec().ok()?.iter().map(|item| item.to_string().ok().map(String::as_str)).collect()
    }

    pub fn floats(&self, key: &str) -> Option<Vec<f32>> {
        self.settings.get(key)?.to_vec().ok()?.iter().map(|item| item.to_f32().ok()).collect()
    }

    pub fn numbers(&self, key: &str) -> Option<Vec<usize>> {
        self.settings.get(key)?.to_vec().ok()?.iter().map(whole).collect()
    }
}

/// The error for a setting that every model has.
pub(crate) fn missing(key: &str) -> Error {
    Error::Damaged(format!("the setting {key} is missing or invalid"))
}

fn whole(value: &Value) -> Option<usize> {
    match value {
        Value::I32(number) => usize::try_from(*number).ok(),
        other => usize::try_from(other.to_u64().ok()?).ok(),
    }
}

fn unreadable(error: candle_core::Error) -> Error {
    let message = error.to_string();
    // candle appends a backtrace when RUST_BACKTRACE is set.
    let reason = message.lines().next().unwrap_or_default();
    if reason.contains("unknown dtype") {
        Error::Unsupported("its weights are in an unknown format. Choose a Q4_K_M or Q8_0 file".into())
    } else {
        Error::Damaged(format!("its header can't be read ({reason})"))
    }
}

impl Stored {
    pub fn row_bytes(&self) -> usize {
        (self.columns / self.format.block_size()).saturating_mul(self.format.type_size())
    }

    pub fn bytes(&self) -> u64 {
        self.row_bytes().saturating_mul(self.rows) as u64
    }

    /// The memory that it takes once loaded: candle widens half-precision weights to full floats.
    pub fn loaded_bytes(&self) -> u64 {
        if matches!(self.format, GgmlDType::F16 | GgmlDType::BF16) { 2 * self.bytes() } else { self.bytes() }
    }

    /// Fills `bytes` with whole rows, starting at `first`.
    pub fn read(&self, first: usize, bytes: &mut [u8]) -> Result<()> {
        let (file, path) = &*self.source;
        file.read_exact_at(bytes, self.offset + (first * self.row_bytes()) as u64).map_err(Error::io(path))
    }

    pub fn quantized(&self, rows: Range<usize>, device: &Device) -> Result<QTensor> {
        let mut bytes = vec![0; rows.len() * self.row_bytes()];
        self.read(rows.start, &mut bytes)?;
        let storage = QStorage::from_data(Cow::Borrowed(&bytes), device, self.format)?;
        Ok(QTensor::new(storage, (rows.len(), self.columns))?)
    }

    pub fn row(&self, index: usize) -> Result<Vec<f32>> {
        Ok(self.quantized(index..index + 1, &Device::Cpu)?.dequantize(&Device::Cpu)?.flatten_all()?.to_vec1()?)
    }
}
