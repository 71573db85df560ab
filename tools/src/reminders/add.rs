//! `reminders.add`.

use chrono::{DateTime, Datelike, SubsecRound};
use chrono_tz::Tz;
use ember_protocol::{Error, ReminderId, ReminderKind, Result, Timestamp};
use ember_state::reminders::StoredReminder;
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::calendar::entry::pointed_at;
use crate::everyday::{Everyday, Prepared, Scope, one_line};
use crate::speech::{Halt, Request, ask, is_pointer, pattern, say, tidy};
use crate::when::{self, Now, Rule};
use crate::wording::{self, capitalized, quoted};

#[derive(Serialize, Deserialize)]
pub(super) struct Add {
    text: String,
    due: Timestamp,
    repeats: Option<String>,
    kind: Option<ReminderKind>,
}

impl Everyday for Add {
    const NAME: &str = "reminders.add";
    const DESCRIPTION: &str = "Sets a reminder or a timer.";
    const PARAMETERS: &[&str] = &[
        "text: string",
        "due: date-time",
        "repeats?: string, An iCalendar rule such as FREQ=DAILY",
        "kind?: reminder|timer",
    ];

    fn understand(request: &Request, scope: &Scope) -> Result<Self, Halt> {
        let now = &scope.now;
        if pattern!(r"\b(?:timer|countdown)\b").is_match(&request.text)
            && !pattern!(r"\bremind me\b").is_match(&request.text)
        {
            return timer(request, now);
        }
        if let Some(ahead) = before_event(request, scope) {
            return Ok(ahead);
        }
        let (phrase, rest) = when::read_reminder(&request.text, now);
        let (text, is_request) = subject(&rest);
        let text = request
            .answer("text")
            .map(|answer| subject(&format!("remind me {}", when::read_reminder(answer, now).1)).0)
            .unwrap_or(text);
        if text.is_empty() {
            return Err(ask("text", "What should I remind you about?"));
        }
        let told = request.answer("text").map(|answer| when::read_reminder(answer, now).0).unwrap_or_default();
        let phrase = request.amend(phrase.amended(told, now), now);
        let question = if is_request { "When should I do that?" } else { "When should I remind you?" };
        let due = phrase.due(now).map_err(|doubt| ask("when", doubt.question(now.language, question)))?;
        let kind = is_request.then_some(ReminderKind::Request);
        Ok(Self { text: capitalized(&text), due: due.fixed_offset(), repeats: phrase.repeats(due, now), kind })
    }

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let (text, kind) = (one_line(&self.text, "A reminder")?, self.kind.unwrap_or(ReminderKind::Reminder));
        if kind == ReminderKind::Request && scope.labels.is_untrusted() {
            return Err(Error::refused("I only schedule requests that are in your own words. Type it, and I will."));
        }
        let due = checked(self.due, now)?;
        let repeats = self.repeats.filter(|rule| !rule.is_empty());
        let rule = repeats.as_ref().map(|rule| Rule::new(rule, due.naive_local())).transpose()?;
        let when = match rule {
            Some(rule) => format!("{}, starting {}", rule.describe(now), now.full(due)),
            None => now.full(due),
        };
        let confirmation = match kind {
            ReminderKind::Reminder => format!("I'll remind you {when}: {}.", quoted(&text)),
            ReminderKind::Timer => format!("{} is running, and rings {when}.", quoted(&text)),
            ReminderKind::Request => format!("I'll do this {when}: {}.", quoted(&text)),
        };
        let undone = format!("I removed the {} {}.", super::noun(kind), quoted(&text));
        let reminder = StoredReminder {
            id: ReminderId::random(),
            text,
            kind,
            due: due.to_utc(),
            repeats,
            first: due.naive_local(),
            rang: None,
            done: false,
            labels: scope.labels.clone(),
        };
        Ok(super::prepared(vec![Swap::add(reminder)], "Add", confirmation, undone, now))
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        super::undo(record, scope)
    }
}

/// A time that a reminder can have.
pub(super) fn checked(due: Timestamp, now: &Now) -> Result<DateTime<Tz>> {
    if due.year() > 9998 {
        Err(Error::bad_input("That is too far away for a reminder."))
    } else if super::is_late(due.to_utc(), now) {
        Err(Error::bad_input(format!("{} has passed. Choose a later time.", now.exact(due))))
    } else {
        Ok(due.trunc_subsecs(0).with_timezone(&now.zone()))
    }
}

