//! A shared calendar. Its events are mirrored among the local ones, and a change goes to the server first.

mod client;

use std::collections::HashMap;
use std::time::Duration;

use ember_guard::net::Purpose;
use ember_protocol::{Error, Labels, Result};
use ember_state::events::{Remote, StoredEvent};
use ember_state::swap::Swap;
use tokio::runtime::Handle;
use url::Url;

use crate::Context;
use crate::calendar::ics;
use crate::local::count;
use client::{Calendar, Written};

/// How long a request about the calendar waits for the server before it goes on with the mirror.
const PATIENCE: Duration = Duration::from_secs(6);

const NOT_SET_UP: &str = "No shared calendar is set up. Add one in Settings, under Connections \
    (in a terminal: `ember config set` caldav.url and caldav.username).";

/// Whether the user has named a shared calendar.
pub fn is_set_up(cx: &Context) -> bool {
    !cx.state.settings.get().caldav.url.is_empty()
}

/// Marks a new event as one for the shared calendar. [`save`] gives it its address.
pub(crate) fn new_place(cx: &Context) -> Result<Remote> {
    cx.net.check(Purpose::Configured, &address(cx)?)?;
    Ok(Remote { href: String::new(), etag: None })
}

fn address(cx: &Context) -> Result<Url> {
    match cx.state.settings.get().caldav.url.as_str() {
        "" => Err(Error::unavailable(NOT_SET_UP)),
        url => Url::parse(url).map_err(|_| {
            Error::bad_input(
                "In Settings, under Connections, the calendar address should look like https://caldav.example.com/.",
            )
        }),
    }
}

/// Brings the mirror up to date, and says whether it changed. With no shared calendar, it empties the mirror.
pub async fn sync(cx: &Context) -> Result<bool> {
    Ok(update(cx).await?.changed)
}

/// What came of bringing the mirror up to date.
#[derive(Default)]
struct Mirrored {
    changed: bool,
    /// For each event that is missing from the mirror, or out of date in it, a sentence that says why.
    unread: Vec<String>,
}

impl Mirrored {
    /// [`Mirrored::unread`], and the same for each event that is there with a part that can't be followed.
    fn flaws(self, cx: &Context) -> Result<Vec<String>> {
        let events = mirrored(cx)?.into_values();
        let mut flaws: Vec<String> =
            events.filter_map(|event| ics::read(&event.ics).ok()?.remarks.pop_first()).chain(self.unread).collect();
        flaws.sort();
        Ok(flaws)
    }
}

async fn update(cx: &Context) -> Result<Mirrored> {
    if is_set_up(cx) {
        return mirror(&mut Calendar::find(cx).await?, cx).await;
    }
    let gone: Vec<_> = mirrored(cx)?.into_values().map(Swap::remove).collect();
    if !gone.is_empty() {
        cx.state.store.swap_events(&gone)?;
    }
    Ok(Mirrored { changed: !gone.is_empty(), ..Mirrored::default() })
}

/// Fetches the calendar, and says what it holds.
pub async fn test(cx: &Context) -> Result<String> {
    let mut calendar = Calendar::find(cx).await?;
    let mut flaws = mirror(&mut calendar, cx).await?.flaws(cx)?;
    let mut text = format!("The calendar “{}” holds {}.", calendar.name, count(mirrored(cx)?.len(), "event"));
    flaws.dedup();
    let more = flaws.len().saturating_sub(10);
    text.extend(flaws.iter().take(10).map(|flaw| format!(" {flaw}")));
    text.extend((more > 0).then(|| format!(" The same goes for {more} more.")));
    let others: Vec<String> = calendar.others.iter().map(|(name, url)| format!("“{name}” at {url}")).collect();
    if !others.is_empty() {
        text += &format!(" To use another, give its address: {}", others.join(", "));
    }
    Ok(text)
}

/// [`sync`] for the calendar's tools, which block. If it fails or passes over something, the result is a caveat.
pub fn refresh(cx: &Context) -> Option<String> {
    if !is_set_up(cx) && !cx.state.store.has_shared_events().unwrap_or(true) {
        return None;
    }
    let why = match Handle::current().block_on(tokio::time::timeout(PATIENCE, update(cx))) {
        Ok(updated) => match updated.and_then(|updated| updated.flaws(cx)) {
            Ok(flaws) if flaws.is_empty() => return None,
            // Their titles are someone else's words, so a caveat only counts them.
            Ok(flaws) => {
                return Some(format!(
                    "I can't fully read {} on the shared calendar, so something may be missing or wrong here. Its test in \
                     Settings, under Connections, says more.",
                    count(flaws.len(), "event")
                ));
            }
            Err(error) => error.message,
        },
        Err(_) => "It is slow to answer.".into(),
    };
    Some(format!("The shared calendar may be out of date here. {why}"))
}

