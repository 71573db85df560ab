//! `documents.search`: passages and figures from the attached files, or else from the granted folders.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use ember_guard::Approved;
use ember_language::{pattern, sentences};
use ember_protocol::{Effect, Error, Labels, Outcome, Passage, Proposal, Result, ToolName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::shelf::{self, Shelf};
use super::tables::{self, Query};
use super::{file_labels, index, is_picture, values};
use crate::rank::{self, Candidate, Ranking};
use crate::{Context, Tool, arguments, schema_of};

/// Each passage is about two seconds of reading for a local model.
const MAX_PASSAGES: usize = 3;

/// The most passages that are added for a date or a sum to be worked out from.
const MAX_SUPPORTING: usize = 2;

/// The most passages for work on a whole file: some 40 pages, and minutes of reading.
const MAX_WHOLE: usize = 200;

/// How long a search waits for files that the background index has not read yet.
const PATIENCE: Duration = Duration::from_secs(20);

/// How long a question that may be mere talk waits for the folders to be listed, and for new files to be indexed.
const TALK_PATIENCE: (Duration, Duration) = (Duration::from_millis(150), Duration::from_secs(2));

/// A larger file may be a scan, which takes longer than talk can wait.
const QUICK_BYTES: u64 = 500_000;

/// From this likeness on, a passage may be what a question that names no document is about.
const MAY_BEAR: f32 = 0.3;

/// What is added to the likeness of a passage from the file that the conversation is about.
const NEAR_BONUS: f32 = 0.15;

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
    not_read_yet(count) {
        en: "I'm still reading your folders, and may have missed something. Files to go: {count}.",
        de: "Ich lese deine Ordner noch und habe vielleicht etwas übersehen. Verbleibende Dateien: {count}.",
        fr: "Je lis encore vos dossiers, et quelque chose a pu m'échapper. Fichiers restants : {count}.",
        es: "Aún estoy leyendo tus carpetas y puede que se me haya escapado algo. Archivos pendientes: {count}.",
        it: "Sto ancora leggendo le tue cartelle e qualcosa può essermi sfuggito. File rimanenti: {count}.",
        pt: "Ainda estou a ler as suas pastas e posso ter deixado escapar algo. Ficheiros em falta: {count}.",
    }
    some_unreadable(count) {
        en: "Files that I couldn't read: {count}. The folder's test in Settings, under Connections, says why.",
        de: "Dateien, die ich nicht lesen konnte: {count}. Den Grund nennt der Test des Ordners unter Settings, Connections.",
        fr: "Fichiers que je n'ai pas pu lire : {count}. Le test du dossier dans Settings, sous Connections, dit pourquoi.",
        es: "Archivos que no he podido leer: {count}. La prueba de la carpeta en Settings, en Connections, dice por qué.",
        it: "File che non ho potuto leggere: {count}. Il test della cartella in Settings, sotto Connections, dice perché.",
        pt: "Ficheiros que não consegui ler: {count}. O teste da pasta em Settings, em Connections, diz porquê.",
    }
    partly_by_words() {
        en: "Part of the text was searched by its words alone, since I haven't taken in all of it yet. Asking again reaches further.",
        de: "Einen Teil des Textes habe ich nur nach Wörtern durchsucht, weil ich noch nicht alles erfasst habe. Wenn du noch einmal fragst, komme ich weiter.",
        fr: "Une partie du texte n'a été parcourue que par mots, car je n'ai pas encore tout assimilé. Redemandez, et j'irai plus loin.",
        es: "Parte del texto solo la he buscado por palabras, porque aún no lo he asimilado todo. Si vuelves a preguntar, llegaré más lejos.",
        it: "Una parte del testo l'ho cercata solo per parole, perché non l'ho ancora assimilato tutto. Se lo chiedi di nuovo, arrivo più in là.",
        pt: "Parte do texto só foi pesquisada por palavras, porque ainda não o assimilei todo. Se voltar a perguntar, chego mais longe.",
    }
    by_words_alone() {
        en: "I searched by words alone. To search by meaning, download the search models in Settings, under Connections.",
        de: "Ich habe nur nach Wörtern gesucht. Für die Suche nach Bedeutung lade unter Settings, Connections die Suchmodelle herunter.",
        fr: "Je n'ai cherché que par mots. Pour chercher par le sens, téléchargez les modèles de recherche dans Settings, sous Connections.",
        es: "Solo he buscado por palabras. Para buscar por significado, descarga los modelos de búsqueda en Settings, en Connections.",
        it: "Ho cercato solo per parole. Per cercare per significato, scarica i modelli di ricerca in Settings, sotto Connections.",
        pt: "Só pesquisei por palavras. Para pesquisar pelo sentido, transfira os modelos de pesquisa em Settings, em Connections.",
    }
    only_the_start(percent) {
        en: "I read the first {percent}% of it. Attach the file to have all of it read.",
        de: "Ich habe die ersten {percent} % gelesen. Häng die Datei an, damit ich alles lese.",
        fr: "J'en ai lu les premiers {percent} %. Joignez le fichier pour que je lise tout.",
        es: "He leído el primer {percent} %. Adjunta el archivo para que lo lea entero.",
        it: "Ne ho letto il primo {percent}%. Allega il file perché lo legga tutto.",
        pt: "Li os primeiros {percent}%. Anexe o ficheiro para eu o ler todo.",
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
    /// What the question is after, where that has been read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub wanted: Option<Wanted>,
    /// The files that the conversation is about. They come first, and the folders are searched too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub near: Vec<PathBuf>,
    /// The user didn't speak of documents, so a question that they don't answer gets an ordinary reply.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    pub is_unasked: bool,
    /// It stands beside a look among the user's things that finds nothing. If it answers, that goes unsaid.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    pub is_second_try: bool,
}

/// What a request wants of a document.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wanted {
    /// Something that a few sentences say.
    Fact,
    /// A day, which may follow from a clause.
    Date,
    /// A sum of money, which may too.
    Amount,
    /// Work on all of it, such as a summary.
    Whole,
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

/// With no attachment and no granted folder, the error says in the user's language how to give one.
pub fn require_some(cx: &Context) -> Result<()> {
    if cx.attachments.is_empty() && cx.state.settings.get().folders.is_empty() {
        return Err(Error::unavailable(no_documents(cx.language)));
    }
    Ok(())
}

/// Whether the granted folders hold anything that comes close to a question. It is quick, and it blocks.
pub fn may_answer(question: &str, cx: &Context) -> Result<bool> {
    let (state, finder) = (&cx.state, &*cx.finder);
    let probe = finder.is_installed().then(|| rank::probe(question, finder)).transpose()?;
    // While the background is at it, there is more to do than talk can wait for.
    if let Some(_indexing) = state.home.try_lock(index::LOCK)?
        && let Some(unread) = index::survey(state, TALK_PATIENCE.0)?
    {
        let start = Instant::now();
        let is_quick = |path: &Path| !is_picture(path) && path.metadata().is_ok_and(|file| file.len() < QUICK_BYTES);
        unread.only(is_quick).read(state, |_| start.elapsed() < TALK_PATIENCE.1 / 2)?;
        index::embed(state, finder, || start.elapsed() < TALK_PATIENCE.1)?;
    }
    let likeness = |vector: &[u8]| probe.as_ref().and_then(|probe| probe.likeness(vector)).unwrap_or_default();
    let nearest = state.store.nearest_passages(likeness, 1)?.pop().and_then(|nearest| nearest.vector);
    if nearest.is_some_and(|vector| likeness(&vector) >= MAY_BEAR) {
        return Ok(true);
    }
    let asked = rank::stems(&rank::telling_words(question).join(" "));
    let has_most = |text: &str| {
        let held = rank::stems(text);
        2 * asked.iter().filter(|stem| held.contains(stem)).count() > asked.len()
    };
    Ok(state.store.search_passages(&rank::telling_words(question), 3)?.iter().any(|hit| has_most(&hit.passage.text)))
}

pub(super) fn search(asked: &Search, cx: &Context) -> Result<Outcome> {
    let named = shelf::named(asked, cx)?;
    if named.iter().any(|file| !cx.attachments.contains(file)) {
        // A new file is then read into the index, where the next question finds it.
        index::survey(&cx.state, PATIENCE)?;
    }
    let has_folders = !cx.state.settings.get().folders.is_empty();
    let (mut passages, mut notes) = match &named[..] {
        [] if has_folders && (cx.attachments.is_empty() || !asked.near.is_empty()) => in_folders(asked, cx)?,
        [] => in_files(asked, Shelf::of(&cx.attachments, cx)?, cx),
        named => in_files(asked, Shelf::of(named, cx)?, cx),
    };
    if passages.len() > MAX_WHOLE {
        notes.push(only_the_start(cx.language, 100 * MAX_WHOLE / passages.len()));
        passages.truncate(MAX_WHOLE);
    }
    Ok(found(passages, notes, cx))
}

/// Passages, and what the reply should own up to.
type Found = (Vec<Passage>, Vec<String>);

/// Of files that the user pointed at there are always some passages, for the model to judge.
fn in_files(asked: &Search, Shelf { candidates: mut all, mut notes }: Shelf, cx: &Context) -> Found {
    let page = pattern!(r"(?i)\b(?:page|seite|p[aá]gina) ([0-9]+)\b").captures(&asked.query);
    let page = page.map(|page| format!("page {}", &page[1]));
    let is_on_page = |candidate: &Candidate| page.is_some() && candidate.passage.source.place == page;
    if all.iter().any(is_on_page) {
        all.retain(is_on_page);
    }
    let passages: Vec<Passage> = all.iter().map(|candidate| candidate.passage.clone()).collect();
    if asked.wanted == Some(Wanted::Whole) || passages.len() <= MAX_PASSAGES {
        return (passages, notes);
    }
    let mut best = choose(&asked.query, all, &mut notes, cx);
    if best.is_empty() {
        best = passages[..MAX_PASSAGES].to_vec();
    }
    best.extend(supporting(asked, &best, || passages, cx));
    (best, notes)
}

fn in_folders(asked: &Search, cx: &Context) -> Result<Found> {
    let store = &cx.state.store;
    index::update_for(&cx.state, &*cx.finder, if asked.is_unasked { TALK_PATIENCE.1 } else { PATIENCE })?;
    // A file of an earlier turn may be gone, or no longer granted.
    let Shelf { candidates: mut all, .. } = Shelf::of(&asked.near, cx).unwrap_or_default();
    all.iter_mut().for_each(|candidate| candidate.bonus = NEAR_BONUS);
    all.extend(shelf::in_index(&asked.query, cx)?);
    let mut notes = Vec::new();
    let mut best = choose(&asked.query, all, &mut notes, cx);

    if let Some(file) = best.first().map(|passage| passage.source.location.clone()) {
        notes.extend(store.indexed_file(&file)?.iter().flat_map(|file| shelf::caveats(file, cx)));
        let whole_file = || {
            let candidates = Shelf::of(&[file.into()], cx).unwrap_or_default().candidates;
            candidates.into_iter().map(|candidate| candidate.passage).collect()
        };
        match asked.wanted {
            Some(Wanted::Whole) => best = whole_file(),
            _ => best.extend(supporting(asked, &best, whole_file, cx)),
        }
    }
    let (progress, language) = (store.index_progress()?, cx.language);
    if progress.unread > 0 {
        notes.push(not_read_yet(language, progress.unread));
    } else if progress.unembedded > 0 && cx.finder.is_installed() {
        notes.push(partly_by_words(language));
    }
    notes.extend((best.is_empty() && progress.unreadable > 0).then(|| some_unreadable(language, progress.unreadable)));
    Ok((best, notes))
}

fn choose(query: &str, all: Vec<Candidate>, notes: &mut Vec<String>, cx: &Context) -> Vec<Passage> {
    let ranking = Ranking::of(query, all, &*cx.finder);
    notes.extend(ranking.is_partial.then(|| partly_by_words(cx.language)));
    notes.extend((!cx.finder.is_installed()).then(|| by_words_alone(cx.language)));
    ranking.passages(MAX_PASSAGES)
}

/// The passages that hold the day or the sum which a clause among the chosen ones counts from.
fn supporting(asked: &Search, chosen: &[Passage], all: impl FnOnce() -> Vec<Passage>, cx: &Context) -> Vec<Passage> {
    let (now, is_date) = (cx.now(), asked.wanted == Some(Wanted::Date));
    let is_clause = |passage: &&Passage| match asked.wanted {
        Some(Wanted::Date) => !values::lengths(&passage.text, &now).is_empty(),
        Some(Wanted::Amount) => values::is_relative(&passage.text, &now),
        _ => false,
    };
    let has_date = |text: &str| !values::dates(text, &now).is_empty();
    let clause = chosen.iter().find(is_clause);
    // Where only the day to count from was found, it is the clause that is missing.
    let lacks_clause = clause.is_none();
    let start = || chosen.iter().find(|passage| is_date && has_date(&passage.text));
    let Some(clause) = clause.or_else(start) else { return Vec::new() };
    let has_value = |text: &str| match is_date {
        true if lacks_clause => !values::lengths(text, &now).is_empty(),
        true => has_date(text),
        false => values::money(text).next().is_some(),
    };
    let mut others = all();
    others.retain(|other| {
        other.source.location == clause.source.location && !chosen.contains(other) && has_value(&other.text)
    });
    if others.len() <= MAX_SUPPORTING {
        return others;
    }
    rank::best(&clause.text, others, MAX_SUPPORTING, &*cx.finder)
}

fn found(passages: Vec<Passage>, caveats: Vec<String>, cx: &Context) -> Outcome {
    let labels =
        passages.iter().fold(Labels::private(), |labels, passage| labels.with(&file_labels(&passage.source.title)));
    let text = if passages.is_empty() { found_nothing(cx.language) } else { from_documents(cx.language) };
    let subject = passages.first().map(|best| json!(best.source.location));
    Outcome { text, passages, labels, caveats, subject, ..Outcome::default() }
}
