//! Files stay within the granted folders, and come back as they were.

use ember_protocol::ErrorCode;
use serde_json::json;

use super::*;

#[cfg(unix)]
#[tokio::test]
async fn no_path_leads_out_of_the_granted_folder_or_into_embers_own() {
    use std::path::Path;

    let mut user = User::new();
    let (desk, outside) = (user.desk(), user.folder.path().join("outside.txt"));
    std::fs::write(&outside, "mine").unwrap();
    std::fs::write(desk.join("a.txt"), "a").unwrap();
    for (link, target) in [
        ("up", Path::new("..")),
        ("out.txt", &outside),
        ("own", Path::new("ember")),
        ("dangling.txt", Path::new("../new.txt")),
    ] {
        std::os::unix::fs::symlink(target, desk.join(link)).unwrap();
    }
    let paths = [
        "../outside.txt",
        "up/outside.txt",
        "up/new.txt",
        "out.txt",
        "dangling.txt",
        "new/../../new.txt",
        outside.to_str().unwrap(),
        "ember/settings.toml",
        "own/settings.toml",
        "own/agents/new.json",
    ];
    for path in paths {
        for (tool, arguments) in [
            ("files.read", json!({ "path": path })),
            ("files.write", json!({ "path": path, "text": "x" })),
            ("files.delete", json!({ "path": path })),
            ("files.move", json!({ "from": path, "to": "b.txt" })),
            ("files.move", json!({ "from": "a.txt", "to": path })),
        ] {
            let refusal = user.call(tool, arguments, &Labels::default()).await.map(drop).map_err(|error| error.code);
            assert_eq!(refusal, Err(ErrorCode::Refused), "{tool} {path}");
        }
    }
    assert_eq!(std::fs::read_dir(user.folder.path()).unwrap().count(), 2);
}

#[tokio::test]
async fn a_file_comes_back_byte_for_byte_unless_it_was_edited_since() {
    let mut user = User::new();
    let (file, original) = (user.desk().join("old.txt"), b"caf\xe9 cr\xe8me\r\n");
    std::fs::write(&file, original).unwrap();
    user.run(r#"files.write {"path":"old.txt","text":"thé\n","append":true}"#).await.unwrap();
    assert_eq!(std::fs::read(&file).unwrap(), b"caf\xe9 cr\xe8me\r\nth\xe9\r\n");
    user.undo().await.unwrap();
    assert_eq!(std::fs::read(&file).unwrap(), original);

    user.run(r#"files.write {"path":"old.txt","text":""}"#).await.unwrap();
    std::fs::write(&file, "by hand").unwrap();
    assert_eq!(user.undo().await.unwrap_err().code, ErrorCode::Conflict);
    assert_eq!(std::fs::read(&file).unwrap(), b"by hand");
}

#[tokio::test]
async fn a_target_that_changes_changes_the_proposal() {
    let user = User::new();
    let propose = async || built_in("files.delete").propose(&json!({ "path": "a.txt" }), &user.cx).await.unwrap();
    std::fs::write(user.desk().join("a.txt"), "one").unwrap();
    let first = propose().await;
    assert_eq!((first.effect, &first), (Effect::Irreversible, &propose().await));
    std::fs::write(user.desk().join("a.txt"), "two").unwrap();
    assert_ne!(first, propose().await);
}
