//! The shape of the tools that work on this computer alone. Each is its arguments, with two functions.

#[cfg(test)]
mod tests;

use std::marker::PhantomData;
use std::sync::Arc;

use async_trait::async_trait;
use ember_guard::Approved;
use ember_protocol::{Effect, Error, Labels, Outcome, Proposal, Result, Said};
use ember_state::Store;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::speech::{Halt, Request};
use crate::when::Now;
use crate::{Context, LastCall, Tool, Understanding, arguments};

/// A tool's arguments. Its functions run where they may block.
pub(crate) trait Everyday: Serialize + DeserializeOwned + 'static {
    const NAME: &'static str;
    const DESCRIPTION: &'static str;
    /// Each argument as `name: type`, with `?` after an optional name and a description after the type.
    const PARAMETERS: &'static [&'static str];

    /// Works out the arguments from the user's words.
    fn understand(request: &Request, scope: &Scope) -> Result<Self, Halt>;

    /// Checks the arguments and works out the call. It changes nothing, so what is proposed is what runs.
    fn prepare(self, scope: &Scope) -> Result<Prepared>;

    /// Takes a call back from its [`Outcome::undo`].
    fn undo(_record: &Value, _scope: &Scope) -> Result<()> {
        Err(Error::refused("That can't be undone."))
    }
}

/// What one call works with.
pub(crate) struct Scope {
    pub cx: Context,
    pub now: Now,
    /// The labels of the arguments, to be stored with what is made of them.
    pub labels: Labels,
}

impl Scope {
    pub fn store(&self) -> &Store {
        &self.cx.state.store
    }
}

type Work = Box<dyn FnOnce(&Scope) -> Result<Outcome>>;

/// A call that is ready to run.
pub(crate) struct Prepared {
    pub proposal: Proposal,
    work: Work,
}

impl Prepared {
    pub fn new(proposal: Proposal, work: impl FnOnce(&Scope) -> Result<Outcome> + 'static) -> Self {
        Self { proposal, work: Box::new(work) }
    }

    /// A call that only reads.
    pub fn reading(summary: impl Into<String>, work: impl FnOnce(&Scope) -> Result<Outcome> + 'static) -> Self {
        Self::new(Proposal::new(Effect::Read, summary), work)
    }
}

/// The tool whose arguments are `T`.
pub(crate) fn tool<T: Everyday>() -> Arc<dyn Tool> {
    Arc::new(Adapter::<T>(PhantomData))
}

struct Adapter<T>(PhantomData<fn() -> T>);

#[async_trait]
impl<T: Everyday> Tool for Adapter<T> {
    fn name(&self) -> &str {
        T::NAME
    }

    fn description(&self) -> &str {
        T::DESCRIPTION
    }

    fn parameters(&self) -> Value {
        schema(T::PARAMETERS)
    }

    async fn understand(&self, said: &Said, last: Option<&LastCall>, cx: &Context) -> Result<Understanding> {
        let request = Request::new(said.clone(), last.cloned());
        blocking(cx, Labels::default(), move |scope| match T::understand(&request, scope) {
            Ok(arguments) => Ok(Understanding::Ready(without_nulls(json!(arguments)))),
            Err(Halt::Reply(understanding)) => Ok(understanding),
            Err(Halt::Failed(error)) => Err(error),
        })
        .await
    }

    async fn propose(&self, given: &Value, cx: &Context) -> Result<Proposal> {
        let given = given.clone();
        blocking(cx, Labels::default(), move |scope| Ok(arguments::<T>(&given)?.prepare(scope)?.proposal)).await
    }

    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome> {
        let labels = call.labels().clone();
        blocking(cx, labels, move |scope| (arguments::<T>(call.arguments())?.prepare(scope)?.work)(scope)).await
    }

    async fn undo(&self, record: &Value, cx: &Context) -> Result<String> {
        let record = record.clone();
        blocking(cx, Labels::default(), move |scope| {
            T::undo(&record["change"], scope)?;
            Ok(record["text"].as_str().unwrap_or("Undone.").to_owned())
        })
        .await
    }
}

async fn blocking<T: Send + 'static>(
    cx: &Context,
    labels: Labels,
    work: impl FnOnce(&Scope) -> Result<T> + Send + 'static,
) -> Result<T> {
    let scope = Scope { cx: cx.clone(), now: crate::now(&cx.state, ember_language::Language::English), labels };
    let done = tokio::task::spawn_blocking(move || work(&scope)).await;
    done.map_err(|_| Error::failed("The tool stopped unexpectedly. Try saying it another way."))?
}

/// An [`Outcome::undo`]: what [`Everyday::undo`] gets, and what Ember says once it has worked.
pub(crate) fn undo_record(change: &impl Serialize, text: impl Into<String>) -> Option<Value> {
    Some(json!({ "change": change, "text": text.into() }))
}

/// A [`Proposal::target`].
pub(crate) fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A name or title on one line, which must not be blank or huge. `what` completes "… can't be blank".
pub(crate) fn one_line(text: &str, what: &str) -> Result<String> {
    let line = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line = line.collect::<Vec<_>>().join(" ");
    match line.chars().count() {
        0 => Err(Error::bad_input(format!("{what} can't be blank."))),
        1..=2000 => Ok(line),
        _ => Err(Error::bad_input(format!("{what} can have at most 2,000 characters. Put longer text in a note."))),
    }
}

fn without_nulls(mut arguments: Value) -> Value {
    if let Some(fields) = arguments.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    arguments
}

fn schema(parameters: &[&str]) -> Value {
    let (mut properties, mut required) = (serde_json::Map::new(), Vec::new());
    for (name, rest) in parameters.iter().filter_map(|parameter| parameter.split_once(": ")) {
        let (kind, description) = rest.split_once(", ").unwrap_or((rest, ""));
        let mut property = match kind {
            "strings" => json!({ "type": "array", "items": { "type": "string" } }),
            "date" | "date-time" => json!({ "type": "string", "format": kind }),
            _ if kind.contains('|') => json!({ "enum": kind.split('|').collect::<Vec<_>>() }),
            _ => json!({ "type": kind }),
        };
        if !description.is_empty() {
            property["description"] = description.into();
        }
        properties.insert(name.trim_end_matches('?').to_owned(), property);
        required.extend(Some(name).filter(|name| !name.ends_with('?')));
    }
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
