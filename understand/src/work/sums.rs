//! Figures that follow from a text: the model sets up the sums as a short program, and code runs it.

use ember_language::{Language, figures, pattern, words};
use ember_models::Grammar;
use ember_protocol::{Amount, Result};

use super::Asker;
use crate::prompt::fixed::SUMS;

/// A sum may divide by these though its text doesn't have them: "half", "a third", "a month", "percent".
const DIVISORS: [f64; 5] = [2.0, 3.0, 4.0, 12.0, 100.0];

/// Those of the named figures that can be worked out from a text's numbers.
pub async fn work_out(text: &str, names: &[String], asker: Asker<'_>) -> Result<Vec<Amount>> {
    if names.is_empty() || figures::all(text).next().is_none() {
        return Ok(Vec::new());
    }
    let numbers = figures::all(text).map(|figure| figure.value).chain(DIVISORS).chain(factors(text));
    let numbers: Vec<String> = numbers.map(|number| regex::escape(&number.to_string())).collect();
    let number = format!("({})", numbers.join("|"));
    let term = format!(r"\(?({number}|[a-z_]{{2,40}})\)?");
    let line = format!(r"[a-z_]{{2,40}} = {term}( [-+*/] {term}){{0,9}}");
    // Where figures build on each other, the amounts are named first, or the model guesses at a total.
    let named = if names.len() > 1 { 2 } else { 0 };
    let variables: Vec<String> = names.iter().map(|name| variable(name)).collect();
    let question = format!("{text}\nWork out: {}", variables.join(", "));
    let ask = |pattern: String| SUMS.ask(question.clone(), Grammar::Regex(pattern), 300, asker.labels, asker.host);
    let amounts = format!(r"([a-z_]{{2,40}} = {number}( \+ {number})*\n){{{named}}}");
    // A model leaves a line free between the amounts and the sums, which must not end the program.
    let mut program = ask(format!(r"{amounts}({line}\n\n?){{0,17}}{line}\n{{0,2}}")).await?.trim().to_owned();
    // A model may call "total" `total_cost`, beside a `total_days`. It is asked which one it meant.
    for asked in &variables {
        let own: Vec<&str> = assignments(&program).map(|(own, _)| own).collect();
        let spare = own.iter().filter(|own| !variables.iter().any(|asked| asked == *own));
        let choices = Vec::from_iter(spare.map(|own| regex::escape(own))).join("|");
        if !choices.is_empty() && !own.contains(&asked.as_str()) {
            let again = ask(format!(r"{}\n{asked} = ({choices})\n?", regex::escape(&program))).await?;
            if let Some((_, meant)) = assignments(&again).find(|(own, _)| own == asked) {
                program = renamed(&program, meant, asked);
            }
        }
    }
    Ok(run(&program, text, names, asker.now.language))
}

/// What a figure's working adds up, each with its own working: "600 (4 × 150)" and "90".
pub fn terms(working: &str, language: Language) -> Vec<String> {
    let mut depth = 0;
    let is_between = |sign: char| {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        sign == '+' && depth == 0
    };
    let term = |term: &str| {
        let amount = figures::written(language, value(&term.replace('×', "*"))?);
        Some(if term.contains(' ') { format!("{amount} ({term})") } else { amount })
    };
    // So many days of this and so many of that, at one rate.
    let each = |found: &regex::Captures| {
        Vec::from_iter(found[2].split(" + ").map(|count| format!("{count} × {}", &found[3]))).join(" + ")
    };
    let working = pattern!(r"(^|\+ )\(([0-9. +]+)\) × ([0-9.]+)($| \+)")
        .replace_all(working, |found: &regex::Captures| format!("{}{}{}", &found[1], each(found), &found[4]));
    working.split(is_between).map(str::trim).map(term).collect::<Option<_>>().unwrap_or_default()
}

fn assignments(program: &str) -> impl Iterator<Item = (&str, &str)> {
    program.lines().filter_map(|line| line.split_once(" = ")).map(|(own, sum)| (own, sum.trim()))
}

fn renamed(program: &str, old: &str, new: &str) -> String {
    let name = |found: &regex::Captures| if &found[0] == old { new.to_owned() } else { found[0].to_owned() };
    pattern!("[a-z_]+").replace_all(program, name).into_owned()
}

