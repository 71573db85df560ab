//! `reminders.move`, `reminders.done` and `reminders.remove`.

use chrono::TimeDelta;
use ember_protocol::{Error, ReminderId, ReminderKind, Result, Timestamp};
use ember_state::reminders::StoredReminder;
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::add::checked;
use super::{kind_in, line, next_after, noun, prepared};
use crate::everyday::{Everyday, Prepared, Scope, one_line};
use crate::speech::{
    Halt, Request, Rescheduling, ask, exception, is_pointer, matching, pattern, place, say, tidy,
    without_possessive_days,
};
use crate::when::{self, Doubt, Phrase};
use crate::wording::{capitalized, count, quoted, series};

const SNOOZE_MINUTES: u32 = 10;

#[derive(Serialize, Deserialize)]
pub(super) struct Move {
    id: ReminderId,
    due: Option<Timestamp>,
    text: Option<String>,
    snooze_minutes: Option<u32>,
    /// A new rule. Blank ends the repeating.
    repeats: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Done {
    id: ReminderId,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Remove {
    ids: Vec<ReminderId>,
}

fn by_id(id: &ReminderId, scope: &Scope) -> Result<StoredReminder> {
    scope.store().reminder(id)?.ok_or_else(|| Error::not_found("That reminder no longer exists."))
}

fn without_verb(text: &str) -> String {
    let verb = pattern!(
        r"^(?:i (?:need|want) to |i(?:'ve| have|'m| am)? (?:already |just )?)?(?:add|extend|took|taken|paid|bought|sent|fed|rang|wrote|went|made|got|move|reschedule|change|shift|push|postpone|delay|snooze|bring|make|update|set",
        r"|cancel|delete|remove|drop|clear|erase|scrap|stop|dismiss|turn off|get rid of|forget(?: about)?|never ?mind|(?:don't|no longer) need",
        r"|mark|finish(?:ed)?|complete(?:d)?|done|did|tick|check|cross)\b(?: off)?(?: the (?:time|date|day) (?:of|for))?",
        r"|\b(?:don't |stop )?remind(?:ing)? me(?: again)?\b|\b(?:as |is )?(?:done|completed?|finished)$|\bscheduled (?:request|task)s?\b"
    );
    without_possessive_days(&verb.replace_all(text, " "))
}

/// The reminders that some words can mean. There is at least one.
fn candidates(
    (phrase, words): &(Phrase, String),
    request: &Request,
    scope: &Scope,
) -> Result<Vec<StoredReminder>, Halt> {
    let kind = kind_in(&request.text);
    let mut reminders = scope.store().open_reminders()?;
    reminders.retain(|reminder| kind.is_none_or(|kind| kind == reminder.kind));
    let shown: Vec<ReminderId> = request.subject("reminders").unwrap_or_default();
    let by_place = place(words.replace("reminder", "").trim(), shown.len()).filter(|_| !is_pointer(words));
    if let Some(at) = by_place {
        return Ok(vec![by_id(&shown[at], scope)?]);
    }
    reminders.retain(|reminder| phrase.fits(reminder.due.with_timezone(&scope.now.zone()), &scope.now));
    let is_vague = is_pointer(words) || (kind == Some(ReminderKind::Request) && reminders.len() == 1);
    if !is_vague {
        reminders = matching(words, reminders, |reminder| reminder.text.clone());
    } else if phrase.is_empty() && !pattern!(r"\b(?:all|every)\b").is_match(&request.text) {
        let just_rang = scope.store().last_rung_reminder()?.filter(|rung| {
            kind.is_none_or(|kind| kind == rung.kind)
                && rung.rang.is_some_and(|rang| scope.now.time.to_utc() - rang < TimeDelta::minutes(30))
        });
        let is_snooze = pattern!(r"\b(?:snooze|again)\b").is_match(&request.text);
        let recent: Vec<_> = reminders.iter().filter(|reminder| shown.contains(&reminder.id)).cloned().collect();
        match just_rang {
            Some(rung) if is_snooze || (recent.is_empty() && kind.is_none()) => return Ok(vec![rung]),
            _ if !recent.is_empty() => return Ok(recent),
            _ => {}
        }
    }
    if reminders.is_empty() {
        let noun = noun(kind.unwrap_or(ReminderKind::Reminder));
        return Err(say(if is_vague {
            format!("You have no such {noun}.")
        } else {
            format!("You have no {noun} about that.")
        }));
    }
    Ok(reminders)
}

fn pointed_at(thing: &(Phrase, String), request: &Request, scope: &Scope) -> Result<StoredReminder, Halt> {
    request.choose(candidates(thing, request, scope)?, &scope.now, |reminder| line(reminder, &scope.now))
}

impl Everyday for Move {
    const NAME: &str = "reminders.move";
    const DESCRIPTION: &str = "Moves, snoozes or rewords a reminder.";
    const PARAMETERS: &[&str] =
        &["id: string", "due?: date-time", "text?: string", "snooze_minutes?: integer", "repeats?: string"];

    fn understand(request: &Request, scope: &Scope) -> Result<Self, Halt> {
        let now = &scope.now;
        let unchanged = |reminder: StoredReminder| Self {
            id: reminder.id,
            due: None,
            text: None,
            snooze_minutes: None,
            repeats: None,
        };
        let rewording = pattern!(r"^(?:(?:rename|reword) (.+?) to|(?:change|update|edit) (.+?) to (?:say|read)) (.+)");
        if let Some(found) = rewording.captures(&request.text) {
            let words = found.get(1).or(found.get(2)).map_or("", |words| words.as_str());
            let reminder = pointed_at(&when::read(words, now), request, scope)?;
            return Ok(Self { text: Some(capitalized(&tidy(&found[3]))), ..unchanged(reminder) });
        }
        let Rescheduling { thing, target, by } = Rescheduling::read(&without_verb(&request.text), request, now);
        let reminder = pointed_at(&thing, request, scope)?;
        let is_snooze = pattern!(r"\b(?:snooze|again)\b").is_match(&request.text);
        let old = reminder.due.with_timezone(&now.zone());
        let has_rung = reminder.rang.is_some() || old <= now.time;
        let due = match by {
            Some(by) => now
                .moved(if has_rung && (is_snooze || old <= now.time) { now.time } else { old }, by)
                .ok_or(Doubt::Impossible),
            None if is_snooze && target.is_empty() => {
                Ok(if has_rung { now.time } else { old } + TimeDelta::minutes(SNOOZE_MINUTES.into()))
            }
            None if is_snooze => target.clone().into_distance().due(now),
            None => target.clone().into_distance().replacing(old, now),
        };
        let due = due.map_err(|doubt| ask("when", doubt.question(now.language, "When should it be?")))?;
        if is_snooze && reminder.repeats.is_some() {
            let minutes = ((due - now.time).num_seconds() + 59) / 60;
            return Ok(Self { snooze_minutes: minutes.try_into().ok(), ..unchanged(reminder) });
        }
        Ok(Self { due: Some(due.fixed_offset()), repeats: target.repeats(due, now), ..unchanged(reminder) })
    }

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let before = by_id(&self.id, scope)?;
        let mut after = StoredReminder { labels: before.labels.clone().with(&scope.labels), ..before.clone() };
        let mut news = Vec::new();
        if let Some(text) = &self.text {
            if before.kind == ReminderKind::Request && scope.labels.is_untrusted() {
                return Err(Error::refused("A scheduled request must be in your own words."));
            }
            after.text = one_line(text, "A reminder")?;
            news.push(format!("now says {}", quoted(&after.text)));
        }
        let snoozed = self.snooze_minutes.map(|minutes| (now.time + TimeDelta::minutes(minutes.into())).fixed_offset());
        if let Some(due) = self.due.or(snoozed) {
            let due = checked(due, now)?;
            // Snoozing leaves a series where it is.
            let first = if self.due.is_some() { due.naive_local() } else { before.first };
            after = StoredReminder { due: due.to_utc(), first, rang: None, done: false, ..after };
            news.push(format!("{} {}", if self.due.is_some() { "is now due" } else { "rings again" }, now.full(due)));
        }
        if let Some(rule) = self.repeats {
            after.repeats = Some(rule).filter(|rule| !rule.is_empty());
            news.extend(after.repeats.is_none().then(|| "no longer repeats".to_owned()));
        }
        if let Some(rule) =
            after.repeats.as_ref().filter(|_| after.first != before.first || after.repeats != before.repeats)
        {
            news.push(format!("repeats {}", when::Rule::new(rule, after.first)?.describe(now)));
        }
        if news.is_empty() {
            return Err(Error::bad_input("Say what should change: the time or the text."));
        }
        let name = quoted(&before.text);
        let (confirmation, undone) =
            (format!("{name} {}.", series(&news)), format!("{name} is as it was, due {}.", now.full(before.due)));
        Ok(prepared(vec![Swap::change(before, after)], "Change", confirmation, undone, now))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

impl Everyday for Done {
    const NAME: &str = "reminders.done";
    const DESCRIPTION: &str = "Marks a reminder as done.";
    const PARAMETERS: &[&str] = &["id: string"];

    fn understand(request: &Request, scope: &Scope) -> Result<Self, Halt> {
        Ok(Self { id: pointed_at(&when::read(&without_verb(&request.text), &scope.now), request, scope)?.id })
    }

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let (now, instant) = (&scope.now, scope.now.time.to_utc());
        let before = by_id(&self.id, scope)?;
        // A repeating reminder has moved on when it rang. Soon after that, "done" is about the time that rang.
        let answers_ring =
            before.due > instant && before.rang.is_some_and(|rang| instant - rang < before.due - instant);
        let next = if answers_ring { Some(before.due) } else { next_after(&before, before.due.max(instant), now) };
        let after =
            StoredReminder { due: next.unwrap_or(before.due), rang: None, done: next.is_none(), ..before.clone() };
        let name = quoted(&before.text);
        let again = next.map(|next| format!(" The next one is {}.", now.full(next))).unwrap_or_default();
        Ok(prepared(
            vec![Swap::change(before, after)],
            "Finish",
            format!("{name} is done.{again}"),
            format!("{name} is open again."),
            now,
        ))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

impl Everyday for Remove {
    const NAME: &str = "reminders.remove";
    const DESCRIPTION: &str = "Removes reminders, timers or scheduled requests.";
    const PARAMETERS: &[&str] = &["ids: strings"];

    fn understand(request: &Request, scope: &Scope) -> Result<Self, Halt> {
        let all = pattern!(r"\b(?:all|both|them)\b");
        let text = without_verb(&request.text);
        let parts = exception(&text).filter(|(rest, _)| all.is_match(rest));
        let kept = parts.map(|(_, kept)| candidates(&when::read(kept, &scope.now), request, scope)).transpose()?;
        let (phrase, words) = when::read(parts.map_or(text.as_str(), |(rest, _)| rest), &scope.now);
        let is_all = request.answers("which").chain([&*request.text]).any(|text| all.is_match(text))
            || pattern!(r"\b(?:reminders|timers|alarms)\b").is_match(&words);
        let thing = (phrase, all.replace_all(&words, "").into_owned());
        let mut reminders =
            if is_all { candidates(&thing, request, scope)? } else { vec![pointed_at(&thing, request, scope)?] };
        reminders.retain(|reminder| kept.iter().flatten().all(|kept| kept.id != reminder.id));
        Ok(Self { ids: reminders.into_iter().map(|reminder| reminder.id).collect() })
    }

    fn prepare(mut self, scope: &Scope) -> Result<Prepared> {
        self.ids.sort();
        self.ids.dedup();
        let reminders: Vec<StoredReminder> = self.ids.iter().map(|id| by_id(id, scope)).collect::<Result<_>>()?;
        let name = match &reminders[..] {
            [] => return Err(Error::bad_input("Say which reminder to remove.")),
            [only] if only.kind == ReminderKind::Timer => quoted(&only.text),
            [only] => format!("the {} {}", noun(only.kind), quoted(&only.text)),
            several => count(several.len(), "reminder"),
        };
        let swaps = reminders.into_iter().map(Swap::remove).collect();
        Ok(prepared(swaps, "Remove", format!("I removed {name}."), format!("I put back {name}."), &scope.now))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}
