//! The WMO weather codes in words.

use ember_language::{Language, sentences};

pub(super) fn sky(code: Option<u8>, language: Language) -> String {
    let words = match code {
        Some(0) => clear,
        Some(1) => mostly_clear,
        Some(2) => partly_cloudy,
        Some(3) => overcast,
        Some(45 | 48) => fog,
        Some(51..=55) => drizzle,
        Some(56 | 57 | 66 | 67) => freezing_rain,
        Some(61) => light_rain,
        Some(63) => rain,
        Some(65) => heavy_rain,
        Some(71..=77) => snow,
        Some(80..=82) => showers,
        Some(85 | 86) => snow_showers,
        Some(95..=99) => thunderstorms,
        _ => unknown,
    };
    words(language)
}

sentences! {
    clear() { en: "clear", de: "klar", fr: "ciel dégagé", es: "despejado", it: "sereno", pt: "céu limpo" }
    mostly_clear() {
        en: "mostly clear", de: "meist klar", fr: "plutôt dégagé", es: "casi despejado", it: "quasi sereno",
        pt: "pouco nublado",
    }
    partly_cloudy() {
        en: "partly cloudy", de: "teils bewölkt", fr: "partiellement nuageux", es: "parcialmente nublado",
        it: "parzialmente nuvoloso", pt: "parcialmente nublado",
    }
    overcast() { en: "overcast", de: "bedeckt", fr: "couvert", es: "cubierto", it: "coperto", pt: "encoberto" }
    fog() { en: "fog", de: "Nebel", fr: "brouillard", es: "niebla", it: "nebbia", pt: "nevoeiro" }
    drizzle() { en: "drizzle", de: "Nieselregen", fr: "bruine", es: "llovizna", it: "pioviggine", pt: "chuvisco" }
    freezing_rain() {
        en: "freezing rain", de: "gefrierender Regen", fr: "pluie verglaçante", es: "lluvia helada",
        it: "pioggia gelata", pt: "chuva gelada",
    }
    light_rain() {
        en: "light rain", de: "leichter Regen", fr: "pluie faible", es: "lluvia débil", it: "pioggia debole",
        pt: "chuva fraca",
    }
    rain() { en: "rain", de: "Regen", fr: "pluie", es: "lluvia", it: "pioggia", pt: "chuva" }
    heavy_rain() {
        en: "heavy rain", de: "starker Regen", fr: "forte pluie", es: "lluvia fuerte", it: "pioggia forte",
        pt: "chuva forte",
    }
    snow() { en: "snow", de: "Schnee", fr: "neige", es: "nieve", it: "neve", pt: "neve" }
    showers() { en: "showers", de: "Schauer", fr: "averses", es: "chubascos", it: "rovesci", pt: "aguaceiros" }
    snow_showers() {
        en: "snow showers", de: "Schneeschauer", fr: "averses de neige", es: "chubascos de nieve",
        it: "rovesci di neve", pt: "aguaceiros de neve",
    }
    thunderstorms() {
        en: "thunderstorms", de: "Gewitter", fr: "orages", es: "tormentas", it: "temporali", pt: "trovoadas",
    }
    unknown() {
        en: "sky unknown", de: "Himmel unbekannt", fr: "ciel inconnu", es: "cielo desconocido", it: "cielo non noto",
        pt: "céu desconhecido",
    }
}
