//! A recording as a document, whose places are times.

use std::path::Path;

use ember_language::sentences;
use ember_models::{Listener, Recording};
use ember_protocol::{Spoken, player_time};
use parking_lot::Mutex;

use super::flaws::Result;
use super::{Document, Reading, Section, Unreadable, file_name, recent};

/// A section goes on for so many seconds, and then to the end of its sentence, but never for twice as long.
const SECTION_SECONDS: f64 = 20.0;

sentences! {
    holds_no_speech(name) {
        en: "I hear no speech in {name}.", de: "In {name} höre ich keine Sprache.",
        fr: "Je n'entends aucune parole dans {name}.", es: "No oigo a nadie hablar en {name}.",
        it: "Non sento parlato in {name}.", pt: "Não ouço fala em {name}.",
    }
}

pub(super) fn read(path: &Path, bytes: &[u8], listener: &dyn Listener) -> Result<Document> {
    // Steps that want the same recording at once wait for one transcription.
    static TURN: Mutex<()> = Mutex::new(());
    let (_turn, name) = (TURN.lock(), file_name(path));
    let document = recent::or_read(&name, bytes, &Reading::new(), || {
        let sections = sections(listener.transcribe(Recording::of_bytes(bytes.to_vec(), &name)?)?.segments);
        if sections.is_empty() {
            return Err(Unreadable::because(|language| holds_no_speech(language, &name)));
        }
        Ok(Document { name: name.clone(), sections, ..Document::default() })
    })?;
    Ok(Document { location: path.display().to_string(), ..document })
}

fn sections(segments: Vec<Spoken>) -> Vec<Section> {
    let mut joined: Vec<Spoken> = Vec::new();
    for next in segments {
        let has_room = |last: &&mut Spoken| {
            let sections = if last.text.ends_with(['.', '?', '!']) { 1.0 } else { 2.0 };
            next.start - last.start < sections * SECTION_SECONDS
        };
        match joined.last_mut().filter(has_room) {
            Some(last) => (last.end, last.text) = (next.end, format!("{} {}", last.text, next.text)),
            None => joined.push(next),
        }
    }
    let place = |spoken: &Spoken| format!("{}–{}", player_time(spoken.start), player_time(spoken.end.ceil()));
    joined.into_iter().map(|spoken| Section { place: Some(place(&spoken)), text: spoken.text }).collect()
}
