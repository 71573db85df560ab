//! A reply's stream, as the text of one event after another.

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use reqwest::Response;
use sse_stream::SseStream;

use super::protocol::Protocol;

/// The stream broke off.
pub(super) struct Broken;

pub(super) fn of(response: Response, protocol: Protocol) -> BoxStream<'static, Result<String, Broken>> {
    if protocol == Protocol::Ollama {
        return futures::stream::try_unfold((response, Vec::new()), next_line).boxed();
    }
    let events = SseStream::from_bytes_stream(response.bytes_stream());
    events.map_ok(|event| event.data.unwrap_or_default()).map_err(|_| Broken).boxed()
}

/// A response, with what has arrived of its next line.
type Lines = (Response, Vec<u8>);

async fn next_line((mut response, mut arrived): Lines) -> Result<Option<(String, Lines)>, Broken> {
    let length = loop {
        if let Some(end) = arrived.iter().position(|&byte| byte == b'\n') {
            break end + 1;
        }
        match response.chunk().await.map_err(|_| Broken)? {
            Some(chunk) => arrived.extend_from_slice(&chunk),
            None if arrived.is_empty() => return Ok(None),
            None => break arrived.len(),
        }
    };
    let rest = arrived.split_off(length);
    Ok(Some((String::from_utf8_lossy(&arrived).into_owned(), (response, rest))))
}
