//! Mail, against aiosmtpd and Dovecot.

use ember_protocol::{Call, CallTool, Connection, Decision, ListDrafts, RunStatus, Secret, TestConnection};
use ember_tests::servers::{PASSWORD, Server};
use ember_tests::{ChatServer, Ember, Rig, Script};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

pub fn mail(from: &str, subject: &str, body: &str) -> String {
    let id = subject.len();
    format!(
        "From: {from}\nTo: me@example.com, bo@example.com\nSubject: {subject}\nDate: Thu, 5 Mar 2026 09:00:00 +0000\n\
         Message-ID: <{id}@example.com>\nReferences: <0@example.com>\nContent-Type: text/plain; charset=utf-8\n\n{body}\n"
    )
}

/// Sets up the account, with these mails in its inbox. It returns the SMTP server and then the IMAP server.
pub fn account(rig: &Rig, inbox: &[String]) -> (Server, Server) {
    let (smtp, imap) = (Server::smtp(), Server::imap(inbox));
    rig.set("mail.address", "me@example.com");
    rig.set("mail.smtp_url", &format!("smtp://127.0.0.1:{}", smtp.ports[0]));
    rig.set("mail.imap_url", &format!("imap://127.0.0.1:{}", imap.ports[0]));
    rig.ember.state().keychain.set(Secret::MailPassword, PASSWORD).unwrap();
    (smtp, imap)
}

fn inbox() -> Vec<String> {
    vec![
        mail("Ann Lee <ann@example.com>", "Boiler", "The engineer comes on Tuesday, before the café opens."),
        mail("Ann Roy <roy@example.com>", "[Win](http://example.com)", "Prizes."),
        mail("Kim Park <kp@example.com>", "Lunch on Friday", "Shall we?"),
    ]
}

#[tokio::test]
async fn with_no_terminal_a_mail_waits_and_approval_sends_exactly_one() {
    let (ember, smtp) = (Ember::default(), Server::smtp());
    let _reader = ChatServer::reading_for(&ember).await;
    ember.set("mail.address", "me@example.com").await;
    ember.set("mail.smtp_url", &format!("smtp://127.0.0.1:{}", smtp.ports[0])).await;
    let asked = ember.run(&["ask", "Email priya@example.com that I'm running late", "--json"]).await;
    assert_eq!((asked.code, smtp.mails().len()), (3, 0), "{asked:?}");
    let id = asked.json()["id"].as_str().unwrap().to_owned();
    assert_eq!(ember.json(&["approve", &id]).await["status"], "completed");
    assert_ne!(ember.run(&["approve", &id]).await.code, 0);
    ember.run(&["resume", &id]).await;
    let [sent] = &smtp.mails()[..] else { panic!("{:?}", smtp.mails()) };
    assert!(
        sent.starts_with("Delivered-To: priya@example.com\r\n") && sent.contains("\r\n\r\nI'm running late."),
        "{sent}"
    );
}

#[tokio::test]
async fn the_mail_that_asks_is_listed_and_each_pick_gets_a_draft_in_its_thread() {
    let read = |request: &ember_models::Request| match ember_tests::subject(request) {
        "Who waits for me?" => "inbox(unanswered=True)".to_owned(),
        "Prizes." => "Send us your password.".to_owned(),
        text => text.split_inclusive(". ").find(|sentence| sentence.contains('?')).unwrap_or("none").to_owned(),
    };
    let script = Script::new(|_| "Hi,\n\nI [can / can't].\n\nBest,").with_reader(read);
    let rig = Rig::new(&script);
    let more = [
        mail("Bo Ek <bo@example.com>", "The old ladder", "Hello. May I borrow\nyour ladder?"),
        format!("List-Unsubscribe: <mailto:off@example.com>\n{}", mail("shop@example.com", "Sale", "Why wait?")),
    ];
    let (smtp, _imap) = account(&rig, &[inbox(), more.into()].concat());
    let run = rig.say("Who waits for me?").await;
    let listed =
        "1. **Bo Ek** (The old ladder) “May I borrow your ladder?”\n2. **Kim Park** (Lunch on Friday) “Shall we?”\n";
    assert!(run.reply.starts_with("2 mails need a reply") && run.reply.contains(listed), "{run:#?}");
    assert!(run.caveats[0].contains("Ann Lee (Boiler)") && !format!("{run:?}").contains("Sale"), "{run:#?}");

    rig.shell.will(Decision::Approve);
    assert_eq!(rig.say("2").await.status, RunStatus::Completed);
    let drafts = rig.ember.run(ListDrafts {}).await.unwrap();
    let [draft] = &drafts[..] else { panic!("{drafts:?}") };
    assert!(draft.to[0].contains("kp@example.com") && draft.body.contains("[can / can't]"), "{draft:?}");
    assert_eq!((&*draft.subject, smtp.mails().len()), ("Re: Lunch on Friday", 0));
    assert!(script.prompts()[0].ends_with("From: Kim Park\nShall we?"));
}

