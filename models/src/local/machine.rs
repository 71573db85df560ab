//! What this computer can run.

use ember_protocol::{Error, Result};

/// The longest context that is worth its memory and reading time on a personal computer.
pub(super) const FULL_CONTEXT: usize = 32_768;
const LEAST_CONTEXT: usize = 2048;
/// What the engine, the embedder and the window take beside a model.
const WORKING_BYTES: u64 = 400_000_000;
/// The most that is set aside for fixed prompts, beside the cache of a whole context.
const SPARE_BYTES: u64 = 600_000_000;

#[derive(Debug, Clone, Copy)]
pub(super) struct Machine {
    pub memory_bytes: u64,
}

impl Machine {
    pub fn this() -> Self {
        let system = sysinfo::System::new().ok().map(|mut system| {
            system.refresh_memory();
            system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
        });
        Self { memory_bytes: system.filter(|&bytes| bytes > 0).unwrap_or(u64::MAX) }
    }

    pub fn fits(self, bytes: u64) -> bool {
        bytes <= self.usable_bytes()
    }

    /// Refuses a model that needs more memory than there is.
    pub fn admit(self, name: &str, bytes: u64) -> Result<()> {
        if self.fits(bytes) {
            return Ok(());
        }
        Err(Error::unavailable(format!(
            "{name} needs {} of memory, and this computer can spare {}. Choose a smaller model.",
            size(bytes),
            size(self.usable_bytes())
        )))
    }

    /// The longest context whose cache fits beside a model's weights.
    pub fn context_for(self, name: &str, model: &ember_engine::ModelInfo) -> Result<usize> {
        let (fixed, per_token) = (model.weight_bytes.saturating_add(WORKING_BYTES), model.cache_bytes_per_token.max(1));
        self.admit(name, fixed.saturating_add(per_token.saturating_mul(LEAST_CONTEXT.min(model.context) as u64)))?;
        Ok(((self.usable_bytes() - fixed) / per_token).min(FULL_CONTEXT.min(model.context) as u64) as usize)
    }

    /// The tokens of cache that fixed prompts get beside `context`, from half of the memory that is then left.
    pub fn spare_for(self, model: &ember_engine::ModelInfo, context: usize) -> usize {
        let per_token = model.cache_bytes_per_token.max(1);
        let taken = model.weight_bytes + WORKING_BYTES + per_token * context as u64;
        let bytes = (self.usable_bytes().saturating_sub(taken) / 2).min(SPARE_BYTES);
        (bytes / per_token).min(context as u64) as usize
    }

    /// A quarter is left to the system and other programs.
    fn usable_bytes(self) -> u64 {
        self.memory_bytes / 4 * 3
    }
}

/// A size in words, such as "1.1 GB".
pub fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000_000 => format!("{} MB", bytes.div_ceil(1_000_000)),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_context_shrinks_to_fit_and_then_the_model_is_refused() {
        let model = ember_engine::ModelInfo {
            architecture: "llama".into(),
            fingerprint: 0,
            weight_bytes: 1_000_000_000,
            cache_bytes_per_token: 200_000,
            context: 32_768,
        };
        let context = |gigabytes: u64| {
            Machine { memory_bytes: gigabytes * 1_000_000_000 }.context_for("It", &model).map_err(|e| e.message)
        };
        assert_eq!(context(16), Ok(FULL_CONTEXT));
        assert_eq!(context(3), Ok(4250));
        let spare =
            |gigabytes: u64, context| Machine { memory_bytes: gigabytes * 1_000_000_000 }.spare_for(&model, context);
        assert_eq!([spare(16, FULL_CONTEXT), spare(3, 4250)], [3000, 0]);
        assert!(context(2).unwrap_err().starts_with("It needs 1.8 GB of memory, and this computer can spare 1.5 GB."));
    }
}
