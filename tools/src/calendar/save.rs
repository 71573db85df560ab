//! The one way in which a tool's change reaches an event, and is taken back.

use ember_protocol::{Effect, Labels, Moment, Outcome, Proposal, Result, ThingId};
use ember_state::events::StoredEvent;
use ember_state::swap::Swap;
use serde_json::Value;

use super::entry::clashes;
use super::guests;
use crate::arguments;
use crate::local::{Prepared, Scope, Texts, fingerprint, undo_record};

/// A change to one event, with its words.
pub(super) struct Change {
    pub swap: Swap<StoredEvent>,
    /// The verb of the summary and of the dialog's button.
    pub verb: &'static str,
    /// The event's title.
    pub title: String,
    /// What will be so, for a dialog.
    pub detail: String,
    pub texts: Texts,
    /// The start and end of the occurrence afterwards.
    pub times: Option<(Moment, Moment)>,
}

impl Change {
    pub fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let Self { swap, verb, title, mut detail, texts, times } = self;
        let events = || swap.before.iter().chain(&swap.after);
        let is_shared = events().any(|event| event.remote.is_some());
        if is_shared && let Some(notice) = guests::notice(events(), &scope.cx.state.settings.get())? {
            detail = format!("{detail}\n\n{notice}");
        }
        let effect = if is_shared { Effect::ExternalWrite } else { Effect::InternalWrite };
        let proposal = Proposal {
            detail,
            button: verb.into(),
            target: swap.before.as_ref().map(|event| fingerprint(&event.ics)).unwrap_or_default(),
            ..Proposal::new(effect, format!("{verb} the {}event “{title}”", if is_shared { "shared " } else { "" }))
        };
        let labels = events().fold(Labels::private(), |labels, event| labels.with(&event.labels));
        let mut outcome = Outcome { text: texts.confirmation, labels, ..Outcome::default() };
        let prepared = Prepared::new(proposal, move |scope| {
            if let Some((times, event)) = times.zip(swap.after.as_ref()) {
                outcome.things.push(ThingId::Event { id: event.id.clone(), start: times.0 });
                if let Some((warning, seen)) = clashes(scope.store(), &event.id, times, &scope.now)? {
                    outcome.text += &format!(" {warning}");
                    outcome.labels.join(&seen);
                }
            }
            if is_shared {
                // No undo: that would change the shared calendar without a dialog.
                crate::caldav::save(swap, &scope.cx)?;
                return Ok(outcome);
            }
            scope.store().swap_events(std::slice::from_ref(&swap))?;
            Ok(Outcome { undo: undo_record(&swap, texts.undone), ..outcome })
        });
        Ok(prepared.offered_as(texts.offer))
    }
}

pub(super) fn undo(record: &Value, scope: &Scope) -> Result<()> {
    scope.store().swap_events(&[arguments::<Swap<StoredEvent>>(record)?.reversed()])
}
