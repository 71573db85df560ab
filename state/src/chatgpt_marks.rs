//! The marks in ChatGPT's replies that its own pages turn into citations, names, links and cards.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rusqlite::{Transaction, params};
use rusqlite_migration::HookResult;
use serde_json::Value;

const SEPARATOR: char = '\u{e202}';

/// A mark with the blanks before it.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (?<blanks> [\ \t]* ) (?:
          \x{e200} (?<fields> [^\x{e200}\x{e201}]* ) \x{e201}
        | \x{e200} \w* (?: \x{e202} [^\x{e200}\n]* )?   # one that a stopped reply cut off
        | [\x{e201}-\x{e206}]                           # the ends of a highlighted passage
        | 【 \d+ (?: :\d+ )? † [^】\n]* 】               # a citation of older replies
    )";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A reply as it read on screen: with its names and links, and without its citations and cards.
pub fn as_shown(reply: &str) -> Cow<'_, str> {
    let replace = |mark: &Captures| {
        let shown = mark.name("fields").and_then(|fields| shown(fields.as_str())).unwrap_or_default();
        let after = &reply[mark.get_match().end()..];
        let ends_a_phrase = after.chars().next().is_none_or(|next| next.is_whitespace() || ".,;:!?)".contains(next));
        let is_before_a_citation = after.starts_with("\u{e200}cite");
        if shown.is_empty() && (ends_a_phrase || is_before_a_citation) {
            return String::new();
        }
        format!("{}{}", &mark["blanks"], MARK.replace_all(&shown, "$blanks"))
    };
    match MARK.replace_all(reply, replace) {
        Cow::Owned(cleaned) => cleaned.trim_end().to_owned().into(),
        unchanged => unchanged,
    }
}

/// What a mark puts in the running text, if anything.
fn shown(fields: &str) -> Option<String> {
    match *fields.split(SEPARATOR).collect::<Vec<_>>() {
        ["entity" | "product_entity", about, ..] => match serde_json::from_str::<Value>(about) {
            // A kind or an id, the name, and perhaps a description.
            Ok(Value::Array(parts)) => parts.get(1)?.as_str().map(str::to_owned),
            _ => Some(about.to_owned()),
        },
        ["url", label, address, ..] if address.starts_with("http") => Some(format!("[{label}]({address})")),
        ["url" | "link_title" | "video", label, ..] => Some(label.to_owned()),
        _ => None,
    }
}

/// Makes the replies that earlier formats imported what an import makes of them now.
pub(crate) fn clean_imported(db: &Transaction) -> HookResult {
    let sql = "SELECT seq, conversation, text FROM messages
               WHERE role = 'assistant' AND speaker = 'ChatGPT' AND run IS NULL";
    let mut cleaned: Vec<(i64, String, String)> = Vec::new();
    let mut statement = db.prepare(sql)?;
    let mut replies = statement.query([])?;
    while let Some(reply) = replies.next()? {
        if let Cow::Owned(text) = as_shown(&reply.get::<_, String>(2)?) {
            cleaned.push((reply.get(0)?, reply.get(1)?, text));
        }
    }
    for (seq, conversation, text) in cleaned {
        if text.is_empty() {
            db.execute("DELETE FROM messages WHERE seq = ?", [seq])?;
        } else {
            db.execute("UPDATE messages SET text = ? WHERE seq = ?", params![text, seq])?;
        }
        db.execute("UPDATE summaries SET lines = NULL WHERE conversation = ?", [conversation])?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The private-use characters, from signs that can be read.
    fn marked(text: &str) -> String {
        let signs = [('<', "\u{e200}"), ('>', "\u{e201}"), ('|', "\u{e202}"), ('«', "\u{e203}"), ('»', "\u{e204}")];
        signs.into_iter().fold(text.to_owned(), |text, (sign, mark)| text.replace(sign, mark))
    }

    #[test]
    fn a_reply_reads_as_it_did_on_screen() {
        for (reply, expected) in [
            ("In spring. <cite|turn0search1>", "In spring."),
            ("It rains <cite|turn0news2|turn1view0>, often. <cite|a> <filecite|b> Pack.", "It rains, often. Pack."),
            ("One <cite|turn0search1>two", "One two"),
            ("Yes. «It is open.» «Go early.»<cite|a>\n\n- Tea", "Yes. It is open. Go early.\n\n- Tea"),
            (r#"See **<entity|["city","Metz","in France"]>** now"#, "See **Metz** now"),
            (r#"Buy <product_entity|["turn0product1","Oboe reeds"]>."#, "Buy Oboe reeds."),
            ("At <url|the shop|https://shop.example>.", "At [the shop](https://shop.example)."),
            ("At <url|the shop|turn0search3>.", "At the shop."),
            ("Look:\n\n<image_group|{\"query\":\n[\"ferns\"]}>", "Look:"),
            ("It closed in 2019【12†source】【4:0†notes.pdf】.", "It closed in 2019."),
            ("Stopped here <cite|turn0sea", "Stopped here"),
            ("【注意】 keeps its brackets  \n", "【注意】 keeps its brackets  \n"),
        ] {
            assert_eq!(as_shown(&marked(reply)), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_mark_is_left(reply in "([<>|«» a\n]|cite|url|entity){0,14}") {
            let reply = marked(&reply);
            let is_clean = !as_shown(&reply).contains(|c| ('\u{e200}'..='\u{e206}').contains(&c));
            prop_assert!(is_clean);
        }
    }
}
