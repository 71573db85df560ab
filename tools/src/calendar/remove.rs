//! `calendar.remove`.

use ember_language::when::Now;
use ember_protocol::{EventId, Moment, Result, ToolName};
use ember_state::swap::Swap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ics::Series;
use super::save::{self, Change};
use super::{entry, sentences as say};
use crate::local::{LocalTool, Prepared, Scope, Texts};

/// The arguments of `calendar.remove`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Remove {
    pub id: EventId,
    /// The start of the one occurrence to remove. Without it, a whole series goes.
    pub occurrence: Option<Moment>,
}

impl LocalTool for Remove {
    const NAME: ToolName = ToolName::CalendarRemove;
    const DESCRIPTION: &str = "Removes an event, or one of its occurrences.";

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let (now, language) = (&scope.now, scope.language());
        let entry = entry::by_id(scope.store(), &self.id, self.occurrence, now)?;
        let mut rest = Series::of(&entry.event)?;
        let remains = self.occurrence.is_some() && rest.remove_one(&entry.instance, now);
        let is_series = entry.repeats && self.occurrence.is_none();
        let which = |now: &Now| if is_series { say::with_all_repeats(now.language) } else { entry.when(now) };
        let name = entry.name(now);
        let what = say::occurrence(language, &name, which(now));
        let mut confirmation = say::removed(language, &what);
        if remains {
            confirmation += &format!(" {}", say::rest_stays(language));
        }
        let change = Change {
            swap: Swap {
                before: Some((*entry.event).clone()),
                after: remains.then(|| rest.stored(Some(&entry.event), &scope.labels)),
            },
            verb: "Remove",
            detail: format!("{} {}", entry.instance.title, which(&scope.now_in_english())),
            texts: Texts {
                offer: say::offer_removal(language, &what),
                confirmation,
                undone: say::is_back(language, &name, which(now)),
            },
            times: None,
            title: entry.instance.title,
        };
        change.prepare(scope)
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        save::undo(record, scope)
    }
}
