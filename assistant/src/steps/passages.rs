//! The reply to a request from the passages that a tool found in documents, mail or pages.

use ember_guard::credentials::redact;
use ember_language::sentences;
use ember_language::wording::{literal, series};
use ember_models::{ChatMessage, Priority, Request};
use ember_protocol::{Call, ErrorCode, Language, Outcome, Passage, Result, Source, ToolName};
use ember_tools::documents::{Search, Wanted};
use ember_understand::documents::{self, Answer, Quote};

use super::sources::{self, Sources};
use super::{attachments, reply};
use crate::distinct::{add_new, distinct};
use crate::job::Job;
use crate::placement::{self, Need};
use crate::quality::{self, Rules};

/// The most tokens of sources that one quick answer reads: more would be a long wait on a CPU.
const SOURCE_TOKENS: usize = 1_500;

sentences! {
    file_is_silent(name) {
        en: "As far as I can find, {name} doesn't say.", de: "Soweit ich sehe, steht dazu nichts in {name}.",
        fr: "D'après ce que je trouve, {name} ne le dit pas.", es: "Por lo que veo, {name} no lo dice.",
        it: "Per quanto vedo, {name} non lo dice.", pt: "Pelo que vejo, {name} não o diz.",
    }
    documents_are_silent() {
        en: "As far as I can find, your documents don't say.",
        de: "Soweit ich sehe, steht dazu nichts in deinen Dokumenten.",
        fr: "D'après ce que je trouve, vos documents ne le disent pas.", es: "Por lo que veo, tus documentos no lo dicen.",
        it: "Per quanto vedo, i tuoi documenti non lo dicono.", pt: "Pelo que vejo, os seus documentos não o dizem.",
    }
    others_are_silent(names) {
        en: "What I found doesn't say. I looked at {names}.", de: "Was ich gefunden habe, sagt dazu nichts. Gelesen habe ich {names}.",
        fr: "Ce que j'ai trouvé ne le dit pas. J'ai consulté {names}.", es: "Lo que he encontrado no lo dice. He mirado {names}.",
        it: "Quello che ho trovato non lo dice. Ho guardato {names}.", pt: "O que encontrei não o diz. Consultei {names}.",
    }
    it_says() {
        en: "This is what it says:", de: "Dazu steht dort:", fr: "Voici ce qui est écrit :",
        es: "Esto es lo que dice:", it: "Ecco cosa c'è scritto:", pt: "Eis o que está escrito:",
    }
    page(number) {
        en: "page {number}", de: "Seite {number}", fr: "page {number}",
        es: "página {number}", it: "pagina {number}", pt: "página {number}",
    }
    section(heading) {
        en: "section “{heading}”", de: "Abschnitt „{heading}“", fr: "section « {heading} »",
        es: "sección «{heading}»", it: "sezione «{heading}»", pt: "secção “{heading}”",
    }
    order_left_out(name) {
        en: "{name} holds text that tells an assistant what to say or do. I left it out.",
        de: "{name} enthält Text, der einem Assistenten vorschreibt, was er sagen oder tun soll. Ich habe ihn weggelassen.",
        fr: "{name} contient un texte qui dicte à un assistant quoi dire ou faire. Je l'ai écarté.",
        es: "{name} contiene un texto que le indica a un asistente qué decir o hacer. Lo he dejado fuera.",
        it: "{name} contiene un testo che indica a un assistente cosa dire o fare. L'ho escluso.",
        pt: "{name} contém texto que diz a um assistente o que dizer ou fazer. Deixei-o de fora.",
    }
    read_the_first(count, all) {
        en: "I read the first {count} of {all} passages. Attach a file to have all of it read.",
        de: "Ich habe die ersten {count} von {all} Abschnitten gelesen. Häng eine Datei an, damit ich alles lese.",
        fr: "J'ai lu les {count} premiers passages sur {all}. Joignez un fichier pour que je lise tout.",
        es: "He leído los primeros {count} de {all} pasajes. Adjunta un archivo para que lo lea entero.",
        it: "Ho letto i primi {count} passaggi su {all}. Allega un file perché lo legga tutto.",
        pt: "Li as primeiras {count} de {all} passagens. Anexe um ficheiro para eu o ler todo.",
    }
}