fn timer(request: &Request, now: &Now) -> Result<Add, Halt> {
    let said = request.answer("length").unwrap_or(&request.text);
    if pattern!(r"[0-9]:[0-9]").is_match(said) && !pattern!(r"\b(?:until|till|at)\b|[0-9] ?[ap]\.?m\b").is_match(said) {
        return Err(ask("length", "For how long? Say it like “2 minutes 30 seconds” or “until 2:30”."));
    }
    let bare_minutes = || when::length_in(&format!("{said} minutes"), now);
    let until = || when::read(said, now).0.due(now).ok().map(|due| due - now.time);
    let length = when::length_in(said, now)
        .map(when::Length::delta)
        .or_else(until)
        .or_else(|| bare_minutes().map(when::Length::delta));
    let length = length.filter(|length| length.num_seconds() > 0).ok_or_else(|| ask("length", "For how long?"))?;
    let noise = pattern!(
        r"\b(?:i need|i want|set|start|create|make|put|give me|begin|run|up|on|an?|the|my|me|new|timer|countdown|for|called|named|of|to|go off|\d+)\b"
    );
    let name = tidy(&noise.replace_all(&when::read(&request.text, now).1, ""))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let text = format!("{} for {}", capitalized(format!("{name} timer").trim()), wording::length(length));
    let due = now.time.checked_add_signed(length).ok_or_else(|| say("That is too long for a timer."))?;
    Ok(Add { text, due: due.fixed_offset(), repeats: None, kind: Some(ReminderKind::Timer) })
}

/// "Remind me an hour before the dentist", where the dentist is on the calendar.
fn before_event(request: &Request, scope: &Scope) -> Option<Add> {
    let found = pattern!(r"^(?:remind|alert|notify|warn) me (?:to (.+?) )?((?:half )?(?:an?|\S+) (?:min|hour|hr|day|week)\w*) before\b(.*?)(?: to (.+))?$").captures(&request.text)?;
    let thing = when::read(&found[3], &scope.now);
    let is_named = !is_pointer(&thing.1) || thing.0.is_empty();
    let entry = pointed_at(&thing, request, scope.store(), &scope.now).ok().filter(|_| is_named)?;
    let start = entry.instance.span.start.with_timezone(&scope.now.zone());
    let due =
        scope.now.moved(start, when::length_in(&found[2], &scope.now)?.back()).filter(|&due| due > scope.now.time)?;
    // An imported title is someone else's text, so it isn't copied.
    let own_title = Some(entry.instance.title).filter(|_| !entry.event.labels.is_untrusted());
    let text = found
        .get(1)
        .or(found.get(4))
        .map(|task| task.as_str().to_owned())
        .or(own_title)
        .unwrap_or_else(|| tidy(&found[3]));
    Some(Add { text: capitalized(&text), due: due.fixed_offset(), repeats: None, kind: None })
}

/// What to be reminded of, and whether it is a request for Ember rather than a task for the user.
fn subject(text: &str) -> (String, bool) {
    let opening = pattern!(
        r"^\W*(?:(?:and|please|can you|could you|i need to|i want to|i have to|i must|i need|i want|i'd like|i would like|how about)\b\W*)*(?:",
        r"(?:(?:set|add|create|make|put|give|schedule|leave|send|new)(?: up| in| me)? )?(?:an? |the |another )?(?:new )?(?:reminder|alarm|alert)s?(?: for me| set)?",
        r"|(?:remind|remnd|remid|nudge|ping|alert|notify|nag) me|be reminded|(?:don't|do not) (?:let me )?forget|remember|make sure (?:that )?i",
        r")\b\W*(?:(?:to|that|about|of|for|saying|called|remind me|i need to|i have to|please)\b\W*)*"
    );
    let closing = pattern!(
        r"[\s,.;]*(?:(?:and |so |please |can you )*remind me(?: (?:of|about) (?:it|that|this))?|\b(?:to|on|in) my reminders?(?: list)?|\bas a reminder)\W*$"
    );
    let plain = tidy(&closing.replace(&opening.replace(text, ""), ""));
    let is_reminder = opening.is_match(text) || closing.is_match(text);
    let plain = if closing.is_match(text) {
        tidy(&pattern!(r"^(?:add|put|i (?:need|have) to) ").replace(&plain, ""))
    } else {
        plain
    };
    if let Some(task) = pattern!(r"^tell me to (.+)").captures(&plain) {
        return (task[1].to_owned(), false);
    }
    if pattern!(r"^wake me\b").is_match(&plain) {
        return ("Wake up".to_owned(), false);
    }
    if plain.is_empty() && pattern!(r"\balarm\b").is_match(text) {
        return ("Alarm".to_owned(), false);
    }
    let addresses_ember = pattern!(
        r"^(?:(?:brief|tell|give|show|send|read|update|teach|write|ask|quiz|get) me|summari[sz]e|look up|search|list|what|what's|how|check (?:the (?:weather|news|forecast)|my (?:mail|email|inbox|calendar)))\b"
    );
    let is_request = !is_reminder && addresses_ember.is_match(&plain);
    (
        if pattern!(r"^(?:it|that|this|something|later|do (?:it|that|this|something))$").is_match(&plain) {
            String::new()
        } else {
            plain
        },
        is_request,
    )
}
