//! Plans: the shapes that code owns, free graphs, files, and validation.

mod file;
pub(crate) mod first;
pub(crate) mod free;
mod graph;
pub(crate) mod shapes;

use ember_protocol::{Step, WorkKind, WorkSpec};

use crate::excerpt;
pub use file::read;
pub use graph::ValidPlan;

/// Whether a step's result is a part of the answer, and not a plan or a review of one.
pub(crate) fn is_part(step: &Step) -> bool {
    !step.spec.task.is_planning() && step.spec.kind != WorkKind::Validation
}

/// A step in a few plain words.
pub(crate) fn title(spec: &WorkSpec) -> String {
    spec.title.clone().unwrap_or_else(|| excerpt::shorten(&spec.description, 60))
}
