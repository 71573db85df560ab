//! Chooses what a model runs on.

use crate::gguf::Gguf;
use crate::model::{Config, Model, Segment, Transformer};
use crate::native::{self, Native, Simd};
use crate::tensors::Tensors;
use crate::{Cancel, Error, Result};

/// What a model can run on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Device {
    /// The graphics processor of Apple Silicon.
    Metal,
    /// An x86 processor with AVX-512 and VNNI.
    Avx512,
    /// An x86 processor with AVX2.
    Avx2,
    /// An Arm processor with NEON and `i8mm`.
    I8mm,
    /// An Arm processor with NEON and `sdot`.
    Neon,
    /// Any processor.
    Portable,
    /// Metal's code on the processor, for a model whose widths suit no kernel. candle picks its threads.
    Candle,
}

/// Work that is compiled for each instruction set.
pub(crate) trait WithSimd {
    type Output;

    fn with<S: Simd>(self, simd: S) -> Self::Output;
}

/// A model to load, and the room that it gets.
pub(crate) struct Blueprint<'a> {
    pub file: &'a Gguf,
    pub config: Config,
    pub threads: usize,
    pub pages: usize,
    pub cancel: &'a Cancel,
}

impl Device {
    /// Every device, in the order of preference.
    pub const ALL: [Self; 7] =
        [Self::Metal, Self::Avx512, Self::Avx2, Self::I8mm, Self::Neon, Self::Portable, Self::Candle];

    /// Its name in commands and files.
    pub fn id(self) -> &'static str {
        self.names().0
    }

    /// Its name for people.
    pub fn name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Metal => ("metal", "Metal"),
            Self::Avx512 => ("avx512", "CPU (AVX-512)"),
            Self::Avx2 => ("avx2", "CPU (AVX2)"),
            Self::I8mm => ("i8mm", "CPU (NEON with i8mm)"),
            Self::Neon => ("neon", "CPU (NEON)"),
            Self::Portable => ("portable", "CPU"),
            Self::Candle => ("candle", "CPU (candle)"),
        }
    }

    /// Whether this machine has it.
    pub fn is_present(self) -> bool {
        struct Nothing;
        impl WithSimd for Nothing {
            type Output = ();

            fn with<S: Simd>(self, _: S) {}
        }
        match self {
            // candle needs that version.
            #[cfg(all(target_os = "macos", target_arch = "aarch64"))]
            Self::Metal => objc2::available!(macos = 15.0),
            Self::Candle => true,
            _ => self.with_kernels(Nothing).is_some(),
        }
    }

    /// Does some work with the device's kernels, if it has any and this machine can run them.
    pub(crate) fn with_kernels<W: WithSimd>(self, work: W) -> Option<W::Output> {
        Some(match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => work.with(native::Avx512::detect()?),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => work.with(native::Avx2::detect()?),
            #[cfg(target_arch = "aarch64")]
            Self::I8mm => work.with(native::Neon::<true>::detect()?),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => work.with(native::Neon::<false>::detect()?),
            Self::Portable => work.with(native::Plain::detect()?),
            _ => return None,
        })
    }

    /// About how many tokens' arithmetic takes as long as reading the weights, which every pass does once.
    pub(crate) fn tokens_in_a_read(self) -> f32 {
        match self {
            Self::Avx512 => 4.0,
            Self::Avx2 => 2.0,
            // None of these is measured, so they check only the surer guesses.
            Self::Metal | Self::I8mm | Self::Neon => 1.0,
            Self::Portable | Self::Candle => 0.3,
        }
    }
}

impl WithSimd for &Blueprint<'_> {
    type Output = Result<Box<dyn Model>>;

    fn with<S: Simd>(self, simd: S) -> Self::Output {
        self.build(Native::new(simd, self.file, &self.config, self.threads, self.pages)?)
    }
}

impl Blueprint<'_> {
    /// Loads the model on the first of `devices` that this machine has and that works.
    pub fn load(&self, devices: &[Device]) -> Result<(Device, Box<dyn Model>)> {
        let suits = native::suits(self.config.head_width, [self.config.width, self.config.inner_width]);
        for &device in devices.iter().filter(|device| device.is_present()) {
            let model = match device {
                Device::Metal => self.on_trial(|blueprint| blueprint.tensors(candle_core::Device::new_metal(0)?))?,
                Device::Candle => Some(self.tensors(candle_core::Device::Cpu)?),
                _ if suits => device.with_kernels(self).transpose()?,
                _ => None,
            };
            if let Some(model) = model {
                return Ok((device, model));
            }
        }
        Err(Error::Unsupported("this machine can't run it on the chosen device".into()))
    }

    pub fn tensors(&self, device: candle_core::Device) -> Result<Box<dyn Model>> {
        self.build(Tensors::new(device, &self.config)?)
    }

    fn build(&self, backend: impl crate::model::Backend) -> Result<Box<dyn Model>> {
        Ok(Box::new(Transformer::load(backend, self.file, &self.config, self.cancel)?))
    }

    /// Loads the model with `load` only if its first layers give the same logits that way as on the CPU.
    pub fn on_trial(&self, load: impl Fn(&Self) -> Result<Box<dyn Model>>) -> Result<Option<Box<dyn Model>>> {
        let short = Self { config: Config { layers: self.config.layers.min(2), ..self.config.clone() }, ..*self };
        let trial = || {
            let found = exercise(&mut *load(&short)?)?;
            let expected = exercise(&mut *short.load(&Device::ALL[1..])?.1)?;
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
    let mut logits = model.forward(&[segment(0..20, 1)], None, &|| false)?;
    model.copy_page(1, 2)?;
    logits.extend(model.forward(&[segment(20..21, 1), segment(20..22, 2)], None, &|| false)?);
    logits.extend(model.forward(&[segment(21..22, 1)], None, &|| false)?);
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
