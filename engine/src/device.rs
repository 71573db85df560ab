//! Chooses what a model runs on.

use crate::gguf::Gguf;
use crate::model::{Config, Model, Segment, Transformer};
use crate::portable::Portable;
use crate::{Cancel, Error, Result};

/// What a model can run on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The graphics processor of Apple Silicon.
    Metal,
    /// An x86 processor with AVX-512 and VNNI.
    Avx512,
    /// An x86 processor with AVX2.
    Avx2,
    /// Any processor, with candle's own kernels and threads.
    Portable,
}

/// A model to load, and the room that it gets.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "only the x86 kernels size their threads and cache"))]
pub(crate) struct Blueprint<'a> {
    pub file: &'a Gguf,
    pub config: Config,
    pub threads: usize,
    pub pages: usize,
    pub cancel: &'a Cancel,
}

impl Device {
    /// Every device, the fastest first.
    pub const ALL: [Self; 4] = [Self::Metal, Self::Avx512, Self::Avx2, Self::Portable];

    /// Its name for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Metal => "Metal",
            Self::Avx512 => "CPU (AVX-512)",
            Self::Avx2 => "CPU (AVX2)",
            Self::Portable => "CPU",
        }
    }

    /// About how many tokens' arithmetic takes as long as reading the weights, which every pass does once.
    pub(crate) fn tokens_in_a_read(self) -> f32 {
        match self {
            Self::Avx512 => 3.0,
            Self::Avx2 => 2.0,
            // Neither is measured, so they check only the surest guesses.
            Self::Metal | Self::Portable => 0.3,
        }
    }
}

impl Blueprint<'_> {
    /// Loads the model on the first of `devices` that this machine has and that works.
    pub fn load(&self, devices: &[Device]) -> Result<(Device, Box<dyn Model>)> {
        for &device in devices {
            let model = match device {
                Device::Metal if candle_core::utils::metal_is_available() => {
                    self.on_trial(|blueprint| blueprint.portable(candle_core::Device::new_metal(0)?))?
                }
                #[cfg(target_arch = "x86_64")]
                Device::Avx512 => self.native::<crate::native::Avx512>()?,
                #[cfg(target_arch = "x86_64")]
                Device::Avx2 => self.native::<crate::native::Avx2>()?,
                Device::Portable => Some(self.portable(candle_core::Device::Cpu)?),
                _ => None,
            };
            if let Some(model) = model {
                return Ok((device, model));
            }
        }
        Err(Error::Unsupported("this machine can't run it on the chosen device".into()))
    }

    #[cfg(target_arch = "x86_64")]
    fn native<S: crate::native::Simd>(&self) -> Result<Option<Box<dyn Model>>> {
        let backend = crate::native::Native::<S>::new(self.file, &self.config, self.threads, self.pages)?;
        backend.map(|backend| self.build(backend)).transpose()
    }

    pub fn portable(&self, device: candle_core::Device) -> Result<Box<dyn Model>> {
        self.build(Portable::new(device, &self.config)?)
    }

    fn build(&self, backend: impl crate::model::Backend) -> Result<Box<dyn Model>> {
        Ok(Box::new(Transformer::load(backend, self.file, &self.config, self.cancel)?))
    }

    /// Loads the model with `load` only if its first layers give the same logits that way as on the CPU.
    pub fn on_trial(&self, load: impl Fn(&Self) -> Result<Box<dyn Model>>) -> Result<Option<Box<dyn Model>>> {
        let short = Self { config: Config { layers: self.config.layers.min(2), ..self.config.clone() }, ..*self };
        let trial = || {
            let found = exercise(&mut *load(&short)?)?;
            let expected = exercise(&mut *short.portable(candle_core::Device::Cpu)?)?;
            // The CPU rounds each product's inputs to 8 bits and a GPU doesn't, so they differ a little.
            if distance(&found, &expected) < 0.1 { load(self) } else { Err(Error::compute("its results are wrong")) }
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(trial));
        match outcome.unwrap_or_else(|_| Err(Error::compute("it panicked"))) {
            Ok(model) => Ok(Some(model)),
            Err(Error::Cancelled) => Err(Error::Cancelled),
            Err(error) => {
                tracing::warn!(%error, "the graphics processor failed its self-check, so the CPU takes over");
                Ok(None)
            }
        }
    }
}

/// Reads a prompt, shares its last page with a second sequence, and decodes both, together and alone.
fn exercise(model: &mut dyn Model) -> Result<Vec<f32>> {
    let tokens: Vec<u32> = (40..62).collect();
    let segment = |range: std::ops::Range<usize>, last_page| Segment {
        start: range.start,
        tokens: &tokens[range],
        pages: vec![0, last_page],
        outputs: 1,
    };
    let mut logits = model.forward(&[segment(0..20, 1)], &|| false)?;
    model.copy_page(1, 2)?;
    logits.extend(model.forward(&[segment(20..21, 1), segment(20..22, 2)], &|| false)?);
    logits.extend(model.forward(&[segment(21..22, 1)], &|| false)?);
    Ok(logits.concat())
}

/// The length of the difference, as a share of the length of `expected`.
pub(crate) fn distance(found: &[f32], expected: &[f32]) -> f32 {
    if found.len() != expected.len() {
        return f32::INFINITY;
    }
    let error: f32 = found.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    (error / expected.iter().map(|value| value * value).sum::<f32>()).sqrt()
}
