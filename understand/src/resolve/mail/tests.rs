use ember_protocol::Call;
use ember_state::connections::Correspondent;
use serde_json::json;

use super::*;
use crate::errand::mail::{Inbox, Invite};
use crate::resolve::desk::{Desk, errand};

/// With no password, no server is ever reached.
fn desk() -> Desk {
    let desk = Desk::with(&["lease.pdf", "Signed lease.pdf"]);
    desk.set("mail.address", "me@example.com");
    desk.set("mail.smtp_url", "smtp://127.0.0.1:1");
    for (name, address) in [("Kim", "kim@example.com"), ("Ann Lee", "al@example.com"), ("Ann Roe", "ar@example.com")] {
        let known = Correspondent { name: name.into(), address: address.into() };
        desk.scene.cx.state.store.add_correspondent(&known).unwrap();
    }
    desk
}

#[tokio::test]
async fn a_letter_is_addressed_and_worded() {
    let desk = desk();
    let kim = ["Kim <kim@example.com>"];
    for (fields, expected) in [
        (
            json!({ "to": ["Kim"], "text": "it's off" }),
            json!({ "to": kim, "subject": "It's off", "body": "It's off." }),
        ),
        (
            json!({ "to": ["me"], "cc": ["Ann Lee"], "subject": "Q3", "text": "\"see you\"", "draft": true }),
            json!({ "to": ["me@example.com"], "cc": ["Ann Lee <al@example.com>"], "subject": "Q3", "body": "see you", "keep": true }),
        ),
        (
            json!({ "to": ["Kim"], "attach": ["signed lease.pdf"] }),
            json!({ "to": kim, "subject": "Signed lease.pdf", "body": "Attached: Signed lease.pdf", "attach": ["/Desk/Signed lease.pdf"] }),
        ),
        (json!({ "to": [] }), json!("ask: Who is it for?")),
        (json!({ "to": ["Kim"] }), json!("ask: What should it say?")),
        (json!({ "to": ["my landlord"] }), json!("ask: I have no address for your landlord. What is it?")),
        (json!({ "to": ["Ann"] }), json!("ask: Which Ann: Ann Lee (al@example.com) or Ann Roe (ar@example.com)?")),
    ] {
        assert_eq!(desk.shown(errand::<Mail>(fields.clone()).resolve(&desk.scene).await), expected, "{fields}");
    }
}

#[tokio::test]
async fn an_address_given_in_answer_keeps_its_name() {
    let mut desk = desk();
    desk.scene.said = "Email Bo that we won\nbo@example.com".into();
    let mail: Mail = errand(json!({ "to": ["Bo"], "text": "we won" }));
    assert_eq!(desk.shown(mail.resolve(&desk.scene).await)["to"], json!(["Bo <bo@example.com>"]));
}

#[tokio::test]
async fn what_ember_cannot_do_sends_nothing() {
    let desk = desk();
    let language = desk.scene.language();
    for (fields, remark) in [
        (json!({ "to": ["Kim"], "text": "we won", "bcc": ["Bo"] }), no_blind_copies(language)),
        (json!({ "to": ["Kim"], "text": "we won", "when": "tomorrow" }), not_later(language)),
    ] {
        assert_eq!(errand::<Mail>(fields).resolve(&desk.scene).await, Err(Halt::Say(remark)));
    }
    let reply: Reply = errand(json!({ "text": "agreed", "all": true, "except": ["Bo"] }));
    assert_eq!(reply.resolve(&desk.scene).await, Err(Halt::Say(no_exceptions(language))));
    assert_eq!(Reply::default().resolve(&desk.scene).await, Err(Halt::Ask(ask_sender(language))));
    let unready = Inbox::default().resolve(&desk.scene).await;
    assert!(matches!(unready, Err(Halt::Say(remark)) if remark.starts_with("Mail isn't set up yet.")));
}

