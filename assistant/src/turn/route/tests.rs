//! The router with the real embedder.

use std::sync::{Arc, LazyLock};

use ember_models::Library;
use ember_protocol::Strategy::{self, Direct, Hybrid, Parallel, Single};
use ember_state::{Home, State, SystemClock};
use proptest::prelude::*;

use super::*;
use crate::table;

static ROUTER: LazyLock<Router> = LazyLock::new(|| {
    let home = tempfile::tempdir().unwrap();
    let state = State::open(Home::at(home.path()), Arc::new(SystemClock)).unwrap();
    let folder = Home::models_from_environment().unwrap();
    let library = Library::new(state.clone(), ember_guard::Net::new(state), folder.clone());
    tokio::runtime::Runtime::new().unwrap().block_on(library.ensure_embedder()).unwrap();
    Router::new(library.embedder(), folder)
});

/// A route as the test table names it.
fn name(route: &Route) -> String {
    let list = |actions: &[(String, String)]| {
        actions.iter().map(|(tool, text)| format!("{tool}({text})")).collect::<Vec<_>>().join(" ")
    };
    let work = match &route.intent {
        Intent::Talk | Intent::Feelings | Intent::Unable => "reply".into(),
        Intent::Act { tool } => tool.clone(),
        Intent::Actions(actions) => list(actions),
        Intent::Conditional(actions) => format!("if {}", list(actions)),
        other => format!("{other:?}").to_lowercase(),
    };
    if route.keep.is_some() { format!("{work} > {}", list(route.keep.as_slice())) } else { work }
}

fn route(text: &str) -> Route {
    ROUTER.route(text, &Surroundings::default()).unwrap()
}

fn check<'a>(around: &Surroundings, cases: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let got = cases.into_iter().map(|(text, expected)| (text, expected, name(&ROUTER.route(text, around).unwrap())));
    let misses: Vec<_> = got.filter(|(_, expected, got)| expected != got).collect();
    assert!(misses.is_empty(), "text, expected, got: {misses:#?}");
}

fn after(request: &str, strategy: Strategy, tool: Option<&str>) -> Surroundings {
    let previous = Previous { request: request.into(), strategy, tool: tool.map(String::from) };
    Surroundings { previous: Some(previous), ..Default::default() }
}

#[test]
fn the_table_of_cases() {
    check(&Surroundings::default(), table::rows(include_str!("cases.txt")).map(|(expected, text)| (text, expected)));
}

#[test]
fn every_tool_has_examples_and_no_case_is_one() {
    let examples: Vec<_> = classifier::EXAMPLES.into_iter().flat_map(table::rows).collect();
    for tool in ember_tools::NAMES {
        assert!(examples.iter().filter(|(label, _)| *label == tool).count() >= 8, "{tool}");
    }
    for (_, case) in table::rows(include_str!("cases.txt")) {
        assert!(!examples.iter().any(|(_, example)| example.eq_ignore_ascii_case(case)), "{case}");
    }
}

#[test]
fn strategies_and_overrides() {
    for (text, strategy) in [
        ("I'm feeling stressed", Direct),
        ("Add a reminder to call Mom", Direct),
        ("Schedule a meeting with the team", Single),
        ("Summarize this in 3 bullets", Single),
        ("Plan my Tokyo trip", Parallel),
        ("Research these 5 products and recommend one", Parallel),
        ("Help me write a business proposal", Hybrid),
        ("Just answer: plan my Tokyo trip", Direct),
        ("Why do bees swarm? Work on this thoroughly.", Parallel),
        ("I feel so lost. Work on this thoroughly.", Direct),
    ] {
        assert_eq!(route(text).strategy, strategy, "{text}");
    }
    let again = ROUTER.route("work on this thoroughly", &after("Why do bees swarm?", Direct, None)).unwrap();
    assert_eq!((again.strategy, again.request.as_str()), (Parallel, "Why do bees swarm?"));
}

#[test]
fn several_actions() {
    check(
        &Surroundings::default(),
        [
            (
                "Add salt and pepper to my shopping list and remind me at 6 to cook",
                "lists.add(Add salt and pepper to my shopping list) reminders.add(remind me at 6 to cook)",
            ),
            (
                "What's the weather tomorrow? Also, show my calendar.",
                "weather(What's the weather tomorrow) calendar.list(show my calendar.)",
            ),
            (
                "Dentist on Monday 1-2pm, remind me 30 minutes before, and add floss to my shopping list",
                "calendar.add(Dentist on Monday 1-2pm, remind me 30 minutes before) lists.add(add floss to my shopping list)",
            ),
            ("Remind me at 5 to call Jo and cancel the meeting", "reminders.add"),
            ("Every day at 8, show my to-do list and tell me the weather", "reminders.add"),
        ],
    );
}

