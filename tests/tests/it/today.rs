//! What is done by hand on the Today page.

use chrono_tz::Tz;
use ember_models::Grammar;
use ember_tests::{Rig, Script, TestClock};
use serde_json::{Value, json};

/// Ember at three in the afternoon of Wednesday, 11 March.
fn wednesday() -> Rig {
    Rig::with(&Script::new(|_| "Unused."), |options| options.clock = TestClock::at("2026-03-11T15:00:00Z", Tz::UTC))
}

async fn typed(rig: &Rig, text: &str, over: &Value) -> Value {
    rig.ember.dispatch("ParseTime", json!({ "text": text, "over": over })).await.unwrap()
}

#[tokio::test]
async fn what_is_not_typed_over_an_events_time_stays() {
    for (start, text, expected) in [
        ("2026-03-17T10:00:00Z", "2pm", ["2026-03-17T14:00:00Z", "2026-03-17T15:00:00Z"]),
        ("2026-03-17T10:00:00Z", "11", ["2026-03-17T11:00:00Z", "2026-03-17T12:00:00Z"]),
        ("2026-03-17T10:00:00Z", "evening", ["2026-03-17T18:00:00Z", "2026-03-17T19:00:00Z"]),
        ("2026-03-17T10:00:00Z", "2-4pm", ["2026-03-17T14:00:00Z", "2026-03-17T16:00:00Z"]),
        ("2026-03-17T10:30:00Z", "Friday", ["2026-03-13T10:30:00Z", "2026-03-13T11:30:00Z"]),
        ("2026-03-11T16:00:00Z", "2pm", ["2026-03-11T14:00:00Z", "2026-03-11T15:00:00Z"]),
        ("2026-03-17", "2pm", ["2026-03-17T14:00:00Z", "2026-03-17T15:00:00Z"]),
        ("2026-03-17", "today", ["2026-03-11", "2026-03-12"]),
    ] {
        let rig = wednesday();
        let march = json!({ "from": "2026-03-01", "to": "2026-04-01" });
        let event = async || rig.ember.dispatch("ListEvents", march.clone()).await.unwrap()[0].take();
        rig.edit("calendar.add", json!({ "title": "Dentist", "start": start })).await.unwrap();
        let old = event().await;
        let time = typed(&rig, text, &old["start"]).await;
        let change = json!({ "id": old["id"], "occurrence": old["start"], "start": time["start"], "end": time["end"] });
        rig.edit("calendar.move", change).await.unwrap();
        let new = event().await;
        assert_eq!(json!([new["start"], new["end"]]), json!(expected), "{text} over {start}");
    }
}

#[tokio::test]
async fn a_reminder_keeps_its_day_or_is_left_alone() {
    for (due, expected) in
        [("2026-03-17T10:00:00Z", "2026-03-17T14:00:00Z"), ("2026-03-11T16:00:00Z", "2026-03-11T16:00:00Z")]
    {
        let rig = wednesday();
        let reminder = async || rig.ember.dispatch("ListReminders", json!({})).await.unwrap()[0].take();
        rig.edit("reminders.add", json!({ "text": "Call Mum", "due": due })).await.unwrap();
        let old = reminder().await;
        let time = typed(&rig, "2pm", &old["due"]).await;
        let moved =
            rig.edit("reminders.move", json!({ "id": old["id"], "due": time["start"], "zone": time["zone"] })).await;
        assert_eq!(reminder().await["due"], expected);
        assert_eq!(moved.is_err_and(|error| error.message.contains("has passed")), due == expected);
    }
}

