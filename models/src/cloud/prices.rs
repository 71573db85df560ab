//! What a cloud model costs, from the settings and the editable price list.

use std::collections::BTreeMap;

use ember_protocol::{CloudSettings, Error, Money, Result};
use ember_state::{Home, files};
use serde::Deserialize;

use crate::Usage;

const BUILT_IN: &str = include_str!("prices.toml");
const FILE: &str = "prices.toml";

/// A model's prices, in dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Price {
    pub input: Money,
    pub output: Money,
}

/// A line of the price list.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Listing {
    input: Money,
    output: Money,
    pub context: Option<usize>,
    #[serde(default)]
    pub thinking: u16,
    /// The list that came with Ember has the model, and all of those have every ability.
    #[serde(skip)]
    pub is_known: bool,
}

impl Price {
    /// The cost of a call, rounded up. Cached input counts in full, so a discount can only make the bill smaller.
    pub fn of(self, usage: Usage) -> Money {
        let part = |tokens, price: Money| u128::from(tokens) * u128::from(price.micros().unsigned_abs());
        // OpenAI and Anthropic charge a quarter more for what they write to their caches.
        let surcharge = part(usage.cache_written, self.input) / 4;
        let micros = (part(usage.input, self.input) + surcharge + part(usage.output, self.output)).div_ceil(1_000_000);
        // A server may report any number, and sums of these must not overflow.
        Money::from_micros(micros.min(1 << 50) as i64)
    }
}

impl Listing {
    pub fn price(self) -> Price {
        Price { input: self.input, output: self.output }
    }
}

/// The chosen model's line, with the settings' prices over it. It makes the user's copy of the list if there is none.
pub(super) fn look_up(home: &Home, cloud: &CloudSettings) -> Result<Listing> {
    let path = home.root().join(FILE);
    if !path.exists() {
        files::write_atomically(&path, BUILT_IN.as_bytes())?;
    }
    let parse = |text: &str| {
        toml::from_str::<BTreeMap<String, Listing>>(text).map_err(|error| {
            let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            Error::bad_input(format!("{}, line {line}: {}. Correct or delete it.", path.display(), error.message()))
        })
    };
    let mut list = parse(BUILT_IN)?;
    let model = cloud.model.trim();
    let is_known = list.contains_key(model) || list.contains_key(undated(model));
    list.extend(parse(&files::read_text(&path)?)?);
    let listed = list.get(model).or_else(|| list.get(undated(model)));
    let input = cloud.input_price.0.or(listed.map(|listed| listed.input));
    let output = cloud.output_price.0.or(listed.map(|listed| listed.output));
    let Some((input, output)) = input.zip(output) else {
        return Err(Error::unavailable(format!(
            "{model} has no known price, so it isn't used. Give its prices in Settings, under Cloud (cloud.input_price \
             and cloud.output_price), add it to {}, or declare its server local if it runs on this computer \
             (cloud.local_servers).",
            path.display()
        )));
    };
    let (context, thinking) = listed.map_or((None, 0), |listed| (listed.context, listed.thinking));
    Ok(Listing { input, output, context, thinking, is_known })
}

/// A snapshot such as `name-20250101` or `name-2025-01-01` costs what its family does.
fn undated(model: &str) -> &str {
    let is_date =
        |date: &str| date.replace('-', "").len() == 6 && date.bytes().all(|b| b.is_ascii_digit() || b == b'-');
    model.split_once("-20").filter(|(_, date)| is_date(date)).map_or(model, |(family, _)| family)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input_price(own_list: Option<&[u8]>, model: &str, setting: Option<i64>) -> Result<i64> {
        let folder = tempfile::tempdir().unwrap();
        if let Some(list) = own_list {
            std::fs::write(folder.path().join(FILE), list).unwrap();
        }
        let mut cloud = CloudSettings { model: model.into(), ..Default::default() };
        cloud.input_price.0 = setting.map(Money::from_micros);
        let listing = look_up(&Home::at(folder.path()), &cloud);
        assert!(folder.path().join(FILE).exists());
        Ok(listing?.input.micros())
    }

    #[test]
    fn settings_go_over_the_users_list_and_that_over_embers() {
        let own = Some("\u{feff}\"claude-haiku-4-5\" = { input = \"1,50\", output = 5 }\r\n".as_bytes());
        assert_eq!(input_price(None, "claude-haiku-4-5-20251001", None), Ok(1_000_000));
        assert_eq!(input_price(own, "claude-haiku-4-5", None), Ok(1_500_000));
        assert_eq!(input_price(own, "gpt-4.1-2025-04-14", None), Ok(2_000_000));
        assert_eq!(input_price(own, "claude-haiku-4-5", Some(0)), Ok(0));
    }

    #[test]
    fn a_price_is_never_guessed() {
        for (model, setting) in [("gpt-5-pro", None), ("mine", None), ("mine", Some(0))] {
            assert!(input_price(None, model, setting).unwrap_err().message.contains("no known price"));
        }
        let broken = input_price(Some(b"\n\"gpt-5\" = { input = -1, output = 1 }"), "gpt-5", None);
        assert!(broken.unwrap_err().message.contains("line 2"));
    }

    #[test]
    fn costs_round_up() {
        let price = Price { input: Money::from_micros(100_000), output: Money::from_micros(15_000_000) };
        assert_eq!(price.of(Usage { input: 1, ..Usage::default() }).micros(), 1);
        assert_eq!(price.of(Usage { input: 1000, cached: 900, cache_written: 0, output: 100 }).micros(), 1600);
        assert_eq!(price.of(Usage { input: 1000, cached: 0, cache_written: 1000, output: 0 }).micros(), 125);
    }
}