/// Makes a change on the server and then in the mirror. It blocks. Someone else's edit is never overwritten.
pub(crate) fn save(swap: Swap<StoredEvent>, cx: &Context) -> Result<()> {
    Handle::current().block_on(push(swap, cx))
}

async fn push(mut swap: Swap<StoredEvent>, cx: &Context) -> Result<()> {
    let Some(event) = swap.before.as_ref().or(swap.after.as_ref()) else { return Ok(()) };
    let mut calendar = Calendar::find(cx).await?;
    let known = swap.before.as_ref().and_then(|before| before.remote.clone());
    let href = known.as_ref().map_or_else(|| format!("{}{}.ics", calendar.url, event.id), |known| known.href.clone());
    let ics = swap.after.as_ref().map(|after| after.ics.as_str());
    // An event of a calendar that was set up earlier must not draw this one's password to that server.
    let url = Url::parse(&href).ok().filter(|url| url.origin() == calendar.url.origin());
    let written = match url.filter(|_| known.as_ref().is_none_or(|known| known.etag.is_some())) {
        Some(url) => {
            cx.net.outward(cx.run.as_ref(), "Changed the shared calendar", ics.unwrap_or(&format!("Delete {url}")))?;
            calendar.write(&url, known.as_ref().and_then(|known| known.etag.as_deref()), ics).await?
        }
        None => Written::Conflict,
    };
    let Written::Done(etag) = written else {
        mirror(&mut calendar, cx).await?;
        return Err(Error::conflict(
            "That event was changed on the shared calendar in the meantime, so I left it alone. I have the new version now: \
             look at it, and ask again if you still want the change.",
        ));
    };
    let needs_fetching = etag.is_none();
    if let Some(after) = &mut swap.after {
        after.remote = Some(Remote { href, etag });
    }
    // The change is made. A mirror that misses it catches up at the next look.
    if (cx.state.store.swap_events(&[swap]).is_err() || needs_fetching) && mirror(&mut calendar, cx).await.is_err() {
        tracing::warn!("the shared calendar changed, and its mirror is behind");
    }
    Ok(())
}

/// The mirrored events by address.
fn mirrored(cx: &Context) -> Result<HashMap<String, StoredEvent>> {
    let events = cx.state.store.events()?.into_iter();
    Ok(events.filter_map(|event| Some((event.remote.as_ref()?.href.clone(), event))).collect())
}

async fn mirror(calendar: &mut Calendar<'_>, cx: &Context) -> Result<Mirrored> {
    // Read before the server is asked, so that an event that is added meanwhile isn't taken for a deleted one.
    let (store, mut known) = (&cx.state.store, mirrored(cx)?);
    cx.net.outward(cx.run.as_ref(), "Checked the shared calendar", calendar.url.as_str())?;
    let versions = calendar.versions().await?;
    let gone: Vec<_> =
        known.extract_if(|href, _| !versions.contains_key(href)).map(|(_, event)| Swap::remove(event)).collect();
    if !gone.is_empty() {
        store.swap_events(&gone)?;
    }
    let version = |href: &String| known.get(href).and_then(|event| event.remote.as_ref()?.etag.as_ref());
    let stale = versions.iter().filter(|(href, etag)| etag.is_none() || version(href) != etag.as_ref());
    let stale: Vec<&String> = stale.map(|(href, _)| href).collect();
    let labels = Labels::untrusted("the shared calendar");
    let (mut changed, mut unread) = (!gone.is_empty(), Vec::new());
    for batch in stale.chunks(50) {
        let (mut swaps, objects) = (HashMap::new(), calendar.fetch(batch).await?);
        unread
            .extend((objects.len()..batch.len()).map(|_| "The server lists an event that it doesn't send.".to_owned()));
        for object in objects {
            let series = match only_event(&object.ics) {
                Ok(series) => series,
                Err(why) => {
                    unread.push(why);
                    continue;
                }
            };
            let before = store.event_by_uid(&series.uid())?;
            let remote = Some(Remote { href: object.href, etag: object.etag });
            let after = StoredEvent { remote, ..series.stored(before.as_ref(), &labels) };
            swaps.insert(series.uid(), Swap { before, after: Some(after) });
        }
        changed |= swaps.values().any(|swap| swap.before != swap.after);
        store.swap_events(&swaps.into_values().collect::<Vec<_>>())?;
    }
    Ok(Mirrored { changed, unread })
}

/// The event in one of the server's objects, or why it can't be read.
fn only_event(text: &str) -> Result<ics::Series, String> {
    let mut contents = ics::read(text).map_err(|why| format!("An event was left out, because {}.", why.message))?;
    let why = contents.remarks.pop_first().unwrap_or_else(|| "An empty event was left out.".to_owned());
    contents.series.into_iter().next().ok_or(why)
}