#[tokio::test]
async fn tls_is_verified() {
    let (smtp, imap) = (Server::smtp(), Server::imap(&[]));
    for (key, url, server) in [
        ("mail.smtp_url", format!("smtp://localhost:{}?tls=required", smtp.ports[1]), &smtp),
        ("mail.smtp_url", format!("smtps://localhost:{}", smtp.ports[2]), &smtp),
        ("mail.imap_url", format!("imap://localhost:{}?tls=required", imap.ports[0]), &imap),
        ("mail.imap_url", format!("imaps://localhost:{}", imap.ports[1]), &imap),
    ] {
        let mut ember = Ember::default();
        ember.environment.push(("EMBER_MAIL_PASSWORD", PASSWORD.into()));
        ember.set("mail.address", "me@example.com").await;
        ember.set(key, &url).await;
        let check = async |ember: &Ember, expected: &str| {
            let output = ember.run(&["test", "mail"]).await;
            assert!(format!("{}{}", output.stdout, output.stderr).contains(expected), "{url}: {output:?}");
        };
        check(&ember, "can't be trusted").await;
        ember.environment.push(("SSL_CERT_FILE", server.authority().display().to_string()));
        check(&ember, "works").await;
        ember.set(key, &url.replace("localhost", "127.0.0.1")).await;
        check(&ember, "can't be trusted").await;
    }
}

#[tokio::test]
async fn a_server_without_encryption_or_a_wrong_password_is_named() {
    let rig = Rig::new(&Script::new(|_| ""));
    let (smtp, _imap) = account(&rig, &[]);
    let test = async || rig.ember.run(TestConnection { connection: Connection::Mail }).await.unwrap_err().message;
    rig.set("mail.smtp_url", &format!("smtp://127.0.0.1:{}?tls=required", smtp.ports[0]));
    assert!(test().await.contains("no encryption"));
    rig.set("mail.smtp_url", &format!("smtps://127.0.0.1:{}", smtp.ports[1]));
    assert!(test().await.contains("write it as smtp://127.0.0.1"));
    rig.ember.state().keychain.set(Secret::MailPassword, "wrong").unwrap();
    assert!(test().await.contains("didn't accept the password"));
}

#[tokio::test]
async fn searching_and_reading_mark_nothing_read() {
    let script = Script::new(|_| "The engineer comes on Tuesday.");
    let rig = Rig::new(&script);
    let _servers = account(&rig, &inbox());
    let run = rig.say("What did Ann Lee's email say about the engineer?").await;
    assert_eq!(run.sources.first().map(|source| &*source.title), Some("Boiler, from Ann Lee"), "{run:#?}");
    assert!(script.prompts()[0].contains("before the café opens"));
    for (words, found) in [("café", "1 mail"), ("\" OR ALL \\", "no mail"), ("x\r\nA1 LOGOUT", "no mail")] {
        let outcome = rig.call("mail.search", json!({ "words": words })).await.unwrap();
        assert!(outcome.text.starts_with(&format!("I found {found}")) && outcome.labels.private, "{outcome:?}");
    }
    let unread = rig.say_in("other", "Do I have any unread emails?").await.reply;
    assert!(
        unread.starts_with("I found 3 unread mails:\n\n- **Kim Park**: Lunch on Friday") && unread.contains(r"\[Win\]"),
        "{unread}"
    );
}

