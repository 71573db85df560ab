//! A step's way to the conversation's results.

use ember_protocol::{Kept, Result};
use ember_state::results::LatestResult;

use super::Job;

impl Job {
    /// Says that the step's text is a result. It is stored as that when the run ends, if the step has completed.
    pub fn keep(&self, kept: Kept) {
        self.report(|report| report.kept = Some(kept));
    }

    /// The result that was last written or edited before this turn, as it now stands. Before its text goes into a
    /// prompt or a reply, the step [sees](Job::sees) its labels.
    pub fn latest_result(&self) -> Result<Option<LatestResult>> {
        self.store().latest_result(&self.run.id)
    }
}
