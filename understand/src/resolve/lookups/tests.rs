use ember_protocol::{Labels, Language};
use ember_tools::calculate::evaluate;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;
use crate::errand::lookups::{Calc, Clock, Weather};
use crate::resolve::desk::{Desk, errand};

async fn worked_out(desk: &mut Desk, sum: &str) -> String {
    match (Calc { sum: sum.into() }).resolve(&desk.scene).await {
        Ok(resolved) => desk.run(resolved.call).await,
        halted => desk.shown(halted).as_str().unwrap().to_owned(),
    }
}

#[tokio::test]
async fn sums_come_out_right() {
    let mut desk = Desk::with(&[]);
    for (sum, expected) in [
        ("ans / 7", "ask: What should I work out?"),
        ("12% of $250", "12% of 250 = 30"),
        ("ans / 7", "30 / 7 ≈ 4.2857"),
        ("2 - 5", "2 - 5 = -3"),
        ("ans ^ 2", "(-3) ^ 2 = 9"),
        ("1,200 / 16", "1200 / 16 = 75"),
        ("1,5 + 2,25", "1.5 + 2.25 = 3.75"),
        ("7 x 6 =", "7 × 6 = 42"),
        ("200 + 10%", "200 + (10% of 200) = 220"),
        ("26.2 miles in km", "26.2 miles ≈ 42.1648 km"),
        ("50 F to C", "50 °F = 10 °C"),
        ("100 degrees celsius to fahrenheit", "100 °C = 212 °F"),
        ("2 cups to oz", "2 cups = 16 floz"),
        ("20 USD to EUR", "say: I have no exchange rates. Tell me the rate, and I'll do the sum."),
    ] {
        assert_eq!(worked_out(&mut desk, sum).await, expected);
    }
    desk.speak(Language::German);
    desk.scene.said = "Was ist 1.500 mal 0,125?".into();
    assert_eq!(worked_out(&mut desk, "1.500 * 0,125").await, "1500 × 0,125 = 187,5");
}

