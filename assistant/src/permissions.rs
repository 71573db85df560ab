//! Which changes of the settings widen what Ember may do. A webview cannot make those without a native dialog.

use ember_protocol::{Approval, Effect, Settings};

use crate::reach::Part;

const OTHER_COMPUTERS: &str = "Connect to other computers, for whichever of these is set up: the cloud model, the web, \
                               mail, the shared calendar and MCP servers.";
const IN_A_FOLDER: &str = "Create, rename and move files there without asking. Changing, replacing or deleting a file \
                           asks each time.";
const REQUESTS: &str = "your requests, the conversation around them and your standing instructions";
const PRIVATE: &str =
    "your name and city, memories and earlier conversations, calendar, reminders, lists, notes, mail and files";
const WEB: &str = "Send words of your requests to a search engine or Wikipedia, send a place or your city to a weather \
                   service, and open web pages, without asking each time.";

/// The dialog for a change, if it widens anything. It states all that the change allows.
pub(crate) fn widening(before: &Settings, after: &Settings) -> Option<Approval> {
    let mut lines = Vec::new();
    let mut note = |widens: bool, line: String| lines.extend(widens.then_some(line));
    note(before.local_only && !after.local_only, OTHER_COMPUTERS.into());
    for folder in &after.folders {
        let reach = format!("everything in {} and the folders inside it", folder.display());
        note(!before.folders.contains(folder), format!("Read, search and index {reach}. {IN_A_FOLDER}"));
    }
    let (was, cloud) = (&before.cloud, &after.cloud);
    let server = if cloud.url.is_empty() { format!("{:?}", cloud.provider) } else { cloud.url.clone() };
    let shared = if cloud.allow_private { format!(", with {PRIVATE},") } else { String::new() };
    // The key goes to that address as soon as the connection is tested.
    note(
        (&was.url, was.provider) != (&cloud.url, cloud.provider),
        format!("Send your API key and requests{shared} to {server}."),
    );
    note(
        was.model.is_empty() && !cloud.model.is_empty(),
        format!("Send {REQUESTS}{shared} to the cloud model {}, and spend money within your budget.", cloud.model),
    );
    note(!was.allow_private && cloud.allow_private, format!("Send {PRIVATE} to the cloud."));
    for server in &cloud.local_servers {
        note(!was.local_servers.contains(server), format!("Send {PRIVATE} to {server}, and use it with no budget."));
    }
    note(!was.conversation && cloud.conversation, "Send everyday conversation to the cloud.".into());
    note(!before.web.enabled && after.web.enabled, WEB.into());
    for (was, now, what) in [
        (&before.web.search_url, &after.web.search_url, "your searches"),
        (&before.web.wikipedia_url, &after.web.wikipedia_url, "your searches"),
        (&before.web.brave_url, &after.web.brave_url, "your searches and your Brave key"),
        (&before.web.forecast_url, &after.web.forecast_url, "your weather look-ups"),
        (&before.web.geocoding_url, &after.web.geocoding_url, "your weather look-ups"),
    ] {
        note(was != now && !now.is_empty(), format!("Send {what} to {now}."));
    }
    for (was, now, secret, then) in [
        (&before.mail.smtp_url, &after.mail.smtp_url, "mail", "send mail in your name, asking each time"),
        (&before.mail.imap_url, &after.mail.imap_url, "mail", "search and read your mail without asking"),
        (
            &before.caldav.url,
            &after.caldav.url,
            "calendar",
            "keep a copy of that calendar, and change it, asking each time",
        ),
    ] {
        note(was != now && !now.is_empty(), format!("Send your {secret} password to {now}, and {then}."));
    }
    for (name, server) in &after.mcp {
        let old = before.mcp.get(name);
        let is_same =
            old.is_some_and(|old| (&old.command, &old.args, &old.url) == (&server.command, &server.args, &server.url));
        note(!is_same, ember_tools::mcp::allowed_by(name, server));
        for (tool, effect) in &server.effects {
            let was = old.and_then(|old| old.effects.get(tool)).unwrap_or(&Effect::Irreversible);
            // What was declared of one program is news when another takes its name.
            let is_new = effect < was || !is_same;
            note(is_new && *effect < Effect::ExternalWrite, format!("Run {name}'s tool {tool} without asking."));
        }
    }
    let (was, serve) = (&before.serve, &after.serve);
    let is_opened = serve.enabled && !was.enabled;
    let parts = Part::ALL.into_iter().filter(|part| part.is_open(serve) && (is_opened || !part.is_open(was)));
    let parts = Vec::from_iter(parts.map(Part::allows)).join("\n• ");
    note(!parts.is_empty(), format!("Let programs on this computer that have her token:\n• {parts}"));
    let detail = format!("Ember would be allowed to:\n\n{}", lines.join("\n\n"));
    (!lines.is_empty()).then(|| Approval { title: "Give Ember more access?".into(), detail, button: "Allow".into() })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn only_widening_asks() {
        let server = |effects: Value| json!({"mcp": {"a": {"command": "a", "effects": effects}}});
        for (narrow, wide) in [
            (json!({"local_only": true}), json!({})),
            (json!({}), json!({"folders": ["/a"]})),
            (json!({}), json!({"cloud": {"model": "m"}})),
            (json!({}), json!({"cloud": {"allow_private": true}})),
            (json!({}), json!({"cloud": {"local_servers": ["http://localhost:11434"]}})),
            (json!({}), json!({"web": {"enabled": true}})),
            (json!({}), json!({"mail": {"smtp_url": "smtps://example.com"}})),
            (json!({}), server(json!({}))),
            (server(json!({})), server(json!({"t": "read"}))),
        ] {
            let [narrow, wide]: [Settings; 2] = [narrow, wide].map(|json| serde_json::from_value(json).unwrap());
            assert!(widening(&narrow, &wide).is_some(), "{wide:?}");
            assert_eq!(widening(&wide, &narrow), None);
        }
    }
}
