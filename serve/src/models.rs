//! `/v1/models`.

use axum::extract::Path;
use axum::{Extension, Json};
use ember_protocol::Error;
use serde_json::{Value, json};

use crate::door::Visit;
use crate::failure::Failure;

pub async fn list(Extension(visit): Extension<Visit>) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({ "object": "list", "data": Vec::from_iter(visit.caller.models()?.iter().map(|id| model(id))) })))
}

pub async fn one(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Result<Json<Value>, Failure> {
    if !visit.caller.models()?.contains(&id) {
        return Err(Error::not_found(format!("There is no model \"{id}\". /v1/models lists them.")).into());
    }
    Ok(Json(model(&id)))
}

/// The catalog has no dates, and clients need the field.
fn model(id: &str) -> Value {
    json!({ "id": id, "object": "model", "created": 0, "owned_by": "ember" })
}
