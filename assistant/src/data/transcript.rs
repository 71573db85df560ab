//! Reads a transcript: `{"id", "conversation", "role", "speaker"?, "time", "text"}`, as JSON Lines or one JSON array.

use std::io::{BufRead, Read};
use std::path::Path;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeZone};
use chrono_tz::Tz;
use ember_protocol::{Error, Labels, MAX_MESSAGE_BYTES, Message, Result, Role, Timestamp};
use ember_state::text_stream::TextStream;
use serde_json::{Map, Value};

use super::Intake;
use super::json_list::{Item, List};

/// JSON can take six bytes for each one of a message.
const MAX_LINE_BYTES: usize = 7 * MAX_MESSAGE_BYTES;
const FORM: &str = r#"Each message must be one JSON object with "id", "conversation", "role", "time" and "text"."#;

/// What stands on a line, or in an item of the array.
enum Entry {
    Message(Box<Message>),
    /// The place of a message that is over the limit, such as "line 3".
    TooLong(String),
}

impl Entry {
    fn of(message: Message, place: String) -> Self {
        if message.text.len() > MAX_MESSAGE_BYTES { Self::TooLong(place) } else { Self::Message(Box::new(message)) }
    }
}

/// Imports a transcript. It is read through once first, so that a bad message leaves nothing half imported.
pub(crate) fn import(path: &Path, zone: Tz, intake: &mut Intake) -> Result<()> {
    let mut count = 0;
    read(path, zone, |_, _| {
        count += 1;
        Ok(())
    })?;
    if count == 0 {
        return Err(Error::bad_input(format!("{} holds no messages. {FORM}", path.display())));
    }
    read(path, zone, |entry, position| match entry {
        Entry::Message(message) => intake.add(*message, position),
        Entry::TooLong(place) => {
            intake.leave_out(&format!("{place}, whose message is over the limit of 1 MB"));
            Ok(())
        }
    })
}

/// Gives `take` each entry, with how far into the file it ends.
fn read(path: &Path, zone: Tz, mut take: impl FnMut(Entry, u64) -> Result<()>) -> Result<()> {
    let failed = |error| Error::io(format_args!("read {}", path.display()), &error);
    let mut stream = TextStream::open(path).map_err(failed)?;
    let refusal = |place: &str, problem: String| {
        Error::bad_input(format!("Nothing was imported, because {place} of {} {problem}", path.display()))
    };
    if stream.fill_buf().map_err(failed)?.trim_ascii_start().starts_with(b"[") {
        let mut list = List::new(stream, MAX_LINE_BYTES);
        let unreadable = |error| refusal("the JSON", format!("can't be read: {error}."));
        while let Some(item) = list.next_item::<Value>().map_err(unreadable)? {
            let place = format!("item {}", list.count());
            let entry = match item {
                Item::Whole(Value::Object(fields)) => {
                    Entry::of(message_of(&fields, zone).map_err(|problem| refusal(&place, problem))?, place)
                }
                Item::Whole(_) => return Err(refusal(&place, format!("is not an object. {FORM}"))),
                Item::TooLarge(_) => Entry::TooLong(place),
            };
            take(entry, list.position())?;
        }
        return Ok(());
    }
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        if (&mut stream).take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line).map_err(failed)? == 0 {
            break;
        }
        let place = format!("line {number}");
        if line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            // A file of another kind may have no line breaks at all.
            if !line.trim_ascii_start().starts_with(b"{") {
                return Err(refusal(&place, format!("can't be read. {FORM}")));
            }
            stream.skip_until(b'\n').map_err(failed)?;
            take(Entry::TooLong(place), stream.position())?;
        } else if let Some(message) =
            parse(&String::from_utf8_lossy(&line), zone).map_err(|problem| refusal(&place, problem))?
        {
            take(Entry::of(message, place), stream.position())?;
        }
    }
    Ok(())
}

/// The message on a line, unless it is blank. An error goes on from "line 3 of the file".
fn parse(line: &str, zone: Tz) -> Result<Option<Message>, String> {
    // Files that were joined keep their byte-order marks, and old Windows tools end a file with Ctrl-Z.
    let line = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}' | '\0'));
    if line.is_empty() {
        return Ok(None);
    }
    let fields: Map<String, Value> =
        serde_json::from_str(line).map_err(|error| format!("can't be read, at column {}. {FORM}", error.column()))?;
    message_of(&fields, zone).map(Some)
}

