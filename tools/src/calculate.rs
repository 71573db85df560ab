//! Sums and unit conversions, done exactly by fend.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ember_protocol::{Error, Outcome, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::everyday::{Everyday, Prepared, Scope, tool};
use crate::speech::{Halt, Request, ask, pattern, say};
use crate::wording::literal;
use crate::{Tool, Understanding};

/// The calculator.
pub fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Calculate>()]
}

#[derive(Serialize, Deserialize)]
struct Calculate {
    expression: String,
}

impl Everyday for Calculate {
    const NAME: &str = "calculate";
    const DESCRIPTION: &str = "Works out a sum or converts units.";
    const PARAMETERS: &[&str] = &["expression: string, Such as (120 - 20) / 4 or 5 miles to km"];

    fn understand(request: &Request, _: &Scope) -> Result<Self, Halt> {
        let currency = pattern!(
            r"(?:[$€£¥]|\b(?:dollars?|euros?|yen|pesos?|rupees?|francs?|yuan|usd|eur|gbp|jpy|cad|aud|inr|chf)\b)"
        );
        let said = request.answer("sum").unwrap_or(&request.text);
        if currency.is_match(said) && pattern!(r"\b(?:to|in|into) (?:\w+ )?(?:dollars|euros|pounds|yen|pesos|rupees|francs|yuan|usd|eur|gbp|jpy|cad|aud|inr|chf)\b").is_match(said) {
            return Err(say("I have no exchange rates. Tell me the rate, and I'll do the sum."));
        }
        let earlier: Option<String> = request.subject("calculate");
        let expression = expression(&currency.replace_all(said, ""), earlier.as_deref());
        match evaluate(&expression) {
            _ if !expression.contains(|c: char| c.is_ascii_digit()) && !expression.contains("pi") => {
                Err(ask("sum", "What should I work out?"))
            }
            Err(error) if pattern!(r"unknown identifier|expected|not a function|invalid").is_match(&error.message) => {
                Err(Halt::Reply(Understanding::Fill))
            }
            _ => Ok(Self { expression }),
        }
    }

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Work out a sum", move |_| {
            let exact = evaluate(&self.expression)?;
            let value = exact.trim_start_matches("approx. ");
            let short = rounded(value);
            let sign = if short == exact { "=" } else { "≈" };
            let question = pattern!(r" to [^ ]+$").replace(&self.expression, "").replace('*', "×");
            Ok(Outcome {
                text: literal(&format!("{question} {sign} {short}")),
                subject: Some(json!(value)),
                ..Outcome::default()
            })
        }))
    }
}

struct Deadline(Instant);

impl fend_core::Interrupt for Deadline {
    fn should_interrupt(&self) -> bool {
        Instant::now() > self.0
    }
}

fn evaluate(expression: &str) -> Result<String> {
    let failed = |why: &str| Error::bad_input(format!("I can't work that out: {why}."));
    // Functions can recurse and brackets nest without end, which would overflow the stack.
    if expression.len() > 300
        || expression.contains(['\\', ':', ';', '=', 'λ'])
        || expression.matches(['(', '^', '-', '!', '+']).count() > 40
    {
        return Err(failed("expected a plain sum of at most 300 characters"));
    }
    let deadline = Deadline(Instant::now() + Duration::from_secs(2));
    let result = fend_core::evaluate_with_interrupt(expression, &mut fend_core::Context::new(), &deadline);
    match result.as_ref().map(fend_core::FendResult::get_main_result) {
        Ok(value) if value.len() > 2000 => Err(failed("the result is too long to show")),
        Ok(value) if value.contains(|c: char| c.is_ascii_digit()) => Ok(value.to_owned()),
        Ok(_) => Err(failed("expected a number")),
        Err(why) if why == "interrupted" => Err(failed("the numbers are too large")),
        Err(why) => Err(failed(why)),
    }
}

/// The value with at most four decimals, or four digits after its leading zeros.
fn rounded(value: &str) -> String {
    let shorten = |found: &regex::Captures| {
        let zeros = if &found[1] == "0" { found[2].chars().take_while(|&digit| digit == '0').count() } else { 0 };
        let number = found[0].parse::<f64>().ok().filter(|_| found[2].len() > zeros + 4 && found[1].len() < 12);
        number.map_or(found[0].to_owned(), |number| {
            format!("{number:.0$}", zeros + 4).trim_end_matches('0').trim_end_matches('.').to_owned()
        })
    };
    pattern!(r"([0-9]+)\.([0-9]+)").replace_all(value, shorten).into_owned()
}