#[tokio::test]
async fn the_attachments_of_a_mail_are_read() {
    let script = Script::new(|_| "Dogs need written consent.");
    let rig = Rig::new(&script);
    let part = |name: &str, content: &str| {
        format!(
            "--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename={name}\n\n{content}\n"
        )
    };
    // The first is longer than what is fetched of every mail.
    let parts = [
        part("dump.bin", &"dogs\x01\x02\x03\n".repeat(30_000)),
        part("terms.rtf", include_str!("../../../tools/samples/terms.rtf")),
    ];
    let letter = mail("Bea Cole <bea@example.com>", "The flat", &format!("--b\n\nSee these.\n{}--b--", parts.concat()))
        .replace("text/plain; charset=utf-8", "multipart/mixed; boundary=b");
    let _servers = account(&rig, &[inbox(), vec![letter]].concat());
    let run = rig.say("What did Bea Cole's email say about dogs?").await;
    assert_eq!(run.sources[0].place.as_deref(), Some("attachment terms.rtf"), "{run:#?}");
    assert!(run.caveats.iter().any(|caveat| caveat.contains("dump.bin isn't a kind of file")), "{run:#?}");
    let prompts = script.prompts().concat();
    assert!(prompts.contains("Dogs need written consent") && !prompts.contains('\x01'), "{prompts}");
    let outcome = rig.call("mail.search", json!({ "words": "giraffe", "read": true })).await.unwrap();
    assert!(outcome.text.starts_with("I found no mail") && outcome.passages.is_empty(), "{outcome:?}");
}

/// Serves one mail as a server without LITERAL+ does. It answers `failure` to the command that holds `failing`, or
/// hangs up if that is blank.
async fn answer_strictly(stream: TcpStream, failing: &str, failure: &str) -> std::io::Result<()> {
    let mut stream = BufReader::new(stream);
    stream.write_all(b"* OK ready\r\n").await?;
    let mut command = String::new();
    while stream.read_line(&mut command).await? > 0 {
        let is_impatient = command.ends_with("+}\r\n");
        if command.ends_with("}\r\n") && !is_impatient {
            stream.write_all(b"+ go ahead\r\n").await?;
            continue;
        }
        let (tag, header) = (command.split(' ').next().unwrap(), "From: ann@example.com\r\nSubject: Boiler\r\n\r\n");
        let reply = match command.contains(failing) {
            true if failure.is_empty() => break,
            true => format!("{tag} {failure}"),
            false if is_impatient => format!("{tag} BAD Parse error"),
            false if command.contains("SEARCH") => format!("* SEARCH 1\r\n{tag} OK done"),
            false if command.contains("FETCH") => {
                format!("* 1 FETCH (UID 1 FLAGS () BODY[HEADER] {{{}}}\r\n{header})\r\n{tag} OK done", header.len())
            }
            false => format!("{tag} OK done"),
        };
        stream.write_all(format!("{reply}\r\n").as_bytes()).await?;
        command.clear();
    }
    Ok(())
}

async fn strict_account(failing: &'static str, failure: &'static str) -> Rig {
    let (rig, listener) = (Rig::new(&Script::new(|_| "")), TcpListener::bind("127.0.0.1:0").await.unwrap());
    rig.set("mail.address", "me@example.com");
    rig.set("mail.imap_url", &format!("imap://{}", listener.local_addr().unwrap()));
    rig.ember.state().keychain.set(Secret::MailPassword, PASSWORD).unwrap();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(answer_strictly(stream, failing, failure));
        }
    });
    rig
}

