//! A conversation from turn to turn.

use ember_models::ChatMessage;
use ember_protocol::{Error, ErrorCode, GetConversation, MAX_MESSAGE_BYTES, RunStatus, SearchConversations};
use ember_tests::{Reply, Rig, Script, TestClock};

async fn texts(rig: &Rig) -> Vec<String> {
    let transcript =
        rig.ember.run(GetConversation { conversation: "chat".into(), before: None, limit: 99 }).await.unwrap();
    transcript.messages.into_iter().map(|message| message.text).collect()
}

#[tokio::test]
async fn consecutive_prompts_share_their_prefix() {
    let script = Script::new(|_| "It is blue.");
    let rig = Rig::new(&script);
    for text in ["What colour is the sky?", "Why is that so?", "Who first explained it?"] {
        rig.say(text).await;
    }
    let requests = script.requests();
    for pair in requests.windows(2) {
        let (_, stable) = pair[0].messages.split_last().unwrap();
        assert!(pair[1].messages.starts_with(stable) && pair[1].messages.len() == stable.len() + 3);
    }
}

#[tokio::test]
async fn the_same_request_on_a_later_day_does_not_see_its_old_answer() {
    let (script, clock) = (Script::new(|_| "Yesterday's news."), TestClock::at("2099-03-03T08:00:00Z", chrono_tz::UTC));
    let rig = Rig::with(&script, |options| options.clock = clock.clone());
    for (hours, is_seen) in [(0, false), (1, true), (24, false)] {
        clock.advance(chrono::TimeDelta::hours(hours));
        rig.say("Tell me something nice").await;
        assert_eq!(script.prompts().last().unwrap().contains("Yesterday's news"), is_seen, "{hours}");
    }
}

#[tokio::test]
async fn a_message_outlasts_a_failure_and_a_restart() {
    let script = Script::new(|_| Reply::Fail(Error::failed("The model broke.")));
    let rig = Rig::new(&script);
    let run = rig.say("Hello there").await;
    assert_eq!((run.status, run.error.as_deref()), (RunStatus::Failed, Some("The model broke.")));
    rig.ember.close().await;
    assert_eq!(texts(&rig.open_again(&script, |_| {})).await, ["Hello there"]);
}

#[tokio::test]
async fn a_long_conversation_is_never_cut_silently() {
    let mut script = Script::new(|_| "Rivers run to the sea, and rain refills them. ".repeat(2));
    script.info.context = 512;
    let rig = Rig::new(&script);
    rig.set("background.enabled", "false");
    for turn in 0..12 {
        let run = rig.say(&format!("Why do rivers flow, part {turn}?")).await;
        let sees_start = script.prompts().last().unwrap().contains("part 0?");
        assert_eq!(run.caveats.iter().any(|caveat| caveat.contains("out of view")), !sees_start, "turn {turn}");
    }
    assert!(!script.prompts().last().unwrap().contains("part 0?"));
}

#[tokio::test]
async fn the_profile_and_manner_reach_the_prompt() {
    let script = Script::new(|_| "Hello.");
    let rig = Rig::new(&script);
    for (key, value, words) in [
        ("profile.city", "Lyon", "Lyon"),
        ("profile.units", "metric", "metric"),
        ("profile.instructions", "No emoji", "No emoji"),
        ("voice.formality", "high", "formally"),
        ("voice.humour", "low", "no jokes"),
    ] {
        rig.set(key, value);
        rig.say("Hello there").await;
        assert!(
            matches!(&script.requests().pop().unwrap().messages[0], ChatMessage::System(text) if text.contains(words))
        );
    }
}

#[tokio::test]
async fn an_answer_completes_a_request_with_no_model() {
    let script = Script::new(|_| "Unused.");
    let rig = Rig::new(&script);
    let asked = rig.say("Remind me to water the ferns").await;
    assert!(asked.actions.is_empty() && asked.reply.contains('?'), "{}", asked.reply);
    let done = rig.say("tomorrow at half past nine").await;
    assert!(done.actions[0].has_changed_something() && done.reply.contains("Water the ferns"), "{}", done.reply);

    rig.say("Remind me to oil the gate").await;
    assert_eq!(rig.say("never mind").await.actions, []);
    assert_eq!((script.requests(), script.readings()), (vec![], vec![]));
}

