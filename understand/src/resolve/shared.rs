//! What the resolvers for files, mail and look-ups share.

use chrono::{NaiveDate, TimeDelta};
use ember_language::when::{self, Now};
use ember_language::{sentences, words};
use ember_protocol::{Call, Error, ErrorCode, Outcome, ToolName};

use super::outcome::Halt;
use super::scene::Scene;

/// The texts that stand for a result. Other small words, such as "it's off", are a text of their own.
const RESULTS: &str = "it, that, this, the above, the result, the answer, your answer, your reply, your last answer, \
    your last reply, es, das, dies, das ergebnis, die antwort, deine antwort, ca, cela, ceci, le, la, le resultat, \
    la reponse, ta reponse, lo, eso, esto, el resultado, la respuesta, tu respuesta, questo, quello, cio, il risultato, \
    la risposta, la tua risposta, o, isso, isto, o resultado, a resposta, a tua resposta, sua resposta";

sentences! {
    pub(super) ask_text() {
        en: "What should it say?", de: "Was soll darin stehen?", fr: "Que dois-je écrire ?",
        es: "¿Qué debe decir?", it: "Cosa devo scrivere?", pt: "O que devo escrever?",
    }
}

/// Resolves off the threads that serve everything else.
pub(super) async fn blocking<T: Send + 'static>(
    scene: &Scene,
    work: impl FnOnce(&Scene) -> Result<T, Halt> + Send + 'static,
) -> Result<T, Halt> {
    let scene = scene.clone();
    let done = tokio::task::spawn_blocking(move || work(&scene)).await;
    done.map_err(|_| Error::failed("The tool stopped unexpectedly. Try saying it another way."))?
}

/// What isn't set up is a remark, and no failure.
pub(super) fn plainly(error: Error) -> Halt {
    if error.code == ErrorCode::Unavailable { Halt::Say(error.message) } else { Halt::Failed(error) }
}

/// The latest turn's last call to a tool.
pub(super) fn last_call(scene: &Scene, tool: ToolName) -> Option<&(Call, Outcome)> {
    scene.last.iter().rfind(|(call, _)| call.tool == tool.as_str())
}

/// Whether a text stands for a result, as in "save that".
pub(super) fn is_result(text: &str) -> bool {
    is_one_of(text, RESULTS)
}

/// Whether the whole text is in a list of folded phrases, parted by commas.
pub(super) fn is_one_of(text: &str, phrases: &str) -> bool {
    let text = words::split(text).join(" ");
    phrases.split(", ").any(|phrase| phrase == text)
}

/// Whether a word of the text is in a list of folded words, parted by commas.
pub(super) fn has_one_of(text: &str, list: &str) -> bool {
    words::split(text).iter().any(|word| list.split(", ").any(|listed| listed == word))
}

/// A name without the "my" or "the" before it. A capital marks a word as part of the name, as in "Will Smith".
pub(super) fn without_article(name: &str) -> &str {
    let mut name = name.trim();
    while let Some((first, rest)) = name.split_once(' ') {
        if !first.starts_with(char::is_lowercase) || !words::stems(first).is_empty() {
            break;
        }
        name = rest.trim_start();
    }
    name
}

/// The days that a time covers where it looks back: "Monday" is the last one. The second date is left out.
pub(super) fn days_behind(time: &str, now: &Now) -> Option<(NaiveDate, NaiveDate)> {
    // A time is read as the next of its name, so it is read again from a week, a month and a year ago.
    let read_from = |days_ago| {
        let mut then = *now;
        then.time -= TimeDelta::days(days_ago);
        when::read_answer(time, &then).range(&then)
    };
    [0, 6, 30, 365].into_iter().filter_map(read_from).find(|(first, _)| *first <= now.today())
}
