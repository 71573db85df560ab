//! A chat request in OpenAI's form, and what it comes to for a bare model or for Ember.

use std::ops::RangeInclusive;

use ember_models::{BareRequest, Calling, ChatMessage, Grammar, Request, ToolOffer};
use ember_protocol::{Call, Role};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::body::Texts;
use crate::failure::Failure;

/// What the catalog's models are made for. At OpenAI's 1 and 1, a small model rambles.
const USUAL_SAMPLING: (f32, f32) = (0.6, 0.9);

#[derive(Deserialize)]
pub struct Asked {
    pub model: String,
    messages: Vec<Message>,
    pub stream: Option<bool>,
    pub stream_options: Option<StreamOptions>,
    max_tokens: Option<usize>,
    max_completion_tokens: Option<usize>,
    temperature: Option<f32>,
    top_p: Option<f32>,
    seed: Option<i64>,
    stop: Option<Texts>,
    response_format: Option<Format>,
    tools: Option<Vec<Tool>>,
    tool_choice: Option<ToolChoice>,
    parallel_tool_calls: Option<bool>,
    n: Option<u32>,
    logprobs: Option<bool>,
}

#[derive(Deserialize)]
pub struct StreamOptions {
    pub include_usage: Option<bool>,
}

#[derive(Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum Message {
    #[serde(alias = "developer")]
    System {
        content: Content,
    },
    User {
        content: Content,
    },
    Assistant {
        content: Option<Content>,
        tool_calls: Option<Vec<ToolCall>>,
    },
    Tool {
        content: Content,
        tool_call_id: String,
    },
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected content that is text, since these models take no pictures, sound or files")]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    text: String,
}

#[derive(Deserialize)]
struct ToolCall {
    id: String,
    function: Called,
}

#[derive(Deserialize)]
struct Called {
    name: String,
    arguments: String,
}

#[derive(Deserialize)]
struct Tool {
    function: Function,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    description: Option<String>,
    parameters: Option<serde_json::Map<String, Value>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", expecting = "expected none, auto, required or a function")]
enum ToolChoice {
    None,
    Auto,
    Required,
    #[serde(untagged)]
    Named(Tool),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Format {
    Text,
    JsonObject,
    JsonSchema { json_schema: Schema },
}

#[derive(Deserialize)]
struct Schema {
    schema: serde_json::Map<String, Value>,
}

/// What a request asks for.
pub enum Work {
    Bare(BareRequest),
    Ember { earlier: Vec<(Role, String)>, text: String, stop: Vec<String> },
}

impl Asked {
    pub fn work(mut self) -> Result<Work, Failure> {
        if self.messages.is_empty() {
            return Err(Failure::invalid("messages", "There must be at least one message."));
        }
        if self.n.is_some_and(|n| n != 1) {
            return Err(Failure::invalid("n", "Ember writes one choice for each request."));
        }
        if self.logprobs == Some(true) {
            return Err(Failure::invalid("logprobs", "Ember gives no probabilities."));
        }
        let mut stop = self.stop.take().map_or(Vec::new(), Vec::from);
        stop.retain(|text| !text.is_empty());
        if stop.len() > 16 || stop.iter().any(|text| text.len() > 1_000) {
            return Err(Failure::invalid("stop", "There may be 16 stop texts, of up to 1,000 bytes."));
        }
        if self.model == ember_assistant::Caller::EMBER {
            self.for_ember(stop)
        } else {
            self.bare(stop).map(Work::Bare)
        }
    }

    /// She keeps her own instructions and tools, and chooses her own words.
    fn for_ember(self, stop: Vec<String>) -> Result<Work, Failure> {
        let for_bare = |field| Failure::invalid(field, format!("The model ember takes no {field}. The others do."));
        if self.tools.is_some_and(|tools| !tools.is_empty()) {
            return Err(for_bare("tools"));
        }
        if !matches!(self.response_format, None | Some(Format::Text)) {
            return Err(for_bare("response_format"));
        }
        let said = |message| match message {
            Message::User { content } => Some((Role::User, String::from(content))),
            Message::Assistant { content, .. } => Some((Role::Assistant, content?.into())),
            Message::System { .. } | Message::Tool { .. } => None,
        };
        let mut earlier: Vec<_> = self.messages.into_iter().filter_map(said).collect();
        match earlier.pop() {
            Some((Role::User, text)) => Ok(Work::Ember { earlier, text, stop }),
            _ => Err(Failure::invalid("messages", "The last message must be the user's.")),
        }
    }

