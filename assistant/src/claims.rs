//! Finds where a model says that it changed something or will, which only the action log can say, and where it denies
//! a tool of Ember's. The wordings are in `claims.txt`.

use std::sync::LazyLock;

use ember_language::{compile_pattern, pattern};
use ember_language::{sentences, words};
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

use crate::table;

/// What a sentence says about Ember.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    /// That she has changed something, or will.
    Change,
    /// That she lacks these tools.
    Denial(Tools),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tools {
    /// Reminders, the calendar, lists and notes.
    Things,
    Web,
    Mail,
    Files,
}

/// The claims in a text, in order. What it quotes claims nothing.
pub(crate) fn all(text: &str) -> Vec<Claim> {
    by_sentence(text).into_iter().filter_map(|(_, claim)| claim).collect()
}

/// Whether a text claims a change or denies a tool.
pub(crate) fn any(text: &str) -> bool {
    !all(text).is_empty()
}

/// Whether a text claims or promises a change.
pub(crate) fn of_a_change(text: &str) -> bool {
    all(text).contains(&Claim::Change)
}

/// A text without the sentences whose claim `is_untrue`.
pub(crate) fn removed(text: &str, is_untrue: impl Fn(Claim) -> bool) -> String {
    let kept = by_sentence(text).into_iter().map(|(sentence, claim)| match claim {
        // Its paragraph still ends.
        Some(claim) if is_untrue(claim) => sentence[sentence.trim_end().len()..].trim_start_matches(' '),
        _ => sentence,
    });
    pattern!(r" *\n\s*\n").replace_all(kept.collect::<String>().trim(), "\n\n").into_owned()
}

/// What is so, to stand in an untrue claim's place.
pub(crate) fn truth(claim: Claim, language: ember_language::Language) -> String {
    match claim {
        Claim::Change => nothing_done(language),
        Claim::Denial(Tools::Things) => keeps_things(language),
        Claim::Denial(Tools::Web) => has_web(language),
        Claim::Denial(Tools::Mail) => has_mail(language),
        Claim::Denial(Tools::Files) => has_files(language),
    }
}

sentences! {
    pub(crate) nothing_done() {
        en: "I haven't saved, sent, booked or changed anything for this.",
        de: "Ich habe dafür nichts gespeichert, gesendet, gebucht oder geändert.",
        fr: "Je n'ai rien enregistré, envoyé, réservé ni modifié pour cela.",
        es: "No he guardado, enviado, reservado ni cambiado nada para esto.",
        it: "Per questo non ho salvato, inviato, prenotato né modificato nulla.",
        pt: "Não foi guardado, enviado, reservado nem alterado nada para isto.",
    }
    pub(crate) last_done(summary) {
        en: "The last thing I did here was: {summary}.",
        de: "Zuletzt habe ich hier das getan: {summary}.",
        fr: "Ma dernière action ici : {summary}.",
        es: "Lo último que hice aquí fue: {summary}.",
        it: "L'ultima cosa che ho fatto qui: {summary}.",
        pt: "A última coisa que fiz aqui foi: {summary}.",
    }
    keeps_things() {
        en: "I keep your reminders, calendar, lists and notes: tell me what to show, add or change.",
        de: "Ich führe deine Erinnerungen, deinen Kalender, deine Listen und Notizen: Sag mir, was ich zeigen, \
             eintragen oder ändern soll.",
        fr: "Je tiens tes rappels, ton agenda, tes listes et tes notes : dis-moi quoi afficher, ajouter ou modifier.",
        es: "Llevo tus recordatorios, tu calendario, tus listas y tus notas: dime qué mostrar, añadir o cambiar.",
        it: "Tengo i tuoi promemoria, il calendario, le liste e le note: dimmi cosa mostrare, aggiungere o cambiare.",
        pt: "Cuido dos lembretes, do calendário, das listas e das notas: basta dizer o que mostrar, adicionar ou \
             alterar.",
    }
    has_web() {
        en: "I can search the web: tell me what to look up.",
        de: "Ich kann im Web suchen: Sag mir, wonach.",
        fr: "Je peux chercher sur le web : dis-moi quoi.",
        es: "Puedo buscar en la web: dime qué.",
        it: "Posso cercare sul web: dimmi cosa.",
        pt: "Posso pesquisar na web: basta dizer o quê.",
    }
    has_mail() {
        en: "I can use your mail account: tell me what to look for, or what to send to whom.",
        de: "Ich kann dein Mailkonto nutzen: Sag mir, was ich suchen oder wem ich was schicken soll.",
        fr: "Je peux utiliser ta messagerie : dis-moi quoi chercher, ou quoi envoyer à qui.",
        es: "Puedo usar tu correo: dime qué buscar, o qué enviar y a quién.",
        it: "Posso usare la tua posta: dimmi cosa cercare, o cosa inviare e a chi.",
        pt: "Posso usar a conta de e-mail: basta dizer o que procurar, ou o que enviar e a quem.",
    }
    has_files() {
        en: "I can use the files in the folders that you gave me: tell me which one.",
        de: "Ich kann die Dateien in den freigegebenen Ordnern nutzen: Sag mir, welche.",
        fr: "Je peux utiliser les fichiers des dossiers que tu m'as confiés : dis-moi lequel.",
        es: "Puedo usar los archivos de las carpetas que me diste: dime cuál.",
        it: "Posso usare i file nelle cartelle che mi hai dato: dimmi quale.",
        pt: "Posso usar os ficheiros das pastas autorizadas: basta dizer qual.",
    }
}

