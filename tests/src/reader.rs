//! What a scripted model answers when Ember has it read.

use ember_models::Request;

/// Whether a request is the reader's: a message to read, or one of its narrow questions.
pub(crate) fn is_reading(request: &Request) -> bool {
    ember_understand::fixed_prompts().iter().any(|fixed| request.messages.starts_with(fixed))
}

/// What a reader's request is about: its message, or else its question, which is its last line.
pub fn subject(request: &Request) -> &str {
    let question = || request.messages.last()?.text().lines().last();
    ember_understand::message_in(request).or_else(question).unwrap_or_default()
}

/// The answer in `readings.txt`. Any other message is talk, and any other question has no answer.
pub(crate) fn from_table(request: &Request) -> String {
    match rows().find(|(message, _)| *message == subject(request)) {
        Some((_, reading)) => reading,
        None if ember_understand::message_in(request).is_some() => "talk()".into(),
        None => "none".into(),
    }
}

fn rows() -> impl Iterator<Item = (&'static str, String)> {
    let rows = include_str!("readings.txt").lines().filter_map(|line| line.split_once(" => "));
    rows.map(|(message, reading)| (message, reading.replace(") + ", ")\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_readings_are_well_formed() {
        for (_, reading) in rows() {
            assert!(ember_understand::errands_in(&reading).is_ok(), "{reading}");
        }
    }
}