#[tokio::test]
async fn a_new_request_is_not_taken_for_an_answer() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    rig.say("Remind me to water the ferns").await;
    assert_eq!(rig.say("Schedule lunch with the team tomorrow at noon").await.actions[0].tool, "calendar.add");
}

#[tokio::test]
async fn two_questions_are_answered_in_turn() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    rig.say("Remind me to water the ferns and put the dentist on my calendar").await;
    for (answer, tool) in [("tomorrow at 5pm", "reminders.add"), ("Monday at 9am", "calendar.add")] {
        assert_eq!(rig.say(answer).await.actions[0].tool, tool);
    }
}

#[tokio::test]
async fn undo_works_by_saying_it() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    rig.say("Remind me to oil the gate tomorrow at 5pm").await;
    for (conversation, left) in [("other", 1), ("chat", 0)] {
        rig.say_in(conversation, "undo that").await;
        assert_eq!(rig.ember.run(ember_protocol::ListReminders {}).await.unwrap().len(), left);
    }
}

#[tokio::test]
async fn a_thing_is_found_whether_it_is_a_reminder_or_on_a_list() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    rig.say("Remind me to oil the gate tomorrow at 5pm").await;
    rig.say("Add candles to my shopping list").await;
    for (text, tool) in [("Tick off oil the gate", "reminders.done"), ("Mark candles as done", "lists.done")] {
        assert_eq!(rig.say_in(text, text).await.actions[0].tool, tool);
    }
}

#[tokio::test]
async fn a_repeated_reply_is_asked_for_again_and_an_imitated_source_dropped() {
    let answer = |request: &_| {
        if ember_tests::prompt_text(request).contains("new answer") { "Soup.\n\nSource: a.txt" } else { "Pie." }
    };
    let rig = Rig::new(&Script::new(answer));
    rig.say("Name a dish").await;
    assert_eq!(rig.say("Give me another one").await.reply, "Soup.");
}

#[tokio::test]
async fn search_takes_any_text_as_text() {
    let rig = Rig::new(&Script::new(|_| "A marmot whistles."));
    rig.say("Hello there").await;
    for (text, hits) in [("marm", 1), ("hello", 1), ("marmot NOT \"x", 0), ("* ( ' %", 0), (" ", 0)] {
        assert_eq!(
            rig.ember.run(SearchConversations { text: text.into(), limit: 9 }).await.unwrap().len(),
            hits,
            "{text}"
        );
    }
}

#[tokio::test]
async fn an_oversize_message_is_refused_by_its_limit() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    let error = rig.ember.run(Rig::message("chat", &"a".repeat(MAX_MESSAGE_BYTES + 1))).await.unwrap_err();
    assert!(error.code == ErrorCode::BadInput && error.message.contains("1 MB"));
}

#[tokio::test]
async fn a_wish_for_more_of_an_answer_puts_nothing_on_a_list() {
    for (message, begins, items) in [("and some crackers?", "Tell", 0), ("and some crackers!", "Open", 1)] {
        let script = Script::new(|_| "Brie.");
        script.reads(message, r#"add_item("crackers", list="shopping")"#);
        script.reads(&format!("Now: {message}"), begins);
        let rig = Rig::new(&script);
        rig.say("Which cheese goes with pears?").await;
        assert_eq!(rig.say(message).await.actions.len(), items, "{message}");
    }
}

#[tokio::test]
async fn a_question_that_was_misread_as_a_sum_is_still_answered() {
    let script = Script::new(|_| "Around eight.");
    script.reads("When do I leave to be there by 9?", r#"calc("9 minus journey")"#);
    assert_eq!(Rig::new(&script).say("When do I leave to be there by 9?").await.reply, "Around eight.");
}

#[tokio::test]
async fn a_reply_does_not_copy_the_marks_of_its_prompt() {
    let rig = Rig::new(&Script::new(|_| "“Soft ones.”"));
    assert!(rig.say("Add Picnic to my calendar tomorrow at 1pm").await.reply.starts_with('“'));
    assert_eq!(rig.say("Which cheeses melt best?").await.reply, "Soft ones.");
    let rig = Rig::new(&Script::new(|_| "See you soon.\n\n(As the author, I would keep it short.)"));
    assert_eq!(rig.say("Write a line to Jo").await.reply, "See you soon.");
}
