//! Requests in which one thing leads to the next: results that are saved or sent, and actions on a condition.

use chrono_tz::Tz;
use ember_models::ChatMessage;
use ember_protocol::{Call, Decision, Error, ListReminders, RunStatus, StepStatus};
use ember_tests::{Reply, Rig, Script, TestClock};
use serde_json::json;

use crate::mail::account;
use crate::teams::team_member;

const CONDITIONAL: &str = "If I have a meeting tomorrow, remind me at 8pm to iron a shirt";

fn on_a_monday(script: &Script) -> Rig {
    Rig::with(script, |options| options.clock = TestClock::at("2026-03-02T09:00:00Z", Tz::UTC))
}

#[tokio::test]
async fn a_teams_answer_is_saved_as_it_is_shown() {
    let rig = Rig::new(&Script::new(team_member));
    let folder = rig.grant_folder();
    let run = rig.say("Plan my Tokyo trip and save it to trip.md").await;
    let saved = std::fs::read_to_string(folder.join("trip.md")).unwrap();
    assert!(saved.contains("All about Beds") && run.reply.starts_with(saved.trim()), "{}", run.reply);
    assert!(run.reply.lines().last().unwrap().contains("trip.md"), "{}", run.reply);

    let rig = Rig::new(&Script::new(team_member));
    rig.say("Plan my Tokyo trip and save it to a note").await;
    assert!(rig.folder.path().join("home/notes/Plan my Tokyo trip.md").exists());
}

#[tokio::test]
async fn the_writer_hears_nothing_of_the_saving_and_a_failure_saves_nothing() {
    let script = Script::new(|request| match ember_tests::prompt_text(request).contains("snow") {
        true => Reply::Fail(Error::failed("The model broke down.")),
        false => "Rain on the roof.".into(),
    });
    let rig = Rig::new(&script);
    let folder = rig.grant_folder();
    rig.say_in("rain", "Write a poem about rain and save it to rain.txt").await;
    assert_eq!(std::fs::read_to_string(folder.join("rain.txt")).unwrap().trim(), "Rain on the roof.");
    assert!(!script.prompts().concat().contains("rain.txt"));

    let run = rig.say_in("rain", "Write a poem about snow and save it to snow.txt").await;
    assert!(!folder.join("snow.txt").exists() && run.reply.contains("haven't saved"), "{run:#?}");
}

#[tokio::test]
async fn a_result_is_still_the_text_after_a_question_about_the_address() {
    let rig = Rig::new(&Script::new(|_| "Hello."));
    let (smtp, _imap) = account(&rig, &[]);
    rig.say("Add leeks to my shopping list").await;
    let asked = rig.say("What's on my shopping list? Email it to Kim").await;
    assert!(asked.reply.contains("leeks") && asked.reply.ends_with('?'), "{}", asked.reply);
    rig.shell.will(Decision::Approve);
    let run = rig.say("kim@example.com").await;
    let [sent] = &smtp.mails()[..] else { panic!("{run:#?}") };
    assert!(sent.contains("- leeks") && !sent.contains("started") && !sent.contains("address"), "{sent}");
}

#[tokio::test]
async fn what_came_from_a_file_is_saved_only_with_approval() {
    let rig = Rig::new(&Script::new(|_| "Plums."));
    let folder = rig.grant_folder();
    std::fs::write(folder.join("order.txt"), "Plums.").unwrap();
    let run = rig.say("Read order.txt and save it to a note").await;
    assert_eq!(run.status, RunStatus::Waiting, "{run:#?}");
}

#[tokio::test]
async fn a_condition_that_the_model_cannot_judge_is_looked_up_and_left_to_the_user() {
    let rig = on_a_monday(&Script::new(|_| "Hello."));
    let run = rig.say(CONDITIONAL).await;
    assert!(run.reply.contains("nothing on your calendar") && run.reply.contains("Iron a shirt"), "{}", run.reply);
    assert!(run.reply.ends_with('?'), "{}", run.reply);
    assert_eq!(rig.ember.run(ListReminders {}).await.unwrap(), []);
}

