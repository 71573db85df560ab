//! `documents.search`: passages and figures from the attached files, or else from the granted folders.

use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use ember_guard::Approved;
use ember_language::{pattern, sentences};
use ember_protocol::{Effect, Error, Labels, Outcome, Passage, Proposal, Result, ToolName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::index;
use super::tables::{self, Query};
use super::{PASSAGE_CHARS, file_labels, file_name, read};
use crate::local::count;
use crate::{Context, Tool, arguments, rank, schema_of};

/// Each passage is about three seconds of reading for a local model.
const MAX_PASSAGES: usize = 4;

/// How long a search waits for files that the background index has not read yet.
const PATIENCE: Duration = Duration::from_secs(20);

sentences! {
    no_documents() {
        en: "I have no documents to look in. Attach a file, or add a folder in Settings, under Connections (in a terminal: `ember config set folders PATH`).",
        de: "Ich habe keine Dokumente zum Nachsehen. Häng eine Datei an, oder füge unter Settings, Connections einen Ordner hinzu (im Terminal: `ember config set folders PATH`).",
        fr: "Je n'ai aucun document à consulter. Joignez un fichier, ou ajoutez un dossier dans Settings, sous Connections (dans un terminal : `ember config set folders PATH`).",
        es: "No tengo documentos en los que buscar. Adjunta un archivo o añade una carpeta en Settings, en Connections (en un terminal: `ember config set folders PATH`).",
        it: "Non ho documenti in cui cercare. Allega un file, o aggiungi una cartella in Settings, sotto Connections (in un terminale: `ember config set folders PATH`).",
        pt: "Não tenho documentos onde procurar. Anexe um ficheiro, ou adicione uma pasta em Settings, em Connections (num terminal: `ember config set folders PATH`).",
    }
    found_nothing() {
        en: "I found nothing about that in your documents.", de: "Dazu habe ich in deinen Dokumenten nichts gefunden.",
        fr: "Je n'ai rien trouvé à ce sujet dans vos documents.",
        es: "No he encontrado nada sobre eso en tus documentos.",
        it: "Non ho trovato nulla in merito nei tuoi documenti.",
        pt: "Não encontrei nada sobre isso nos seus documentos.",
    }
    from_documents() {
        en: "From your documents:", de: "Aus deinen Dokumenten:", fr: "D'après vos documents :",
        es: "De tus documentos:", it: "Dai tuoi documenti:", pt: "Dos seus documentos:",
    }
}

/// The arguments of `documents.search`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    /// The question, in plain words
    pub query: String,
    /// A file's name, to look in that one alone
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// What to work out from that file's tables, in place of a search. It takes a look at their columns to write one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub figure: Option<Query>,
}

pub(super) struct SearchTool;

#[async_trait]
impl Tool for SearchTool {
    fn name(&self) -> &str {
        ToolName::DocumentsSearch.as_str()
    }

    fn description(&self) -> &str {
        "Finds passages in the user's documents."
    }

    fn parameters(&self) -> Value {
        schema_of::<Search>()
    }

    async fn propose(&self, value: &Value, cx: &Context) -> Result<Proposal> {
        let Search { query, .. } = arguments(value)?;
        require_some(cx)?;
        Ok(Proposal::new(Effect::Read, format!("Search your documents for “{query}”")))
    }

    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome> {
        let (asked, cx): (Search, _) = (arguments(call.arguments())?, cx.clone());
        let answer = move || match &asked.figure {
            Some(query) => tables::answer(&asked, query, &cx),
            None => search(&asked, &cx),
        };
        rank::blocking(answer).await
    }
}

/// Whether a request about files asks for a fact or a figure in them, which a search finds, and not for work on all of them.
pub fn is_pointed(request: &str) -> bool {
    let whole = pattern!(
        r"(?is)\b(?:summar\w+|sum (?:it |this |them )?up|overview|gist|tl;?dr|outline|(?:main|key) \w+|compar\w+|differ\w*|translat\w+",
        r"|re-?write|proofread|review|improve|critique|feedback|think|write|typos?|mistakes|list (?:all|every))\b",
        r"|\babout\W*$|^\W*what(?:['’]s| is| are)(?: in)? (?:this|it|these)(?: \w+)?\W*$|\b(?:this|it|these) (?:\w+ )?says?\W*$"
    );
    let question =
        pattern!(r"(?i)\?|^\W*(?:what|when|where|who|which|why|how|is|are|does|do|did|find|look up|search)\b");
    !whole.is_match(request) && question.is_match(request)
}

/// With no attachment and no granted folder, the error says in the user's language how to give one.
pub fn require_some(cx: &Context) -> Result<()> {
    if cx.attachments.is_empty() && cx.state.settings.get().folders.is_empty() {
        return Err(Error::unavailable(no_documents(cx.language)));
    }
    Ok(())
}

