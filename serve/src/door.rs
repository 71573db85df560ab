//! What every request must pass before its body is read: where it comes from, its token, its size, and the queue.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CONTENT_LENGTH, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use ember_assistant::{Assistant, Caller};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::failure::Failure;

pub const UPLOADS: &str = "/v1/audio/transcriptions";
pub const MOST_UPLOAD_BYTES: usize = 25 << 20;
pub const MOST_JSON_BYTES: usize = 4 << 20;
/// Requests that are under way or wait for a model.
const MOST_REQUESTS: usize = 32;

#[derive(Clone)]
pub struct Door {
    assistant: Assistant,
    places: Arc<Semaphore>,
    closed: CancellationToken,
}

/// A request that was let in. It has its place until the last clone is dropped.
#[derive(Clone)]
pub struct Visit {
    pub caller: Caller,
    /// Cancelled when the server is turned off.
    pub closed: CancellationToken,
    _place: Arc<OwnedSemaphorePermit>,
}

impl Door {
    pub fn new(assistant: Assistant, closed: CancellationToken) -> Self {
        Self { assistant, places: Arc::new(Semaphore::new(MOST_REQUESTS)), closed }
    }
}

pub async fn admit(State(door): State<Door>, mut request: Request, next: Next) -> Result<Response, Failure> {
    let headers = request.headers();
    if !is_from_this_computer(headers) {
        let message = "Ember answers only programs on this computer, at 127.0.0.1 or localhost, and no web page.";
        return Err(Failure::new(StatusCode::FORBIDDEN, message));
    }
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let token = text(AUTHORIZATION).split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let caller = door.assistant.caller(token.map_or("", |(_, token)| token.trim())).await?.ok_or_else(|| {
        let message = "The token is missing or wrong. `ember serve token` shows it. Send it as the API key.";
        Failure::new(StatusCode::UNAUTHORIZED, message).coded("invalid_api_key")
    })?;
    let most = if request.uri().path() == UPLOADS { MOST_UPLOAD_BYTES } else { MOST_JSON_BYTES };
    if text(CONTENT_LENGTH).parse().is_ok_and(|length: u64| length > most as u64) {
        return Err(Failure::too_large(most));
    }
    let place = door.places.try_acquire_owned().map_err(|_| {
        let message = format!("Ember is at her limit of {MOST_REQUESTS} requests at once. Try again shortly.");
        Failure::new(StatusCode::TOO_MANY_REQUESTS, message).coded("rate_limit_exceeded")
    })?;
    let visit = Visit { caller, closed: door.closed.clone(), _place: Arc::new(place) };
    request.extensions_mut().insert(visit.clone());
    let response = visit.closed.run_until_cancelled(next.run(request)).await;
    response.ok_or_else(Failure::closed)
}

/// A page elsewhere can point a name of its own at 127.0.0.1, and a browser says which page it sends for.
fn is_from_this_computer(headers: &HeaderMap) -> bool {
    let is_here = |address: &str| {
        Url::parse(address).is_ok_and(|url| {
            matches!(url.scheme(), "http" | "https")
                && matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
                && (url.username(), url.password(), url.path()) == ("", None, "/")
        })
    };
    let all = |name, before: &str| {
        let mut values = headers.get_all(name).iter();
        values.all(|value| value.to_str().is_ok_and(|value| is_here(&format!("{before}{value}"))))
    };
    headers.contains_key(HOST) && all(HOST, "http://") && all(ORIGIN, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(hosts: &[&str], origins: &[&str], expected: bool) {
        let named = hosts.iter().map(|host| (HOST, host)).chain(origins.iter().map(|origin| (ORIGIN, origin)));
        let headers = named.map(|(name, value)| (name, value.parse().unwrap())).collect();
        assert_eq!(is_from_this_computer(&headers), expected, "{hosts:?} {origins:?}");
    }

    #[test]
    fn only_this_computer_is_let_in() {
        for host in ["127.0.0.1:4337", "localhost:4337", "LOCALHOST", "[::1]:80"] {
            check(&[host], &[], true);
            check(&[host], &["http://localhost:3000"], true);
        }
        for host in ["example.com", "localhost.example.com", "127.0.0.1.example.com:4337", "a@localhost", "0.0.0.0", ""]
        {
            check(&[host], &[], false);
            check(&["localhost", host], &[], false);
            check(&["localhost"], &[&format!("https://{host}")], false);
        }
        for origin in ["null", "", "file://", "chrome-extension://localhost"] {
            check(&["localhost"], &[origin], false);
        }
        check(&[], &[], false);
    }
}
