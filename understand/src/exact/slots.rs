//! What each slot of an exact form takes. A slot that could be hiding a second request is never sure.

use ember_language::when::{self, Doubt, Phrase};
use ember_language::{pattern, words};

use super::Fit;
use crate::Scene;
use crate::errand::Kind;
use crate::resolve::plain_sum;
use crate::things::{Things, is_called, kind, time_in};

/// Words by which a title may go on into another request or a condition.
const JOINTS: &str = "and or but then also plus if unless when whenever once before after until because so not don't never except instead";
/// Words that lean on something that only the conversation tells.
const POINTERS: &str = "it that this them those these there him her same everything something";
/// Words that say where a thing is to go.
const PLACES: &str = "list reminder reminders calendar diary note notes timer alarm";
const MOST_WORDS: usize = 8;

pub(super) struct Slots<'a> {
    pub scene: &'a Scene,
    pub things: &'a Things,
}

/// Whether a slot keeps the message's own ending.
pub(super) fn is_dictation(slot: &str) -> bool {
    matches!(slot, "rest" | "clause" | "fact")
}

impl Slots<'_> {
    /// The values that a slot makes of some words, if it takes them.
    pub fn read(&self, slot: &str, said: &str) -> Option<(Fit, Vec<String>)> {
        let now = &self.scene.now;
        if said.contains('\n') && !matches!(slot, "rest" | "any") {
            return None;
        }
        let tidy = words::tidy(said);
        let one = |fit, value: &str| Some((fit, vec![value.to_owned()]));
        let sure_if = |is_taken: bool| is_taken.then(|| (Fit::Sure, vec![tidy.clone()]));
        let is_only_time =
            || words::split(said).iter().all(|word| !words::is_pointer(word) || words::stems(word).is_empty());
        let time = || {
            when::read_whole(&tidy, now)
                .filter(|_| is_only_time() && !has(said, "and or") && !said.contains([';', '?']))
        };
        match slot {
            "any" => {
                one(if has(said, "and then") || said.contains(['\n', ':']) { Fit::Likely } else { Fit::Sure }, said)
            }
            "rest" => one(Fit::Sure, said),
            "clause" => one(if is_one_sentence(said) && !has(said, JOINTS) { Fit::Sure } else { Fit::Likely }, said),
            "fact" if words::split(said).first().is_some_and(|word| has(word, "to when how what")) => None,
            "fact" => one(
                if is_one_sentence(said) && !said.ends_with('?') && !has(said, "remind add") {
                    Fit::Sure
                } else {
                    Fit::Likely
                },
                said,
            ),
            "quoted" => sure_if(words::unquoted(said) != said),
            "note:" => sure_if(said.eq_ignore_ascii_case("note:")),
            "label:" => sure_if(said.ends_with(':') && said.matches(':').count() == 1),
            "words" => one(self.plain(&tidy)?, &tidy),
            "title" if has(said, PLACES) => None,
            "title" if has(said, "at in to for") => one(self.plain(&tidy)?.min(Fit::Likely), &tidy),
            "title" => one(self.plain(&tidy)?, &tidy),
            "name" => {
                sure_if(tidy.split(' ').all(|word| word.starts_with(char::is_uppercase)) && self.plain(&tidy).is_some())
            }
            "list" => {
                // Both halves of "to-do" are small words, which name nothing elsewhere.
                let is_name = self.plain(&tidy) == Some(Fit::Sure) || matches!(&*words::fold(&tidy), "to-do" | "to do");
                sure_if(tidy.split(' ').count() <= 3 && is_name && !has(said, PLACES))
            }
            "items" => self.items(&tidy),
            "it" => sure_if(matches!(words::fold(&tidy).as_str(), "it" | "that") && self.is_last_timed()),
            "thing" => one(self.thing(&tidy)?, &tidy),
            // A name such as April can make a time of words that are none.
            "time" | "hour"
                if time().is_some_and(|phrase| {
                    matches!(phrase.due(now), Err(Doubt::Mismatch | Doubt::Several | Doubt::Unclear))
                }) =>
            {
                one(Fit::Likely, &tidy)
            }
            "time" => sure_if(time().is_some()),
            "hour" => sure_if(time().as_ref().is_some_and(Phrase::has_hour)),
            "length" => sure_if(
                time().is_some_and(|phrase| phrase.length.is_some() && !phrase.names_day() && !phrase.is_timed()),
            ),
            "distance" => sure_if(when::distance(&tidy, now).is_some_and(|(_, rest)| words::tidy(&rest).is_empty())),
            "anchored" => {
                let (_, name) = when::relation(&tidy).filter(|(_, name)| tidy.ends_with(name))?;
                let is_distance =
                    when::distance(&tidy, now).is_some_and(|(_, rest)| words::stems(&rest) == words::stems(name));
                sure_if(is_distance && self.thing(name).is_some())
            }
            "briefing" => sure_if(words::fold(&tidy) == "brief me on my day"),
            "zone" => sure_if(when::zone::named(&tidy).is_some()),
            "file" => sure_if(
                pattern!(r"^[^\s,:@]+(?: [^\s,:@]+){0,3}\.[A-Za-z][A-Za-z0-9]{1,3}$").is_match(&tidy)
                    && !has(said, JOINTS)
                    && !has(said, "from of in"),
            ),
            "sum" => one(Fit::Sure, &plain_sum(said, self.scene.subject::<String>("calculate").is_some())?),
            _ => None,
        }
    }

    /// A few words that are nothing but a title.
    fn plain(&self, text: &str) -> Option<Fit> {
        if text.is_empty() || words::is_pointer(text) || !is_one_sentence(text) || text.contains(": ") {
            return None;
        }
        let has_more = has(text, POINTERS) || has(text, "if unless except") || has(text, JOINTS) && has(text, PLACES);
        let now = &self.scene.now;
        let has_time =
            !when::mentions(text, now).is_empty() || when::length_in(text, now).is_some() && has(text, "before after");
        if has_more || has_time && has(text, JOINTS) {
            return None;
        }
        let is_plain = text.split(' ').count() <= MOST_WORDS
            && !text.contains([',', ':', '"', '“', '('])
            && !has(text, JOINTS)
            && !has_time;
        Some(if is_plain { Fit::Sure } else { Fit::Likely })
    }

    /// Only a comma surely parts two items: "and" may be inside a title.
    fn items(&self, text: &str) -> Option<(Fit, Vec<String>)> {
        let mut items: Vec<&str> = text.split(", ").collect();
        let mut fit = Fit::Sure;
        let last = items.pop()?;
        match last.strip_prefix("and ").map(|last| ("", last)).or_else(|| last.split_once(" and ")) {
            Some((before, after))
                if items.is_empty()
                    && after.starts_with(char::is_uppercase)
                    && before.starts_with(char::is_uppercase) =>
            {
                items.push(last)
            }
            Some((before, after)) => {
                fit = if items.is_empty() { Fit::Likely } else { fit };
                items.extend([before, after].into_iter().filter(|item| !item.is_empty()));
            }
            None => items.push(last),
        }
        for item in &items {
            fit = fit.min(self.plain(item).filter(|_| !has(item, PLACES))?);
        }
        Some((fit, items.into_iter().map(String::from).collect()))
    }

    /// The name of something that is there, or a pointer to what was last touched.
    fn thing(&self, name: &str) -> Option<Fit> {
        if matches!(words::fold(name).as_str(), "it" | "that") {
            return (!self.things.last.is_empty()).then_some(Fit::Sure);
        }
        let (on, rest) = time_in(name, &self.scene.now);
        let is_named_by_time = words::is_pointer(&rest) && !on.is_empty() && !words::is_all(name);
        let is_meant = |thing: &_| kind(thing) != Kind::List && (is_called(thing, &rest) || is_named_by_time);
        let is_there = !self.things.select(is_meant, &on, &self.scene.now).is_empty();
        (is_there && is_one_sentence(name) && !name.contains(',') && !has(name, JOINTS)).then_some(Fit::Sure)
    }

    fn is_last_timed(&self) -> bool {
        matches!(&self.things.last[..], [only] if only.time.is_some())
    }
}

fn has(text: &str, list: &str) -> bool {
    words::split(text).iter().any(|word| list.split(' ').any(|listed| listed == word))
}

fn is_one_sentence(text: &str) -> bool {
    !pattern!(r"[.!?;]\s").is_match(text.trim())
}
