//! Search, pages and the weather, against loopback servers that answer as each service documents.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use axum::extract::Query;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Json, Router};
use ember_protocol::{AuditKind, ErrorCode, Secret};
use ember_tests::servers::serve;
use ember_tests::{Rig, Script, TestClock};
use flate2::write::GzEncoder;
use parking_lot::Mutex;
use serde_json::{Value, json};

type Asked = Query<HashMap<String, String>>;

fn article() -> Html<String> {
    let filler = "<p>The town has a long history, which many books describe at length and in detail.</p>".repeat(80);
    Html(format!(
        "<title>Harbour town</title><nav>Ferry menu</nav><article><h2>History</h2>{filler}\
         <h2>Getting there</h2><p>The ferry leaves pier 4 every morning.</p></article>"
    ))
}

/// A search's reply, or the failure that the query names.
fn reply(asked: &Asked, found: Value, nothing: Value) -> Response {
    match asked["q"].as_str() {
        "nothing" => Json(nothing).into_response(),
        "busy" => StatusCode::TOO_MANY_REQUESTS.into_response(),
        "broken" => StatusCode::BAD_GATEWAY.into_response(),
        "garbled" => Html("<p>Sign in</p>").into_response(),
        _ => Json(found).into_response(),
    }
}

fn site(address: &str) -> Router {
    let results = json!([{ "url": format!("{address}/gone"), "title": "Gone" }, { "url": format!("{address}/wiki/Harbour"), "title": "Harbour" }]);
    let for_brave = results.clone();
    let searxng = async move |asked: Asked| match (asked["format"].as_str(), asked["q"].as_str()) {
        ("json", q) if q != "forbidden" => reply(&asked, json!({ "results": results }), json!({ "results": [] })),
        _ => StatusCode::FORBIDDEN.into_response(),
    };
    let brave = async move |headers: HeaderMap, asked: Asked| match headers["X-Subscription-Token"].as_bytes() {
        b"right" => {
            reply(&asked, json!({ "type": "search", "web": { "results": for_brave } }), json!({ "type": "search" }))
        }
        _ => StatusCode::UNPROCESSABLE_ENTITY.into_response(),
    };
    let wikipedia = async |headers: HeaderMap, asked: Asked| {
        assert!(headers["User-Agent"].to_str().unwrap().starts_with("Ember/"));
        reply(
            &asked,
            json!({ "pages": [{ "id": 1, "key": "Harbour", "title": "Harbour", "description": null }] }),
            json!({ "pages": [] }),
        )
    };
    let places = async |asked: Asked| {
        let place = |region, latitude| json!({ "name": "Portland", "admin1": region, "country": "United States", "latitude": latitude, "longitude": -70.2 });
        let found = json!({ "results": [place("Oregon", 45.5), place("Maine", 43.6), place("Texas", 27.8)] });
        Json(if asked["name"] == "Portland" { found } else { json!({ "generationtime_ms": 0.4 }) })
    };
    let forecast = async |asked: Asked| {
        if asked["latitude"] == "27.8" {
            return (StatusCode::BAD_REQUEST, Json(json!({ "error": true, "reason": "No data" })));
        }
        assert_eq!((&*asked["latitude"], &*asked["temperature_unit"]), ("43.6", "celsius"));
        let daily = json!({
            "time": ["2026-03-05", "2026-03-06"], "weather_code": [3, 73], "temperature_2m_min": [-0.2, -4.0],
            "temperature_2m_max": [6.4, 1.0], "precipitation_probability_max": [null, 80],
        });
        (
            StatusCode::OK,
            Json(
                json!({ "current": { "temperature_2m": 4.6, "weather_code": 2, "wind_speed_10m": 11.2 }, "daily": daily }),
            ),
        )
    };
    let terms = &include_bytes!("../../../tools/samples/terms.odt")[..];
    let endless = || futures::stream::repeat(Ok::<_, std::convert::Infallible>(vec![b'a'; 100_000]));
    Router::new()
        .route("/search", get(searxng))
        .route("/res/v1/web/search", get(brave))
        .route("/w/rest.php/v1/search/page", get(wikipedia))
        .route("/v1/search", get(places))
        .route("/v1/forecast", get(forecast))
        .route("/wiki/Harbour", get(article()))
        .route("/greek", get(([("Content-Type", "text/plain; charset=ISO-8859-7")], &b"5 \xa4"[..])))
        .route("/moved", get(Redirect::to("/wiki/Harbour")))
        .route("/round", get(Redirect::to("/round")))
        .route("/away", get(async |asked: Asked| Redirect::to(&asked["to"])))
        .route("/endless", get(async move || axum::body::Body::from_stream(endless())))
        .route("/binary", get(([("Content-Type", "text/html")], crate::documents::binary("<p>The ferry "))))
        .route("/terms", get(([("Content-Type", "text/html; charset=ISO-8859-1")], terms)))
}

