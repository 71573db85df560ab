//! The threads in the inbox whose last word is someone else's.

use std::collections::HashSet;

use ember_protocol::{Outcome, Result};
use serde::{Deserialize, Serialize};

use super::imap::{Depth, Folder, Mailbox};
use super::letter::Letter;
use super::people::addresses_in;
use super::received::Received;
use super::reply::answer_to;
use crate::Context;
use crate::documents::split;

/// How many of the newest mails are looked at: in the inbox, and among those that the user sent.
pub(super) const MOST_MAILS: (usize, usize) = (50, 300);
/// People ask early in a mail, and a thread is read for its latest turns.
const MAIL_CHARS: usize = 1_500;
const MOST_TURNS: usize = 3;

/// What others wrote in one thread since the user last did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    pub sender: String,
    pub subject: String,
    /// Their own words, the oldest first.
    pub text: String,
    /// A reply to its latest mail, with no body yet.
    pub reply: Letter,
}

impl Thread {
    /// The threads that a search for unanswered mail found.
    pub fn all_in(outcome: &Outcome) -> Vec<Self> {
        let threads = outcome.subject.as_ref().map(|subject| Vec::deserialize(&subject["threads"]));
        threads.and_then(Result::ok).unwrap_or_default()
    }

    /// `mails` has the newest first, and one at least.
    pub(super) fn of(mails: &[Received], cx: &Context) -> Self {
        let start = |mail: &Received| split(&mail.own_words(), MAIL_CHARS).next().unwrap_or_default().to_owned();
        Self {
            sender: mails[0].sender().into(),
            subject: mails[0].subject.clone(),
            text: mails.iter().take(MOST_TURNS).rev().map(start).collect::<Vec<_>>().join("\n\n"),
            reply: answer_to(&mails[0], false, cx),
        }
    }
}

/// The unanswered threads among the mails that meet some criteria, the newest first, and how many such mails there are.
pub(super) async fn unanswered(
    mailbox: &mut Mailbox,
    criteria: &str,
    cx: &Context,
) -> Result<(Vec<Vec<Received>>, usize)> {
    let inbox = mailbox.search(Folder::Inbox, criteria, MOST_MAILS.0, Depth::Start).await?;
    // Not every mail program sets the flag, and Ember never changes the inbox.
    let sent = mailbox.search(Folder::Sent, "UNDELETED", MOST_MAILS.1, Depth::Headers).await?.newest;
    Ok((threads(inbox.newest, &sent, &cx.state.settings.get().mail.address), inbox.count))
}

fn threads(inbox: Vec<Received>, sent: &[Received], own_address: &str) -> Vec<Vec<Received>> {
    let own = addresses_in(own_address);
    let is_own =
        |mail: &Received| mail.from.iter().any(|one| own.iter().any(|own| own.eq_ignore_ascii_case(&one.address)));
    let answers = sent.iter().chain(inbox.iter().filter(|mail| mail.is_answered || is_own(mail)));
    let answered: HashSet<String> = answers.flat_map(|mail| mail.references.clone()).collect();
    let mut threads: Vec<Vec<Received>> = Vec::new();
    for mail in inbox {
        if mail.is_answered || mail.is_automatic || is_own(&mail) || answered.contains(&mail.id) {
            continue;
        }
        match threads.iter_mut().find(|thread| thread.iter().any(|later| later.references.contains(&mail.id))) {
            Some(thread) => thread.push(mail),
            None => threads.push(vec![mail]),
        }
    }
    threads
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mail(id: &str, from: &str, header: &str) -> Received {
        Received::parse(format!("Message-ID: <{id}>\r\nFrom: {from}\r\n{header}\r\n\r\nWell?").as_bytes()).unwrap()
    }

    #[test]
    fn a_thread_waits_from_the_users_last_word_in_it() {
        let inbox = vec![
            mail("a3", "al@example.com", "References: <a1> <mine> <a2>"),
            mail("news", "shop@example.com", "List-Unsubscribe: <mailto:off@example.com>"),
            mail("away", "cy@example.com", "Auto-Submitted: auto-replied"),
            mail("a2", "al@example.com", "In-Reply-To: <mine>"),
            mail("b1", "bo@example.com", "Auto-Submitted: no"),
            Received { is_answered: true, ..mail("c2", "cy@example.com", "References: <c1>") },
            mail("c1", "cy@example.com", "Subject: c"),
            mail("note", "Me@example.com", "Subject: to myself"),
            mail("a1", "al@example.com", "Subject: a"),
        ];
        let threads = threads(inbox, &[mail("mine", "me@example.com", "In-Reply-To: <a1>")], "me@example.com");
        let ids: Vec<Vec<&str>> = threads.iter().map(|mails| mails.iter().map(|mail| &*mail.id).collect()).collect();
        assert_eq!(ids, [vec!["a3", "a2"], vec!["b1"]]);
    }
}
