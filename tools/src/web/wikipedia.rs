//! Wikipedia's search, and its rules for clients: say who asks, and wait when told to.

use std::time::Duration;

use ember_guard::net::Purpose;
use ember_protocol::{Error, Result};
use reqwest::header::{HeaderValue, RETRY_AFTER, USER_AGENT};
use reqwest::{RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use url::Url;

use super::{api, endpoint, json};
use crate::{Context, rank};

const WIKIPEDIA: &str = "https://en.wikipedia.org";

/// Its limits count by the minute.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
struct Found {
    pages: Vec<Page>,
}

#[derive(Deserialize)]
struct Page {
    key: String,
}

/// Where the articles are.
pub(super) fn articles(cx: &Context) -> Result<Url> {
    address("wiki", cx)
}

/// Whether an address is on the Wikipedia that Ember uses.
pub(super) fn serves(url: &Url, cx: &Context) -> bool {
    articles(cx).is_ok_and(|articles| articles.origin() == url.origin())
}

/// Wikipedia wants every word to be in an article, so it gets the words that matter, and then any of them.
pub(super) async fn search(query: &str, summary: &str, cx: &Context) -> Result<Vec<Url>> {
    let keywords = Some(rank::keywords(query)).filter(|words| !words.is_empty()).unwrap_or_else(|| vec![query.into()]);
    let mut queries = vec![keywords.join(" "), keywords.join(" OR ")];
    queries.dedup();
    let articles = articles(cx)?;
    let article = |page: &Page| {
        let mut url = articles.clone();
        url.path_segments_mut().ok()?.extend(page.key.split('/'));
        Some(url)
    };
    for query in queries {
        let request = api(cx, summary, address("w/rest.php/v1/search/page", cx)?, &[("q", &query), ("limit", "5")])?;
        let found: Found = json("Wikipedia", send(request, cx).await?).await?;
        if !found.pages.is_empty() {
            return Ok(found.pages.iter().filter_map(article).collect());
        }
    }
    Ok(Vec::new())
}

/// Sends a request with the user's contact, and once more after the pause that Wikipedia asks for.
pub(super) async fn send(mut request: RequestBuilder, cx: &Context) -> Result<Response> {
    let contact = cx.state.settings.get().web.contact.clone();
    if !contact.is_empty() {
        let agent = HeaderValue::try_from(format!("Ember/{} ({contact})", env!("CARGO_PKG_VERSION")));
        let agent = agent.map_err(|_| Error::bad_input("web.contact must be a mail or web address, on one line."))?;
        request = request.header(USER_AGENT, agent);
    }
    let again = request.try_clone();
    let response = super::send(request).await?;
    let Some((again, pause)) = again.zip(pause_asked(&response)) else { return Ok(response) };
    tokio::time::sleep(pause).await;
    // The web may have been turned off meanwhile.
    cx.net.check(Purpose::Web, response.url())?;
    super::send(again).await
}

fn pause_asked(response: &Response) -> Option<Duration> {
    let pause = Duration::from_secs(response.headers().get(RETRY_AFTER)?.to_str().ok()?.parse().ok()?);
    (response.status() == StatusCode::TOO_MANY_REQUESTS && pause <= LONGEST_WAIT).then_some(pause)
}

fn address(path: &str, cx: &Context) -> Result<Url> {
    endpoint(&cx.state.settings.get().web.wikipedia_url, WIKIPEDIA, path)
}
