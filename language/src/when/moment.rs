//! The moments and days that a spoken time comes to.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};
use chrono_tz::Tz;

use super::day::{Day, latest};
use super::piece::in_week;
use super::repeat::Repeat;
use super::time::{Part, Time};
use super::{Doubt, Length, Now, Phrase, Rule, on_wall_clock};

/// An hour with no am or pm is taken to be this one or later.
const WAKING_HOUR: u32 = 7;

impl Phrase {
    /// The moment that it names, which is still to come.
    pub fn due(&self, now: &Now) -> Result<DateTime<Tz>, Doubt> {
        if let Some(doubt) = self.doubt {
            return Err(doubt);
        }
        if let Some(offset) = self.offset.filter(|offset| offset.seconds != 0) {
            let moved = now.moved(now.time, offset).ok_or(Doubt::Impossible)?;
            return if moved > now.time { Ok(moved) } else { Err(Doubt::Past) };
        }
        if let Some(repeat) = &self.repeat {
            return self.first_of(repeat, now);
        }
        if !self.names_day() && !self.is_timed() {
            return Err(Doubt::Missing);
        }
        let mut days = self.days(now)?;
        let mut times = self.times()?;
        let is_today = days.first() == Some(&now.today());
        if self.time.is_some_and(Time::is_midnight) && self.names_day() && !is_today && self.part != Some(Part::Night) {
            return Err(Doubt::Midnight);
        }
        // The small hours of "tonight" are on tomorrow's date.
        let is_night =
            self.part == Some(Part::Night) && !(is_today && now.time.hour() < 5 && times[0] > now.time.time());
        if (is_night || self.time.is_some_and(Time::is_midnight)) && times[0].hour() < 5 && self.names_day() {
            days = days.iter().filter_map(NaiveDate::succ_opt).collect();
        }
        if times.len() > 1 {
            times.retain(|time| time.hour() >= WAKING_HOUR);
        }
        let shift = TimeDelta::seconds(self.shift.map_or(0, |shift| shift.seconds));
        let mut moments =
            days.iter().flat_map(|day| times.iter().map(|&time| self.moment(day.and_time(time), now) + shift));
        moments.find(|&moment| moment > now.time).ok_or(if is_today && self.time.is_none() {
            Doubt::WhatTime
        } else {
            Doubt::Past
        })
    }

    /// Where it moves something that is now at `old`: what isn't said stays as it is.
    pub fn replacing(&self, old: DateTime<Tz>, now: &Now) -> Result<DateTime<Tz>, Doubt> {
        // The old time settles which time, and nothing else.
        if let Some(doubt) = self.doubt.filter(|&doubt| doubt != Doubt::WhatTime) {
            return Err(doubt);
        }
        let mut phrase = Self { doubt: None, ..self.clone() };
        // For what is a week or more away, "Friday" is the one beside it.
        let is_bare = self.date.is_none() && self.period.is_none() && self.offset.is_none() && self.repeat.is_none();
        if let Some(weekday) = self.weekday.filter(|_| is_bare && (old.date_naive() - now.today()).num_days() >= 7) {
            phrase.date = Some(latest(weekday, old.date_naive() + TimeDelta::days(3)).into());
        }
        if self.names_day() && !self.is_timed() {
            phrase.time = Some(Time::exactly(old.hour(), old.minute()));
            if self.date.is_none()
                && self.weekday.is_none()
                && self.period.is_some_and(|(from, to)| (to - from).num_days() == 7)
            {
                phrase.weekday = Some(old.weekday());
            }
        } else if let Some(time) = self.time.filter(|_| !self.names_day() && old.date_naive() >= now.today()) {
            // "To 8" is the eight o'clock that is nearer to the old time.
            let readings =
                time.readings(self.part).into_iter().map(|time| self.moment(old.date_naive().and_time(time), now));
            let waking = readings.filter(|&moment| {
                moment > now.time
                    && (moment.hour() >= WAKING_HOUR
                        || time.readings(self.part).len() == 1
                        || old.hour() < WAKING_HOUR + 1)
            });
            if let Some(nearest) = waking.min_by_key(|&moment| (moment - old).abs()).filter(|_| self.repeat.is_none()) {
                return Ok(nearest);
            }
        } else if let Some(time) = self.time.filter(|time| time.readings(self.part).len() > 1) {
            // So is "to Tuesday at 8", on that day. But only what was in the evening goes to the late evening.
            let hours = WAKING_HOUR.min(old.hour())..if old.hour() < 18 { 21 } else { 24 };
            let waking = time.readings(self.part).into_iter().filter(|time| hours.contains(&time.hour()));
            if let Some(nearest) = waking.min_by_key(|&time| (time - old.time()).abs()) {
                phrase.time = Some(Time::exactly(nearest.hour(), nearest.minute()));
            }
        } else if !self.names_day() && self.part.is_some() && old.date_naive() > now.today() {
            phrase.date = Some(old.date_naive().into());
        }
        phrase.due(now)
    }