/// Ember with the web on, and every service at the loopback site.
pub async fn online(script: &Script) -> (Rig, String) {
    let rig = Rig::with(script, |options| options.clock = TestClock::at("2026-03-05T10:00:00Z", chrono_tz::UTC));
    let address = serve(site).await;
    rig.set("web.enabled", "true");
    for service in ["wikipedia", "brave", "forecast", "geocoding"] {
        rig.set(&format!("web.{service}_url"), &address);
    }
    (rig, address)
}

#[tokio::test]
async fn each_engine_gives_the_best_passages_of_pages_that_were_fetched() {
    let (rig, address) = online(&Script::new(|_| "")).await;
    let search = async |query: &str| rig.call("web.search", json!({ "query": query })).await;
    let failure = async |query: &str| search(query).await.unwrap_err().message;
    for engine in ["Wikipedia", "Brave Search", "SearXNG"] {
        if engine == "Brave Search" {
            rig.ember.state().keychain.set(Secret::BraveKey, "wrong").unwrap();
            assert!(failure("ferry").await.contains("Check its key"));
            rig.ember.state().keychain.set(Secret::BraveKey, "right").unwrap();
        } else if engine == "SearXNG" {
            rig.set("web.search_url", &format!("{address}/search"));
            assert!(failure("forbidden").await.contains("search.formats"));
        }
        let outcome = search("When does the ferry leave?").await.unwrap();
        let [passage] = &outcome.passages[..] else { panic!("{outcome:?}") };
        assert_eq!(
            (&*passage.source.title, &passage.source.location),
            ("Harbour town", &format!("{address}/wiki/Harbour"))
        );
        assert!(passage.text.contains("pier 4") && outcome.labels.is_untrusted());
        assert_eq!(search("nothing").await.unwrap().text, format!("{engine} found nothing about that."));
        for (query, cause) in [("busy", "too many requests"), ("broken", "502"), ("garbled", "don't understand")] {
            let message = failure(query).await;
            assert!(message.contains(engine) && message.contains(cause), "{message}");
        }
    }
    let log = rig.ember.state().store.audit(None, 100).unwrap();
    let sent: Vec<_> =
        log.iter().filter(|entry| entry.kind == AuditKind::Outward).flat_map(|entry| &entry.payload).collect();
    assert!(sent.iter().any(|sent| sent.detail.contains("When does the ferry leave?")));
    assert!(sent.iter().all(|sent| !sent.detail.contains("right")));
}

#[tokio::test]
async fn searxng_answers_with_its_limiter_on() {
    let (rig, address) = online(&Script::new(|_| "")).await;
    let limited = async move |headers: HeaderMap| {
        let takes =
            |name: &str, kind: &str| headers.get(name).is_some_and(|value| value.to_str().unwrap().contains(kind));
        if !(takes("Accept", "text/html") && takes("Accept-Encoding", "gzip") && takes("Accept-Language", "")) {
            return StatusCode::TOO_MANY_REQUESTS.into_response();
        }
        let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        write!(packed, "{}", json!({ "results": [{ "url": format!("{address}/wiki/Harbour") }] })).unwrap();
        ([("Content-Encoding", "gzip")], packed.finish().unwrap()).into_response()
    };
    rig.set("web.search_url", &serve(|_| Router::new().route("/search", get(limited))).await);
    let found = rig.call("web.search", json!({ "query": "When does the ferry leave?" })).await.unwrap();
    assert!(found.passages[0].text.contains("pier 4"));
}

