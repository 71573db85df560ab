//! A data folder on a disk that is full or read-only. Each test mounts a small disk, as root or in a namespace.

use std::path::{Path, PathBuf};
use std::process::Command;

use ember_assistant::Home;
use ember_protocol::{Decision, ExportData, GetRun, ListReminders, RunStatus};
use ember_tests::{Ember, Rig, Script, database_in, files_holding};
use tempfile::TempDir;

use crate::formats::{copy, fixture};

const REMINDER: &str = "Remind me to feed the quokka tomorrow at 5pm";
const ANOTHER: &str = "Remind me to oil the gate tomorrow at 6pm";

struct Disk(TempDir);

impl Disk {
    /// Where the test may not mount a disk, it runs again where it may, and nothing is left to do here.
    fn mount() -> Option<Self> {
        if run(Command::new("id").arg("-u")).trim() == "0" {
            let disk = Self(tempfile::tempdir().unwrap());
            run(Command::new("mount").args(["-t", "tmpfs", "-o", "size=16m", "none"]).arg(disk.0.path()));
            return Some(disk);
        }
        let (program, test) = (std::env::current_exe().unwrap(), std::thread::current().name().unwrap().to_owned());
        let mut again = Command::new("unshare");
        again.args(["--map-root-user", "--mount"]).arg(program).args(["--exact", &test]);
        assert!(run(&mut again).contains("1 passed"));
        None
    }

    fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    /// The command, with its data folder here and its working folder elsewhere.
    fn ember(&self) -> Ember {
        let mut ember = Ember::default();
        ember.environment.push(("EMBER_HOME", self.home().display().to_string()));
        ember
    }

    fn rig(&self, script: &Script) -> Rig {
        Rig::with(script, |options| options.home = Home::at(self.home()))
    }

    fn spoil(&self, fault: Fault) {
        match fault {
            Fault::Full => fill(self.0.path()),
            Fault::ReadOnly => self.remount("remount,ro"),
        }
    }

    fn mend(&self, fault: Fault) {
        match fault {
            Fault::Full => std::fs::remove_file(self.0.path().join("filler")).unwrap(),
            Fault::ReadOnly => self.remount("remount,rw"),
        }
    }

    fn remount(&self, options: &str) {
        run(Command::new("mount").args(["--options-source", "disable", "-o", options, "none"]).arg(self.0.path()));
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(self.0.path()).status();
    }
}

#[derive(Debug, Clone, Copy)]
enum Fault {
    Full,
    ReadOnly,
}

const FAULTS: [(Fault, &str); 2] = [(Fault::Full, "disk is full"), (Fault::ReadOnly, "disk is read-only")];

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {text}");
    text
}

fn fill(disk: &Path) {
    let mut filler = std::fs::File::create(disk.join("filler")).unwrap();
    let error = std::io::copy(&mut std::io::repeat(1), &mut filler).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::StorageFull);
}

#[tokio::test]
async fn the_command_reads_and_exports_and_a_write_names_the_cause() {
    let Some(disk) = Disk::mount() else { return };
    let ember = disk.ember();
    for text in [REMINDER, "Remember that I play the oboe"] {
        ember.json(&["ask", text, "--conversation", "chat"]).await;
    }
    for (fault, cause) in FAULTS {
        disk.spoil(fault);
        assert_eq!(ember.json(&["reminders", "list"]).await[0]["text"], "Feed the quokka");
        let readings = [
            "conversations search quokka",
            "runs list",
            "memory list",
            "mind",
            "audit --verify",
            "spend",
            "config list",
        ];
        for reading in readings.into_iter().chain(["export ember.zip"]) {
            let read = ember.run(&reading.split(' ').collect::<Vec<_>>()).await;
            assert!(read.code == 0 && !read.stdout.is_empty(), "{fault:?} {reading}: {read:?}");
        }
        assert!(database_in(&ember.folder().join("ember.zip")).contains("Feed the quokka"));
        let deletion = matches!(fault, Fault::ReadOnly).then_some(&["conversations", "delete", "chat"][..]);
        for write in
            [&["ask", ANOTHER][..], &["undo"], &["config", "set", "mode", "economy"]].into_iter().chain(deletion)
        {
            let refusal = ember.run(write).await;
            assert!(refusal.code == 1 && refusal.stdout.is_empty() && refusal.stderr.contains(cause), "{refusal:?}");
        }
        assert!(ember.run(&["doctor"]).await.stdout.contains(cause));
        disk.mend(fault);
    }
    ember.json(&["ask", ANOTHER]).await;
    assert_eq!(ember.json(&["reminders", "list"]).await.as_array().unwrap().len(), 2);

    let elsewhere = Ember::default();
    elsewhere.json(&["import", ember.folder().join("ember.zip").to_str().unwrap()]).await;
    assert_eq!(elsewhere.json(&["reminders", "list"]).await[0]["text"], "Feed the quokka");
}

