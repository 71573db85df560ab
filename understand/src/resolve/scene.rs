//! What an errand is resolved against.

use ember_language::Language;
use ember_language::when::Now;
use ember_protocol::{Call, Outcome};
use ember_tools::Context;
use serde::de::DeserializeOwned;

/// The user's things, the present and the conversation, as one message finds them.
#[derive(Clone)]
pub struct Scene {
    pub cx: Context,
    pub now: Now,
    /// The message, after the earlier ones that it completes.
    pub said: String,
    /// The calls of the conversation's latest turn that made any, in order.
    pub last: Vec<(Call, Outcome)>,
}

impl Scene {
    /// The language that Ember answers in.
    pub(crate) fn language(&self) -> Language {
        self.cx.language
    }

    /// The latest call to a family of tools, such as "files", with its [`Outcome::subject`].
    pub(crate) fn subject<T: DeserializeOwned>(&self, family: &str) -> Option<(T, &Outcome)> {
        let (_, outcome) = self.last.iter().rfind(|(call, _)| call.tool.split('.').next() == Some(family))?;
        Some((T::deserialize(outcome.subject.as_ref()?).ok()?, outcome))
    }
}
