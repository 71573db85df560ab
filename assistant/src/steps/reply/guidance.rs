//! The note after a message that says how to reply to it. A small model needs far more of one than a capable one.

use ember_language::pattern;
use ember_mind::{Guidance, Tone};
use ember_protocol::{Language, Level, VoiceSettings};

ember_language::sentences! {
    short() {
        en: "Use one or two sentences where you can.", de: "Wenn möglich in ein oder zwei Sätzen.",
        fr: "En une ou deux phrases si possible.", es: "En una o dos frases si puedes.",
        it: "In una o due frasi se puoi.", pt: "Em uma ou duas frases, se possível.",
    }
    long() {
        en: "Give full answers, with detail and examples.", de: "Ausführlich, mit Einzelheiten und Beispielen.",
        fr: "En détail, avec des exemples.", es: "Con detalle y ejemplos.",
        it: "In dettaglio, con esempi.", pt: "Com pormenores e exemplos.",
    }
    gentle() {
        en: "Be gentle and kind, with no jokes or exclamations, and keep any suggestion easy.",
        de: "Sei sanft und freundlich, ohne Scherze, und schlag nur Leichtes vor.",
        fr: "Sois douce et bienveillante, sans plaisanter, et ne propose que des choses simples.",
        es: "Sé suave y amable, sin bromas, y sugiere solo cosas sencillas.",
        it: "Sii delicata e gentile, senza battute, e proponi solo cose semplici.",
        pt: "Sê suave e gentil, sem piadas, e sugere só coisas simples.",
    }
    steady() {
        en: "Be calm and encouraging.", de: "Sei ruhig und ermutigend.", fr: "Sois calme et encourageante.",
        es: "Sé serena y alentadora.", it: "Sii calma e incoraggiante.", pt: "Sê calma e encorajadora.",
    }
    brisk() {
        en: "Give only the answer.", de: "Nur die Antwort.", fr: "Donne seulement la réponse.",
        es: "Da solo la respuesta.", it: "Dai solo la risposta.", pt: "Dá só a resposta.",
    }
    casual() {
        en: "Write casually, like a friend.", de: "Schreib locker, wie unter Freunden.",
        fr: "Écris simplement, comme entre amis.", es: "Escribe con naturalidad, como entre amigos.",
        it: "Scrivi in modo informale, come tra amici.", pt: "Escreve de forma descontraída, como entre amigos.",
    }
}

/// How to ask for a reply in each language that can be told by its words.
const IN_OWN_WORDS: [(&str, &str); 8] = [
    ("Spanish", "Responde en español."),
    ("French", "Réponds en français."),
    ("German", "Antworte auf Deutsch."),
    ("Italian", "Rispondi in italiano."),
    ("Portuguese", "Responda em português."),
    ("Dutch", "Antwoord in het Nederlands."),
    ("Swedish", "Svara på svenska."),
    ("Polish", "Odpowiedz po polsku."),
];

/// The kind of reply that a message calls for, where a model might mistake it. `last` is Ember's reply before it.
pub(super) fn kind(text: &str, last: Option<&str>) -> &'static str {
    let asks_for_text = pattern!(r"(?i)^\W*(?:(?:please|can you|could you)\W+)*(?:write|draft|compose)\b");
    let is_letter = pattern!(r"^(?:Dear |Subject: )|\n(?:Sincerely|Best|(?:Best|Kind|Warm) (?:regards|wishes)),\s*\n");
    let points_back = pattern!(r"(?i)\b(?:it|that|this|one|another|same|instead|letter|note|e-?mail|version)\b");
    match last {
        // The persona's "brief" would shrink a letter to a line, and her name would sign it.
        _ if asks_for_text.is_match(text) => "Write the complete text, as its author and not as Ember.",
        Some(last) if is_letter.is_match(last) && text.ends_with('?') && !points_back.is_match(text) => {
            "Answer in plain sentences, not as a letter."
        }
        _ => "",
    }
}

/// The whole note, with the tone and length that the background agents suggest. A manner that the user set stays.
pub(super) fn note(kind: &str, text: &str, voice: &VoiceSettings, guidance: Guidance) -> String {
    // A small model drifts into the language of its instructions, so these get none in English.
    // Whoever asks what a text means wants no reply in its language.
    let foreign =
        ember_language::foreign_name(text).filter(|_| !pattern!(r"(?i)transl|english|\bmeans?\b").is_match(text));
    let own_words = IN_OWN_WORDS.iter().find(|(name, _)| Some(*name) == foreign).map(|(_, note)| *note);
    let language = match (own_words, ember_language::detect(text)) {
        (None, _) => Language::English,
        (Some(_), Some(language)) => language,
        (Some(note), None) => return note.into(),
    };
    let tone = match guidance.tone {
        Some(Tone::Gentle) => gentle(language),
        Some(Tone::Steady) => steady(language),
        Some(Tone::Brisk) => brisk(language),
        Some(Tone::Casual) if voice.formality == Level::Medium => casual(language),
        Some(Tone::Casual) | None => String::new(),
    };
    let length = match (voice.length, guidance.length) {
        (Level::Medium, Level::Low) => short(language),
        (Level::Medium, Level::High) => long(language),
        _ => String::new(),
    };
    [own_words.unwrap_or(kind), &tone, &length]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kind_of_reply() {
        let letter = Some("Dear Jo,\n\nThank you.\n\nSincerely,\nSam");
        for (text, last, opening) in [
            ("Could you draft a reply?", letter, "Write"),
            ("Any ideas for dinner?", letter, "Answer"),
            ("Can you make it warmer?", letter, ""),
            ("Any ideas for dinner?", Some("Hello."), ""),
        ] {
            assert_eq!(kind(text, last).split(' ').next(), Some(opening), "{text}");
        }
    }
}
