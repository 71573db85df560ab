//! Secrets inside JSON and iCalendar, whose escapes would hide them and whose syntax must survive.

use serde_json::{Map, Value};

use super::{conceal, conceal_with, stated, traceable_in};

/// The fields of JSON whose values are no one's words, whatever a password happens to be.
const TAGS: [&str; 10] = ["effect", "etag", "form", "href", "id", "kind", "status", "type", "uid", "verdict"];
/// The properties of an event that hold its dates, its identity and its structure.
const STRUCTURAL: [&str; 16] = [
    "BEGIN",
    "CREATED",
    "DT",
    "DURATION",
    "END",
    "EXDATE",
    "LAST-MODIFIED",
    "PRODID",
    "RDATE",
    "RECURRENCE-ID",
    "RRULE",
    "SEQUENCE",
    "TRIGGER",
    "TZ",
    "UID",
    "VERSION",
];

/// Any text without its secrets: prose, an event, or JSON, which may follow a few words. One with none is unchanged.
pub(crate) fn in_text(text: &str, known: &[String]) -> String {
    if text.starts_with("BEGIN:VCALENDAR") {
        return in_event(text, known);
    }
    let (words, json) = text.split_at(text.find(['{', '[']).unwrap_or(text.len()));
    let Ok(before) = serde_json::from_str::<Value>(json) else { return conceal_with(text, known).into() };
    let mut after = before.clone();
    in_value(&mut after, known);
    let words = conceal_with(words, known);
    if after == before { format!("{words}{json}") } else { format!("{words}{after}") }
}

pub fn in_value(value: &mut Value, known: &[String]) {
    match value {
        // A PIN of 2026 is no reason to spoil a date or a path.
        Value::String(text) if is_token(text) && !known.contains(text) => *text = conceal(text).into_owned(),
        Value::String(text) => *text = in_text(text, known),
        Value::Array(items) => items.iter_mut().for_each(|item| in_value(item, known)),
        Value::Object(fields) => {
            let known = [known, &named_by(fields)].concat();
            let own = fields.iter_mut().filter(|(key, field)| !(field.is_string() && TAGS.contains(&key.as_str())));
            own.for_each(|(_, field)| in_value(field, &known));
        }
        _ => {}
    }
}

fn is_token(text: &str) -> bool {
    !text.contains(|c: char| c.is_whitespace() || c == '{')
}

/// The secrets that only a field's name, or the title beside it, shows to be such.
fn named_by(fields: &Map<String, Value>) -> Vec<String> {
    let texts = || fields.iter().filter_map(|(key, field)| Some((key.as_str(), field.as_str()?)));
    let title = texts().find(|(key, title)| matches!(*key, "title" | "name") && stated::names_one(title));
    let mut secrets = Vec::new();
    for (key, text) in texts() {
        if stated::names_one(key) {
            secrets.extend(traceable_in(&format!("The {key}: {text}")));
        }
        secrets.extend(title.iter().flat_map(|(_, title)| traceable_in(&format!("{title}\n{text}"))));
    }
    secrets
}

fn in_event(ics: &str, known: &[String]) -> String {
    let unfolded = ics.replace("\r\n", "\n").replace("\n ", "").replace("\n\t", "");
    let lines: Vec<(&str, &str)> = unfolded.lines().map(split_property).collect();
    let is_text = |name: &str| !STRUCTURAL.iter().any(|start| name.to_ascii_uppercase().starts_with(start));
    let texts: Vec<String> =
        lines.iter().filter(|(name, _)| is_text(name)).map(|(_, value)| unescaped(value)).collect();
    let known = [known, &traceable_in(&texts.join("\n"))].concat();
    if texts.iter().all(|text| conceal_with(text, &known) == *text) {
        return ics.into();
    }
    let line = |&(name, value): &(&str, &str)| {
        let text = unescaped(value);
        let clean = conceal_with(&text, &known);
        let value = if is_text(name) && clean != text { escaped(&clean) } else { value.into() };
        format!("{name}{value}\r\n")
    };
    lines.iter().map(line).collect()
}

/// A property's name with its parameters and its colon, and its value.
fn split_property(line: &str) -> (&str, &str) {
    let mut is_quoted = false;
    let colon = line.find(|c| {
        is_quoted ^= c == '"';
        c == ':' && !is_quoted
    });
    line.split_at(colon.map_or(line.len(), |at| at + 1))
}

fn unescaped(value: &str) -> String {
    let part = |part: &str| part.replace(r"\n", "\n").replace(r"\N", "\n").replace(r"\,", ",").replace(r"\;", ";");
    value.split(r"\\").map(part).collect::<Vec<_>>().join(r"\")
}

fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace(';', r"\;").replace(',', r"\,").replace('\n', r"\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn json_loses_its_secrets_and_keeps_its_dates() {
        let call = |secret: &str| {
            let arguments = json!({
                "title": "Bank PIN", "text": secret, "due": "2026-03-01", "login": { "password": secret }
            });
            format!("notes.add {arguments}")
        };
        assert_eq!(in_text(&call("2026"), &[]), call("[secret removed]"));
        assert_eq!(in_text(r#"{ "text": "Buy pins" }"#, &[]), r#"{ "text": "Buy pins" }"#);
    }

    #[test]
    fn an_event_loses_a_secret_that_is_folded() {
        let event = |text: &str| format!("BEGIN:VCALENDAR\r\nDTSTART:90417\r\nDESCRIPTION:Hi\\, all\\n{text}\r\n");
        assert_eq!(in_text(&event("Passcode: 90\r\n 417"), &[]), event("Passcode: [secret removed]"));
        assert_eq!(in_text(&event("Bring ca\r\n ke"), &[]), event("Bring ca\r\n ke"));
    }
}
