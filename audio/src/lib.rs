//! Recordings of any common kind, as one channel at one rate. They are decoded as they are used.

mod convert;
mod file;

use std::fs::File;
use std::io::Cursor;
use std::path::Path;

use convert::Converter;
use ember_protocol::{Error, Result};
use file::Track;

/// The endings of the files that hold recordings.
pub const EXTENSIONS: [&str; 8] = ["wav", "mp3", "m4a", "aac", "flac", "ogg", "oga", "opus"];

/// Whether a file's name says that it is a recording.
pub fn is_recording(path: &Path) -> bool {
    path.extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// A stretch of sound as a device or a decoder gives it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sound {
    /// A sample of each channel in turn, from -1 to 1.
    pub samples: Vec<f32>,
    pub channels: usize,
    pub rate: u32,
}

/// Sound that can be read once, from its start to its end.
pub struct Recording {
    parts: Box<dyn Iterator<Item = Result<Sound>> + Send>,
    seconds: Option<f64>,
    converter: Option<Converter>,
}

impl Recording {
    /// A file, whose content tells its kind.
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |error| Error::io(format_args!("read {}", path.display()), &error);
        if !path.metadata().map_err(failed)?.is_file() {
            return Err(Error::bad_input(format!("{} is not a file.", path.display())));
        }
        Self::of_file(File::open(path).map_err(failed)?, &path.file_name().unwrap_or_default().to_string_lossy())
    }

    /// An open file, with the name that errors give it.
    pub fn of_file(file: File, name: &str) -> Result<Self> {
        Track::open(Box::new(file), name).map(Self::from)
    }

    /// A file's content, with the name that errors give it.
    pub fn of_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static, name: &str) -> Result<Self> {
        Track::open(Box::new(Cursor::new(bytes)), name).map(Self::from)
    }

    /// Its length, if the file states it.
    pub fn seconds(&self) -> Option<f64> {
        self.seconds
    }

    /// Adds to `samples`, at `rate`, until they are `wanted` or more. They stay fewer only at the end.
    pub fn read(&mut self, samples: &mut Vec<f32>, rate: usize, wanted: usize) -> Result<()> {
        while samples.len() < wanted {
            let part = self.parts.next().transpose()?;
            let has_ended = |converter: &mut Converter| part.as_ref().is_none_or(|part| part.rate != converter.from());
            if let Some(converter) = self.converter.take_if(has_ended) {
                converter.finish(samples)?;
            }
            let Some(part) = part else { break };
            let converter = self.converter.take().map_or_else(|| Converter::new(part.rate, rate), Ok)?;
            self.converter.insert(converter).push(&part, samples)?;
        }
        Ok(())
    }
}

impl From<Track> for Recording {
    fn from(track: Track) -> Self {
        Self { seconds: track.seconds, parts: Box::new(track.fuse()), converter: None }
    }
}

impl From<Sound> for Recording {
    fn from(sound: Sound) -> Self {
        let seconds = sound.samples.len() as f64 / sound.channels.max(1) as f64 / f64::from(sound.rate.max(1));
        Self { seconds: Some(seconds), parts: Box::new(std::iter::once(Ok(sound))), converter: None }
    }
}
