//! `weather`: Open-Meteo's forecast, put into words by code.

use std::sync::LazyLock;

use async_trait::async_trait;
use chrono::{Datelike, Days, NaiveDate, Weekday};
use ember_guard::Approved;
use ember_guard::net::Purpose;
use ember_protocol::{Effect, Error, Labels, Outcome, Proposal, Question, Reach, Result, Said, Source, Units};
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{OFF, api, endpoint, json, require_on, send};
use crate::when;
use crate::{Context, LastCall, Tool, Understanding, arguments, rank};

const SERVICE: &str = "Open-Meteo";
const FORECAST: &str = "https://api.open-meteo.com";
const GEOCODING: &str = "https://geocoding-api.open-meteo.com";

pub(super) struct Weather;

#[derive(Deserialize)]
struct Arguments {
    place: String,
    /// The first day. Without it, now.
    from: Option<NaiveDate>,
    days: Option<usize>,
}

/// With no match, the service leaves `results` out.
#[derive(Deserialize)]
struct Places {
    #[serde(default)]
    results: Vec<Place>,
}

#[derive(Deserialize)]
struct Place {
    name: String,
    latitude: f64,
    longitude: f64,
    admin1: Option<String>,
    country: Option<String>,
    country_code: Option<String>,
}

#[derive(Deserialize)]
struct Forecast {
    current: Option<Current>,
    daily: Daily,
}

#[derive(Deserialize)]
struct Current {
    temperature_2m: Option<f64>,
    weather_code: Option<u8>,
    wind_speed_10m: Option<f64>,
}

/// A list for each measure, with null where the forecast has no value.
#[derive(Deserialize)]
struct Daily {
    time: Vec<NaiveDate>,
    weather_code: Vec<Option<u8>>,
    temperature_2m_min: Vec<Option<f64>>,
    temperature_2m_max: Vec<Option<f64>>,
    #[serde(default)]
    precipitation_probability_max: Vec<Option<f64>>,
}

#[async_trait]
impl Tool for Weather {
    fn name(&self) -> &str {
        "weather"
    }

    fn description(&self) -> &str {
        "Gives a place's weather now, or its forecast for up to 16 days ahead."
    }

    fn parameters(&self) -> Value {
        json!({
            "type": "object",
            "properties": {
                "place": { "type": "string" },
                "from": { "type": "string", "format": "date" },
                "days": { "type": "integer", "minimum": 1, "maximum": 16 },
            },
            "required": ["place"],
        })
    }

    async fn understand(&self, said: &Said, last: Option<&LastCall>, cx: &Context) -> Result<Understanding> {
        if require_on(cx).is_err() {
            return Ok(Understanding::Say(OFF.into()));
        }
        let (settings, now) = (cx.state.settings.get(), crate::now(&cx.state, ember_language::Language::English));
        let answer = said.answers.last().map(|answer| {
            place_in(&answer.text).unwrap_or_else(|| answer.text.trim().trim_end_matches('.').to_owned())
        });
        let earlier =
            last.filter(|last| last.call.tool == self.name()).and_then(|last| last.call.arguments["place"].as_str());
        let is_here = rank::words(&said.text).iter().any(|word| matches!(word.as_str(), "here" | "home" | "outside"));
        let place = answer.or_else(|| place_in(&said.text)).or_else(|| earlier.filter(|_| !is_here).map(str::to_owned));
        let place = place.unwrap_or_else(|| settings.profile.city.clone());
        if place.is_empty() {
            return Ok(Understanding::Ask(Question { slot: "place".into(), text: "For which town or city?".into() }));
        }
        let dated = || {
            let (phrase, _) = when::read(&said.text, &now);
            let Some((from, to)) = phrase.range(&now) else { return Some((phrase.due(&now).ok()?.date_naive(), 1)) };
            let from = if to > now.today() { from.max(now.today()) } else { from };
            Some((from, (to - from).num_days().unsigned_abs().min(16)))
        };
        Ok(Understanding::Ready(match days_in(&said.text, now.today()).or_else(dated) {
            Some((from, days)) => json!({ "place": place, "from": from, "days": days }),
            None => json!({ "place": place }),
        }))
    }

