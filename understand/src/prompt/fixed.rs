//! The fixed prompts. They hold nothing of the user's, so their cache is kept on disk.

use std::sync::LazyLock;

use ember_models::{ChatMessage, Grammar, Priority, Request};
use ember_protocol::{Labels, Result};

use crate::Host;

/// Instructions and examples, which one question follows.
pub(crate) struct Fixed(LazyLock<Vec<ChatMessage>>);

macro_rules! prompts {
    ($($name:ident = $file:literal;)*) => {
        $(pub(crate) static $name: Fixed = Fixed(LazyLock::new(|| conversation(include_str!($file))));)*

        /// The prompts that are worth preparing once a model is there.
        pub fn fixed_prompts() -> Vec<Vec<ChatMessage>> {
            vec![$($name.messages().to_vec()),*]
        }
    };
}

prompts! {
    READ = "read.txt";
    CHOOSE = "choose.txt";
    ASPECT = "aspect.txt";
    JUDGE = "judge.txt";
    QUERY = "../tables/prompt.txt";
    WANTED = "../documents/wanted.txt";
    QUOTE = "../documents/quote.txt";
    ORDER = "../documents/order.txt";
    REPLY = "../documents/reply.txt";
    DATE = "../documents/date.txt";
    SUM = "../documents/sum.txt";
    FOLLOW_UP = "../documents/follow_up.txt";
    OWN = "../documents/own.txt";
    FOLLOW = "follow.txt";
    DRAW_ITEMS = "draw_items.txt";
    DRAW_DATES = "draw_dates.txt";
    WRITING = "writing.txt";
    CONDITION = "condition.txt";
    BRIEF = "brief.txt";
    RULED_OUT = "ruled_out.txt";
    CRITERIA = "criteria.txt";
    SHARES = "shares.txt";
    SUMS = "sums.txt";
    AGAINST = "against.txt";
    SUITS = "suits.txt";
    ASKS = "asks.txt";
}

impl Fixed {
    pub fn messages(&self) -> &[ChatMessage] {
        &self.0
    }

    /// The answer to a question that holds values with these labels. A server keeps to no grammar, so check it.
    pub async fn ask(
        &self,
        question: String,
        grammar: Grammar,
        max_tokens: usize,
        labels: &Labels,
        host: &dyn Host,
    ) -> Result<String> {
        let messages = self.0.iter().cloned().chain([ChatMessage::User(question)]).collect();
        let request = Request {
            fixed: self.0.len(),
            grammar: Some(grammar),
            temperature: 0.0,
            priority: Priority::Chat,
            ..Request::new(messages, max_tokens)
        };
        host.generate(request, labels).await
    }

    /// The one of some words that answers a question, if the model gives one of them.
    pub async fn pick<'a>(
        &self,
        question: String,
        choices: &[&'a str],
        labels: &Labels,
        host: &dyn Host,
    ) -> Result<Option<&'a str>> {
        let grammar = Grammar::Lark(format!("start: \"{}\"", choices.join("\" | \"")));
        let written = ember_language::words::split(&self.ask(question, grammar, 8, labels, host).await?);
        Ok(choices.iter().copied().find(|choice| written.first().is_some_and(|word| word == choice)))
    }
}

/// The instructions, then examples: lines that start with `>` are said, and those after them are the answer.
fn conversation(text: &str) -> Vec<ChatMessage> {
    let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let turns = lines.chunk_by(|a, b| a.starts_with('>') == b.starts_with('>')).enumerate();
    let message = |(at, lines): (usize, &[&str])| {
        let text = lines.iter().map(|line| line.trim_start_matches('>').trim()).collect::<Vec<_>>().join("\n");
        match at {
            0 => ChatMessage::System(text),
            _ if lines[0].starts_with('>') => ChatMessage::User(text),
            _ => ChatMessage::Assistant(text),
        }
    };
    turns.map(message).collect()
}
