-- Byte-identical copies are the pair of a content with itself. A matcher_version of 0 means that the
-- two have not been compared yet. `evidence` depends on the two files alone; `distance` is scored
-- from it and the library's templates.
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY,
    a INTEGER NOT NULL REFERENCES contents,
    b INTEGER NOT NULL REFERENCES contents,
    kind TEXT NOT NULL,
    distance REAL NOT NULL,
    dhash_distance INTEGER,
    extent TEXT,
    matcher_version INTEGER NOT NULL,
    alignment TEXT,
    evidence BLOB,
    UNIQUE (a, b),
    CHECK (a <= b)
) STRICT;
CREATE INDEX pairs_by_b ON pairs (b);
CREATE INDEX pairs_by_distance ON pairs (kind, distance);
CREATE INDEX pairs_by_dhash_distance ON pairs (kind, dhash_distance);