    fn bare(self, stop: Vec<String>) -> Result<BareRequest, Failure> {
        let max_tokens = self.max_completion_tokens.or(self.max_tokens).unwrap_or(usize::MAX);
        if max_tokens == 0 {
            return Err(Failure::invalid("max_tokens", "A reply takes at least one token."));
        }
        let (tools, is_required) = offered(self.tools.unwrap_or_default(), self.tool_choice)?;
        let request = Request {
            temperature: within("temperature", self.temperature.unwrap_or(USUAL_SAMPLING.0), 0.0..=2.0)?,
            seed: self.seed.map_or_else(rand::random, i64::cast_unsigned),
            grammar: match self.response_format {
                None | Some(Format::Text) => None,
                Some(Format::JsonObject) => Some(Grammar::JsonSchema(json!({ "type": "object" }))),
                Some(Format::JsonSchema { json_schema }) => Some(Grammar::JsonSchema(json_schema.schema.into())),
            },
            stop,
            tools,
            ..Request::new(conversation(self.messages)?, max_tokens)
        };
        let calling = Calling { is_required, is_single: self.parallel_tool_calls == Some(false) };
        Ok(BareRequest { request, calling, top_p: within("top_p", self.top_p.unwrap_or(USUAL_SAMPLING.1), 0.0..=1.0)? })
    }
}

impl From<Content> for String {
    fn from(content: Content) -> Self {
        match content {
            Content::Text(text) => text,
            Content::Parts(parts) => Vec::from_iter(parts.into_iter().map(|part| part.text)).join("\n"),
        }
    }
}

fn within(field: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32, Failure> {
    let message = || format!("{field} is from {} to {}.", range.start(), range.end());
    if range.contains(&value) { Ok(value) } else { Err(Failure::invalid(field, message())) }
}

/// The tools that may be called, and whether one must be.
fn offered(mut tools: Vec<Tool>, choice: Option<ToolChoice>) -> Result<(Vec<ToolOffer>, bool), Failure> {
    match &choice {
        Some(ToolChoice::None) => tools.clear(),
        Some(ToolChoice::Named(named)) => tools.retain(|tool| tool.function.name == named.function.name),
        Some(ToolChoice::Auto | ToolChoice::Required) | None => {}
    }
    let is_required = matches!(choice, Some(ToolChoice::Required | ToolChoice::Named(_)));
    if is_required && tools.is_empty() {
        return Err(Failure::invalid("tool_choice", "It calls for a function that is not among the tools."));
    }
    let offer = |Tool { function: Function { name, description, parameters } }| {
        let none = || json!({ "type": "object", "additionalProperties": false });
        let parameters = parameters.filter(|schema| !schema.is_empty()).map_or_else(none, Value::from);
        ToolOffer { name, description: description.unwrap_or_default(), parameters }
    };
    Ok((tools.into_iter().map(offer).collect(), is_required))
}

/// Each earlier call goes with its result, and the instructions go first, where every template has room for them.
fn conversation(messages: Vec<Message>) -> Result<Vec<ChatMessage>, Failure> {
    let (mut instructions, mut turns, mut calls) = (Vec::new(), Vec::new(), Vec::<ToolCall>::new());
    for (index, message) in messages.into_iter().enumerate() {
        match message {
            Message::System { content } => instructions.push(String::from(content)),
            Message::User { content } => turns.push(ChatMessage::User(content.into())),
            Message::Assistant { content, tool_calls } => {
                turns.push(ChatMessage::Assistant(content.map_or(String::new(), String::from)));
                calls.extend(tool_calls.unwrap_or_default());
            }
            Message::Tool { content, tool_call_id: id } => {
                let unasked =
                    || Failure::invalid(format!("messages[{index}]"), format!("No earlier call has the id {id}."));
                let at = calls.iter().position(|call| call.id == id).ok_or_else(unasked)?;
                let Called { name, arguments } = calls.remove(at).function;
                let call = Call { tool: name, arguments: serde_json::from_str(&arguments).unwrap_or(arguments.into()) };
                turns.push(ChatMessage::ToolUse { id, call, result: content.into(), verbatim: None });
            }
        }
    }
    if let Some(ToolCall { id, .. }) = calls.first() {
        return Err(Failure::invalid("messages", format!("The call {id} has no message with its result.")));
    }
    let instructions = (!instructions.is_empty()).then(|| ChatMessage::System(instructions.join("\n\n")));
    Ok(instructions.into_iter().chain(turns).collect())
}
