//! Which changes of the settings widen what Ember may do. A webview cannot make those without a native dialog.

use ember_protocol::{Approval, Effect, Settings};

/// The dialog for a change, if it widens anything.
pub(crate) fn widening(before: &Settings, after: &Settings) -> Option<Approval> {
    let mut lines = Vec::new();
    let mut note = |widens: bool, line: String| lines.extend(widens.then_some(line));
    note(before.local_only && !after.local_only, "Connect to other computers.".into());
    for folder in &after.folders {
        note(!before.folders.contains(folder), format!("Read, search and add files in {}.", folder.display()));
    }
    let (was, cloud) = (&before.cloud, &after.cloud);
    let server = if cloud.url.is_empty() { format!("{:?}", cloud.provider) } else { cloud.url.clone() };
    // The key goes to that address as soon as the connection is tested.
    note(
        (&was.url, was.provider) != (&cloud.url, cloud.provider),
        format!("Send your API key and requests to {server}."),
    );
    note(was.model.is_empty() && !cloud.model.is_empty(), format!("Send requests to the cloud model {}.", cloud.model));
    let private = "your name, city, memories, calendar, mail and files";
    note(!was.allow_private && cloud.allow_private, format!("Send {private} to the cloud."));
    for server in &cloud.local_servers {
        note(!was.local_servers.contains(server), format!("Send {private} to {server}, and use it with no budget."));
    }
    note(!was.conversation && cloud.conversation, "Send everyday conversation to the cloud.".into());
    note(!before.web.enabled && after.web.enabled, "Look things up on the web.".into());
    for (was, now, what) in [
        (&before.web.search_url, &after.web.search_url, "your searches"),
        (&before.web.wikipedia_url, &after.web.wikipedia_url, "your searches"),
        (&before.web.brave_url, &after.web.brave_url, "your searches and your Brave key"),
        (&before.web.forecast_url, &after.web.forecast_url, "your weather look-ups"),
        (&before.web.geocoding_url, &after.web.geocoding_url, "your weather look-ups"),
        (&before.mail.smtp_url, &after.mail.smtp_url, "your mail and its password"),
        (&before.mail.imap_url, &after.mail.imap_url, "your mail password"),
        (&before.caldav.url, &after.caldav.url, "your calendar and its password"),
    ] {
        note(was != now && !now.is_empty(), format!("Send {what} to {now}."));
    }
    for (name, server) in &after.mcp {
        let old = before.mcp.get(name);
        let is_same =
            old.is_some_and(|old| (&old.command, &old.args, &old.url) == (&server.command, &server.args, &server.url));
        note(
            !is_same,
            format!("Use the MCP server {name}: {}{} {}", server.url, server.command, server.args.join(" ")),
        );
        for (tool, effect) in &server.effects {
            let was = old.and_then(|old| old.effects.get(tool)).unwrap_or(&Effect::Irreversible);
            note(effect < was && *effect < Effect::ExternalWrite, format!("Run {name}'s tool {tool} without asking."));
        }
    }
    let detail = format!("Ember would be allowed to:\n\n{}", lines.join("\n"));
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