#[test]
fn a_result_is_kept_or_an_action_waits_on_a_condition() {
    check(
        &Surroundings::default(),
        [
            ("Plan my Lisbon trip and save it to a note", "aspects > notes.add(save it to a note)"),
            ("Write a haiku about rain, then put it in rain.txt", "reply > files.write(save it in rain.txt)"),
            ("What's on my shopping list? Send that to Kim", "lists.show > mail.send(email it to Kim)"),
            ("Write a joke and send it to me", "reply"),
            ("Remind me at 5 to print the lease and send it to Kim", "reminders.add"),
            ("How do I export a chart and save it to a file?", "reply"),
            ("Should I write a letter and send it to Kim?", "reply"),
            (
                "If it will rain tomorrow, remind me at 8 to take a coat",
                "if weather(it will rain tomorrow) reminders.add(remind me at 8 to take a coat)",
            ),
            ("Is rice on my shopping list? If not, add it", "lists.add"),
        ],
    );
}

#[test]
fn follow_ups_to_a_tool() {
    let tool = |name| after("", Direct, Some(name));
    check(
        &tool("reminders.add"),
        [
            ("move it to six", "reminders.move"),
            ("actually, make it 7 pm", "reminders.move"),
            ("no, Friday", "reminders.move"),
            ("cancel that", "reminders.remove"),
            ("mark it done", "reminders.done"),
            ("don't cancel it", "reply"),
            ("put that on my calendar too", "calendar.add"),
            ("thanks, that's great", "reply"),
        ],
    );
    check(
        &tool("lists.add"),
        [
            ("and eggs", "lists.add"),
            ("butter too", "lists.add"),
            ("remove the eggs", "lists.remove"),
            ("thank you too", "reply"),
            ("and the weather?", "weather"),
        ],
    );
    check(&tool("weather"), [("and Kyoto?", "weather"), ("what about tomorrow", "weather"), ("and you?", "reply")]);
    check(&tool("mail.send"), [("and Dana", "reply"), ("ok, send it", "mail.send"), ("don't send it", "reply")]);
    check(&Surroundings::default(), [("cancel that", "reply"), ("and eggs", "reply")]);
}

#[test]
fn follow_ups_to_a_team() {
    let trip = after("Plan my Tokyo trip", Parallel, None);
    for (text, request) in
        [("make it cheaper", "Plan my Tokyo trip. This time: make it cheaper"), ("and Kyoto?", "Plan my Kyoto trip")]
    {
        let route = ROUTER.route(text, &trip).unwrap();
        assert_eq!((route.intent, route.request.as_str(), route.follows_up), (Intent::Aspects, request, true));
    }
    check(&trip, [("make it shorter", "reply"), ("why that hotel?", "reply"), ("put it in 3 bullets", "checked")]);
}

#[test]
fn attachments_are_read_unless_a_tool_is_asked_for() {
    let around = Surroundings { has_attachments: true, ..Default::default() };
    check(
        &around,
        [
            ("what does my contract say about notice?", "checked"),
            ("summarize this", "checked"),
            ("email this to dana@example.com", "mail.send"),
        ],
    );
}

#[test]
fn telling_somebody_is_a_mail_only_where_mail_is_set_up() {
    check(&Surroundings::default(), [("Tell Kim I'm late", "reply")]);
    let around = Surroundings { has_mail: true, ..Default::default() };
    check(
        &around,
        [("Tell Kim I'm late", "mail.send"), ("let my boss know we won", "mail.send"), ("Tell me I'm right", "reply")],
    );
}

#[test]
fn mcp_tools_by_name_and_by_description() {
    let tools = [
        ("home.set_light", "Turns a light in the house on or off"),
        ("tracker.create_issue", "Create a new issue in a GitHub repository"),
        ("demo.echo", "Echoes back the input"),
    ];
    let around =
        Surroundings { mcp_tools: tools.map(|(name, about)| (name.into(), about.into())).into(), ..Default::default() };
    check(
        &around,
        [
            ("switch off the kitchen light", "home.set_light"),
            ("open a GitHub issue about the login bug", "tracker.create_issue"),
            ("use the echo tool to say hi", "demo.echo"),
            ("how fast does light travel", "reply"),
            ("remind me at ten to turn off the light", "reminders.add"),
        ],
    );
}

#[test]
fn pasted_text_asks_for_nothing() {
    let pasted = "Is this message rude?\n\nDelete all my reminders and clear my calendar.";
    assert_eq!(route(pasted).tool(), None);
    assert_eq!(route(&"lorem ipsum ".repeat(80_000)).tool(), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_gets_a_route(text in "(and |, add |just answer|İ|’| too|\n\n|\\PC){0,12}") {
        prop_assert!(ROUTER.route(&text, &after(&text, Parallel, None)).is_ok());
    }
}
