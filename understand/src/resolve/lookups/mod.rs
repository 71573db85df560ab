//! From an errand that works something out or looks it up to its call.

mod clock;
mod sum;
#[cfg(test)]
mod tests;
mod weather;

use ember_language::{pattern, sentences, words};
use ember_protocol::ToolName;
use ember_tools::files::Listing;
use ember_tools::{documents, web};

pub(crate) use sum::plain_sum;

use super::files;
use super::outcome::{Halt, Resolved};
use super::scene::Scene;
use super::shared::{blocking, is_result, last_call, plainly};
use crate::errand::lookups::{Documents, Open, Search};

sentences! {
    ask_query() {
        en: "What should I look up?", de: "Wonach soll ich suchen?", fr: "Que dois-je chercher ?",
        es: "¿Qué debo buscar?", it: "Cosa devo cercare?", pt: "O que devo procurar?",
    }
    ask_address() {
        en: "What is the page's address?", de: "Wie lautet die Adresse der Seite?", fr: "Quelle est l'adresse de la page ?",
        es: "¿Cuál es la dirección de la página?", it: "Qual è l'indirizzo della pagina?", pt: "Qual é o endereço da página?",
    }
}

impl Search {
    /// With the web off the call fails, and then the model answers from what it knows.
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        let query = self.query.trim().to_owned();
        if query.is_empty() || is_result(&query) {
            return Err(Halt::Ask(ask_query(scene.language())));
        }
        Ok(Resolved::new(ToolName::WebSearch, &web::Search { query }))
    }
}

impl Open {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        web::require_on(&scene.cx).map_err(plainly)?;
        let about = self.about.map(|about| about.0).unwrap_or_default();
        if let Some(url) = address_in(&self.address).or_else(|| address_in(&scene.said)) {
            return Ok(Resolved::new(ToolName::WebFetch, &web::Fetch { url: url.into(), about }));
        }
        let Some((call, outcome)) = last_call(scene, ToolName::WebFetch) else {
            return Err(Halt::Ask(ask_address(scene.language())));
        };
        let fetch = web::Fetch { about, ..ember_tools::arguments(&call.arguments)? };
        Ok(Resolved { labels: outcome.labels.clone(), ..Resolved::new(ToolName::WebFetch, &fetch) })
    }
}

/// The first address in a text, exactly as it was typed.
fn address_in(text: &str) -> Option<&str> {
    let format = pattern!(
        r#"(?i)(https?://[^\s<>"“”]+)|(?:^|[\s("“])((?:[a-z0-9-]+\.)+[a-z]{2,}(?:[:/][^\s<>"“”]*)?)(?:[^@\w\pL]|$)"#
    );
    let found = format.captures_iter(text).min_by_key(|found| found.get(1).is_none())?;
    let mut address = found.get(1).or(found.get(2))?.as_str();
    loop {
        address = address.trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']);
        match address.strip_suffix(')') {
            Some(shorter) if address.matches(')').count() > address.matches('(').count() => address = shorter,
            _ => return Some(address),
        }
    }
}

impl Documents {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        documents::require_some(&scene.cx).map_err(plainly)?;
        blocking(scene, move |scene| {
            let file = self.file.and_then(|name| file_name(&name, scene)).unwrap_or_default();
            Ok(Resolved::new(
                ToolName::DocumentsSearch,
                &documents::Search { query: scene.said.clone(), file, ..Default::default() },
            ))
        })
        .await
    }
}

/// The name of the one file that is meant. Words that fit none, or several, leave the choice to the search.
fn file_name(name: &str, scene: &Scene) -> Option<String> {
    if files::is_pointer(name) {
        return None;
    }
    let mut found = files::named(name, &scene.cx.attachments);
    if found.is_empty() {
        found = files::named(name, &Listing::of(&scene.cx).unwrap_or_default().files);
    }
    let name = words::unquoted(name);
    match &found[..] {
        [file] if !name.contains('/') => Some(file.file_name()?.to_string_lossy().into_owned()),
        _ => files::has_ending(&name).then_some(name),
    }
}