pub(super) fn search(asked: &Search, cx: &Context) -> Result<Outcome> {
    let Search { query, file, .. } = asked;
    let named = |paths: &[PathBuf]| -> Vec<PathBuf> {
        let is_named = |path: &&PathBuf| match file.as_str() {
            "" => mentions(query, path) > 0,
            file => path.ends_with(file) || file_name(path).eq_ignore_ascii_case(file),
        };
        let named: Vec<&PathBuf> = paths.iter().filter(is_named).collect();
        // "Old budget.csv" doesn't name budget.csv as well.
        let stands_alone = |path: &&PathBuf| {
            let within_others = named.iter().filter(|other| is_longer_name(other, path));
            !file.is_empty() || mentions(query, path) > within_others.map(|other| mentions(query, other)).sum()
        };
        named.iter().copied().filter(stands_alone).take(10).cloned().collect()
    };
    let attached = named(&cx.attachments);
    if !attached.is_empty() {
        return in_files(query, &attached, cx);
    }
    if file.is_empty() && !cx.attachments.is_empty() {
        let outcome = in_files(query, &cx.attachments, cx)?;
        if !outcome.passages.is_empty() || cx.state.settings.get().folders.is_empty() {
            return Ok(outcome);
        }
    }

    let left = index::update_for(&cx.state, PATIENCE)?;
    let indexed = cx.state.store.indexed_files()?;
    let granted = named(&indexed.iter().map(|file| PathBuf::from(&file.path)).collect::<Vec<_>>());
    if !granted.is_empty() {
        return in_files(query, &granted, cx);
    }
    if !file.is_empty() {
        return Err(Error::not_found(format!(
            "There is no {file} among the attached files or in the granted folders."
        )));
    }
    let mut notes = Vec::new();
    if left > 0 {
        notes.push(format!("I haven't read {} in your folders yet.", count(left, "file")));
    }
    let hits = cx.state.store.search_passages(&rank::keywords(query), 40)?;
    let unreadable = indexed.iter().filter(|file| file.problem.is_some()).count();
    if hits.is_empty() && unreadable > 0 {
        notes.push(format!(
            "I couldn't read {} there: the folder's test in Settings, under Connections, says why.",
            count(unreadable, "file")
        ));
    }
    let passages = rank::best(query, hits, MAX_PASSAGES, &*cx.embedder);
    Ok(found(passages, notes, cx))
}

/// How often the words name the file, ending and all.
fn mentions(text: &str, path: &Path) -> usize {
    let name = rank::words(&file_name(path));
    if name.len() < 2 {
        return 0;
    }
    rank::words(text).windows(name.len()).filter(|words| *words == name).count()
}

/// Whether a file's name is another's with more words before it.
fn is_longer_name(longer: &Path, shorter: &Path) -> bool {
    let (longer, shorter) = (rank::words(&file_name(longer)), rank::words(&file_name(shorter)));
    longer.len() > shorter.len() && longer.ends_with(&shorter)
}

fn in_files(query: &str, paths: &[PathBuf], cx: &Context) -> Result<Outcome> {
    let (mut documents, mut failures) = (Vec::new(), Vec::new());
    for path in paths {
        match read(path) {
            Ok(document) => documents.push(document),
            Err(error) => failures.push(error),
        }
    }
    if documents.is_empty() && !failures.is_empty() {
        return Err(failures.remove(0));
    }
    let mut notes: Vec<String> = failures.into_iter().map(|error| error.message).collect();
    notes.extend(documents.iter().flat_map(|document| document.warnings.clone()));

    let all = documents.iter().flat_map(|document| document.passages(PASSAGE_CHARS)).collect();
    Ok(found(choose(query, all, cx), notes, cx))
}

fn choose(query: &str, mut all: Vec<Passage>, cx: &Context) -> Vec<Passage> {
    let page = pattern!(r"(?i)\bpage \d+\b").find(query).map(|page| page.as_str().to_lowercase());
    let is_on_page = |passage: &Passage| page.is_some() && passage.source.place == page;
    let is_narrowed = all.iter().any(is_on_page);
    if is_narrowed {
        all.retain(is_on_page);
    }
    if all.len() <= MAX_PASSAGES {
        return all;
    }
    let opening = all[..MAX_PASSAGES].to_vec();
    match rank::best(query, all, MAX_PASSAGES, &*cx.embedder) {
        best if best.is_empty() && (is_narrowed || !is_pointed(query) || rank::keywords(query).is_empty()) => opening,
        best => best,
    }
}

fn found(passages: Vec<Passage>, caveats: Vec<String>, cx: &Context) -> Outcome {
    let labels =
        passages.iter().fold(Labels::private(), |labels, passage| labels.with(&file_labels(&passage.source.title)));
    let text = if passages.is_empty() { found_nothing(cx.language) } else { from_documents(cx.language) };
    Outcome { text, passages, labels, caveats, ..Outcome::default() }
}
