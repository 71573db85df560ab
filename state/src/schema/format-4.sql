-- A piece of written work. It has at least one version.
CREATE TABLE results (
    id           TEXT PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    -- The run that wrote it first.
    run          TEXT NOT NULL,
    title        TEXT NOT NULL
) STRICT;
CREATE INDEX results_by_conversation ON results (conversation);

CREATE TABLE result_versions (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    id        TEXT NOT NULL UNIQUE,
    result    TEXT NOT NULL REFERENCES results (id) ON DELETE CASCADE,
    author    TEXT NOT NULL,
    -- The reply that holds it, or whose text it is an edit of.
    message   TEXT REFERENCES messages (id) ON DELETE SET NULL,
    time      INTEGER NOT NULL,
    text      TEXT NOT NULL,
    labels    TEXT NOT NULL,
    -- It holds a forgotten fact: it can still be read, as a transcript can, and is in no prompt.
    forgotten INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX result_versions_in_order ON result_versions (result, seq);
CREATE INDEX result_versions_by_message ON result_versions (message);

-- What Ember wrote goes with its reply. What the user typed stays.
CREATE TRIGGER result_versions_follow_reply BEFORE DELETE ON messages BEGIN
    DELETE FROM result_versions WHERE message = old.id AND author = 'assistant';
END;
CREATE TRIGGER results_follow_versions AFTER DELETE ON result_versions BEGIN
    DELETE FROM results WHERE id = old.result AND NOT EXISTS (SELECT 1 FROM result_versions WHERE result = old.result);
END;

-- The run carries out a proposal.
ALTER TABLE runs ADD COLUMN accepts_proposal INTEGER NOT NULL DEFAULT 0;

-- What couldn't be read of an indexed file, as JSON: a list of sentences, each in the six languages.
ALTER TABLE documents ADD COLUMN warnings TEXT NOT NULL DEFAULT '[]';

-- The passages that are searched by their meaning. The vector is NULL until the embedder has got to it.
CREATE TABLE passage_vectors (
    passage INTEGER PRIMARY KEY REFERENCES passages (id) ON DELETE CASCADE,
    vector  BLOB
) STRICT;
CREATE INDEX passages_to_embed ON passage_vectors (passage) WHERE vector IS NULL;

-- Whom and what a fact is about, and when it matters. NULL until the local model has filed it.
ALTER TABLE facts ADD COLUMN filing TEXT;

-- What the context and emotion agents made of one of the user's messages and its reply.
CREATE TABLE remarks (
    message TEXT NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    kind    TEXT NOT NULL,
    label   TEXT NOT NULL,
    text    TEXT NOT NULL,
    closed  INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (message, kind)
) STRICT;
CREATE TRIGGER remarks_follow_their_exchange AFTER UPDATE OF text, concealed, forgotten ON messages BEGIN
    DELETE FROM remarks WHERE message = (
        SELECT id FROM messages WHERE conversation = new.conversation AND role = 'user' AND seq <= new.seq
        ORDER BY seq DESC LIMIT 1
    );
END;

-- What Ember has brought up by herself, so that she does so once. A key is made of ids and days.
CREATE TABLE raised (
    key       TEXT PRIMARY KEY,
    -- Why she sent a notification. NULL for what she said in a reply.
    nudge     TEXT,
    time      INTEGER NOT NULL,
    -- The user asked for less of it.
    unwelcome INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A fact's day goes with it. That a notification was sent still counts.
CREATE TRIGGER raised_follows_facts AFTER DELETE ON facts BEGIN
    UPDATE raised SET key = hex(randomblob(16)) WHERE instr(key, old.id);
END;