    /// When something ends that starts at `start`, if that was said. A last day counts in full.
    pub fn ending(&self, start: DateTime<Tz>, now: &Now) -> Option<DateTime<Tz>> {
        let Some(end) = self.end.as_ref().filter(|end| self.repeat.is_none() || !end.names_day()) else {
            let length = self.length.filter(|length| self.repeat.is_none() || length.seconds > 0);
            return now.moved(start, length?);
        };
        let from_start = Now { time: start, ..*now };
        let last = if end.names_day() {
            *end.days(if end.date.is_some_and(|d| d.year.is_some()) { now } else { &from_start }).ok()?.first()?
        } else {
            self.on_own_clock(start).date_naive()
        };
        let Some(time) = end.time else { return Some(now.midnight(last.succ_opt()?)).filter(|&end| end > start) };
        let (times, clock) = (time.readings(end.part), if end.zone.is_some() { &**end } else { self });
        let mut moments = last.iter_days().take(2).flat_map(|day| times.iter().map(move |&time| day.and_time(time)));
        moments.find_map(|moment| Some(clock.moment(moment, now)).filter(|&moment| moment > start))
    }

    /// How it repeats from `first`, as a recurrence rule.
    pub fn repeats(&self, first: DateTime<Tz>, now: &Now) -> Option<String> {
        let mut repeat = self.repeat.clone()?;
        // The rule runs on the user's clock, where Monday evening in another zone can be Tuesday.
        let ahead = (first.date_naive() - self.on_own_clock(first).date_naive()).num_days();
        for weekday in &mut repeat.weekdays {
            *weekday = (0..ahead.rem_euclid(7)).fold(*weekday, |day, _| day.succ());
        }
        let is_last_day = first.date_naive().succ_opt().is_some_and(|next| next.day() == 1);
        let names_number = self.date.is_some_and(|date| date.month.is_none() && date.day == Day::Number(first.day()));
        let own_day = if is_last_day && !names_number { Day::Last } else { Day::Number(first.day()) };
        repeat.day = repeat.day.filter(|_| ahead == 0).or(Some(own_day));
        let last = self.end.as_ref().and_then(|end| end.range(now)).map(|(first, _)| first);
        let last =
            last.or_else(|| self.length.filter(|length| length.seconds == 0)?.after(first.date_naive())?.pred_opt());
        Some(repeat.rule() + &last.map(|last| format!(";UNTIL={}T235959", last.format("%Y%m%d"))).unwrap_or_default())
    }

    /// The days that it covers, up to and without the second. They may be in the past.
    pub fn range(&self, now: &Now) -> Option<(NaiveDate, NaiveDate)> {
        if let Some(period) = self.period.filter(|_| self.date.is_none() && self.weekday.is_none()) {
            return Some(period);
        }
        let first = *self.days(now).ok().filter(|_| self.names_day())?.first()?;
        let end = self.end.as_ref().filter(|end| end.names_day()).and_then(|_| self.ending(now.midnight(first), now));
        Some((first, end.map(|end| end.date_naive()).max(first.succ_opt())?))
    }

    /// The hours that its part of the day covers.
    pub fn hours(&self) -> Option<(u32, u32)> {
        self.part.map(Part::hours)
    }

    /// The readings of the hour that it names, if it names one.
    pub fn clock_times(&self) -> Vec<NaiveTime> {
        self.time.map(|time| time.readings(self.part)).unwrap_or_default()
    }

    /// Whether something at `moment` fits all that is said, as in "my 3 o'clock on Friday".
    pub fn fits(&self, moment: DateTime<Tz>, now: &Now) -> bool {
        let moment = self.on_own_clock(moment);
        self.range(now).is_none_or(|(from, to)| (from..to).contains(&moment.date_naive()))
            && (self.has_hour() || self.hours().is_none_or(|(from, to)| (from..to).contains(&moment.hour())))
            && (self.time.is_none() || self.clock_times().contains(&moment.time()))
    }

    /// A moment on the clock of the zone that was named, if one was.
    fn on_own_clock(&self, moment: DateTime<Tz>) -> DateTime<Tz> {
        self.zone.map_or(moment, |zone| moment.with_timezone(&zone))
    }

    /// When the clock that it names shows `local`.
    pub fn moment(&self, local: NaiveDateTime, now: &Now) -> DateTime<Tz> {
        on_wall_clock(local, self.zone.unwrap_or(now.zone())).with_timezone(&now.zone())
    }