    async fn propose(&self, value: &Value, cx: &Context) -> Result<Proposal> {
        require_on(cx)?;
        let Arguments { place, .. } = arguments(value)?;
        cx.net.check(
            Purpose::Configured,
            &endpoint(&cx.state.settings.get().web.forecast_url, FORECAST, "v1/forecast")?,
        )?;
        let summary = format!("Look up the weather for {place}");
        Ok(Proposal {
            button: "Look up".into(),
            reach: Some(Reach::Query(place)),
            ..Proposal::new(Effect::Read, summary)
        })
    }

    async fn run(&self, call: Approved, cx: &Context) -> Result<Outcome> {
        let asked: Arguments = arguments(call.arguments())?;
        let place = locate(&asked.place, cx).await?;
        let settings = cx.state.settings.get();
        let is_imperial = match settings.profile.units {
            Units::Auto => ember_state::system_locale().ends_with("-US"),
            units => units == Units::Imperial,
        };
        let [temperature, degrees, wind, speed] =
            if is_imperial { ["fahrenheit", "°F", "mph", "mph"] } else { ["celsius", "°C", "kmh", "km/h"] };
        let query = [
            ("latitude", &*place.latitude.to_string()),
            ("longitude", &*place.longitude.to_string()),
            ("current", "temperature_2m,weather_code,wind_speed_10m"),
            ("daily", "weather_code,temperature_2m_min,temperature_2m_max,precipitation_probability_max"),
            ("temperature_unit", temperature),
            ("wind_speed_unit", wind),
            ("timezone", "auto"),
            ("forecast_days", "16"),
        ];
        let request =
            api(cx, "Asked for a forecast", endpoint(&settings.web.forecast_url, FORECAST, "v1/forecast")?, &query)?;
        let Forecast { current, daily } = json(SERVICE, send(request).await?).await?;

        // The user's today may already be yesterday there.
        let from = asked.from.filter(|&from| from != cx.state.clock.now().date_naive());
        let first =
            from.map_or(Some(0), |from| daily.time.iter().position(|&day| day == from)).unwrap_or(daily.time.len());
        let days = (first..daily.time.len()).take(asked.days.unwrap_or(1).max(1));
        let lines: Vec<String> = days.filter_map(|index| daily.line(index, degrees)).collect();
        if lines.is_empty() {
            return Err(Error::not_found(format!(
                "{SERVICE} has no forecast for that day. It looks up to 16 days ahead."
            )));
        }
        let now = current.filter(|_| first == 0).and_then(|now| {
            let wind = now.wind_speed_10m.map(|wind| format!(", wind {} {speed}", wind.round())).unwrap_or_default();
            Some(format!(" it's {}{degrees} now, {}{wind}.", now.temperature_2m?.round() as i32, sky(now.weather_code)))
        });
        let text = format!("In {}{}\n\n{}", place.title(), now.unwrap_or(":".into()), lines.join("\n"));
        let (title, location) = ("Weather data by Open-Meteo.com".into(), "https://open-meteo.com/".into());
        let sources = vec![Source { title, location, place: None, excerpt: text.clone() }];
        Ok(Outcome { text, sources, labels: Labels::untrusted("a forecast from Open-Meteo"), ..Outcome::default() })
    }
}

impl Daily {
    fn line(&self, index: usize, degrees: &str) -> Option<String> {
        let at = |values: &[Option<f64>]| Some(values.get(index).copied()??.round() as i32);
        let (low, high) = (at(&self.temperature_2m_min)?, at(&self.temperature_2m_max)?);
        let chance = at(&self.precipitation_probability_max).map(|chance| {
            format!(
                ", {chance}% chance of {}",
                if matches!(self.weather_code.get(index), Some(Some(71..=77 | 85 | 86))) { "snow" } else { "rain" }
            )
        });
        let (day, sky) = (self.time[index].format("%A %-d %B"), sky(self.weather_code.get(index).copied().flatten()));
        Some(format!("- {day}: {sky}, {low} to {high}{degrees}{}", chance.unwrap_or_default()))
    }
}

