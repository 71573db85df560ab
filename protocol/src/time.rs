//! Time, passed in so that tests can move it.

use chrono::{DateTime, FixedOffset, NaiveDateTime, Offset, TimeDelta, TimeZone};
use chrono_tz::Tz;

/// An instant with the offset of the user's zone. It is written as RFC 3339.
pub type Timestamp = DateTime<FixedOffset>;

/// The instant when the clocks of `zone` show `local`: the first if they do twice, and just as long after the
/// change if they skip it.
pub fn on_wall_clock(local: NaiveDateTime, zone: Tz) -> DateTime<Tz> {
    zone.from_local_datetime(&local).earliest().unwrap_or_else(|| {
        let before = zone.offset_from_utc_datetime(&(local - TimeDelta::days(1))).fix();
        zone.from_utc_datetime(&(local - before))
    })
}

/// Tells the time in the user's zone.
pub trait Clock: Send + Sync {
    /// The present moment.
    fn now(&self) -> DateTime<Tz>;

    /// The user's zone.
    fn zone(&self) -> Tz {
        self.now().timezone()
    }
}

/// A clock that stands still.
impl Clock for DateTime<Tz> {
    fn now(&self) -> DateTime<Tz> {
        *self
    }
}
