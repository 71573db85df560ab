//! Orders whose form names their tool, whatever they are about: "reply all", "move X to Friday".
//!
//! The classifier goes by topic, and an event or a file can be about anything. Each of these tools looks for what
//! is named and changes nothing where it finds none, or else shows its dialog first.

use super::cues::{self, Cues};
use crate::pattern::pattern;

/// Cues of things that are no calendar events.
const OTHER_THINGS: [&str; 8] = ["booking", "reminder", "remind", "list", "file", "note", "mail", "feeling"];

/// The tool for an order that leaves no doubt.
pub(super) fn certain(text: &str, cues: &Cues) -> Option<&'static str> {
    match () {
        () if is_for_mail(&bare(text)) && !cues.has("forbidden") => Some("mail.send"),
        () if is_event_with_alert(text) => Some("calendar.add"),
        () if is_sum_over_table(&bare(text)) => Some("documents.search"),
        () => None,
    }
}

/// The tool for an order that the classifier found none for.
pub(super) fn likely(text: &str, cues: &Cues) -> Option<&'static str> {
    let order = bare(text);
    let is_arranged_elsewhere = pattern!(
        r"\b(?:subscriptions?|memberships?|orders?|deliver(?:y|ies)|accounts?|cards?|transfers?|bills?|clocks?|dates?|it|that|this one|everything)\b"
    );
    // Only "reschedule" takes "for": "bring snacks for Friday" moves nothing.
    let order = if order.starts_with("reschedule ") { order.replace(" for ", " to ") } else { order };
    let moves = pattern!(concat!(
        r"^(?:move|push|shift|bump|postpone|reschedule|change|bring) (?:\S+ ){1,6}",
        r"(?:(?:to|until|till) (?:next |this )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight|noon|week|\d+(?::\d\d)? ?[ap]m|\d+:\d\d)",
        r"|(?:back|forward) (?:by )?(?:half )?\w+ (?:minute|hour|day|week)s?)\b"
    ));
    let cancels =
        pattern!(r"^(?:cancel|call off) ").is_match(&order) && !pattern!(r" (?:is|are|was|has) ").is_match(&order);
    let may_be_event = !OTHER_THINGS.iter().any(|cue| cues.has(cue)) && !is_arranged_elsewhere.is_match(&order);
    match () {
        () if is_question_about_file(&order) => Some("documents.search"),
        () if !cues.may_write() => None,
        () if is_for_note(&order) => Some("notes.add"),
        () if pattern!(r"^(?:cross|tick) off \w").is_match(&order) => Some("lists.done"),
        () if !may_be_event => None,
        () if moves.is_match(&order) => Some("calendar.move"),
        () if cancels && cues.has("time") => Some("calendar.remove"),
        () => None,
    }
}

/// Whether a text about the calendar is a line as one writes it in a diary: "Vet on Wednesday at 4".
pub(super) fn is_diary_line(text: &str, cues: &Cues) -> bool {
    let line = pattern!(concat!(
        r"^(?:[a-z]+ ){1,7}(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow),? ",
        r"(?:(?:at|from) (?:noon|\d[\d:]*(?: ?[ap]m)?)|\d[\d:]* ?[ap]m|\d[\d:]* ?(?:-|–|to) ?\d[\d:]* ?[ap]m)\.?$"
    ));
    let says_more = pattern!(concat!(
        r"^(?:on|at|for|next|this)\b|\b(?:i|im|me|my|we|you|is|are|was|any\w*|\w+thing|free|busy|available|availability|check|see|get",
        r"|plans?|planned|schedule\w*|booked|events|meetings|appointments|moved|cancell?ed|off|no|not|about|maybe)\b"
    ));
    let plain = cues::plain(text);
    line.is_match(&plain) && !says_more.is_match(&plain) && cues.may_write() && !cues.has("calendar")
}