#[tokio::test]
async fn wikipedia_is_waited_for_and_alone_is_told_the_contact() {
    let (rig, agents) = (Rig::new(&Script::new(|_| "")), Arc::new(Mutex::new(Vec::new())));
    let seen = agents.clone();
    let every_other = async move |headers: HeaderMap, uri: axum::http::Uri| {
        let mut seen = seen.lock();
        seen.push(headers["User-Agent"].to_str().unwrap().to_owned());
        match uri.path() {
            "/other" => article().into_response(),
            _ if seen.len() % 2 == 1 => (StatusCode::TOO_MANY_REQUESTS, [("Retry-After", "0")]).into_response(),
            "/wiki/Harbour" => article().into_response(),
            _ => Json(json!({ "pages": [{ "key": "Harbour" }] })).into_response(),
        }
    };
    let site = Router::new().fallback(every_other);
    let (wikipedia, other) = (serve(|_| site.clone()).await, serve(|_| site.clone()).await);
    for (key, value) in [("enabled", "true"), ("wikipedia_url", &wikipedia), ("contact", "me@example.com")] {
        rig.set(&format!("web.{key}"), value);
    }
    assert!(rig.call("web.search", json!({ "query": "ferry" })).await.unwrap().passages[0].text.contains("pier 4"));
    rig.set("web.search_url", &other);
    rig.call("web.fetch", json!({ "url": format!("{other}/other") })).await.unwrap();
    let is_told: Vec<bool> = agents.lock().iter().map(|agent| agent.ends_with("(me@example.com)")).collect();
    assert_eq!(is_told, [true, true, true, true, false]);
}

#[tokio::test]
async fn a_fetch_keeps_to_its_limits() {
    let (rig, address) = online(&Script::new(|_| "")).await;
    let unlisted = serve(|_| Router::new().fallback(async || -> () { panic!("reached") })).await;
    let fetch = async |url: String| rig.call("web.fetch", json!({ "url": url, "about": "the ferry" })).await;
    assert!(fetch(format!("{address}/moved")).await.unwrap().passages[0].text.contains("pier 4"));
    assert_eq!(fetch(format!("{address}/greek")).await.unwrap().passages[0].text, "5 €");
    assert!(fetch(format!("{address}/terms")).await.unwrap().passages[0].text.contains("€950 a month"));
    for (path, cause) in [("gone", "404"), ("round", "redirect"), ("endless", "10 MB"), ("binary", "kind of file")] {
        let error = fetch(format!("{address}/{path}")).await.unwrap_err();
        assert!(error.message.contains(cause), "{path}: {error}");
    }
    for url in [format!("{address}/away?to={unlisted}"), unlisted] {
        assert_eq!(fetch(url).await.unwrap_err().code, ErrorCode::Refused);
    }
}

#[tokio::test]
async fn the_weather_is_written_by_code() {
    let script = Script::new(|_| "Sunny!");
    let (rig, _) = online(&script).await;
    rig.set("profile.units", "metric");
    assert_eq!(rig.say("What's the weather like?").await.reply, "For which town or city?");
    let now = rig.say("Portland, ME").await;
    let expected = "In Portland, Maine, United States it's 5°C now, partly cloudy, wind 11 km/h.\n\n- Thursday 5 March: overcast, 0 to 6°C";
    assert_eq!((&*now.reply, &*now.sources[0].location), (expected, "https://open-meteo.com/"));
    let tomorrow = rig.say_in("other", "Will it snow in Portland Maine tomorrow?").await.reply;
    assert!(tomorrow.ends_with("- Friday 6 March: snow, -4 to 1°C, 80% chance of snow"), "{tomorrow}");
    let dated = rig.say_in("third", "What's the weather in Portland Maine on Friday, March 6?").await.reply;
    assert_eq!(dated, tomorrow);
    assert!(script.requests().is_empty());
    for (arguments, cause) in [
        (json!({ "place": "Atlantis" }), "couldn't find a place"),
        (json!({ "place": "Portland, Texas" }), "400"),
        (json!({ "place": "Portland, Maine", "from": "2026-06-01" }), "16 days"),
    ] {
        assert!(rig.call("weather", arguments).await.unwrap_err().message.contains(cause), "{cause}");
    }
}

#[tokio::test]
async fn with_the_web_off_or_failing_the_reply_says_so() {
    let (rig, _) = online(&Script::new(|_| "Here is what I recall.")).await;
    let failing = rig.say("Search the web for broken").await;
    rig.set("web.enabled", "false");
    let sent = rig
        .ember
        .state()
        .store
        .audit(None, 100)
        .unwrap()
        .iter()
        .filter(|entry| entry.kind == AuditKind::Outward)
        .count();
    let off = rig.say_in("other", "Search the web for ferry times").await;
    for (run, cause) in [(failing, "502"), (off, "The web is off")] {
        assert!(run.reply.contains("own knowledge") && run.reply.contains(cause) && run.sources.is_empty(), "{run:#?}");
    }
    assert_eq!(rig.call("weather", json!({ "place": "Portland" })).await.unwrap_err().code, ErrorCode::Unavailable);
    assert_eq!(
        rig.ember
            .state()
            .store
            .audit(None, 100)
            .unwrap()
            .iter()
            .filter(|entry| entry.kind == AuditKind::Outward)
            .count(),
        sent
    );
}
