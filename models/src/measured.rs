//! The abilities that a check found in models that neither the catalog nor the price list knows.

use std::path::PathBuf;

use ember_protocol::{Abilities, Error, Result};
use ember_state::{Home, files};
use sha2::{Digest, Sha256};

/// One model's file in the data folder. Its name is a hash, and so gives no server's address away.
pub(crate) struct Measured(PathBuf);

impl Measured {
    /// `identity` tells the model from all others.
    pub fn of(home: &Home, identity: &str) -> Self {
        let name = hex::encode(&Sha256::digest(identity)[..16]);
        Self(home.abilities().join(name).with_extension("json"))
    }

    /// A damaged file counts as none, so the model is measured again.
    pub fn read(&self) -> Option<Abilities> {
        serde_json::from_slice(&std::fs::read(&self.0).ok()?).ok()
    }

    pub fn write(&self, abilities: Abilities) -> Result<()> {
        let made = self.0.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.map_err(|error| Error::io("write in the data folder", &error))?;
        files::write_atomically(&self.0, serde_json::json!(abilities).to_string().as_bytes())
    }
}
