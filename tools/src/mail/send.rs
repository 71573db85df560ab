//! `mail.send`: sends a mail after the dialog, or keeps it as a draft.

use async_trait::async_trait;
use ember_guard::Approved;
use ember_protocol::{Effect, Error, Labels, Language, Outcome, Proposal, Result, ToolName};
use ember_state::connections::Correspondent;
use serde_json::{Value, json};

use super::account::{self, Protocol, Server, TIMEOUT};
use super::imap::Mailbox;
use super::letter::Letter;
use super::says;
use super::smtp::{Outbox, Unsent};
use crate::{Context, Tool, schema_of};

pub(super) struct SendMail;

#[async_trait]
impl Tool for SendMail {
    fn name(&self) -> &str {
        ToolName::MailSend.as_str()
    }

    fn description(&self) -> &str {
        "Sends an email."
    }

    fn parameters(&self) -> Value {
        schema_of::<Letter>()
    }

    async fn propose(&self, value: &Value, cx: &Context) -> Result<Proposal> {
        let letter = Letter::read(value, cx)?;
        let (to, detail) = (addresses(&letter)?, letter.describe());
        if letter.keep {
            let summary = format!("Draft a mail to {to}");
            return Ok(Proposal { detail, button: "Keep".into(), ..Proposal::new(Effect::InternalWrite, summary) });
        }
        let server = Server::configured(Protocol::Smtp, cx)?;
        let target = format!("{} {} {}", account::sender(cx)?, server.host, letter.enclosures(cx)?.fingerprint());
        Ok(Proposal {
            detail,
            target,
            button: "Send".into(),
            ..Proposal::new(Effect::Irreversible, format!("Send a mail to {to}"))
        })
    }

    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome> {
        let letter = Letter::read(call.arguments(), cx)?;
        let to = addresses(&letter)?;
        if letter.keep {
            let before = stored(letter.draft.as_deref(), cx)?;
            let id = letter.save(cx)?;
            let undo = json!({ "draft": id, "before": before, "after": stored(Some(&id), cx)? });
            let quoted = letter.body.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n");
            let text = format!("{}\n\n{quoted}", says::drafted(cx.language, to, &letter.subject));
            return Ok(Outcome { text, labels: letter.labels(), undo: Some(undo), ..Outcome::default() });
        }
        let caveats = deliver(&letter, cx).await.map_err(|error| match letter.save(cx) {
            Ok(_) => Error { message: format!("{error} {}", says::kept(Language::English)), ..error },
            Err(_) => error,
        })?;
        // The subject of a reply is the other side's words, and an event's title may be.
        let text = if letter.invitation.is_some() {
            says::sent_invitation(cx.language, to)
        } else if letter.thread.is_empty() {
            says::sent(cx.language, &letter.subject, to)
        } else {
            says::sent_reply(cx.language, to)
        };
        Ok(Outcome { text, labels: Labels::private(), caveats, ..Outcome::default() })
    }

    async fn undo(&self, record: &Value, cx: &Context) -> Result<String> {
        let id = record["draft"].as_str().unwrap_or_default();
        if stored(Some(id), cx)? != record["after"] {
            return Err(Error::conflict("That draft has been changed, sent or thrown away since."));
        }
        if record["before"].is_null() {
            cx.state.store.delete_draft(id)?;
            return Ok(says::threw_away(cx.language));
        }
        cx.state.store.save_draft(id, None, &record["before"])?;
        Ok(says::put_back(cx.language))
    }

    async fn denied(&self, value: &Value, cx: &Context) -> Result<Option<String>> {
        match Letter::read(value, cx) {
            Ok(letter) if !letter.keep => letter.save(cx).map(|_| Some(says::kept(cx.language))),
            _ => Ok(None),
        }
    }
}

fn addresses(letter: &Letter) -> Result<String> {
    Ok(letter.recipients()?.iter().map(|one| one.email.to_string()).collect::<Vec<_>>().join(", "))
}

fn stored(draft: Option<&str>, cx: &Context) -> Result<Value> {
    let found = cx.state.store.drafts()?.into_iter().find(|(id, _)| Some(id.as_str()) == draft);
    Ok(found.map(|(_, arguments)| arguments).unwrap_or_default())
}

/// Sends it. What fails after that is a caveat, never an error: an error would invite sending it again.
async fn deliver(letter: &Letter, cx: &Context) -> Result<Vec<String>> {
    let server = Server::configured(Protocol::Smtp, cx)?;
    let (id, message) = letter.message(letter.enclosures(cx)?, cx)?;
    let (recipients, bytes) = (letter.recipients()?, message.formatted());
    let outbox = Outbox::open(&server, cx).await?;
    cx.net.outward(cx.run.as_ref(), &format!("Handed a mail to {}", server.host), &letter.describe())?;
    outbox.send(message.envelope(), &bytes).await.map_err(|unsent| match unsent {
        Unsent::Refused(why) => Error::failed(format!("{} refused the mail, and nobody got it ({why}).", server.host)),
        Unsent::Unknown => Error::failed(format!(
            "The connection to {} broke, and I don't know whether the mail went. Check before you send it again.",
            server.host
        )),
    })?;

    let mut caveats = Vec::new();
    let remember = || {
        // A mail that failed and was dictated again must not stay behind as a draft, to be sent a second time.
        cx.state.store.delete_draft(&letter.draft_id())?;
        recipients.iter().try_for_each(|one| {
            // The name on a mail that is answered was chosen by its sender.
            let name = one.name.clone().filter(|_| letter.thread.is_empty()).unwrap_or_default();
            cx.state.store.add_correspondent(&Correspondent { name, address: one.email.to_string() })
        })
    };
    caveats.extend(remember().err().map(|error| format!("The mail went, but I couldn't make a note of it. {error}")));
    let file = async {
        let mut mailbox = Mailbox::open(cx).await?;
        mailbox.file_as_sent(&id, &bytes).await?;
        mailbox.close().await;
        Ok::<_, Error>(())
    };
    if !cx.state.settings.get().mail.imap_url.is_empty()
        && !matches!(tokio::time::timeout(TIMEOUT, file).await, Ok(Ok(())))
    {
        caveats.push(says::not_filed(cx.language));
    }
    Ok(caveats)
}
