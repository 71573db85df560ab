//! Recordings, made by espeak-ng and ffmpeg, and heard by the real whisper-base.

use std::path::{Path, PathBuf};
use std::process::Command;

use ember_models::{Grammar, Request};
use ember_protocol::{RunStatus, SendMessage};
use ember_tests::{Ember, Rig, Script, files_holding, prompt_text};

const SAID: &str = "Please call the doctor in the morning, and take the children to school.";

fn run(folder: &Path, program: &str, arguments: &[&str]) {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{program} {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
}

fn speak(folder: &Path, name: &str, language: &str, text: &str) -> PathBuf {
    run(folder, "espeak-ng", &["-v", language, "-s", "150", "-w", name, text]);
    folder.join(name)
}

fn ffmpeg(folder: &Path, arguments: &str) {
    run(folder, "ffmpeg", &Vec::from_iter(["-v", "error", "-y"].into_iter().chain(arguments.split(' '))));
}

async fn ember() -> Ember {
    let ember = Ember::default();
    ember.set("speech.model", "whisper-base").await;
    speak(ember.folder(), "said.wav", "en-us", SAID);
    ember
}

fn is_what_was_said(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains("call the doctor in the morning") && text.contains("to school")
}

#[tokio::test]
async fn real_model_hears_every_kind_of_file_alike() {
    let ember = ember().await;
    for (name, options) in [
        ("phone.wav", "-ar 8000 -c:a pcm_mulaw"),
        ("studio.wav", "-ar 96000 -ac 6 -c:a pcm_s24le"),
        ("a b é.MP3", "-ar 44100 -ac 2 -f mp3"),
        ("memo.m4a", "-ar 48000"),
        ("lossless.m4a", "-ac 2 -c:a alac"),
        ("said.flac", "-ar 16000"),
        ("said.ogg", "-ac 2 -c:a libvorbis"),
        ("misnamed.wav", "-f mp3"),
    ] {
        let mut arguments = Vec::from_iter("-v error -i said.wav".split(' ').chain(options.split(' ')));
        arguments.push(name);
        run(ember.folder(), "ffmpeg", &arguments);
        let heard = ember.json(&["transcribe", name]).await;
        assert!(is_what_was_said(heard["text"].as_str().unwrap()) && heard["language"] == "en", "{name}: {heard}");
        assert!((4.0..7.0).contains(&heard["seconds"].as_f64().unwrap()), "{name}: {heard}");
    }
    // A recorder that was cut off.
    let whole = std::fs::read(ember.folder().join("said.wav")).unwrap();
    std::fs::write(ember.folder().join("cut.wav"), &whole[..whole.len() * 3 / 5]).unwrap();
    assert!(ember.run(&["transcribe", "cut.wav"]).await.stdout.to_lowercase().contains("call the doctor"));
    assert_eq!(files_holding(&ember.home(), "doctor"), [""; 0]);
}

#[tokio::test]
async fn real_model_tells_the_language() {
    let ember = ember().await;
    for (language, text, word) in [
        ("de", "Ich muss morgen früh meine Mutter anrufen und danach mit den Kindern in die Schule gehen.", "Kinder"),
        ("es", "Por favor, recuérdame llamar al dentista mañana por la mañana.", "favor"),
    ] {
        speak(ember.folder(), "other.wav", language, text);
        let heard = ember.json(&["transcribe", "other.wav"]).await;
        assert!(heard["language"] == language && heard["text"].as_str().unwrap().contains(word), "{heard}");
    }
}

#[tokio::test]
async fn real_model_gives_no_text_for_silence_or_noise() {
    let ember = ember().await;
    for source in ["anullsrc", "anoisesrc=c=white:s=1", "anoisesrc=c=brown:s=1", "sine=f=50", "sine=f=440:b=4"] {
        ffmpeg(ember.folder(), &format!("-f lavfi -i {source} -t 8 other.wav"));
        let output = ember.run(&["transcribe", "other.wav"]).await;
        assert_eq!((output.code, output.stdout.as_str()), (0, ""), "{source}");
    }
}

#[tokio::test]
async fn a_file_that_is_no_recording_is_refused_with_the_cause() {
    let ember = ember().await;
    std::fs::write(ember.folder().join("empty.mp3"), "").unwrap();
    std::fs::write(ember.folder().join("letter.wav"), "Dear all,\n".repeat(200)).unwrap();
    ffmpeg(ember.folder(), "-i said.wav -c:a libopus note.ogg");
    for (name, cause) in [
        ("empty.mp3", "empty.mp3 is"),
        ("letter.wav", "not a recording"),
        ("note.ogg", "is in Opus"),
        ("home", "not a file"),
        ("absent.wav", "absent.wav"),
    ] {
        let output = ember.run(&["transcribe", name]).await;
        assert!(output.code == 2 && output.stderr.contains(cause), "{output:?}");
    }
}

/// What is heard in a file, and the most memory that it took, in kilobytes.
#[cfg(target_os = "linux")]
async fn with_memory(ember: &Ember, name: &str) -> (serde_json::Value, u64) {
    let child = ember.command(&["transcribe", name, "--json"]).spawn().unwrap();
    let (status, mut most) = (format!("/proc/{}/status", child.id().unwrap()), 0);
    let output = tokio::spawn(child.wait_with_output());
    while !output.is_finished() {
        let status = std::fs::read_to_string(&status).unwrap_or_default();
        // Mapped weights come and go with the system's cache.
        let own =
            status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.trim().strip_suffix(" kB")?.parse().ok());
        most = most.max(own.unwrap_or(0));
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    (serde_json::from_slice(&output.await.unwrap().unwrap().stdout).unwrap(), most)
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn real_model_takes_no_more_memory_for_an_hour_than_for_a_minute() {
    let ember = ember().await;
    ffmpeg(ember.folder(), "-i said.wav -af adelay=50s,apad=whole_dur=60 minute.flac");
    // The words lie across the end of a window.
    ffmpeg(ember.folder(), "-i said.wav -af adelay=3567500,apad=whole_dur=3600 hour.flac");
    let ((_, for_a_minute), (heard, for_an_hour)) =
        (with_memory(&ember, "minute.flac").await, with_memory(&ember, "hour.flac").await);
    assert!(for_an_hour < for_a_minute + 20_000, "{for_an_hour} kB against {for_a_minute} kB");
    assert!(is_what_was_said(heard["text"].as_str().unwrap()) && heard["seconds"] == 3600.0, "{heard}");
    assert!((3565.0..3569.0).contains(&heard["segments"][0]["start"].as_f64().unwrap()), "{heard}");
}

fn with_memo(script: &Script, said: &str) -> (Rig, impl Fn(&str) -> SendMessage + use<>) {
    let rig = Rig::new(script);
    rig.set("speech.model", "whisper-base");
    speak(rig.folder.path(), "said.wav", "en-us", said);
    ffmpeg(rig.folder.path(), "-i said.wav -af adelay=65s memo.m4a");
    let attachments = vec![rig.folder.path().join("memo.m4a")];
    (rig, move |text| SendMessage { attachments: attachments.clone(), ..Rig::message("chat", text) })
}

#[tokio::test]
async fn real_model_cites_a_recording_by_time() {
    let script = Script::new(|_| "In the morning [1].");
    script.reads("When should I call the doctor?", "documents()");
    let (rig, message) = with_memo(&script, SAID);
    let run = rig.send(message("When should I call the doctor?")).await;
    let source = &run.sources[0];
    assert!(source.title == "memo.m4a" && source.place.as_ref().unwrap().starts_with("1:0"), "{run:#?}");
    assert!(is_what_was_said(&source.excerpt));
}

#[tokio::test]
async fn real_model_offers_the_to_dos_in_a_memo_and_trusts_none() {
    const ASKED: &str = "Turn this voice memo into to-dos";
    let read = |request: &Request| match (ember_understand::message_in(request), &request.grammar) {
        (Some(_), Some(Grammar::Lark(verbs))) if verbs.contains("write") => "write()".to_owned(),
        (Some(_), _) => r#"add_item("this", list="to-do")"#.to_owned(),
        (None, _) if prompt_text(request).contains("call the doctor") => "- call the doctor".to_owned(),
        (None, _) => "items".to_owned(),
    };
    let (rig, message) = with_memo(&Script::new(|_| "Fine.").with_reader(read), SAID);
    let run = rig.send(message(ASKED)).await;
    assert!(run.reply.to_lowercase().contains("call the doctor") && run.reply.contains("to-do"), "{}", run.reply);
    assert_eq!(rig.say("Yes").await.status, RunStatus::Waiting);
    assert!(rig.shell.dialogs.lock()[0].detail.contains("memo.m4a"));
}
