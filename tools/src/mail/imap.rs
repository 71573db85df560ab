//! The mailbox over IMAP. Folders are opened read-only and bodies are peeked at, so nothing gets marked read.

use async_imap::error::Error as ImapError;
use async_imap::imap_proto::{AttributeValue, MailboxDatum, NameAttribute, Response, Status};
use async_imap::{Client, Session};
use ember_protocol::{Error, Result};

use super::account::{self, Protocol, Security, Server, Stream, TIMEOUT};
use super::received::Received;
use crate::Context;

pub(super) const INBOX: &str = "INBOX";

/// A mail's text comes before its attachments, so this much of every mail is enough for that.
const START_BYTES: usize = 200_000;

/// Providers take 25 MB of attachments, which is this much once they are encoded.
const WHOLE_BYTES: usize = 36_000_000;

/// How many of the newest long mails are fetched whole, for their attachments.
const MAX_WHOLE: usize = 3;

/// Ends the line that announces a literal. No other part of a command holds it.
const BEFORE_LITERAL: &str = "\r\n";

/// A session that is encrypted and signed in.
pub(super) struct Mailbox {
    session: Session<Stream>,
    server: Server,
}

/// A folder by what it is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Folder {
    Inbox,
    Sent,
    Archive,
}

/// How much of each mail to fetch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Headers,
    /// Its text, and its attachments only if they are small.
    Start,
    Text,
}

/// The newest matches of a search, and how many there are in all.
#[derive(Default)]
pub(super) struct Matches {
    pub newest: Vec<Received>,
    pub count: usize,
}

impl Mailbox {
    pub async fn open(cx: &Context) -> Result<Self> {
        let (server, password) = (Server::configured(Protocol::Imap, cx)?, account::password(cx)?);
        let mut client = Client::new(server.connect(cx).await?);
        server.within(client.read_response()).await?.ok_or_else(|| server.failure("it hung up"))?;
        if server.security == Security::StartTls {
            server.within(client.run_command_and_check_ok("STARTTLS", None)).await.map_err(|_| server.unencrypted())?;
            client = Client::new(server.encrypt(client.into_inner(), cx).await?);
        }
        match server.within(async { Ok::<_, Error>(client.login(&server.user, password).await) }).await? {
            Ok(session) => Ok(Self { session, server }),
            Err((ImapError::No(_) | ImapError::Validate(_), _)) => Err(server.refused_sign_in()),
            Err((error, _)) => Err(server.failure(&error.to_string())),
        }
    }

    /// Opens a folder read-only, and returns how many mails it holds.
    pub async fn examine(&mut self, folder: &str) -> Result<u32> {
        Ok(self.server.within(self.session.examine(folder)).await?.exists)
    }

    /// Searches a folder. One that the account doesn't have holds nothing.
    pub async fn search(&mut self, folder: Folder, criteria: &str, limit: usize, depth: Depth) -> Result<Matches> {
        let Some(name) = self.name_of(folder).await? else { return Ok(Matches::default()) };
        self.examine(&name).await?;
        let charset = if criteria.is_ascii() { "" } else { "CHARSET UTF-8 " };
        let found = |response: &Response| match response {
            Response::MailboxData(MailboxDatum::Search(ids)) => Some(ids.clone()),
            _ => None,
        };
        let mut ids = self.command(&format!("UID SEARCH {charset}{criteria}"), found).await?.concat();
        ids.sort_unstable_by_key(|&id| std::cmp::Reverse(id));
        if ids.is_empty() {
            return Ok(Matches::default());
        }
        let set = ids.iter().take(limit).map(u32::to_string).collect::<Vec<_>>().join(",");
        let mut mails = match depth {
            Depth::Headers => self.fetch(&set, None).await?,
            Depth::Start | Depth::Text => self.fetch(&set, Some(START_BYTES)).await?,
        };
        mails.sort_by_key(|(id, _)| std::cmp::Reverse(*id));
        for (id, mail) in mails.iter_mut().filter(|(_, mail)| mail.is_cut && depth == Depth::Text).take(MAX_WHOLE) {
            // On a slow line this may time out. The starts are in hand, and are marked as cut.
            let Ok(mut whole) = self.fetch(&id.to_string(), Some(WHOLE_BYTES)).await else { break };
            if let Some((_, whole)) = whole.pop() {
                *mail = whole;
            }
        }
        Ok(Matches { newest: mails.into_iter().map(|(_, mail)| mail).collect(), count: ids.len() })
    }

