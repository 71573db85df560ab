//! What Ember knows of the user. It is her facts in her own words, so nothing in it is invented.

use ember_language::when::Now;
use ember_language::wording::{bullets, literal};
use ember_protocol::{Error, ErrorCode, Fact, Language, Result};
use ember_tools::Context;

use crate::blocking;
use crate::job::Job;

ember_language::sentences! {
    told() {
        en: "Here's what you've told me:", de: "Das hast du mir erzählt:", fr: "Voici ce que tu m'as dit :",
        es: "Esto es lo que me has contado:", it: "Ecco che cosa mi hai detto:", pt: "Isto é o que me contaste:",
    }
    nothing_yet() {
        en: "Nothing yet. I keep lasting things that you mention, and whatever you ask me to remember.",
        de: "Noch nichts. Ich behalte Bleibendes, das du erwähnst, und alles, was ich mir merken soll.",
        fr: "Rien pour l'instant. Je retiens ce que tu dis de durable, et ce que tu me demandes de retenir.",
        es: "Todavía nada. Guardo lo duradero que mencionas, y lo que me pidas recordar.",
        it: "Ancora niente. Tengo a mente le cose durature che dici, e ciò che mi chiedi di ricordare.",
        pt: "Ainda nada. Guardo o que dizes de duradouro, e o que me pedires para lembrar.",
    }
}

/// The facts about someone or something, or all of them. There is no text where a name fits none.
pub(in crate::steps) async fn portrait(job: &Job, about: Option<&str>, language: Language) -> Result<Option<String>> {
    if job.run.conversation.is_none() {
        return Err(Error::refused("A plan gets only the memories that its own steps hold."));
    }
    job.catch_up().await;
    let about = about.filter(|about| !ember_language::words::is_pointer(about));
    let (mind, name) = (job.mind().clone(), about.map(String::from));
    let facts = match blocking(move || mind.portrait(name.as_deref())).await {
        Err(off) if off.code == ErrorCode::Unavailable => return Ok(Some(off.message)),
        facts => facts?,
    };
    if facts.is_empty() {
        return Ok(about.is_none().then(|| nothing_yet(language)));
    }
    job.uses(&facts);
    let now = Context { language, ..job.tool_context() }.now();
    let lines = facts.iter().map(|fact| literal(&with_day(fact, &now)));
    Ok(Some(format!("{}\n\n{}", told(language), bullets(language, lines))))
}

/// A fact's words, and the day that its "on Monday" meant.
pub(super) fn with_day(fact: &Fact, now: &Now) -> String {
    let text = fact.text.trim_end_matches('.');
    fact.day.map_or(text.into(), |day| format!("{text} ({})", now.day(day)))
}
