//! Fits a JSON schema, which may be an MCP server's, to what each kind of model takes.

use serde_json::{Map, Value, json};

/// The keywords and string formats of Anthropic's structured output. The prompt still holds the others.
const CLOSED_KEYWORDS: [&str; 14] = [
    "type",
    "properties",
    "required",
    "items",
    "enum",
    "const",
    "anyOf",
    "allOf",
    "$ref",
    "$defs",
    "definitions",
    "default",
    "description",
    "format",
];
const CLOSED_FORMATS: [&str; 10] =
    ["date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"];

/// What JavaScript's patterns have and a grammar's lack.
const LOOKS_AROUND: [&str; 6] = ["(?=", "(?!", "(?<=", "(?<!", r"\b", r"\1"];

/// For the local engine: without the patterns that no grammar can follow.
pub(crate) fn for_grammar(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    let pattern = keywords.get("pattern").and_then(Value::as_str).unwrap_or_default();
    if LOOKS_AROUND.iter().any(|mark| pattern.contains(mark)) {
        keywords.shift_remove("pattern");
    }
    inner_schemas(keywords).into_iter().for_each(for_grammar);
}

/// For Anthropic's structured output: closed objects, and no bounds. There is none if that would rule out a value.
pub(crate) fn closed(schema: &Value) -> Option<Value> {
    let mut schema = schema.clone();
    close(&mut schema).then_some(schema)
}

fn close(schema: &mut Value) -> bool {
    let Some(keywords) = schema.as_object_mut() else { return false };
    if let Some(choices) = keywords.shift_remove("oneOf") {
        keywords.insert("anyOf".into(), choices);
    }
    let has_fields = keywords.get("properties").and_then(Value::as_object).is_some_and(|fields| !fields.is_empty());
    let is_closed = keywords.get("additionalProperties") == Some(&Value::Bool(false));
    let has_choices = keywords.contains_key("anyOf");
    let parts = keywords.get("allOf").and_then(Value::as_array).map_or(0, Vec::len);
    if parts > 1 || (has_fields && (has_choices || parts > 0)) {
        return false;
    }
    keywords.retain(|keyword, value| match keyword.as_str() {
        "type" | "required" if has_choices => false,
        "format" => CLOSED_FORMATS.iter().any(|format| value == format),
        keyword => CLOSED_KEYWORDS.contains(&keyword),
    });
    let kinds = keywords.get("type").unwrap_or(&Value::Null);
    if has_fields || kinds == "object" || kinds.as_array().is_some_and(|kinds| kinds.contains(&json!("object"))) {
        if !has_fields && !is_closed {
            return false;
        }
        keywords.insert("additionalProperties".into(), false.into());
    }
    let is_typed = ["type", "enum", "const", "anyOf", "allOf", "$ref"].iter().any(|name| keywords.contains_key(*name));
    is_typed && inner_schemas(keywords).into_iter().all(close)
}

/// For a tool's arguments. Servers want one plain object at the top, so the fields of alternatives are pooled.
pub(crate) fn for_tool(schema: &Value) -> Value {
    let mut keywords = schema.as_object().cloned().unwrap_or_default();
    let mut fields = schema["properties"].as_object().cloned().unwrap_or_default();
    for branch in ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|name| schema[name].as_array()).flatten() {
        let referred = branch["$ref"].as_str().and_then(|path| schema.pointer(path.strip_prefix('#')?));
        for (name, field) in referred.unwrap_or(branch)["properties"].as_object().into_iter().flatten() {
            let known = fields.entry(name).or_insert_with(|| field.clone());
            if known != field {
                *known = json!({ "anyOf": [known.take(), field] });
            }
        }
    }
    keywords.retain(|keyword, _| !matches!(keyword.as_str(), "anyOf" | "oneOf" | "allOf" | "not" | "enum"));
    keywords.insert("type".into(), "object".into());
    keywords.insert("properties".into(), fields.into());
    keywords.into()
}

fn inner_schemas(keywords: &mut Map<String, Value>) -> Vec<&mut Value> {
    let mut inner = Vec::new();
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "$defs" | "definitions", Value::Object(named)) => {
                inner.extend(named.values_mut());
            }
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(listed)) => inner.extend(listed),
            ("items", one) | ("additionalProperties", one @ Value::Object(_)) => inner.push(one),
            _ => {}
        }
    }
    inner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_schema_loses_its_bounds_and_keeps_its_fields() {
        let fields = json!({
            "pattern": { "type": "string", "maxLength": 9, "format": "slug" },
            "seats": { "type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 9 },
            "day": { "type": "string", "oneOf": [{ "type": "string", "format": "date" }, { "const": "today" }] },
        });
        let kept = json!({
            "pattern": { "type": "string" },
            "seats": { "type": "integer" },
            "day": { "anyOf": [{ "type": "string", "format": "date" }, { "const": "today" }] },
        });
        let given = json!({ "type": "array", "maxItems": 5, "items": { "type": "object", "properties": fields } });
        let item = json!({ "type": "object", "properties": kept, "additionalProperties": false });
        assert_eq!(closed(&given), Some(json!({ "type": "array", "items": item })));
    }

    #[test]
    fn what_takes_any_value_or_any_key_is_not_closed() {
        for field in [json!({}), json!(true), json!({ "type": "object", "additionalProperties": { "type": "string" } })]
        {
            assert_eq!(closed(&json!({ "type": "object", "properties": { "field": field } })), None);
        }
    }

    #[test]
    fn a_tool_takes_one_object() {
        let by_name = json!({ "properties": { "by": { "const": "name" }, "name": { "type": "string" } } });
        let by_id = json!({ "properties": { "by": { "const": "id" } } });
        let tool = for_tool(&json!({ "oneOf": [by_name, { "$ref": "#/$defs/id" }], "$defs": { "id": by_id } }));
        let fields =
            json!({ "by": { "anyOf": [{ "const": "name" }, { "const": "id" }] }, "name": { "type": "string" } });
        assert_eq!(tool, json!({ "type": "object", "properties": fields, "$defs": { "id": by_id } }));
        assert_eq!(for_tool(&json!({})), json!({ "type": "object", "properties": {} }));
    }
}