    /// Fetches up to so many bytes of each mail, or else its header.
    async fn fetch(&mut self, set: &str, bytes: Option<usize>) -> Result<Vec<(u32, Received)>> {
        let part = bytes.map_or_else(|| "[HEADER]".to_owned(), |bytes| format!("[]<0.{bytes}>"));
        let command = format!("UID FETCH {set} (UID FLAGS BODY.PEEK{part})");
        self.command(&command, |response| fetched(response, bytes)).await
    }

    /// Files a copy of a sent mail, unless the provider already has.
    pub async fn file_as_sent(&mut self, message_id: &str, mail: &[u8]) -> Result<()> {
        let criteria = format!("HEADER Message-ID {}", string(message_id));
        // Where the server won't say, two copies are better than none.
        if let Some(folder) = self.name_of(Folder::Sent).await?
            && !self.search(Folder::Sent, &criteria, 1, Depth::Headers).await.is_ok_and(|filed| filed.count > 0)
        {
            self.server.within(self.session.append(folder, Some("(\\Seen)"), None, mail)).await?;
        }
        Ok(())
    }

    pub async fn close(mut self) {
        // Nothing depends on the goodbye.
        let _ = tokio::time::timeout(TIMEOUT / 10, self.session.logout()).await;
    }

    async fn name_of(&mut self, folder: Folder) -> Result<Option<String>> {
        let (marks, usual): (&[NameAttribute], &[&str]) = match folder {
            Folder::Inbox => return Ok(Some(INBOX.into())),
            Folder::Sent => (&[NameAttribute::Sent], &["Sent", "Sent Items", "Sent Messages", "INBOX.Sent"]),
            Folder::Archive => (&[NameAttribute::All, NameAttribute::Archive], &["Archive", "INBOX.Archive"]),
        };
        let listed = |response: &Response| match response {
            Response::MailboxData(MailboxDatum::List(folder)) => Some(folder.clone().into_owned()),
            _ => None,
        };
        let all = self.command("LIST \"\" *", listed).await?;
        let marked = all.iter().find(|folder| folder.name_attributes.iter().any(|mark| marks.contains(mark)));
        let folder = marked.or_else(|| all.iter().find(|folder| usual.contains(&&*folder.name)));
        Ok(folder.map(|folder| folder.name.to_string()))
    }

    /// Runs a command, and returns what `pick` takes from the responses.
    ///
    /// The library's own search, fetch and list take a refusal or a lost connection for an empty answer, and don't
    /// wait for leave to send a literal, which a server without LITERAL+ insists on.
    async fn command<T>(&mut self, command: &str, pick: impl Fn(&Response) -> Option<T>) -> Result<Vec<T>> {
        let session = &mut self.session;
        let exchange = async move {
            let (mut lines, mut picked) = (command.split(BEFORE_LITERAL), Vec::new());
            let own_tag = session.run_command(lines.next().unwrap_or_default()).await?;
            loop {
                let response = session.read_response().await?.ok_or(ImapError::ConnectionLost)?;
                match response.parsed() {
                    Response::Continue(_) => session.run_command_untagged(lines.next().unwrap_or_default()).await?,
                    Response::Done { tag, status, outcome } if *tag == own_tag => {
                        let reason = outcome.information.as_deref().unwrap_or("no reason given").to_owned();
                        return Ok::<_, ImapError>(if *status == Status::Ok { Ok(picked) } else { Err(reason) });
                    }
                    other => picked.extend(pick(other)),
                }
            }
        };
        self.server.within(exchange).await?.map_err(|reason| self.server.refused_search(&reason))
    }
}

/// The mail in a response, with its id.
fn fetched(response: &Response, limit: Option<usize>) -> Option<(u32, Received)> {
    let Response::Fetch(_, attributes) = response else { return None };
    let (mut id, mut flags, mut sent) = (0, &[][..], None);
    for attribute in attributes {
        match attribute {
            AttributeValue::Uid(uid) => id = *uid,
            AttributeValue::Flags(set) => flags = set,
            AttributeValue::BodySection { data: Some(bytes), .. } => sent = Some(bytes),
            _ => {}
        }
    }
    let sent = sent?;
    let is_cut = limit.is_some_and(|limit| sent.len() >= limit);
    let has = |name: &str| flags.iter().any(|flag| flag.eq_ignore_ascii_case(name));
    Some((id, Received { is_unread: !has("\\Seen"), is_answered: has("\\Answered"), is_cut, ..Received::parse(sent)? }))
}

/// Text as one IMAP string, which nothing in it can end.
pub(super) fn string(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.is_ascii() {
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        format!("{{{}}}{BEFORE_LITERAL}{text}", text.len())
    }
}
