//! A second, narrow question about a moved event: "11:30" can be its start or its end, and "20 minutes" how far it
//! moves or how long it lasts. Among all the verbs, a small model tells these apart badly.

use ember_language::when::{self, Now};
use ember_protocol::Result;

use crate::errand::things::{Extent, Move};
use crate::errand::{Kind, Time};
use crate::{Host, prompt};

/// Puts a move's one time in the field that the message means.
pub(crate) async fn settle(moved: &mut Move, message: &str, now: &Now, host: &dyn Host) -> Result<()> {
    let Some(time) = only_time(moved).filter(|_| moved.kind == Kind::Event).cloned() else { return Ok(()) };
    let phrase = when::read_known(&time, now);
    let is_mere_hour = phrase.has_hour() && !phrase.names_day() && phrase.ending(now.time, now).is_none();
    let choices: &[&str] = if phrase.is_repeated() {
        return Ok(());
    } else if is_mere_hour {
        &["start", "end"]
    } else if !phrase.has_hour() && when::length_in(&time, now).is_some() && when::distance(message, now).is_none() {
        &["shift", "length", "longer", "shorter"]
    } else {
        return Ok(());
    };
    let (mut to, mut extent) = (None, Extent::default());
    let field = match prompt::aspect(message, choices, host).await? {
        Some("start" | "shift") => &mut to,
        Some("end") => &mut extent.until,
        Some("length") => &mut extent.length,
        Some("longer") => &mut extent.longer,
        Some("shorter") => &mut extent.shorter,
        _ => return Ok(()),
    };
    *field = Some(time);
    (moved.to, moved.extent) = (to, extent);
    Ok(())
}

fn only_time(moved: &Move) -> Option<&Time> {
    let Extent { length, until, longer, shorter } = &moved.extent;
    let mut times = [&moved.to, length, until, longer, shorter].into_iter().flatten();
    times.next().filter(|_| times.next().is_none())
}