#[tokio::test]
async fn a_chat_is_deleted_on_a_full_disk_and_with_no_reserve_nothing_is_lost() {
    let Some(disk) = Disk::mount() else { return };
    let ember = disk.ember();
    let line = |(id, word): (&str, &str)| {
        let text = format!("{word} ").repeat(20_000);
        serde_json::json!({"id": id, "conversation": id, "role": "assistant", "time": "2026-03-01", "text": text})
            .to_string()
    };
    let lines = [("first", "marzipan"), ("second", "gooseberry"), ("third", "quince")].map(line);
    std::fs::write(ember.folder().join("chats.jsonl"), lines.join("\n")).unwrap();
    ember.json(&["import", "chats.jsonl"]).await;
    for (chat, word) in [("first", "marzipan"), ("second", "gooseberry")] {
        disk.spoil(Fault::Full);
        let deleted = ember.run(&["conversations", "delete", chat]).await;
        assert_eq!((deleted.code, files_holding(&disk.home(), word)), (0, vec![]), "{deleted:?}");
        disk.mend(Fault::Full);
        ember.json(&["doctor"]).await;
    }

    std::fs::remove_file(disk.home().join("state/reserve")).unwrap();
    disk.spoil(Fault::Full);
    let refusal = ember.run(&["conversations", "delete", "third"]).await;
    assert!(refusal.code == 1 && refusal.stderr.contains("disk is full"), "{refusal:?}");
    assert_eq!(files_holding(&disk.home(), "quince").len(), 2);
}

#[tokio::test]
async fn an_ember_that_opened_for_reading_writes_again_with_no_restart() {
    let Some(disk) = Disk::mount() else { return };
    let script = Script::new(|_| "Unused.");
    for (fault, cause) in FAULTS.into_iter().rev() {
        let home = disk.0.path().join(format!("{fault:?}"));
        // The files as a crash leaves them, with the reminder only in the log.
        let crashed = Rig::new(&script);
        crashed.say(REMINDER).await;
        copy(crashed.ember.state().home.root(), &home);
        std::fs::remove_file(home.join("ember.db-shm")).unwrap();
        disk.spoil(fault);

        let rig = Rig::with(&script, |options| options.home = Home::at(&home));
        assert_eq!(rig.ember.run(ListReminders {}).await.unwrap().len(), 1);
        let refusal = rig.ember.run(Rig::message("chat", ANOTHER)).await.unwrap_err();
        assert!(refusal.message.contains(cause), "{refusal}");
        let path = rig.folder.path().join("taken.zip");
        std::fs::write(&path, "Something else").unwrap();
        rig.shell.will(Decision::Approve);
        rig.ember.run(ExportData { path: path.clone() }).await.unwrap();
        assert!(database_in(&path).contains("Feed the quokka"));

        disk.mend(fault);
        assert_eq!(rig.say(ANOTHER).await.status, RunStatus::Completed);
        assert_eq!(rig.ember.run(ListReminders {}).await.unwrap().len(), 2);
    }
}

#[tokio::test]
async fn a_turn_that_the_disk_cuts_off_ends_once_there_is_room() {
    let Some(disk) = Disk::mount() else { return };
    let root = disk.0.path().to_owned();
    let rig = disk.rig(&Script::new(move |_| {
        fill(&root);
        "Quokkas are small."
    }));
    let run = rig.say("Tell me about quokkas").await;
    assert_eq!(run.reply, "");
    disk.mend(Fault::Full);
    let ended = loop {
        let now = rig.ember.run(GetRun { run: run.id.clone() }).await.unwrap();
        if now.status != RunStatus::Running {
            break now;
        }
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    };
    assert!(ended.error.unwrap().contains("disk is full"));
    assert_eq!(rig.say(REMINDER).await.status, RunStatus::Completed);
}

#[tokio::test]
async fn an_earlier_format_is_read_with_no_room_to_migrate() {
    let Some(disk) = Disk::mount() else { return };
    copy(&fixture("format-1/home"), &disk.home());
    let ember = disk.ember();
    for (fault, _) in FAULTS {
        disk.spoil(fault);
        assert_eq!(ember.json(&["memory", "list"]).await[0]["text"], "I'm allergic to walnuts");
        disk.mend(fault);
    }
    assert!(
        std::fs::read(disk.home().join("ember.db")).unwrap()
            == std::fs::read(fixture("format-1/home/ember.db")).unwrap()
    );
}
