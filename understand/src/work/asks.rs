//! Whether a mail waits for the user's answer.

use ember_language::words;
use ember_models::Grammar;
use ember_protocol::{Labels, Result};
use serde_json::json;
use unicode_segmentation::UnicodeSegmentation;

use crate::Host;
use crate::prompt::fixed::ASKS;

const MOST_SENTENCES: usize = 2;

/// The sentences by which a mail asks for an answer. The model picks them, and can only pick what is there.
pub async fn asks(subject: &str, text: &str, labels: &Labels, host: &dyn Host) -> Result<Option<String>> {
    // Mail programs break lines within a sentence.
    let paragraphs: Vec<String> = text
        .replace('\r', "")
        .split("\n\n")
        .map(|lines| lines.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let sentences = paragraphs.iter().flat_map(|paragraph| paragraph.unicode_sentences());
    let sentences: Vec<&str> = sentences.map(str::trim).collect();
    // A model begins with what leads up to the question. Held to one sentence, it would end there too.
    let runs = (1..=MOST_SENTENCES).flat_map(|length| sentences.windows(length)).map(|run| run.join(" "));
    let sentences: Vec<String> = runs.chain([subject.into()]).collect();
    let choices: String = sentences.iter().map(|sentence| format!(" | {}", json!(sentence))).collect();
    let grammar = Grammar::Lark(format!("start: ANSWER\nANSWER: \"none\"{choices}"));
    let question = format!("Subject: {subject}\n{}", paragraphs.join(" "));
    let picked = words::split(&ASKS.ask(question, grammar, 150, labels, host).await?);
    let is_picked = |sentence: &String| !picked.is_empty() && words::split(sentence).starts_with(&picked);
    Ok(sentences.into_iter().find(is_picked).filter(|_| picked != ["none"]))
}
