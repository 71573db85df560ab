use chrono::{NaiveDateTime, TimeDelta};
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
}
