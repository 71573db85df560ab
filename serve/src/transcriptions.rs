//! `/v1/audio/transcriptions`. The recording stays in memory, and nothing of it is kept.

use std::collections::HashMap;

use axum::extract::Multipart;
use axum::extract::multipart::{MultipartError, MultipartRejection};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use ember_models::Recording;
use ember_protocol::{Spoken, Transcription};
use serde_json::json;
use tokio::sync::Mutex;

use crate::door::{MOST_UPLOAD_BYTES, Visit};
use crate::failure::Failure;

/// OpenAI's own, which programs send by default. It stands for the model that the user has chosen.
const USUAL_MODEL: &str = "whisper-1";

pub async fn create(
    Extension(visit): Extension<Visit>,
    form: Result<Multipart, MultipartRejection>,
) -> Result<Response, Failure> {
    let mut form = form.map_err(|why| Failure::new(why.status(), "Send the recording as multipart/form-data."))?;
    let unread = |why: MultipartError| Failure::unread(why.status(), why.body_text(), MOST_UPLOAD_BYTES);
    let (mut recording, mut fields) = (None, HashMap::new());
    while let Some(field) = form.next_field().await.map_err(unread)? {
        let name = field.name().unwrap_or_default().to_owned();
        if name == "file" {
            let name = field.file_name().unwrap_or("The file").to_owned();
            let opened = Recording::of_bytes(field.bytes().await.map_err(unread)?, &name);
            recording = Some(opened.map_err(|error| Failure::invalid("file", error.message))?);
        } else if let Some(text) = Some(field.text().await.map_err(unread)?).filter(|text| !text.is_empty()) {
            fields.insert(name, text);
        }
    }
    let recording = recording.ok_or_else(|| Failure::invalid("file", "The recording is missing."))?;
    let model = fields
        .remove("model")
        .ok_or_else(|| Failure::invalid("model", format!("Name a model, such as {USUAL_MODEL}.")))?;
    let respond: fn(Transcription) -> Response = match fields.get("response_format").map_or("json", String::as_str) {
        "json" => |heard| Json(json!({ "text": heard.text, "usage": usage(&heard) })).into_response(),
        "text" => |heard| format!("{}\n", heard.text).into_response(),
        "verbose_json" => verbose,
        "srt" => |heard| cues(&heard, ',').into_response(),
        "vtt" => |heard| format!("WEBVTT\n\n{}", cues(&heard, '.')).into_response(),
        _ => return Err(Failure::invalid("response_format", "The formats are json, text, verbose_json, srt and vtt.")),
    };
    // One already keeps every core busy, and each has a cache of its own.
    static TURN: Mutex<()> = Mutex::const_new(());
    let (_turn, model) = (TURN.lock().await, Some(model).filter(|model| model != USUAL_MODEL));
    Ok(respond(visit.caller.transcribe(model, fields.remove("language"), recording).await?))
}

fn usage(heard: &Transcription) -> serde_json::Value {
    json!({ "type": "duration", "seconds": heard.seconds.ceil() as u64 })
}

fn verbose(heard: Transcription) -> Response {
    let segment = |(id, Spoken { start, end, text }): (usize, &Spoken)| json!({ "id": id, "start": start, "end": end, "text": text });
    Json(json!({
        "task": "transcribe",
        "language": heard.language.as_deref().unwrap_or_default(),
        "duration": heard.seconds,
        "text": heard.text,
        "segments": Vec::from_iter(heard.segments.iter().enumerate().map(segment)),
        "usage": usage(&heard),
    }))
    .into_response()
}

/// Subtitles, whose two formats differ in the mark before the milliseconds.
fn cues(heard: &Transcription, mark: char) -> String {
    let time = |seconds: f64| {
        let (whole, millis) = (seconds as u64, (seconds * 1000.0).round() as u64 % 1000);
        format!("{:02}:{:02}:{:02}{mark}{millis:03}", whole / 3600, whole / 60 % 60, whole % 60)
    };
    let cue = |(number, Spoken { start, end, text }): (usize, &Spoken)| {
        format!("{number}\n{} --> {}\n{text}\n\n", time(*start), time(*end))
    };
    (1..).zip(&heard.segments).map(cue).collect()
}
