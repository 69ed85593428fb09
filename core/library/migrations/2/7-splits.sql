-- The set that each content was first exported in, so that later exports only add. `split` names the shares
-- and the seed, as in '80/10/10, seed 0'. Rows are never changed.
CREATE TABLE splits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    split TEXT NOT NULL,
    content_id INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
    name TEXT NOT NULL CHECK (name IN ('train', 'validation', 'test')),
    UNIQUE (split, content_id)
) STRICT;
CREATE INDEX splits_by_content ON splits (content_id);
