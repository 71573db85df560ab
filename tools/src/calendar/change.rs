//! `calendar.move` and `calendar.remove`.

use chrono::TimeDelta;
use ember_protocol::{Error, EventId, Moment, Result};
use ember_state::swap::Swap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::add::{alert_words, checked_end, take_alert};
use super::entry::{self, Entry, pointed_at, when};
use super::ics::{Details, Series};
use super::save::{self, Change};
use crate::everyday::{Everyday, Prepared, Scope, one_line};
use crate::speech::{Halt, Request, Rescheduling, ask, pattern, say, tidy, without_possessive_days};
use crate::when::{self, Now};
use crate::wording::{capitalized, literal, quoted, series};

#[derive(Serialize, Deserialize)]
pub(super) struct Move {
    id: EventId,
    occurrence: Option<Moment>,
    start: Option<Moment>,
    end: Option<Moment>,
    title: Option<String>,
    location: Option<String>,
    alert_minutes: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Remove {
    id: EventId,
    occurrence: Option<Moment>,
}

/// The words for an event, without the verb and the calendar, and whether they mean its whole series.
fn thing(text: &str) -> (String, bool) {
    let verb = pattern!(
        r"^(?:i (?:need|want|have) to )?(?:move|reschedule|change|shift|push|postpone|delay|bring|pull|bump|make|update|switch|set|edit",
        r"|cancel|delete|remove|drop|clear|erase|scrap|skip|take|get rid of|call off|unschedule)\b(?: the (?:time|date|day) (?:of|for))?",
        r"|\b(?:from|off|off of|on|in|out of) (?:my |the |our )?(?:\w+ )?(?:calendar|schedule|agenda|diary)\b",
        r"|\b(?:is|was|got|has been) (?:cancell?ed|off|moved|now)\b|\b(?:scheduled|calendar)\b"
    );
    let whole = pattern!(
        r"\b(?:all(?: of)?|every|(?:whole|entire) series(?: of)?|series|recurring|repeating|for good|permanently|from now on)\b"
    );
    let text = verb.replace_all(text, " ");
    (without_possessive_days(&whole.replace_all(&text, " ")), whole.is_match(&text))
}

impl Everyday for Move {
    const NAME: &str = "calendar.move";
    const DESCRIPTION: &str = "Changes an event's time, title, place or alert.";
    const PARAMETERS: &[&str] = &[
        "id: string",
        "occurrence?: string, The present start of the one occurrence to change",
        "start?: string, An RFC 3339 time, or a date for a whole day",
        "end?: string",
        "title?: string",
        "location?: string",
        "alert_minutes?: integer",
    ];

    fn understand(request: &Request, scope: &Scope) -> Result<Self, Halt> {
        crate::caldav::refresh(&scope.cx);
        let (now, store) = (&scope.now, scope.store());
        let find = |words: &str| pointed_at(&when::read(&thing(words).0, now), request, store, now);
        let unchanged = |entry: &Entry| {
            let id = entry.event.id.clone();
            Self { id, occurrence: None, start: None, end: None, title: None, location: None, alert_minutes: None }
        };
        if let Some(found) =
            pattern!(r"^(?:rename|retitle|change the (?:name|title) of) (.+?) (?:to|as) (.+)").captures(&request.text)
        {
            return Ok(Self { title: Some(capitalized(&tidy(&found[2]))), ..unchanged(&find(&found[1])?) });
        }
        if let Some(found) = pattern!(r"^(?:change|set|update) the (?:location|place|venue)(?: of| for)?(.*?) to (.+)")
            .captures(&request.text)
        {
            return Ok(Self { location: Some(tidy(&found[2])), ..unchanged(&find(&found[1])?) });
        }
        if let (Some(minutes), rest) = take_alert(&request.text, now) {
            return Ok(Self { alert_minutes: Some(minutes), ..unchanged(&find(&rest)?) });
        }

        let (words, is_whole) = thing(&request.text);
        let Rescheduling { thing, target, by } = Rescheduling::read(&words, request, now);
        let entry = pointed_at(&thing, request, store, now)?;
        let old = entry.instance.span.start.with_timezone(&now.zone());
        let new = match by {
            Some(by) => now.moved(old, by).ok_or(when::Doubt::Impossible),
            None if target.length.is_some() && !target.names_day() && !target.is_timed() => Ok(old),
            None => target.replacing(old, now),
        };
        let new = new.map_err(|doubt| ask("when", doubt.question(now.language, "When should it be?")))?;
        let stays_all_day = matches!(entry.instance.start, Moment::Day(_)) && !target.is_timed();
        let moment = |time: chrono::DateTime<chrono_tz::Tz>| {
            if stays_all_day { Moment::Day(time.date_naive()) } else { Moment::Time(time.fixed_offset()) }
        };
        if is_whole && entry.repeats {
            // A series is moved by its first occurrence.
            let first = entry::by_id(store, &entry.event.id, None, now)?.instance.span.start.with_timezone(&now.zone());
            let start = when::on_wall_clock(first.naive_local() + (new.naive_local() - old.naive_local()), now.zone());
            return Ok(Self { start: Some(moment(start)), ..unchanged(&entry) });
        }
        let (start, end) = (Some(moment(new)), target.ending(new, now).map(moment));
        Ok(Self { occurrence: Some(entry.instance.start), start, end, ..unchanged(&entry) })
    }

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let entry = entry::by_id(scope.store(), &self.id, self.occurrence, now)?;
        let times = self.times(&entry, now)?;
        let title = self.title.map(|title| one_line(&title, "An event's title")).transpose()?;
        let details = Details { title, times, location: self.location, alert_minutes: self.alert_minutes };
        let mut changed = Series::of(&entry.event)?;
        let is_series = entry.repeats && self.occurrence.is_none();
        if is_series {
            changed.change_all(&entry.instance, &details, now)?;
        } else {
            changed.change_one(&entry.instance, &details, now);
        }

