//! Tells a day that the user only mentions from one that she wants in her calendar.

use ember_language::when::{self, Now};
use ember_language::words::Topic;
use ember_protocol::{Labels, Result};

use crate::prompt::fixed::TOLD;
use crate::{Errand, Host};

/// Whether a message that was read as a new event is news. With an hour, it is an appointment however it is put.
pub(crate) async fn is_news(errands: &[Errand], message: &str, now: &Now, host: &dyn Host) -> Result<bool> {
    let [Errand::AddEvent(_)] = errands else { return Ok(false) };
    let times = when::mentions(message, now);
    let is_only_a_day = !times.is_empty() && times.iter().all(|(_, time)| !time.has_hour());
    if !is_only_a_day || when::relation(message).is_some() || Topic::Event.is_in(message) {
        return Ok(false);
    }
    Ok(TOLD.pick(message.into(), &["statement", "request", "jotting"], &Labels::default(), host).await?
        == Some("statement"))
}
