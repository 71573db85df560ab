//! What other programs may reach, and the token that they show for it.

use ember_protocol::{Error, Result, ServeSettings};
use ember_state::Keychain;
use sha2::{Digest, Sha256};

/// A token in this variable takes the place of the one in the keychain, and reaches every part.
const VARIABLE: &str = "EMBER_SERVE_TOKEN";
const IN_KEYCHAIN: &str = "server token";

/// A part of Ember that the user can open to other programs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Models,
    Assistant,
    Reminders,
    Calendar,
    Lists,
    Notes,
    Memory,
    Documents,
}

impl Part {
    pub const ALL: [Self; 8] = {
        use Part::*;
        [Models, Assistant, Reminders, Calendar, Lists, Notes, Memory, Documents]
    };

    pub fn is_open(self, settings: &ServeSettings) -> bool {
        match self {
            Self::Models => settings.models,
            Self::Assistant => settings.assistant,
            Self::Reminders => settings.reminders,
            Self::Calendar => settings.calendar,
            Self::Lists => settings.lists,
            Self::Notes => settings.notes,
            Self::Memory => settings.memory,
            Self::Documents => settings.documents,
        }
    }

    /// Its name under `serve` in the settings, which is also the family of its tools.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// What it lets a program do.
    pub fn allows(self) -> &'static str {
        match self {
            Self::Models => "use the local models, which see nothing of yours",
            Self::Assistant => "talk to her as you do, with all that she knows of you and all that she can read",
            Self::Reminders => "read and change your reminders",
            Self::Calendar => "read and change your calendar",
            Self::Lists => "read and change your lists",
            Self::Notes => "read and change your notes",
            Self::Memory => "search what she remembers and your past conversations",
            Self::Documents => "search the documents in your folders",
        }
    }
}

/// The token in the environment, if there is one.
pub(crate) fn token_for_everything(keychain: &Keychain) -> Option<String> {
    keychain.variable_named(VARIABLE)
}

/// The token in the keychain. It blocks.
pub(crate) fn kept_token(keychain: &Keychain) -> Option<String> {
    keychain.get_named(IN_KEYCHAIN)
}

/// Puts a new token in the keychain, in the place of any other. It blocks.
pub(crate) fn renew_token(keychain: &Keychain) -> Result<String> {
    let token = format!("ember-{}", hex::encode(rand::random::<[u8; 24]>()));
    keychain.set_named(IN_KEYCHAIN, &token).map_err(|error| {
        Error::unavailable(format!("{error} You can also start Ember with a token of your own in {VARIABLE}."))
    })?;
    Ok(token)
}

/// Takes the token out of the keychain. It blocks.
pub(crate) fn remove_token(keychain: &Keychain) -> Result<()> {
    kept_token(keychain).map_or(Ok(()), |_| keychain.set_named(IN_KEYCHAIN, ""))
}

/// Compares digests, so that the time taken tells nothing of the token.
pub(crate) fn is_same_token(shown: &str, token: &str) -> bool {
    Sha256::digest(shown) == Sha256::digest(token)
}
