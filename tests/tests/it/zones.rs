//! The user's time zone: how it is named, and what a move to another does.

use std::sync::Arc;

use chrono::TimeDelta;
use chrono_tz::Tz;
use ember_protocol::{ListReminders, Undo};
use ember_tests::{Ember, Rig, Script, TestClock};
use ember_tools::reminders;
use serde_json::json;

/// Ember in London, at eight in the morning of Monday, 12 January.
fn in_london(script: &Script) -> (Rig, Arc<TestClock>) {
    let clock = TestClock::at("2026-01-12T08:00:00Z", Tz::Europe__London);
    (Rig::with(script, |options| options.clock = clock.clone()), clock)
}

async fn due(rig: &Rig) -> String {
    rig.ember.run(ListReminders {}).await.unwrap()[0].due.format("%a %H:%M").to_string()
}

fn ring(rig: &Rig) -> usize {
    reminders::ring(rig.ember.state()).unwrap().len()
}

#[tokio::test]
async fn an_hour_of_the_day_follows_the_user_and_a_moment_stays() {
    for (text, in_new_york) in [
        ("Remind me to stretch every day at 10am", "Mon 10:00"),
        ("Remind me to stretch tomorrow at 10am", "Tue 10:00"),
        ("Every day at 10am, brief me on my day", "Mon 10:00"),
        ("Remind me to stretch every day at 10am London time", "Mon 05:00"),
        ("Remind me to stretch in two hours", "Mon 05:00"),
        ("Remind me to stretch every 2 hours", "Mon 05:00"),
        ("Set a 120 minute timer", "Mon 05:00"),
        ("Remind me to stretch an hour before the dentist", "Mon 05:00"),
    ] {
        let script = Script::new(|_| "Unused.");
        let anchored = r#"remind("stretch", when="an hour before the dentist")"#;
        script.reads("Remind me to stretch an hour before the dentist", anchored);
        let (rig, clock) = in_london(&script);
        rig.call("calendar.add", json!({ "title": "Dentist", "start": "2026-01-12T11:00:00Z" })).await.unwrap();
        let run = rig.say(text).await;
        assert_eq!(run.actions.len(), 1, "{text}: {}", run.reply);
        clock.travel(Tz::America__New_York);
        assert_eq!(due(&rig).await, in_new_york, "{text}");
        rig.ember.run(Undo { action: None }).await.unwrap();
    }
}

#[tokio::test]
async fn a_daily_reminder_rings_by_the_new_clock_and_a_snooze_keeps_its_moment() {
    let (rig, clock) = in_london(&Script::new(|_| "Unused."));
    rig.say("Remind me to stretch every day at 10am").await;
    clock.travel(Tz::America__New_York);
    clock.advance(TimeDelta::hours(2));
    assert_eq!(ring(&rig), 0);
    clock.advance(TimeDelta::hours(5));
    assert_eq!((ring(&rig), ring(&rig), due(&rig).await), (1, 0, "Tue 10:00".into()));

    rig.say("Snooze for 20 minutes").await;
    clock.travel(Tz::America__Chicago);
    clock.advance(TimeDelta::minutes(20));
    assert_eq!((ring(&rig), due(&rig).await), (1, "Mon 10:00".into()));
}

#[tokio::test]
async fn a_reminder_that_has_rung_does_not_ring_again_further_west() {
    let (rig, clock) = in_london(&Script::new(|_| "Unused."));
    rig.say("Remind me to stretch today at 10am").await;
    clock.advance(TimeDelta::hours(2));
    assert_eq!(ring(&rig), 1);
    clock.travel(Tz::America__New_York);
    clock.advance(TimeDelta::hours(6));
    assert_eq!(ring(&rig), 0);
}

#[tokio::test]
async fn a_series_in_a_named_zone_keeps_that_zones_day_and_hour() {
    let (rig, clock) = in_london(&Script::new(|_| "Unused."));
    let run = rig.say("Remind me to call Aki every Tuesday at 8am Tokyo time").await;
    assert!(run.reply.contains("every Tuesday (Asia/Tokyo)"), "{}", run.reply);
    clock.travel(Tz::America__New_York);
    clock.advance(TimeDelta::hours(15));
    assert_eq!((ring(&rig), due(&rig).await), (1, "Mon 18:00".into()));
}

#[tokio::test]
async fn a_series_that_format_1_stored_follows_the_user_too() {
    let mut ember = Ember::default();
    crate::formats::copy(&crate::formats::fixture("format-1/home"), &ember.home());
    let database = rusqlite::Connection::open(ember.home().join("ember.db")).unwrap();
    database.execute_batch("UPDATE reminders SET repeats = 'FREQ=DAILY'").unwrap();
    drop(database);
    ember.environment.push(("TZ", "America/New_York".into()));
    assert_eq!(ember.json(&["reminders", "list"]).await[0]["due"], "2099-03-03T09:00:00-05:00");
}

#[tokio::test]
async fn a_tz_that_is_no_iana_name_is_honoured_or_refused_by_name() {
    let mut ember = Ember::default();
    ember.json(&["ask", "Set a 10 minute timer"]).await;
    for (zone, offset) in
        [("JST-9", "+09:00"), ("UTC0", "Z"), ("", "Z"), (":/usr/share/zoneinfo/Asia/Kolkata", "+05:30")]
    {
        ember.environment.push(("TZ", zone.into()));
        let listed = ember.json(&["reminders", "list"]).await;
        assert!(listed[0]["due"].as_str().unwrap().ends_with(offset), "{zone}: {listed}");
    }
    for zone in ["Europe/Londn", "CET-1CEST,M3.5.0,M10.5.0/3", "IST-5:30"] {
        ember.environment.push(("TZ", zone.into()));
        let refusal = ember.run(&["reminders", "list"]).await;
        assert!(refusal.code == 2 && refusal.stderr.contains(zone), "{refusal:?}");
    }
}
