//! Results: what becomes one, its versions, saving it, and how it follows its conversation.

use std::io::Read;
use std::path::Path;

use ember_protocol::{
    ClosePrivateChats, Decision, DeleteConversation, EditMessage, EditResult, ExportConversation, ExportResult,
    ImportData, KeptResult, ListResults, Role, SaveResultAsNote, SendMessage, Undo, VersionId,
};
use ember_tests::cases::stored;
use ember_tests::{Ember, Rig, Script, files_holding, prompt_text};

use crate::teams::team_member;

const ASK: &str = "Tell me about herons";
const NOWHERE: [&str; 0] = [];

/// Has every kind of block, and what XML must escape or cannot hold.
const RICH: &str = "# Trip <plan> & \"costs\"\n\nTake the **early** *ferry*,\nthen ~~rest~~ `walk`.\u{1}\n\n## Days\n\n\
                    3. Harbour\n   - Boats\n4. Hill\n\nLater:\n\n1. Home\n\n| Item | Cost |\n|---|--:|\n| Ferry | 12 |\n| | 3 |\n\n\
                    > See [the map](https://example.com/?a=1&b=2), not [this](file:///etc/hosts).\n\n```\none\n  two\n```\n";

fn essay() -> String {
    format!(
        "# On herons\n\nThey stand in the reeds. {}",
        (1..=150).map(|n| format!("w{n}")).collect::<Vec<_>>().join(" ")
    )
}

fn writer() -> Script {
    Script::new(
        |request| if request.messages.last().unwrap().text().contains("herons") { essay() } else { "Fine.".into() },
    )
}

async fn results(rig: &Rig) -> Vec<KeptResult> {
    rig.ember.run(ListResults { conversation: None }).await.unwrap()
}

async fn with_result(script: &Script) -> (Rig, KeptResult) {
    let rig = Rig::new(script);
    rig.say(ASK).await;
    let result = results(&rig).await.remove(0);
    (rig, result)
}

async fn edit(rig: &Rig, result: &KeptResult, text: &str, replaces: Option<VersionId>) -> VersionId {
    rig.ember.run(EditResult { result: result.id.clone(), text: text.into(), replaces }).await.unwrap()
}

async fn texts(rig: &Rig) -> Vec<String> {
    results(rig).await.remove(0).versions.into_iter().map(|version| version.text).collect()
}

async fn next_prompt(rig: &Rig, script: &Script) -> String {
    rig.say("How are you?").await;
    prompt_text(&script.requests().pop().unwrap())
}

fn part_of(docx: &Path, name: &str) -> String {
    let mut text = String::new();
    zip::ZipArchive::new(std::fs::File::open(docx).unwrap())
        .unwrap()
        .by_name(name)
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    text
}

#[tokio::test]
async fn a_long_reply_is_a_result_and_a_short_one_or_an_errand_is_not() {
    let (rig, result) = with_result(&writer()).await;
    rig.say("How are you?").await;
    rig.say("Add candles to my shopping list").await;
    assert_eq!((result.title.as_str(), results(&rig).await.len()), ("On herons", 1));
    assert_eq!(texts(&rig).await, [essay()]);
}

#[tokio::test]
async fn what_a_team_wrote_is_a_result_without_the_confirmations_after_it() {
    let rig = Rig::new(&Script::new(team_member));
    rig.shell.will(Decision::Approve);
    let run = rig.say("Plan my Tokyo trip and save it to a note").await;
    let [text] = &texts(&rig).await[..] else { panic!("{run:#?}") };
    assert!(run.reply.starts_with(text) && run.reply.len() > text.len() && text.contains("Trains"), "{run:#?}");
}