#[test]
fn a_plain_sum_is_nothing_else() {
    for (text, sum) in [
        ("12% of 250?", "12% of 250"),
        ("twenty-one times three", "21 * 3"),
        ("and divided by 7", "ans / 7"),
        ("(3+4)x2", "(3+4)x2"),
        ("50 F in C", "50 F in C"),
    ] {
        assert_eq!(plain_sum(text, true).as_deref(), Some(sum));
    }
    for text in ["2026", "2026-03-11", "divided by 7", "5 pm in km", "3 people in Rome", "1 / 0", "2 + 2 in Python"] {
        assert_eq!(plain_sum(text, false), None, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spoken_arithmetic_is_exact(a in 0..100_000_i64, b in 0..100_000_i64, which in 0..3_usize) {
        let (word, value) = [("plus", a + b), ("minus", a - b), ("times", a * b)][which];
        let sum = plain_sum(&format!("{a} {word} {b}"), false).unwrap();
        prop_assert_eq!(evaluate(&sum).unwrap(), value.to_string());
    }
}

#[tokio::test]
async fn the_clock_tells_and_counts() {
    let mut desk = Desk::with(&[]);
    for (fields, expected) in [
        (json!({}), "It's 10:00 on Wednesday, 11 March 2026 (Europe/Berlin)."),
        (json!({ "place": "new york" }), "It's 05:00 on Wednesday, 11 March 2026 in New York, 5 hours behind you."),
        (
            json!({ "place": "Tokyo", "time": "3pm in London" }),
            "That's 00:00 on Thursday, 12 March 2026 in Tokyo, 8 hours ahead of you.",
        ),
        (
            json!({ "place": "Tokyo", "time": "3pm in Tokyo" }),
            "That's 23:00 on Wednesday, 11 March 2026 in Tokyo, 8 hours ahead of you.",
        ),
        (
            json!({ "place": "my time", "time": "9am PST" }),
            "That's 17:00 on Wednesday, 11 March 2026 here, in 7 hours.",
        ),
        (json!({ "until": "Christmas" }), "That's Friday, 25 December 2026, in 289 days (41 weeks and 2 days)."),
        (json!({ "until": "5pm" }), "That's 17:00 on Wednesday, 11 March 2026 here, in 7 hours."),
        (json!({ "since": "March 1" }), "That was Sunday, 1 March 2026, 10 days ago."),
        (json!({ "time": "in 3 weeks" }), "That's Wednesday, 1 April 2026, in 21 days (3 weeks)."),
        (
            json!({ "since": "June 1", "until": "June 4" }),
            "From Monday, 1 June 2026 to Thursday, 4 June 2026 is 3 days.",
        ),
    ] {
        let call = errand::<Clock>(fields).resolve(&desk.scene).await.unwrap().call;
        assert_eq!(desk.run(call).await, expected);
    }
    let unknown = errand::<Clock>(json!({ "place": "Smallville" })).resolve(&desk.scene).await;
    assert!(matches!(unknown, Err(Halt::Ask(question)) if question.contains("Smallville")));
}

#[tokio::test]
async fn the_weather_has_a_place_and_days() {
    let mut desk = Desk::with(&[]);
    assert!(matches!(Weather::default().resolve(&desk.scene).await, Err(Halt::Say(_))));
    desk.set("web.enabled", "true");
    assert_eq!(desk.shown(Weather::default().resolve(&desk.scene).await), "ask: For which town or city?");
    desk.set("profile.city", "Leeds");
    for (when, from, days) in [
        ("tomorrow", "2026-03-12", 1),
        ("tonight", "2026-03-11", 1),
        ("this weekend", "2026-03-14", 2),
        ("Saturday and Sunday", "2026-03-14", 2),
        ("the next five days", "2026-03-11", 5),
        ("next week", "2026-03-16", 7),
    ] {
        let weather = Weather { place: None, when: Some(when.into()) }.resolve(&desk.scene).await;
        assert_eq!(desk.shown(weather), json!({ "place": "Leeds", "from": from, "days": days }), "{when}");
    }
    let labels = Labels::untrusted("a forecast from Open-Meteo");
    desk.recall("weather", json!({ "place": "Oslo", "from": "2026-03-12", "days": 1 }), &labels);
    let friday = Weather { place: None, when: Some("Friday".into()) }.resolve(&desk.scene).await.unwrap();
    assert_eq!((&friday.call.arguments["place"], friday.labels), (&json!("Oslo"), labels));
    let rome = Weather { place: Some("Rome".into()), when: None }.resolve(&desk.scene).await.unwrap();
    assert_eq!((&rome.call.arguments["from"], rome.labels), (&json!("2026-03-12"), Labels::default()));
}

#[test]
fn an_address_is_taken_as_typed() {
    for (text, address) in [
        ("Read https://example.com/a?b=1.", Some("https://example.com/a?b=1")),
        ("this one (https://example.com/wiki/Bass_(fish))?", Some("https://example.com/wiki/Bass_(fish)")),
        ("what does example.org/menu say", Some("example.org/menu")),
        ("is node.js named on http://example.com", Some("http://example.com")),
        ("ask sam@example.com for the page", None),
    ] {
        assert_eq!(address_in(text), address, "{text}");
    }
}

#[tokio::test]
async fn that_page_is_the_last_one() {
    let mut desk = Desk::with(&[]);
    desk.set("web.enabled", "true");
    let open = Open { address: "that page".into(), about: Some("prices".into()) };
    assert_eq!(desk.shown(open.clone().resolve(&desk.scene).await), "ask: What is the page's address?");
    let labels = Labels::untrusted("the page example.org");
    desk.recall("web.fetch", json!({ "url": "example.org" }), &labels);
    let again = open.resolve(&desk.scene).await.unwrap();
    assert_eq!((again.call.arguments, again.labels), (json!({ "url": "example.org", "about": "prices" }), labels));
    assert_eq!(desk.shown(Search { query: "it".into() }.resolve(&desk.scene).await), "ask: What should I look up?");
}

#[tokio::test]
async fn a_document_is_singled_out_only_by_its_name() {
    let mut desk = Desk::with(&["Lease 2025.txt", "budget.csv"]);
    desk.scene.said = "How much notice?".into();
    for (name, file) in [("my lease", json!("Lease 2025.txt")), ("my contract", json!(null)), ("x.pdf", json!("x.pdf"))]
    {
        let search = desk.shown(Documents { file: Some(name.into()) }.resolve(&desk.scene).await);
        assert_eq!((&search["query"], &search["file"]), (&json!("How much notice?"), &file), "{name}");
    }
}
