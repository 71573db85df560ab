//! Errors in OpenAI's form.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use ember_protocol::{Error, ErrorCode};
use serde_json::{Value, json};

#[derive(Debug)]
pub struct Failure {
    status: StatusCode,
    message: String,
    /// The field that is at fault.
    param: Option<String>,
    code: Option<&'static str>,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), param: None, code: None }
    }

    pub fn invalid(param: impl Into<String>, message: impl Into<String>) -> Self {
        Self { param: Some(param.into()), ..Self::new(StatusCode::BAD_REQUEST, message) }
    }

    pub fn too_large(most: usize) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, format!("The request is over the limit of {} MB.", most >> 20))
    }

    pub fn closed() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "Ember's server was turned off.")
    }

    /// A body that could not be read, which may have at most so many bytes.
    pub fn unread(status: StatusCode, reason: String, most: usize) -> Self {
        if status == StatusCode::PAYLOAD_TOO_LARGE { Self::too_large(most) } else { Self::new(status, reason) }
    }

    pub fn coded(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }

    pub fn body(&self) -> Value {
        let kind = match self.status {
            StatusCode::TOO_MANY_REQUESTS => "rate_limit_error",
            status if status.is_server_error() => "server_error",
            _ => "invalid_request_error",
        };
        json!({ "error": { "message": self.message, "type": kind, "param": self.param, "code": self.code } })
    }
}

impl From<Error> for Failure {
    fn from(Error { code, message }: Error) -> Self {
        let with = |status| Self::new(status, message);
        match code {
            ErrorCode::BadInput => with(StatusCode::BAD_REQUEST),
            ErrorCode::TooLong => with(StatusCode::BAD_REQUEST).coded("context_length_exceeded"),
            ErrorCode::NotFound => with(StatusCode::NOT_FOUND).coded("model_not_found"),
            ErrorCode::Refused => with(StatusCode::FORBIDDEN),
            ErrorCode::Conflict => with(StatusCode::CONFLICT),
            ErrorCode::Unavailable | ErrorCode::Stopped => with(StatusCode::SERVICE_UNAVAILABLE),
            ErrorCode::Damaged | ErrorCode::Failed => with(StatusCode::INTERNAL_SERVER_ERROR),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::TOO_MANY_REQUESTS => Some([(RETRY_AFTER, "2")]),
            _ => None,
        };
        // OpenAI's clients would send it again by themselves, and an errand that was half done would be done twice.
        let is_final = self.status.is_server_error().then_some([("x-should-retry", "false")]);
        (self.status, advice, is_final, Json(self.body())).into_response()
    }
}
