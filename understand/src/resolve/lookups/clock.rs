//! From a question about the time or a date to the clock's arguments.

use chrono::{Datelike, NaiveDate};
use ember_language::when::{self, Doubt, Now, Phrase, zone};
use ember_language::wording::literal;
use ember_language::{sentences, words};
use ember_protocol::ToolName;
use ember_tools::clock;

use super::weather::is_here;
use crate::errand::lookups::Clock;
use crate::resolve::outcome::{Halt, Resolved};
use crate::resolve::scene::Scene;
use crate::resolve::shared::{days_behind, is_one_of, without_article};

sentences! {
    ask_date() {
        en: "Which date is that?", de: "Welches Datum ist das?", fr: "De quelle date s'agit-il ?",
        es: "¿Qué fecha es esa?", it: "Che data è?", pt: "Que data é essa?",
    }
    impossible() {
        en: "There is no such date or time.", de: "Dieses Datum oder diese Uhrzeit gibt es nicht.",
        fr: "Cette date ou cette heure n'existe pas.", es: "Esa fecha u hora no existe.",
        it: "Quella data o quell'ora non esiste.", pt: "Essa data ou hora não existe.",
    }
    ask_zone(place) {
        en: "I don't know which time zone {place} is in. Which large city shares its time?",
        de: "Ich weiß nicht, in welcher Zeitzone {place} liegt. Welche Großstadt hat dieselbe Zeit?",
        fr: "Je ne connais pas le fuseau horaire de {place}. Quelle grande ville a la même heure ?",
        es: "No sé en qué zona horaria está {place}. ¿Qué gran ciudad tiene su misma hora?",
        it: "Non so in quale fuso orario si trovi {place}. Quale grande città ha la stessa ora?",
        pt: "Não sei em que fuso horário fica {place}. Que grande cidade tem a mesma hora?",
    }
}

impl Clock {
    pub(crate) async fn resolve(self, scene: &Scene) -> Result<Resolved, Halt> {
        let now = &scene.now;
        let unknown_day = || Halt::Ask(ask_date(scene.language()));
        let arguments = match (self.since.as_deref(), self.until.as_deref()) {
            (Some(since), Some(until)) => between(since, until, now).ok_or_else(unknown_day)?,
            (Some(since), None) => {
                let (date, _) = days_behind(since, now).ok_or_else(unknown_day)?;
                clock::Clock { date: Some(date), ..clock::Clock::default() }
            }
            (None, Some(until)) => {
                let moment = telling(&when::read_answer(until, now), None, scene)?;
                match moment.time {
                    Some(_) => moment,
                    None => clock::Clock { date: Some(day(until, now).ok_or_else(unknown_day)?), ..moment },
                }
            }
            (None, None) => {
                let place = self.place.as_deref().filter(|place| !is_here(place));
                let place = place.map(|place| known_place(place, scene)).transpose()?;
                telling(&on_its_clock(&self.time.unwrap_or_default(), place.as_deref(), now), place, scene)?
            }
        };
        Ok(Resolved::new(ToolName::Clock, &arguments))
    }
}

fn day(time: &str, now: &Now) -> Option<NaiveDate> {
    when::read_answer(time, now).range(now).map(|(first, _)| first)
}

fn between(since: &str, until: &str, now: &Now) -> Option<clock::Clock> {
    let (first, mut last) = (day(since, now)?, day(until, now)?);
    if last == now.today() {
        return Some(clock::Clock { date: Some(days_behind(since, now)?.0), ..clock::Clock::default() });
    }
    // Without years, the second day is the first one of its name after the other.
    if last < first && !until.contains(&last.year().to_string()) {
        last = last.with_year(first.year() + 1).unwrap_or(last);
    }
    Some(clock::Clock { since: Some(first), date: Some(last), ..clock::Clock::default() })
}

/// The name by which the clock knows a place: "Tokyo" for "Tokyo time" and "Tokyo, Japan".
fn known_place(place: &str, scene: &Scene) -> Result<String, Halt> {
    let place = words::tidy(place);
    let bare = without_article(place.strip_suffix(" time").unwrap_or(&place));
    // In "Portland, Maine" the last part tells which one it is.
    let mut readings = [place.as_str(), bare].into_iter().chain(bare.rsplit(',').map(str::trim));
    let known = readings.find(|name| zone::named(name).is_some());
    known.map(str::to_owned).ok_or_else(|| Halt::Ask(ask_zone(scene.language(), literal(&place))))
}

/// Reads a time. "3pm in London" is on London's clock, unless London is the place that is asked about.
fn on_its_clock(time: &str, asked: Option<&str>, now: &Now) -> Phrase {
    let all: Vec<&str> = time.split(' ').collect();
    let joint = all.iter().rposition(|word| is_one_of(word, "in, a, en, em"));
    let own_zone = joint.and_then(|joint| zone::named(&all[joint + 1..].join(" ")));
    let Some((joint, zone)) = joint.zip(own_zone) else { return when::read_answer(time, now) };
    let mut phrase = when::read_answer(&all[..joint].join(" "), now);
    phrase.zone = (asked.and_then(zone::named) != Some(zone)).then_some(zone);
    phrase
}

fn telling(phrase: &Phrase, place: Option<String>, scene: &Scene) -> Result<clock::Clock, Halt> {
    let now = &scene.now;
    match phrase.due(now) {
        Ok(time) if phrase.is_timed() => {
            Ok(clock::Clock { place, time: Some(time.fixed_offset()), ..clock::Clock::default() })
        }
        Err(Doubt::Impossible) => Err(Halt::Say(impossible(scene.language()))),
        _ => {
            let date = phrase.range(now).map(|(day, _)| day).filter(|&day| day != now.today() && place.is_none());
            Ok(clock::Clock { place, date, ..clock::Clock::default() })
        }
    }
}
