//! A mail to be sent: the arguments of `mail.send`, checked and made into a message.

use std::io::Read;
use std::path::{Path, PathBuf};

use ember_protocol::{Error, EventId, Labels, Result, RunId};
use lettre::Message;
use lettre::message::header::ContentType;
use lettre::message::{Attachment, Mailbox, MultiPart, SinglePart};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::account;
use super::people::addresses_in;
use crate::{Context, arguments};

/// What providers take, before encoding makes it a third larger.
const MAX_ATTACHED_BYTES: u64 = 25_000_000;

/// The arguments of `mail.send`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["to", "subject", "body"]))]
pub struct Letter {
    /// Mail addresses. Never guess one
    pub to: Vec<String>,
    /// Mail addresses
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cc: Vec<String>,
    pub subject: String,
    pub body: String,
    /// Paths of files
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attach: Vec<PathBuf>,
    /// The ids of the mails that it answers, the latest last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub thread: Vec<String>,
    /// The event that it invites its recipients to.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub invitation: Option<EventId>,
    /// The draft that it continues.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub draft: Option<String>,
    /// Keep it as a draft, and don't send it
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keep: bool,
}

/// What goes with a letter, as it is now.
pub(super) struct Enclosures {
    files: Vec<(String, Vec<u8>)>,
    invitation: Option<String>,
}

impl Letter {
    /// The labels of a letter that Ember keeps. A reply's subject and addresses are the other side's words.
    pub fn labels(&self) -> Labels {
        if self.thread.is_empty() {
            return Labels::private();
        }
        let senders: Vec<&str> = self.to.iter().flat_map(|header| addresses_in(header)).collect();
        Labels::private().with(&Labels::untrusted(format!("a mail from {}", senders.join(", "))))
    }

    /// Reads a call's arguments. What a draft has and they lack, such as its thread, is kept.
    pub(super) fn read(value: &Value, cx: &Context) -> Result<Self> {
        let mut letter: Self = arguments(value)?;
        if let Some(id) = &letter.draft {
            let stored = cx.state.store.drafts()?.into_iter().find(|(stored, _)| stored == id);
            let (_, mut merged) = stored.ok_or_else(|| Error::not_found("That draft has been sent or thrown away."))?;
            if let (Some(merged), Some(given)) = (merged.as_object_mut(), value.as_object()) {
                merged.extend(given.clone());
            }
            letter = arguments(&merged)?;
        }
        letter.subject = letter.subject.replace(char::is_control, " ");
        let is_id = |id: &String| id.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte));
        letter.thread.retain(|id| !id.is_empty() && is_id(id));
        Ok(letter)
    }

    /// Keeps it as a draft, and returns the draft's id. Keeping the same mail twice makes one draft.
    pub(super) fn save(&self, cx: &Context) -> Result<String> {
        let id = self.draft_id();
        cx.state.store.save_draft(&id, cx.run.as_ref(), &self.stored())?;
        Ok(id)
    }

    /// The draft that it continues, or else the one that the same mail would have been kept as.
    pub(super) fn draft_id(&self) -> String {
        self.draft.clone().unwrap_or_else(|| hex::encode(&Sha256::digest(self.stored().to_string())[..6]))
    }

    fn stored(&self) -> Value {
        serde_json::json!(Self { draft: None, keep: false, ..self.clone() })
    }

    /// Everyone who would get it.
    pub(super) fn recipients(&self) -> Result<Vec<Mailbox>> {
        if self.to.is_empty() {
            return Err(Error::bad_input("The mail has no recipient. Say whom it is for."));
        }
        self.to.iter().chain(&self.cc).map(|typed| mailbox(typed)).collect()
    }

    /// The whole of it, for the dialog and the audit log.
    pub(super) fn describe(&self) -> String {
        let files: Vec<String> = self.attach.iter().map(|path| path.display().to_string()).collect();
        let invitation = if self.invitation.is_some() { "the event, as a calendar file" } else { "" };
        let fields = [
            ("To", self.to.join(", ")),
            ("Cc", self.cc.join(", ")),
            ("Subject", self.subject.clone()),
            ("Attached", files.join(", ")),
            ("Invitation", invitation.into()),
        ];
        let lines =
            fields.iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name}: {value}\n"));
        format!("{}\n{}", lines.collect::<String>(), self.body)
    }

    pub(super) fn enclosures(&self, cx: &Context) -> Result<Enclosures> {
        let mut room = MAX_ATTACHED_BYTES;
        let mut files = Vec::new();
        for path in &self.attach {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let bytes = attachment(path, room + 1, cx)?;
            room = room.checked_sub(bytes.len() as u64).ok_or_else(|| {
                Error::bad_input(format!(
                    "With {name}, the attachments are over the limit of 25 MB. Send a link instead."
                ))
            })?;
            let text = ember_state::files::decode(&bytes[..bytes.len().min(1_000_000)]);
            if let Some(kind) = ember_guard::credentials::find(&text).filter(|_| !text.contains('\0')) {
                return Err(Error::refused(format!("{name} holds what looks like {kind}, so I won't send it.")));
            }
            files.push((name, bytes));
        }
        let calendar_file = |event| super::invitation::calendar_file(event, &self.recipients()?, cx);
        let invitation = self.invitation.as_ref().map(calendar_file).transpose()?;
        Ok(Enclosures { files, invitation })
    }

    /// The message, with its id.
    pub(super) fn message(&self, enclosures: Enclosures, cx: &Context) -> Result<(String, Message)> {
        let (sender, bracketed) = (account::sender(cx)?, |id: &String| format!("<{id}>"));
        let id = format!("<{}{}@{}>", RunId::random(), RunId::random(), sender.email.domain());
        let mut builder = Message::builder()
            .message_id(Some(id.clone()))
            .date(cx.state.clock.now().into())
            .from(sender)
            .subject(&self.subject);
        for typed in &self.to {
            builder = builder.to(mailbox(typed)?);
        }
        for typed in &self.cc {
            builder = builder.cc(mailbox(typed)?);
        }
        if let Some(answered) = self.thread.last() {
            let references: Vec<String> = self.thread.iter().map(bracketed).collect();
            builder = builder.in_reply_to(bracketed(answered)).references(references.join(" "));
        }
        let text = SinglePart::plain(self.body.clone());
        let built = if enclosures.files.is_empty() && enclosures.invitation.is_none() {
            builder.singlepart(text)
        } else {
            let mut parts = match enclosures.invitation {
                Some(invitation) => {
                    let kind = content_type("text/calendar; method=REQUEST; charset=utf-8");
                    let both = MultiPart::alternative()
                        .singlepart(text)
                        .singlepart(SinglePart::builder().header(kind).body(invitation));
                    MultiPart::mixed().multipart(both)
                }
                None => MultiPart::mixed().singlepart(text),
            };
            for (name, bytes) in enclosures.files {
                let kind = content_type(media_type(&name));
                parts = parts.singlepart(Attachment::new(name).body(bytes, kind));
            }
            builder.multipart(parts)
        };
        Ok((id, built.map_err(|error| Error::bad_input(format!("The mail can't be put together: {error}.")))?))
    }
}

