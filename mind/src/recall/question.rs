//! What a request asks of memory: about what, about when, and whether it asks at all.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::{DateTime, Datelike, Days, Month, Months, NaiveDate, NaiveTime};
use chrono_tz::Tz;
use regex::Regex;

use crate::words::{head, keywords, list, pattern, tokens};

/// Only so much of a request says what it is about.
pub(crate) const MAX_REQUEST_BYTES: usize = 2_000;
/// People tell of a day's events in the days after it.
const TOLD_WITHIN: Days = Days::new(7);

/// The questions whose words are not those of their answers, with the topics of the facts that answer them.
static TOPICS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let topics = [
        (r"where (?:do )?(?:i|we) live|(?:city|town|country) do i live|my (?:address|city|location)$", "home address"),
        (
            r"where (?:do )?i work|who do i work for|my (?:job|work|employer|occupation|profession)$|do for (?:a living|work)",
            "job employer work",
        ),
        (r"\bmy name$|\bmy name again$|who am i$|what am i called", "name"),
        (r"how old (?:am i|i am)|my age$", "age birth"),
        (r"my allergies|what (?:am i|i am) allergic|have any allergies", "allergy"),
        (r"my diet(?:ary \w+)?$|what (?:can|do) i not eat", "diet allergy"),
        (r"where (?:am i|i am) from|where did i grow up", "origin birth"),
        (r"(?:where|what) did i study$|where did i go to (?:school|college|uni\S*)$", "education"),
        (r"what (?:car )?do i drive|my car$", "car"),
    ];
    topics.into_iter().map(|(question, topics)| (pattern(question), topics)).collect()
});
/// What stands before "my job" in a question for it, as against "Should I quit my job?".
static ASKS_FOR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|\b(?:what (?:is|was|are)|what|which|know|remember|tell me|remind me(?: of)?|do i) )$")
});
static INVERTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:do|did|am|can) (?:i|we)\b"));
static OF_THE_PAST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) \b(?: (?:do|can)\ you\ (?:still\ )?(?:remember|recall) | (?:did|have)\ i\ (?:ever\ |just\ )?(?:tell|told|mention|mentioned|say|said)
        | (?:what|when|where|who|which(?:\ \S+)?)\ did\ (?:i|you|we\ (?:\S+\ )?{settling}) | ^remember\ (?:when|what|where|who)
        | remind\ me\ (?:what|which|who|where)\ (?:\S+\ )*?(?:i|my|we|our|you|was|were)
        | (?:what\ (?:have|had)|(?:tell\ me|again|know)\ (?:what|when|where|who|which\ \S+))\ (?:we|you)\ {said}
        | (?:what|when|where|who|which)\ (?:is|are|was|were)\ (?:\S+\ ){1,6}?(?:i|we|you)\ {said} )\b",
    )
});
/// Questions that look back, but ask for an opinion, for help or for common knowledge.
static NOT_OF_MEMORY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) \b(?: did\ (?:(?:i|we)\ (?:(?:do|go|get)\ wrong|miss|mess\ up)|you\ (?:think|mean))
        | (?:remember|recall)\ (?:how\ to|who\ (?:won|wrote|invented|directed|sang|painted|discovered|founded)) )\b",
    )
});
static REFERS_BACK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:(?:we|you|(?:that|the \S+) i) {said}|did we)\b"));
static OF_THE_USER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^(?:\w+\ ){0,2}?(?:(?:what|when|who|where)\ (?:is|was|are)|do\ you\ know(?:\ (?:what|when|who))?)
        \ my\ (?:\w+\ s\ )?(?:\w+\ )?(?:{attribute}|{relative}|{pet}|codeword|code\ word)\b(?:\ \w+){0,2}$
        | \bdo\ you\ know\ who\ i\ am$",
    )
});
static OF_EVERYTHING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:know|remember|learned|learnt|got) (?:about|of|on) me\b|what do you remember$|tell me about myself")
});
static OF_REPLIES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:we|did you|you (?:said|suggested|recommended|mentioned|told|gave|wrote))\b"));
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?:\b(?<cue>in|during|of|on|last)\ )? (?:(?<before>\d{1,2})(?:st|nd|rd|th)?\ (?:of\ )?)?
        \b(?<month>january|february|march|april|may|june|july|august|september|october|november|december)\b
        (?:\ (?<after>\d{1,2})(?:st|nd|rd|th)?\b)? (?:\ (?:of\ )?(?<year>\d{4})\b)?",
    )
});

/// A request, read for what it asks of memory.
#[derive(Debug)]
pub(crate) struct Question {
    tokens: Vec<String>,
    line: String,
    has_mark: bool,
}

impl Question {
    pub(crate) fn new(text: &str) -> Self {
        let text = head(text, MAX_REQUEST_BYTES);
        let tokens = tokens(text);
        Self { line: tokens.join(" "), tokens, has_mark: text.contains('?') }
    }

    /// Whether it asks for anything, unlike a remark or a greeting.
    pub(crate) fn asks(&self) -> bool {
        let opens_remark = |word: &String| matches!(word.as_str(), "it" | "that" | "this" | "there" | "you" | "they");
        self.has_mark
            || (list("ask").opens(&self.tokens) && !opens_remark(&self.tokens[0]))
            || list("wanting").is_in(&self.tokens)
    }

    /// Whether only something said before can answer it. Where nothing was, no model is asked, so a doubt means no.
    pub(crate) fn needs_memory(&self) -> bool {
        let is_of_the_past = || OF_THE_PAST.is_match(&self.line) && !NOT_OF_MEMORY.is_match(&self.line);
        let is_personal = || OF_THE_USER.is_match(&self.line) || self.asks_for_a_topic() || self.is_of_everything();
        self.asks() && (is_of_the_past() || is_personal())
    }