impl Place {
    /// With its region and country, so that the wrong Springfield is noticed.
    fn title(&self) -> String {
        let mut parts: Vec<&str> =
            [&self.name].into_iter().chain(&self.admin1).chain(&self.country).map(String::as_str).collect();
        parts.dedup();
        parts.join(", ").chars().filter(|&c| c.is_alphanumeric() || " ,.'’-".contains(c)).take(120).collect()
    }

    fn is_in(&self, region: &str) -> bool {
        let region = region.to_lowercase().replace('.', "");
        [&self.admin1, &self.country, &self.country_code].into_iter().flatten().map(|name| name.to_lowercase()).any(|name| {
            let initials: String = name.split(' ').filter_map(|word| word.chars().next()).collect();
            // A state's code starts as its name does, and its other letter follows: TX, ME.
            let is_code = matches!(region.as_bytes(), &[first, second] if name.as_bytes().split_first().is_some_and(|(head, tail)| *head == first && tail.contains(&second)));
            name == region || initials == region || is_code || (region == "usa" && name == "us")
        })
    }
}

/// The service matches a town's name alone, so a region after it is checked here.
async fn locate(typed: &str, cx: &Context) -> Result<Place> {
    let readings = match typed.split_once(',') {
        Some((name, region)) => vec![(name, region.split(',').next())],
        None => [(typed, None)]
            .into_iter()
            .chain(typed.rsplit_once(' ').map(|(name, region)| (name, Some(region))))
            .collect(),
    };
    for (name, region) in readings {
        let url = endpoint(&cx.state.settings.get().web.geocoding_url, GEOCODING, "v1/search")?;
        let request = api(cx, "Looked up a place", url, &[("name", name.trim()), ("count", "20")])?;
        let Places { results } = json(SERVICE, send(request).await?).await?;
        if let Some(place) = results.into_iter().find(|place| region.is_none_or(|region| place.is_in(region.trim()))) {
            return Ok(place);
        }
    }
    Err(Error::not_found(format!("I couldn't find a place named {typed}. Try a larger town nearby.")))
}

/// The last place named: a follow-up comes after the request that it follows.
fn place_in(text: &str) -> Option<String> {
    static WHEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?ix)\b(?:today|tonight|tomorrow|now|right|this|next|(?:mon|tues|wednes|thurs|fri|satur|sun)day|week(?:end)?
              |(?:on|at|over|during|for|in)(?:\s+(?:the|a|an|my))?|later|like|please|be|going|looks?|looking|when|so|and|if|is
              |morning|afternoon|evening|night|home|here|outside|weather|forecast|celsius|fahrenheit|me|noon|moment|day)\b
              |[0-9?!;\n]|\.(?:\s*$|\s+(?:and|what|how)\b)",
        )
        .expect("a fixed pattern")
    });
    static LEAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(?i:in|near|around|(?:weather|forecast|temperature)\s+(?:for|at)|(?:what|how)\s+about)\s+|\b(?:for|at|to)\s+(\p{Lu})").expect("a fixed pattern")
    });
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|\s)((?:\p{Lu}[\p{L}-]+\s)*\p{Lu}[\p{L}-]+)(?:['’]s)?\s+(?:weather|forecast)")
            .expect("a fixed pattern")
    });
    let place = |rest: &str| {
        let place = WHEN.split(rest).next()?.trim_matches([' ', ',']);
        let is_name = |word: &String| !rank::is_common(word) && word.parse::<chrono::Month>().is_err();
        let words = rank::words(place);
        let is_phrase = words.len() > 1 && !is_name(&words[0]) && !place.contains(char::is_uppercase);
        (words.iter().any(is_name) && !is_phrase && !matches!(words[0].as_str(), "check" | "current" | "local"))
            .then(|| place.to_owned())
    };
    let starts = LEAD
        .captures_iter(text)
        .filter_map(|lead| Some(lead.get(1).map_or(lead.get(0)?.end(), |capital| capital.start())));
    starts.filter_map(|start| place(&text[start..])).last().or_else(|| place(&BEFORE.captures(text)?[1]))
}

