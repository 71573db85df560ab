//! The brief's lines on the weather and the mail. They hold figures and Ember's own words, and no stranger's.

use std::time::Duration;

use chrono::TimeDelta;
use ember_guard::gate::{self, Verdict};
use ember_protocol::{BriefLine, Call, Effect, Labels, LineKind, Link, Outcome, ToolName};
use ember_tools::Context;
use serde_json::{Value, json};

use super::sentences;
use crate::core::{Core, Outside};

/// For so long, a page that is drawn again asks no server again.
const KEPT: TimeDelta = TimeDelta::minutes(15);
/// The brief does without what takes longer.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// Looks up what is set up. What can't be reached is left out: asking for it by itself gives the reason.
pub(crate) async fn outside(core: &Core, cx: &Context) -> Outside {
    let (settings, now) = (core.state.settings.get(), core.state.clock.now().fixed_offset());
    let mut kept = core.outside.lock().await;
    let is_current = |kept: &&Outside| {
        let (time, language, with) = &kept.asked;
        cx.run.is_none() && (now - *time).abs() < KEPT && *language == cx.language && *with == settings
    };
    if let Some(kept) = kept.as_ref().filter(is_current) {
        return kept.clone();
    }
    let (city, language) = (&settings.profile.city, cx.language);
    let (weather, mail) = tokio::join!(
        look(core, cx, ToolName::Weather, (settings.web.enabled && !city.is_empty()).then(|| json!({ "place": city }))),
        look(core, cx, ToolName::MailSearch, (!settings.mail.imap_url.is_empty()).then(|| json!({ "unread": true }))),
    );
    let line = |kind, text, request| BriefLine { kind, text, link: Link::Request { text: request }, raised: None };
    let sky = weather.as_ref().and_then(|weather| Some(weather.text.lines().next_back()?.split_once(": ")?.1));
    let sky = sky
        .map(|sky| line(LineKind::Weather, sentences::labelled(language, city, sky), sentences::ask_weather(language)));
    // Its first sentence counts the mails.
    let count = mail.as_ref().filter(|mail| mail.subject.is_some()).and_then(|mail| mail.text.split(['.', ':']).next());
    let count = count.map(|count| line(LineKind::Mail, count.trim().into(), sentences::ask_mail(language)));
    let found = Outside {
        lines: sky.into_iter().chain(count).collect(),
        sources: weather.map(|weather| weather.sources).unwrap_or_default(),
        asked: (now, language, settings.clone()),
    };
    kept.insert(found).clone()
}

/// Makes a call that only reads, if the gate lets it through with no dialog.
async fn look(core: &Core, cx: &Context, tool: ToolName, arguments: Option<Value>) -> Option<Outcome> {
    let call = Call { tool: tool.to_string(), arguments: arguments? };
    let tool = core.tools.get(&call.tool).await.ok()?;
    let proposal = tool.propose(&call.arguments, cx).await.ok().filter(|proposal| proposal.effect == Effect::Read)?;
    let request = gate::Request {
        asker: gate::Asker::User,
        call: &call,
        proposal: &proposal,
        labels: &Labels::default(),
        allowed: std::slice::from_ref(&call.tool),
        known_addresses: &[],
        consent: None,
    };
    let Verdict::Run(approved) = gate::decide(request) else { return None };
    tokio::time::timeout(LONGEST_WAIT, tool.run(approved, cx)).await.ok()?.ok()
}
