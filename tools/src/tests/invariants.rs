//! What holds for all of these tools.

use std::collections::HashSet;

use ember_protocol::{ErrorCode, RunId, ToolName};
use serde_json::json;

use super::*;

const SOMETHING_OF_EACH: [&str; 4] = [
    r#"reminders.add {"text":"Bins","due":"03-13 07:00"}"#,
    r#"calendar.add {"title":"Choir","start":"03-13 19:00","repeats":"FREQ=WEEKLY"}"#,
    r#"lists.add {"list":"shopping","items":["milk","eggs"]}"#,
    r#"notes.add {"title":"Garden","text":"Tulips"}"#,
];

const CHANGES: [&str; 12] = [
    r#"reminders.add {"text":"Floss","due":"03-12 09:00","repeats":"FREQ=DAILY"}"#,
    r#"reminders.move {"id":"@Bins","due":"03-14 07:00"}"#,
    r#"reminders.done {"id":"@Bins"}"#,
    r#"reminders.remove {"ids":["@Bins"]}"#,
    r#"calendar.add {"title":"Vet","start":"03-13 19:30","location":"Nopa","alert_minutes":15}"#,
    r#"calendar.move {"id":"@Choir","start":"03-13 20:00"}"#,
    r#"calendar.remove {"id":"@Choir","occurrence":"03-20 19:00"}"#,
    r#"lists.add {"list":"shopping","items":["rice"]}"#,
    r#"lists.done {"ids":["@milk"]}"#,
    r#"lists.remove {"ids":["@eggs"]}"#,
    r#"notes.add {"text":"Locker 41"}"#,
    r#"notes.edit {"name":"Garden","append":"Roses"}"#,
];

async fn with_something_of_each() -> User {
    let mut user = User::new();
    for call in SOMETHING_OF_EACH {
        user.run(call).await.unwrap();
    }
    user
}

#[tokio::test]
async fn each_change_is_offered_confirmed_and_undone_in_each_language_and_proposed_in_english() {
    let mut user = with_something_of_each().await;
    let before = user.things();
    for call in CHANGES {
        let (mut texts, mut proposals) = (HashSet::new(), HashSet::new());
        for language in Language::ALL {
            user.cx.language = language;
            let (name, arguments) = user.read(call);
            let proposal = built_in(name).propose(&arguments, &user.cx).await.unwrap();
            proposals.insert((proposal.summary, proposal.detail));
            let offer = user.offer(call).await.unwrap();
            assert!(offer.ends_with('?') && user.things() == before, "{offer}");
            let confirmation = user.run(call).await.unwrap().text;
            assert_ne!(user.things(), before, "{call}");
            texts.extend([offer, confirmation, user.undo().await.unwrap()]);
            assert_eq!(user.things(), before, "{call}");
        }
        assert_eq!((texts.len(), proposals.len()), (3 * Language::ALL.len(), 1), "{texts:#?} {proposals:#?}");
    }
}

#[tokio::test]
async fn each_answer_is_in_each_language() {
    let mut user = with_something_of_each().await;
    for call in [
        r#"reminders.list {"kind":"timer"}"#,
        r#"calendar.list {"from":"2026-03-13","to":"2026-03-14","view":"day"}"#,
        r#"lists.show {"about":"eggs"}"#,
        r#"notes.search {"query":"lilies"}"#,
    ] {
        let mut answers = HashSet::new();
        for language in Language::ALL {
            user.cx.language = language;
            answers.insert(user.run(call).await.unwrap().text);
        }
        assert_eq!(answers.len(), Language::ALL.len(), "{answers:#?}");
    }
}

#[tokio::test]
async fn what_is_there_already_is_not_added_again() {
    let mut user = with_something_of_each().await;
    let before = user.things();
    for call in &SOMETHING_OF_EACH[..3] {
        let outcome = user.run(call).await.unwrap();
        assert!(outcome.undo.is_none() && !outcome.things.is_empty(), "{call}");
        assert_eq!(user.things(), before, "{call}");
    }
}

