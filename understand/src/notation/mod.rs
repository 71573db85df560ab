//! How errands are written: a line each, such as `move(event, "dentist", to="Friday at 9")`.
//!
//! An errand's required fields come first, without their names. The others are keywords.

mod grammar;
mod signature;

use ember_protocol::{Error, Result};
pub(crate) use grammar::grammar;
use serde_json::{Map, Value, json};
use signature::{Field, Form, signature};

use crate::Errand;

/// The most errands in one message.
const MOST_ERRANDS: usize = 8;

/// Reads lines of errands. A server keeps to no grammar, so a code fence around them is let pass.
pub fn parse(text: &str) -> Result<Vec<Errand>> {
    let lines = text.lines().map(|line| line.trim().trim_end_matches(';'));
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("```")).take(MOST_ERRANDS);
    let mut errands: Vec<Errand> = Vec::new();
    for line in lines {
        let errand = parse_line(line).ok_or_else(|| Error::failed("The model's reading is not well formed."))?;
        if !errands.contains(&errand) {
            errands.push(errand);
        }
    }
    if errands.is_empty() {
        return Err(Error::failed("The model's reading is empty."));
    }
    Ok(errands)
}

fn parse_line(line: &str) -> Option<Errand> {
    let (verb, rest) = line.split_once('(')?;
    let fields = &signature(verb)?.fields;
    let mut positional = fields.iter().filter(|field| field.is_required).peekable();
    let lists = fields.iter().filter(|field| field.is_list);
    let mut given: Map<String, Value> = lists.map(|field| (field.name.clone(), json!([]))).collect();

    let mut rest = rest.strip_suffix(')')?.trim();
    while !rest.is_empty() {
        let keyword = fields.iter().find_map(|field| Some((field, rest.strip_prefix(&field.name)?.strip_prefix('=')?)));
        let field = match keyword {
            Some((field, value)) => {
                rest = value;
                field
            }
            None => positional.next_if(|field| !field.is_list).or_else(|| positional.peek().copied())?,
        };
        let (value, after) = value(rest)?;
        put(&mut given, field, value);
        rest = after.trim_start().trim_start_matches(',').trim_start();
    }
    serde_json::from_value(json!({ verb: given })).ok()
}

/// The string or bare word that `text` starts with, and what follows it.
fn value(text: &str) -> Option<(Value, &str)> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let string = strings.next()?.ok()?;
        return Some((string.trim().into(), &text[strings.byte_offset()..]));
    }
    let end = text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len());
    let value = match &text[..end] {
        "" => return None,
        "True" | "true" => true.into(),
        "False" | "false" => false.into(),
        word => word.into(),
    };
    Some((value, &text[end..]))
}

fn put(given: &mut Map<String, Value>, field: &Field, value: Value) {
    if value == "" && (field.is_list || !field.is_required) {
        return;
    }
    match given.get_mut(&field.name) {
        Some(Value::Array(items)) => items.push(value),
        _ => drop(given.insert(field.name.clone(), value)),
    }
}

/// An errand's verb and its arguments by name.
pub(crate) fn parts(errand: &Errand) -> (String, Map<String, Value>) {
    let Value::Object(tagged) = json!(errand) else { return Default::default() };
    match tagged.into_iter().next() {
        Some((verb, Value::Object(arguments))) => (verb, arguments),
        _ => Default::default(),
    }
}

/// The errand with one argument changed.
pub(crate) fn with(errand: &Errand, field: &str, change: impl FnOnce(&str) -> String) -> Option<Errand> {
    let (verb, mut arguments) = parts(errand);
    let argument = arguments.get_mut(field)?;
    let changed = change(argument.as_str().unwrap_or_default());
    *argument = if argument.is_array() { json!([changed]) } else { changed.into() };
    serde_json::from_value(json!({ verb: arguments })).ok()
}

/// The arguments of an errand that must be the user's own words.
pub(crate) fn quotes(errand: &Errand) -> Vec<String> {
    strings(errand, &Form::Quote)
}

/// The arguments of an errand that are times.
pub(crate) fn times(errand: &Errand) -> Vec<String> {
    strings(errand, &Form::Time)
}

fn strings(errand: &Errand, form: &Form) -> Vec<String> {
    let (verb, arguments) = parts(errand);
    let fields = signature(&verb).into_iter().flat_map(|signature| &signature.fields);
    let values = fields.filter(|field| field.form == *form).filter_map(|field| arguments.get(&field.name));
    let each = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    each.filter_map(Value::as_str).filter(|text| !text.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn arguments_find_their_fields() {
        let errands =
            parse("```python\nremove(item, \"a, b\", \"c)\", except=\"d\", ticked=True)\ntalk()\n```").unwrap();
        let remove = json!({
            "kind": "item", "names": ["a, b", "c)"], "on": null, "list": null, "except": ["d"], "ticked": true
        });
        assert_eq!(json!(errands), json!([{ "remove": remove }, { "talk": {} }]));
        assert_eq!(quotes(&errands[0]), ["a, b", "c)", "d"]);
    }

    #[test]
    fn what_is_not_an_errand_is_refused() {
        for text in ["", "Hello.", "fly()", "remind()", "remind(\"a\", \"b\")", "move(cat, \"a\")", "talk()\nand so on"]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_comes_back_as_it_was_written(text in "\\PC{1,40}") {
            prop_assume!(!text.trim().is_empty());
            let errands = parse(&format!("note({}, title=\"t\")", json!(text))).unwrap();
            prop_assert_eq!(quotes(&errands[0]), [text.trim(), "t"]);
        }

        #[test]
        fn a_damaged_line_is_refused_or_is_an_errand_of_its_verb(rest in "[a-z\"=,() é\\\\]{0,30}") {
            if let Ok(errands) = parse(&format!("add_item({rest}")) {
                prop_assert!(matches!(errands[..], [Errand::AddItem(_)]));
            }
        }
    }
}
