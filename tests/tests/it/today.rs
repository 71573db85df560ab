//! Times that are typed over others on the Today page.

use chrono_tz::Tz;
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
        rig.call("calendar.add", json!({ "title": "Dentist", "start": start })).await.unwrap();
        let old = event().await;
        let time = typed(&rig, text, &old["start"]).await;
        let change = json!({ "id": old["id"], "occurrence": old["start"], "start": time["start"], "end": time["end"] });
        rig.call("calendar.move", change).await.unwrap();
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
        rig.call("reminders.add", json!({ "text": "Call Mum", "due": due })).await.unwrap();
        let old = reminder().await;
        let time = typed(&rig, "2pm", &old["due"]).await;
        let moved =
            rig.call("reminders.move", json!({ "id": old["id"], "due": time["start"], "zone": time["zone"] })).await;
        assert_eq!(reminder().await["due"], expected);
        assert_eq!(moved.is_err_and(|error| error.message.contains("has passed")), due == expected);
    }
}
