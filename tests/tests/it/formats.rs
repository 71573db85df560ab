//! A data folder of each released format opens whole, and what it left unfinished goes on. The fixtures never change.

use std::io::Write;
use std::path::{Path, PathBuf};

use ember_assistant::Home;
use ember_protocol::{Decision, ImportData, ResumeRun, Run, RunId, RunStatus};
use ember_tests::cases::stored;
use ember_tests::servers::Server;
use ember_tests::{Ember, Rig, Script, TestClock, files_holding};
use serde_json::{Value, json};

use crate::imports::{chatgpt, import, texts};

/// Soon after the fixtures' last turns, while their questions are still open.
const SOON_AFTER: &str = "2026-12-29T14:00:00Z";

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

pub fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            std::fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// Whether `now` has all that `then` had. Later versions may add fields.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then.iter().all(|(key, old)| match old.pointer("/said/text") {
            // Format 1 had a step's words in its task too.
            Some(words) => now["description"] == *words && ["kind", "tool"].iter().all(|own| now[key][own] == old[own]),
            None => now.get(key).is_some_and(|new| keeps(new, old)),
        }),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(new, old)| keeps(new, old))
        }
        _ => now == then,
    }
}

async fn opens_whole(format: &str) {
    let ember = Ember::default();
    copy(&fixture(format).join("home"), &ember.home());
    let answers: Vec<(Vec<String>, Value)> =
        serde_json::from_slice(&std::fs::read(fixture(format).join("answers.json")).unwrap()).unwrap();
    assert!(!answers.is_empty());
    for (arguments, mut then) in answers {
        if arguments[0] == "audit" {
            // Format 3 showed the secrets in actions' arguments.
            then = serde_json::from_str(&ember_assistant::without_secrets(&then.to_string())).unwrap();
        }
        let now = ember.json(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).await;
        assert!(keeps(&now, &then), "{arguments:?} gave {now}");
    }
    ember.json(&["doctor"]).await;
}

#[tokio::test]
async fn format_1_opens_whole() {
    opens_whole("format-1").await;
}

#[tokio::test]
async fn format_2_opens_whole() {
    opens_whole("format-2").await;
}

#[tokio::test]
async fn format_3_opens_whole() {
    opens_whole("format-3").await;
}

#[tokio::test]
async fn format_4_opens_whole() {
    opens_whole("format-4").await;
}

#[tokio::test]
async fn format_5_opens_whole() {
    opens_whole("format-5").await;
}

#[tokio::test]
async fn format_6_opens_whole() {
    opens_whole("format-6").await;
}

/// A format-1 data folder with turns that are not over.
fn unfinished() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    copy(&fixture("format-1/home"), home.path());
    let turns = std::fs::read_to_string(fixture("format-1/unfinished.sql")).unwrap();
    rusqlite::Connection::open(home.path().join("ember.db")).unwrap().execute_batch(&turns).unwrap();
    home
}

