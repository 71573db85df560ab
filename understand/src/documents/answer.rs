//! What some passages answer to a question: the sentences that say it, and a reply that rests on those alone.

use ember_language::when::Now;
use ember_language::{Language, detect, figures, name, words};
use ember_models::Grammar;
use ember_protocol::{Labels, Passage, Result};
use ember_tools::documents::Wanted;

use super::quotes::Text;
use super::{derived, is_none};
use crate::prompt::fixed::{REPLY, SAME};
use crate::{Host, material};

ember_language::sentences! {
    comes_closest() {
        en: "It may not say. This comes closest:",
        de: "Ausdrücklich finde ich dazu nichts. Am nächsten kommt dies:",
        fr: "Je ne trouve rien d'explicite à ce sujet. Voici le plus proche :",
        es: "No encuentro nada explícito sobre eso. Lo más cercano es esto:",
        it: "Non trovo nulla di esplicito in merito. La cosa più vicina è questa:",
        pt: "Não encontro nada explícito sobre isso. O mais próximo é isto:",
    }
}

/// A question, and the model that it is put to.
pub(super) struct Asking<'a> {
    pub question: String,
    pub now: &'a Now,
    /// Those of the passages.
    pub labels: &'a Labels,
    pub host: &'a dyn Host,
}

/// What the passages say.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Answer {
    /// In Markdown. There is none where the model's wording had a figure or a name of its own.
    pub reply: Option<String>,
    /// There are none where the passages don't say.
    pub quotes: Vec<Quote>,
    /// The positions of the passages with an order in them, which was left out.
    pub with_orders: Vec<usize>,
}

/// A sentence of a passage, word for word.
#[derive(Debug, Clone, PartialEq)]
pub struct Quote {
    /// The passage's position.
    pub passage: usize,
    pub text: String,
}

/// Answers a question from passages with these labels, in the language of `now`.
pub async fn answer(
    question: &str,
    wanted: Wanted,
    passages: &[Passage],
    labels: &Labels,
    now: &Now,
    host: &dyn Host,
) -> Result<Answer> {
    let asking = Asking { question: material::shortened(question), now, labels, host };
    let mut text = Text::of(passages);
    let (mut reply, mut shown) = attempt(wanted, &mut text, &asking).await?;
    if reply.is_none()
        && let Some(mut clean) = text.without_orders(&asking).await?
        && let (Some(again), quotes) = attempt(wanted, &mut clean, &asking).await?
    {
        (text, reply, shown) = (clean, Some(again), quotes);
    }
    shown.sort_unstable();
    shown.dedup();
    let quotes = shown.iter().map(|&at| &text.sentences[at]);
    let quotes = quotes.map(|sentence| Quote { passage: sentence.passage, text: sentence.text.clone() }).collect();
    Ok(Answer { reply, quotes, with_orders: text.with_orders.into_iter().collect() })
}

/// The reply, and the sentences that it rests on.
async fn attempt(wanted: Wanted, text: &mut Text<'_>, asking: &Asking<'_>) -> Result<(Option<String>, Vec<usize>)> {
    let mut quotes = text.quotes(asking).await?;
    if quotes.is_empty() {
        return Ok((None, quotes));
    }
    let referring: Vec<usize> = quotes.iter().flat_map(|&quote| text.referring_to(quote)).collect();
    quotes.extend(referring);
    let clause = if wanted == Wanted::Date { derived::clause(text, &quotes, asking) } else { None };
    let worked_out = match wanted {
        Wanted::Date => derived::date(text, &quotes, clause, asking).await?,
        Wanted::Amount => derived::sum(text, &quotes, asking).await?,
        Wanted::Fact | Wanted::Whole => None,
    };
    if let Some((reply, more)) = worked_out {
        return Ok((Some(reply), [quotes, more].concat()));
    }

    // The quoted date may be only what the wanted one counts from, so it isn't given as the answer.
    if let Some(clause) = clause {
        return Ok((None, [quotes, vec![clause]].concat()));
    }

    let context: Vec<usize> = quotes.iter().filter_map(|&quote| text.context(quote)).collect();
    let mut in_view = [&quotes[..], &context].concat();
    in_view.sort_unstable();
    in_view.dedup();
    let question =
        format!("Quote: {}\nQuestion, in {}: {}", text.joined(&in_view), name(asking.now.language), asking.question);
    let written =
        REPLY.ask(question, Grammar::Regex(r"[^\n]{1,400}\n?".into()), 120, asking.labels, asking.host).await?;
    if is_none(&written) {
        return Ok((None, Vec::new()));
    }
    if !is_about_it(&text.shown(&in_view), &text.joined(&quotes), asking).await? {
        return Ok((Some(comes_closest(asking.now.language)), quotes));
    }
    for figure in figures::all(&written).filter(|figure| !figures::has(&asking.question, figure.value)) {
        match quotes.iter().chain(&context).find(|&&at| figures::has(&text.sentences[at].text, figure.value)) {
            Some(&source) => quotes.push(source),
            None => return Ok((None, quotes)),
        }
    }
    let is_translated = detect(&text.joined(&quotes)).is_some_and(|language| language != asking.now.language);
    for name in names(&written, is_translated || asking.now.language == Language::German) {
        let has_it = |text: &str| words::split(text).iter().any(|word| word.starts_with(&words::fold(name)));
        let mut holders = in_view.iter().copied().chain(0..text.sentences.len());
        match holders.find(|&at| has_it(&text.shown(&[at]))) {
            Some(source) if !in_view.contains(&source) && !has_it(&asking.question) => quotes.push(source),
            None if !has_it(&asking.question) => return Ok((None, quotes)),
            _ => {}
        }
    }
    Ok((Some(ember_language::wording::literal(&written)), quotes))
}

/// Whether a quote speaks of what was asked. A model will word an answer from any, so where nothing `around` it has a
/// word of the question, it first names the subjects of both.
async fn is_about_it(around: &str, quote: &str, asking: &Asking<'_>) -> Result<bool> {
    let own = words::stems(around);
    if words::stems(&asking.question).iter().any(|asked| own.iter().any(|stem| words::alike(stem, asked))) {
        return Ok(true);
    }
    let grammar = Grammar::Regex(r"Asked: [^\n.]{3,50}\. Quote: [^\n.]{3,50}\. (same|different)".into());
    let question = format!("Quote: {quote}\nQuestion: {}", asking.question);
    Ok(!SAME.ask(question, grammar, 40, asking.labels, asking.host).await?.trim_end().ends_with("different"))
}

/// The words that a reply can have only from its source. A name may be translated, and German nouns look like names.
fn names(reply: &str, only_in_capitals: bool) -> impl Iterator<Item = &str> {
    words::spans(reply).into_iter().filter_map(move |span| {
        let (word, before) = (reply[span.clone()].split(['\'', '’']).next()?, reply[..span.start].trim_end());
        let is_within = !before.is_empty() && !before.ends_with(['.', '!', '?', ':', '"', '“']);
        let has_form = word.chars().all(char::is_uppercase)
            || !only_in_capitals && is_within && word.starts_with(char::is_uppercase);
        (has_form && word.chars().count() > 2).then_some(word)
    })
}
