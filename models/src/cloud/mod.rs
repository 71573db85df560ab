//! Models on a server, over Anthropic's Messages protocol or OpenAI's Chat Completions.

mod anthropic;
mod endpoint;
mod failure;
mod model;
mod openai;
mod prices;
mod prompt;
mod reply;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use ember_guard::Net;
use ember_protocol::{Error, Money, Result};
use ember_state::State;
use parking_lot::Mutex;
use serde_json::Value;

use endpoint::Endpoint;
pub use model::CloudModel;
pub use prices::Price;

/// The cloud that the settings describe. Cloning is cheap.
#[derive(Clone)]
pub struct Cloud {
    state: State,
    net: Net,
    patience: Option<Duration>,
    /// The optional fields that each server and model has refused.
    refused: Arc<Mutex<HashMap<String, Refused>>>,
}

/// Names of fields that are left out of a request.
type Refused = BTreeSet<&'static str>;

impl Cloud {
    /// It follows `state`'s settings as they change, and connects to nothing yet.
    pub fn new(state: State, net: Net) -> Self {
        Self { state, net, patience: None, refused: Arc::default() }
    }

    /// Gives up on a server after this much silence, in place of the usual minute (five for the user's own).
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience: Some(patience), ..self }
    }

    /// Whether the user has chosen a cloud model.
    pub fn is_set_up(&self) -> bool {
        !self.state.settings.get().cloud.model.trim().is_empty()
    }

    /// The chosen model as the settings stand now, unless it has no price or `local_only` rules it out.
    pub fn model(&self) -> Result<CloudModel> {
        if !self.is_set_up() {
            return Err(Error::unavailable("No cloud model is set up. Choose one in Settings."));
        }
        let mut settings = self.state.settings.get().cloud.clone();
        let endpoint = Endpoint::new(self, &settings)?;
        // A zero that is left over from the user's own server would lift every cap on a service that charges.
        for price in [&mut settings.input_price.0, &mut settings.output_price.0] {
            price.take_if(|price| endpoint.is_official && *price == Money::ZERO);
        }
        Ok(CloudModel::new(endpoint, settings.model.trim(), prices::look_up(&self.state.home, &settings)?))
    }

    /// Asks the server for its models, which tests the address and the key and costs nothing.
    pub async fn list_models(&self) -> Result<Vec<String>> {
        let endpoint = Endpoint::new(self, &self.state.settings.get().cloud)?;
        let list: Value = endpoint.models().await?.json().await.unwrap_or_default();
        let Some(models) = list["data"].as_array() else {
            return Err(Error::failed(format!(
                "{} answered, but not with a list of models. Check that the address (cloud.url) ends in /v1.",
                endpoint.host()
            )));
        };
        let ids: BTreeSet<&str> = models.iter().filter_map(|model| model["id"].as_str()).collect();
        Ok(ids.into_iter().map(str::to_owned).collect())
    }
}

#[cfg(test)]
mod tests {
    use ember_protocol::Abilities;
    use ember_state::{Home, SystemClock};

    use super::*;
    use crate::Model;

    #[test]
    fn abilities_are_stated_or_else_measured_for_each_server_and_model() {
        let folder = tempfile::tempdir().unwrap();
        let model = |url: &str, name: &str| {
            let state = State::open(Home::at(folder.path()), Arc::new(SystemClock)).unwrap();
            for (key, value) in [("url", url), ("model", name), ("input_price", "0"), ("output_price", "0")] {
                state.settings.set(&format!("cloud.{key}"), value).unwrap();
            }
            Cloud::new(state.clone(), Net::new(state)).model().unwrap()
        };
        let known =
            |url, name| Some(model(url, name).info()).filter(|info| info.is_measured).map(|info| info.abilities);
        let (one, other) = ("http://localhost:1/v1", "http://localhost:2/v1");
        assert_eq!(known("", "claude-haiku-4-5-20251001"), Some(Abilities::ALL));
        assert_eq!((known(one, "mine"), model(one, "mine").info().abilities), (None, Abilities::NONE));
        let reads = Abilities { reads: true, plans: false };
        model(one, "mine").record_abilities(reads).unwrap();
        assert_eq!([known(one, "mine"), known(one, "yours"), known(other, "mine")], [Some(reads), None, None]);
    }

    #[test]
    fn a_price_of_zero_does_not_follow_the_user_to_a_paid_service() {
        let folder = tempfile::tempdir().unwrap();
        let state = State::open(Home::at(folder.path()), Arc::new(SystemClock)).unwrap();
        for (key, value) in [("model", "claude-haiku-4-5"), ("input_price", "0"), ("output_price", "0")] {
            state.settings.set(&format!("cloud.{key}"), value).unwrap();
        }
        let cloud = Cloud::new(state.clone(), Net::new(state.clone()));
        assert_eq!(cloud.model().unwrap().price().input.micros(), 1_000_000);
        state.settings.set("cloud.url", "http://localhost:11434/v1").unwrap();
        assert_eq!(cloud.model().unwrap().price().input, Money::ZERO);
    }
}
