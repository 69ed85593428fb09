-- The copy that a curator chose to keep. Where groups have merged, the latest choice counts.
CREATE TABLE keepers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id INTEGER NOT NULL UNIQUE REFERENCES contents,
    path BLOB NOT NULL
) STRICT;

CREATE TABLE protected_folders (
    path BLOB PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- `folder` is NULL for the system's trash.
CREATE TABLE cleanups (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    folder BLOB
) STRICT;

-- One row for each file, written before it is touched. The files of one `unit` are companions, which
-- go and come back together; a sidecar has no content. `place` is where the file went, and `target`
-- where it is being brought back to. `linked` says that a hard link to the keeper stands in for it.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    cleanup_id INTEGER NOT NULL REFERENCES cleanups,
    unit INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('moving', 'moved', 'restoring', 'restored', 'cancelled')),
    origin BLOB NOT NULL,
    size INTEGER NOT NULL,
    digest TEXT NOT NULL,
    content_id INTEGER REFERENCES contents,
    keeper_id INTEGER REFERENCES contents,
    keeper BLOB NOT NULL,
    linked INTEGER NOT NULL,
    place BLOB,
    target BLOB
) STRICT;
CREATE INDEX journal_by_unit ON journal (cleanup_id, unit);
CREATE INDEX journal_unfinished ON journal (state) WHERE state IN ('moving', 'restoring');
