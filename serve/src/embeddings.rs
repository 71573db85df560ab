//! `/v1/embeddings`.

use axum::{Extension, Json};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::body::{Body, Texts};
use crate::door::Visit;
use crate::failure::Failure;

const MOST_TEXTS: usize = 2048;

#[derive(Deserialize)]
pub struct Asked {
    model: String,
    input: Texts,
    encoding_format: Option<Encoding>,
    dimensions: Option<usize>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Encoding {
    Float,
    Base64,
}

pub async fn create(Extension(visit): Extension<Visit>, Body(asked): Body<Asked>) -> Result<Json<Value>, Failure> {
    let texts = Vec::from(asked.input);
    if !(1..=MOST_TEXTS).contains(&texts.len()) || texts.iter().any(String::is_empty) {
        return Err(Failure::invalid("input", format!("Give from 1 to {MOST_TEXTS} texts, and none that is empty.")));
    }
    let embedded = visit.caller.embed(&asked.model, texts).await?;
    let length = embedded[0].0.len();
    if asked.dimensions.is_some_and(|dimensions| dimensions != length) {
        return Err(Failure::invalid("dimensions", format!("This model's vectors have {length} dimensions.")));
    }
    let entry = |(index, (vector, _)): (usize, &(Vec<f32>, usize))| {
        let embedding = match asked.encoding_format {
            Some(Encoding::Base64) => {
                json!(BASE64_STANDARD.encode(Vec::from_iter(vector.iter().flat_map(|value| value.to_le_bytes()))))
            }
            Some(Encoding::Float) | None => json!(vector),
        };
        json!({ "object": "embedding", "index": index, "embedding": embedding })
    };
    let tokens: usize = embedded.iter().map(|(_, tokens)| tokens).sum();
    Ok(Json(json!({
        "object": "list",
        "data": Vec::from_iter(embedded.iter().enumerate().map(entry)),
        "model": asked.model,
        "usage": { "prompt_tokens": tokens, "total_tokens": tokens },
    })))
}
