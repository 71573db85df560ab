//! Readings that the reader gives to two kinds of message alike. One narrow question tells each pair apart.

use ember_language::when::{self, Now};
use ember_language::words::{self, Topic};
use ember_models::Grammar;
use ember_protocol::{Labels, Result};

use crate::errand::Kind;
use crate::errand::things::{Add, Remove, Tick};
use crate::prompt::fixed::{ALLOWED, STOCK, TOLD};
use crate::things::{Things, is_called};
use crate::{Errand, Host};

const SHOPPING: &str = "shopping";

/// What a message asks for after all, where that is not the errand that it was read as.
pub(crate) async fn meant(
    errand: &Errand,
    message: &str,
    things: &Things,
    now: &Now,
    host: &dyn Host,
) -> Result<Option<Errand>> {
    Ok(match errand {
        Errand::AddEvent(_) if things.last.is_empty() => is_news(message, now, host).await?.then_some(Errand::Talk {}),
        Errand::Cannot {} => asks_what_is_allowed(message, host).await?.then_some(Errand::Talk {}),
        Errand::Remove(Remove { kind: Kind::Item, names, ticked: false, .. })
        | Errand::Done(Tick { kind: Kind::Item, names, .. }) => {
            let elsewhere = things.all.iter().filter(|thing| thing.list.as_ref().is_some_and(|list| list != SHOPPING));
            let is_goods = |name: &str| {
                !words::is_all(name) && !words::is_pointer(name) && !elsewhere.clone().any(|item| is_called(item, name))
            };
            let are_goods = !names.is_empty() && names.iter().all(|name| is_goods(name));
            (are_goods && has_run_out(message, host).await?)
                .then(|| Errand::AddItem(Add { items: names.clone(), list: Some(SHOPPING.into()) }))
        }
        _ => None,
    })
}

/// Whether a day is only mentioned, and not wanted in the calendar. With an hour, it is an appointment however it is put.
async fn is_news(message: &str, now: &Now, host: &dyn Host) -> Result<bool> {
    let times = when::mentions(message, now);
    let is_only_a_day = !times.is_empty() && times.iter().all(|(_, time)| !time.has_hour());
    if !is_only_a_day || when::relation(message).is_some() || Topic::Event.is_in(message) {
        return Ok(false);
    }
    let form = TOLD.pick(message.into(), &["statement", "request", "jotting"], &Labels::default(), host).await?;
    Ok(form == Some("statement"))
}

/// Asked for a label, a small model gives every "can I" the same one. It does begin to reword them differently.
async fn asks_what_is_allowed(message: &str, host: &dyn Host) -> Result<bool> {
    if !words::is_question(message) {
        return Ok(false);
    }
    let grammar = Grammar::Regex("Please|Is".into());
    Ok(ALLOWED.ask(message.into(), grammar, 2, &Labels::default(), host).await?.starts_with("Is"))
}

async fn has_run_out(message: &str, host: &dyn Host) -> Result<bool> {
    Ok(STOCK.pick(message.into(), &["empty", "got", "unwanted"], &Labels::default(), host).await? == Some("empty"))
}