#[tokio::test]
async fn a_text_that_is_not_dictated_is_left_blank() {
    let mut desk = desk();
    desk.scene.said = "Email Kim about the boiler".into();
    let about = errand::<Mail>(json!({ "to": ["Kim"], "about": "the boiler" })).resolve(&desk.scene).await.unwrap();
    assert_eq!(about.call.arguments["subject"], "The boiler");
    assert!(matches!(about.blank, Some(("body", Text::Written(brief))) if brief.contains(&desk.scene.said)));
    let pointer = errand::<Mail>(json!({ "to": ["Kim"], "text": "that" })).resolve(&desk.scene).await.unwrap();
    assert_eq!(pointer.blank, Some(("body", Text::Result)));
}

#[tokio::test]
async fn a_draft_is_sent_by_its_recipient() {
    let mut desk = desk();
    let draft: Mail = errand(json!({ "to": ["Kim"], "text": "hello", "draft": true }));
    desk.run(draft.resolve(&desk.scene).await.unwrap().call).await;
    let to_kim = desk.shown(SendDraft { to: Some("Kim".into()) }.resolve(&desk.scene).await);
    assert!(to_kim["draft"].is_string() && to_kim["body"] == "Hello." && to_kim["keep"].is_null(), "{to_kim}");
    let to_bo = SendDraft { to: Some("Bo".into()) }.resolve(&desk.scene).await;
    assert_eq!(to_bo, Err(Halt::Say(no_draft(desk.scene.language()))));
}

#[tokio::test]
async fn an_invitation_is_to_the_named_or_the_last_event() {
    let mut desk = desk();
    let arguments = json!({ "title": "Budget review", "start": "2026-03-13T14:00:00+01:00" });
    desk.run(Call { tool: "calendar.add".into(), arguments }).await;
    for event in [None, Some("the review"), Some("the review on Friday")] {
        let invite = Invite { to: vec!["Kim".into()], event: event.map(Quote::from) };
        let letter = desk.shown(invite.resolve(&desk.scene).await);
        assert_eq!(letter["subject"], "Invitation: Budget review", "{event:?}: {letter}");
        assert_eq!(letter["to"], json!(["Kim <kim@example.com>"]));
    }
    let picnic = Invite { to: Vec::new(), event: Some("picnic".into()) }.resolve(&desk.scene).await;
    assert_eq!(desk.shown(picnic), "say: I found no event like “picnic” on your calendar.");
}

#[tokio::test]
async fn a_search_looks_back() {
    let mut desk = desk();
    desk.set("mail.imap_url", "imap://127.0.0.1:1");
    for (fields, expected) in [
        (json!({ "from": "my dentist", "about": "the boiler" }), json!({ "from": "dentist", "words": "boiler" })),
        (
            json!({ "from": "Kim's", "on": "yesterday" }),
            json!({ "from": "Kim", "since": "2026-03-10", "before": "2026-03-11" }),
        ),
        (json!({ "on": "Friday" }), json!({ "since": "2026-03-06", "before": "2026-03-07" })),
        (json!({ "on": "since Monday" }), json!({ "since": "2026-03-09" })),
        (json!({ "on": "last week" }), json!({ "since": "2026-03-02", "before": "2026-03-09" })),
        (json!({ "on": "December 20" }), json!({ "since": "2025-12-20", "before": "2025-12-21" })),
    ] {
        let call = errand::<Inbox>(fields.clone()).resolve(&desk.scene).await.unwrap().call;
        assert_eq!(errand::<mail::Query>(call.arguments), errand(expected), "{fields}");
    }
    let labels = Labels::untrusted("a mail from kim@example.com");
    desk.recall("mail.search", json!({ "from": "Kim" }), &labels);
    let read = Inbox { read: true, ..Inbox::default() }.resolve(&desk.scene).await.unwrap();
    assert_eq!((&read.call.arguments["from"], read.labels), (&json!("Kim"), labels));
}
