CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;

-- Paths are the file system's own bytes, since names need not be UTF-8.
CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE
) STRICT;

-- Folders inside those that have been seen to lead onto another drive.
CREATE TABLE mounts (path BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE exclusions (pattern TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Ids rise in the order of first sight: by scan, then by path. A row outlives its files.
CREATE TABLE contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL,
    digest TEXT,
    size INTEGER NOT NULL,
    last_path BLOB NOT NULL,
    kind TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    format TEXT NOT NULL,
    duration REAL,
    frame_rate REAL,
    has_sound INTEGER NOT NULL,
    damaged INTEGER NOT NULL,
    camera TEXT,
    taken TEXT
) STRICT;
CREATE INDEX contents_by_fingerprint ON contents (fingerprint);
CREATE INDEX contents_by_size ON contents (size);

-- One row for each separate file: links to one file share a row.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE,
    content_id INTEGER NOT NULL REFERENCES contents,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    changed_ns INTEGER NOT NULL DEFAULT 0,
    inode INTEGER NOT NULL DEFAULT 0,
    offline INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX files_by_content ON files (content_id);
CREATE INDEX files_by_inode ON files (inode);
CREATE INDEX files_offline ON files (content_id) WHERE offline;

CREATE TRIGGER contents_remember_their_last_path AFTER DELETE ON files
BEGIN UPDATE contents SET last_path = old.path WHERE id = old.content_id; END;

-- A file is tried again once its stamp differs, and by every scan if it has none.
CREATE TABLE problems (
    path BLOB PRIMARY KEY,
    reason TEXT NOT NULL,
    size INTEGER,
    modified_ns INTEGER,
    changed_ns INTEGER
) STRICT, WITHOUT ROWID;
