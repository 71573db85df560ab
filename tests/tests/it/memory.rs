//! Remembering and forgetting, and what the background agents do to a turn.

use std::path::Path;

use ember_protocol::{
    Decision, DeleteConversation, ForgetFact, ListFacts, RunStatus, SearchMemory, SendMessage, Undo, VerifyAudit,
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
    first.say("I'm vegetarian").await;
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
    let run = rig.say("Remember that the ladder is in the garage").await;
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
    rig.say_in("told", "I'm allergic to quince!").await;
    let told = rig.ember.state().store.messages(&"told".into(), None, 9).unwrap();
    let mind = ember_mind::Mind::new(rig.ember.state().clone(), rig.ember.library().embedder());
    assert!(mind.summarize(&"told".into(), &told[1].id).unwrap().text.contains(WORD));
    rig.say_in("asked", "Remember that I'm allergic to quince").await;
    assert_eq!(rig.say_in("used", "Give me a dessert idea").await.memories.len(), 1);
    rig.say_in("other", "I play the oboe").await;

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
    rig.say("I play the oboe, I collect maps, I live in Metz and I speak Welsh").await;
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
async fn attunement_and_emotion_reach_the_prompt() {
    let script = Script::new(|_| "All right.");
    let rig = Rig::new(&script);
    for text in ["Thanks, that is wonderful"; 5].into_iter().chain(["I prefer short answers"]) {
        rig.say(text).await;
    }
    rig.say_in("on", "Why is the sky blue?").await;
    assert!(last_prompt(&script).contains("cheerful") && last_prompt(&script).contains("one or two sentences"));
    rig.set("background.emotion", "false");
    rig.set("background.attunement", "false");
    rig.say_in("off", "Why is the sky blue?").await;
    assert!(last_prompt(&script).ends_with("\nWhy is the sky blue?"));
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
    let facts = ember.json(&["memory", "consolidate"]).await;
    assert_eq!(facts[0]["text"], "I play the oboe");
    ember.json(&["memory", "forget", facts[0]["id"].as_str().unwrap()]).await;
    ember.json(&["import", "good.jsonl"]).await;
    assert_eq!(ember.json(&["memory", "consolidate"]).await, json!([]));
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
    assert_eq!(ember.json(&["memory", "consolidate"]).await[0]["text"], "I play the oboe");
}

#[tokio::test]
async fn a_bare_fact_is_noted_unless_it_answers_a_reply_or_will_not_be_kept() {
    let rig = Rig::new(&Script::new(|_| "Try risotto."));
    assert!(rig.say_in("told", "I'm vegetarian").await.reply.contains("keep that in mind"));
    rig.say("Any ideas for dinner?").await;
    assert_eq!(rig.say("I'm vegetarian").await.reply, "Try risotto.");
    rig.set("background.memory", "false");
    assert_eq!(rig.say_in("unheard", "I'm vegetarian").await.reply, "Try risotto.");
}
