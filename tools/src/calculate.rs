//! Sums and unit conversions, done exactly by fend.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ember_language::pattern;
use ember_language::wording::literal;
use ember_protocol::{Error, Language, Outcome, Result, ToolName};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Tool;
use crate::local::{LocalTool, Prepared, Scope, tool};

/// The calculator.
pub(crate) fn tools() -> Vec<Arc<dyn Tool>> {
    vec![tool::<Calculate>()]
}

/// The arguments of `calculate`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Calculate {
    /// Such as (120 - 20) / 4 or 5 miles to km
    pub expression: String,
}

impl LocalTool for Calculate {
    const NAME: ToolName = ToolName::Calculate;
    const DESCRIPTION: &str = "Works out a sum or converts units.";

    fn prepare(self, _: &Scope) -> Result<Prepared> {
        Ok(Prepared::reading("Work out a sum", move |scope| {
            let exact = evaluate(&self.expression)?;
            let value = exact.trim_start_matches("approx. ");
            let short = rounded(value);
            let sign = if short == exact { "=" } else { "≈" };
            let question = pattern!(r" to [^ ]+$").replace(&self.expression, "").replace('*', "×");
            let mut text = format!("{question} {sign} {short}");
            if scope.language() != Language::English {
                text = pattern!(r"([0-9])\.([0-9])").replace_all(&text, "$1,$2").into_owned();
            }
            Ok(Outcome { text: literal(&text), subject: Some(json!(value)), ..Outcome::default() })
        }))
    }
}

struct Deadline(Instant);

impl fend_core::Interrupt for Deadline {
    fn should_interrupt(&self) -> bool {
        Instant::now() > self.0
    }
}

/// The value of a sum in fend's notation. It gives up after two seconds.
pub fn evaluate(expression: &str) -> Result<String> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_decimals_are_rounded() {
        for (value, short) in [("4.2857142857", "4.2857"), ("0.000123456 km", "0.0001235 km"), ("2.5", "2.5")] {
            assert_eq!(rounded(value), short);
        }
    }

    #[test]
    fn what_has_no_answer_is_refused() {
        for sum in ["1 / 0", "3 kg to miles", &"(".repeat(200), r"(\x. x x) (\x. x x)"] {
            assert!(evaluate(sum).is_err(), "{sum}");
        }
    }
}
