//! What a proofreading changed, word by word.

use ember_language::Language;
use ember_language::wording::{self, literal};
use similar::{DiffTag, TextDiff};

const MORE_PARAGRAPHS: usize = 3;

ember_language::sentences! {
    heading() {
        en: "What I changed:", de: "Geändert habe ich:", fr: "Ce que j'ai changé :", es: "Lo que he cambiado:",
        it: "Cosa ho cambiato:", pt: "O que alterei:",
    }
    nothing() {
        en: "I found nothing to correct.", de: "Ich habe nichts zu korrigieren gefunden.",
        fr: "Je n'ai rien trouvé à corriger.", es: "No he encontrado nada que corregir.",
        it: "Non ho trovato nulla da correggere.", pt: "Não encontrei nada para corrigir.",
    }
}

/// The corrected text in what a model wrote, without its remarks and second goes: as many paragraphs as the old text
/// has, and of those the ones that are most like it.
pub(super) fn corrected(old: &str, written: &str) -> String {
    let paragraphs = |text: &str| Vec::from_iter(text.trim().split("\n\n").map(String::from));
    let likeness = |new: &String| {
        TextDiff::from_slices(&Vec::from_iter(old.split_whitespace()), &Vec::from_iter(new.split_whitespace())).ratio()
    };
    let (count, own) = (paragraphs(old).len(), paragraphs(written));
    // A model may also part a letter's one line into greeting, text and closing.
    let runs = (count..=own.len().min(count + MORE_PARAGRAPHS))
        .flat_map(|length| own.windows(length))
        .map(|run| run.join("\n\n"));
    let scored = runs.map(|run| (likeness(&run), run)).rev();
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(written.into(), |(_, run)| run)
}

/// The changes as a list: what is struck out, and what stands in its place.
pub(super) fn listed(language: Language, old: &str, new: &str) -> String {
    let (old, new): (Vec<&str>, Vec<&str>) = (old.split_whitespace().collect(), new.split_whitespace().collect());
    let mut lines = Vec::new();
    for change in TextDiff::from_slices(&old, &new).ops() {
        let (tag, before, after) = change.as_tag_tuple();
        let (lead, before, after) =
            (old[..before.start].last(), literal(&old[before].join(" ")), literal(&new[after].join(" ")));
        let lead = lead.map_or(String::new(), |word| format!("{} ", literal(word)));
        lines.extend(match tag {
            DiffTag::Equal => None,
            DiffTag::Replace => Some(format!("~~{before}~~ → **{after}**")),
            DiffTag::Delete => Some(format!("{lead}~~{before}~~")),
            DiffTag::Insert => Some(format!("{lead}**{after}**")),
        });
    }
    if lines.is_empty() {
        nothing(language)
    } else {
        format!("{}\n\n{}", heading(language), wording::bullets(language, lines))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_corrected_text_is_kept() {
        let old = "Hi Al, its late and we are tierd. Bo";
        for (written, expected) in [
            (
                "Here it is:\n\nHi Al, it's late and we are tired. Bo\n\n[Again]\nHi Al, it's late and we are tired. Bo",
                "Hi Al, it's late and we are tired. Bo",
            ),
            ("Hi Al,\n\nit's late and we are tired.\n\nBo", "Hi Al,\n\nit's late and we are tired.\n\nBo"),
        ] {
            assert_eq!(corrected(old, written), expected);
        }
    }

    #[test]
    fn each_change_is_shown() {
        let changes = listed(Language::English, "Their is is a cat in garden.", "There is a cat in the garden.");
        assert!(
            changes.contains("**There**") && changes.contains("~~Their") && changes.ends_with("- in **the**"),
            "{changes}"
        );
        assert_eq!(listed(Language::English, "All  well.", "All well."), "I found nothing to correct.");
    }
}
