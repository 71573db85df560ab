//! A word on a big day: before it, and after.

use ember_language::wording::{literal, quoted};
use ember_mind::Aside;
use ember_protocol::{Language, Message, Result};

use crate::job::Job;

ember_language::sentences! {
    luck(fact) {
        en: "You told me {fact}. Good luck!", de: "Du hast gesagt: {fact}. Viel Glück!",
        fr: "Tu m'as dit {fact}. Bonne chance !", es: "Me dijiste {fact}. ¡Mucha suerte!",
        it: "Mi hai detto {fact}. In bocca al lupo!", pt: "Disseste-me {fact}. Boa sorte!",
    }
    how_it_went(fact) {
        en: "By the way, you told me {fact}. How did it go?", de: "Übrigens, du hast gesagt: {fact}. Wie ist es gelaufen?",
        fr: "Au fait, tu m'as dit {fact}. Comment ça s'est passé ?", es: "Por cierto, me dijiste {fact}. ¿Qué tal fue?",
        it: "A proposito, mi hai detto {fact}. Com'è andata?", pt: "Já agora, disseste-me {fact}. Como correu?",
    }
}

/// What the emotion agent has to add to the reply to a message, if anything.
pub(super) fn for_reply(job: &Job, message: &Message) -> Result<Option<String>> {
    let Some(aside) = job.mind().aside(message)? else { return Ok(None) };
    let (Aside::GoodLuck(dated) | Aside::HowDidItGo(dated)) = &aside;
    job.uses(std::slice::from_ref(&dated.fact));
    let language = ember_language::detect(&dated.fact.text).unwrap_or_default();
    // Only English can put an article before a name without knowing its gender.
    let name = dated.name.as_deref().filter(|_| language == Language::English).map(literal);
    let when = if dated.day == job.now().date_naive() { "today" } else { "tomorrow" };
    Ok(Some(match (&aside, name) {
        (Aside::GoodLuck(_), Some(name)) => format!("And good luck with the {name} {when}!"),
        (Aside::GoodLuck(_), None) => luck(language, quoted(language, &dated.fact.text)),
        (Aside::HowDidItGo(_), Some(name)) => format!("By the way, how did the {name} go?"),
        (Aside::HowDidItGo(_), None) => how_it_went(language, quoted(language, &dated.fact.text)),
    }))
}
