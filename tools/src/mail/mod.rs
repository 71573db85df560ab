//! Mail: searching over IMAP without marking anything read, and sending over SMTP exactly once.

mod account;
mod imap;
mod invitation;
mod letter;
mod opened;
mod people;
mod received;
mod reply;
mod says;
mod search;
mod send;
mod smtp;
mod threads;

use std::sync::Arc;

use ember_protocol::{Draft, Error, Result};
use ember_state::State;

pub(crate) use account::bare_address;
pub use invitation::invitation;
pub use letter::Letter;
pub use people::{addresses_in, known_as, written};
pub use reply::reply;
pub use search::Query;
pub use threads::Thread;

use crate::local::count;
use crate::{Context, Tool, arguments};
use account::{Protocol, Server};

/// The mail tools.
pub(crate) fn tools() -> Vec<Arc<dyn Tool>> {
    vec![Arc::new(search::Search), Arc::new(send::SendMail)]
}

/// Signs in to the servers that are set up, sends nothing, and says what it found.
pub async fn test(cx: &Context) -> Result<String> {
    let mail = cx.state.settings.get().mail.clone();
    let mut found = Vec::new();
    if !mail.imap_url.is_empty() {
        let mut mailbox = imap::Mailbox::open(cx).await?;
        let held = mailbox.examine(imap::INBOX).await?;
        mailbox.close().await;
        found.push(format!("Reading works: the inbox holds {}.", count(held as usize, "message")));
    }
    if !mail.smtp_url.is_empty() {
        account::sender(cx)?;
        smtp::Outbox::open(&Server::configured(Protocol::Smtp, cx)?, cx).await?.close().await;
        found.push("Sending works.".into());
    }
    if found.is_empty() {
        return Err(Error::unavailable(
            "Mail isn't set up. Give your address and servers in Settings, under Connections.",
        ));
    }
    Ok(found.join(" "))
}

/// The mails that were written and not sent, the newest first.
pub fn drafts(state: &State) -> Result<Vec<Draft>> {
    let drafts = state.store.drafts()?.into_iter().map(|(draft, stored)| {
        let Letter { to, subject, body, .. } = arguments(&stored)?;
        Ok(Draft { draft, to, subject, body })
    });
    drafts.collect()
}

/// The newest draft, or the newest to someone, as the letter that sends it.
pub fn newest_draft(recipient: Option<&str>, state: &State) -> Result<Option<Letter>> {
    for (id, stored) in state.store.drafts()? {
        let letter = Letter { draft: Some(id), ..arguments(&stored)? };
        if recipient.is_none_or(|name| letter.to.iter().any(|header| people::names(header, name))) {
            return Ok(Some(letter));
        }
    }
    Ok(None)
}

/// Fails unless mail can be read. That it isn't set up is said in the user's language.
pub fn require_reading(cx: &Context) -> Result<()> {
    Server::configured(Protocol::Imap, cx).map(drop)
}

/// Fails unless mail can be sent. That it isn't set up is said in the user's language.
pub fn require_sending(cx: &Context) -> Result<()> {
    Server::configured(Protocol::Smtp, cx)?;
    account::sender(cx).map(drop)
}

/// The user's own address.
pub fn own_address(cx: &Context) -> Result<String> {
    Ok(account::sender(cx)?.email.to_string())
}
