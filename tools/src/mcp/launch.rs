//! Starts a server, or connects to one.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use ember_guard::Net;
use ember_guard::net::Purpose;
use ember_protocol::{Error, McpServer, Result};
use ember_state::State;
use parking_lot::Mutex;
use rmcp::service::RunningService;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{RoleClient, ServiceExt};
use tokio::io::AsyncReadExt;
use url::Url;

use super::config::Secrets;
use crate::programs::search_path;

/// What the official SDKs pass on to a server beside `PATH`. `npx` and `uvx` find their caches by the home folder.
const INHERITED: &[&str] = if cfg!(windows) {
    &[
        "APPDATA",
        "HOMEDRIVE",
        "HOMEPATH",
        "LOCALAPPDATA",
        "PATHEXT",
        "PROCESSOR_ARCHITECTURE",
        "SYSTEMDRIVE",
        "SYSTEMROOT",
        "TEMP",
        "USERNAME",
        "USERPROFILE",
    ]
} else {
    &["HOME", "LOGNAME", "SHELL", "TERM", "USER"]
};

/// Starting may mean a download, so it gets at least this long whatever the server's timeout is.
const START: Duration = Duration::from_secs(30);

/// A server that has answered. Dropping it stops a child.
pub(super) struct Session {
    pub client: RunningService<RoleClient, ()>,
}

impl Session {
    pub async fn start(name: &str, server: &McpServer, state: &State, net: &Net) -> Result<Self> {
        let secrets = Secrets::load(state, name);
        let start = async {
            if server.command.is_empty() { connect(server, &secrets, net).await } else { spawn(server, &secrets).await }
        };
        let started = tokio::time::timeout(patience(server).max(START), start).await;
        started
            .unwrap_or_else(|_| Err(Error::unavailable("It didn't answer in time.")))
            .map_err(|error| Error { message: format!("I couldn't use the MCP server {name}. {error}"), ..error })
    }

    pub fn is_open(&self) -> bool {
        !self.client.is_closed() && !self.client.is_transport_closed()
    }
}

pub(super) fn patience(server: &McpServer) -> Duration {
    Duration::from_secs(server.timeout_seconds.max(1).into())
}

pub(super) fn address(server: &McpServer) -> Result<Url> {
    let url = Url::parse(&server.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        Error::bad_input(format!("\"{}\" isn't an MCP server's address. Start it with https://.", server.url))
    })
}

/// A server's own words, short and without secrets, for an error.
pub(super) fn quoted(text: &str) -> String {
    let text = ember_guard::credentials::redact(text);
    format!("“{}”", text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(300).collect::<String>())
}

async fn connect(server: &McpServer, secrets: &Secrets, net: &Net) -> Result<Session> {
    let url = address(server)?;
    let headers = secrets.headers.iter().map(|(name, value)| Some((name.parse().ok()?, value.parse().ok()?)));
    let headers = headers
        .collect::<Option<_>>()
        .ok_or_else(|| Error::bad_input("One of its headers is malformed. Add it again."))?;
    let config = StreamableHttpClientTransportConfig::with_uri(url.as_str()).custom_headers(headers);
    let transport = StreamableHttpClientTransport::with_client(net.client(Purpose::Configured, &url)?, config);
    let client = ().serve(transport).await.map_err(|error| {
        tracing::debug!(%error, "an MCP server didn't answer");
        Error::unavailable(format!(
            "{url} didn't accept the connection. Check that it runs, and its address, certificate and headers."
        ))
    })?;
    Ok(Session { client })
}

async fn spawn(server: &McpServer, secrets: &Secrets) -> Result<Session> {
    let home = std::env::home_dir().unwrap_or_default();
    let path = match secrets.env.get("PATH") {
        Some(given) => given.into(),
        None => search_path(std::env::var_os("PATH").unwrap_or_default(), &home),
    };
    let program =
        server.command.strip_prefix("~/").map_or_else(|| PathBuf::from(&server.command), |rest| home.join(rest));
    let program = which::which_in(program, Some(&path), &home).map_err(|_| {
        Error::unavailable(format!("There is no program named {}. Install it, or give its whole path.", server.command))
    })?;
    let mut command = tokio::process::Command::new(program);
    let inherited = INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    command.args(&server.args).env_clear().envs(inherited).env("PATH", path).envs(&secrets.env).kill_on_drop(true);
    let (transport, stderr) = TokioChildProcess::builder(command)
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| Error::io(format_args!("start {}", server.command), &error))?;

    // Its complaints are drained, or it would block, and the last of them explain a failed start.
    let complaints = Arc::new(Mutex::new(Vec::new()));
    let kept = complaints.clone();
    let draining = tokio::spawn(async move {
        let (Some(mut stderr), mut chunk) = (stderr, [0; 1024]) else { return };
        while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
            let mut kept = kept.lock();
            kept.extend_from_slice(&chunk[..length]);
            let excess = kept.len().saturating_sub(4096);
            kept.drain(..excess);
        }
    });
    if let Ok(client) = ().serve(transport).await {
        return Ok(Session { client });
    }
    let _ = tokio::time::timeout(Duration::from_secs(1), draining).await;
    let mut said = String::from_utf8_lossy(&complaints.lock()).into_owned();
    for secret in secrets.env.values().filter(|secret| secret.len() > 5) {
        said = said.replace(secret, ember_guard::credentials::REDACTED);
    }
    let cause = said.lines().find(|line| line.to_lowercase().contains("error")).or(said.trim().lines().last());
    let cause = cause.map(|cause| format!(", saying {}", quoted(cause))).unwrap_or_default();
    Err(Error::unavailable(format!("It stopped as it started{cause}. Check its command and arguments.")))
}
