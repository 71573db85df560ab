//! The search services, each reduced to the addresses that it finds.

use ember_guard::net::Purpose;
use ember_protocol::{Error, Result, Secret};
use reqwest::header::{ACCEPT, ACCEPT_ENCODING, ACCEPT_LANGUAGE};
use reqwest::{RequestBuilder, StatusCode};
use serde::Deserialize;
use url::Url;

use super::{api, endpoint, json, send, wikipedia};
use crate::Context;

const BRAVE: &str = "https://api.search.brave.com";

pub(super) enum Engine {
    Searxng(Url),
    Brave { url: Url, key: String },
    Wikipedia,
}

#[derive(Deserialize, Default)]
struct Results {
    results: Vec<Found>,
    /// SearXNG's own sources that failed.
    #[serde(default)]
    unresponsive_engines: Vec<serde_json::Value>,
}

#[derive(Deserialize)]
struct Found {
    #[serde(default)]
    url: String,
}

/// With no results, Brave leaves `web` out.
#[derive(Deserialize)]
struct BraveReply {
    web: Option<Results>,
}

impl Engine {
    /// The user's SearXNG, or Brave where there is a key, or else Wikipedia.
    pub fn chosen(cx: &Context) -> Result<Self> {
        let web = &cx.state.settings.get().web;
        if !web.search_url.is_empty() {
            return endpoint(&web.search_url, "", "search").map(Self::Searxng);
        }
        Ok(match cx.state.keychain.get(Secret::BraveKey) {
            Some(key) => Self::Brave { url: endpoint(&web.brave_url, BRAVE, "res/v1/web/search")?, key },
            None => Self::Wikipedia,
        })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Searxng(_) => "SearXNG",
            Self::Brave { .. } => "Brave Search",
            Self::Wikipedia => "Wikipedia",
        }
    }

    /// Whether the settings let it be reached.
    pub fn check(&self, cx: &Context) -> Result<()> {
        match self {
            Self::Searxng(url) | Self::Brave { url, .. } => cx.net.check(Purpose::Configured, url),
            Self::Wikipedia => cx.net.check(Purpose::Configured, &wikipedia::articles(cx)?),
        }
    }

    /// The addresses found, the best first.
    pub async fn search(&self, query: &str, cx: &Context) -> Result<Vec<Url>> {
        let summary = format!("Searched {}", self.name());
        let found = match self {
            Self::Searxng(url) => searxng(api(cx, &summary, url.clone(), &[("q", query), ("format", "json")])?).await?,
            Self::Brave { url, key } => {
                let request = api(cx, &summary, url.clone(), &[("q", query), ("count", "8")])?;
                let response =
                    send(request.header(ACCEPT, "application/json").header("X-Subscription-Token", key)).await?;
                if matches!(response.status().as_u16(), 401 | 403 | 422) {
                    return Err(Error::unavailable(
                        "Brave Search refused the request. Check its key in Settings, under Connections.",
                    ));
                }
                json::<BraveReply>(self.name(), response).await?.web.unwrap_or_default()
            }
            Self::Wikipedia => return wikipedia::search(query, &summary, cx).await,
        };
        Ok(found.results.iter().filter_map(|found| found.url.parse().ok()).collect())
    }
}

/// Its limiter turns away a request that takes no HTML, no language or no compression.
async fn searxng(request: RequestBuilder) -> Result<Results> {
    let request = request
        .header(ACCEPT, "application/json, text/html;q=0.1")
        .header(ACCEPT_LANGUAGE, "*")
        .header(ACCEPT_ENCODING, "gzip");
    let response = send(request).await?;
    if response.status() == StatusCode::FORBIDDEN {
        return Err(Error::unavailable(
            "SearXNG refused to answer in JSON. Add json to search.formats in its settings.yml.",
        ));
    }
    if response.status() == StatusCode::TOO_MANY_REQUESTS {
        return Err(Error::unavailable(
            "SearXNG has had too many requests: its limiter allows a program four an hour. Add this computer's \
             address to pass_ip in its limiter.toml.",
        ));
    }
    let found: Results = json("SearXNG", response).await?;
    if found.results.is_empty() && !found.unresponsive_engines.is_empty() {
        return Err(Error::unavailable("SearXNG's own search engines didn't answer it. Try again later."));
    }
    Ok(found)
}
