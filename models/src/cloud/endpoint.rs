//! A server's address and key, and one exchange with it up to the status line.

use std::time::Duration;

use ember_guard::net::{Purpose, explain};
use ember_protocol::{CloudSettings, Error, ErrorCode, Provider, Result, Secret};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::{Method, RequestBuilder, Response};
use tokio::time::timeout;
use url::Url;

use super::learned::Learned;
use super::{Cloud, failure, ollama};
use crate::measured::Measured;
use crate::{Billing, ModelError, Retry};

pub(super) struct Endpoint {
    cloud: Cloud,
    pub provider: Provider,
    base: Url,
    /// It is the provider's own service, and not a server that speaks its protocol.
    pub is_official: bool,
    pub patience: Duration,
}

impl Endpoint {
    pub fn new(cloud: &Cloud, settings: &CloudSettings) -> Result<Self> {
        let official = match settings.provider {
            Provider::Anthropic => "https://api.anthropic.com/v1",
            Provider::Openai => "https://api.openai.com/v1",
        };
        let base = parse_base(Some(settings.url.trim()).filter(|url| !url.is_empty()).unwrap_or(official))?;
        cloud.net.check(Purpose::Configured, &base)?;
        let is_official = base.as_str() == official;
        // A server at home may load its model and read the prompt on a processor before its first word.
        let patience = cloud.patience.unwrap_or(Duration::from_secs(if base.scheme() == "https" { 60 } else { 300 }));
        Ok(Self { cloud: cloud.clone(), provider: settings.provider, base, is_official, patience })
    }

    pub fn host(&self) -> &str {
        self.base.host_str().unwrap_or_default()
    }

    /// Whether it is the kind of address that Ollama has.
    pub fn may_be_ollama(&self) -> bool {
        self.base.scheme() == "http" && self.base.path() == "/v1"
    }

    /// Tells this server's `model` from all others.
    pub fn identity(&self, model: &str) -> String {
        format!("{} {model}", self.base)
    }

    /// What this server has shown for `model`.
    pub fn learned(&self, model: &str) -> Learned {
        self.cloud.learned.lock().get(&self.identity(model)).cloned().unwrap_or_default()
    }

    pub fn learn(&self, model: &str, change: impl FnOnce(&mut Learned)) {
        change(self.cloud.learned.lock().entry(self.identity(model)).or_default());
    }

    /// Whether `model` is known to be one that Ollama passes on to its cloud.
    pub fn relays(&self, model: &str) -> bool {
        ollama::is_cloud_name(model) || self.learned(model).ollama.is_some_and(|shown| shown.is_remote)
    }

    /// Where the abilities of this server's `model` are kept.
    pub fn measured(&self, model: &str) -> Measured {
        Measured::of(&self.cloud.state.home, &self.identity(model))
    }

    pub async fn models(&self) -> Result<Response, ModelError> {
        let request = self.request(Method::GET, "models").await?.timeout(Duration::from_secs(20));
        // Anthropic's list comes in pages of 20.
        self.send(if self.provider == Provider::Anthropic { request.query(&[("limit", 1000)]) } else { request }).await
    }

    pub async fn chat(&self, path: &str, body: String) -> Result<Response, ModelError> {
        self.send(self.request(Method::POST, path).await?.header(CONTENT_TYPE, "application/json").body(body)).await
    }

    pub fn stalled(&self) -> Error {
        Error::unavailable(format!("{} stopped answering.", self.host()))
    }

    /// A request to a path from the base address, with the key.
    pub async fn request(&self, method: Method, path: &str) -> Result<RequestBuilder> {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path()));
        let mut request = self.cloud.net.client(Purpose::Configured, &url)?.request(method, url);
        if self.provider == Provider::Anthropic {
            request = request.header("anthropic-version", "2023-06-01");
        }
        let keychain = self.cloud.state.keychain.clone();
        let key = match tokio::task::spawn_blocking(move || keychain.get(Secret::ApiKey)).await.ok().flatten() {
            Some(key) => key,
            None if self.is_official => {
                return Err(Error::refused("The cloud has no API key. Add one in Settings, or set EMBER_API_KEY."));
            }
            None => return Ok(request),
        };
        let (name, value) = match self.provider {
            Provider::Anthropic => ("x-api-key", key),
            Provider::Openai => (AUTHORIZATION.as_str(), format!("Bearer {key}")),
        };
        let mut value = HeaderValue::from_str(&value)
            .map_err(|_| Error::refused("The API key holds characters that no key has. Paste it again."))?;
        value.set_sensitive(true);
        Ok(request.header(name, value))
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Response, ModelError> {
        let broke_off = Billing::BrokeOff { output_bytes: 0 };
        let response = match timeout(self.patience, request.send()).await {
            Ok(Ok(response)) => response,
            Ok(Err(cause)) => {
                let error = explain(&cause);
                let retry = if error.code == ErrorCode::Refused { Retry::Never } else { Retry::After(None) };
                return Err(ModelError {
                    error,
                    retry,
                    billing: if cause.is_connect() { Billing::Nothing } else { broke_off },
                });
            }
            // The user has waited long enough already.
            Err(_) => return Err(ModelError { error: self.stalled(), retry: Retry::Never, billing: broke_off }),
        };
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status(), response.headers().clone());
        let body = timeout(self.patience, response.text()).await.ok().and_then(Result::ok).unwrap_or_default();
        Err(failure::of_status(self.host(), status, &headers, &body))
    }
}

/// Reads the base address as people paste it: with a slash at the end, with no path, or with a whole endpoint.
fn parse_base(typed: &str) -> Result<Url> {
    let url = Url::parse(typed).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or_else(|| {
        Error::bad_input(
            "The cloud's address (cloud.url) is not a web address. Write it like http://localhost:11434/v1.",
        )
    })?;
    let path = url.path().trim_end_matches('/');
    let path =
        ["/chat/completions", "/messages", "/responses"].iter().find_map(|end| path.strip_suffix(end)).unwrap_or(path);
    let path = if path.is_empty() { "/v1" } else { path }.to_owned();
    url.set_path(&path);
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_base_as_people_paste_it() {
        for end in ["", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1/messages", "/v1/responses"] {
            assert_eq!(
                parse_base(&format!("http://localhost:8080{end}")).unwrap().as_str(),
                "http://localhost:8080/v1"
            );
        }
        assert!(parse_base("localhost:8080/v1").is_err());
    }
}
