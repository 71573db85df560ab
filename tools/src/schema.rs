//! The JSON schema of a tool's arguments, in the small dialect that cloud services and the engine's grammars all take.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

const KEYWORDS: [&str; 10] =
    ["type", "description", "properties", "required", "items", "enum", "anyOf", "format", "minimum", "maximum"];
const FORMATS: [&str; 2] = ["date", "date-time"];

/// The schema of an argument struct, with its fields' docs as descriptions.
///
/// All of it is written in place, objects are closed, and an optional field is one that may be left out, never null.
pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    if let Some(keywords) = schema.as_object_mut() {
        // The tool has a description of its own.
        keywords.shift_remove("description");
    }
    simplify(&mut schema);
    schema
}

fn simplify(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    flatten_choices(keywords);
    if let Some(only) = keywords.shift_remove("const") {
        keywords.insert("enum".into(), json!([only]));
    }
    keywords.retain(|keyword, value| match keyword.as_str() {
        "format" => value.as_str().is_some_and(|format| FORMATS.contains(&format)),
        keyword => KEYWORDS.contains(&keyword),
    });
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("type", value) => drop_null_type(value),
            ("enum", Value::Array(values)) => values.retain(|value| !value.is_null()),
            ("description", Value::String(text)) => *text = text.replace('\n', " "),
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(simplify),
            ("items", item) => simplify(item),
            _ => {}
        }
    }
    if keywords.get("type").is_some_and(|kind| kind == "object") {
        keywords.entry("properties").or_insert(json!({}));
        keywords.entry("required").or_insert(json!([]));
        keywords.insert("additionalProperties".into(), false.into());
    }
}

fn drop_null_type(kind: &mut Value) {
    let Some(kinds) = kind.as_array_mut() else { return };
    kinds.retain(|kind| kind != "null");
    if kinds.len() == 1 {
        *kind = kinds.remove(0);
    }
}

/// Writes "this or null" as this, and a choice among words as one `enum`.
fn flatten_choices(keywords: &mut Map<String, Value>) {
    let Some(Value::Array(mut choices)) = keywords.shift_remove("anyOf").or_else(|| keywords.shift_remove("oneOf"))
    else {
        return;
    };
    choices.retain(|choice| choice["type"] != "null");
    choices.iter_mut().for_each(simplify);
    let words: Option<Vec<Vec<Value>>> = choices.iter().map(|choice| choice["enum"].as_array().cloned()).collect();
    if let [Value::Object(only)] = &choices[..] {
        for (keyword, value) in only {
            keywords.entry(keyword).or_insert_with(|| value.clone());
        }
    } else if let Some(words) = words {
        keywords.insert("type".into(), "string".into());
        keywords.insert("enum".into(), words.concat().into());
    } else {
        keywords.insert("anyOf".into(), choices.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{calendar, reminders};

    #[test]
    fn a_schema_has_no_references_nulls_or_unknown_formats() {
        for tool in crate::built_in() {
            let schema = tool.parameters();
            assert_eq!(schema["additionalProperties"], false, "{}", tool.name());
            for unwanted in ["$ref", "$schema", "oneOf", "\"null\"", "uint", "partial-"] {
                assert!(!schema.to_string().contains(unwanted), "{} has {unwanted}: {schema}", tool.name());
            }
        }
    }

    #[test]
    fn a_schema_follows_its_struct() {
        let add = schema_of::<reminders::Add>();
        assert_eq!(add["required"], json!(["text", "due"]));
        assert_eq!(add["properties"]["due"], json!({ "type": "string", "format": "date-time" }));
        assert_eq!(add["properties"]["kind"]["enum"], json!(["reminder", "timer", "request"]));
        let list = schema_of::<calendar::List>();
        assert_eq!(list["properties"]["view"]["enum"], json!(["events", "day", "free", "next"]));
        assert_eq!(
            list["properties"]["after"],
            json!({ "type": "string", "description": "A time of day such as 14:00." })
        );
    }
}