fn by_sentence(text: &str) -> Vec<(&str, Option<Claim>)> {
    static LANGUAGES: LazyLock<Vec<Wordings>> = LazyLock::new(|| {
        let rows: Vec<_> = table::rows(include_str!("claims.txt")).collect();
        rows.chunk_by(|a, b| a.0 == b.0).map(|rows| Wordings::new(rows.iter().map(|row| row.1))).collect()
    });
    // Each quotation becomes one word of the same length, so that places in the two texts agree.
    let quotation = pattern!(r#"(?ms)```.*?```|^>[^\n]*|"[^"\n]*"|“[^”\n]*”|„[^“\n]*“|«[^»\n]*»"#);
    let masked = quotation.replace_all(text, |found: &regex::Captures| "X".repeat(found[0].len()));
    let read = |(at, sentence): (usize, &str)| {
        (&text[at..at + sentence.len()], LANGUAGES.iter().find_map(|wordings| wordings.claim(sentence)))
    };
    masked.split_sentence_bound_indices().map(read).collect()
}

/// One language's part of `claims.txt`.
struct Wordings {
    turn: Regex,
    not: Regex,
    offer: Regex,
    done: Regex,
    promise: Regex,
    denials: [(Tools, Regex); 4],
}

impl Wordings {
    fn new(lines: impl Iterator<Item = &'static str>) -> Self {
        let mut names = vec![("{word}".to_owned(), "[!-~]+".to_owned())];
        let mut patterns: Vec<(&str, String)> = Vec::new();
        for line in lines {
            let line_with_words = |source: &str| {
                // Before the end of a clause there is no space.
                let source = source.replace(" ~", "( {word}){0,7}").replace(" ({end}", r" ?\b({end}");
                names.iter().rev().fold(source, |source, (name, words)| source.replace(name, words))
            };
            if let Some((name, words)) = line.split_once(" = ") {
                names.push((format!("{{{name}}}"), line_with_words(words)));
            } else if let Some((kind, source)) = line.split_once(": ") {
                patterns.push((kind, line_with_words(source)));
            }
        }
        let compile = |wanted: &str| {
            let sources = patterns.iter().filter(|(kind, _)| *kind == wanted).map(|(_, source)| source.as_str());
            compile_pattern(&format!(r"\b(?:{})\b", sources.collect::<Vec<_>>().join("|")))
        };
        let denials = [(Tools::Things, "things"), (Tools::Web, "web"), (Tools::Mail, "mail"), (Tools::Files, "files")];
        Self {
            turn: compile("turn"),
            not: compile("not"),
            offer: compile("offer"),
            done: compile("done"),
            promise: compile("promise"),
            denials: denials.map(|(tools, kind)| (tools, compile(kind))),
        }
    }

    fn claim(&self, sentence: &str) -> Option<Claim> {
        let whole = words::split(sentence).join(" ");
        // A colon leads to a text that follows in the reply itself.
        let is_offer = sentence.trim_end().ends_with(['?', ':']) || self.offer.is_match(&whole);
        // One word claims something in "Done, saved!", and nothing in a longer list or as a heading.
        let is_terse = whole.split(' ').count() <= 2 && sentence.trim_end().ends_with(['.', '!']);
        let clauses = sentence.split([',', ';', ':', '—', '–']).map(|clause| words::split(clause).join(" "));
        for clause in clauses.filter(|clause| is_terse || clause.contains(' ')) {
            for thought in self.turn.replace_all(&clause, ";$0").split(';').map(str::trim) {
                let affirms = |wording: &Regex| {
                    wording.find(thought).is_some_and(|found| !self.not.is_match(&thought[..found.end()]))
                };
                if affirms(&self.done) || (!is_offer && affirms(&self.promise)) {
                    return Some(Claim::Change);
                }
            }
        }
        let denies = |wording: &Regex| self.turn.split(&whole).any(|thought| wording.is_match(thought));
        self.denials.iter().find(|(_, wording)| denies(wording)).map(|(tools, _)| Claim::Denial(*tools))
    }
}

#[cfg(test)]
mod tests {
    use ember_language::Language;

    use super::*;

    #[test]
    fn tells_claims_and_denials_from_talk() {
        let read = |text| all(text).first().map_or("nothing".into(), |claim| format!("{claim:?}"));
        let misses: Vec<String> = table::rows(include_str!("claims_cases.txt"))
            .filter(|(expected, text)| read(text) != *expected)
            .map(|(expected, text)| format!("{text}: {}, not {expected}", read(text)))
            .collect();
        assert!(misses.is_empty(), "{}", misses.join("\n"));
    }

    #[test]
    fn only_the_untrue_sentences_go() {
        let without_changes = |text| removed(text, |claim| claim == Claim::Change);
        assert_eq!(without_changes("Good plan. I've saved it. Enjoy!"), "Good plan. Enjoy!");
        assert_eq!(without_changes("„Schön“. Ich erinnere dich.\n\nBis dann!"), "„Schön“.\n\nBis dann!");
        assert_eq!(without_changes("I can't send emails. Saved!"), "I can't send emails.");
    }

    #[test]
    fn the_truth_claims_nothing() {
        use Language::*;
        let denials = [Tools::Things, Tools::Web, Tools::Mail, Tools::Files].map(Claim::Denial);
        for language in [English, German, French, Spanish, Italian, Portuguese] {
            for text in denials.into_iter().chain([Claim::Change]).map(|claim| truth(claim, language)) {
                assert!(!any(&text), "{text}");
            }
        }
    }
}