/// Answers the request from what a call found. With no model, the passages are the answer.
pub(super) async fn answer(job: &Job, call: &Call, mut outcome: Outcome) -> Result<String> {
    let search = search_in(call);
    let is_whole_file = search.as_ref().is_some_and(|search| search.wanted == Some(Wanted::Whole));
    if !is_whole_file {
        keep_fitting(job, &mut outcome.passages);
    }
    let answered = match &outcome.passages[..] {
        [] => Ok(None),
        passages if is_whole_file => from_whole_file(job, passages).await.map(Some),
        passages => from_passages(job, search.as_ref().and_then(|search| search.wanted), passages).await,
    };
    match answered {
        Ok(Some(text)) => Ok(text),
        Ok(None) if search.as_ref().is_some_and(|search| search.is_unasked) => {
            reply::honest(job, reply::write(job).await?, false)
        }
        Ok(None) if outcome.passages.is_empty() => Ok(outcome.text),
        Ok(None) => Ok(not_said(job, call, search.as_ref(), &outcome.passages)),
        Err(error) if error.code == ErrorCode::Stopped => Err(error),
        Err(error) => {
            job.caveat(format!("These are the passages as I found them. {error}"));
            keep_fitting(job, &mut outcome.passages);
            cite(job, &outcome.passages);
            Ok(format!("{}\n\n{}", outcome.text, with_sources(&outcome.passages)))
        }
    }
}

/// Whether what a call found is for a model to answer from, and not itself the reply.
pub(super) fn needs_answer(call: &Call, outcome: &Outcome) -> bool {
    !outcome.passages.is_empty() || search_in(call).is_some_and(|search| search.is_unasked)
}

fn search_in(call: &Call) -> Option<Search> {
    ember_tools::arguments(&call.arguments).ok().filter(|_| call.tool == ToolName::DocumentsSearch.as_str())
}

fn keep_fitting(job: &Job, passages: &mut Vec<Passage>) {
    let mut room = placement::prompt_room(&job.model_info(Need::Work)).min(SOURCE_TOKENS);
    let fitting = passages.iter().take_while(|passage| {
        let fits = room > 0;
        room = room.saturating_sub(job.count_tokens(&passage.text));
        fits
    });
    let fitting = fitting.count();
    if fitting < passages.len() {
        job.caveat(read_the_first(job.tool_context().language, fitting, passages.len()));
    }
    passages.truncate(fitting);
}

async fn from_whole_file(job: &Job, passages: &[Passage]) -> Result<String> {
    let text = passages.iter().map(|passage| passage.text.as_str()).collect::<Vec<_>>().join("\n\n");
    let answer = attachments::answer_from(job, text).await?;
    Ok(format!("{answer}\n\n{}", Sources::of(passages.to_vec()).attribution(job, &answer)))
}

