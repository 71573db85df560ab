-- The folders that were granted when Ember last looked, so that a grant that is taken back is noticed.
CREATE TABLE granted_folders (
    -- As the settings have it.
    named TEXT PRIMARY KEY,
    -- With no link in it, as the index has it.
    real  TEXT NOT NULL
) STRICT;

-- A private chat is temporary. It ends with the process that holds it, or with none an hour after its last message.
ALTER TABLE conversations ADD COLUMN temporary INTEGER NOT NULL DEFAULT 0;
ALTER TABLE conversations ADD COLUMN holder TEXT;
CREATE INDEX conversations_temporary ON conversations (updated) WHERE temporary;

-- The text without its secrets, where it has any. This is what is indexed and recalled.
ALTER TABLE messages ADD COLUMN concealed TEXT;
CREATE INDEX messages_with_secrets ON messages (conversation) WHERE concealed IS NOT NULL;

DROP VIEW indexed_messages;
CREATE VIEW indexed_messages AS SELECT seq, coalesce(concealed, text) AS text FROM messages WHERE NOT forgotten;
DROP TRIGGER message_words_add;
CREATE TRIGGER message_words_add AFTER INSERT ON messages WHEN NOT new.forgotten BEGIN
    INSERT INTO message_words (rowid, text) VALUES (new.seq, coalesce(new.concealed, new.text));
END;
DROP TRIGGER message_words_remove;
CREATE TRIGGER message_words_remove AFTER DELETE ON messages WHEN NOT old.forgotten BEGIN
    INSERT INTO message_words (message_words, rowid, text) VALUES ('delete', old.seq, coalesce(old.concealed, old.text));
END;
DROP TRIGGER message_words_change;
CREATE TRIGGER message_words_change AFTER UPDATE OF text, concealed, forgotten ON messages BEGIN
    INSERT INTO message_words (message_words, rowid, text)
    SELECT 'delete', old.seq, coalesce(old.concealed, old.text) WHERE NOT old.forgotten;
    INSERT INTO message_words (rowid, text) SELECT new.seq, coalesce(new.concealed, new.text) WHERE NOT new.forgotten;
END;

-- The IANA zone whose clock a reminder keeps to. NULL is the user's clock, wherever she is.
ALTER TABLE reminders ADD COLUMN zone TEXT;
-- What the user's clock shows when it is next due. Where this is set, `due` follows from it.
ALTER TABLE reminders ADD COLUMN wall TEXT;

-- A series is next due at its own hour, on the day that is nearest to the stored moment. A snoozed one keeps that.
UPDATE reminders SET wall = datetime(here + ((unixepoch(first) - here) % 86400 + 129600) % 86400 - 43200, 'unixepoch')
FROM (SELECT id AS own, unixepoch(due / 1000, 'unixepoch', 'localtime') AS here FROM reminders)
WHERE id = own AND NOT done AND (rang IS NULL OR rang < due) AND (unixepoch(first) - due / 1000) % 900 = 0
    AND repeats IS NOT NULL AND repeats NOT LIKE '%HOURLY%' AND repeats NOT LIKE '%MINUTELY%'
    AND repeats NOT LIKE '%SECONDLY%' AND repeats NOT LIKE '%BYHOUR%' AND repeats NOT LIKE '%BYMINUTE%';
