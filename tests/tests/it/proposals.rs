//! A proposal of several changes: picking some, one approval for all, and one undo.

use ember_protocol::{ActionStatus, Call, CallTool, Decision, ListReminders, Run, RunStatus, Undo, UndoRun};
use ember_tests::cases::stored;
use ember_tests::{ChatServer, Ember, Rig, Script, subject};
use serde_json::json;

const FOUR: &str = "Nudge me tomorrow about the bins at 7am, the vet at 9am, the bank at 11am and the choir at 6pm";
/// Nothing shows which of these lines are the user's, so what is drawn from them is untrusted.
const PASTED: &str = "Add these to my calendar and my shopping list\nFair on March 3 2099 at 3pm\nPlay on March 5 2099 at 6pm\n\
                      Bring glue and felt";
const READING: &str = r#"add_event("Fair", when="March 3 2099 at 3pm")
add_event("Play", when="March 5 2099 at 6pm")
add_item("glue", list="shopping")"#;
const NOTHING: [&str; 0] = [];

async fn four_reminders() -> (Rig, Script) {
    let script = Script::new(|_| "Fine.");
    let rig = Rig::new(&script);
    let reply = rig.say(FOUR).await.reply;
    assert!(reply.starts_with("1. ") && reply.contains("\n4. "), "{reply}");
    (rig, script)
}

async fn from_a_letter() -> Rig {
    let read = |request: &_| if subject(request).contains("Fair") { READING } else { "talk()" }.to_owned();
    let rig = Rig::new(&Script::new(|_| "Fine.").with_reader(read));
    let run = rig.say(PASTED).await;
    assert!(run.actions.is_empty() && run.reply.contains("\n3. "), "{run:#?}");
    rig
}

async fn reminders(rig: &Rig) -> Vec<String> {
    rig.ember.run(ListReminders {}).await.unwrap().into_iter().map(|reminder| reminder.text).collect()
}

fn statuses(run: &Run) -> Vec<ActionStatus> {
    run.actions.iter().map(|action| action.status).collect()
}

#[tokio::test]
async fn numbers_pick_changes_and_other_words_for_some_never_take_all() {
    let (rig, script) = four_reminders().await;
    script.reads("sure, but not the vet", "yes()");
    let again = rig.say("sure, but not the vet").await;
    assert!(again.actions.is_empty() && again.reply.contains("\n4. "), "{again:#?}");
    rig.say("1, 3-4").await;
    assert_eq!(reminders(&rig).await, ["The bins", "The bank", "The choir"]);
}

#[tokio::test]
async fn each_way_to_undo_takes_back_the_whole_proposal_and_nothing_before_it() {
    let (rig, _) = four_reminders().await;
    rig.say_in("other", "Remind me to oil the gate tomorrow at 11pm").await;
    for way in ["the last", "the run", "in words"] {
        rig.say(FOUR).await;
        let run = rig.say("yes").await.id;
        assert_eq!(reminders(&rig).await.len(), 5);
        match way {
            "the last" => rig.ember.run(Undo { action: None }).await.unwrap(),
            "the run" => rig.ember.run(UndoRun { run }).await.unwrap(),
            _ => rig.say("Undo that").await.reply,
        };
        assert_eq!(reminders(&rig).await, ["Oil the gate"], "{way}");
    }
}

#[tokio::test]
async fn a_thing_that_was_changed_since_stays_and_is_named() {
    let (rig, _) = four_reminders().await;
    let run = rig.say("yes").await.id;
    let vet = rig.ember.run(ListReminders {}).await.unwrap().remove(1).id;
    let call = Call { tool: "reminders.move".into(), arguments: json!({"id": vet, "due": "2099-03-03T09:00:00Z"}) };
    rig.ember.run(CallTool { call }).await.unwrap();
    let failure = rig.ember.run(UndoRun { run }).await.unwrap_err().message;
    assert!(failure.contains("3 of 4") && failure.contains("The vet"), "{failure}");
    assert_eq!(reminders(&rig).await, ["The vet"]);
}

#[tokio::test]
async fn untrusted_changes_share_one_dialog_that_lists_each() {
    let rig = from_a_letter().await;
    rig.shell.will(Decision::Approve);
    let run = rig.say("yes").await;
    assert_eq!(statuses(&run), [ActionStatus::Done; 3]);
    let dialogs = rig.shell.dialogs.lock().clone();
    let [dialog] = &dialogs[..] else { panic!("{dialogs:#?}") };
    assert_eq!((dialog.title.as_str(), dialog.detail.matches("after reading").count()), ("Make these 3 changes", 1));
    assert!(["Fair", "Play", "2099", "3. Add “glue”"].iter().all(|part| dialog.detail.contains(part)), "{dialog:#?}");
    assert_eq!(stored(&rig).await, ["list shopping", "item glue, shopping"]);
    rig.ember.run(Undo { action: None }).await.unwrap();
    assert_eq!(statuses(&rig.ember.settled(&run.id).await.unwrap()), [ActionStatus::Undone; 3]);
}

#[tokio::test]
async fn a_pick_is_no_approval_and_one_answer_settles_all_that_was_picked() {
    for (decision, status) in [(Decision::Approve, ActionStatus::Done), (Decision::Deny, ActionStatus::Denied)] {
        let rig = from_a_letter().await;
        let run = rig.say("2, 3").await;
        assert_eq!((run.status, statuses(&run)), (RunStatus::Waiting, vec![ActionStatus::Waiting; 2]));
        assert_eq!(stored(&rig).await, NOTHING);
        assert!(!rig.shell.dialogs.lock()[0].detail.contains("Fair"));
        rig.ember.close().await;

        let rig = rig.open_again(&Script::new(|_| "Fine."), |_| {});
        rig.ember.decide(&rig.ember.waiting_actions(run.id.as_str()).unwrap(), decision).unwrap();
        assert_eq!(statuses(&rig.ember.settled(&run.id).await.unwrap()), [status; 2]);
        assert_eq!(*rig.shell.dialogs.lock(), []);
    }
}

#[tokio::test]
async fn the_command_picks_approves_and_undoes_a_proposal_at_once() {
    let rig = from_a_letter().await;
    rig.ember.close().await;
    let ember = Ember::default();
    crate::formats::copy(rig.ember.state().home.root(), &ember.home());

    let waiting = ember.run(&["ask", "1 and 2", "--conversation", "chat"]).await;
    let runs = ember.json(&["runs", "list"]).await;
    let run = runs[0]["id"].as_str().unwrap();
    assert_eq!((waiting.code, waiting.stderr.matches("ember approve").count()), (3, 1), "{waiting:?}");
    assert!(["Fair", "Play", "2099-03-05", run].iter().all(|part| waiting.stderr.contains(part)), "{waiting:?}");
    let approved = ember.run(&["approve", run]).await;
    assert_eq!((approved.code, approved.stdout.matches("You approved calendar.add").count()), (0, 2), "{approved:?}");

    let events = async || ember.run(&["calendar", "export"]).await.stdout.matches("BEGIN:VEVENT").count();
    assert_eq!(events().await, 2);
    ember.json(&["undo"]).await;
    assert_eq!(events().await, 0);

    let _reader = ChatServer::reading_for(&ember).await;
    assert!(ember.run(&["ask", FOUR]).await.stderr.contains("with the numbers that you want"));
}
