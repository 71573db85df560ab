-- What merging the database `other` into `main` takes beyond adding rows by their key.

-- The new messages have new numbers. They keep their vectors, and are not learned from a second time.
CREATE TEMP TABLE renumbered AS
SELECT theirs.seq AS old, ours.seq AS new FROM main.messages ours JOIN other.messages theirs USING (id)
WHERE ours.seq > :last_seq;
INSERT INTO main.message_vectors (seq, vector)
SELECT new, vector FROM renumbered JOIN other.message_vectors ON seq = old ORDER BY new;
DELETE FROM main.unembedded_messages WHERE seq IN (SELECT seq FROM main.message_vectors);
DELETE FROM main.unread_messages
WHERE seq IN (SELECT new FROM renumbered WHERE old NOT IN (SELECT seq FROM other.unread_messages));
DROP TABLE renumbered;

-- Neither a fact that was forgotten here comes back, nor the gist of a reply that was erased.
DELETE FROM main.fact_sources WHERE message IN (SELECT id FROM main.messages WHERE forgotten);
DELETE FROM main.remarks WHERE message IN (
    SELECT asked.id FROM main.messages gone JOIN main.messages asked ON asked.conversation = gone.conversation
        AND asked.seq = (SELECT max(seq) FROM main.messages
                         WHERE conversation = gone.conversation AND role = 'user' AND seq <= gone.seq)
    WHERE gone.forgotten OR gone.text != (SELECT text FROM other.messages WHERE id = gone.id)
);
UPDATE main.result_versions SET forgotten = 1
WHERE NOT forgotten AND message IN (SELECT id FROM main.messages WHERE forgotten);

-- An approval is given on this machine or not at all, and nothing in an archive starts by itself.
UPDATE main.actions SET status = 'cancelled'
WHERE status IN ('waiting', 'approved') AND run IN (SELECT id FROM temp.new_runs);
UPDATE main.steps SET status = 'stopped'
WHERE status IN ('pending', 'assigned', 'inProgress', 'waiting') AND run IN (SELECT id FROM temp.new_runs);
UPDATE main.runs SET status = 'stopped', offers = '[]', finished = coalesce(finished, started)
WHERE finished IS NULL AND id IN (SELECT id FROM temp.new_runs);
DROP TABLE temp.new_runs;

INSERT INTO main.spending (run, time, model, amount, input_tokens, output_tokens)
SELECT run, time, model, max(amount, 0), input_tokens, output_tokens FROM other.spending
WHERE run NOT IN (SELECT run FROM main.spending);
INSERT OR IGNORE INTO main.spending_alerts SELECT month, threshold FROM other.spending_alerts;