    /// Whether it points at something said before, though it may ask for more: "We chose Rome. What should we see?"
    pub(crate) fn looks_back(&self) -> bool {
        self.needs_memory() || (self.asks() && REFERS_BACK.is_match(&self.line))
    }

    /// Whether it asks for the facts of a topic, and doesn't only mention it.
    pub(crate) fn asks_for_a_topic(&self) -> bool {
        let mut named = TOPICS.iter().filter_map(|(question, _)| question.find(&self.line));
        named.any(|words| INVERTED.is_match(words.as_str()) || ASKS_FOR.is_match(&self.line[..words.start()]))
    }

    /// "What do you know about me?"
    pub(crate) fn is_of_everything(&self) -> bool {
        OF_EVERYTHING.is_match(&self.line)
    }

    /// Whether it asks after Ember's words too, and not only the user's.
    pub(crate) fn is_of_replies(&self) -> bool {
        OF_REPLIES.is_match(&self.line)
    }

    /// The topics that it asks for without naming them.
    pub(crate) fn topics(&self) -> &'static str {
        TOPICS.iter().find(|(question, _)| question.is_match(&self.line)).map_or("", |(_, topics)| topics)
    }

    /// Its keywords, without those that only speak of remembering and asking.
    pub(crate) fn subject(&self) -> Vec<String> {
        keywords(&self.line).into_iter().filter(|word| !list("meta").has(word)).collect()
    }

    /// The time that it names, in milliseconds.
    pub(crate) fn period(&self, now: DateTime<Tz>) -> Option<Range<i64>> {
        let today = now.date_naive();
        let back = |days| today.checked_sub_days(Days::new(days));
        let has = |phrase| self.line.contains(phrase);
        let (start, end) = match self.named_days(today) {
            Some(days) => days,
            None if has("yesterday") || has("last night") => (back(1)?, today),
            None if has("last week") => (back(u64::from(today.weekday().num_days_from_monday()) + 7)?, today),
            None if has("last month") => (today.with_day(1)?.checked_sub_months(Months::new(1))?, today.with_day(1)?),
            None => return None,
        };
        let instant = |day: NaiveDate| day.and_time(NaiveTime::MIN).and_utc().timestamp_millis();
        let offset = i64::from(now.fixed_offset().offset().local_minus_utc()) * 1000;
        Some(instant(start) - offset..instant(end) - offset)
    }

    fn named_days(&self, today: NaiveDate) -> Option<(NaiveDate, NaiveDate)> {
        // By itself, "may" or "march" is as likely a verb.
        let date = DATE.captures_iter(&self.line).find(|date| date.iter().flatten().count() > 2)?;
        let number = |name| date.name(name).and_then(|digits| digits.as_str().parse::<u16>().ok());
        let month = date["month"].parse::<Month>().ok()?.number_from_month();
        let year = number("year").map_or(today.year() - i32::from(month > today.month()), i32::from);
        let (start, end) = match number("before").or(number("after")) {
            Some(day) => NaiveDate::from_ymd_opt(year, month, day.into()).map(|day| (day, day))?,
            None => NaiveDate::from_ymd_opt(year, month, 1)
                .and_then(|first| Some((first, first.checked_add_months(Months::new(1))?)))?,
        };
        Some((start, end.checked_add_days(TOLD_WITHIN)?))
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;

    use super::*;

    #[test]
    fn only_questions_about_what_was_said_need_memory() {
        for (text, expected) in [
            ("What's my blood type?", true),
            ("when is my wife's birthday", true),
            ("Do you remember the plumber's name?", true),
            ("Where do I live?", true),
            ("Which hotel did we pick?", true),
            ("Hi, what's my job?", true),
            ("Do you know where I live?", true),
            ("What do I do for a living?", true),
            ("Where did I go to university?", true),
            ("Do you know my dog's name?", true),
            ("What was the book you recommended?", true),
            ("What have we decided?", true),
            ("Remind me what the codeword was", true),
            ("Should I quit my job?", false),
            ("How do I wash my car?", false),
            ("How can I improve my diet?", false),
            ("How do I change my name?", false),
            ("I need help with my allergies", false),
            ("Is there a pool near where I live?", false),
            ("Do you know where I can buy stamps?", false),
            ("Do you know what my rights are as a tenant?", false),
            ("We decided on Rome. What should we see?", false),
            ("What did I do wrong in this sum?", false),
            ("Do you remember who wrote Emma?", false),
            ("Do you remember how to poach an egg?", false),
            ("When did we land on the moon?", false),
            ("Remind me what osmosis is", false),
            ("What's my best option for a cheap phone?", false),
            ("What is the capital of Peru?", false),
            ("How do I remember names better?", false),
            ("We decided to stay in.", false),
            ("Good morning!", false),
        ] {
            assert_eq!(Question::new(text).needs_memory(), expected, "{text}");
        }
    }

    #[test]
    fn periods() {
        let now = Tz::UTC.with_ymd_and_hms(2026, 3, 11, 15, 0, 0).unwrap();
        let day = |millis| DateTime::from_timestamp_millis(millis).unwrap().date_naive();
        for (text, expected) in [
            ("what did I say yesterday", Some("2026-03-10..2026-03-11")),
            ("the trip in November", Some("2025-11-01..2025-12-08")),
            ("on 4th February 2024", Some("2024-02-04..2024-02-11")),
            ("last month", Some("2026-02-01..2026-03-01")),
            ("I may march on", None),
            ("on February 31", None),
        ] {
            let period =
                Question::new(text).period(now).map(|period| format!("{}..{}", day(period.start), day(period.end)));
            assert_eq!(period.as_deref(), expected, "{text}");
        }
    }
}
