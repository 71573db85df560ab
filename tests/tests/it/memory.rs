//! Remembering and forgetting, and what the background agents do to a turn.

use std::path::Path;

use ember_assistant::Home;
use ember_protocol::{
    Consolidate, Decision, DeleteConversation, ForgetFact, ListFacts, RunStatus, SearchMemory, SendMessage, Undo,
    VerifyAudit,
};
use ember_tests::{Ember, Rig, Script, files_holding};
use serde_json::json;

async fn facts(rig: &Rig) -> Vec<String> {
    rig.ember.run(ListFacts { text: String::new() }).await.unwrap().into_iter().map(|fact| fact.text).collect()
}

fn last_prompt(script: &Script) -> String {
    script.prompts().pop().unwrap()
}

fn count_in_database(home: &Path, word: &str) -> usize {
    String::from_utf8_lossy(&std::fs::read(home.join("ember.db")).unwrap()).to_lowercase().matches(word).count()
}

#[tokio::test]
async fn a_diet_reaches_a_new_chat_after_a_restart_and_is_shown() {
    let script = Script::new(|_| "All right.");
    let first = Rig::new(&script);
    first.tell("told", "I'm vegetarian").await;
    first.ember.close().await;

    let rig = first.open_again(&script, |_| {});
    let run = rig.say_in("dinner", "Give me a dinner idea").await;
    assert!(last_prompt(&script).contains("I'm vegetarian"));
    assert_eq!(run.memories.iter().map(|memory| memory.text.as_str()).collect::<Vec<_>>(), ["I'm vegetarian"]);
    assert_eq!(rig.say_in("small talk", "How are you today?").await.memories, []);
    assert!(!last_prompt(&script).contains("vegetarian"));
}

#[tokio::test]
async fn remembering_works_at_once_and_can_be_undone() {
    let rig = Rig::new(&Script::new(|_| "All right."));
    rig.say("Remember that the ladder is in the shed").await;
    assert_eq!(facts(&rig).await, ["The ladder is in the shed"]);
    let run = rig.tell("chat", "Remember that the ladder is in the garage").await;
    assert_eq!(run.actions[0].tool, "memory.remember");
    assert_eq!(facts(&rig).await, ["The ladder is in the garage"]);
    rig.ember.run(Undo { action: None }).await.unwrap();
    assert_eq!(facts(&rig).await, ["The ladder is in the shed"]);
}

#[tokio::test]
async fn secrets_and_private_chats_are_not_kept_even_on_request() {
    let rig = Rig::new(&Script::new(|_| "All right."));
    let secret = rig.say("Remember that my bank password is otter battery lamp").await;
    assert!(secret.reply.contains("don't keep passwords") && secret.actions.is_empty(), "{secret:?}");
    let private =
        rig.send(SendMessage { private: true, ..Rig::message("private", "Remember that I collect maps") }).await;
    assert!(private.reply.contains("private chat") && private.actions.is_empty(), "{private:?}");
    assert_eq!(facts(&rig).await, [""; 0]);
}

#[tokio::test]
async fn when_nothing_is_known_she_says_so() {
    let script = Script::new(|_| "It is O negative.");
    assert!(Rig::new(&script).say("What's my blood type?").await.reply.contains("don't know"));
}

