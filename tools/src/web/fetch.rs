//! `web.fetch`: a page as readable text.

use std::path::Path;

use async_trait::async_trait;
use ember_guard::Approved;
use ember_guard::net::Purpose;
use ember_language::{pattern, sentences};
use ember_protocol::{Effect, Error, Labels, Outcome, Passage, Proposal, Reach, Result, ToolName};
use encoding_rs::Encoding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::{MAX_PASSAGES, TIMEOUT, body, require_on, send, wikipedia};
use crate::documents::{self, Document, PASSAGE_CHARS};
use crate::{Context, Tool, arguments, rank, schema_of};

sentences! {
    from_the_page() {
        en: "From that page:", de: "Von dieser Seite:", fr: "D'après cette page :", es: "De esa página:",
        it: "Da quella pagina:", pt: "Dessa página:",
    }
    only_the_beginning() {
        en: "The page is long, and I read only its beginning.",
        de: "Die Seite ist lang, und ich habe nur den Anfang gelesen.",
        fr: "La page est longue, et je n'en ai lu que le début.",
        es: "La página es larga y solo he leído el principio.", it: "La pagina è lunga e ne ho letto solo l'inizio.",
        pt: "A página é longa e só li o início.",
    }
}

/// The arguments of `web.fetch`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fetch {
    pub url: String,
    /// What to look for in it
    #[serde(default)]
    pub about: String,
}

pub(super) struct FetchTool;

#[async_trait]
impl Tool for FetchTool {
    fn name(&self) -> &str {
        ToolName::WebFetch.as_str()
    }

    fn description(&self) -> &str {
        "Reads a web page."
    }

    fn parameters(&self) -> Value {
        schema_of::<Fetch>()
    }

    async fn propose(&self, value: &Value, cx: &Context) -> Result<Proposal> {
        require_on(cx)?;
        let Fetch { url, .. } = arguments(value)?;
        let address = parse(&url)?;
        cx.net.check(Purpose::Web, &address)?;
        let summary = format!("Open a page on {}", address.host_str().unwrap_or_default());
        Ok(Proposal { button: "Open".into(), reach: Some(Reach::Address(url)), ..Proposal::new(Effect::Read, summary) })
    }

    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome> {
        let Fetch { url, about } = arguments(call.arguments())?;
        let page = page(&parse(&url)?, cx).await?;
        let (all, finder) = (page.passages(PASSAGE_CHARS), cx.finder.clone());
        let (count, opening) = (all.len(), all.iter().take(MAX_PASSAGES + 1).cloned().collect::<Vec<_>>());
        if !rank::keywords(&about).is_empty() && count > opening.len() {
            let best = rank::blocking(move || Ok(rank::best(&about, all, MAX_PASSAGES, &*finder))).await?;
            if !best.is_empty() {
                return Ok(outcome(from_the_page(cx.language), best));
            }
        }
        let caveats = (count > opening.len()).then(|| only_the_beginning(cx.language));
        Ok(Outcome { caveats: caveats.into_iter().collect(), ..outcome(from_the_page(cx.language), opening) })
    }
}

pub(super) fn outcome(text: String, passages: Vec<Passage>) -> Outcome {
    let origins = passages.iter().map(|passage| Labels::untrusted(format!("the page {}", passage.source.location)));
    Outcome { text, labels: origins.fold(Labels::default(), |all, one| all.with(&one)), passages, ..Outcome::default() }
}

/// Fetches a page or a document. It keeps the address that was asked for, wherever that redirects.
pub(super) async fn page(url: &Url, cx: &Context) -> Result<Document> {
    let client = cx.net.client(Purpose::Web, url)?;
    cx.net.outward(cx.run.as_ref(), "Fetched a page", url.as_str())?;
    let request = client.get(url.clone()).header("Accept", "text/html, */*;q=0.5").timeout(TIMEOUT);
    let response = if wikipedia::serves(url, cx) { wikipedia::send(request, cx).await? } else { send(request).await? };
    if !response.status().is_success() {
        return Err(Error::unavailable(format!("{url} answered {}.", response.status())));
    }
    let kind = response.headers().get("Content-Type").and_then(|kind| kind.to_str().ok()).unwrap_or("text/html");
    let (is_html, url) = (kind.to_lowercase().contains("html"), url.clone());
    let charset = pattern!(r#"(?i)charset="?([a-z0-9_-]+)"#).captures(kind);
    let declared = charset.and_then(|charset| Encoding::for_label(charset[1].as_bytes()));
    let bytes = body(response).await?;
    rank::blocking(move || {
        // Servers call anything a page, or text.
        let is_text = documents::is_text(&bytes);
        let bytes = as_declared(bytes, declared.filter(|_| is_text));
        let name = url.path_segments().and_then(|mut path| path.rfind(|part| !part.is_empty())).or(url.host_str());
        let mut document = if is_html && is_text {
            documents::page(url.as_str(), &bytes)
        } else {
            documents::parse(Path::new(name.unwrap_or_default()), &bytes)?
        };
        if document.sections.is_empty() {
            return Err(Error::unavailable(format!("{url} shows no text. It may need a browser to run its scripts.")));
        }
        document.location = url.into();
        Ok(document)
    })
    .await
}

/// Text as UTF-8, if its server named its encoding. What is valid UTF-8 as it stands is that, whatever the server says.
fn as_declared(bytes: Vec<u8>, declared: Option<&'static Encoding>) -> Vec<u8> {
    match declared.filter(|_| std::str::from_utf8(&bytes).is_err()) {
        Some(encoding) => encoding.decode(&bytes).0.into_owned().into_bytes(),
        None => bytes,
    }
}

fn parse(address: &str) -> Result<Url> {
    let whole = if pattern!(r"(?i)^[a-z][a-z0-9+.-]*://").is_match(address) {
        address.to_owned()
    } else {
        format!("https://{address}")
    };
    let url = Url::parse(&whole).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| Error::bad_input(format!("\"{address}\" isn't the address of a web page.")))
}
