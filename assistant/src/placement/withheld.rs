//! Blanks that stand in a cloud prompt for what may not leave, and are filled in again in the reply.

use ember_models::{ChatMessage, Completion, Request};
use ember_state::secrets;
use serde_json::Value;

/// The blanks of one request, each with what it stands for.
#[derive(Default)]
pub(super) struct Withheld(Vec<(String, String)>);

impl Withheld {
    pub fn add(&mut self, blank: String, value: &str) {
        self.0.push((blank, value.into()));
    }

    /// Takes the secrets out of a request, also where one message repeats what another calls a secret.
    pub fn take_secrets(&mut self, request: &mut Request) {
        let messages = own_messages(request);
        let known: Vec<String> = messages.iter().flat_map(|message| secrets::traceable_in(message.text())).collect();
        let mut blanked =
            |text: &str| secrets::replace_with(text, &known, |secret| Some(self.blank_for(secret))).into_owned();
        rewrite(messages, &mut blanked);
        request.reply_start = blanked(&request.reply_start);
    }

    fn blank_for(&mut self, secret: &str) -> String {
        if let Some((blank, _)) = self.0.iter().find(|(_, value)| value == secret) {
            return blank.clone();
        }
        let blank = format!("[secret {}]", self.0.len() + 1);
        self.add(blank.clone(), secret);
        blank
    }

    /// Fills in the blanks that a reply repeats.
    pub fn put_back(&self, completion: &mut Completion) {
        for (blank, value) in &self.0 {
            completion.text = completion.text.replace(blank, value);
            for (_, call) in &mut completion.calls {
                rewrite_json(&mut call.arguments, &mut |text| text.replace(blank, value));
            }
        }
    }
}

/// The messages after the fixed prompt. That holds nothing of the user's, though an example may share her name.
pub(super) fn own_messages(request: &mut Request) -> &mut [ChatMessage] {
    let start = request.fixed.min(request.messages.len());
    &mut request.messages[start..]
}

pub(super) fn rewrite(messages: &mut [ChatMessage], change: &mut dyn FnMut(&str) -> String) {
    for message in messages {
        *message.text_mut() = change(message.text());
        if let ChatMessage::ToolUse { call, .. } = message {
            rewrite_json(&mut call.arguments, change);
        }
    }
}

fn rewrite_json(value: &mut Value, change: &mut dyn FnMut(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite_json(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| rewrite_json(field, change)),
        _ => {}
    }
}
