-- What examining files for a clean-up found, as JSON. It can be found again. An inventory belongs to one
-- content, which is both `a` and `b`. In a last look, `a` is the spare and `b` the keeper.
CREATE TABLE findings (
    a INTEGER NOT NULL REFERENCES contents,
    b INTEGER NOT NULL REFERENCES contents,
    kind TEXT NOT NULL CHECK (kind IN ('inventory', 'lineage', 'last look')),
    version INTEGER NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (a, b, kind)
) STRICT;

-- What a curator decided about one file: to keep it beside its group's keeper, or to let it go. `losses` is
-- NULL for the first, and for the second a JSON array of the losses that they were shown and accepted.
CREATE TABLE overrides (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id INTEGER NOT NULL REFERENCES contents,
    path BLOB NOT NULL,
    keeper_id INTEGER NOT NULL REFERENCES contents,
    losses TEXT,
    UNIQUE (content_id, path)
) STRICT;

-- The metadata that a spare left in an XMP sidecar beside its keeper, as a JSON array of names and values.
CREATE TABLE carried_metadata (
    entry_id INTEGER PRIMARY KEY REFERENCES journal,
    sidecar BLOB NOT NULL,
    tags TEXT NOT NULL
) STRICT;
CREATE INDEX carried_metadata_by_sidecar ON carried_metadata (sidecar);

-- Every version of those sidecars. A file with any other digest is someone else's work, and is never changed.
CREATE TABLE written_sidecars (
    sidecar BLOB NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (sidecar, digest)
) STRICT, WITHOUT ROWID;

CREATE INDEX journal_by_keeper ON journal (keeper_id) WHERE state = 'moved';
