//! Secrets, in the system keychain and nowhere else.

use std::collections::HashMap;
use std::sync::Arc;

use ember_protocol::{Error, Result, Secret};
use parking_lot::Mutex;

/// The system keychain, under the environment's overrides.
#[derive(Clone, Default)]
pub struct Keychain {
    /// Stands in for the system's, for a program that brings its own secrets.
    in_memory: Option<Arc<Mutex<HashMap<String, String>>>>,
}

impl Keychain {
    /// A keychain that lasts as long as the process, and reads neither the system's nor the environment.
    pub fn in_memory() -> Self {
        Self { in_memory: Some(Arc::default()) }
    }

    /// A secret, from its environment variable or else the keychain. A machine with no keychain has none.
    pub fn get(&self, secret: Secret) -> Option<String> {
        let variable = Self::variable(secret);
        self.variable_named(variable).or_else(|| Some(self.get_named(variable)?.trim().to_owned()))
    }

    /// A secret that is in the environment.
    pub fn variable_named(&self, name: &str) -> Option<String> {
        let value = std::env::var(name).ok().filter(|_| self.in_memory.is_none())?;
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// Stores a secret. Blank removes it.
    pub fn set(&self, secret: Secret, value: &str) -> Result<()> {
        let variable = Self::variable(secret);
        self.set_named(variable, value.trim()).map_err(|error| {
            Error::unavailable(format!("{error} You can also start Ember with the secret in {variable}."))
        })
    }

    /// A secret that is not one of the fixed ones, such as an MCP server's environment.
    pub fn get_named(&self, name: &str) -> Option<String> {
        match &self.in_memory {
            Some(secrets) => secrets.lock().get(name).cloned(),
            None => keyring::Entry::new("ember", name).and_then(|entry| entry.get_password()).ok(),
        }
    }

    /// Stores a secret under a name. Blank removes it.
    pub fn set_named(&self, name: &str, value: &str) -> Result<()> {
        if let Some(secrets) = &self.in_memory {
            match value {
                "" => secrets.lock().remove(name),
                _ => secrets.lock().insert(name.into(), value.into()),
            };
            return Ok(());
        }
        let stored = match (keyring::Entry::new("ember", name), value) {
            // With no keychain there is nothing to remove.
            (Err(_), "") => Ok(()),
            (entry, "") => entry.and_then(|entry| entry.delete_credential()),
            (entry, _) => entry.and_then(|entry| entry.set_password(value)),
        };
        match stored {
            Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
            Err(error) => Err(Error::unavailable(format!(
                "The system keychain is missing or locked ({error}). Start or unlock it, and try again."
            ))),
        }
    }

    /// The environment variable that overrides a secret.
    pub fn variable(secret: Secret) -> &'static str {
        match secret {
            Secret::ApiKey => "EMBER_API_KEY",
            Secret::MailPassword => "EMBER_MAIL_PASSWORD",
            Secret::CaldavPassword => "EMBER_CALDAV_PASSWORD",
            Secret::BraveKey => "EMBER_BRAVE_KEY",
        }
    }
}
