//! Tells languages apart, by their script and their commonest words.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::words::{fold, spans};
use crate::{Language, pattern, table};

/// A message says what it wants within so many words.
const OPENING_WORDS: usize = 60;
const OPENING_BYTES: usize = 2000;

/// The languages that use each common word, under its spelling with and without accents.
static USERS: LazyLock<HashMap<String, Vec<&'static str>>> = LazyLock::new(|| {
    let mut users: HashMap<String, Vec<&str>> = HashMap::new();
    for (language, line) in table::rows(include_str!("detect.txt")) {
        for spelling in line.split(' ').flat_map(|word| [word.to_owned(), fold(word)]) {
            let languages = users.entry(spelling).or_default();
            if !languages.contains(&language) {
                languages.push(language);
            }
        }
    }
    users
});

/// What the opening of a text says about its language.
#[derive(Default)]
struct Evidence {
    /// How many of the words each language uses.
    votes: HashMap<&'static str, usize>,
    /// The language of a word that tells by itself, as "danke" does and "los" doesn't.
    telling: Option<&'static str>,
    /// How many words English doesn't have, by the lists or by their letters.
    foreign_words: usize,
    has_other_script: bool,
}

impl Evidence {
    fn of(text: &str) -> Self {
        let text = opening(text);
        let mut evidence = Self::default();
        for (index, span) in spans(text).into_iter().take(OPENING_WORDS).enumerate() {
            let written = &text[span];
            let word = written.to_lowercase().replace('’', "'");
            let users = USERS.get(&word).or_else(|| USERS.get(word.strip_suffix("'s")?)).map_or(&[][..], Vec::as_slice);
            evidence.has_other_script |= word.chars().any(|c| c.is_alphabetic() && c > '\u{24f}');
            // Only German and English give capitals to more than names, such as "Los Angeles".
            let is_name = index > 0 && written.starts_with(char::is_uppercase) && written.contains(char::is_lowercase);
            if is_name && !users.contains(&"German") && !users.contains(&"English") {
                continue;
            }
            for language in users {
                *evidence.votes.entry(language).or_default() += 1;
            }
            if let [language] = users
                && (word.len() > 3 || *language == "English")
            {
                evidence.telling = Some(language);
            }
            let is_foreign = if users.is_empty() { !word.is_ascii() } else { !users.contains(&"English") };
            evidence.foreign_words += usize::from(is_foreign);
        }
        evidence
    }

    fn votes_for(&self, language: &str) -> usize {
        self.votes.get(language).copied().unwrap_or(0)
    }

    /// The one language that fits best, if enough speaks for it.
    fn winner(&self) -> Option<&'static str> {
        let (&best, &votes) = self.votes.iter().max_by_key(|(_, votes)| **votes)?;
        let is_tied = self.votes.iter().any(|(&other, &count)| other != best && count == votes);
        (!is_tied && (votes > 1 || self.telling == Some(best))).then_some(best)
    }
}

/// The first paragraph that is more than a greeting.
fn opening(text: &str) -> &str {
    let start = &text[..text.floor_char_boundary(OPENING_BYTES)];
    let mut paragraphs = pattern!(r"\n[ \t\r]*\n|```").split(start);
    paragraphs.find(|paragraph| paragraph.split_whitespace().nth(2).is_some()).unwrap_or(start)
}

/// The language of a text. There is none where its words don't tell, or it is none of the six.
pub fn detect(text: &str) -> Option<Language> {
    let winner = Evidence::of(text).winner()?;
    Language::ALL.into_iter().find(|&language| name(language) == winner)
}

/// Whether a text is clearly not in English, whichever language it is in.
pub fn is_foreign(text: &str) -> bool {
    let evidence = Evidence::of(text);
    let english = evidence.votes_for("English");
    evidence.winner().is_some_and(|winner| winner != "English")
        || evidence.foreign_words >= (2 * english + 1).max(2)
        || (evidence.has_other_script && english == 0)
}

/// Whether no language fits a text better than English.
pub(crate) fn could_be_english(text: &str) -> bool {
    let evidence = Evidence::of(text);
    evidence.votes.values().all(|&votes| votes <= evidence.votes_for("English"))
}

/// The English name of a text's language, unless that is English. It knows Dutch, Swedish and Polish too.
pub fn foreign_name(text: &str) -> Option<&'static str> {
    Evidence::of(text).winner().filter(|&winner| winner != "English")
}

/// A language's name in English.
pub fn name(language: Language) -> &'static str {
    match language {
        Language::English => "English",
        Language::German => "German",
        Language::French => "French",
        Language::Spanish => "Spanish",
        Language::Italian => "Italian",
        Language::Portuguese => "Portuguese",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_named_where_its_words_tell() {
        let cases = "
            weather in São Paulo | English
            add crème fraîche to the list | English
            time in Los Angeles | English
            add 豆腐 to my list | English
            add pain au chocolat and café con leche to my list | English
            when's Rex's vet appointment? | English
            Los Angeles | unknown
            ok | unknown
            Pon leche en la lista | Spanish foreign
            recuerdame llamar a Ana | Spanish foreign
            Quelle est la capitale de la Suisse ? | French foreign
            Rappelle-moi d'appeler Luc | French foreign
            Wie ist das Wetter in Bonn? | German foreign
            morgen um 8 | German foreign
            Danke! | German foreign
            ricordami di chiamare la banca | Italian foreign
            Coloca leite na lista de compras | Portuguese foreign
            Wat is het weer van morgen? | unknown foreign
            Какая погода? | unknown foreign";
        table::check(cases, |text| {
            format!("{} {}", detect(text).map_or("unknown", name), if is_foreign(text) { "foreign" } else { "" })
        });
        assert_eq!(foreign_name("Wat is het weer van morgen?"), Some("Dutch"));
    }
}
