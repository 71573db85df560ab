//! From a name to an address: past correspondents and what the user has said. Nothing is ever guessed.

use ember_language::pattern;
use ember_protocol::{Labels, Result};
use ember_state::connections::Correspondent;

use super::imap::{Depth, Folder, Mailbox, string};
use crate::{Context, rank};

/// The addresses written in a text.
pub fn addresses_in(text: &str) -> Vec<&str> {
    pattern!(r"[\w\pL.%+'-]+@[\w\pL-]+(?:\.[\w\pL-]+)+")
        .find_iter(text)
        .map(|found| found.as_str().trim_start_matches('\''))
        .collect()
}

/// Everyone known by a name, with the labels of where they were found.
///
/// Strangers choose their own names, so the inbox counts only when nothing else does.
pub async fn known_as(name: &str, cx: &Context) -> Result<(Vec<Correspondent>, Labels)> {
    let mut labels = Labels::private();
    let asked = name_words(name);
    let mut known: Vec<Correspondent> =
        cx.state.store.correspondents()?.into_iter().filter(|one| is_called(one, name)).collect();
    for fact in cx.state.store.facts_with_addresses()? {
        if let [address] = addresses_in(&fact)[..]
            && is_about(&fact.replace(address, " "), &asked)
        {
            known.push(Correspondent { name: String::new(), address: address.into() });
        }
    }
    // If the mailbox can't be reached, the user is asked for the address.
    if known.is_empty()
        && !asked.is_empty()
        && let Ok(mut mailbox) = Mailbox::open(cx).await
    {
        for (folder, field) in [(Folder::Sent, "TO"), (Folder::Inbox, "FROM")] {
            let criteria: Vec<String> = asked.iter().map(|word| format!("{field} {}", string(word))).collect();
            let mails = mailbox.search(folder, &criteria.join(" "), 100, Depth::Headers).await?.newest;
            let people = mails.into_iter().flat_map(|mail| if folder == Folder::Sent { mail.to } else { mail.from });
            known.extend(people.filter(|one| is_called(one, name)));
            if folder == Folder::Inbox {
                known.iter().for_each(|one| labels.join(&Labels::untrusted(format!("a mail from {}", one.address))));
            }
            if !known.is_empty() {
                break;
            }
        }
        mailbox.close().await;
    }
    known.sort_by_key(|one| one.address.to_lowercase());
    known.dedup_by_key(|one| one.address.to_lowercase());
    Ok((known, labels))
}

/// Whether every word of a name is a whole word of someone's name or address: "Ann" is not "Joanna".
pub(super) fn is_called(one: &Correspondent, name: &str) -> bool {
    let local = one.address.split('@').next().unwrap_or_default();
    one.address.eq_ignore_ascii_case(name) || holds_all(&format!("{} {local}", one.name), &name_words(name))
}

/// Whether a recipient, as a header has them, goes by a name or an address.
pub(super) fn names(header: &str, name: &str) -> bool {
    let is_theirs =
        |address: &str| is_called(&Correspondent { name: header.replace(address, " "), address: address.into() }, name);
    addresses_in(header).into_iter().any(is_theirs)
}

fn name_words(name: &str) -> Vec<String> {
    rank::words(name).into_iter().filter(|word| !matches!(word.as_str(), "my" | "our" | "the" | "s")).collect()
}

/// Whether a fact is about someone, and not about someone of theirs: "Kim's landlord" is not Kim.
fn is_about(fact: &str, asked: &[String]) -> bool {
    const OWN: [&str; 9] = ["email", "e", "mail", "address", "work", "home", "personal", "private", "new"];
    let names_another =
        |words: &[String]| asked.last() == Some(&words[0]) && words[1] == "s" && !OWN.contains(&&*words[2]);
    let words: Vec<String> = rank::words(fact).into_iter().filter(|word| !word.is_empty()).collect();
    holds_all(fact, asked) && !words.windows(3).any(names_another)
}

fn holds_all(text: &str, asked: &[String]) -> bool {
    let words = rank::words(text);
    !asked.is_empty() && asked.iter().all(|word| words.contains(word))
}

/// Someone as a header names them.
pub fn written(Correspondent { name, address }: &Correspondent) -> String {
    // A name that holds an address would pass for the recipient in a dialog.
    let name: String = name.chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '\'')).collect();
    if name.trim().is_empty() { address.clone() } else { format!("{} <{address}>", name.trim()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_about_someone_else_gives_no_address() {
        for (fact, name, expected) in [
            ("Kim's email is", "Kim", true),
            ("My landlord’s work address is", "my landlord", true),
            ("Kim's landlord is at", "Kim's landlord", true),
            ("Kim's landlord is at", "Kim", false),
            ("My sister's boss's email is", "my sister", false),
        ] {
            assert_eq!(is_about(fact, &name_words(name)), expected, "{fact}: {name}");
        }
    }
}
