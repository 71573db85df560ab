//! A list's name: which list some words mean, and what Ember calls it.

use ember_language::pattern;
use ember_language::wording::{capitalized, literal, quoted};
use ember_language::words::{fold, stems, tidy};
use ember_protocol::Language;

use super::sentences as say;

/// A list that most people keep, under one name or another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Usual {
    Shopping,
    ToDo,
}

/// The list that a name such as "my grocery list" means: one of `names` if any is alike, or else the name of a new one.
pub fn resolve(name: &str, names: &[String]) -> String {
    resolve_in(Language::English, name, names)
}

/// [`resolve`] where the user's language is known. In French, "courses" alone is the shopping.
pub fn resolve_in(language: Language, name: &str, names: &[String]) -> String {
    let called = |name: &str| names.iter().find(|known| known.to_lowercase() == name.to_lowercase());
    let bare = without_frame(name);
    if let Some(known) = called(name.trim()).or_else(|| called(&bare)) {
        return known.clone();
    }
    let is_french = language == Language::French || pattern!(r"(?i)\b(?:liste|[lm]es|nos)\b").is_match(name);
    let kind = usual(&bare, is_french);
    let words = stems(&bare);
    let is_alike = |known: &&String| match kind {
        Some(_) => usual(known, is_french) == kind,
        None => !words.is_empty() && stems(known) == words,
    };
    match (names.iter().find(is_alike), kind) {
        (Some(known), _) => known.clone(),
        (None, Some(Usual::ToDo)) => "to-do".to_owned(),
        (None, Some(Usual::Shopping)) if !is_shopping_in_english(&fold(&bare)) => "shopping".to_owned(),
        (None, _) => bare,
    }
}

/// The name without "my", "list" and their like.
fn without_frame(name: &str) -> String {
    let english = pattern!(r"(?i)^(?:my|the|our|an?) | list$");
    let opening = pattern!(
        r"(?i)^(?:(?:meine[rn]?|unsere[rn]?|die|der|eine|la|ma|notre|une|una|uma|mi|mia|nuestra|nostra|a|minha|nossa) )*",
        r"(?:list[ae] (?:(?:de la|de las|de los|des?|du|del|dell[ae]|dei|di|d[ao]s?|pour|para|per|für) |d')?(.+)|(\S+liste))$"
    );
    let name = tidy(name);
    let inner = opening.captures(&name).and_then(|found| found.get(1).or(found.get(2)));
    tidy(&english.replace_all(inner.map_or(&name, |inner| inner.as_str()), ""))
}

fn is_shopping_in_english(folded: &str) -> bool {
    pattern!(r"^(?:shopping|grocer(?:y|ies)|supermarket)(?: shopping)?$").is_match(folded)
}

fn usual(name: &str, is_french: bool) -> Option<Usual> {
    let folded = fold(name);
    let name = pattern!(r"^(?:l[ae]s?|mes|nos|mis|as|meine) |s?[ -]?(?:liste|zettel)$").replace_all(&folded, "");
    let shopping = pattern!(r"^(?:einkauf(?:e|en)?|commissions|epicerie|compras?|spesa|supermercado)$");
    let to_do = pattern!(
        r"^(?:(?:things )?to[ -]?do'?s?|tasks?|aufgaben|erledigungen|taches|(?:choses )?a faire",
        r"|tareas(?: pendientes)?|pendientes|(?:cosas )?por hacer|(?:cose )?da fare|tarefas|afazeres|(?:coisas )?a fazer)$"
    );
    if is_shopping_in_english(&name) || shopping.is_match(&name) || (is_french && name == "courses") {
        return Some(Usual::Shopping);
    }
    to_do.is_match(&name).then_some(Usual::ToDo)
}

/// What speakers of another language than English call a usual list.
fn translated(language: Language, name: &str) -> Option<String> {
    if language == Language::English {
        return None;
    }
    Some(match usual(name, language == Language::French)? {
        Usual::Shopping => say::shopping_list(language),
        Usual::ToDo => say::to_do_list(language),
    })
}

/// "shopping list", as it follows "your".
pub(super) fn spoken(language: Language, name: &str) -> String {
    translated(language, name).unwrap_or_else(|| match language {
        Language::English => say::list_called(language, literal(name)),
        Language::German if name.to_lowercase().ends_with("liste") => literal(name),
        _ => say::list_called(language, quoted(language, name)),
    })
}

/// "Shopping", above its items.
pub(super) fn heading(language: Language, name: &str) -> String {
    literal(&capitalized(&translated(language, name).unwrap_or_else(|| name.to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_usual_name_in_any_language_is_the_list_that_is_there() {
        let names = ["Groceries", "tasks", "books to read"].map(String::from);
        let cases = [
            ("Groceries", "my shopping list; grocery; Einkaufsliste; meine Einkaufsliste; Einkaufszettel; les courses"),
            ("Groceries", "ma liste de courses; la lista de la compra; lista della spesa; a minha lista de compras"),
            ("tasks", "todo; my to do list; To-do-Liste; liste de tâches; lista de tareas; cose da fare; tarefas"),
            ("books to read", "Books To Read; my book to read list"),
        ];
        for (list, ways) in cases {
            for way in ways.split("; ") {
                assert_eq!(resolve(way, &names), list, "{way}");
            }
        }
        assert_eq!(resolve("courses", &names), "courses");
        assert_eq!(resolve_in(Language::French, "courses", &names), "Groceries");
    }

    #[test]
    fn a_new_list_gets_a_name_that_means_itself() {
        for (said, name) in [
            ("my packing list", "packing"),
            ("groceries", "groceries"),
            ("todos", "to-do"),
            ("liste de courses", "shopping"),
            ("meine Packliste", "Packliste"),
            ("la mia lista dei regali", "regali"),
        ] {
            assert_eq!([resolve(said, &[]), resolve(name, &[])], [name, name]);
        }
    }
}
