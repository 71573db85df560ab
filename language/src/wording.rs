//! The small turns of phrase that confirmations share.

use chrono::TimeDelta;

use crate::{Language, sentences};

sentences! {
    both(first, last) {
        en: "{first} and {last}", de: "{first} und {last}", fr: "{first} et {last}",
        es: "{first} y {last}", it: "{first} e {last}", pt: "{first} e {last}",
    }
    in_quotes(text) {
        en: "“{text}”", de: "„{text}“", fr: "« {text} »", es: "«{text}»", it: "«{text}»", pt: "“{text}”",
    }
    pub more(count) {
        en: "and {count} more", de: "und {count} weitere", fr: "et {count} de plus",
        es: "y {count} más", it: "e altri {count}", pt: "e mais {count}",
    }
}

/// "a, b and c".
pub fn series(language: Language, items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => both(language, rest.join(", "), last),
        _ => items.concat(),
    }
}

/// "1 hour and 30 minutes".
pub fn length(language: Language, length: TimeDelta) -> String {
    let units = match language {
        Language::English => [("day", "days"), ("hour", "hours"), ("minute", "minutes"), ("second", "seconds")],
        Language::German => [("Tag", "Tage"), ("Stunde", "Stunden"), ("Minute", "Minuten"), ("Sekunde", "Sekunden")],
        Language::French => [("jour", "jours"), ("heure", "heures"), ("minute", "minutes"), ("seconde", "secondes")],
        Language::Spanish => [("día", "días"), ("hora", "horas"), ("minuto", "minutos"), ("segundo", "segundos")],
        Language::Italian => [("giorno", "giorni"), ("ora", "ore"), ("minuto", "minuti"), ("secondo", "secondi")],
        Language::Portuguese => [("dia", "dias"), ("hora", "horas"), ("minuto", "minutos"), ("segundo", "segundos")],
    };
    let counted = |(n, (one, several)): (u64, (&str, &str))| format!("{n} {}", if n == 1 { one } else { several });
    let seconds = length.num_seconds().unsigned_abs();
    let amounts = [seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60];
    let said: Vec<String> = amounts.into_iter().zip(units).filter(|&(n, _)| n > 0).map(counted).collect();
    if said.is_empty() { counted((0, units[2])) } else { series(language, &said) }
}

/// Someone's words on one line, escaped so that Markdown shows them as they are.
pub fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for word in text.split_whitespace() {
        if !escaped.is_empty() {
            escaped.push(' ');
        }
        for (at, c) in word.char_indices() {
            let is_inside =
                || word[..at].ends_with(char::is_alphanumeric) && word[at + 1..].starts_with(char::is_alphanumeric);
            let is_markup = match c {
                '\\' | '`' | '*' | '[' | ']' | '<' | '~' => true,
                '_' => !is_inside(),
                '&' => word[at..].contains(';'),
                '#' | '>' => escaped.is_empty(),
                _ => false,
            };
            if is_markup {
                escaped.push('\\');
            }
            escaped.push(c);
        }
    }
    escaped
}

/// [`literal`], in quotation marks.
pub fn quoted(language: Language, text: &str) -> String {
    in_quotes(language, literal(text))
}

/// The text with a capital first letter, unless that word has a case of its own, like "iPhone".
pub fn capitalized(text: &str) -> String {
    let mut chars = text.chars();
    match chars.next() {
        Some(first) if !chars.as_str().starts_with(char::is_uppercase) => first.to_uppercase().chain(chars).collect(),
        _ => text.to_owned(),
    }
}

/// A Markdown list of at most fifty lines, and how many more there are.
pub fn bullets(language: Language, lines: impl IntoIterator<Item = String>) -> String {
    let mut lines = lines.into_iter();
    let mut shown: Vec<String> = lines.by_ref().take(50).map(|line| format!("- {line}")).collect();
    shown.extend(Some(lines.count()).filter(|&left| left > 0).map(|left| format!("- {}", more(language, left))));
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_users_words_stays_text() {
        assert_eq!(literal("<b>a</b> & ![x](y)\n# my_file _z_"), r"\<b>a\</b> & !\[x\](y) # my_file \_z\_");
    }
}