    /// The times of day that it can mean. There is at least one.
    fn times(&self) -> Result<Vec<NaiveTime>, Doubt> {
        let time = self.time.unwrap_or_else(|| self.part.unwrap_or(Part::Morning).usual());
        let mut times = time.readings(self.part);
        if let [early, late] = times[..] {
            // "From 9 to 11pm" starts in the evening.
            let end = self.end.as_ref().map(|end| end.clock_times());
            times = match (end.as_deref(), self.hint) {
                (Some(&[end]), _) => vec![if late < end { late } else { early }],
                (_, Some(Part::Morning)) if early.hour() > 3 => vec![early],
                (_, Some(Part::Evening)) => vec![late],
                _ => times,
            };
        }
        if times.is_empty() { Err(Doubt::Impossible) } else { Ok(times) }
    }

    /// The days that it can mean, the likeliest first.
    pub(super) fn days(&self, now: &Now) -> Result<Vec<NaiveDate>, Doubt> {
        let today = now.today();
        let from_now = self.offset.map(|offset| offset.after(today).ok_or(Doubt::Impossible)).transpose()?;
        let days: Vec<NaiveDate> = match (self.date, self.weekday, self.period, from_now) {
            (Some(date), weekday, period, None) => {
                let from = period.map_or(today, |(from, _)| from);
                let all: Vec<NaiveDate> =
                    date.readings(from).take(if weekday.is_some() && date.month.is_none() { 4 } else { 2 }).collect();
                let first = *all.first().ok_or(Doubt::Impossible)?;
                let agrees = |day: &NaiveDate| {
                    weekday.is_none_or(|weekday| day.weekday() == weekday) && period.is_none_or(|(_, to)| *day < to)
                };
                // Today's date means today, and not next year, even when the hour is over.
                let stays = date.month.is_some() && (first == today || weekday.is_some());
                let days: Vec<NaiveDate> = all.into_iter().take(if stays { 1 } else { 4 }).filter(agrees).collect();
                if days.is_empty() { return Err(Doubt::Mismatch) } else { days }
            }
            (Some(_), _, _, Some(_)) => return Err(Doubt::Unclear),
            (None, Some(weekday), _, Some(day)) => vec![in_week(day, weekday)],
            (None, None, _, Some(day)) => vec![day],
            (None, Some(weekday), Some((from, to)), None) if (to - from).num_days() <= 7 => {
                vec![in_week(from, weekday)]
            }
            (None, _, Some(_), None) => return Err(Doubt::WhichDay),
            (None, Some(weekday), None, None) => {
                today.iter_days().take(8).filter(|day| day.weekday() == weekday).collect()
            }
            (None, None, None, None) => self.on_own_clock(now.time).date_naive().iter_days().take(3).collect(),
        };
        let shifted = days
            .into_iter()
            .map(|day| self.shift.unwrap_or_default().after(day).filter(|day| (1..9999).contains(&day.year())));
        shifted.collect::<Option<_>>().ok_or(Doubt::Impossible)
    }

    /// The first time of a repetition.
    fn first_of(&self, repeat: &Repeat, now: &Now) -> Result<DateTime<Tz>, Doubt> {
        if repeat.every.seconds > 0 && !self.is_timed() && !self.names_day() {
            return now.moved(now.time, repeat.every).ok_or(Doubt::Impossible);
        }
        let times = self.times()?;
        let time = times.iter().find(|time| time.hour() >= WAKING_HOUR).unwrap_or(&times[0]);
        let from = match self.period.filter(|_| self.date.is_none() && self.weekday.is_none()) {
            Some((from, _)) => from,
            None => *self.days(now)?.first().ok_or(Doubt::Impossible)?,
        };
        // The first time is the soonest that fits: only the later ones keep the interval.
        let every = match repeat.every {
            _ if repeat.day.is_some() => Length { months: 1, ..Length::default() },
            _ if self.weekday.is_some() || !repeat.weekdays.is_empty() => Length::days(7),
            every if self.date.is_some() || every.seconds > 0 => every,
            _ => Length::days(1),
        };
        let mut rule = Repeat { every, ..repeat.clone() }.rule();
        if let Some(Day::Number(day @ ..29)) = repeat.day {
            rule += &format!(";BYMONTHDAY={day}");
        }
        let rule = Rule::new(&rule, from.and_time(*time)).map_err(|_| Doubt::Impossible)?;
        let mut moments = rule.times(now.time.naive_local() - TimeDelta::days(1)).map(|local| self.moment(local, now));
        let first = moments.find(|&moment| moment > now.time).ok_or(Doubt::Impossible)?;
        // No rule says "the day after the first Monday", which is what another zone can make of it.
        let can_shift = repeat.day.is_none_or(|day| matches!(day, Day::Number(2..28)));
        let is_same_day = self.on_own_clock(first).date_naive() == first.date_naive();
        if can_shift || is_same_day { Ok(first) } else { Err(Doubt::Unclear) }
    }
}