#[tokio::test]
async fn a_forgotten_fact_is_only_in_its_transcripts_and_then_nowhere() {
    // The stem too, which is what the full-text index holds.
    const WORD: &str = "quinc";
    let script = Script::new(|request| match ember_tests::prompt_text(request).contains("quince") {
        true => "Then keep away from quince.",
        false => "All right.",
    });
    let rig = Rig::new(&script);
    let home = rig.ember.state().home.root().to_owned();
    rig.tell("told", "I'm allergic to quince!").await;
    let told = rig.ember.state().store.messages(&"told".into(), None, 9).unwrap();
    let mind = ember_mind::Mind::new(rig.ember.state().clone(), rig.ember.library().embedder(), None);
    assert!(mind.summarize(&"told".into(), &told[1].id).unwrap().text.contains(WORD));
    rig.say_in("asked", "Remember that I'm allergic to quince").await;
    assert_eq!(rig.say_in("used", "Give me a dessert idea").await.memories.len(), 1);
    rig.tell("other", "I play the oboe").await;

    let run = rig.say_in("forgot", "Forget that I'm allergic to quince").await;
    assert_eq!((run.status, run.actions[0].tool.as_str()), (RunStatus::Completed, "memory.forget"));
    assert_eq!(facts(&rig).await, ["I play the oboe"]);
    let chats = ["told", "asked", "used", "forgot"];
    let transcripts = chats.iter().flat_map(|chat| rig.ember.state().store.messages(&(*chat).into(), None, 9).unwrap());
    let mentions: usize = transcripts.map(|message| message.text.matches(WORD).count()).sum();
    assert_eq!(files_holding(&home, WORD).iter().filter(|file| !file.starts_with("ember.db")).count(), 0);
    assert_eq!((mentions, count_in_database(&home, WORD)), (6, 6));
    rig.ember.state().store.scrub().unwrap();
    assert_eq!(count_in_database(&home, WORD), 6);

    let found = rig.ember.run(SearchMemory { text: "quince allergy".into(), limit: 9 }).await.unwrap();
    assert!(found.hits.iter().all(|hit| !hit.text.contains(WORD)));
    for chat in chats {
        rig.say_in(chat, "Give me a dessert idea").await;
        assert!(!last_prompt(&script).contains(WORD), "{chat}");
    }
    for chat in chats {
        rig.ember.run(DeleteConversation { conversation: chat.into() }).await.unwrap();
    }
    assert_eq!(files_holding(&home, WORD), [""; 0]);
    rig.ember.run(VerifyAudit {}).await.unwrap();
}

#[tokio::test]
async fn forgetting_everything_takes_a_dialog() {
    let rig = Rig::new(&Script::new(|_| "All right."));
    rig.tell("chat", "I play the oboe, I collect maps, I live in Metz and I speak Welsh").await;
    rig.shell.will(Decision::Deny);
    rig.say("Forget everything you know about me").await;
    assert_eq!(facts(&rig).await.len(), 4);
    rig.shell.will(Decision::Approve);
    rig.say("Forget everything you know about me").await;
    assert_eq!(facts(&rig).await, [""; 0]);
    assert!(rig.shell.dialogs.lock()[1].detail.contains("I collect maps"));
    rig.ember.state().store.scrub().unwrap();
    assert_eq!(count_in_database(rig.ember.state().home.root(), "metz"), 1);
    assert!(rig.ember.run(ForgetFact { fact: "none".into() }).await.is_err());
}

#[tokio::test]
async fn a_codeword_outlives_the_context_twice() {
    for (agent_off, is_kept) in [("memory", true), ("context", true), ("enabled", false)] {
        let mut script =
            Script::new(|_| "That is a fair point, and there is a good deal more to say about it. ".repeat(6));
        script.info.context = 1_500;
        let rig = Rig::new(&script);
        rig.set(&format!("background.{agent_off}"), "false");
        rig.say("The codeword is marzipan.").await;
        for planet in ["Mercury", "Venus", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"] {
            rig.say(&format!("Tell me about {planet}")).await;
            rig.say(&format!("Why is {planet} that colour?")).await;
        }
        let lengths: Vec<usize> = script.requests().iter().map(|request| request.messages.len()).collect();
        assert!(lengths.windows(2).filter(|pair| pair[1] < pair[0]).count() >= 2, "{lengths:?}");
        rig.say("What was the codeword?").await;
        assert_eq!(last_prompt(&script).contains("marzipan"), is_kept, "{agent_off}");
    }
}

