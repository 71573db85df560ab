//! Editing a question that has been answered.

use chrono::Timelike;
use ember_protocol::{EditMessage, ListLists, ListReminders, Result, Run, SearchMemory};
use ember_tests::{Rig, Script};

fn texts(rig: &Rig) -> Vec<String> {
    let messages = rig.ember.state().store.messages(&"chat".into(), None, 99).unwrap();
    messages.into_iter().map(|message| message.text).collect()
}

async fn edit(rig: &Rig, turn: &Run, text: &str) -> Result<Run> {
    let message = rig.ember.state().store.messages_of_run(&turn.id)?.remove(0).id;
    let sent = rig.ember.run(EditMessage { message, text: text.into(), mode: None }).await?;
    rig.ember.settled(&sent.run.id).await
}

async fn reminders(rig: &Rig) -> Vec<String> {
    let all = rig.ember.run(ListReminders {}).await.unwrap();
    all.iter().map(|reminder| format!("{} {}", reminder.text, reminder.due.hour())).collect()
}

#[tokio::test]
async fn only_the_edited_turn_is_undone() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    let first = rig.say("Remind me to oil the gate tomorrow at 5pm").await;
    rig.say("Remind me to feed the cat tomorrow at 7pm").await;
    rig.say("Add candles to my shopping list").await;
    rig.say("Remember that the ladder is in the shed").await;
    let later = texts(&rig).split_off(2);

    edit(&rig, &first, "Remind me to oil the gate tomorrow at 6pm").await.unwrap();
    assert_eq!(reminders(&rig).await, ["Oil the gate 18", "Feed the cat 19"]);
    assert_eq!(rig.ember.run(ListLists {}).await.unwrap()[0].items.len(), 1);
    assert_eq!(rig.ember.state().store.facts().unwrap().len(), 1);
    assert_eq!(texts(&rig)[2..], later);
}

#[tokio::test]
async fn an_edited_turn_keeps_its_place_and_sees_only_what_came_before() {
    let script = Script::new(
        |request| if ember_tests::prompt_text(request).contains("black ice") { "Glacial." } else { "Yes." },
    );
    let rig = Rig::new(&script);
    rig.say("Is rain wet?").await;
    let second = rig.say("Is snow cold?").await;
    rig.say("Is fire hot?").await;
    assert!(edit(&rig, &second, " ").await.is_err() && texts(&rig)[2] == "Is snow cold?");

    edit(&rig, &second, "Is black ice cold?").await.unwrap();
    assert_eq!(texts(&rig)[2..], ["Is black ice cold?", "Glacial.", "Is fire hot?", "Yes."]);
    let prompt = script.prompts().pop().unwrap();
    assert!(prompt.contains("rain wet") && !prompt.contains("snow") && !prompt.contains("fire hot"), "{prompt}");
    let found = rig.ember.run(SearchMemory { text: "glacial".into(), limit: 9 }).await.unwrap();
    assert!(found.hits.iter().any(|hit| hit.text == "Glacial."), "{found:?}");
}

#[tokio::test]
async fn the_question_of_an_edited_turn_takes_the_next_message_as_its_answer() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    let first = rig.say("Remind me to oil the gate tomorrow at 5pm").await;
    rig.say("Add candles to my shopping list").await;
    edit(&rig, &first, "Remind me to water the ferns").await.unwrap();
    rig.say("tomorrow at 4pm").await;
    assert_eq!(reminders(&rig).await, ["Water the ferns 16"]);
}