fn message_of(fields: &Map<String, Value>, zone: Tz) -> Result<Message, String> {
    let optional = |name: &str| match fields.get(name) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(text)) => Ok(Some(text.clone())),
        Some(Value::Number(number)) => Ok(Some(number.to_string())),
        Some(_) => Err(format!("has a \"{name}\" that is not text. {FORM}")),
    };
    let missing = |name: &str| format!("has no \"{name}\". {FORM}");
    let named =
        |name| Ok::<_, String>(optional(name)?.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()));
    let required = |name| named(name)?.ok_or_else(|| missing(name));

    let (id, conversation, role, time) =
        (required("id")?, required("conversation")?, required("role")?, required("time")?);
    let role = match role.to_lowercase().as_str() {
        "user" => Role::User,
        "assistant" => Role::Assistant,
        _ => return Err(format!("has the role {role:.40}. It must be \"user\" or \"assistant\".")),
    };
    let time =
        instant(&time, zone).ok_or_else(|| format!("has the time {time:.40}. Write it like 2026-03-01T09:30:00Z."))?;
    let text = optional("text")?.ok_or_else(|| missing("text"))?;
    let (id, conversation, speaker) = (id.into(), conversation.into(), named("speaker")?);
    Ok(Message {
        id,
        conversation,
        role,
        speaker,
        time,
        text,
        run: None,
        attachments: Vec::new(),
        labels: Labels::default(),
    })
}

/// RFC 3339, the same without an offset (in the user's zone) or without a time, or seconds or milliseconds since 1970.
fn instant(text: &str, zone: Tz) -> Option<Timestamp> {
    if let Ok(number) = text.parse::<f64>() {
        // Anything smaller is more likely a date without dashes, or a spreadsheet's day number.
        let millis = match number {
            1e8..1e10 => number * 1000.0,
            1e11..1e13 => number,
            _ => return None,
        };
        return DateTime::from_timestamp_millis(millis as i64).map(|time| time.fixed_offset());
    }
    // The parser would take the 01 of 01-03-26 for a year.
    if text.find('-') != Some(4) {
        return None;
    }
    text.parse().ok().or_else(|| {
        let text = text.replacen(' ', "T", 1);
        let timed = ["%FT%T%.f", "%FT%R"].iter().find_map(|format| NaiveDateTime::parse_from_str(&text, format).ok());
        let local = timed.or_else(|| Some(text.parse::<NaiveDate>().ok()?.and_time(NaiveTime::MIN)))?;
        let after_gap = || zone.from_local_datetime(&(local + chrono::TimeDelta::hours(1))).earliest();
        zone.from_local_datetime(&local).earliest().or_else(after_gap).map(|time| time.fixed_offset())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn line(field: &str, value: Value) -> String {
        let mut line =
            json!({"id": "1", "conversation": "c", "role": "user", "time": "2026-03-01T09:30:00Z", "text": "Hi"});
        line[field] = value;
        line.to_string()
    }

    #[test]
    fn times_as_people_write_them() {
        for time in [
            json!("2026-03-01T10:30:00+01:00"),
            json!("2026-03-01 09:30:00Z"),
            json!("2026-03-01T09:30:00.000+0000"),
            json!("2026-03-01 10:30"),
            json!(1_772_357_400),
            json!("1772357400000"),
        ] {
            let message = parse(&line("time", time.clone()), Tz::Europe__Berlin).unwrap().unwrap();
            assert_eq!(message.time.to_utc().to_rfc3339(), "2026-03-01T09:30:00+00:00", "{time}");
        }
    }

    #[test]
    fn a_bad_line_names_its_fault() {
        for (line, expected) in [
            (line("role", json!("robot")), "has the role robot"),
            (line("time", json!("01/03/2026")), "has the time 01/03/2026"),
            (line("time", json!("01-03-26")), "has the time 01-03-26"),
            (line("time", json!(20_260_301)), "has the time 20260301"),
            (line("id", json!(" ")), "has no \"id\""),
            (line("text", json!(null)), "has no \"text\""),
            (line("text", json!(["a"])), "not text"),
            ("[1, 2]".into(), "can't be read"),
        ] {
            let problem = parse(&line, Tz::UTC).unwrap_err();
            assert!(problem.contains(expected), "{problem}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn text_is_kept_verbatim_and_no_time_panics(text in any::<String>(), time in "[-0-9T:+. Ze]{0,25}") {
            prop_assert_eq!(parse(&line("text", json!(text)), Tz::UTC).unwrap().unwrap().text, text);
            prop_assert_eq!(parse(&line("time", json!(time)), Tz::UTC).is_ok(), instant(time.trim(), Tz::UTC).is_some());
        }
    }
}