#[tokio::test]
async fn what_she_knows_is_told_from_the_facts_alone_and_can_be_called_out_of_date() {
    let script = Script::new(|_| "You go to Fitlab.");
    let rig = Rig::new(&script);
    assert!(rig.say("What do you know about me?").await.reply.starts_with("Nothing yet."));
    rig.say_in("gym", "I go to Fitlab for my gym sessions").await;
    rig.say_in("food", "My daughter and I are vegan").await;
    let (asked, run) = (script.requests().len(), rig.say("What do you know about me?").await);
    assert_eq!(run.reply, "Here's what you've told me:\n\n- I am vegan\n- I go to Fitlab\n- My daughter is vegan");
    script.reads("Was weißt du über meine daughter?", r#"recall(about="meine daughter")"#);
    let run = rig.say("Was weißt du über meine daughter?").await;
    assert_eq!((&*run.reply, script.requests().len()), ("Das hast du mir erzählt:\n\n- My daughter is vegan", asked));

    assert_eq!(rig.say_in("later", "What's my gym?").await.memories.len(), 1);
    script.reads("That's out of date", "forget()");
    rig.say_in("later", "That's out of date").await;
    assert_eq!(facts(&rig).await, ["My daughter is vegan", "I am vegan"]);
    assert!(rig.shell.dialogs.lock().is_empty());
}

#[tokio::test]
async fn off_the_record_keeps_nothing_and_takes_nothing() {
    let script = Script::new(|_| "I understand.");
    let rig = Rig::new(&script);
    rig.tell("chat", "I play the oboe").await;
    for (text, reading) in [
        ("Don't remember this, but I hate the oboe", "forget()"),
        ("Keep in mind, off the record, that I hate crowds", r#"remember("I hate crowds")"#),
    ] {
        script.reads(text, reading);
        assert_eq!(rig.tell("chat", text).await.reply, "I understand.");
    }
    assert_eq!(facts(&rig).await, ["I play the oboe"]);
    rig.say_in("other", "Did I tell you that I hate crowds?").await;
    assert!(!last_prompt(&script).contains("I said"));
}

#[tokio::test]
async fn a_reply_that_breaks_a_need_is_written_again_without_what_breaks_it() {
    let script = Script::new(|request| match request.forbidden_words.contains(&"chicken".into()) {
        true => "How about a mushroom risotto?",
        false => "How about a chicken risotto?",
    });
    let rig = Rig::new(&script);
    rig.tell("told", "I'm vegetarian").await;
    script.reads("about English: I'm vegetarian", "chicken, beef");
    script.reads("Line: How about a chicken risotto?", "breaks");
    script.reads("All right?", "no");
    assert_eq!(rig.say_in("one", "Give me a dinner idea").await.reply, "How about a mushroom risotto?");
    assert_eq!(
        rig.say_in("rule", "Give me a dinner idea in under 40 words").await.reply,
        "How about a mushroom risotto?"
    );
    assert_eq!(rig.say_in("two", "Give me a dinner idea with chicken").await.reply, "How about a chicken risotto?");
    let listings = script.readings().into_iter().filter(|request| request.messages[0].text().starts_with("You list"));
    assert_eq!(listings.count(), 1);
}

#[tokio::test]
async fn a_shell_that_leaves_hands_on_only_what_is_worth_a_model_and_only_once() {
    let rig = Rig::new(&Script::new(|_| "All right."));
    rig.say("Add leeks to my shopping list").await;
    rig.say("Why is the sky blue?").await;
    assert!(rig.ember.claim_thinking().unwrap().is_none());
    rig.say("I play the oboe").await;
    let claim = rig.ember.claim_thinking().unwrap();
    assert!(claim.is_some() && rig.ember.claim_thinking().unwrap().is_none());
    assert_eq!(facts(&rig).await, [""; 0]);
    rig.ember.think().await.unwrap();
    drop(claim);
    assert_eq!(
        (facts(&rig).await, rig.ember.claim_thinking().unwrap().is_none()),
        (vec!["I play the oboe".into()], true)
    );
}

#[tokio::test]
async fn a_transcript_is_imported_once_and_can_be_searched() {
    let ember = Ember::default();
    let line = |id: &str, conversation: &str, text: &str| {
        format!(
            "{}\r\n",
            json!({"id": id, "conversation": conversation, "role": "user", "time": "2025-03-01T09:00:00Z", "text": text})
        )
    };
    let good = line("1", "a", "I play the oboe") + &line("2", "a", "The café shuts at five") + &line("1", "b", "Hello");
    std::fs::write(ember.folder().join("bad.jsonl"), format!("{good}{{\"id\": \n")).unwrap();
    std::fs::write(ember.folder().join("good.jsonl"), format!("\u{feff}{good}")).unwrap();

    let refused = ember.run(&["import", "bad.jsonl"]).await;
    assert!(refused.code == 2 && refused.stderr.contains("line 4"), "{refused:?}");
    assert_eq!(ember.run(&["import", "good.jsonl"]).await.stdout, "Imported 3 messages.\n");
    assert!(ember.run(&["import", "good.jsonl"]).await.stdout.starts_with("Nothing was added"));
    assert_eq!(
        ember.json(&["memory", "search", "coffee shop closing time", "--limit", "1"]).await["hits"][0]["message"],
        "2"
    );
    let weak = ember.run(&["memory", "consolidate"]).await;
    assert!(weak.stderr.contains("a local model that reads well") && weak.stderr.contains("no facts"), "{weak:?}");
    let rig = Rig::with(&Script::new(|_| ""), |options| options.home = Home::at(ember.home()));
    assert_eq!(rig.ember.run(Consolidate {}).await, Ok(1));
    let facts = ember.json(&["memory", "list"]).await;
    ember.json(&["memory", "forget", facts[0]["id"].as_str().unwrap()]).await;
    ember.json(&["import", "good.jsonl"]).await;
    assert_eq!(rig.ember.run(Consolidate {}).await, Ok(0));
    assert_eq!(ember.json(&["mind"]).await["memory"]["holds"][0], "Knows 0 facts about you.");
}

#[tokio::test]
async fn a_transcript_may_be_one_json_array() {
    let ember = Ember::default();
    let said = |id: u32, text: &str| json!({"id": id, "conversation": "a", "role": "user", "time": "2025-03-01T09:00:00Z", "text": text});
    let good = format!("{:#}", json!([said(1, "I play the oboe"), said(2, "Hello")]));
    for (text, expected) in [
        (json!([said(1, "I play the oboe"), {"id": 2}]).to_string(), "item 2 of"),
        (json!([said(1, "I play the oboe"), 2]).to_string(), "is not an object"),
        (good.trim_end_matches(']').to_owned(), "can't be read"),
        ("[]".to_owned(), "holds no messages"),
    ] {
        std::fs::write(ember.folder().join("bad.json"), text).unwrap();
        let refused = ember.run(&["import", "bad.json"]).await;
        assert!(refused.code == 2 && refused.stderr.contains(expected), "{refused:?}");
    }
    std::fs::write(ember.folder().join("good.json"), good).unwrap();
    assert_eq!(ember.run(&["import", "good.json"]).await.stdout, "Imported 2 messages.\n");
    assert_eq!(ember.json(&["memory", "search", "oboe"]).await["hits"][0]["text"], "I play the oboe");
}

#[tokio::test]
async fn what_an_errand_stores_is_no_fact_and_what_is_said_beside_it_is() {
    let (script, said) = (Script::new(|_| ""), "I hate crowds, so I must book the gallery online");
    script.reads(said, r#"add_item("I must book the gallery online", list="to-do")"#);
    let rig = Rig::new(&script);
    assert_eq!(rig.tell("chat", said).await.actions.len(), 1);
    assert_eq!(facts(&rig).await, ["I hate crowds"]);
}

#[tokio::test]
async fn a_fact_is_known_after_any_number_of_quick_questions() {
    let rig = Rig::new(&Script::new(|_| "All right."));
    for text in ["I play the oboe"].into_iter().chain(["Why is the sky blue?"; 4]) {
        rig.say(text).await;
    }
    assert!(rig.say("What do you know about me?").await.reply.contains("I play the oboe"));
}

#[tokio::test]
async fn the_reply_to_what_is_off_the_record_is_recalled_no_more_than_that_is() {
    for (said, is_recalled) in [("Is a therapist worth it?", true), ("Off the record, is a therapist worth it?", false)]
    {
        let script = Script::new(|_| "A therapist is well worth a quokka.");
        let rig = Rig::new(&script);
        rig.tell("earlier", said).await;
        rig.say_in("later", "What did you say about a therapist?").await;
        assert_eq!(script.prompts().iter().any(|prompt| prompt.contains("quokka")), is_recalled);
    }
}

#[tokio::test]
async fn a_day_that_is_only_mentioned_is_a_fact_and_no_event() {
    let said = "My viva is on Thursday";
    let script = Script::new(|_| "All right.").with_reader(|request| match ember_understand::message_in(request) {
        Some(_) => r#"add_event("viva", when="Thursday")"#.into(),
        None => "statement".into(),
    });
    let rig = Rig::new(&script);
    assert_eq!((rig.tell("chat", said).await.actions.len(), facts(&rig).await), (0, vec![said.into()]));
    assert_eq!(rig.say_in("later", "My viva is on Thursday at 10").await.actions.len(), 1);
}

#[tokio::test]
async fn a_change_that_names_no_thing_of_hers_changes_the_fact() {
    let script = Script::new(|_| "All right.").with_reader(|request| match ember_understand::message_in(request) {
        Some(_) => r#"edit(item, "my lucky number", title="nine")"#.into(),
        None => "none".into(),
    });
    let rig = Rig::new(&script);
    rig.say("Remember that my lucky number is seven").await;
    let run = rig.say_in("later", "Switch my lucky number to nine").await;
    assert_eq!(run.reply, "I'll remember that: “my lucky number to nine”.");
}
