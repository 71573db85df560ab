//! The system's time, zone and locale.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use ember_protocol::{Clock, Error, Result};

/// Where the system keeps its own zone, which `TZ` may name.
const SYSTEM_ZONE_FILE: &str = "/etc/localtime";

/// The real time, in the zone of `TZ` or else the system's. It follows a change of zone while Ember runs.
#[derive(Debug, Clone, Copy, Default)]
pub struct SystemClock;

impl SystemClock {
    /// The clock, unless its zone is one that Ember can't follow.
    pub fn checked() -> Result<Self> {
        zone().map(|_| Self)
    }
}

impl Clock for SystemClock {
    fn now(&self) -> DateTime<Tz> {
        Utc::now().with_timezone(&self.zone())
    }

    fn zone(&self) -> Tz {
        zone().unwrap_or(Tz::UTC)
    }
}

fn zone() -> Result<Tz> {
    let unknown = |whose: &str, name: &str| {
        Error::bad_input(format!(
            "{whose} is \"{name}\", which is no time zone that Ember knows. Set TZ to an IANA name, such as Europe/Berlin."
        ))
    };
    let variable = std::env::var_os("TZ").map(|value| value.to_string_lossy().into_owned());
    if let Some(value) = variable.filter(|value| value.trim_start_matches(':') != SYSTEM_ZONE_FILE) {
        return parse_zone(&value).ok_or_else(|| unknown("TZ", &value));
    }
    // A system with no zone of its own runs on UTC.
    let Ok(name) = iana_time_zone::get_timezone() else { return Ok(Tz::UTC) };
    parse_zone(&name).ok_or_else(|| unknown("The system's time zone", &name))
}

/// Reads `TZ` as the C library does: blank, a name, the path of a zone's file, or a fixed offset.
fn parse_zone(value: &str) -> Option<Tz> {
    let value = value.trim_start_matches(':');
    if value.is_empty() {
        return Some(Tz::UTC);
    }
    let name = value.rsplit_once("zoneinfo/").map_or(value, |(_, zone)| zone);
    name.trim_start_matches("posix/").parse().ok().or_else(|| fixed_zone(name))
}

/// "JST-9" and "UTC0". As in the names of the `Etc` zones, the hours count westwards.
fn fixed_zone(value: &str) -> Option<Tz> {
    let hours = value.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_named = value.len() - hours.len() >= 3;
    let hours: i8 = hours.parse().ok().filter(|_| is_named)?;
    format!("Etc/GMT{hours:+}").parse().ok()
}

/// The system's locale, such as `en-GB`.
pub fn system_locale() -> String {
    sys_locale::get_locale().filter(|locale| locale.contains('-')).unwrap_or_else(|| "en-US".into())
}
