use chrono::{DateTime, NaiveDateTime, TimeDelta};
use chrono_tz::Tz;
use ember_protocol::DateOrder;
use proptest::prelude::*;

use super::*;
use crate::Language;
use crate::table::check;

/// Wednesday 11 March 2026 at 10:00 in Berlin, where the clocks go forward on the 29th.
fn wednesday() -> Now {
    at("2026-03-11 10:00", DateOrder::MonthFirst)
}

fn at(local: &str, order: DateOrder) -> Now {
    Now::new(
        on_wall_clock(NaiveDateTime::parse_from_str(local, "%F %R").unwrap(), Tz::Europe__Berlin),
        order,
        Language::English,
    )
}

fn written(due: Result<DateTime<Tz>, Doubt>) -> String {
    due.map_or_else(|doubt| format!("{doubt:?}"), |due| due.format("%F %R").to_string())
}

#[test]
fn spoken_times() {
    let now = wednesday();
    check(include_str!("spoken.txt"), |text| written(read(&format!("water the plants {text}"), &now).0.due(&now)));
}

#[test]
fn what_is_not_the_time_stays_in_the_text() {
    let now = wednesday();
    let cases = "
        remind me tomorrow to book a table for Friday | 2026-03-12 09:00 remind me to book a table for Friday
        buy 2 lemons and 1/2 pound of butter at 6 | 2026-03-11 18:00 buy 2 lemons and 1/2 pound of butter
        take vitamin B12 at 8 tomorrow | 2026-03-12 08:00 take vitamin B12
        send the weekly report on Friday at 4 | 2026-03-13 16:00 send the weekly report
        buy sun cream and Christmas cards on Saturday | 2026-03-14 09:00 buy sun cream and Christmas cards
        go to the 3rd floor at 5 Main Street at noon | 2026-03-11 12:00 go to the 3rd floor at 5 Main Street
        ask May for a second opinion tonight | 2026-03-11 20:00 ask May for a second opinion
        dinner with Ana tomorrow at 8 | 2026-03-12 20:00 dinner with Ana
        remind me in an hour about the match at 5pm | 2026-03-11 11:00 remind me about the match at 5pm
        wake me at 6 | 2026-03-12 06:00 wake me
        tomorrow, call the bank at 3 | 2026-03-12 15:00 , call the bank";
    check(cases, |text| {
        let (phrase, rest) = read(text, &now);
        format!("{} {rest}", written(phrase.due(&now)))
    });
}

#[test]
fn repetitions() {
    let now = wednesday();
    let cases = "
        every day at 8 | 2026-03-12 08:00 every day
        every weekday at 8:30 | 2026-03-12 08:30 every weekday
        on Mondays and Thursdays at 6 | 2026-03-12 18:00 every Monday and Thursday
        every Monday at 8pm PST | 2026-03-17 04:00 every Tuesday
        every other Tuesday | 2026-03-17 09:00 every other Tuesday
        every evening at 9 | 2026-03-11 21:00 every day
        every second month | 2026-03-12 09:00 every other month on the 12th
        last day of every month | 2026-03-31 09:00 every month on the last day
        every 2 hours | 2026-03-11 12:00 every 2 hours
        on the first of every month | 2026-04-01 09:00 every month on the 1st
        monthly on the 30th | 2026-03-30 09:00 every month on the 30th
        the last Friday of each month at 4pm | 2026-03-27 16:00 every month on the last Friday
        every year on June 9 | 2026-06-09 09:00 every year
        every 3 weeks starting Monday | 2026-03-16 09:00 every 3 weeks on Monday
        daily at noon until Friday | 2026-03-11 12:00 every day until Friday, March 13, 2026
        every morning for a week | 2026-03-12 09:00 every day until Wednesday, March 18, 2026";
    check(cases, |text| {
        let (phrase, _) = read(text, &now);
        let first = phrase.due(&now).unwrap();
        let rule = Rule::new(&phrase.repeats(first, &now).unwrap(), first.naive_local()).unwrap();
        format!("{} {}", written(Ok(first)), rule.describe(&now))
    });
}

