//! Sorts a server's errors by what to do next, and words them.

use std::time::Duration;

use ember_guard::credentials;
use ember_protocol::Error;
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::{Value, json};

use crate::{Billing, ModelError, Retry};

/// An answer other than success. Servers charge nothing for those.
pub(super) fn of_status(host: &str, status: StatusCode, headers: &HeaderMap, body: &str) -> ModelError {
    let body: Value = serde_json::from_str(body).unwrap_or_default();
    let body = unlisted(&body);
    let code = status.as_u16();
    let said = match words(body).as_str() {
        "" => code.to_string(),
        words => format!("{code}: {words}"),
    };
    let seconds = headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.trim().parse().ok());
    let later = Retry::After(seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()));
    let (error, retry) = match code {
        _ if code == 402 || is_out_of_credit(body) => (out_of_credit(host), Retry::Never),
        // Its own words are left out, for they may quote the key.
        401 => (Error::refused(format!("{host} refused the API key (401). Check it in Settings.")), Retry::Never),
        403 => (Error::refused(format!("{host} refused the request ({said}). Check the API key.")), Retry::Never),
        300..=399 | 404 | 405 => {
            let message = format!(
                "{host} doesn't know that address or model ({said}). Check both in Settings, under Cloud (cloud.url and cloud.model)."
            );
            (Error::not_found(message), Retry::Never)
        }
        429 => (Error::unavailable(format!("{host} is limiting how often Ember may ask ({said}).")), later),
        408 | 409 | 500.. => (Error::unavailable(format!("{host} is busy or down ({said}).")), later),
        _ => (Error::bad_input(format!("{host} couldn't use the request ({said}).")), Retry::Never),
    };
    ModelError { error, retry, billing: Billing::Nothing }
}

/// The error that an event of a reply reports, if it does.
pub(super) fn in_stream(host: &str, event: &Value) -> Option<(Error, Retry)> {
    let event = unlisted(event);
    match event["type"].as_str() {
        _ if !event["error"].is_null() => Some(of_event(host, event)),
        Some("error") => Some(of_event(host, &json!({ "error": event }))),
        Some("response.failed") => Some(of_event(host, &event["response"])),
        _ => None,
    }
}

/// Gemini sends its error as a list of one.
fn unlisted(body: &Value) -> &Value {
    body.get(0).unwrap_or(body)
}

fn of_event(host: &str, event: &Value) -> (Error, Retry) {
    if is_out_of_credit(event) {
        return (out_of_credit(host), Retry::Never);
    }
    let error = Error::unavailable(format!("{host} failed in the middle of its reply ({}).", words(event)));
    match event["error"]["type"].as_str() {
        Some("invalid_request_error" | "authentication_error" | "permission_error") => (error, Retry::Never),
        _ => (error, Retry::After(None)),
    }
}

fn is_out_of_credit(body: &Value) -> bool {
    let is_named =
        |field: &&str| matches!(body["error"][*field].as_str(), Some("insufficient_quota" | "billing_error"));
    // Anthropic reports it as an invalid request, so only the message tells.
    ["type", "code"].iter().any(is_named) || words(body).contains("credit balance is too low")
}

fn out_of_credit(host: &str) -> Error {
    Error::refused(format!("Your account at {host} has no credit left. Add some there."))
}

/// The server's own explanation, on one short line.
fn words(body: &Value) -> String {
    let message = [&body["error"]["message"], &body["error"], &body["message"]].into_iter().find_map(Value::as_str);
    let line = credentials::redact(message.unwrap_or_default()).split_whitespace().collect::<Vec<_>>().join(" ");
    line.trim_end_matches('.').chars().filter(|c| !c.is_control()).take(300).collect()
}