/// Whether a text tells of an event and ends by asking for its alert: "…, and remind me an hour before".
pub(super) fn is_event_with_alert(text: &str) -> bool {
    let alert = pattern!(concat!(
        r"^(.+?)\b(?:(?:remind|alert|notify|ping) me|an? (?:reminder|alert|alarm))(?: about it)? (?:\w+ ){1,4}",
        r"(?:before(?:hand| it| it starts)?|ahead|earlier|in advance)(?:,? please)?\W*$"
    ));
    alert.captures(&cues::plain(text)).is_some_and(|found| {
        let event = Cues::of(&found[1]);
        let is_other = ["remind", "reminder", "move", "remove", "list", "mail"].iter().any(|cue| event.has(cue));
        event.has("time") && event.may_write() && !is_other
    })
}

/// Whether a request is to tell somebody something, and doesn't say by what means.
pub(super) fn passes_on_a_message(text: &str) -> bool {
    let order = pattern!(r"^(?:tell|let) (?:my )?(\w+)(?: know)? (?:that|i|im|ill|ive|we|were|well)\b");
    order.captures(&bare(text)).is_some_and(|found| !["me", "us", "yourself", "it", "the"].contains(&&found[1]))
}

/// Whether a message is "send it", and no more.
pub(super) fn is_send_off(text: &str) -> bool {
    pattern!(r"^send (?:it|that|the (?:e-?mail|mail|message))(?:,? (?:now|anyway|off|please))*\W*$")
        .is_match(&bare(text))
}

/// Left to talk, the model would answer without the file.
fn is_question_about_file(order: &str) -> bool {
    let asks = pattern!(
        r"^(?:how (?:much|many|long)|what|whats|which|when|who|does|according to|sum|total|add up|count|average)\b"
    );
    asks.is_match(order) && pattern!(r"\w\.(?:pdf|docx|xlsx|csv|tsv)\b").is_match(order)
}

/// A table's figures come from code, which reading the file aloud would skip.
fn is_sum_over_table(order: &str) -> bool {
    pattern!(
        r"^(?:(?:whats|what is|find|give me|tell me|work out|calculate) the )?(?:sum|total|add up|count|average|highest|lowest)\b.*\w\.(?:xlsx|csv|tsv)\b"
    )
    .is_match(order)
}

fn is_for_note(order: &str) -> bool {
    pattern!(r"^(?:save|put|keep|store) (?:that|this|it) (?:to|in|into|as) a (?:new )?note\b").is_match(order)
}

fn is_for_mail(order: &str) -> bool {
    let ready = pattern!(concat!(
        r"^(?:send|e-?mail) (?:out )?(?:the|that|my) (?:last )?(?:draft(?: e-?mail)?\W*$|draft (?:now|off|please)\b|invit(?:ation|e)s?\b)",
        r"|^reply(?:[ -]| to )(?:all|everyone)\b|^reply: "
    ));
    let addressed = pattern!(concat!(
        r#"^send (?:the file )?(?:\S+|["“][^"”]+)\.(?:pdf|docx?|xlsx?|pptx?|od[ts]|csv|txt|md|png|jpe?g|zip|ics)["”]? to (?:my |the |our )?(\w+)"#,
        r"|^(?:reply|write back) to (?:my |the |our )?(\w+)(?: \w+)?(?::|,? (?:that|saying|and say|and tell)) ",
        r"|^draft (?:an? )?(?:\w+ )?(?:e-?mail|mail) to (\w+)",
        r"|^invite (\w+)(?: \w+){0,3} to (?:the|my|our) "
    ));
    // A draft for "my boss" is a text to write, and needs no address.
    let nobody =
        pattern!(r"^(?:my|the|our|an?|all|this|that|it|following|me|\w+ing|ask|say|send|trash|bin|print\w*|phone)$");
    let whom = addressed.captures(order).and_then(|found| found.iter().skip(1).flatten().next());
    ready.is_match(order) || whom.is_some_and(|whom| !nobody.is_match(whom.as_str()))
}

/// An order without the courtesies that lead it.
fn bare(text: &str) -> String {
    let courtesies =
        pattern!(r"^(?:(?:hey|ember|ok|okay|yes|now|please|just|go ahead and|(?:can|could|would) you)\W+)*");
    courtesies.replace(&cues::plain(text), "").into_owned()
}
