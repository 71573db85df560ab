-- The folders that were granted when Ember last looked, so that a grant that is taken back is noticed.
CREATE TABLE granted_folders (
    -- As the settings have it.
    named TEXT PRIMARY KEY,
    -- With no link in it, as the index has it.
    real  TEXT NOT NULL
) STRICT;