#[test]
fn stretches() {
    let now = wednesday();
    let cases = "
        tomorrow from 10 to 12 | 2026-03-12 10:00 2026-03-12 12:00
        Friday 2-4pm | 2026-03-13 14:00 2026-03-13 16:00
        between 9 and 11pm | 2026-03-11 21:00 2026-03-11 23:00
        Saturday 10pm until 2am | 2026-03-14 22:00 2026-03-15 02:00
        Friday 8-9pm PST | 2026-03-14 04:00 2026-03-14 05:00
        at 3 for an hour and a half | 2026-03-11 15:00 2026-03-11 16:30
        June 3 to 7 | 2026-06-03 09:00 2026-06-08 00:00
        tomorrow 11-12 | 2026-03-12 11:00 2026-03-12 12:00
        from 6 till 7:30 | 2026-03-11 18:00 2026-03-11 19:30
        tomorrow from 10 to 2 in the afternoon | 2026-03-12 10:00 2026-03-12 14:00
        at 2 until the end of the day | 2026-03-11 14:00 2026-03-11 17:00
        until 5, block it tomorrow at 3 | 2026-03-12 15:00 2026-03-12 17:00
        for 4 hours on Saturday at 7am | 2026-03-14 07:00 2026-03-14 11:00
        block off three hours tomorrow at 1 | 2026-03-12 13:00 2026-03-12 16:00
        from Friday to Monday | 2026-03-13 09:00 2026-03-17 00:00";
    check(cases, |text| {
        let (phrase, _) = read(text, &now);
        let start = phrase.due(&now).unwrap();
        format!("{} {}", written(Ok(start)), written(phrase.ending(start, &now).ok_or(Doubt::Missing)))
    });
}

#[test]
fn an_answer_completes_the_request() {
    let now = wednesday();
    let cases = "
        sometime / 5 | 2026-03-11 17:00
        today / half past 4 | 2026-03-11 16:30
        next week at 3 / Tuesday | 2026-03-17 15:00
        yesterday at 5pm / tomorrow | 2026-03-12 17:00
        April 31 at noon / April 30 | 2026-04-30 12:00
        on my birthday at 6pm / June 9 | 2026-06-09 18:00
        tomorrow at 3 and at 5 / 3 | 2026-03-12 15:00
        tomorrow after lunch / 2 | 2026-03-12 14:00
        in an hour at 5pm / 5pm | 2026-03-11 17:00
        soon / 20 minutes | 2026-03-11 10:20";
    check(cases, |text| {
        let (request, answer) = text.split_once(" / ").unwrap();
        written(read(request, &now).0.amended(read_answer(answer, &now), &now).due(&now))
    });
}

/// All that a phrase says: when it starts, when it ends, and how it repeats.
fn summary(phrase: &Phrase, now: &Now) -> String {
    if !phrase.has_start() {
        let end = phrase.ending(now.time, now);
        return end.map_or_else(|| "nothing".to_owned(), |end| format!("until {}", end.format("%m-%d %R")));
    }
    let start = match phrase.due(now) {
        Ok(start) => start,
        Err(doubt) => return format!("{doubt:?}"),
    };
    let mut summary = start.format("%m-%d %R").to_string();
    summary.extend(phrase.ending(start, now).map(|end| format!(" until {}", end.format("%m-%d %R"))));
    summary.extend(phrase.repeats(start, now).map(|rule| format!(" {}", rule.trim_start_matches("FREQ="))));
    summary
}

fn speaking(language: Language) -> Now {
    Now::new(wednesday().time, DateOrder::DayFirst, language)
}

/// A text after a tilde is a distance. Any other is a time, which must take every word unless some are in brackets.
fn reading(case: &str, now: &Now) -> String {
    let text = case.replace(['[', ']', '~'], "");
    if case.starts_with('~') {
        let Some((length, rest)) = distance(&text, now) else { return "nothing".to_owned() };
        let hour = read(&rest, now).0.clock_times().last().map(|time| time.format(" at %R").to_string());
        return format!("{:+} minutes{}", length.delta().num_minutes(), hour.unwrap_or_default());
    }
    let (phrase, rest) = read(&text, now);
    let is_whole = case.contains('[') || is_pointer(&rest);
    if is_whole { summary(&phrase, now) } else { format!("{} without “{rest}”", summary(&phrase, now)) }
}

macro_rules! tables {
    ($($name:ident $language:ident)*) => {$(
        #[test]
        fn $name() {
            let cases = include_str!(concat!("cases/", stringify!($name), ".txt"));
            check(cases, |case| reading(case, &speaking(Language::$language)));
        }
    )*};
}
tables!(english English german German french French spanish Spanish italian Italian portuguese Portuguese);

#[test]
fn english_is_read_in_every_language() {
    for language in Language::ALL {
        check(include_str!("cases/english.txt"), |case| reading(case, &speaking(language)));
    }
}

#[test]
fn what_is_written_in_a_language_reads_back() {
    for now in Language::ALL.map(speaking) {
        for hours in (1..400).step_by(13) {
            let time = now.time + TimeDelta::hours(hours * 7);
            for text in [now.exact(time), now.full(time)] {
                let said = read(&text, &now).0;
                assert!(said.fits(time, &now) && said.has_hour() && said.names_day(), "{text}");
            }
        }
    }
}

