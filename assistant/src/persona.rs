//! Ember's one voice: the persona, shaped by her manner and the user's profile.

use ember_protocol::{Level, ProfileSettings, Settings, Units};

/// How a prompt asks for a short reply, and for a long one.
const SHORT: &str = "Use one or two sentences where you can.";
const LONG: &str = "Give full answers, with detail and examples.";

/// The system prompt. It changes only with the settings, so the engine keeps its cache from turn to turn.
pub(crate) fn system_prompt(settings: &Settings) -> String {
    let (voice, profile) = (&settings.voice, &settings.profile);
    let mut sentences = vec![include_str!("persona.txt").trim().to_owned()];
    for (level, low, high) in [
        (voice.warmth, "Keep a matter-of-fact tone.", "Be especially kind and encouraging."),
        (voice.formality, "Speak casually, like a friend.", "Speak formally, without contractions or slang."),
        (voice.directness, "Put things gently, as suggestions.", "Say what you think first, without hedging."),
        (voice.humour, "Make no jokes.", "Add a light joke where it fits."),
        (voice.length, SHORT, LONG),
    ] {
        match level {
            Level::Low => sentences.push(low.into()),
            Level::Medium => {}
            Level::High => sentences.push(high.into()),
        }
    }
    sentences.extend(Some(about_user(profile)).filter(|about| !about.is_empty()));
    match profile.units {
        Units::Auto => {}
        Units::Metric => sentences.push("Use metric units.".into()),
        Units::Imperial => sentences.push("Use miles, pounds and Fahrenheit.".into()),
    }
    sentences.extend(standing(profile));
    sentences.join(" ")
}

/// The part of a system prompt that holds the user's standing instructions.
pub(crate) fn standing(profile: &ProfileSettings) -> Option<String> {
    let instructions = Some(&profile.instructions).filter(|instructions| !instructions.is_empty())?;
    Some(format!("The user asks you always to keep this in mind: {instructions}"))
}

/// The part of the system prompt that says who the user is.
pub(crate) fn about_user(profile: &ProfileSettings) -> String {
    let name = (!profile.name.is_empty()).then(|| format!("The user's name is {}.", profile.name));
    let city = (!profile.city.is_empty()).then(|| format!("The user lives in {}.", profile.city));
    name.into_iter().chain(city).collect::<Vec<_>>().join(" ")
}

/// A confirmation that code wrote, in Ember's manner.
pub(crate) fn confirmation(settings: &Settings, text: &str) -> String {
    let opening = match (settings.voice.formality, settings.voice.warmth) {
        (Level::High, _) => "Certainly",
        (_, Level::High) => "Of course",
        (Level::Low, _) => "Sure",
        _ => return text.to_owned(),
    };
    match settings.profile.name.as_str() {
        "" => format!("{opening}. {text}"),
        name => format!("{opening}, {name}. {text}"),
    }
}