/// Plain speech in fend's notation. `earlier` is the last result, for "and times three".
fn expression(said: &str, earlier: Option<&str>) -> String {
    static REWRITES: std::sync::LazyLock<Vec<(regex::Regex, &str)>> = std::sync::LazyLock::new(|| {
        let rules = include_str!("calculate.txt")
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.split_once(" ->"));
        let compile =
            |from: &str| regex::Regex::new(&from.replace("NUM", r"(-?[0-9][0-9.]*)").replace(r"\b", r"(?-u:\b)"));
        rules
            .map(|(from, to)| {
                (compile(&format!("(?i){from}")).expect("the pattern is valid"), to.strip_prefix(' ').unwrap_or(to))
            })
            .collect()
    });
    let mut text = ember_language::words::in_digits(said);
    if let Some(earlier) = earlier {
        text = pattern!(r"\b(?:that|it|this|the (?:result|answer))\b")
            .replace(&text, regex::NoExpand(earlier))
            .into_owned();
    }
    let text = REWRITES.iter().fold(text, |text, (from, to)| from.replace_all(&text, *to).trim().to_owned());
    let text = spelled_out(&text).unwrap_or(text).split_whitespace().collect::<Vec<_>>().join(" ");
    // fend skips commas, and would take "1,5" for fifteen.
    let text = pattern!(r"([0-9]),([0-9]{1,2})($|[^0-9,])").replace_all(&text, "${1}.${2}${3}").into_owned();
    match earlier {
        Some(earlier) if pattern!(r"^(?:[*/+^]|- |to )").is_match(&text) => format!("{earlier} {text}"),
        _ => text,
    }
}

/// "Sum 1, 2 and 3" or "mean [1, 2 and 3]" with its operators.
fn spelled_out(text: &str) -> Option<String> {
    let found = pattern!(r"^(sum|mean) \[?(.+?)\]?$").captures(text)?;
    let terms: Vec<&str> = pattern!(r",? and |, ?").split(&found[2]).collect();
    Some(match (&found[1], &terms[..]) {
        ("mean", _) => format!("({}) / {}", terms.join(" + "), terms.len()),
        (_, [only]) => format!("+ {only}"),
        _ => terms.join(" + "),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_speech_is_worked_out() {
        let cases = [
            ("what's 12% of 250", "30"),
            ("how much is twenty-one times three", "63"),
            ("1,200 divided by 16", "75"),
            ("1,5 + 2,25", "3.75"),
            ("7 x 6 =", "42"),
            ("the square root of 144 plus 1", "13"),
            ("2 to the power of 10", "1024"),
            ("subtract 8 from 50", "42"),
            ("add 4, 5 and 6", "15"),
            ("30 percent off 90", "63"),
            ("200 plus 10%", "220"),
            ("what percent of 40 is 10", "25%"),
            ("an 18% tip on a 50 bill", "9"),
            ("split 90 between 4 people", "22.5"),
            ("the average of 2, 4 and 9", "5"),
            ("half of 7", "3.5"),
            ("1.5 million / 3", "500000"),
            ("convert 10 miles into kilometers", "16.0934 kilometers"),
            ("how many inches are in a foot", "12 inches"),
            ("how many grams is half a pound", "226.7962 grams"),
            ("50 f in c", "10 °C"),
            ("100 degrees celsius to fahrenheit", "212 °F"),
            ("how many ounces in 2 cups", "16 floz"),
            ("and times 3", "36"),
            ("divide that by 5", "2.4"),
        ];
        let got = cases.map(|(said, _)| {
            let sum = expression(said, Some("12"));
            (
                said,
                evaluate(&sum).map_or_else(
                    |error| format!("{sum}: {error}"),
                    |value| rounded(value.trim_start_matches("approx. ")),
                ),
            )
        });
        let misses: Vec<_> = got.iter().zip(cases).filter(|(got, case)| got.1 != case.1).collect();
        assert!(misses.is_empty(), "{misses:#?}");
    }

    #[test]
    fn what_has_no_answer_is_refused() {
        for sum in ["1 / 0", "3 kg to miles", &"(".repeat(200), r"(\x. x x) (\x. x x)"] {
            assert!(evaluate(sum).is_err(), "{sum}");
        }
    }
}