impl Enclosures {
    /// Changes when a file or the event does, so that an approval lapses.
    pub(super) fn fingerprint(&self) -> String {
        let event = self.invitation.iter().flat_map(|ics| ics.lines()).filter(|line| !line.starts_with("DTSTAMP"));
        let parts = self.files.iter().map(|(_, bytes)| &bytes[..]).chain(event.map(str::as_bytes));
        hex::encode(parts.fold(Sha256::new(), |hash, part| hash.chain_update(Sha256::digest(part))).finalize())
    }
}

fn mailbox(typed: &str) -> Result<Mailbox> {
    let parsed = typed.trim().parse().ok().filter(|_| !typed.contains(char::is_control));
    parsed.ok_or_else(|| Error::bad_input(format!("{typed:?} isn't a mail address. Give it as name@example.com.")))
}

/// A file that the user attached to the conversation, or one in a granted folder.
fn attachment(path: &Path, limit: u64, cx: &Context) -> Result<Vec<u8>> {
    let failed = |error| Error::io(format_args!("attach {}", path.display()), &error);
    let real = path.canonicalize().map_err(failed)?;
    let is_within = |allowed: &PathBuf| allowed.canonicalize().is_ok_and(|allowed| real.starts_with(allowed));
    let is_allowed = cx.attachments.iter().chain(&cx.state.settings.get().folders).any(is_within);
    if !is_allowed || !real.is_file() || is_within(&cx.state.home.root().to_owned()) {
        return Err(Error::refused(format!(
            "{} isn't a file in a granted folder. Attach it to your message, or grant its folder.",
            path.display()
        )));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(&real).and_then(|file| file.take(limit).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

fn content_type(name: &str) -> ContentType {
    ContentType::parse(name).unwrap_or(ContentType::TEXT_PLAIN)
}

/// The kinds that mail programs preview. They go by the name for any other.
fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "pdf" => "application/pdf",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        _ => "application/octet-stream",
    }
}