#[test]
fn rules_are_described_in_the_language() {
    let described =
        |rule: &str, language| Rule::new(rule, wednesday().time.naive_local()).unwrap().describe(&speaking(language));
    assert_eq!(described("FREQ=WEEKLY;BYDAY=MO,TH", Language::German), "jeden Montag und Donnerstag");
    assert_eq!(described("FREQ=WEEKLY;INTERVAL=2", Language::French), "toutes les 2 semaines le mercredi");
    assert_eq!(described("FREQ=MONTHLY;COUNT=3", Language::Spanish), "cada mes el día 11, 3 veces");
    assert_eq!(described("FREQ=MONTHLY;BYDAY=-1SU", Language::Italian), "ogni mese l'ultima domenica");
    assert_eq!(described("FREQ=MONTHLY;BYDAY=1FR", Language::Portuguese), "todos os meses na primeira sexta-feira");
}

fn said(text: &str, now: &Now) -> Vec<Phrase> {
    mentions(text, now).into_iter().map(|(_, phrase)| phrase).collect()
}

#[test]
fn every_mention_is_found() {
    let cases = "
        The vet can't do Thursday after all, it's Monday at 11 now | Thursday; Monday at 11
        cancel tomorrow's call and make it 4 | tomorrow's; 4
        lunch at 2pm in Victoria for an hour | at 2pm; for an hour
        buy 2 lemons and remove that one | none
        Zahnarzt übermorgen um halb neun, Chor am Freitag | übermorgen um halb neun; am Freitag";
    check(cases, |text| {
        let found = mentions(text, &speaking(Language::German));
        let words: Vec<&str> = found.into_iter().map(|(range, _)| &text[range]).collect();
        if words.is_empty() { "none".to_owned() } else { words.join("; ") }
    });
}

#[test]
fn a_models_time_is_held_against_the_users() {
    let now = speaking(Language::German);
    let cases = "
        make it 3 / 3pm | 03-11 15:00
        at 3am / 3pm | invented
        morgen um 8 Uhr abends / tomorrow at 8 | 03-12 20:00
        morgen um 8 / Friday at 8 | invented
        übermorgen / Friday | 03-13 09:00
        tomorrow / tomorrow at 9am | invented
        at 5 / tomorrow at 5 | invented
        tomorrow / tomorrow evening | invented
        on Friday I see Ana, at 4 / Friday at 4pm | 03-13 16:00
        tomorrow evening I see Ana, at 8 / tomorrow at 8 | 03-12 20:00
        next week I'm free, so Tuesday / Tuesday next week | 03-17 09:00
        dinner on Friday at 8 / Friday at 8 | 03-13 20:00
        move it from Friday to Monday / Monday | 03-16 09:00
        move my 3pm to Monday / Monday at 3pm | 03-16 15:00
        Friday 2-4pm / Friday at 2 | 03-13 14:00 until 03-13 16:00
        Friday 2-4pm / Friday at 2pm for 2 hours | 03-13 14:00 until 03-13 16:00
        Friday at 2 for 2 hours / Friday 2-4pm | 03-13 14:00 until 03-13 16:00
        Friday at 2 / Friday at 2 for an hour | invented
        a timer for ten minutes / in 10 minutes | 03-11 10:10
        in ten minutes / in 20 minutes | invented
        at 9am EST / 9 | 03-11 14:00
        2pm in Tokyo / 2pm Tokyo time | invented
        jeden Montag um 18 Uhr / every Monday at 6pm | 03-16 18:00 WEEKLY;BYDAY=MO
        on Monday at 6pm / every Monday at 6pm | invented
        every other week / every week | invented";
    check(cases, |text| {
        let (user, model) = text.split_once(" / ").unwrap();
        let (mentions, phrase) = (said(user, &now), read_whole(model, &now).unwrap());
        if !phrase.is_backed_by(&mentions, &now) {
            return "invented".to_owned();
        }
        summary(&phrase.narrowed_by(&mentions, &now), &now)
    });
}

#[test]
fn missing_pieces_are_filled_in() {
    let now = wednesday();
    let cases = "
        at 4 / Friday at 2pm for an hour | 03-13 16:00 until 03-13 17:00
        Monday / Friday at 2pm | 03-16 14:00
        Monday evening / Friday at 9am | 03-16 18:00
        at 8 / tomorrow evening | 03-12 20:00
        at 4 / in 20 minutes | 03-11 16:00
        at 6pm / every Monday at 5pm | 03-16 18:00 WEEKLY;BYDAY=MO";
    check(cases, |text| {
        let (own, other) = text.split_once(" / ").unwrap();
        summary(&read(own, &now).0.filled_from(&read(other, &now).0), &now)
    });
}