#[tokio::test]
async fn an_outcome_names_its_things_in_the_order_shown() {
    let mut user = with_something_of_each().await;
    for (call, titles) in [
        (r#"reminders.add {"text":"Floss","due":"03-12 09:00"}"#, &["Floss"][..]),
        (r#"reminders.list {}"#, &["Floss", "Bins"]),
        (r#"calendar.move {"id":"@Choir","start":"03-13 20:00"}"#, &["Choir"]),
        (r#"calendar.list {"from":"2026-03-13","to":"2026-03-14","view":"day"}"#, &["Choir", "Bins"]),
        (r#"lists.done {"ids":["@milk"]}"#, &["milk"]),
        (r#"lists.show {}"#, &["eggs", "milk"]),
        (r#"lists.add {"list":"packing"}"#, &["packing"]),
        (r#"notes.search {"query":"tulips"}"#, &["Garden"]),
    ] {
        let ids = user.run(call).await.unwrap().things;
        let found: Vec<String> = ids.iter().map(|id| things::get(&user.cx, id).unwrap().unwrap().title).collect();
        assert_eq!(found, titles, "{call}");
    }
}

#[tokio::test]
async fn a_thing_is_told_in_a_line_until_it_is_gone() {
    let mut user = with_something_of_each().await;
    let choir = user.things().remove(1);
    assert_eq!(choir.line(&user.cx.now()), "Choir, on Friday, 20 March 2026, 19:00 to 20:00");
    let ThingId::Event { id, .. } = &choir.id else { panic!("{choir:?} is no event") };
    assert_eq!(things::first_start(&user.cx, id).unwrap().to_rfc3339(), "2026-03-13T19:00:00+01:00");
    user.run(r#"calendar.remove {"id":"@Choir"}"#).await.unwrap();
    assert_eq!(things::get(&user.cx, &choir.id), Ok(None));
}

#[tokio::test]
async fn the_only_hit_is_shown_whole() {
    let mut user = User::new();
    let text = "Knead the dough. ".repeat(20) + "Bake at 220.";
    user.call("notes.add", json!({ "title": "Bread", "text": text }), &Labels::default()).await.unwrap();
    assert!(user.run(r#"notes.search {"query":"bread"}"#).await.unwrap().text.ends_with(&text));
}

#[tokio::test]
async fn a_series_that_moves_to_an_earlier_hour_keeps_its_days() {
    let mut user = User::new();
    let file = user.desk().join("a.ics");
    let ics = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nSUMMARY:Yoga\nDTSTART;TZID=Europe/Berlin:20260312T180000\n\
        DURATION:PT1H\nRRULE:FREQ=DAILY;UNTIL=20260315\nEXDATE;VALUE=DATE:20260314\nEND:VEVENT\nEND:VCALENDAR";
    std::fs::write(&file, ics).unwrap();
    user.call("calendar.import", json!({ "path": file }), &Labels::default()).await.unwrap();
    user.run(r#"calendar.move {"id":"@Yoga","start":"03-12 17:00"}"#).await.unwrap();
    let starts: Vec<String> = user.things().into_iter().map(|thing| thing.time.unwrap().start.to_rfc3339()).collect();
    assert_eq!(starts, [12, 13, 15].map(|day| format!("2026-03-{day}T17:00:00+01:00")));
}

#[tokio::test]
async fn no_run_can_import_a_calendar() {
    let user = User::new();
    let cx = Context { run: Some(RunId::random()), ..user.cx.clone() };
    let refusal = built_in("calendar.import").propose(&json!({ "path": "/a.ics" }), &cx).await.unwrap_err();
    assert_eq!(refusal.code, ErrorCode::Refused);
}

#[test]
fn each_name_but_the_memorys_has_a_tool() {
    let mut provided: Vec<ToolName> = crate::built_in().iter().map(|tool| tool.name().parse().unwrap()).collect();
    provided.extend([ToolName::MemoryRemember, ToolName::MemoryForget]);
    provided.sort();
    assert_eq!(provided, ToolName::ALL);
}

#[tokio::test]
async fn labels_survive_storage() {
    let (page, due) = (Labels::untrusted("a page"), "2026-03-12T09:00:00+01:00");
    for (write, arguments, read, query) in [
        ("reminders.add", json!({ "text": "x", "due": due }), "reminders.list", json!({})),
        (
            "calendar.add",
            json!({ "title": "x", "start": due }),
            "calendar.list",
            json!({ "from": "2026-03-12", "to": "2026-03-13" }),
        ),
        ("lists.add", json!({ "list": "a", "items": ["x"] }), "lists.show", json!({})),
        ("notes.add", json!({ "text": "x" }), "notes.search", json!({ "query": "x" })),
    ] {
        let mut user = User::new();
        user.call(write, arguments, &page).await.unwrap();
        assert_eq!(
            user.call(read, query, &Labels::default()).await.unwrap().1.labels,
            Labels::private().with(&page),
            "{write}"
        );
    }
    let scheduled =
        User::new().call("reminders.add", json!({ "text": "x", "due": due, "kind": "request" }), &page).await;
    assert_eq!(scheduled.unwrap_err().code, ErrorCode::Refused);
}
