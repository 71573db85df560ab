use ember_protocol::Language;
use serde_json::json;

use super::*;
use crate::resolve::desk::{Desk, errand};

const FILES: &[&str] = &[
    "notes.txt",
    "ideas.txt",
    "my draft.md",
    "tax return 2024.txt",
    "archive/steps.txt",
    "archive/plan.txt",
    "home/Bob's recipes/plan.txt",
];

#[tokio::test]
async fn a_file_is_found_by_its_name_and_never_by_a_part_of_it() {
    let desk = Desk::with(FILES);
    for (name, expected) in [
        ("STEPS.txt", json!({ "path": "/Desk/archive/steps.txt" })),
        ("my draft.md", json!({ "path": "/Desk/my draft.md" })),
        ("the file notes.txt", json!({ "path": "/Desk/notes.txt" })),
        ("the ideas file", json!({ "path": "/Desk/ideas.txt" })),
        ("archive/plan.txt", json!({ "path": "/Desk/archive/plan.txt" })),
        ("plan.txt in my archive folder", json!({ "path": "/Desk/archive/plan.txt" })),
        ("plan.txt", json!("ask: Which one?\n\n- Desk/archive/plan.txt\n- Desk/home/Bob's recipes/plan.txt")),
        ("Desk/home/Bob's recipes/plan.txt", json!({ "path": "/Desk/home/Bob's recipes/plan.txt" })),
        ("old notes.txt", json!("say: I found no file called “old notes.txt” in your folders.")),
        ("the tax return 2023 file", json!("say: I found no file like “tax return 2023” in your folders.")),
        ("that file", json!("ask: Which file?")),
    ] {
        assert_eq!(desk.shown(DeleteFile { name: name.into() }.resolve(&desk.scene).await), expected, "{name}");
    }
}

#[tokio::test]
async fn an_attachment_a_folder_or_a_file_is_read() {
    let mut desk = Desk::with(FILES);
    desk.scene.cx.attachments = vec!["/elsewhere/handbook.pdf".into()];
    for (name, path) in [
        ("this", "/elsewhere/handbook.pdf"),
        ("the handbook", "/elsewhere/handbook.pdf"),
        ("my archive folder", "/Desk/archive"),
        ("my files", "/Desk"),
        ("notes", "/Desk/notes.txt"),
    ] {
        let read = ReadFile { name: name.into(), about: None };
        assert_eq!(desk.shown(read.resolve(&desk.scene).await), json!({ "path": path }), "{name}");
    }
}

#[tokio::test]
async fn only_the_very_name_is_written_over() {
    let desk = Desk::with(FILES);
    for (fields, expected) in [
        (json!({ "name": "tax return", "text": "paid" }), json!({ "path": "tax return.txt", "text": "paid\n" })),
        (
            json!({ "name": "steps.txt", "text": "it's off" }),
            json!({ "path": "/Desk/archive/steps.txt", "text": "it's off\n" }),
        ),
        (json!({ "name": "old notes.txt", "empty": true }), json!({ "path": "old notes.txt", "text": "" })),
        (
            json!({ "name": "the draft file", "text": "more", "append": true }),
            json!({ "path": "/Desk/my draft.md", "text": "more\n", "append": true }),
        ),
        (
            json!({ "name": "Bob's recipes/soup", "text": "leek" }),
            json!({ "path": "/Desk/home/Bob's recipes/soup.txt", "text": "leek\n" }),
        ),
        (json!({ "name": "a new file" }), json!("ask: What should I call the file?")),
        (json!({ "name": "poem" }), json!("ask: What should it say?")),
    ] {
        assert_eq!(desk.shown(errand::<WriteFile>(fields.clone()).resolve(&desk.scene).await), expected, "{fields}");
    }
    for (fields, source) in [
        (json!({ "name": "a.txt", "text": "that" }), Text::Result),
        (json!({ "name": "a.txt", "about": "a poem" }), Text::Written("Write a poem.".into())),
    ] {
        assert_eq!(errand::<WriteFile>(fields).resolve(&desk.scene).await.unwrap().blank, Some(("text", source)));
    }
}

#[tokio::test]
async fn a_file_goes_to_a_folder_or_gets_a_name() {
    let mut desk = Desk::with(FILES);
    desk.scene.said = "move steps.txt to the taxes folder".into();
    for (to, expected) in [
        ("how to cook", "/Desk/archive/how to cook.txt"),
        ("steps.md", "/Desk/archive/steps.md"),
        ("Bob's recipes", "/Desk/home/Bob's recipes/"),
        ("the old folder", "/Desk/archive/old/"),
        ("taxes", "/Desk/archive/taxes/"),
    ] {
        let moving = MoveFile { name: "steps.txt".into(), to: to.into() };
        assert_eq!(desk.shown(moving.resolve(&desk.scene).await)["to"], expected, "{to}");
    }
}

#[tokio::test]
async fn it_is_the_last_file_and_brings_its_labels() {
    let mut desk = Desk::with(FILES);
    desk.speak(Language::German);
    let read = ReadFile { name: "ideas.txt".into(), about: None }.resolve(&desk.scene).await.unwrap();
    assert_eq!(read.labels, Labels::default());
    desk.run(read.call).await;
    let moving = MoveFile { name: "sie".into(), to: "Pläne".into() }.resolve(&desk.scene).await.unwrap();
    assert!(moving.labels.is_untrusted());
    assert!(desk.run(moving.call).await.starts_with("Ich habe ideas.txt nach "));
    assert!(desk.path.join("Pläne.txt").exists());
}
