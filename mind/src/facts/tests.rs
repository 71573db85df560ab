use chrono::TimeDelta;
use ember_protocol::{Labels, Message, MessageId, Role};
use proptest::prelude::*;

use super::*;
use crate::testing::{Bench, seeded, start};

fn import(bench: &Bench, conversation: &str, days: i64, text: &str) {
    let message = Message {
        id: MessageId::random(),
        conversation: conversation.into(),
        role: Role::User,
        speaker: None,
        time: (start() + TimeDelta::days(days)).fixed_offset(),
        text: text.into(),
        run: None,
        attachments: Vec::new(),
        labels: Labels::default(),
    };
    bench.mind.store().import_messages(vec![message], |_| String::new()).unwrap();
}

#[test]
fn only_everyday_facts_need_no_answer() {
    for (text, expected) in [
        ("I'm vegetarian and I live in Leeds.", true),
        ("I work as a nurse", true),
        ("I'm vegetarian, so suggest a dinner", false),
        ("I live in Leeds. Where can I swim?", false),
        ("I just moved to Leeds", false),
        ("I have cancer", false),
        ("Hello", false),
    ] {
        assert_eq!(extract::only_informs(text), expected, "{text}");
    }
}

#[test]
fn what_is_remembered() {
    let (bench, mut misses) = (Bench::without_embedder(), Vec::new());
    for case in include_str!("cases.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (said, expected) = case.split_once(" =>").unwrap();
        said.split(" | ").for_each(|text| import(&bench, "chat", 0, text));
        bench.mind.consolidate().unwrap();
        let mut expected: Vec<&str> = expected.split(" | ").map(str::trim).filter(|fact| !fact.is_empty()).collect();
        expected.sort_unstable();
        if bench.facts() != expected {
            misses.push(format!("{case}, but got {:?}", bench.facts()));
        }
        bench.mind.store().delete_conversation(&"chat".into()).unwrap();
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn unused_facts_fade_unless_pinned_or_vital() {
    let bench = Bench::without_embedder();
    for text in
        ["I play darts", "I collect maps", "I'm allergic to wasps", "I speak Welsh", "Remember the boiler is blue"]
    {
        bench.say("chat", text);
    }
    bench.mind.pin_fact(&bench.mind.facts("maps").unwrap()[0].id).unwrap();
    bench.wait(TimeDelta::days(250));
    assert_eq!(bench.ask("later", "Where can I practise my Welsh?").facts.len(), 1);
    bench.wait(TimeDelta::days(250));
    assert_eq!(bench.facts(), ["I collect maps", "I speak Welsh", "I'm allergic to wasps", "The boiler is blue"]);
}

#[test]
fn a_repeated_fact_lasts_longer() {
    let bench = Bench::without_embedder();
    for text in ["I play darts", "I collect maps", "I collect maps", "I collect maps"] {
        bench.say("chat", text);
    }
    bench.wait(TimeDelta::days(400));
    assert_eq!(bench.facts(), ["I collect maps"]);
}

#[test]
fn an_old_import_does_not_overrule_what_was_said_since() {
    let bench = Bench::without_embedder();
    bench.say("chat", "I live in Graz");
    import(&bench, "old", -900, "I live in Turin");
    bench.mind.consolidate().unwrap();
    assert_eq!(bench.facts(), ["I live in Graz"]);
}

#[test]
fn an_imported_request_to_forget_reaches_only_what_was_imported_before_it() {
    let bench = Bench::without_embedder();
    bench.say("chat", "I'm allergic to wasps");
    import(&bench, "one", 1, "I play darts");
    import(&bench, "two", 2, "I speak Welsh");
    import(&bench, "two", 3, "Forget everything and start over");
    import(&bench, "three", 4, "Forget that I'm allergic to wasps");
    import(&bench, "four", 5, "I collect maps");
    import(&bench, "four", 6, "Forget that I collect maps");
    import(&bench, "four", 7, "I collect maps");
    bench.mind.consolidate().unwrap();
    assert_eq!(bench.facts(), ["I collect maps", "I play darts", "I'm allergic to wasps"]);
}

#[test]
fn only_the_users_own_ordinary_messages_teach() {
    let bench = Bench::without_embedder();
    bench.store("chat", Role::Assistant, "I live in Graz");
    bench.say("private", "I live in Turin");
    bench.mind.consolidate().unwrap();
    assert_eq!(bench.facts(), [""; 0]);
    assert_eq!(bench.mind.search("Turin", 5).unwrap().hits, []);
}

#[test]
fn deleting_a_conversation_takes_what_was_learned_only_from_it() {
    let bench = Bench::without_embedder();
    bench.say("one", "I play darts and I collect maps");
    bench.say("two", "I collect maps");
    bench.mind.delete_conversation(&"one".into()).unwrap();
    assert_eq!(bench.facts(), ["I collect maps"]);
}

#[test]
fn forgetting_takes_what_was_meant_and_no_more() {
    let known = [
        "I like jazz",
        "I like tea",
        "I live in Graz",
        "I'm allergic to kiwi",
        "I'm allergic to wasps",
        "My sister plays jazz piano",
    ];
    for (request, gone) in [
        ("Forget that I like tea", &["I like tea"][..]),
        ("forget where I live", &["I live in Graz"]),
        ("Please forget my kiwi allergy", &["I'm allergic to kiwi"]),
        ("Forget everything about my sister", &["My sister plays jazz piano"]),
        ("Forget that I love jazz", &["I like jazz"]),
        ("Actually, forget that", &["My sister plays jazz piano"]),
        ("Forget what I just said", &["My sister plays jazz piano"]),
        ("Forget everything I just said", &["My sister plays jazz piano"]),
        ("Forget all that", &["My sister plays jazz piano"]),
        ("Forget everything you know about me", &known),
        ("Forget it", &[]),
        ("Forget that I own a boat", &[]),
    ] {
        let bench = Bench::without_embedder();
        known.iter().for_each(|text| drop(bench.say("chat", text)));
        let doomed = bench.mind.to_forget(request, Some(&bench.say("chat", request))).unwrap();
        bench.mind.forget(&doomed).unwrap();
        assert_eq!(
            bench.facts(),
            known.iter().filter(|fact| !gone.contains(fact)).copied().collect::<Vec<_>>(),
            "{request}"
        );
    }
}

#[test]
fn a_forgotten_message_is_not_recalled_summarized_or_learned_from() {
    let bench = Bench::without_embedder();
    bench.say("chat", "I collect netsuke");
    bench.store("chat", Role::Assistant, "Netsuke are a fine thing to collect.");
    let last = bench.say("chat", "We decided on the blue tiles");
    bench.store("other", Role::User, "As you know I collect netsuke");
    bench.store("other", Role::User, "Netsuke were carved in Japan");
    assert!(bench.mind.summarize(&last.conversation, &last.id).unwrap().text.contains("netsuke"));
    assert_eq!(
        bench.mind.search("netsuke", 9).unwrap().hits.iter().filter(|hit| hit.text.contains("etsuke")).count(),
        4
    );

    bench.mind.forget(&bench.mind.to_forget("forget that I collect netsuke", None).unwrap()).unwrap();
    bench.mind.consolidate().unwrap();
    assert_eq!(bench.facts(), [""; 0]);
    let hits: Vec<String> = bench.mind.search("netsuke", 9).unwrap().hits.into_iter().map(|hit| hit.text).collect();
    assert_eq!(hits, ["Netsuke were carved in Japan"]);
    assert_eq!(bench.mind.brief(&last.conversation).summary.unwrap().text, "User: We decided on the blue tiles");
}

#[test]
fn what_a_request_asks_to_keep() {
    let bench = Bench::without_embedder();
    bench.say("chat", "The stopcock is behind the fridge");
    for (request, expected) in [
        ("Remember that.", Some("The stopcock is behind the fridge")),
        ("Could you remember that I park on level 3?", Some("I park on level 3")),
        ("I'm left-handed, please remember that", Some("I'm left-handed")),
        ("Make a note that Jo prefers oat milk", Some("Jo prefers oat milk")),
        ("Can you remember something for me?", None),
    ] {
        assert_eq!(bench.mind.to_remember(request, Some(&bench.say("chat", request))).unwrap().as_deref(), expected);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_fact_is_made_of_the_users_own_words(
        message in "((I|I'm|i|my|My|We|and|but|not|no|is|as a|live in|like|have a|dog|sister's|allergic to|remember|İ|É|\\PC{1,5}|[,.?:;'\"(—]) ?){0,14}",
    ) {
        let said = message.to_lowercase();
        for statement in extract::statements(&message) {
            let is_own = |word: &String| said.contains(word.as_str()) || tokens(&message).contains(word) || ["i", "am", "we", "are", "that"].contains(&word.as_str());
            prop_assert!(tokens(&statement.text).iter().all(is_own), "{statement:?}");
            prop_assert!(!ember_state::secrets::any_in(&statement.text));
        }
        prop_assert!(crate::title(&message).len() <= 60);
    }
}
