//! Holds the model's times to those that the date parser finds in the message.

use chrono::DateTime;
use chrono_tz::Tz;
use ember_language::when::{self, Doubt, Length, Now, Phrase};
use ember_language::{pattern, words};

/// The times in a message, and in the turn before it.
pub(super) struct Times {
    now: Now,
    message: String,
    earlier: String,
    mentions: Vec<Phrase>,
    /// The message has one errand, so all of its times are that one's.
    pub is_alone: bool,
    /// Code took the times from the message itself.
    is_exact: bool,
    /// A time was used that the message doesn't back.
    pub is_doubtful: bool,
    /// The one of several [listed](Self::listed) times that the errand is being resolved for.
    pub current: Option<Phrase>,
}

impl Times {
    pub fn new(message: &str, earlier: &str, now: Now, is_alone: bool, is_exact: bool) -> Self {
        // "Friday's" and "the morning's free" name times too.
        let message = pattern!(r"(day|morrow|night|morning|noon|evening|week|weekend|month)['’]s\b")
            .replace_all(&crate::material::shortened(message), "$1")
            .into_owned();
        let found = [message.as_str(), earlier].into_iter().flat_map(|text| when::mentions(text, &now));
        let mentions = found.map(|(_, phrase)| phrase).collect();
        Self { now, message, earlier: earlier.into(), mentions, is_alone, is_exact, is_doubtful: false, current: None }
    }

    /// A time as it stands, for what is only looked at. The answers to questions about it follow semicolons.
    pub fn parse(&self, time: &str) -> Phrase {
        let mut parts = time.split(';').map(|part| when::read_known(part, &self.now));
        let first = parts.next().unwrap_or_default();
        parts.fold(first, |phrase, answer| phrase.amended(answer.into_distance(), &self.now))
    }

    /// The times that one phrase lists, as "Monday and Thursday at 6" does, each with what they have in common.
    pub fn listed(&self, time: &str) -> Option<Vec<Phrase>> {
        if self.parse(time).due(&self.now) != Err(Doubt::Several) {
            return None;
        }
        let parts = pattern!(r"(?i),? (?:and(?: again)?|&|und|et|y|e) |, ").split(time);
        let parts: Vec<Phrase> = parts.map(|part| when::read_whole(part, &self.now)).collect::<Option<_>>()?;
        let whole = |part: &Phrase| parts.iter().rev().fold(part.clone(), Phrase::filled_from);
        let listed: Vec<Phrase> = parts.iter().map(whole).collect();
        listed.iter().all(|phrase| phrase.due(&self.now).is_ok()).then_some(listed)
    }

    /// A time that something is changed to.
    pub fn checked(&mut self, time: &str) -> Phrase {
        let phrase = self.parse(time);
        self.is_doubtful |= !self.backs(time, &phrase);
        self.narrowed(phrase)
    }

    /// The time of something new. `quotes` are the errand's other arguments, whose times are not its own.
    pub fn of_new(&mut self, time: Option<&str>, quotes: &[&str]) -> Phrase {
        let given = time.map(|time| self.parse(time)).unwrap_or_default();
        if let Some(current) = self.current.take() {
            self.is_doubtful |= !self.backs(time.unwrap_or_default(), &current);
            return current;
        }
        if self.is_exact {
            return given;
        }
        let own = self.is_alone.then(|| when::read(&self.message_without(quotes), &self.now).0);
        // The model kept the day alone, of a time that names no hour: "after lunch" must not become 9:00.
        let is_cut = |own: &Phrase| !given.is_timed() && own.due(&self.now) == Err(Doubt::WhatTime);
        match own.filter(|own| own.due(&self.now).is_ok() || is_cut(own)) {
            Some(own) if is_cut(&own) => own.filled_from(&given),
            Some(own) if own.has_hour() && self.is_stale(time.unwrap_or_default()) => {
                self.is_doubtful |= !own.names_day() && !self.backs(time.unwrap_or_default(), &given);
                own.filled_from(&given)
            }
            Some(own) if self.backs(time.unwrap_or_default(), &given) => self.narrowed(given).filled_from(&own),
            Some(own) => {
                self.is_doubtful |= !own.has_hour() && own.range(&self.now) != given.range(&self.now);
                own
            }
            None if self.backs(time.unwrap_or_default(), &given) => self.narrowed(given),
            None if self.mentions.is_empty() => Phrase::default(),
            None => {
                self.is_doubtful = true;
                given
            }
        }
    }

    /// The time that a thing at `old` is moved to. Where the message names one new time, that has the last word.
    pub fn of_move(&mut self, time: &str, name: &str, old: DateTime<Tz>) -> Phrase {
        let (now, given) = (self.now, self.parse(time));
        if let Some(turned) = self.in_other_half(time, old) {
            return turned;
        }
        let mentions = when::mentions(&self.message_without(&[name]), &now).into_iter().map(|(_, phrase)| phrase);
        let new: Vec<Phrase> = mentions.filter(|phrase| phrase.has_start() && !phrase.fits(old, &now)).collect();
        let own = match &new[..] {
            [own] if self.is_alone && !self.is_exact && given.has_start() && own.replacing(old, &now).is_ok() => own,
            _ => return self.checked(time),
        };
        let is_mixed_up = given.replacing(old, &now) == Err(Doubt::Mismatch);
        if is_mixed_up || !self.backs(time, &given) {
            self.is_doubtful |= !is_mixed_up && !own.overlaps(&given, &now);
            return own.clone();
        }
        match self.narrowed(given) {
            given if own.has_day_of(&given, &now) && !own.has_hour() => own.clone().filled_from(&given),
            given if own.overlaps(&given, &now) => given.filled_from(own),
            given => given,
        }
    }

