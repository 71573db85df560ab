//! A request's JSON, which fails in OpenAI's form.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use serde::de::DeserializeOwned;

use crate::door::MOST_JSON_BYTES;
use crate::failure::Failure;

pub struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let bytes = Bytes::from_request(request, state).await;
        let bytes = bytes.map_err(|why| Failure::unread(why.status(), why.body_text(), MOST_JSON_BYTES))?;
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(&bytes)).map(Self).map_err(|error| {
            let message = format!("The request can't be read: {error}.");
            match error.path().iter().next().filter(|_| error.inner().is_data()) {
                Some(_) => Failure::invalid(error.path().to_string(), message),
                None => Failure::new(StatusCode::BAD_REQUEST, message),
            }
        })
    }
}

/// A field that takes one text or several.
#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "expected a text or a list of texts")]
pub enum Texts {
    One(String),
    Many(Vec<String>),
}

impl From<Texts> for Vec<String> {
    fn from(texts: Texts) -> Self {
        match texts {
            Texts::One(text) => vec![text],
            Texts::Many(texts) => texts,
        }
    }
}