/// A figure's name in the program: its words that carry meaning.
fn variable(name: &str) -> String {
    let telling: Vec<String> = words::split(name).into_iter().filter(|word| !words::stems(word).is_empty()).collect();
    telling.join("_").replace(|c: char| !c.is_ascii_lowercase(), "_")
}

/// The asked figures that a program works out from nothing but the text's numbers.
fn run(program: &str, text: &str, names: &[String], language: Language) -> Vec<Amount> {
    // Each variable, as a sum of numbers alone.
    let (mut known, mut amounts) = (Vec::<(&str, String)>::new(), Vec::<Amount>::new());
    for (own, sum) in assignments(program).filter(|(_, sum)| is_backed(sum, text)) {
        let (sum, asked) = (expanded(sum, &known), names.iter().find(|name| variable(name) == own));
        match asked.zip(value(&sum)) {
            Some((name, _)) if amounts.iter().any(|amount| amount.name == *name) => {}
            Some((name, value)) => {
                amounts.push(Amount {
                    name: name.clone(),
                    value: figures::written(language, value),
                    working: sum.replace('*', "×"),
                });
                known.push((own, value.to_string()));
            }
            None if sum.contains(['+', '-', '*', '/']) => known.push((own, format!("({sum})"))),
            None => known.push((own, sum)),
        }
    }
    amounts
}

/// Whether each number in a sum is the text's, perhaps as a share: 0.15 for 15%. Asked for what is no sum, a model
/// strings one number together.
fn is_backed(sum: &str, text: &str) -> bool {
    pattern!(r"(/ )?([0-9]+(?:\.[0-9]+)?)").captures_iter(sum).all(|found| {
        let number: f64 = found[2].parse().unwrap_or_default();
        let is_share = factors(text).any(|factor| factor == number);
        let times = |text| figures::all(text).filter(|figure| figure.value == number).count();
        let is_given = figures::has(text, number) && times(sum) <= times(text) + 1;
        found.get(1).is_some() && DIVISORS.contains(&number) || is_share || is_given
    })
}

/// The numbers by which a text's percentages are taken, added or taken off: 0.15, 1.15, 0.85, 85 and 1 for 15%.
fn factors(text: &str) -> impl Iterator<Item = f64> {
    let percentages = figures::all(text).filter(|figure| figure.unit(text) == "%").map(|figure| figure.value);
    percentages.flat_map(|of| [of / 100.0, (100.0 + of) / 100.0, (100.0 - of) / 100.0, 100.0 - of, 1.0])
}

fn expanded(sum: &str, known: &[(&str, String)]) -> String {
    let meaning = |name: &regex::Captures| {
        known.iter().rfind(|(own, _)| *own == &name[0]).map_or(name[0].to_owned(), |(_, sum)| sum.clone())
    };
    pattern!("[a-z_]+").replace_all(sum, meaning).into_owned()
}

fn value(sum: &str) -> Option<f64> {
    if sum.contains(|c: char| c.is_alphabetic() || c == '_') {
        return None;
    }
    let exact: f64 = ember_tools::calculate::evaluate(sum).ok()?.trim_start_matches("approx. ").parse().ok()?;
    Some((exact * 100.0).round() / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_takes_its_numbers_from_the_text_and_from_earlier_sums() {
        let text = "Fitting 5 days, painting 2 days, at 1,050 a day. 15% down.";
        let names = ["Total", "Down payment", "Tax", "Rest", "Extras"].map(String::from);
        let program = "days = 5 + 2\ntotal = days * 1050\ndown_payment = total * 0.15\ntax = total * 100\nrest = total - tax\nextras = 5 + 5 + 5";
        let amounts = run(program, text, &names, Language::English);
        let amounts: Vec<_> = amounts.iter().map(|amount| (&*amount.working, &*amount.value)).collect();
        assert_eq!(amounts, [("(5 + 2) × 1050", "7,350"), ("7350 × 0.15", "1,102.50")]);
        assert_eq!(run("rest = 1050 * 0.85", text, &names, Language::English)[0].value, "892.50");
        assert_eq!(terms("(5 + 2) × 1050 + 90", Language::English), ["5,250 (5 × 1050)", "2,100 (2 × 1050)", "90"]);
    }
}
