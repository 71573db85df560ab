//! The start of an answer to a received mail.

use ember_protocol::{Labels, Result};

use super::imap::{Depth, Folder, Mailbox, string};
use super::letter::Letter;
use super::people::{addresses_in, is_called, written};
use super::received::Received;
use crate::Context;

/// The most earlier mails that an answer refers to.
const MOST_REFERENCES: usize = 20;

/// A letter with no body in the thread of a mail, and that mail's labels.
///
/// The mail is the one with the id `shown`, unless `sender` didn't write that, and else the sender's latest.
pub async fn reply(
    shown: Option<&str>,
    sender: Option<&str>,
    to_all: bool,
    cx: &Context,
) -> Result<Option<(Letter, Labels)>> {
    let Some(mail) = find(shown, sender, cx).await? else { return Ok(None) };
    Ok(Some((answer_to(&mail, to_all, cx), Labels::private().with(&mail.labels()))))
}

pub(super) fn answer_to(mail: &Received, to_all: bool, cx: &Context) -> Letter {
    let settings = cx.state.settings.get();
    let own = addresses_in(&settings.mail.address);
    let others = mail.to.iter().filter(|one| to_all && !own.iter().any(|own| own.eq_ignore_ascii_case(&one.address)));
    let is_marked = mail.subject.to_lowercase().starts_with("re:");
    let earlier = &mail.references[mail.references.len().saturating_sub(MOST_REFERENCES)..];
    Letter {
        to: if mail.reply_to.is_empty() { &mail.from } else { &mail.reply_to }.iter().map(written).collect(),
        cc: others.map(written).collect(),
        subject: format!("{}{}", if is_marked { "" } else { "Re: " }, mail.subject),
        thread: [earlier, std::slice::from_ref(&mail.id)].concat(),
        ..Letter::default()
    }
}

async fn find(shown: Option<&str>, sender: Option<&str>, cx: &Context) -> Result<Option<Received>> {
    let by_id = shown.map(|id| format!("HEADER Message-ID {}", string(id)));
    let by_sender = sender.map(|name| format!("FROM {}", string(name)));
    let is_theirs = |mail: &Received| sender.is_none_or(|name| mail.from.iter().any(|one| is_called(one, name)));
    let mut mailbox = Mailbox::open(cx).await?;
    let mut found = None;
    for criteria in [by_id, by_sender].into_iter().flatten() {
        found = mailbox.search(Folder::Inbox, &criteria, 20, Depth::Headers).await?.newest.into_iter().find(is_theirs);
        if found.is_some() {
            break;
        }
    }
    mailbox.close().await;
    Ok(found)
}