#[tokio::test]
async fn a_sitting_is_one_version_and_later_turns_see_the_edit() {
    let script = writer();
    let (rig, result) = with_result(&script).await;
    let sitting = edit(&rig, &result, "They stand on", None).await;
    edit(&rig, &result, "They stand on one leg.", Some(sitting.clone())).await;
    edit(&rig, &result, "They wade.", None).await;
    // Neither a version that has been followed, nor one of Ember's, is written over.
    edit(&rig, &result, "They stand on two legs.", Some(sitting)).await;
    assert_eq!(texts(&rig).await, [&essay(), "They stand on one leg.", "They wade.", "They stand on two legs."]);
    assert!(rig.ember.run(EditResult { result: result.id, text: " \n".into(), replaces: None }).await.is_err());

    let prompt = next_prompt(&rig, &script).await;
    assert!(prompt.contains("two legs") && !prompt.contains("reeds"), "{prompt}");
    let path = rig.folder.path().join("chat.md");
    rig.ember.run(ExportConversation { conversation: "chat".into(), path: path.clone() }).await.unwrap();
    let transcript = std::fs::read_to_string(path).unwrap();
    assert!(transcript.contains("reeds") && transcript.ends_with("two legs.\n"), "{transcript}");
}

#[tokio::test]
async fn replacing_a_turn_takes_its_version_and_leaves_what_was_typed() {
    let (rig, _) = with_result(&writer()).await;
    let retry = async || {
        let message = rig.ember.state().store.messages(&"chat".into(), None, 9).unwrap().remove(0).id;
        let sent = rig.ember.run(EditMessage { message, text: ASK.into(), mode: None }).await.unwrap();
        rig.ember.settled(&sent.run.id).await.unwrap();
        results(&rig).await
    };
    let [second] = &retry().await[..] else { panic!() };
    edit(&rig, second, "Mine.", None).await;
    let authors = |result: &KeptResult| result.versions.iter().map(|version| version.author).collect::<Vec<_>>();
    assert_eq!(retry().await.iter().map(authors).collect::<Vec<_>>(), [[Role::Assistant], [Role::User]]);
}

#[tokio::test]
async fn a_note_of_it_can_be_undone_and_deleting_the_conversation_leaves_no_trace() {
    let (rig, result) = with_result(&writer()).await;
    edit(&rig, &result, "Quokkas stand still.", None).await;
    let saved = rig.ember.run(SaveResultAsNote { result: result.id, version: None }).await.unwrap();
    assert_eq!(stored(&rig).await, ["note On herons.md, Quokkas stand still."]);
    rig.ember.run(Undo { action: Some(saved.action) }).await.unwrap();
    assert_eq!(stored(&rig).await, NOWHERE);

    rig.ember.state().store.back_up_daily().unwrap();
    rig.ember.run(DeleteConversation { conversation: "chat".into() }).await.unwrap();
    for word in ["quokkas", "herons"] {
        assert_eq!(files_holding(rig.ember.state().home.root(), word), NOWHERE);
    }
}

#[tokio::test]
async fn a_result_from_an_untrusted_text_becomes_a_note_only_after_a_dialog() {
    let rig = Rig::new(&writer());
    std::fs::write(rig.grant_folder().join("birds.txt"), "Grey, and tall.").unwrap();
    rig.say("Read birds.txt").await;
    rig.say(ASK).await;
    let result = results(&rig).await.remove(0);
    edit(&rig, &result, "Grey.", None).await;
    let save = || rig.ember.run(SaveResultAsNote { result: result.id.clone(), version: None });
    assert!(save().await.is_err() && rig.shell.dialogs.lock()[0].detail.contains("birds.txt"));
    rig.shell.will(Decision::Approve);
    save().await.unwrap();
    assert!(rig.ember.state().store.note_labels("On herons").unwrap().is_untrusted());
}

#[tokio::test]
async fn one_of_a_private_chat_is_never_exported_and_goes_with_it() {
    let rig = Rig::new(&writer());
    rig.send(SendMessage { conversation: None, private: true, ..Rig::message("", ASK) }).await;
    let result = results(&rig).await.remove(0);
    edit(&rig, &result, "Quokkas stand still.", None).await;
    let export = ExportResult { result: result.id, version: None, path: rig.folder.path().join("a.md") };
    assert!(rig.ember.run(export).await.unwrap_err().message.contains("temporary"));
    assert_eq!(files_holding(&rig.export_unpacked().await.0, "quokkas"), NOWHERE);
    rig.ember.run(ClosePrivateChats { except: None }).await.unwrap();
    assert_eq!(files_holding(rig.ember.state().home.root(), "quokkas"), NOWHERE);
}

