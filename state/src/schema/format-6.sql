-- A conversation that another program holds has a digest of what has been said, by which it is found again.
-- It is private, and in no list.
ALTER TABLE conversations ADD COLUMN caller TEXT;
CREATE INDEX conversations_by_caller ON conversations (caller) WHERE caller IS NOT NULL;

-- A request that holds someone else's text, such as the clipboard's, teaches nothing about the user.
DROP TRIGGER message_joins_queues;
CREATE TRIGGER message_joins_queues AFTER INSERT ON messages
WHEN NOT new.forgotten AND NOT (SELECT private FROM conversations WHERE id = new.conversation) BEGIN
    INSERT INTO unembedded_messages VALUES (new.seq);
    INSERT INTO unread_messages SELECT new.seq
    WHERE new.role = 'user' AND (new.run IS NULL OR new.labels ->> '$.untrusted[0]' IS NULL);
END;