#[test]
fn a_place_is_a_zone_only_when_asked() {
    let now = wednesday();
    let phrase = read_whole("8pm in Tokyo", &now).unwrap();
    assert_eq!(summary(&phrase, &now), "03-11 20:00");
    assert_eq!(summary(&phrase.in_place(), &now), "03-11 12:00");
}

#[test]
fn a_bare_end_or_repeat_needs_its_start() {
    let now = wednesday();
    assert_eq!(summary(&read("snooze until 5", &now).0.end_as_start(), &now), "03-11 17:00");
    let last_day = at("2026-04-30 09:00", DateOrder::DayFirst).time;
    let rule = |text| read(text, &now).0.repeats(last_day, &now).unwrap();
    assert_eq!(rule("every other week"), "FREQ=WEEKLY;INTERVAL=2");
    assert_eq!(rule("every second month"), "FREQ=MONTHLY;INTERVAL=2;BYMONTHDAY=-1");
}

#[test]
fn midnight_date_order_and_clock_changes() {
    let due = |text, local, order| {
        let now = at(local, order);
        read(text, &now).0.due(&now).unwrap().to_rfc3339()
    };
    assert_eq!(due("in 30 minutes", "2026-03-11 23:50", DateOrder::DayFirst), "2026-03-12T00:20:00+01:00");
    assert_eq!(due("on 4/5", "2026-03-11 10:00", DateOrder::DayFirst), "2026-05-04T09:00:00+02:00");
    assert_eq!(due("on 4/5", "2026-03-11 10:00", DateOrder::MonthFirst), "2026-04-05T09:00:00+02:00");
    assert_eq!(due("in 2 hours", "2026-03-29 01:30", DateOrder::DayFirst), "2026-03-29T04:30:00+02:00");
    assert_eq!(due("tomorrow at 2:30am", "2026-03-28 10:00", DateOrder::DayFirst), "2026-03-29T03:30:00+02:00");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_back_reads_as_the_same_time(minutes in 1..2_000_000i64, day_first: bool) {
        let now = Now { day_first, ..wednesday() };
        let time = on_wall_clock(now.time.naive_local() + TimeDelta::minutes(minutes), now.zone());
        let text = format!("{} at {}", now.date(time.date_naive()), time.format("%-I:%M %p"));
        prop_assert_eq!(read(&text, &now).0.due(&now), Ok(time));
    }

    #[test]
    fn any_words_give_a_question_or_a_time_to_come(
        text in "((in|at|on|every|next|last|the|of|from|to|before|for|half|may|friday|years|hours|week|pm|é|[0-9]{1,6}|[:/.-]) ?){1,9}"
    ) {
        let now = wednesday();
        let (phrase, _) = read(&text, &now);
        if let Ok(due) = phrase.due(&now) {
            prop_assert!(due > now.time);
            prop_assert!(phrase.ending(due, &now).is_none_or(|end| end >= due));
        }
    }

    #[test]
    fn any_text_is_read_without_harm(words in prop::collection::vec(any_word(), 0..10), language in 0..6usize) {
        let (text, now) = (words.concat(), speaking(Language::ALL[language]));
        let found = mentions(&text, &now);
        prop_assert!(found.is_sorted_by_key(|(range, _)| range.start));
        for (range, phrase) in found {
            prop_assert!(text.get(range).is_some_and(|words| !words.is_empty()));
            prop_assert!(phrase.is_backed_by(std::slice::from_ref(&phrase), &now), "{phrase:?}");
        }
        let (phrase, rest) = read(&text, &now);
        prop_assert!(rest.split_whitespace().all(|word| word.chars().all(|c| text.contains(c))));
        prop_assert!(phrase.due(&now).ok().is_none_or(|due| due > now.time));
        prop_assert!(distance(&text, &now).is_none_or(|(_, rest)| rest != text));
    }
}

/// A word of the tables, a number or any character, mostly with a space after it.
fn any_word() -> impl Strategy<Value = String> {
    let tables = [
        include_str!("cases/english.txt"),
        include_str!("cases/german.txt"),
        include_str!("cases/french.txt"),
        include_str!("cases/spanish.txt"),
        include_str!("cases/italian.txt"),
        include_str!("cases/portuguese.txt"),
    ];
    let cases = tables.into_iter().flat_map(str::lines).filter_map(|line| line.split_once(" | "));
    let known: Vec<String> = cases.flat_map(|(text, _)| text.split(' ')).map(|word| format!("{word} ")).collect();
    prop_oneof![8 => prop::sample::select(known), 2 => "[0-9]{1,4}[ .:h-]?", 1 => "\\PC"]
}
