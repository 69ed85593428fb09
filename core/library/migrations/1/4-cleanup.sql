-- The copy that a curator chose to keep. Where groups have merged, the latest choice counts.
CREATE TABLE keepers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id INTEGER NOT NULL UNIQUE REFERENCES contents,
    path BLOB NOT NULL
) STRICT;
