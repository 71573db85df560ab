//! The conversations that other programs hold. Each sends all that was said with every request, and names no id.

use ember_protocol::{Conversation, ConversationId, Message, Result, Role};
use sha2::{Digest, Sha256};

use crate::Store;
use crate::conversations::{insert_conversation, insert_message};
use crate::store::{execute, row, word};

const WEEK_MILLIS: i64 = 7 * 24 * 60 * 60 * 1000;

impl Store {
    /// Takes the conversation in which just this has been said. Until [`Store::release_for_caller`] it is not found
    /// again, so two requests that go on from the same place never mix.
    pub fn take_for_caller(&self, said: &[(Role, String)]) -> Result<Option<ConversationId>> {
        let sql = "UPDATE conversations SET caller = ''
                   WHERE id = (SELECT id FROM conversations WHERE caller = ? ORDER BY updated DESC LIMIT 1)
                   RETURNING id";
        self.write(|db| row(db, sql, [digest(said)], |row| word(row, "id")))
    }

    /// Adds a conversation as one that is taken, with what the program says came before.
    pub fn add_for_caller(&self, conversation: &Conversation, earlier: &[Message]) -> Result<()> {
        self.write(|db| {
            insert_conversation(db, conversation, None)?;
            execute(db, "UPDATE conversations SET caller = '', named = 1 WHERE id = ?", [conversation.id.as_str()])?;
            earlier.iter().try_for_each(|message| insert_message(db, message).map(drop))
        })
    }

    /// Deletes the conversations that no program has gone on with for a week. The user has no list to do that from.
    pub fn drop_old_callers(&self) -> Result<()> {
        let (old, before) = ("FROM conversations WHERE caller IS NOT NULL AND updated < ?", self.now() - WEEK_MILLIS);
        if self.read(|db| row(db, &format!("SELECT 1 {old}"), [before], |_| Ok(())))?.is_some() {
            self.write(|db| execute(db, &format!("DELETE {old}"), [before]))?;
        }
        Ok(())
    }

    /// Notes all that has now been said in a conversation.
    pub fn release_for_caller(&self, id: &ConversationId, said: &[(Role, String)]) -> Result<()> {
        let sql = "UPDATE conversations SET caller = ? WHERE id = ?";
        self.write(|db| execute(db, sql, [digest(said).as_str(), id.as_str()])).map(drop)
    }
}

fn digest(said: &[(Role, String)]) -> String {
    let add = |digest: Sha256, (role, text): &(Role, String)| {
        digest.chain_update([u8::from(*role == Role::User)]).chain_update(Sha256::digest(text.trim()))
    };
    hex::encode(said.iter().fold(Sha256::new(), add).finalize())
}
