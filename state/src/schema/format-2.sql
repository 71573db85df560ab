-- A step that acts on words has them in its description, with the answers to its questions after them.
UPDATE steps SET spec = json_remove(
    json_set(spec, '$.description', (spec ->> '$.task.said.text') || coalesce(
        (SELECT group_concat(', ' || (value ->> 'text'), '') FROM json_each(spec, '$.task.said.answers')), ''
    )),
    '$.task.said'
) WHERE spec ->> '$.task.kind' = 'act' AND trim(spec ->> '$.task.said.text') != '';

UPDATE steps SET spec = json_set(spec, '$.task.kind', 'reply') WHERE spec ->> '$.task.kind' = 'decline';
