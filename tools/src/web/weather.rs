//! `weather`: Open-Meteo's forecast, put into words by code.

use async_trait::async_trait;
use chrono::NaiveDate;
use ember_guard::Approved;
use ember_guard::net::Purpose;
use ember_language::sentences;
use ember_language::when::Now;
use ember_protocol::{Effect, Error, Labels, Outcome, Proposal, Reach, Result, Source, ToolName, Units};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::sky::sky;
use super::{api, endpoint, json, require_on, send};
use crate::{Context, Tool, arguments, schema_of};

const SERVICE: &str = "Open-Meteo";
const FORECAST: &str = "https://api.open-meteo.com";
const GEOCODING: &str = "https://geocoding-api.open-meteo.com";

sentences! {
    in_place(place) {
        en: "In {place}:", de: "In {place}:", fr: "À {place} :", es: "En {place}:", it: "A {place}:", pt: "Em {place}:",
    }
    in_place_now(place, temperature, sky) {
        en: "In {place} it's {temperature} now, {sky}.", de: "In {place} sind es gerade {temperature}, {sky}.",
        fr: "À {place}, il fait {temperature} en ce moment, {sky}.", es: "En {place} hace {temperature} ahora, {sky}.",
        it: "A {place} ora ci sono {temperature}, {sky}.", pt: "Em {place} estão agora {temperature}, {sky}.",
    }
    with_wind(sky, speed) {
        en: "{sky}, wind {speed}", de: "{sky}, Wind {speed}", fr: "{sky}, vent {speed}", es: "{sky}, viento {speed}",
        it: "{sky}, vento {speed}", pt: "{sky}, vento {speed}",
    }
    low_to_high(low, high) {
        en: "{low} to {high}", de: "{low} bis {high}", fr: "de {low} à {high}", es: "de {low} a {high}",
        it: "da {low} a {high}", pt: "de {low} a {high}",
    }
    chance_of_rain(percent) {
        en: "{percent}% chance of rain", de: "Regenrisiko {percent} %", fr: "{percent} % de risque de pluie",
        es: "{percent} % de probabilidad de lluvia", it: "{percent}% di probabilità di pioggia",
        pt: "{percent}% de probabilidade de chuva",
    }
    chance_of_snow(percent) {
        en: "{percent}% chance of snow", de: "Schneerisiko {percent} %", fr: "{percent} % de risque de neige",
        es: "{percent} % de probabilidad de nieve", it: "{percent}% di probabilità di neve",
        pt: "{percent}% de probabilidade de neve",
    }
}

/// The arguments of `weather`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Weather {
    pub place: String,
    /// The first day. Without it, now
    pub from: Option<NaiveDate>,
    #[schemars(range(min = 1, max = 16))]
    pub days: Option<usize>,
}

pub(super) struct WeatherTool;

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
impl Tool for WeatherTool {
    fn name(&self) -> &str {
        ToolName::Weather.as_str()
    }

    fn description(&self) -> &str {
        "Gives a place's weather now, or its forecast for up to 16 days ahead."
    }

    fn parameters(&self) -> Value {
        schema_of::<Weather>()
    }

    async fn propose(&self, value: &Value, cx: &Context) -> Result<Proposal> {
        require_on(cx)?;
        let Weather { place, .. } = arguments(value)?;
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
        let asked: Weather = arguments(call.arguments())?;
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
        let lines: Vec<String> = days.filter_map(|index| daily.line(index, degrees, &cx.now())).collect();
        if lines.is_empty() {
            return Err(Error::not_found(format!(
                "{SERVICE} has no forecast for that day. It looks up to 16 days ahead."
            )));
        }
        let language = cx.language;
        let present = current.filter(|_| first == 0).and_then(|now| {
            let temperature = format!("{}{degrees}", now.temperature_2m?.round() as i32);
            let mut sky = sky(now.weather_code, language);
            if let Some(wind) = now.wind_speed_10m {
                sky = with_wind(language, sky, format!("{} {speed}", wind.round()));
            }
            Some(in_place_now(language, place.title(), temperature, sky))
        });
        let heading = present.unwrap_or_else(|| in_place(language, place.title()));
        let text = format!("{heading}\n\n{}", lines.join("\n"));
        let (title, location) = ("Weather data by Open-Meteo.com".into(), "https://open-meteo.com/".into());
        let sources = vec![Source { title, location, place: None, excerpt: text.clone() }];
        Ok(Outcome { text, sources, labels: Labels::untrusted("a forecast from Open-Meteo"), ..Outcome::default() })
    }
}

impl Daily {
    fn line(&self, index: usize, degrees: &str, now: &Now) -> Option<String> {
        let at = |values: &[Option<f64>]| Some(values.get(index).copied()??.round() as i32);
        let (low, high) = (at(&self.temperature_2m_min)?, at(&self.temperature_2m_max)?);
        let (language, code) = (now.language, self.weather_code.get(index).copied().flatten());
        let mut parts = vec![sky(code, language), low_to_high(language, low, format!("{high}{degrees}"))];
        parts.extend(at(&self.precipitation_probability_max).map(|percent| match code {
            Some(71..=77 | 85 | 86) => chance_of_snow(language, percent),
            _ => chance_of_rain(language, percent),
        }));
        Some(format!("- {}: {}", crate::short_date(self.time[index], now), parts.join(", ")))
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