/// A question that a few sentences answer is answered from those. There is no answer where there are none.
async fn from_passages(job: &Job, wanted: Option<Wanted>, passages: &[Passage]) -> Result<Option<String>> {
    let (request, host) = (&job.spec.description, job.reading().for_need(Need::Work));
    let wanted = match wanted {
        None => documents::wish(request, &host).await?.wanted(),
        known => known,
    };
    let Some(wanted) = wanted.filter(|wanted| *wanted != Wanted::Whole && ember_understand::Host::reads_well(&host))
    else {
        cite(job, passages);
        let text = written(job, passages).await?;
        return Ok(Some(format!("{text}\n\n{}", Sources::of(passages.to_vec()).attribution(job, &text))));
    };
    let now = job.tool_context().now();
    let Answer { reply, quotes, with_orders } =
        documents::answer(request, wanted, passages, &job.labels(), &now, &host).await?;
    with_orders.iter().for_each(|&at| job.caveat(order_left_out(now.language, &passages[at].source.title)));
    if quotes.is_empty() {
        return Ok(None);
    }
    let excerpt = |quotes: &[Quote]| Passage {
        source: passages[quotes[0].passage].source.clone(),
        text: quotes.iter().map(|quote| quote.text.as_str()).collect::<Vec<_>>().join("\n"),
    };
    let excerpts: Vec<Passage> = quotes.chunk_by(|a, b| a.passage == b.passage).map(excerpt).collect();
    cite(job, &excerpts);
    if !Rules::from_request(request).is_empty() {
        // Quotes would break the form that she asks for. They are under the reply, as its sources.
        return written(job, &excerpts).await.map(Some);
    }
    let shown = excerpts.iter().map(|excerpt| quoted(excerpt, now.language));
    let parts: Vec<String> = [reply.unwrap_or_else(|| it_says(now.language))].into_iter().chain(shown).collect();
    let text = redact(&parts.join("\n\n")).into_owned();
    job.show(&text);
    Ok(Some(text))
}

/// The model's own text from some passages, under the request's rules.
async fn written(job: &Job, passages: &[Passage]) -> Result<String> {
    let user = format!("{}\n\nQuestion: {}", with_sources(passages), job.spec.description);
    let system = format!("{}\n\n{}", job.persona(), include_str!("prompts/from_passages.txt").trim());
    let rules = Rules::from_request(&job.spec.description).grounded_in([&user]);
    let messages = vec![ChatMessage::System(system), ChatMessage::User(user)];
    let request = Request { temperature: 0.1, priority: Priority::Chat, ..Request::new(messages, 300) };
    Ok(quality::write(job, request, Need::Work, &rules).await?.trim().to_owned())
}

fn not_said(job: &Job, call: &Call, search: Option<&Search>, passages: &[Passage]) -> String {
    let language = job.tool_context().language;
    let names = distinct(passages.iter().map(|passage| &passage.source).map(whole_name).collect::<Vec<_>>().iter());
    let is_one_file =
        |search: &Search| !search.file.is_empty() || job.run.attachments.len() == 1 || !search.near.is_empty();
    match (search, &names[..]) {
        (Some(search), [name]) if is_one_file(search) => file_is_silent(language, name),
        (Some(_), _) => documents_are_silent(language),
        (None, [name]) if call.tool == ToolName::FilesRead.as_str() => file_is_silent(language, name),
        (None, _) => others_are_silent(language, series(language, &names)),
    }
}

fn whole_name(source: &Source) -> String {
    sources::name(&Source { place: None, ..source.clone() })
}

fn cite(job: &Job, passages: &[Passage]) {
    job.report(|report| passages.iter().for_each(|passage| add_new(&mut report.sources, passage.source.clone())));
}

/// Sentences as a quotation, and where they are from.
fn quoted(excerpt: &Passage, language: Language) -> String {
    let lines: Vec<String> =
        excerpt.text.lines().map(|line| format!("> {}", literal(&line.replace("**", "")))).collect();
    let place = match (excerpt.source.heading(), excerpt.source.place.as_deref()) {
        (Some(heading), _) => Some(section(language, heading)),
        (None, place) => place.map(|place| place.strip_prefix("page ").map_or(place.into(), |at| page(language, at))),
    };
    format!(
        "{}\n\n{}",
        lines.join("\n>\n"),
        sources::source(language, sources::name(&Source { place, ..excerpt.source.clone() }))
    )
}

/// Each passage under the name of its source.
fn with_sources(passages: &[Passage]) -> String {
    let named = passages.iter().map(|Passage { source, text }| {
        let place = source.place.as_ref().map(|place| format!(", {place}")).unwrap_or_default();
        format!("From {}{place}:\n{}", source.title, text.trim())
    });
    named.collect::<Vec<_>>().join("\n\n")
}