#[tokio::test]
async fn a_version_with_a_forgotten_fact_stays_to_be_read_and_is_in_no_prompt() {
    let script = writer();
    let (rig, result) = with_result(&script).await;
    rig.say_in("other", "Remember that I collect netsuke").await;
    let typed = "They wade. I collect netsuke.";
    edit(&rig, &result, typed, None).await;
    rig.shell.will(Decision::Approve);
    rig.say_in("other", "Forget that I collect netsuke").await;
    edit(&rig, &result, &format!("{typed} Really."), None).await;

    assert!(!next_prompt(&rig, &script).await.contains("netsuke"));
    assert_eq!(rig.ember.state().store.latest_result(&rig.say("Thanks").await.id).unwrap(), None);
    assert_eq!(texts(&rig).await[1], typed);
}

#[tokio::test]
async fn an_archive_brings_every_version_back_once_and_no_export_has_a_secret() {
    let (rig, result) = with_result(&writer()).await;
    rig.say("My wifi password is otter lamp").await;
    edit(&rig, &result, "Join with otter lamp, then rest.", None).await;
    let path = rig.folder.path().join("guide.md");
    let left_out = rig.ember.run(ExportResult { result: result.id, version: None, path: path.clone() }).await.unwrap();
    let concealed = "Join with [secret removed], then rest.";
    assert_eq!((std::fs::read_to_string(path).unwrap().trim(), left_out.len()), (concealed, 1));
    assert_eq!(files_holding(&rig.export_unpacked().await.0, "otter lamp"), NOWHERE);

    let other = Rig::new(&writer());
    for _ in 0..2 {
        other.ember.run(ImportData { path: rig.folder.path().join("export.zip") }).await.unwrap();
        assert_eq!(texts(&other).await, [&essay(), concealed]);
    }
}

#[tokio::test]
async fn the_command_lists_restores_and_writes_it() {
    let (rig, result) = with_result(&writer()).await;
    edit(&rig, &result, RICH, None).await;
    rig.ember.close().await;
    let (ember, id) = (Ember::default(), result.id.as_str());
    crate::formats::copy(rig.ember.state().home.root(), &ember.home());

    assert!(ember.run(&["results", "list"]).await.stdout.ends_with("version 2  On herons\n"));
    ember.json(&["results", "restore", id, "1"]).await;
    assert_eq!(ember.run(&["results", "show", id]).await.stdout.trim(), essay());
    assert_eq!(ember.run(&["results", "versions", id]).await.stdout.lines().count(), 3);
    for (wrong, cause) in [(["a.exe", "1"], ".docx or .md"), (["a.md", "4"], "from 1 to 3")] {
        let output = ember.run(&["export", wrong[0], "--result", id, "--version", wrong[1]]).await;
        assert!(output.code == 2 && output.stderr.contains(cause), "{output:?}");
    }

    ember.json(&["export", "Trip.DOCX", "--result", id, "--version", "2"]).await;
    let text = ember.run(&["read", "Trip.DOCX"]).await.stdout;
    assert!(
        ["Trip <plan> & \"costs\"", "Take the early ferry", "Ferry"].iter().all(|part| text.contains(part)),
        "{text}"
    );
    let part = |name| part_of(&ember.folder().join("Trip.DOCX"), name);
    let body = part("word/document.xml");
    for (mark, count) in
        [("\"Heading1\"", 1), ("\"Heading2\"", 1), ("<w:numPr>", 4), ("<w:tc>", 6), ("<w:hyperlink ", 1)]
    {
        assert_eq!(body.matches(mark).count(), count, "{mark} in {body}");
    }
    assert!(body.contains("<w:b />") && body.contains("<w:i />") && !body.contains(['*', '\u{1}']), "{body}");
    assert!(part("word/numbering.xml").contains("<w:start w:val=\"3\""));
    assert!(!part("word/_rels/document.xml.rels").contains("file:"));
}
