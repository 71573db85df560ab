//! `ember serve`: the server for other programs, and its token.

use clap::{Args, Subcommand};
use ember_assistant::Assistant;
use ember_protocol::{Error, Result};
use ember_serve::Server;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use crate::output::{self, Exit, Format};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Serve {
    /// Over the setting serve.port. With 0, any that is free
    #[arg(long)]
    port: Option<u16>,
    #[command(subcommand)]
    token: Option<Token>,
}

#[derive(Subcommand)]
enum Token {
    /// Print the token that programs must send as their API key
    Token {
        /// Make a new one, and so shut out every program that has the old one
        #[arg(long)]
        renew: bool,
    },
}

impl Serve {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        if let Some(Token::Token { renew }) = self.token {
            let token = if renew { ember.renew_serve_token().await? } else { ember.serve_token().await? };
            return format.print(&json!({ "token": token }), |_| token.clone());
        }
        let mut ended = signal(SignalKind::terminate()).map_err(|error| Error::io("watch for signals", &error))?;
        let server = Server::start(ember.clone(), self.port.unwrap_or(ember.state().settings.get().serve.port)).await?;
        let address = server.address();
        format.print(&json!({ "address": address }), |_| format!("Serving {address}/v1 and {address}/mcp"))?;
        output::note("`ember serve token` prints the API key. Ctrl+C stops.");
        // A reminder that a program sets must ring, whether or not the window is open.
        ember.run_background();
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = ended.recv() => {}
        }
        Ok(Exit::Done)
    }
}
