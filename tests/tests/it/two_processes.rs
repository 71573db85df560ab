//! Two Embers that change one note or file at once.

use ember_guard::gate::{self, Verdict};
use ember_protocol::{Call, Labels};
use ember_tests::{Ember, Rig, Script};
use futures::future::join_all;
use serde_json::json;

#[tokio::test]
async fn every_addition_to_one_note_lands() {
    let ember = Ember::default();
    ember.json(&["reminders", "list"]).await;
    let note = ember.home().join("notes/Garden.md");
    std::fs::write(&note, "Plant these.\n").unwrap();
    let plants = ["tulips", "roses", "ferns", "leeks", "poppies", "asters"];
    let add = async |plant| ember.json(&["ask", &format!("Add {plant} to my garden note")]).await;
    join_all(plants.map(add)).await;
    let text = std::fs::read_to_string(note).unwrap();
    assert!(plants.iter().all(|plant| text.contains(plant)), "{text}");
}

#[tokio::test]
async fn notes_with_one_title_do_not_replace_each_other() {
    let first = Rig::new(&Script::new(|_| "Unused."));
    let rigs = [first.open_again(&Script::new(|_| "Unused."), |_| {}), first];
    let add = |n: usize| rigs[n % 2].call("notes.add", json!({ "title": "Ideas", "text": format!("Idea {n}") }));
    assert!(join_all((0..16).map(add)).await.iter().all(Result::is_ok));
    assert_eq!(rigs[0].ember.state().home.notes().read_dir().unwrap().count(), 16);
}

#[tokio::test]
async fn a_file_that_changes_after_the_gate_is_left_alone() {
    for (before, append) in [(None, false), (Some("Old"), false), (Some("Old"), true)] {
        let rig = Rig::new(&Script::new(|_| "Unused."));
        let file = rig.grant_folder().join("plan.txt");
        before.into_iter().for_each(|text| std::fs::write(&file, text).unwrap());
        let (tools, cx) = (ember_tools::built_in(), rig.context());
        let tool = tools.iter().find(|tool| tool.name() == "files.write").unwrap();
        let arguments = json!({ "path": "plan.txt", "text": "Mine", "append": append });
        let proposal = &tool.propose(&arguments, &cx).await.unwrap();
        let verdict = gate::decide(gate::Request {
            asker: gate::Asker::User,
            call: &Call { tool: "files.write".into(), arguments },
            proposal,
            labels: &Labels::default(),
            allowed: &["files.write".into()],
            known_addresses: &[],
            consent: Some(proposal),
        });
        let Verdict::Run(approved) = verdict else { panic!("{verdict:?}") };

        rig.call("files.write", json!({ "path": "plan.txt", "text": "Theirs" })).await.unwrap();
        assert!(tool.run(approved, &cx).await.unwrap_err().message.contains("changed just now"));
        assert_eq!(std::fs::read_to_string(file).unwrap(), "Theirs");
    }
}
