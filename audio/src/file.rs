//! The sound of a file, a packet at a time.

use std::io::ErrorKind;

use ember_protocol::{Error, Result};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};

use crate::Sound;

const KINDS: &str = "Ember reads WAV, MP3, M4A, FLAC and Ogg Vorbis.";

pub(crate) struct Track {
    name: String,
    file: Box<dyn FormatReader>,
    id: u32,
    decoder: Box<dyn AudioDecoder>,
    /// The fault of the first packet, until one has none.
    unproven: Option<Option<&'static str>>,
    pub seconds: Option<f64>,
}

impl Track {
    pub fn open(source: Box<dyn MediaSource>, name: &str) -> Result<Self> {
        let stream = MediaSourceStream::new(source, Default::default());
        let probe = symphonia::default::get_probe();
        let file = probe.probe(&Default::default(), stream, Default::default(), Default::default());
        let file = file.map_err(|failure| match failure {
            Failure::Unsupported(_) => {
                Error::bad_input(format!("{name} is damaged, or not a recording of a known kind. {KINDS}"))
            }
            failure => damaged(name, failure),
        })?;
        let (id, decoder, seconds) = decoder_of(&*file, name)?;
        Ok(Self { name: name.to_owned(), file, id, decoder, unproven: Some(None), seconds })
    }

    fn decode(&mut self) -> Result<Option<Sound>> {
        loop {
            let packet = match self.file.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.id => packet,
                Ok(Some(_)) => continue,
                // An Ogg file may be several, one after the other.
                Err(Failure::ResetRequired) => {
                    (self.id, self.decoder, _) = decoder_of(&*self.file, &self.name)?;
                    continue;
                }
                // A recorder that was cut off leaves a file that is shorter than it says.
                Err(Failure::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
                Ok(None) => break,
                Err(failure) => return Err(damaged(&self.name, failure)),
            };
            match self.decoder.decode(&packet) {
                Ok(decoded) => {
                    let (channels, rate) = (decoded.spec().channels().count(), decoded.spec().rate());
                    let mut sound = Sound { samples: Vec::new(), channels, rate };
                    decoded.copy_to_vec_interleaved(&mut sound.samples);
                    self.unproven = None;
                    return Ok(Some(sound));
                }
                // A bad packet is a few hundredths of a second, which a player would skip too.
                Err(Failure::DecodeError(fault)) => self.unproven = self.unproven.map(|first| first.or(Some(fault))),
                Err(Failure::IoError(_)) => {}
                Err(failure) => return Err(damaged(&self.name, failure)),
            }
        }
        match self.unproven.take().flatten() {
            Some(fault) => Err(damaged(&self.name, Failure::DecodeError(fault))),
            None => Ok(None),
        }
    }
}

impl Iterator for Track {
    type Item = Result<Sound>;

    fn next(&mut self) -> Option<Self::Item> {
        self.decode().transpose()
    }
}

/// The id of the file's main sound, its decoder, and its length.
fn decoder_of(file: &dyn FormatReader, name: &str) -> Result<(u32, Box<dyn AudioDecoder>, Option<f64>)> {
    let track = file.default_track(TrackType::Audio);
    let (track, codec) = track
        .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        .ok_or_else(|| Error::bad_input(format!("{name} has no sound in it.")))?;
    let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(|_| {
        let is_opus = codec.codec == symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
        let kind = if is_opus { "Opus" } else { "a rare encoding" };
        Error::bad_input(format!("The sound in {name} is in {kind}. {KINDS}"))
    })?;
    let seconds = track.num_frames.zip(codec.sample_rate).map(|(frames, rate)| frames as f64 / f64::from(rate.max(1)));
    Ok((track.id, decoder, seconds))
}

fn damaged(name: &str, failure: Failure) -> Error {
    match failure {
        Failure::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            Error::bad_input(format!("{name} is empty or cut short."))
        }
        Failure::IoError(error) => Error::io(format_args!("read {name}"), &error),
        failure => Error::bad_input(format!("{name} is damaged ({failure}).")),
    }
}
