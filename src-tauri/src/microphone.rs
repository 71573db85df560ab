//! The microphone, from which sound goes to memory and nowhere else.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};
use ember_assistant::Sound;
use ember_protocol::{Error, Result};
use parking_lot::Mutex;

/// A microphone that is forgotten turns itself off.
const LONGEST: Duration = Duration::from_secs(5 * 60);
const GLANCE: Duration = Duration::from_millis(60);
/// A device hands its sound over late, and people let go of a key on their last syllable.
const TAIL: Duration = Duration::from_millis(250);

const REFUSED: &str = "Ember isn't allowed to use the microphone. Allow it in the system's settings, under privacy.";

/// What the device's thread has for the recorder.
type Taken = Arc<Mutex<Result<Vec<f32>>>>;

/// Records until `stop` has a message or no sender, or `meter` says no. That is told how loud it is, from 0 to 1.
/// It blocks.
pub fn record(stop: &mpsc::Receiver<()>, mut meter: impl FnMut(f32) -> bool) -> Result<Sound> {
    let device =
        cpal::default_host().default_input_device().ok_or(ErrorKind::DeviceNotAvailable.into()).map_err(worded)?;
    let (config, taken) = (device.default_input_config().map_err(worded)?, Arc::new(Mutex::new(Ok(Vec::new()))));
    let mut sound = Sound { samples: Vec::new(), channels: 1, rate: config.sample_rate() };
    let stream = match config.sample_format() {
        SampleFormat::I16 => open::<i16>(&device, config.into(), &taken),
        SampleFormat::I32 => open::<i32>(&device, config.into(), &taken),
        _ => open::<f32>(&device, config.into(), &taken),
    };
    let stream = stream.and_then(|stream| stream.play().map(|()| stream)).map_err(worded)?;
    let take = || std::mem::replace(&mut *taken.lock(), Ok(Vec::new()));
    for _ in 0..LONGEST.as_millis() / GLANCE.as_millis() {
        match stop.recv_timeout(GLANCE) {
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Error::stopped()),
            Ok(()) => break,
        }
        let new = take()?;
        if !meter(new.iter().fold(0.0f32, |peak, sample| peak.max(sample.abs())).min(1.0)) {
            return Err(Error::stopped());
        }
        sound.samples.extend(new);
    }
    std::thread::sleep(TAIL);
    drop(stream);
    sound.samples.extend(take()?);
    // macOS refuses a microphone by giving perfect silence, as a muted one does.
    if sound.samples.len() > sound.rate as usize && sound.samples.iter().all(|sample| *sample == 0.0) {
        return Err(Error::unavailable(
            "The microphone gives no sound at all. See that it isn't muted, and that the system lets Ember use it.",
        ));
    }
    Ok(sound)
}

fn open<T: SizedSample>(device: &Device, config: StreamConfig, taken: &Taken) -> Result<Stream, cpal::Error>
where
    f32: FromSample<T>,
{
    let (channels, samples, fault) = (usize::from(config.channels), taken.clone(), taken.clone());
    let mixed = move |frame: &[T]| frame.iter().map(|sample| sample.to_sample::<f32>()).sum::<f32>() / channels as f32;
    let hear = move |data: &[T], _: &_| {
        if let Ok(samples) = &mut *samples.lock() {
            samples.extend(data.chunks_exact(channels).map(mixed));
        }
    };
    let fail = move |error: cpal::Error| {
        // The stream goes on after these.
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            *fault.lock() = Err(worded(error));
        }
    };
    device.build_input_stream(config, hear, fail, None)
}

fn worded(error: cpal::Error) -> Error {
    Error::unavailable(match error.kind() {
        ErrorKind::PermissionDenied => REFUSED.into(),
        ErrorKind::DeviceBusy => "Another program has the microphone. Close that, and try again.".into(),
        ErrorKind::DeviceNotAvailable => {
            "There is no microphone. Plug one in, or choose one in the system's sound settings.".into()
        }
        _ => format!("The microphone can't be used ({error}). Check it in the system's sound settings."),
    })
}