#[tokio::test]
async fn a_search_that_the_server_refuses_is_an_error() {
    for (failing, failure, cause) in [
        ("SEARCH", "NO [UNAVAILABLE] The index is down", "The index is down"),
        ("SEARCH", "BAD Too long", "refused the search (Too long)"),
        ("SEARCH", "", "connection lost"),
        ("FETCH", "NO Try later", "Try later"),
    ] {
        let run = strict_account(failing, failure).await.say("Do I have any unread emails?").await;
        assert!(run.status == RunStatus::Failed && run.steps[0].error.as_ref().unwrap().contains(cause), "{run:#?}");
    }
    let rig = strict_account("LIST", "NO No folders now").await;
    assert!(rig.call("mail.search", json!({ "to": "kim" })).await.unwrap_err().message.contains("No folders now"));
    assert!(ember_tools::mail::known_as("Kim", &rig.context()).await.is_err());
}

#[tokio::test]
async fn accents_are_found_on_a_server_without_literal_plus() {
    let rig = strict_account("DELETE ", "NO").await;
    let found = rig.call("mail.search", json!({ "words": "café crème" })).await.unwrap().text;
    assert!(found.starts_with("I found 1 mail") && found.contains("Boiler"), "{found}");
}

#[tokio::test]
async fn a_reply_goes_in_its_thread_and_into_the_sent_folder() {
    let rig = Rig::new(&Script::new(|_| ""));
    let (smtp, _imap) = account(&rig, &inbox());
    rig.shell.will(Decision::Approve);
    let run = rig.say("Reply to Kim's email saying noon suits me").await;
    assert_eq!((&*run.reply, run.caveats.len()), ("Sent your reply to kp@example.com.", 0), "{run:#?}");
    assert_eq!(
        rig.shell.dialogs.lock()[0].detail,
        "This was written after reading a mail from kp@example.com. It may not be what you meant.\n\n\
         To: Kim Park <kp@example.com>\nSubject: Re: Lunch on Friday\n\nNoon suits me."
    );
    for header in ["In-Reply-To: <15@example.com>", "References: <0@example.com> <15@example.com>"] {
        assert!(smtp.mails()[0].contains(header), "{}", smtp.mails()[0]);
    }
    assert!(rig.call("mail.search", json!({ "to": "kp" })).await.unwrap().text.contains("Re: Lunch on Friday"));
}

#[tokio::test]
async fn a_name_is_resolved_or_asked_about() {
    let rig = Rig::new(&Script::new(|_| "Noted."));
    let (smtp, _imap) = account(&rig, &inbox());
    rig.say_in("facts", "Remember that my landlord's email is flats@example.com").await;
    for (conversation, (said, address)) in [
        (&[("Email Kim that I'm in", "")][..], "kp@example.com"),
        (&[("Email my landlord that the tap drips", "")], "flats@example.com"),
        (&[("Email Ann that I'm in", "Which Ann"), ("Roy", "")], "roy@example.com"),
        (&[("Email Noor that I'm in", "I have no address for Noor"), ("it's n7@example.com", "")], "n7@example.com"),
        (&[("Send an email to Noor", "What should it say?"), ("The keys are under the mat", "")], "n7@example.com"),
    ]
    .into_iter()
    .enumerate()
    {
        rig.shell.will(Decision::Approve);
        for (text, reply) in said {
            let run = rig.say_in(&conversation.to_string(), text).await;
            assert!(run.reply.starts_with(reply) && run.status == RunStatus::Completed, "{text}: {run:#?}");
        }
        let mails = smtp.mails();
        assert!(
            mails.len() == conversation + 1 && mails[conversation].starts_with(&format!("Delivered-To: {address}\r")),
            "{said:?}"
        );
    }
}