#[tokio::test]
async fn words_are_shown_as_understood_before_they_add_anything() {
    let script = Script::new(|_| "Unused.");
    script.reads("vet fri 3pm", r#"add_event("vet", when="fri 3pm")"#);
    script.reads("ring the vet", r#"remind("ring the vet")"#);
    let rig = Rig::with(&script, |options| options.clock = TestClock::at("2026-03-11T15:00:00Z", Tz::UTC));
    let preview = async |text| rig.page("PreviewAdding", json!({"text": text, "is_typing": true})).await;
    let vet = preview("vet fri 3pm").await;
    assert!(vet["lines"][0].as_str().unwrap().contains("Friday"), "{vet}");
    assert!(preview("ring the vet").await["question"].as_str().unwrap().starts_with("When"));
    assert_eq!(ember_tests::cases::stored(&rig).await, [""; 0]);

    rig.page("CallTool", json!({"call": vet["calls"][0]})).await;
    assert!(ember_tests::cases::stored(&rig).await[0].contains("Vet, Fri 03-13 15:00"));
    for other in ["Cancel the vet", "Why is the sky blue?"] {
        assert_eq!(preview(other).await, json!({"calls": [], "lines": [], "question": null}), "{other}");
    }
}

#[tokio::test]
async fn dated_words_in_the_field_are_an_event_though_they_would_be_talk_in_a_chat() {
    let script = Script::new(|_| "Unused.").with_reader(|request| match &request.grammar {
        Some(Grammar::Lark(grammar)) if !grammar.contains("talk") => r#"add_event("Oslo", when="20-23 March")"#.into(),
        _ => "talk()".into(),
    });
    let rig = Rig::with(&script, |options| options.clock = TestClock::at("2026-03-11T15:00:00Z", Tz::UTC));
    let calls = async |text| rig.page("PreviewAdding", json!({"text": text, "is_typing": true})).await["calls"].take();
    for other in ["Is Oslo cold on 20-23 March?", "Oslo was cold yesterday"] {
        assert_eq!(calls(other).await, json!([]), "{other}");
    }
    rig.page("CallTool", json!({"call": calls("Oslo 20-23 March").await[0]})).await;
    assert_eq!(ember_tests::cases::stored(&rig).await, ["event Oslo, Fri 03-20 for 4d"]);
}

#[tokio::test]
async fn half_typed_words_reach_no_cloud() {
    let rig = wednesday();
    let address = ember_tests::servers::serve(|_| axum::Router::new()).await;
    for (key, value) in [("local.enabled", "false"), ("cloud.url", &address), ("cloud.model", "claude-sonnet-4-6")] {
        rig.set(key, value);
    }
    assert_eq!(rig.page("PreviewAdding", json!({"text": "vet fri", "is_typing": true})).await, Value::Null);
    assert_eq!(rig.page("ListActivity", json!({"limit": 9})).await, json!([]));
}

#[tokio::test]
async fn lists_are_renamed_and_reordered_and_each_change_is_undone() {
    let rig = wednesday();
    let shown = async || {
        let lists = rig.ember.run(ember_protocol::ListLists {}).await.unwrap().into_iter();
        let lists = lists
            .map(|list| format!("{}:{}", list.name, String::from_iter(list.items.into_iter().map(|item| item.text))));
        Vec::from_iter(lists).join(" ")
    };
    for (list, items) in [("camping", json!(["x", "y", "z"])), ("shopping", json!(["q"])), ("books", json!([]))] {
        rig.edit("lists.add", json!({"list": list, "items": items})).await.unwrap();
    }
    let (before, z) = (shown().await, rig.page("ListLists", json!({})).await[0]["items"][2]["id"].take());
    for (tool, arguments, expected) in [
        ("lists.move", json!({"list": "camping", "name": "Wales"}), "Wales:xyz shopping:q books:"),
        ("lists.move", json!({"list": "books", "position": 0}), "books: camping:xyz shopping:q"),
        ("lists.move", json!({"list": "camping", "position": 99}), "shopping:q books: camping:xyz"),
        ("lists.move", json!({"list": "camping", "id": z, "position": 0}), "camping:zxy shopping:q books:"),
        ("lists.remove", json!({"list": "camping"}), "shopping:q books:"),
    ] {
        rig.edit(tool, arguments).await.unwrap();
        assert_eq!(shown().await, expected);
        rig.undo().await;
        assert_eq!(shown().await, before);
    }
    let taken = rig.edit("lists.move", json!({"list": "camping", "name": "Groceries"})).await;
    assert!(taken.unwrap_err().message.contains("already have a shopping list"));
}

#[tokio::test]
async fn a_finished_reminder_comes_back_overdue_and_silent() {
    let clock = TestClock::at("2026-03-11T15:00:00Z", Tz::UTC);
    let rig = Rig::with(&Script::new(|_| "Unused."), |options| options.clock = clock.clone());
    rig.edit("reminders.add", json!({"text": "Call Mum", "due": "2026-03-11T16:00:00Z"})).await.unwrap();
    let open = rig.page("ListReminders", json!({})).await;
    rig.edit("reminders.done", json!({"id": open[0]["id"]})).await.unwrap();
    clock.advance(chrono::TimeDelta::days(1));
    let id = rig.page("ListFinishedReminders", json!({})).await[0]["id"].take();
    rig.edit("reminders.done", json!({"id": id, "done": false})).await.unwrap();
    assert_eq!(
        (rig.page("ListReminders", json!({})).await, rig.page("ListFinishedReminders", json!({})).await),
        (open, json!([]))
    );
    assert_eq!(rig.ember.state().store.due_reminders().unwrap(), []);
}

#[tokio::test]
async fn a_missed_repeating_reminder_stays_due_until_it_is_answered() {
    let clock = TestClock::at("2099-03-03T08:00:00Z", Tz::UTC);
    let rig = Rig::with(&Script::new(|_| ""), |options| options.clock = clock.clone());
    let weekly = json!({ "text": "Bins", "due": "2099-03-03T19:00:00Z", "repeats": "FREQ=WEEKLY" });
    rig.edit("reminders.add", weekly).await.unwrap();
    clock.advance(chrono::TimeDelta::days(1));
    ember_tools::reminders::ring(rig.ember.state()).unwrap();
    let missed = rig.page("ListReminders", json!({})).await[0].clone();
    assert!(missed["missed"].is_string());
    rig.edit("reminders.done", json!({ "id": missed["id"] })).await.unwrap();
    let answered = &rig.page("ListReminders", json!({})).await[0];
    assert!(answered["missed"].is_null() && answered["due"] == missed["due"]);
}
