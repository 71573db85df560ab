//! The `mcpServers` JSON that servers' instructions give, split into settings and secrets.

use std::collections::BTreeMap;

use ember_protocol::{Error, McpServer, Result};
use ember_state::State;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

/// A server that was pasted and is not yet saved.
pub struct PastedServer {
    pub name: String,
    pub(super) server: McpServer,
    pub(super) secrets: Secrets,
}

/// A server's environment and headers, which usually hold keys.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Secrets {
    pub env: BTreeMap<String, String>,
    pub headers: BTreeMap<String, String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Entry {
    #[serde(rename = "type")]
    kind: String,
    command: String,
    args: Vec<Value>,
    #[serde(alias = "serverUrl", alias = "httpUrl")]
    url: String,
    env: BTreeMap<String, Value>,
    headers: BTreeMap<String, Value>,
    disabled: bool,
}

impl PastedServer {
    /// The servers in a whole configuration, its `mcpServers` table, or lines copied from inside either.
    pub fn parse_all(json: &str) -> Result<Vec<Self>> {
        let json = json.trim_start_matches('\u{feff}').replace('\u{a0}', " ");
        let json = json.trim().trim_start_matches("```json").trim_matches('`').trim().trim_end_matches(',');
        let whole = if json.starts_with('"') { format!("{{{json}}}") } else { json.to_owned() };
        let value: Value = serde_json::from_str(&whole).map_err(|error| {
            Error::bad_input(format!("That isn't valid JSON: {error}. Paste the whole mcpServers text."))
        })?;
        let table = value.get("mcpServers").or(value.get("servers")).unwrap_or(&value);
        let entries =
            table.as_object().into_iter().flatten().filter_map(|(name, entry)| Self::parse(name, entry).transpose());
        let servers = entries.collect::<Result<Vec<_>>>()?;
        if servers.is_empty() {
            return Err(Error::bad_input(
                r#"That names no server. It should look like {"mcpServers": {"name": {"command": …}}}."#,
            ));
        }
        Ok(servers)
    }

    fn parse(name: &str, entry: &Value) -> Result<Option<Self>> {
        let wrong = |why: &str| Error::bad_input(format!("The MCP server \"{name}\" can't be added: {why}."));
        let entry = Entry::deserialize(entry)
            .map_err(|_| wrong("it should be an object with a command and a list of args, or a url"))?;
        if entry.disabled {
            return Ok(None);
        }
        if entry.command.is_empty() == entry.url.is_empty() {
            return Err(wrong("it needs either a command or a url"));
        }
        if entry.kind == "sse" {
            return Err(wrong(
                "it uses the old SSE transport. Use its streamable HTTP address, which usually ends in /mcp",
            ));
        }
        // Dots and spaces would make `mcp.SERVER.TOOL` ambiguous.
        let name = name
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("-");
        if name.is_empty() {
            return Err(wrong("it needs a name"));
        }
        let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let texts = |table: BTreeMap<String, Value>| table.into_iter().map(|(key, value)| (key, text(value))).collect();
        let args = entry.args.into_iter().map(text).collect();
        let server = McpServer { command: entry.command, args, url: entry.url, ..McpServer::default() };
        if server.command.is_empty() {
            super::launch::address(&server)?;
        }
        if let Some(kind) =
            server.args.iter().chain([&server.url]).find_map(|part| ember_guard::credentials::find(part))
        {
            return Err(wrong(&format!(
                "it has {kind} in its args or url, which are saved in a file. Move that to env or headers"
            )));
        }
        Ok(Some(Self { name, server, secrets: Secrets { env: texts(entry.env), headers: texts(entry.headers) } }))
    }

    /// What adding it would allow, for the dialog. It names the secrets and doesn't show them.
    pub fn describe(&self) -> String {
        let mut text = allowed_by(&self.name, &self.server);
        let names: Vec<&str> = self.secrets.env.keys().chain(self.secrets.headers.keys()).map(String::as_str).collect();
        if !names.is_empty() {
            text += &format!("\nIt is given: {}", names.join(", "));
        }
        text
    }
}

/// What Ember may do once she has a server, for a dialog.
pub fn allowed_by(name: &str, McpServer { command, args, url, .. }: &McpServer) -> String {
    let server = match command.as_str() {
        "" => format!("Connect to the MCP server {name} at {url}."),
        _ => format!(
            "Start the MCP server {name}, a program that can do all that you can, with your files and the network too: \
             {command:?} {args:?}."
        ),
    };
    format!(
        "{server} Send it words of your requests. A call of its tools asks each time, unless you declare otherwise."
    )
}

impl Secrets {
    pub fn load(state: &State, server: &str) -> Self {
        let stored = state.keychain.get_named(&Self::entry(state, server));
        stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    pub fn save(&self, state: &State, server: &str) -> Result<()> {
        let entry = Self::entry(state, server);
        if self.env.is_empty() && self.headers.is_empty() {
            // A server with no secrets works on a machine with no keychain.
            return state.keychain.get_named(&entry).map_or(Ok(()), |_| state.keychain.set_named(&entry, ""));
        }
        state.keychain.set_named(&entry, &serde_json::json!(self).to_string())
    }

    /// Two data folders may each have a server of one name.
    fn entry(state: &State, server: &str) -> String {
        format!("mcp {server} {}", state.home.root().display())
    }
}

/// Tells whether a server is still the program or address that it was.
pub(super) fn fingerprint(McpServer { command, args, url, .. }: &McpServer) -> String {
    hex::encode(Sha256::digest(serde_json::json!([command, args, url]).to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_paste() {
        let entry = r#""my notes": {"command": "npx", "args": ["-y", 8080], "env": {"TOKEN": "hunter2"}}"#;
        for json in [
            format!("{{\"mcpServers\": {{{entry}}}}}"),
            format!("\u{feff}```json\r\n{{\"servers\": {{{entry}}}}}\r\n```"),
            format!("\"mcpServers\": {{{entry}}},"),
            entry.to_owned(),
        ] {
            let described: Vec<String> =
                PastedServer::parse_all(&json).unwrap().iter().map(PastedServer::describe).collect();
            let [only] = &described[..] else { panic!("{described:?}") };
            assert!(
                only.starts_with("Start the MCP server my-notes, a program that can do all that you can"),
                "{only}"
            );
            assert!(only.contains(r#""npx" ["-y", "8080"]"#) && only.ends_with("\nIt is given: TOKEN"), "{only}");
        }
    }

    #[test]
    fn says_what_is_wrong() {
        for (json, cause) in [
            ("{", "valid JSON"),
            ("{}", "names no server"),
            (r#"{"a": {}}"#, "either a command or a url"),
            (r#"{"a": {"command": "x", "args": "y"}}"#, "list of args"),
            (r#"{"a": {"type": "sse", "url": "https://example.com/sse"}}"#, "SSE"),
            (r#"{"a": {"url": "ftp://example.com"}}"#, "https://"),
        ] {
            let error = PastedServer::parse_all(json).err().unwrap();
            assert!(error.message.contains(cause), "{json}: {error}");
        }
    }
}
