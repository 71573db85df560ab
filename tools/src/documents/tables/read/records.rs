//! JSON records: an array of objects, an object around one, or an object a line.

use std::collections::{BTreeMap, HashMap};

use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use crate::documents::tables::grid::Grid;

/// Objects with more names than this among them are a tree, and no table.
const MAX_COLUMNS: usize = 500;

/// How far down an array of records is looked for.
const MAX_DEPTH: usize = 3;

/// The names of the fields, and a row a record. One record at a time is held as a tree.
pub(super) fn read(text: &str) -> Option<(Vec<String>, Grid)> {
    let values: Vec<&RawValue> = Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().ok()?;
    let records = if let [only] = values[..] { array_in(only, MAX_DEPTH)? } else { values };
    let (mut names, mut positions, mut grid) = (Vec::new(), HashMap::new(), Grid::default());
    for (record, number) in records.into_iter().zip(1..) {
        let mut fields = Vec::new();
        flatten("", serde_json::from_str::<Option<_>>(record.get()).ok()?.unwrap_or_default(), &mut fields);
        let mut cells = Vec::new();
        for (name, text) in fields {
            let at = *positions.entry(name).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() - 1
            });
            cells.resize(cells.len().max(at + 1), String::new());
            cells[at] = text;
        }
        if names.len() > MAX_COLUMNS {
            return None;
        }
        grid.push(number, cells);
    }
    (grid.len() > 0).then_some((names, grid))
}

/// An array of objects, where it makes up most of a value. One that is a detail of a document is no table.
fn array_in(value: &RawValue, depth: usize) -> Option<Vec<&RawValue>> {
    if value.get().starts_with('[') {
        return serde_json::from_str(value.get()).ok();
    }
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(value.get()).ok()?;
    let largest = fields.into_values().find(|field| field.get().len() * 2 > value.get().len())?;
    array_in(largest, depth.checked_sub(1)?)
}

fn flatten(prefix: &str, object: Map<String, Value>, fields: &mut Vec<(String, String)>) {
    for (key, value) in object {
        let name = format!("{prefix}{key}");
        match value {
            Value::Object(inner) => flatten(&format!("{name}."), inner, fields),
            other => fields.push((name, text(other))),
        }
    }
}

fn text(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) => items.into_iter().map(text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}
