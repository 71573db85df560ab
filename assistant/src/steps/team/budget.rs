//! A budget's split. The model gives the proportions, and code the amounts, which add up.

use ember_language::figures::Figure;
use ember_language::wording::literal;
use ember_language::{Language, figures};
use ember_protocol::{Amount, Brief, ConditionKind, Result};
use ember_understand::work::{self, Asker};

use super::sentences;

/// The shares of the brief's budget, if it has one.
pub(super) async fn shares(brief: &Brief, asker: Asker<'_>) -> Result<Vec<Amount>> {
    let Some(budget) = brief.conditions_of(ConditionKind::Budget).next() else { return Ok(Vec::new()) };
    let weights = work::proportions(&brief.title, &budget.words, asker).await?;
    Ok(split(&budget.words, &weights, brief.language))
}

/// The table of the shares, under its heading.
pub(super) fn table(brief: &Brief) -> Option<String> {
    let budget = brief.conditions_of(ConditionKind::Budget).next().filter(|_| !brief.shares.is_empty())?;
    let (language, total) = (brief.language, amount(&budget.words)?.with_unit(&budget.words));
    let rows: String =
        brief.shares.iter().map(|share| format!("| {} | {} |\n", literal(&share.name), share.value)).collect();
    Some(format!(
        "### {}\n\n| | {} |\n|---|--:|\n{rows}| **{}** | **{}** |",
        sentences::budget(language),
        sentences::at_most(language),
        sentences::total(language),
        &budget.words[total]
    ))
}

/// The money in a budget's words, which may hold other figures too.
fn amount(budget: &str) -> Option<Figure> {
    let money = figures::all(budget).find(|figure| figures::currency(figure.unit(budget)).is_some());
    money.or_else(|| figures::all(budget).next())
}

/// Round amounts in some proportions. The largest takes what rounding leaves over.
fn split(budget: &str, weights: &[(String, f64)], language: Language) -> Vec<Amount> {
    let Some(total) = amount(budget) else { return Vec::new() };
    let all: f64 = weights.iter().map(|(_, weight)| weight).sum();
    let step = (10_f64.powf(total.value.log10().floor() - 2.0) * 5.0).floor().max(1.0);
    let mut amounts: Vec<f64> =
        weights.iter().map(|(_, weight)| (total.value * weight / all / step).floor() * step).collect();
    let left = total.value - amounts.iter().sum::<f64>();
    if let Some(largest) = amounts.iter_mut().max_by(|a, b| a.total_cmp(b)) {
        *largest += left;
    }
    let whole = total.with_unit(budget);
    let (before, after) = (&budget[whole.start..total.span.start], &budget[total.span.end..whole.end]);
    let share = |((name, _), value): (&(String, f64), f64)| Amount {
        name: name.clone(),
        value: format!("{before}{}{after}", figures::written(language, value)),
        working: String::new(),
    };
    weights.iter().zip(amounts).filter(|(_, value)| *value > 0.0).map(share).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn shares_are_round_and_in_the_users_currency() {
        let shares =
            split("£1,400 all in", &[45.0, 30.0, 35.0].map(|weight| (String::new(), weight)), Language::English);
        assert_eq!(Vec::from_iter(shares.iter().map(|share| &*share.value)), ["£650", "£350", "£400"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_shares_add_up_to_the_budget(total in 1..5_000_000_u32, weights in prop::collection::vec(1..99_u8, 1..7)) {
            let weights: Vec<_> = weights.into_iter().map(|weight| (String::new(), f64::from(weight))).collect();
            let shares = split(&format!("{total} euros"), &weights, Language::German);
            let sum: f64 = shares.iter().flat_map(|share| figures::all(&share.value)).map(|figure| figure.value).sum();
            prop_assert_eq!(sum, f64::from(total));
        }
    }
}
