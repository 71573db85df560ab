//! Gathers a server's stream into a completion that keeps the promises of the local engine's.

use ember_protocol::Call;
use serde_json::Value;

use super::prompt::wire_name;
use crate::{Request, Usage};

/// Why the server ended its reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Complete,
    CutOff,
    Declined,
}

/// A reply so far.
#[derive(Default)]
pub(super) struct Reply {
    written: String,
    calls: Vec<CallParts>,
    /// The thinking that the server shows apart from the text.
    pub thought: String,
    /// What must go back with the results of its calls, in the protocol's own form.
    pub parts: Vec<Value>,
    pub end: Option<End>,
    pub usage: Usage,
    pub is_usage_final: bool,
    /// The server has marked the end of the stream.
    pub is_over: bool,
}

#[derive(Default)]
struct CallParts {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
}

impl Reply {
    pub fn text(&mut self, text: &str) {
        self.written.push_str(text);
    }

    /// Some servers give no index or always the same one, so a new id, or a name with no id, starts a new call too.
    /// It returns the call's number.
    pub fn call_part(&mut self, index: Option<u64>, id: Option<&str>, name: Option<&str>, arguments: &str) -> usize {
        let (id, name) = (id.unwrap_or_default(), name.unwrap_or_default());
        let continues = |call: &CallParts| {
            let is_same = if id.is_empty() { name.is_empty() || call.name.is_empty() } else { call.id == id };
            is_same && (index.is_none() || call.index == index)
        };
        let at = self.calls.iter().rposition(continues).unwrap_or_else(|| {
            self.calls.push(CallParts { index, id: id.into(), ..Default::default() });
            self.calls.len() - 1
        });
        if !name.is_empty() {
            self.calls[at].name = name.into();
        }
        self.calls[at].arguments.push_str(arguments);
        at
    }

    /// Takes a last event that says it all.
    pub fn finish(&mut self, end: End, usage: Usage) {
        self.end = Some(end);
        self.usage = usage;
        self.is_usage_final = true;
        self.is_over = true;
    }

    /// Whether thinking took most of a limit that the reply then reached. `answer` is the settled text.
    pub fn is_crowded_out(&self, answer: &str) -> bool {
        let thought = self.thought.len() + self.written.len().saturating_sub(answer.len());
        // A token is at least a byte, so more tokens than bytes were spent out of sight.
        let has_hidden = self.usage.output > self.output_bytes() as u64;
        self.end == Some(End::CutOff) && (thought > answer.len() || has_hidden)
    }

    pub fn output_bytes(&self) -> usize {
        self.written.len() + self.calls.iter().map(|call| call.name.len() + call.arguments.len()).sum::<usize>()
    }

    /// The calls, unless one of them is malformed or names a tool that was not offered.
    pub fn calls(&self, request: &Request) -> Option<Vec<(String, Call)>> {
        let whole = |(number, parts): (usize, &CallParts)| {
            let tool =
                request.tools.iter().find(|tool| wire_name(&tool.name) == parts.name || tool.name == parts.name)?;
            let arguments = Some(parts.arguments.trim()).filter(|text| !text.is_empty()).unwrap_or("{}");
            let arguments = serde_json::from_str(arguments).ok().filter(Value::is_object)?;
            let id = if parts.id.is_empty() {
                format!("call_{}_{number}", request.messages.len())
            } else {
                parts.id.clone()
            };
            Some((id, Call { tool: tool.name.clone(), arguments }))
        };
        self.calls.iter().enumerate().map(whole).collect()
    }

    /// The text that is settled: it only ever grows. The flag says that a stop sequence has ended it.
    ///
    /// Stops are applied here because servers limit how many there are and what they may be.
    pub fn settled(&self, request: &Request) -> (String, bool) {
        let could_become =
            |text: &str, mark: &str| self.end.is_none() && text.len() < mark.len() && mark.starts_with(text);
        let (mut text, start) = (self.written.trim_start(), request.reply_start.as_str());
        if let Some(thinking) = text.strip_prefix("<think>") {
            text = thinking.split_once("</think>").map_or("", |(_, answer)| answer.trim_start());
        }
        if text.is_empty() || could_become(text, "<think>") || could_become(text, start.trim()) {
            return (String::new(), false);
        }
        let (joint, mut rest) = match text.strip_prefix(start.trim()) {
            Some(rest) if start.ends_with(char::is_whitespace) => ("", rest.trim_start()),
            Some(rest) => ("", rest),
            None => (if start.ends_with(char::is_whitespace) { "" } else { " " }, text),
        };
        let stops = || request.stop.iter().filter(|stop| !stop.is_empty());
        let stopped = stops().filter_map(|stop| rest.find(stop.as_str())).min();
        let tail = rest.char_indices().rev().take(stops().map(String::len).max().unwrap_or(0)).map(|(at, _)| at);
        let doubtful = tail.filter(|&at| stops().any(|stop| could_become(&rest[at..], stop))).min();
        rest = &rest[..stopped.into_iter().chain(doubtful).min().unwrap_or(rest.len())];
        ([start, joint, rest].concat(), stopped.is_some())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::ToolOffer;

    /// The reply's start, what the server wrote, and the completion.
    const TEXTS: &[(&str, &str, &str)] = &[
        ("", " Grüße, 世界", "Grüße, 世界"),
        ("", "<think>Hm. END</think>\n\nYes.", "Yes."),
        ("", "<think>never closed", ""),
        ("", "<th", "<th"),
        ("", "One. EN two. END three", "One. EN two. "),
        ("", "One. EN", "One. EN"),
        ("1.", "1. Food", "1. Food"),
        ("1.", "Food", "1. Food"),
        ("Parts:\n", "Parts:\n\n- a", "Parts:\n- a"),
        ("END:", "END: fine", "END: fine"),
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn settled_text_only_grows((start, written, expected) in prop::sample::select(TEXTS), size in 1..6usize) {
            let request = Request { reply_start: start.into(), stop: vec!["END".into()], ..Request::new(vec![], 9) };
            let mut reply = Reply::default();
            for chunk in written.chars().collect::<Vec<_>>().chunks(size) {
                reply.text(&String::from_iter(chunk));
                prop_assert!(expected.starts_with(&reply.settled(&request).0));
            }
            reply.end = Some(End::Complete);
            prop_assert_eq!(reply.settled(&request).0, expected);
        }
    }

    #[test]
    fn calls_are_told_apart_however_the_server_numbers_them() {
        let offer = ToolOffer { name: "web.search".into(), description: String::new(), parameters: json!({}) };
        let request = Request { tools: vec![offer], ..Request::new(vec![], 9) };
        for indexes in [[Some(0), Some(1)], [Some(0), Some(0)], [None, None]] {
            for ids in [[Some("a"), Some("b")], [None, None]] {
                let mut reply = Reply::default();
                for n in 0..2 {
                    reply.call_part(indexes[n], ids[n], Some("web_search"), "{\"n\":");
                    reply.call_part(indexes[n], None, None, &format!("{n}}}"));
                }
                let calls = reply.calls(&request).unwrap();
                assert_eq!(Vec::from_iter(calls.iter().map(|(_, call)| &call.arguments["n"])), [0, 1]);
                assert_ne!(calls[0].0, calls[1].0);
            }
        }
    }
}
