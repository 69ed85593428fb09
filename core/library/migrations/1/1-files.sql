CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;

-- Paths are the file system's own bytes, since names need not be UTF-8.
CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE
) STRICT;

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

-- One row for each separate file: links to one file share a row.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE,
    content_id INTEGER NOT NULL REFERENCES contents,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL
) STRICT;
CREATE INDEX files_by_content ON files (content_id);
