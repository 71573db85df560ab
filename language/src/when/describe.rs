//! A recurrence rule in words.

use chrono::{Datelike, NaiveDate, Weekday};
use rrule::{Frequency, NWeekday};

use super::repeat::WORKDAYS;
use super::{Now, Rule, names};
use crate::wording::series;
use crate::{Language, sentences};

sentences! {
    every_workday() {
        en: "every weekday", de: "jeden Werktag", fr: "tous les jours de semaine",
        es: "cada día laborable", it: "ogni giorno feriale", pt: "todos os dias úteis",
    }
    every_weekday(days) {
        en: "every {days}", de: "jeden {days}", fr: "chaque {days}",
        es: "cada {days}", it: "ogni {days}", pt: "a cada {days}",
    }
    on_last_day(every) {
        en: "{every} on the last day", de: "{every} am letzten Tag", fr: "{every} le dernier jour",
        es: "{every} el último día", it: "{every} l'ultimo giorno", pt: "{every} no último dia",
    }
    on_day(every, day) {
        en: "{every} on the {day}", de: "{every} am {day}.", fr: "{every} le {day}",
        es: "{every} el día {day}", it: "{every} il giorno {day}", pt: "{every} no dia {day}",
    }
    from_the_end(place, day) {
        en: "{place} last {day}", de: "{place} {day} von hinten", fr: "{place} {day} en partant de la fin",
        es: "{place} {day} desde el final", it: "{place} {day} dalla fine", pt: "{place} {day} a contar do fim",
    }
    times(every, count) {
        en: "{every}, {count} times", de: "{every}, {count}-mal", fr: "{every}, {count} fois",
        es: "{every}, {count} veces", it: "{every}, {count} volte", pt: "{every}, {count} vezes",
    }
    until(every, date) {
        en: "{every} until {date}", de: "{every} bis {date}", fr: "{every} jusqu'au {date}",
        es: "{every} hasta el {date}", it: "{every} fino a {date}", pt: "{every} até {date}",
    }
}

impl Rule {
    /// The rule in words, such as "every other Monday".
    pub fn describe(&self, now: &Now) -> String {
        let mut words = self.rhythm(now.language);
        if let Some(count) = self.rule.get_count() {
            words = times(now.language, words, count);
        }
        match self.until.as_ref().and_then(|until| NaiveDate::parse_from_str(until.get(..8)?, "%Y%m%d").ok()) {
            Some(last) => until(now.language, words, now.date(last)),
            None => words,
        }
    }

    fn rhythm(&self, language: Language) -> String {
        let (frequency, interval) = (self.rule.get_freq(), self.rule.get_interval());
        let is_weekly = frequency == Frequency::Weekly;
        let mut days = self.rule.get_by_weekday().to_vec();
        if days.is_empty() && is_weekly {
            days.push(NWeekday::Every(self.start.weekday()));
        }
        let is_workdays = days == WORKDAYS.map(NWeekday::Every);
        let named = match language {
            Language::English if is_workdays => "weekday".to_owned(),
            _ => series(language, &days.iter().map(|&day| weekday(language, day)).collect::<Vec<_>>()),
        };
        let every = every(language, frequency, interval);
        match days.first() {
            Some(_) if is_weekly && interval == 1 && is_workdays => every_workday(language),
            Some(_) if is_weekly && interval == 1 => every_weekday(language, named),
            Some(_) if is_weekly && interval == 2 && language == Language::English => format!("every other {named}"),
            Some(&(NWeekday::Every(first) | NWeekday::Nth(_, first))) => {
                let on = format!("{every} {} {named}", names::on(language, first));
                on.replace("il ultim", "l'ultim").replace("la ultim", "l'ultim")
            }
            None if frequency == Frequency::Monthly => match self.rule.get_by_month_day().last() {
                Some(-1) => on_last_day(language, every),
                day => {
                    let day = day.map_or(self.start.day(), |day| day.unsigned_abs().into());
                    on_day(language, every, day_of_month(language, day))
                }
            },
            None => every,
        }
    }
}

