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
    let numbers = figures::all(text).map(|figure| figure.value).chain(DIVISORS);
    let numbers: Vec<String> = numbers.map(|number| regex::escape(&number.to_string())).collect();
    let number = format!("({})", numbers.join("|"));
    let term = format!(r"\(?({number}|[a-z_]{{2,40}})\)?");
    let line = format!(r"[a-z_]{{2,40}} = {term}( [-+*/] {term}){{0,9}}");
    // Where figures build on each other, the amounts are named first, or the model guesses at a total.
    let named = if names.len() > 1 { 2 } else { 0 };
    let variables: Vec<String> = names.iter().map(|name| variable(name)).collect();
    let question = format!("{text}\nWork out: {}", variables.join(", "));
    let program = SUMS
        .ask(
            question,
            Grammar::Regex(format!(
                r"([a-z_]{{2,40}} = {number}( \+ {number})*\n){{{named}}}({line}\n){{0,9}}{line}\n{{0,2}}"
            )),
            160,
            asker.labels,
            asker.host,
        )
        .await?;
    Ok(run(&program, text, names, asker.now.language))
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
    for (own, sum) in program.lines().filter_map(|line| line.split_once(" = ")) {
        let Some(sum) = Some(sum.trim()).filter(|sum| is_backed(sum, text)).map(|sum| expanded(sum, &known)) else {
            continue;
        };
        // A model may call "total" `total_cost`. The first such line counts.
        let asked = names.iter().find(|name| variable(name) == own).or_else(|| {
            names
                .iter()
                .find(|name| own.contains(&variable(name)) && !program.contains(&format!("{} = ", variable(name))))
        });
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

/// Whether each number in a sum is the text's, perhaps as a share: 0.15 for 15%.
fn is_backed(sum: &str, text: &str) -> bool {
    pattern!(r"(/ )?([0-9]+(?:\.[0-9]+)?)").captures_iter(sum).all(|found| {
        let number: f64 = found[2].parse().unwrap_or_default();
        let is_share = text.contains('%') && figures::has(text, (number.fract() * 1000.0).round() / 10.0);
        found.get(1).is_some() && DIVISORS.contains(&number) || is_share || figures::has(text, number)
    })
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
        let names = ["Total", "Down payment", "Tax", "Rest"].map(String::from);
        let program =
            "days = 5 + 2\ntotal = days * 1050\ndown_payment = total * 0.15\ntax = total * 100\nrest = total - tax";
        let amounts = run(program, text, &names, Language::English);
        let amounts: Vec<_> = amounts.iter().map(|amount| (&*amount.working, &*amount.value)).collect();
        assert_eq!(amounts, [("(5 + 2) × 1050", "7,350"), ("7350 × 0.15", "1,102.50")]);
    }
}
