//! Each errand's fields, read from its derived schema.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::Errand;

pub(super) static SIGNATURES: LazyLock<Vec<Signature>> = LazyLock::new(|| {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<Errand>().to_value();
    let variants = schema["oneOf"].as_array().into_iter().flatten();
    variants.filter_map(|variant| variant["properties"].as_object()?.iter().next()).map(Signature::of).collect()
});

pub(super) struct Signature {
    pub verb: String,
    pub fields: Vec<Field>,
}

pub(super) struct Field {
    pub name: String,
    pub form: Form,
    pub is_required: bool,
    pub is_list: bool,
}

/// What a field may hold.
#[derive(PartialEq)]
pub(super) enum Form {
    Quote,
    Time,
    Free,
    Flag,
    OneOf(Vec<String>),
}

pub(super) fn signature(verb: &str) -> Option<&'static Signature> {
    SIGNATURES.iter().find(|signature| signature.verb == verb)
}

impl Signature {
    fn of((verb, schema): (&String, &Value)) -> Self {
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        let field = |(name, property): (&String, &Value)| {
            let item = property.get("items");
            Field {
                name: name.clone(),
                form: Form::of(item.unwrap_or(property)),
                is_required: required.iter().any(|other| other == name),
                is_list: item.is_some(),
            }
        };
        Self { verb: verb.clone(), fields: schema["properties"].as_object().into_iter().flatten().map(field).collect() }
    }
}

impl Form {
    fn of(schema: &Value) -> Self {
        if let Some(words) = schema["enum"].as_array() {
            return Self::OneOf(words.iter().filter_map(Value::as_str).map(String::from).collect());
        }
        match schema["format"].as_str() {
            Some("quote") => Self::Quote,
            Some("time") => Self::Time,
            Some(_) => Self::Free,
            None => Self::Flag,
        }
    }
}