#[tokio::test]
async fn a_condition_is_judged_by_what_was_looked_up() {
    for (verdict, expected) in [("yes", &["Iron a shirt"][..]), ("no", &[])] {
        let script = Script::new(|_| "Unused.");
        script.reads("Condition: I have a meeting tomorrow", verdict);
        let rig = on_a_monday(&script);
        rig.say("Add Budget to my calendar tomorrow at 10am").await;
        let run = rig.say(CONDITIONAL).await;
        let reminders = rig.ember.run(ListReminders {}).await.unwrap();
        assert_eq!(reminders.iter().map(|reminder| &reminder.text).collect::<Vec<_>>(), expected, "{}", run.reply);
        assert!(reminders.iter().all(|reminder| reminder.due.to_rfc3339() == "2026-03-02T20:00:00+00:00"));
        assert!(script.readings().pop().unwrap().messages.pop().unwrap().text().contains("Budget"));
    }
}

#[tokio::test]
async fn a_loop_gets_the_date_and_only_the_tools_of_its_step() {
    let script = Script::new(|request| {
        let call = |tool: &str, arguments| Reply::Calls(vec![Call { tool: tool.into(), arguments }]);
        match request.messages.last() {
            Some(ChatMessage::User(_)) => call("calendar.list", json!({"from": "2026-03-03", "to": "2026-03-04"})),
            Some(ChatMessage::ToolUse { result, .. }) if result.contains("Budget") => {
                call("reminders.add", json!({"text": "Iron a shirt", "due": "2026-03-02T20:00:00Z"}))
            }
            _ => "You have a meeting.".into(),
        }
    });
    let rig = on_a_monday(&script.clone().capable());
    rig.say("Add Budget to my calendar tomorrow at 10am").await;
    let constraints = json!({"toolsAllowed": ["calendar.list", "reminders.add"]});
    rig.run_plan(
        json!([{"id": "a", "type": "toolExecution", "description": "Prepare my Tuesday", "constraints": constraints}]),
    )
    .await;
    assert_eq!(rig.ember.run(ListReminders {}).await.unwrap()[0].text, "Iron a shirt");
    let offered: Vec<_> = script.requests()[0].tools.iter().map(|tool| tool.name.clone()).collect();
    assert_eq!(offered, ["calendar.list", "reminders.add", "handoff"]);
    assert!(script.prompts()[0].contains("Monday, 2026-03-02T09:00+00:00"));
}

#[tokio::test]
async fn a_model_names_a_reminder_in_words() {
    let script = Script::new(|request| match request.messages.last() {
        Some(ChatMessage::User(_)) => {
            let arguments = json!({"words": "move the dentist reminder to Friday at 3pm"});
            Reply::Calls(vec![Call { tool: "reminders.move".into(), arguments }])
        }
        _ => "Friday it is.".into(),
    });
    let rig = on_a_monday(&script.capable());
    rig.say("Remind me to call the dentist tomorrow at 5pm").await;
    let step = json!({"id": "a", "type": "toolExecution", "description": "Tidy my week", "constraints": {"toolsAllowed": ["reminders.move"]}});
    assert_eq!(rig.run_plan(json!([step])).await.steps[0].status, StepStatus::Completed);
    assert_eq!(rig.ember.run(ListReminders {}).await.unwrap()[0].due.to_rfc3339(), "2026-03-06T15:00:00+00:00");
}

#[tokio::test]
async fn the_calendar_answers_when_something_is_only_if_it_has_that_thing() {
    let rig = on_a_monday(&Script::new(|_| "In spring."));
    rig.say("Put choir practice in my calendar on Thursday at 7pm").await;
    assert!(rig.say("When is choir?").await.reply.contains("Thursday"));
    assert_eq!(rig.say("When is the cherry blossom season?").await.reply, "In spring.");
}