fn open(home: &Path) -> Rig {
    let script = Script::new(|_| "I have no way to order one.");
    script.reads("save it to a note", r#"note("it")"#);
    script.reads(
        "Remind me to oil the gate, March 3 2099 at 5pm",
        r#"remind("oil the gate", when="March 3 2099 at 5pm")"#,
    );
    script.reads("March 4 2099 at 9am", r#"remind("water the ferns", when="March 4 2099 at 9am")"#);
    Rig::with(&script, |options| {
        options.home = Home::at(home);
        options.clock = TestClock::at(SOON_AFTER, chrono_tz::UTC);
    })
}

fn last_run(rig: &Rig, conversation: &str) -> RunId {
    let messages = rig.ember.state().store.messages(&conversation.into(), None, 99).unwrap();
    messages.into_iter().filter_map(|message| message.run).next_back().unwrap()
}

async fn resume(rig: &Rig, run: RunId) -> Run {
    rig.ember.run(ResumeRun { run: run.clone() }).await.unwrap();
    rig.ember.settled(&run).await.unwrap()
}

#[tokio::test]
async fn runs_that_format_1_left_interrupted_finish() {
    let home = unfinished();
    let rig = open(home.path());
    for (conversation, reply, made) in [
        ("answered", "Oil the gate", &["reminder Oil the gate, Tue 03-03 17:00"][..]),
        ("keep", "Rain on the roof.", &["note Write a poem about rain.md, Rain on the roof."]),
        ("decline", "no way to order", &[]),
        ("several", "leeks", &["item rice, shopping, ticked", "item leeks, shopping"]),
        ("look-alike", "“Renew the passport” is done", &[]),
    ] {
        let before = stored(&rig).await;
        let run = resume(&rig, last_run(&rig, conversation)).await;
        assert!(run.status == RunStatus::Completed && run.reply.contains(reply), "{run:#?}");
        let mut after = stored(&rig).await;
        after.retain(|line| !before.contains(line));
        assert_eq!(after, made, "{}", run.reply);
    }
}

#[tokio::test]
async fn a_question_that_format_1_left_open_takes_its_answer() {
    let home = unfinished();
    let rig = open(home.path());
    let run = rig.say_in("question", "March 4 2099 at 9am").await;
    assert!(stored(&rig).await.contains(&"reminder Water the ferns, Wed 03-04 09:00".into()), "{run:#?}");
}

#[tokio::test]
async fn a_mail_that_an_earlier_format_left_waiting_is_sent_once() {
    for format in ["format-1", "format-2"] {
        let (home, smtp) = (tempfile::tempdir().unwrap(), Server::smtp());
        copy(&fixture(format).join("home"), home.path());
        let rig = open(home.path());
        rig.set("mail.smtp_url", &format!("smtp://127.0.0.1:{}", smtp.ports[0]));
        rig.shell.will(Decision::Approve);
        let run = resume(&rig, last_run(&rig, "first")).await;
        let [sent] = &smtp.mails()[..] else { panic!("{run:#?}") };
        assert!(run.status == RunStatus::Completed && sent.contains("I'm on my way"), "{run:#?}");
    }
}

#[tokio::test]
async fn a_proposal_that_format_2_left_open_takes_a_yes() {
    let home = tempfile::tempdir().unwrap();
    copy(&fixture("format-2/home"), home.path());
    let (rig, lentils) = (open(home.path()), "item lentils, shopping".to_owned());
    assert!(!stored(&rig).await.contains(&lentils));
    rig.say_in("proposal", "yes").await;
    assert!(stored(&rig).await.contains(&lentils));
}

#[tokio::test]
async fn a_proposal_that_format_4_left_waiting_takes_one_approval_and_one_undo() {
    let ember = Ember::default();
    copy(&fixture("format-4/home"), &ember.home());
    let events = async || ember.run(&["calendar", "export"]).await.stdout.matches("BEGIN:VEVENT").count();
    let (before, runs) = (events().await, ember.json(&["runs", "list"]).await);
    let accepted = runs.as_array().unwrap().iter().find(|run| run["accepts_proposal"] == true).unwrap();
    ember.json(&["approve", accepted["id"].as_str().unwrap()]).await;
    assert_eq!(events().await, before + 2);
    ember.json(&["undo"]).await;
    assert_eq!(events().await, before);
}

#[tokio::test]
async fn an_archive_of_format_1_is_imported_with_its_runs() {
    let (old, new) = (unfinished(), tempfile::tempdir().unwrap());
    let path = old.path().join("ember.zip");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
    for name in ["ember.db", "notes/The bike lock is in the.md"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&std::fs::read(old.path().join(name)).unwrap()).unwrap();
    }
    zip.finish().unwrap();

    let (imported, opened) = (open(new.path()), open(old.path()));
    imported.ember.run(ImportData { path }).await.unwrap();
    assert_eq!(stored(&imported).await, stored(&opened).await);
    for conversation in ["first", "answered", "keep", "decline"] {
        let specs = |rig: &Rig| {
            let steps = rig.ember.state().store.steps(&last_run(rig, conversation)).unwrap();
            steps.into_iter().map(|step| (step.spec.description, step.spec.task)).collect::<Vec<_>>()
        };
        assert_eq!(specs(&imported), specs(&opened));
    }
}

#[tokio::test]
async fn the_backup_of_an_earlier_format_is_rid_of_things_and_keeps_its_format() {
    let ember = Ember::default();
    copy(&fixture("format-1/home"), &ember.home());
    let text = "INSERT INTO documents VALUES ('/once/granted/lease.txt', '1 1', NULL);
                INSERT INTO passages (document, title, text) VALUES ('/once/granted/lease.txt', 'lease.txt', 'Marzipan')";
    rusqlite::Connection::open(ember.home().join("ember.db")).unwrap().execute_batch(text).unwrap();
    let facts = ember.json(&["memory", "list"]).await;
    assert_eq!(files_holding(&ember.home(), "marzipan"), [""; 0]);

    let backup = ember.home().join("backups/format-1.db");
    let number = |sql| rusqlite::Connection::open(&backup).unwrap().query_row(sql, [], |row| row.get::<_, i64>(0));
    ember.json(&["memory", "forget", facts[0]["id"].as_str().unwrap()]).await;
    assert_eq!(number("SELECT count(*) FROM facts"), Ok(0));
    assert_eq!(ember.run(&["conversations", "delete", "first"]).await.code, 0);
    assert_eq!(files_holding(&ember.home(), "walnut"), [""; 0]);
    assert_eq!((number("PRAGMA user_version"), number("SELECT count(*) FROM reminders")), (Ok(1), Ok(1)));
}

#[tokio::test]
async fn replies_that_format_1_imported_lose_their_marks_and_are_not_imported_again() {
    let home = unfinished();
    let (question, reply) = ("When do plums ripen?", "In August. \u{e200}cite\u{e202}turn0search4\u{e201}");
    let rows = format!(
        "INSERT INTO conversations (id, title, updated) VALUES ('Plums', 'Plums', 0);
         INSERT INTO messages (id, conversation, role, speaker, time, text) VALUES
             ('Plums-0', 'Plums', 'user', NULL, 0, '{question}'), ('Plums-1', 'Plums', 'assistant', 'ChatGPT', 0, '{reply}')"
    );
    rusqlite::Connection::open(home.path().join("ember.db")).unwrap().execute_batch(&rows).unwrap();
    let rig = open(home.path());
    assert_eq!(texts(&rig, "Plums"), [question, "In August."]);
    assert_eq!(rig.ember.state().store.search_conversations("turn0search4", 9).unwrap(), []);
    assert!(import(&rig, json!([chatgpt("Plums", &[question, reply])])).await.starts_with("Nothing was added"));
}
