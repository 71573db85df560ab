//! Messages that lean on the turn before: "move it to six", "make it cheaper", "and Kyoto?".

use ember_protocol::Strategy;

use super::cues::{self, Cues};
use super::reading::Reading;
use super::{Intent, Previous, orders};
use crate::pattern::pattern;
use crate::tools::family;

/// A longer message says enough to stand alone.
const MOST_WORDS: usize = 16;

/// Whether a message is short, and points back.
pub(super) fn points_back(text: &str, cues: &Cues) -> bool {
    let plain = cues::plain(text);
    let opening = pattern!(
        r"^(?:and|also|but|now|actually|instead|what about|how about|what if|why|same|more|go on)\b|\b(?:too|instead|as well)\W*$"
    );
    plain.split(' ').count() <= MOST_WORDS && (cues.has("pronoun") || opening.is_match(&plain))
}

/// The tool for a message that goes on from a call of `last`, and names nothing of its own to work on.
pub(super) fn tool(reading: &Reading, last: &str) -> Option<&'static str> {
    let (plain, cues) = (cues::plain(&reading.text), &reading.cues);
    let kin = family(last);
    let named = [
        ("reminder", "reminders"),
        ("remind", "reminders"),
        ("calendar", "calendar"),
        ("list", "lists"),
        ("note", "notes"),
    ];
    if plain.split(' ').count() > MOST_WORDS
        || cues.has("forbidden")
        || named.iter().any(|(cue, own)| cues.has(cue) && *own != kin)
    {
        return None;
    }
    let core =
        pattern!(r"^(?:(?:oh|no|ok|okay|wait|sorry|actually|now|and|also|then|please|just|can you|could you)\W+)*")
            .replace(&plain, "");
    let starts =
        |verbs: &str| verbs.split('|').any(|verb| core.strip_prefix(verb).is_some_and(|rest| rest.starts_with(' ')));
    let is_bare_time = pattern!(
        r"^(?:(?:at|on|for|to|next) )?(?:\d[\d:]* ?(?:am|pm)?|\w+day|tomorrow|tonight|noon)(?: at \w+)?(?: instead)?\W*$"
    );
    let points = cues.has("pronoun") || (kin == "lists" && reading.odds.of("unable") < 0.9);
    let verb = match kin {
        "reminders" | "calendar" | "lists"
            if points && cues.has("done") && starts("mark|tick|check|cross|untick|its|thats") =>
        {
            "done"
        }
        "reminders" | "calendar" | "lists"
            if points && cues.has("remove") && starts("remove|delete|cancel|drop|scrap|take|get rid") =>
        {
            "remove"
        }
        "reminders" | "calendar"
            if points && starts("move|push|shift|postpone|reschedule|delay|change|rename|snooze|bring") =>
        {
            "move"
        }
        "reminders" | "calendar"
            if pattern!(r"^make (?:it|that) ").is_match(&core) && (cues.has("time") || cues.has("number")) =>
        {
            "move"
        }
        "reminders" | "calendar" if cues::writes(last) && !plain.starts_with("and") && is_bare_time.is_match(&core) => {
            "move"
        }
        "mail" if last == "mail.send" && orders::is_send_off(&plain) => "send",
        "lists" if points && starts("add") => "add",
        "notes" if points && starts("add|append|change|replace") => "edit",
        "files" if points && starts("delete|remove") => "delete",
        "files" if points && starts("move|rename") => "move",
        _ => return repeated(reading, last),
    };
    built_in(&format!("{kin}.{verb}"))
}

/// The same tool again, for "and tomorrow?" or "eggs too".
fn repeated(reading: &Reading, last: &str) -> Option<&'static str> {
    let plain = cues::plain(&reading.text);
    let other = other_subject(&plain).filter(|other| !is_sentence(other))?;
    let fits = match last {
        "lists.add" | "lists.done" | "lists.remove" => !plain.ends_with('?') && !plain.contains(" about "),
        "reminders.add" => reading.cues.has("time") && !plain.ends_with('?'),
        "calculate" => other.contains(|c: char| c.is_ascii_digit()) || reading.cues.has("unit"),
        _ => !cues::writes(last),
    };
    built_in(last).filter(|_| fits)
}

/// The request for a message that changes what a team worked on.
pub(super) fn changed_work(text: &str, previous: &Previous, shape: &Intent) -> Option<String> {
    let plain = cues::plain(text);
    let change = pattern!(concat!(
        r"^(?:(?:ok|okay|actually|now|and|but|please|can you|could you)\W+)*",
        r"(?:make (?:it|that|them)|redo|do (?:it|that|the same)|same|what if|add|include|leave out|swap|replace|without)\b|\binstead\W*$"
    ));
    // New wording needs no new work: the reply is in view.
    let wording =
        pattern!(r"\b(?:shorter|briefer|simpler|clearer|rhyme|(?:more|less) (?:formal|casual|concise|friendly))\b");
    let other = other_subject(text).filter(|other| !is_sentence(&cues::plain(other)));
    if plain.split(' ').count() > MOST_WORDS
        || wording.is_match(&plain)
        || !(other.is_some() || change.is_match(&plain))
    {
        return None;
    }
    let name = pattern!(r" [A-Z][a-z]+(?: [A-Z][a-z]+)*");
    let before = previous.request.trim_end_matches(['.', ' ']);
    Some(match other {
        Some(other) if *shape == Intent::Compare => format!("{before}. Also consider {other}."),
        Some(other) if other.starts_with(char::is_uppercase) && name.find_iter(before).count() == 1 => {
            name.replace(before, regex::NoExpand(&format!(" {other}"))).into_owned()
        }
        // "What about food?" asks for one more answer, and the plan is in view.
        Some(_) if text.ends_with('?') => return None,
        _ => format!("{before}. This time: {text}"),
    })
}

/// Whether a team did a turn's work.
pub(super) fn had_a_team(previous: &Previous) -> bool {
    previous.tool.is_none() && matches!(previous.strategy, Strategy::Parallel | Strategy::Hybrid)
}

/// "Kyoto", from "and Kyoto?", "what about Kyoto" or "Kyoto too".
fn other_subject(text: &str) -> Option<&str> {
    let other = pattern!(
        r"^(?:(?:oh,? )?(?:(?:and )?(?:what|how) about|and also|and|also|plus) (.+?)(?: too| as well)?|(.+?),? (?:too|as well))\W*$"
    );
    let lower = text.to_ascii_lowercase();
    let found = other.captures(&lower)?;
    Some(&text[found.get(1).or(found.get(2))?.range()]).filter(|other| other.split(' ').count() <= 6)
}

fn is_sentence(words: &str) -> bool {
    pattern!(r"\b(?:i|im|me|you|yours|yourself|we|is|are|was|what|whats|why|how|who|thanks|thank|thats|then|that|tell|write)\b").is_match(words)
}

fn built_in(name: &str) -> Option<&'static str> {
    ember_tools::NAMES.into_iter().find(|tool| *tool == name)
}