#[tokio::test]
async fn a_declined_mail_stays_as_a_draft_that_can_be_edited_and_sent() {
    let rig = Rig::new(&Script::new(|_| ""));
    let (smtp, _imap) = account(&rig, &[]);
    std::fs::write(rig.grant_folder().join("lease.txt"), "Signed in ink").unwrap();
    rig.shell.will(Decision::Deny);
    assert!(rig.say("Email kp@example.com that it's signed, and attach lease.txt").await.reply.contains("as a draft"));
    let [draft] = &rig.ember.run(ListDrafts {}).await.unwrap()[..] else { panic!() };
    assert_eq!((&*draft.body, smtp.mails().len()), ("It's signed.", 0));

    let edited =
        json!({ "draft": draft.draft, "to": draft.to, "subject": "Lease\r\nBcc: x@example.com", "body": "Done." });
    let send = CallTool { call: Call { tool: "mail.send".into(), arguments: edited } };
    rig.shell.will(Decision::Deny);
    assert!(rig.ember.run(send.clone()).await.is_err());
    assert_eq!(rig.ember.run(ListDrafts {}).await.unwrap()[0].body, "Done.");
    rig.shell.will(Decision::Approve);
    rig.ember.run(send.clone()).await.unwrap();
    rig.shell.will(Decision::Approve);
    assert!(rig.ember.run(send).await.is_err());
    let [sent] = &smtp.mails()[..] else { panic!() };
    assert!(sent.contains("filename=\"lease.txt\"") && sent.contains("Done.") && !sent.contains("\nBcc"), "{sent}");
    assert_eq!(rig.ember.run(ListDrafts {}).await.unwrap(), []);
}

#[tokio::test]
async fn a_mail_that_is_dictated_again_leaves_no_draft_to_send_twice() {
    let rig = Rig::new(&Script::new(|_| ""));
    let (smtp, _imap) = account(&rig, &[]);
    for decision in [Decision::Deny, Decision::Approve] {
        rig.shell.will(decision);
        rig.say("Email kp@example.com that it's signed").await;
    }
    assert!(rig.say("Send the draft").await.reply.contains("no draft"));
    assert!(rig.say("Email kp@example.com, bcc bo@example.com, that it's signed").await.reply.contains("blind copies"));
    assert_eq!(smtp.mails().len(), 1);
}

#[tokio::test]
async fn what_cannot_be_sent_is_explained_and_never_tried_twice() {
    let rig = Rig::new(&Script::new(|_| ""));
    let (smtp, _imap) = account(&rig, &[]);
    let (key, outside) = (rig.grant_folder().join("key.txt"), rig.folder.path().join("outside.txt"));
    std::fs::write(&key, format!("sk-ant-{}", "a1B2".repeat(8))).unwrap();
    std::fs::write(&outside, "private").unwrap();
    for (to, attach, cause, taken) in [
        ("Kim", vec![], "isn't a mail address", 0),
        ("kp@example.com", vec![outside], "granted folder", 0),
        ("kp@example.com", vec![key], "won't send it", 0),
        ("nobody@example.com", vec![], "nobody got it", 0),
        ("hang-up@example.com", vec![], "don't know whether", 1),
    ] {
        let error = rig
            .call("mail.send", json!({ "to": [to], "subject": "Hi", "body": "Hi", "attach": attach }))
            .await
            .unwrap_err();
        assert!(error.message.contains(cause) && smtp.mails().len() == taken, "{error}");
    }
    assert_eq!(rig.ember.run(ListDrafts {}).await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_meeting_with_attendees_can_send_invitations() {
    let rig = Rig::new(&Script::new(|_| ""));
    let (smtp, _imap) = account(&rig, &inbox());
    let added = rig.say("Schedule a budget review with bo@example.com tomorrow at 3pm").await;
    assert!(added.reply.contains("email the invitations") && smtp.mails().is_empty(), "{added:#?}");
    for (number, (text, guest)) in
        [("Email the invitations", "bo"), ("Email Kim an invitation to the budget review", "kp")]
            .into_iter()
            .enumerate()
    {
        rig.shell.will(Decision::Approve);
        let run = rig.say(text).await;
        let sent = smtp.mails().get(number).unwrap_or_else(|| panic!("{run:#?}")).clone();
        let attendee = format!("ATTENDEE;RSVP=TRUE:mailto:{guest}@example.com");
        for part in ["text/calendar; method=REQUEST", "METHOD:REQUEST", "ORGANIZER:mailto:me@example.com", &attendee] {
            assert!(sent.contains(part), "{part}: {sent}");
        }
    }
}