    /// The old hour in the other half of its day, where the message names no hour: "I meant pm".
    fn in_other_half(&self, time: &str, old: DateTime<Tz>) -> Option<Phrase> {
        let has_hour = when::mentions(&self.message, &self.now).iter().any(|(_, phrase)| phrase.has_hour());
        let hour = old.format("%-I:%M");
        let alone = when::read_whole(&format!("{hour} {time}"), &self.now).filter(|_| self.parse(time).is_empty());
        let phrase = alone.unwrap_or_else(|| self.parse(time));
        let turned = phrase.replacing(old, &self.now).ok().filter(|_| phrase.clock_times().len() == 1 && !has_hour)?;
        (turned.date_naive() == old.date_naive() && (turned - old).num_minutes().abs() == 12 * 60).then_some(phrase)
    }

    /// Whether a time's hour is none of those that the message names, as one copied from the turn before is.
    pub fn is_stale(&self, time: &str) -> bool {
        let given = self.parse(time).clock_times();
        let own: Vec<_> =
            when::mentions(&self.message, &self.now).iter().flat_map(|(_, phrase)| phrase.clock_times()).collect();
        self.is_alone && !given.is_empty() && !own.is_empty() && !given.iter().any(|hour| own.contains(hour))
    }

    /// Whether the message's one errand has an hour somewhere in the message.
    pub fn has_own_hour(&self) -> bool {
        self.is_alone && when::read(&self.message, &self.now).0.has_hour()
    }

    /// Whether some words have one that the user said, or none that tells anything.
    pub fn is_said(&self, text: &str) -> bool {
        let (own, wanted) = (words::stems(&format!("{} {}", self.message, self.earlier)), words::stems(text));
        wanted.is_empty() || wanted.iter().any(|word| own.iter().any(|other| words::alike(word, other)))
    }

    /// The message without an errand's titles.
    pub fn message_without(&self, quotes: &[&str]) -> String {
        quotes
            .iter()
            .filter(|quote| !words::is_pointer(quote))
            .fold(self.message.clone(), |rest, quote| without(&rest, quote))
    }

    /// "An hour later", and what else the time says.
    pub fn distance(&mut self, time: &str) -> Option<(Length, Phrase)> {
        let (mut length, rest) = when::distance(time, &self.now)?;
        match when::distance(&self.message, &self.now) {
            // Which way "back" and "forward" go is the parser's to say.
            Some((own, _)) if self.is_alone && own.back() == length => length = own,
            Some((own, _)) if own == length || own.back() == length => {}
            _ => self.is_doubtful |= !self.is_quoted(time) && length != Length::default() && !self.has_length(length),
        }
        Some((length, self.checked(&rest)))
    }

    /// The distance in the message, where the model gave only a length or nothing.
    pub fn own_distance(&self) -> Option<Length> {
        when::distance(&self.message, &self.now).filter(|_| self.is_alone).map(|(length, _)| length)
    }

    /// How long something lasts.
    pub fn length(&mut self, time: &str) -> Option<Length> {
        let time = time.rsplit(';').next().unwrap_or(time);
        let length = when::length_in(time, &self.now)?;
        self.is_doubtful |= !self.is_quoted(time) && !self.has_length(length);
        Some(length)
    }

    /// The same, for something new: a length that the model worked out or made up is left to the message's own time.
    pub fn stated_length(&self, time: &str) -> Option<Length> {
        when::length_in(time, &self.now).filter(|&length| self.is_quoted(time) || self.has_length(length))
    }

    fn has_length(&self, length: Length) -> bool {
        let is_it = |own: Option<Length>| own.is_some_and(|own| own == length || own.back() == length);
        is_it(when::length_in(&self.message, &self.now))
            || self.mentions.iter().any(|phrase| is_it(phrase.length) || is_it(phrase.offset))
    }

    fn narrowed(&self, phrase: Phrase) -> Phrase {
        if self.is_exact { phrase } else { phrase.narrowed_by(&self.mentions, &self.now) }
    }

    fn backs(&self, time: &str, phrase: &Phrase) -> bool {
        self.is_quoted(time) || phrase.is_backed_by(&self.mentions, &self.now)
    }

    /// Whether each word that tells anything is one of the user's.
    fn is_quoted(&self, time: &str) -> bool {
        let own = words::split(&format!("{} {}", self.message, self.earlier));
        self.is_exact || words::split(time).iter().all(|word| own.contains(word) || words::stems(word).is_empty())
    }
}

fn without(text: &str, quote: &str) -> String {
    let at = text
        .char_indices()
        .map(|(at, _)| at)
        .find(|&at| text.get(at..at + quote.len()).is_some_and(|part| part.eq_ignore_ascii_case(quote)));
    at.map_or(text.to_owned(), |at| format!("{} {}", &text[..at], &text[at + quote.len()..]))
}
