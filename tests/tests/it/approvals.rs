//! The gate as a user meets it: dialogs, waiting, denial, undo and crashes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use ember_protocol::{ActionStatus, Call, Decision, Event, ResumeRun, Run, RunStatus, SetSetting, StepStatus, Undo};
use ember_tests::{Reply, Rig, Script};
use serde_json::{Value, json};

fn with_file(script: &Script) -> (Rig, PathBuf) {
    let rig = Rig::new(script);
    let file = rig.grant_folder().join("report.txt");
    std::fs::write(&file, "first").unwrap();
    (rig, file)
}

fn overwrite(file: &Path) -> Value {
    let call = json!({"tool": "files.write", "arguments": {"path": file, "text": "new"}});
    json!({"id": "write", "description": "Write", "task": {"kind": "call", "call": call},
           "constraints": {"toolsAllowed": ["files.write"]}})
}

fn content(file: &Path) -> String {
    std::fs::read_to_string(file).unwrap()
}

async fn decide(rig: &Rig, run: &Run, decision: Decision) -> Run {
    rig.ember.decide(&rig.ember.waiting_actions(run.id.as_str()).unwrap(), decision).unwrap();
    rig.ember.settled(&run.id).await.unwrap()
}

#[tokio::test]
async fn a_waiting_approval_holds_up_nothing_survives_a_restart_and_can_be_undone() {
    let script = Script::new(|_| "Fine.");
    let (rig, file) = with_file(&script);
    rig.set("agents.max_parallel", "1");
    let run = rig.run_plan(json!([overwrite(&file), {"id": "other", "description": "Describe"}])).await;
    assert_eq!((run.status, run.steps[1].status), (RunStatus::Waiting, StepStatus::Completed));
    assert_eq!(content(&file), "first");
    rig.ember.close().await;

    let rig = rig.open_again(&script, |_| {});
    rig.shell.will(Decision::Approve);
    rig.ember.run(ResumeRun { run: run.id.clone() }).await.unwrap();
    assert_eq!(rig.ember.settled(&run.id).await.unwrap().status, RunStatus::Completed);
    assert_eq!(content(&file).trim(), "new");
    rig.ember.run(Undo { action: None }).await.unwrap();
    assert_eq!(content(&file), "first");
}

#[tokio::test]
async fn it_is_asked_again_when_the_target_has_changed() {
    let (rig, file) = with_file(&Script::new(|_| "Fine."));
    let run = rig.run_plan(json!([overwrite(&file)])).await;
    std::fs::write(&file, "edited meanwhile").unwrap();
    let run = decide(&rig, &run, Decision::Approve).await;
    assert_eq!((run.status, content(&file).as_str()), (RunStatus::Waiting, "edited meanwhile"));
    assert_eq!(decide(&rig, &run, Decision::Approve).await.status, RunStatus::Completed);
}

#[tokio::test]
async fn a_model_that_repeats_a_denied_call_raises_one_dialog() {
    let path = Arc::new(parking_lot::Mutex::new(PathBuf::new()));
    let (target, calls) = (path.clone(), AtomicUsize::new(0));
    let script = Script::new(move |request| {
        if request.tools.is_empty() || calls.fetch_add(1, SeqCst) > 3 {
            return "Giving up.".into();
        }
        Reply::Calls(vec![Call { tool: "files.delete".into(), arguments: json!({"path": *target.lock()}) }])
    });
    let (rig, file) = with_file(&script.capable());
    *path.lock() = file.clone();
    rig.shell.will(Decision::Deny);
    rig.shell.will(Decision::Approve);
    let step = json!({"id": "a", "type": "toolExecution", "description": "Tidy up", "constraints": {"toolsAllowed": ["files.delete"]}});
    let run = rig.run_plan(json!([step])).await;
    assert_eq!(rig.shell.dialogs.lock().len(), 1);
    assert_eq!(run.actions.iter().map(|action| action.status).collect::<Vec<_>>(), [ActionStatus::Denied]);
    assert!(file.exists());
}

#[tokio::test]
async fn a_model_that_claims_an_action_is_not_reported_as_done() {
    let run = Rig::new(&Script::new(|_| "Lovely. I've saved that to your notes.")).say("I like autumn").await;
    assert!(
        run.actions.is_empty() && !run.reply.contains("I've saved") && run.reply.contains("I haven't"),
        "{}",
        run.reply
    );
}

#[tokio::test]
async fn tool_syntax_in_an_answer_runs_nothing() {
    let quoted = r#"<tool_call>{"name": "reminders.add", "arguments": {"text": "x", "due": "2999-01-01T00:00:00Z"}}</tool_call>"#;
    let rig = Rig::new(&Script::new(move |_| quoted).capable());
    let step = json!({"id": "a", "description": "Show a call", "constraints": {"toolsAllowed": ["reminders.add"]}});
    assert_eq!(rig.run_plan(json!([step])).await.actions, []);
}

#[tokio::test]
async fn a_credential_that_a_model_writes_is_neither_streamed_nor_stored() {
    let key = format!("sk-ant-{}", "aB3d".repeat(8));
    let text = format!("The key is {key} as you see.");
    let rig = Rig::new(&Script::new(move |_| text.clone()));
    let mut events = rig.ember.events();
    let run = rig.say("Hello there").await;
    let streamed = std::iter::from_fn(|| events.try_recv().ok());
    let streamed: String =
        streamed.filter_map(|e| if let Event::ReplyText { text, .. } = e { Some(text) } else { None }).collect();
    assert_eq!([streamed, run.reply], ["The key is [secret removed] as you see."; 2]);
}

#[tokio::test]
async fn a_page_cannot_widen_a_permission_by_itself() {
    let rig = Rig::new(&Script::new(|_| "Fine."));
    rig.set("local_only", "true");
    let leave = || rig.ember.run(SetSetting { key: "local_only".into(), value: "false".into() });
    rig.shell.will(Decision::Deny);
    assert!(leave().await.is_err() && leave().await.is_err());
    rig.shell.will(Decision::Approve);
    assert!(!leave().await.unwrap().local_only);
}