/// The first day asked about, and how many. The last one named wins, with those that are joined to it. Dates are left
/// to [`when`].
fn days_in(text: &str, today: NaiveDate) -> Option<(NaiveDate, u64)> {
    let words = rank::words(&ember_language::words::in_digits(text));
    let weekday = today.weekday();
    let until = |day: Weekday| u64::from(day.days_since(weekday));
    let word = |at: Option<usize>| at.and_then(|at| words.get(at)).map_or("", String::as_str);
    let named = |at: usize| -> Option<(u64, u64)> {
        let before = |back: usize| word(at.checked_sub(back));
        let is_dated = (1..=2).map(|ahead| word(Some(at + ahead))).any(|next| {
            next.parse::<chrono::Month>().is_ok()
                || (next.starts_with(char::is_numeric) && next.ends_with(['t', 'd', 'h']))
        });
        Some(match before(0) {
            "today" | "tonight" => (0, 1),
            "tomorrow" => (if before(1) == "after" { 2 } else { 1 }, 1),
            "weekend" if weekday == Weekday::Sun && before(1) != "next" => (0, 1),
            "weekend" if weekday == Weekday::Sat && before(1) == "next" => (7, 2),
            "weekend" => (until(Weekday::Sat), 2),
            "week" if before(1) == "next" && before(2) != "the" => (until(Weekday::Sun) + 1, 7),
            "week" if (before(2), before(1)) != ("in", "a") => (0, 7),
            "days" if before(2) != "in" => (0, before(1).parse().unwrap_or(4).min(16)),
            day if day.ends_with("day") && before(1) != "next" && !is_dated => (until(day.parse().ok()?), 1),
            _ => return None,
        })
    };
    let (mut at, (mut ahead, mut days)) = (0..words.len()).rev().find_map(|at| Some((at, named(at)?)))?;
    while ember_language::words::among(word(at.checked_sub(1)), "and or to through until till")
        && let Some((first, _)) = at.checked_sub(2).and_then(named)
        && (first <= ahead || !ember_language::words::among(word(at.checked_sub(1)), "and or"))
    {
        // On a Thursday, "Tuesday to Friday" ends on the Friday after that Tuesday.
        days += if first <= ahead { ahead - first } else { (ahead + 7).saturating_sub(first) };
        (at, ahead) = (at - 2, first);
    }
    Some((today.checked_add_days(Days::new(ahead))?, days))
}

/// A WMO weather code in words.
fn sky(code: Option<u8>) -> &'static str {
    match code {
        Some(0) => "clear",
        Some(1) => "mostly clear",
        Some(2) => "partly cloudy",
        Some(3) => "overcast",
        Some(45 | 48) => "fog",
        Some(51..=55) => "drizzle",
        Some(56 | 57 | 66 | 67) => "freezing rain",
        Some(61) => "light rain",
        Some(63) => "rain",
        Some(65) => "heavy rain",
        Some(71..=77) => "snow",
        Some(80..=82) => "showers",
        Some(85 | 86) => "snow showers",
        Some(95..=99) => "thunderstorms",
        _ => "sky unknown",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_place_and_the_days() {
        let thursday = NaiveDate::from_ymd_opt(2026, 3, 5).unwrap();
        for (text, place, days) in [
            ("What's the weather like in San Sebastián tomorrow?", Some("San Sebastián"), Some((6, 1))),
            ("will it snow in portland, maine this weekend", Some("portland, maine"), Some((7, 2))),
            ("Oslo weather for the next 3 days", Some("Oslo"), Some((5, 3))),
            ("forecast for St. Ives on Monday", Some("St. Ives"), Some((9, 1))),
            ("weather in Oslo on Saturday and Sunday", Some("Oslo"), Some((7, 2))),
            ("weather in Oslo on Tuesday to Friday", Some("Oslo"), Some((10, 4))),
            ("Oslo weather for the next five days", Some("Oslo"), Some((5, 5))),
            ("weather in Oslo on Friday, March 13", Some("Oslo"), None),
            ("Do I need a coat in the morning?", None, None),
            ("Is it a good day for a walk in the park", None, None),
            ("What's the forecast for next week", None, Some((9, 7))),
            ("Today's weather in Leeds? And what about The Hague", Some("The Hague"), Some((5, 1))),
        ] {
            assert_eq!(place_in(text).as_deref(), place, "{text}");
            assert_eq!(days_in(text, thursday).map(|(from, days)| (from.day(), days)), days, "{text}");
        }
    }
}
