//! Conversations as data, from the user's words to the stored effect. The tables are in `tests/cases`.
//!
//! A blank line begins a new case, on an empty data folder with one granted folder. In a pattern, `…` is any text.
//!
//! | Line | Meaning |
//! |---|---|
//! | `> words` | The user says this. `\n` is a line break. |
//! | `* words` | The same, but only to set the scene, in a conversation of its own. |
//! | `= call + call` | How the model reads it. A message with no such line is an exact form, and must ask no model. |
//! | `? question => answer` | How the model answers one of the reader's questions. |
//! | `& name` | That file is attached. |
//! | `! approve` | A dialog must come, and is approved. |
//! | `< pattern` | The whole reply, on one line. |
//! | `: pattern` | The same, where a real model writes it. |
//! | `+ pattern`, `- pattern` | A thing that is new, or gone. Whatever no line names must stay as it is. |
//! | `~ pattern` | A thing that has changed, and kept its title. |
//! | `@ weak`, `@ mail`, `@ file name: text` | The model reads badly; mail is set up; a file is there. |

mod stage;
mod things;

pub use stage::{Player, play};
pub use things::stored;

/// One conversation.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// What follows each `@`.
    set_up: Vec<&'static str>,
    pub turns: Vec<Turn>,
}

/// One message, and what must come of it.
#[derive(Debug, Clone, Default)]
pub struct Turn {
    pub message: String,
    pub sets_the_scene: bool,
    reading: Option<String>,
    answers: Vec<(&'static str, &'static str)>,
    attachment: Option<&'static str>,
    takes_a_dialog: bool,
    reply: Option<&'static str>,
    real_reply: Option<&'static str>,
    added: Vec<String>,
    removed: Vec<String>,
}

impl Case {
    /// The cases of a table.
    pub fn all_in(table: &'static str) -> Vec<Self> {
        table.split("\n\n").map(Self::parse).filter(|case| !case.turns.is_empty()).collect()
    }

    /// Whether none of its messages needs a model.
    pub fn is_exact(&self) -> bool {
        self.turns.iter().all(|turn| turn.reading.is_none())
    }

    /// Whether it starts the mail servers.
    pub fn needs_mail(&self) -> bool {
        self.set_up.contains(&"mail")
    }

    fn parse(lines: &'static str) -> Self {
        let mut case = Self::default();
        for line in lines.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.split_once(' ').unwrap() {
                ("@", set_up) => case.set_up.push(set_up),
                (mark @ (">" | "*"), message) => case.turns.push(Turn {
                    message: message.replace("\\n", "\n"),
                    sets_the_scene: mark == "*",
                    ..Turn::default()
                }),
                (mark, rest) => case.turns.last_mut().unwrap().note(mark, rest),
            }
        }
        case
    }
}

impl Turn {
    fn note(&mut self, mark: &str, rest: &'static str) {
        match mark {
            "=" => self.reading = Some(rest.replace(") + ", ")\n")),
            "?" => self.answers.push(rest.split_once(" => ").unwrap()),
            "&" => self.attachment = Some(rest),
            ":" => self.real_reply = Some(rest),
            "!" => self.takes_a_dialog = true,
            "<" => self.reply = Some(rest),
            "+" => self.added.push(rest.into()),
            "-" => self.removed.push(rest.into()),
            "~" => {
                self.removed.push(format!("{}, …", rest.split_once(", ").unwrap().0));
                self.added.push(rest.into());
            }
            _ => panic!("no line of a case begins with {mark}"),
        }
    }
}

/// Whether a pattern accounts for all of a text.
fn fits(pattern: &str, text: &str) -> bool {
    match pattern.split_once('…') {
        None => pattern == text,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            (0..=text.len()).filter(|&at| text.is_char_boundary(at)).any(|at| fits(rest, &text[at..]))
        }),
    }
}

/// Whether each pattern fits a line of its own, and no line is left over.
fn all_fit(patterns: &[String], mut lines: Vec<&String>) -> bool {
    for pattern in patterns {
        let Some(at) = lines.iter().position(|line| fits(pattern, line)) else { return false };
        lines.remove(at);
    }
    lines.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_leaves_nothing_unaccounted_for() {
        assert!(fits("a…c…", "abcé") && fits("…", "") && !fits("a…c", "abcd") && !fits("b…", "ab"));
        let (one, two) = ("one".to_owned(), "two".to_owned());
        assert!(all_fit(&["t…".into(), "…".into()], vec![&one, &two]));
        assert!(!all_fit(&["…".into()], vec![&one, &two]) && !all_fit(&["o…".into(), "o…".into()], vec![&one, &two]));
    }
}
