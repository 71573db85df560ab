//! `ember config`.

use std::io::IsTerminal;

use clap::Subcommand;
use ember_assistant::Assistant;
use ember_protocol::{Error, GetOwnServer, GetSettings, Result, Secret, SetSecret, SetSetting};
use serde_json::Value;

use crate::output::{self, Exit, Format};
use crate::{terminal, watch};

#[derive(Subcommand)]
pub enum Config {
    /// Print one setting
    Get { key: String },
    /// Change one setting
    Set {
        key: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Print all settings
    List,
    /// Put a secret from standard input in the system keychain; blank removes it
    Secret {
        /// api-key, mail-password, caldav-password or brave-key
        #[arg(value_parser = output::word::<Secret>)]
        name: Secret,
    },
}

impl Config {
    pub async fn run(self, ember: &Assistant, format: Format) -> Result<Exit> {
        let settings = &ember.state().settings;
        match self {
            Self::Get { key } => return format.print(&settings.value(&key)?, typed),
            Self::List => {
                let all = serde_json::json!(ember.run(GetSettings {}).await?);
                return format.print(&all, |all| lines("", all).join("\n"));
            }
            // The assistant knows which models there are, and choosing one raises no dialog.
            Self::Set { key, value } if key == "model" => {
                ember.run(SetSetting { key, value }).await?;
            }
            Self::Set { key, value } => {
                let had_cloud = !settings.get().cloud.model.is_empty();
                settings.set(&key, &value)?;
                if key == "folders" {
                    watch::with_progress(ember, ember.follow_grants()).await?;
                }
                let cloud = settings.get().cloud.clone();
                let is_local = ember.run(GetOwnServer {}).await?.is_some_and(|server| server.is_local);
                if !had_cloud && !cloud.model.is_empty() && !cloud.allow_private && !is_local {
                    let question = "May the cloud model see your name and city, memories and earlier conversations, \
                                    calendar, reminders, lists, notes, mail and files? Type yes or no:";
                    let answer = terminal::prompt(question.into()).await.unwrap_or_default();
                    if matches!(answer.to_lowercase().as_str(), "yes" | "y") {
                        settings.set("cloud.allow_private", "true")?;
                    }
                }
            }
            Self::Secret { name } => ember.run(SetSecret { secret: name, value: read_secret()? }).await?,
        }
        Ok(Exit::Done)
    }
}

fn read_secret() -> Result<String> {
    let line = if std::io::stdin().is_terminal() {
        output::note("Type it, and press Enter. It won't be shown.");
        console::Term::stderr().read_secure_line()
    } else {
        std::io::read_to_string(std::io::stdin())
    };
    line.map_err(|error| Error::io("read the secret", &error))
}

/// A value as `config set` takes it.
fn typed(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().map_or(number.to_string(), |number| number.to_string()),
        other => other.to_string(),
    }
}

fn lines(key: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(table) => table.iter().flat_map(|(name, value)| lines(&format!("{key}.{name}"), value)).collect(),
        _ => vec![format!("{} = {}", key.trim_start_matches('.'), typed(value))],
    }
}
