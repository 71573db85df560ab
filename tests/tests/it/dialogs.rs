//! A dialog that grants something states all that it allows.

use ember_protocol::SetSetting;
use ember_tests::{Rig, Script};

#[tokio::test]
async fn each_grant_says_what_then_happens_unasked() {
    let rig = Rig::new(&Script::new(|_| "Unused."));
    let folder = rig.folder.path().to_str().unwrap();
    for (key, value, stated) in [
        ("folders", folder, &[folder, "index", "Create, rename and move files there without asking", "deleting"][..]),
        ("web.enabled", "true", &["search engine", "your city", "open web pages"]),
        ("cloud.model", "some-model", &["standing instructions", "spend money"]),
        ("cloud.allow_private", "true", &["earlier conversations", "reminders", "lists", "notes", "mail"]),
        ("mail.imap_url", "imaps://mail.example.com", &["password", "read your mail without asking"]),
        ("caldav.url", "https://calendar.example.com", &["password", "keep a copy", "change it"]),
    ] {
        assert!(rig.ember.run(SetSetting { key: key.into(), value: value.into() }).await.is_err());
        let detail = rig.shell.dialogs.lock().pop().unwrap().detail;
        assert!(stated.iter().all(|words| detail.contains(words)), "{key}: {detail}");
    }
}
