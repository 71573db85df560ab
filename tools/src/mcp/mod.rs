//! A client for MCP servers, over stdio and streamable HTTP.

mod config;
mod launch;
mod tool;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ember_guard::Net;
use ember_guard::net::Purpose;
use ember_protocol::{Effect, Error, McpServer, McpTool, Result};
use ember_state::State;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use config::{PastedServer, allowed_by};
use launch::Session;

use crate::Tool;

/// How long a message waits for a server whose tools aren't known yet.
const FIRST_LOOK: Duration = Duration::from_secs(5);

/// How long a server that failed that look is left alone.
const REST: Duration = Duration::from_secs(300);

/// The user's MCP servers. One starts when it is first called, and stops when this is dropped. Cloning is cheap.
#[derive(Clone)]
pub struct Mcp(Arc<Servers>);

struct Servers {
    state: State,
    net: Net,
    /// A lock for each server, so that one that is slow to start holds up no other.
    sessions: Mutex<HashMap<String, Arc<Slot>>>,
    /// When each set-up last failed to list its tools.
    failures: Mutex<HashMap<String, Instant>>,
}

/// A running server, with the fingerprint of the set-up that started it.
type Slot = tokio::sync::Mutex<Option<(String, Arc<Session>)>>;

/// A tool as its server describes it.
#[derive(Clone, Serialize, Deserialize)]
struct Offered {
    name: String,
    description: String,
    schema: Value,
    suggested: Option<Effect>,
}

impl Mcp {
    /// A client for the servers in `state`'s settings, as they change.
    pub fn new(state: State, net: Net) -> Self {
        Self(Arc::new(Servers { state, net, sessions: Mutex::default(), failures: Mutex::default() }))
    }

    /// Every server's tools, named `mcp.SERVER.TOOL`. They are remembered, so only a new server is started for this.
    pub async fn tools(&self) -> Vec<Arc<dyn Tool>> {
        let settings = self.0.state.settings.get();
        self.0.sessions.lock().retain(|name, _| settings.mcp.contains_key(name));
        let servers = settings.mcp.iter().map(async |(name, server)| {
            let offers = self.known_offers(name, server).await.unwrap_or_default();
            offers.into_iter().map(|offered| tool::remote(self.clone(), name, offered)).collect::<Vec<_>>()
        });
        futures::future::join_all(servers).await.concat()
    }

    /// Asks a server for its tools now.
    pub async fn list(&self, name: &str) -> Result<Vec<McpTool>> {
        let server = self.server(name)?;
        let offers = self.fresh_offers(name, &server).await?.into_iter().map(
            |Offered { name, description, suggested, .. }| McpTool {
                effect: effect(&server, &name),
                name,
                description,
                suggested,
            },
        );
        Ok(offers.collect())
    }

    /// Saves a server, over any of its name. Its environment and headers go to the keychain.
    pub fn add(&self, pasted: &PastedServer) -> Result<()> {
        let state = &self.0.state;
        let value = serde_json::to_value(&pasted.server).map_err(|error| Error::failed(error.to_string()))?;
        let change = state.settings.change_at(&["mcp", &pasted.name], value)?;
        pasted.secrets.save(state, &pasted.name)?;
        state.settings.save(&change)?;
        self.forget(&pasted.name)
    }

    /// Removes a server and its secrets, and stops it.
    pub fn remove(&self, name: &str) -> Result<()> {
        let state = &self.0.state;
        self.server(name)?;
        state.settings.save(&state.settings.change_at(&["mcp", name], Value::Null)?)?;
        self.forget(name)?;
        config::Secrets::default().save(state, name)
    }

    /// A server's settings.
    pub fn server(&self, name: &str) -> Result<McpServer> {
        let server = self.0.state.settings.get().mcp.get(name).cloned();
        server.ok_or_else(|| {
            Error::not_found(format!("There is no MCP server named {name}. Add it in Settings, under Connections."))
        })
    }