/// "Every week", "every 3 days".
fn every(language: Language, frequency: Frequency, interval: u16) -> String {
    // From years down to seconds: once, and with a number.
    let (once, several) = match language {
        Language::English => (
            "every year,every month,every week,every day,every hour,every minute,every second",
            "every # years,every # months,every # weeks,every # days,every # hours,every # minutes,every # seconds",
        ),
        Language::German => (
            "jedes Jahr,jeden Monat,jede Woche,jeden Tag,jede Stunde,jede Minute,jede Sekunde",
            "alle # Jahre,alle # Monate,alle # Wochen,alle # Tage,alle # Stunden,alle # Minuten,alle # Sekunden",
        ),
        Language::French => (
            "chaque année,chaque mois,chaque semaine,chaque jour,chaque heure,chaque minute,chaque seconde",
            "tous les # ans,tous les # mois,toutes les # semaines,tous les # jours,toutes les # heures,\
             toutes les # minutes,toutes les # secondes",
        ),
        Language::Spanish => (
            "cada año,cada mes,cada semana,cada día,cada hora,cada minuto,cada segundo",
            "cada # años,cada # meses,cada # semanas,cada # días,cada # horas,cada # minutos,cada # segundos",
        ),
        Language::Italian => (
            "ogni anno,ogni mese,ogni settimana,ogni giorno,ogni ora,ogni minuto,ogni secondo",
            "ogni # anni,ogni # mesi,ogni # settimane,ogni # giorni,ogni # ore,ogni # minuti,ogni # secondi",
        ),
        Language::Portuguese => (
            "todos os anos,todos os meses,todas as semanas,todos os dias,a cada hora,a cada minuto,a cada segundo",
            "a cada # anos,a cada # meses,a cada # semanas,a cada # dias,a cada # horas,a cada # minutos,\
             a cada # segundos",
        ),
    };
    let pick = |forms: &'static str| forms.split(',').nth(frequency as usize).unwrap_or_default();
    match interval {
        1 => pick(once).to_owned(),
        2 if language == Language::English && frequency as usize <= Frequency::Daily as usize => {
            pick(once).replace("every", "every other")
        }
        _ => pick(several).replace('#', &interval.to_string()),
    }
}

fn weekday(language: Language, day: NWeekday) -> String {
    let (n, day) = match day {
        NWeekday::Every(day) => return names::weekday(language, day).to_owned(),
        NWeekday::Nth(n, day) => (n, day),
    };
    let name = names::weekday(language, day);
    let words = match n {
        -1 => format!("{} {name}", place(language, 0, day)),
        ..0 => from_the_end(language, place(language, n.unsigned_abs(), day), name),
        _ => format!("{} {name}", place(language, n.unsigned_abs(), day)),
    };
    if language == Language::English { format!("the {words}") } else { words }
}

/// The "2nd" of "the 2nd Monday". Zero is the last.
fn place(language: Language, n: u16, day: Weekday) -> String {
    let places = match language {
        Language::English => "last",
        Language::German => "letzten ersten zweiten dritten vierten fünften",
        Language::French => "dernier premier deuxième troisième quatrième cinquième",
        Language::Spanish => "último primer segundo tercer cuarto quinto",
        Language::Italian => "ultimo primo secondo terzo quarto quinto",
        Language::Portuguese => "último primeiro segundo terceiro quarto quinto",
    };
    match places.split(' ').nth(n.into()) {
        Some(word) if names::is_feminine(language, day) => format!("{}a", word.trim_end_matches('o')),
        Some(word) => word.to_owned(),
        None if language == Language::English => day_of_month(language, n.into()),
        None => format!("{n}."),
    }
}

fn day_of_month(language: Language, n: u32) -> String {
    let ending = match (language, n % 10, n % 100) {
        (Language::French, _, 1) => "er",
        (Language::English, 0 | 4.., _) | (Language::English, _, 11..=13) => "th",
        (Language::English, 1, _) => "st",
        (Language::English, 2, _) => "nd",
        (Language::English, 3, _) => "rd",
        _ => "",
    };
    format!("{n}{ending}")
}