        let mut news = Vec::new();
        news.extend(details.title.as_ref().map(|title| format!("is now called {}", quoted(title))));
        news.extend(times.map(|(start, end)| match (changed.describe_rule(now).filter(|_| is_series), start) {
            (Some(rule), Moment::Time(time)) => format!("is now {rule} at {}", now.clock(time)),
            _ => format!("is now {}", when(start, end, now)),
        }));
        news.extend(details.location.as_deref().map(|place| match place.trim() {
            "" => "has no place now".to_owned(),
            place => format!("is now at {}", literal(place)),
        }));
        news.extend(details.alert_minutes.map(|minutes| format!("has {}", alert_words(minutes))));
        if news.is_empty() {
            return Err(Error::bad_input("Say what should change: the time, the title, the place or the alert."));
        }
        let (name, news) = (quoted(&entry.instance.title), series(&news));
        let others = if entry.repeats && !is_series { " The rest of the series stays as it is." } else { "" };
        let change = Change {
            swap: Swap::change((*entry.event).clone(), changed.stored(Some(&entry.event), &scope.labels)),
            verb: "Change",
            detail: format!("{}, {}\nIt {news}.{others}", entry.instance.title, entry.when(now)),
            confirmation: format!("{name} {news}.{others}"),
            undone: if is_series {
                format!("{name} is as it was.")
            } else {
                format!("{name} is as it was, {}.", entry.when(now))
            },
            times: times.or(Some((entry.instance.start, entry.instance.end))),
            title: entry.instance.title,
        };
        Ok(change.prepare())
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        save::undo(record, scope)
    }
}

impl Move {
    fn times(&self, entry: &Entry, now: &Now) -> Result<Option<(Moment, Moment)>> {
        let Some(start) = self.start.or(self.end.map(|_| entry.instance.start)) else { return Ok(None) };
        let length = match (entry.instance.start, start) {
            (Moment::Day(_), Moment::Time(_)) => TimeDelta::hours(1),
            _ => entry.instance.span.end - entry.instance.span.start,
        };
        Ok(Some((start, checked_end(start, self.end, length, now)?)))
    }
}

impl Everyday for Remove {
    const NAME: &str = "calendar.remove";
    const DESCRIPTION: &str = "Removes an event, or one of its occurrences.";
    const PARAMETERS: &[&str] = &["id: string", "occurrence?: string, The start of the one occurrence to remove"];

    fn understand(request: &Request, scope: &Scope) -> Result<Self, Halt> {
        crate::caldav::refresh(&scope.cx);
        let (words, mut is_whole) = thing(&request.text);
        let thing = when::read(&words, &scope.now);
        let entry = pointed_at(&thing, request, scope.store(), &scope.now)?;
        if entry.repeats && !is_whole && !thing.0.names_day() {
            let question = format!("It repeats. Just the one {}, or all of them?", entry.when(&scope.now));
            let answer = request.answer("series").ok_or_else(|| ask("series", question))?;
            is_whole = pattern!(r"\b(?:all|every|whole|series|entire)\b").is_match(answer);
            if !is_whole && !pattern!(r"\b(?:one|just|only|that|this|next|first)\b").is_match(answer) {
                return Err(say("I left it on your calendar."));
            }
        }
        Ok(Self {
            id: entry.event.id.clone(),
            occurrence: Some(entry.instance.start).filter(|_| !is_whole || !entry.repeats),
        })
    }

    fn prepare(self, scope: &Scope) -> Result<Prepared> {
        let now = &scope.now;
        let entry = entry::by_id(scope.store(), &self.id, self.occurrence, now)?;
        let mut rest = Series::of(&entry.event)?;
        let remains = self.occurrence.is_some() && rest.remove_one(&entry.instance, now);
        let which = if entry.repeats && self.occurrence.is_none() {
            "with all its repeats".to_owned()
        } else {
            entry.when(now)
        };
        let name = quoted(&entry.instance.title);
        let change = Change {
            swap: Swap {
                before: Some((*entry.event).clone()),
                after: remains.then(|| rest.stored(Some(&entry.event), &scope.labels)),
            },
            verb: "Remove",
            detail: format!("{} {which}", entry.instance.title),
            confirmation: format!(
                "I removed {name} {which}.{}",
                if remains { " The rest of the series stays." } else { "" }
            ),
            undone: format!("{name} is back on your calendar {which}."),
            times: None,
            title: entry.instance.title,
        };
        Ok(change.prepare())
    }

    fn undo(record: &Value, scope: &Scope) -> Result<()> {
        save::undo(record, scope)
    }
}