    fn forget(&self, name: &str) -> Result<()> {
        self.0.sessions.lock().remove(name);
        self.0.failures.lock().clear();
        self.0.state.store.delete_mcp_offer(name)
    }

    async fn known_offers(&self, name: &str, server: &McpServer) -> Option<Vec<Offered>> {
        let fingerprint = config::fingerprint(server);
        let stored = self.0.state.store.mcp_offer(name, &fingerprint).ok().flatten();
        if let Some(offers) = stored.and_then(|stored| serde_json::from_value(stored).ok()) {
            return Some(offers);
        }
        if self.0.failures.lock().get(&fingerprint).is_some_and(|failed| failed.elapsed() < REST) {
            return None;
        }
        // In a task of its own, so that a slow start goes on after the message has stopped waiting.
        let (mcp, name, server) = (self.clone(), name.to_owned(), server.clone());
        let look = tokio::spawn(async move { mcp.fresh_offers(&name, &server).await.ok() });
        let offers = tokio::time::timeout(FIRST_LOOK, look).await.ok().and_then(Result::ok).flatten();
        if offers.is_none() {
            self.0.failures.lock().insert(fingerprint, Instant::now());
        }
        offers
    }

    async fn fresh_offers(&self, name: &str, server: &McpServer) -> Result<Vec<Offered>> {
        let tools = self.ask(name, server, |session| async move { session.client.list_all_tools().await }).await?;
        let offers = tools.into_iter().map(|tool| Offered {
            name: tool.name.into_owned(),
            description: crate::documents::split(&tool.description.unwrap_or_default(), 300).take(1).collect(),
            schema: Value::Object((*tool.input_schema).clone()),
            suggested: tool.annotations.and_then(|hints| match (hints.read_only_hint, hints.destructive_hint) {
                (Some(true), _) => Some(Effect::Read),
                (_, Some(false)) => Some(Effect::ExternalWrite),
                (_, Some(true)) => Some(Effect::Irreversible),
                _ => None,
            }),
        });
        let offers: Vec<Offered> = offers.collect();
        self.0.state.store.save_mcp_offer(name, &config::fingerprint(server), &serde_json::json!(offers))?;
        Ok(offers)
    }

    /// Makes one request, and never repeats it. After a hang or a crash, the next request starts the server anew.
    async fn ask<T, F>(&self, name: &str, server: &McpServer, request: impl FnOnce(Arc<Session>) -> F) -> Result<T>
    where
        F: Future<Output = Result<T, rmcp::ServiceError>>,
    {
        if server.command.is_empty() {
            self.0.net.check(Purpose::Configured, &launch::address(server)?)?;
        }
        let slot = self.0.sessions.lock().entry(name.to_owned()).or_default().clone();
        let session = {
            let (mut running, fingerprint) = (slot.lock().await, config::fingerprint(server));
            match running.take().filter(|(started_as, session)| *started_as == fingerprint && session.is_open()) {
                Some(open) => running.insert(open),
                None => running
                    .insert((fingerprint, Arc::new(Session::start(name, server, &self.0.state, &self.0.net).await?))),
            }
            .1
            .clone()
        };
        let why = match tokio::time::timeout(launch::patience(server), request(session.clone())).await {
            Ok(Ok(reply)) => return Ok(reply),
            Ok(Err(rmcp::ServiceError::McpError(error))) => {
                return Err(Error::failed(format!(
                    "The MCP server {name} refused: {}",
                    launch::quoted(&error.message)
                )));
            }
            Ok(Err(_)) => "stopped answering".to_owned(),
            Err(_) => format!("didn't answer within {} seconds", launch::patience(server).as_secs()),
        };
        slot.lock().await.take_if(|(_, running)| Arc::ptr_eq(running, &session));
        Err(Error::unavailable(format!(
            "The MCP server {name} {why}, so I don't know how far it got. I'll restart it next time."
        )))
    }
}

/// Only the user lowers a tool's effect. What its server claims plays no part.
fn effect(server: &McpServer, tool: &str) -> Effect {
    server.effects.get(tool).copied().unwrap_or(Effect::Irreversible)
}
