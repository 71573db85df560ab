//! Questions about tables, from the message to the reply. The tables themselves are tried in `understand`.

use std::fs;
use std::path::PathBuf;

use ember_protocol::SendMessage;
use ember_tests::{Rig, Script};
use serde_json::json;

const STATEMENT: &str =
    "Date,Payee,Amount\n2026-02-01,Salary,2000.00\n2026-02-03,Grocer,-40.10\n2026-03-05,Plumber,-80.00\n";

fn script() -> Script {
    let script = Script::new(|_| "About 99.");
    script.queries("How much did I spend in February?", "sum(spent) where Date = February");
    script.queries("and in March?", "sum(spent) where Date = March");
    script.queries("What did the plumber cost me?", r#"sum(spent) where Payee = "Plumber""#);
    script
}

fn statement_in(folder: PathBuf) -> PathBuf {
    let path = folder.join("bank.csv");
    fs::write(&path, STATEMENT).unwrap();
    path
}

#[tokio::test]
async fn an_attached_tables_figure_comes_from_code_and_a_follow_up_stays_with_it() {
    let script = script();
    let rig = Rig::new(&script);
    let attachments = vec![statement_in(rig.folder.path().into())];
    let run = rig.send(SendMessage { attachments, ..Rig::message("chat", "How much did I spend in February?") }).await;
    assert!(run.reply.starts_with("You spent **40.10**."), "{run:#?}");
    assert_eq!(run.sources[0].place.as_deref(), Some("rows 2–4"));
    assert!(run.steps[0].report.labels.private && run.steps[0].report.labels.is_untrusted());

    let run = rig.say("and in March?").await;
    assert!(run.reply.starts_with("You spent **80.00**."), "{run:#?}");
    let shown = script.readings().pop().unwrap().messages.pop().unwrap();
    assert!(shown.text().contains("Before: sum(spent) where Date = February"), "{shown:?}");
    assert!(rig.say("What did the plumber cost me?").await.reply.contains("**80.00**"));
    assert!(script.requests().is_empty());
    assert_eq!(rig.say("Thank you, that helps").await.reply, "About 99.");
}

#[tokio::test]
async fn a_table_in_a_granted_folder_is_named_or_found_until_the_grant_goes() {
    let script = script();
    script.reads("Add up what went out in bank.csv", "talk()");
    script.reads("Q: Add up what went out in this", "sum(spent)");
    let rig = Rig::new(&script);
    let path = statement_in(rig.grant_folder());
    assert!(rig.say_in("named", "Add up what went out in bank.csv").await.reply.contains("**120.10**"));
    assert!(rig.say("What did the plumber cost me?").await.reply.contains("**80.00**"));
    assert!(rig.say("How much did I spend in February?").await.reply.contains("**40.10**"));

    rig.set("folders", "[]");
    assert!(!rig.say("and in March?").await.reply.contains("80"));
    let call = json!({ "query": "", "file": path, "figure": { "figure": "list", "tables": [0] } });
    assert!(rig.call("documents.search", call).await.is_err());
}
