//! The grammar of one reading. It holds the message's words, so a title can't be translated or made up.

use std::collections::BTreeSet;

use ember_language::wording::capitalized;
use serde_json::json;

use super::MOST_ERRANDS;
use super::signature::{Field, Form, SIGNATURES, Signature};

/// What the model may call a thing that is only pointed at, whatever the message's language.
const POINTERS: [&str; 3] = ["it", "them", "all"];
/// Nothing follows these, so the reading ends without one more token.
const FINAL: [&str; 4] = ["talk", "help", "forget", "undo"];

/// A Lark grammar of the errands that are `allowed`, whose quotes are made of the words of `sources`.
pub(crate) fn grammar(sources: &[&str], allowed: impl Fn(&str) -> bool) -> String {
    let (last, others): (Vec<&Signature>, Vec<&Signature>) = SIGNATURES
        .iter()
        .filter(|signature| allowed(&signature.verb))
        .partition(|signature| FINAL.contains(&signature.verb.as_str()));
    let calls = |signatures: Vec<&Signature>| signatures.into_iter().map(call).collect::<Vec<_>>().join("\n  | ");
    let words: Vec<String> = spellings(sources).iter().map(|word| json!(word).to_string()).collect();
    // One terminal, since a lexer would have to choose between `, ` and `, when=` too early.
    format!(
        r#"start: READING
READING: FINAL | CALL ("\n" CALL){{0,{more}}}
FINAL: {last}
CALL: {others}
QUOTE: "\"" (WORD (" " WORD)*)? "\""
TEXT: /"[^"\\\x00-\x1F\x7F]{{0,120}}"/
WORD: {words}
"#,
        more = MOST_ERRANDS - 1,
        last = calls(last),
        others = calls(others),
        words = words.join(" | "),
    )
}

fn call(signature: &Signature) -> String {
    let (required, optional): (Vec<&Field>, Vec<&Field>) = signature.fields.iter().partition(|field| field.is_required);
    let positional = |field: &&Field| match value(field) {
        value if field.is_list => format!(r#"{value} (", " {value})*"#),
        value => value,
    };
    let positional = required.iter().map(positional).collect::<Vec<_>>().join(r#" ", " "#);
    // Each keyword comes once, unless it takes a list. Any may come first, and the others keep their order.
    let keyword = |field: &Field| format!(r#""{}=" {}"#, field.name, value(field));
    let starting_with = |first: &&Field| {
        let others = optional.iter().filter(|field| field.is_list || field.name != first.name);
        let others =
            others.map(|field| format!(r#" (", " {}){}"#, keyword(field), if field.is_list { "*" } else { "?" }));
        keyword(first) + &others.collect::<String>()
    };
    let keywords = match optional.iter().map(starting_with).collect::<Vec<_>>().join(" | ") {
        none if none.is_empty() => none,
        any if required.is_empty() => format!("({any})?"),
        any => format!(r#"(", " ({any}))?"#),
    };
    format!(r#""{}(" {positional} {keywords} ")""#, signature.verb)
}

fn value(field: &Field) -> String {
    match &field.form {
        Form::Quote => "QUOTE".into(),
        // A strict grammar for times derails a small model, so it repeats them freely and code checks them.
        Form::Time | Form::Free => "TEXT".into(),
        Form::Flag => r#""True""#.into(),
        Form::OneOf(words) => format!("(\"{}\")", words.join("\" | \"")),
    }
}

/// Each word with and without the punctuation around it, its parts, and each of those in either case.
fn spellings(sources: &[&str]) -> BTreeSet<String> {
    let mut spellings = BTreeSet::from(POINTERS.map(String::from));
    let is_break = |c: char| c.is_whitespace() || c.is_control() || "\"“”\\".contains(c);
    for word in sources.iter().flat_map(|source| source.split(is_break)) {
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
        let parts = bare.split(['\'', '’', '/', ',', ':']).filter(|part| part.chars().count() > 1);
        for spelling in [word, word.trim_end_matches(['.', ',', ';', '!', '?']), bare].into_iter().chain(parts) {
            let plain = spelling.replace('’', "'");
            spellings.extend([spelling.to_owned(), capitalized(&plain), plain.to_lowercase(), plain]);
        }
    }
    spellings.remove("");
    spellings
}
