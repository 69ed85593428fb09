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

-- `searched` is 0 until the content's candidates are in `comparisons`, and then its place in the order of
-- searches. Hashes are 64-bit, least significant byte first.
CREATE TABLE signatures (
    content_id INTEGER PRIMARY KEY REFERENCES contents,
    version INTEGER NOT NULL,
    searched INTEGER NOT NULL,
    dhashes BLOB NOT NULL,
    phash BLOB,
    picture BLOB NOT NULL
) STRICT;
CREATE INDEX signatures_by_version ON signatures (version);
CREATE INDEX signatures_by_search ON signatures (searched);

-- Apart from `signatures`, so that reading every hash does not read every view.
CREATE TABLE signature_views (
    content_id INTEGER PRIMARY KEY REFERENCES contents,
    views BLOB NOT NULL
) STRICT;

-- Stable, for programs in other languages. bandN is bits 16N to 16N+15 of h0.
CREATE TABLE video_signatures (
    video_id INTEGER PRIMARY KEY REFERENCES contents,
    h0 INTEGER NOT NULL, h1 INTEGER NOT NULL, h2 INTEGER NOT NULL, h3 INTEGER NOT NULL,
    h4 INTEGER NOT NULL, h5 INTEGER NOT NULL, h6 INTEGER NOT NULL, h7 INTEGER NOT NULL,
    band0 INTEGER NOT NULL, band1 INTEGER NOT NULL, band2 INTEGER NOT NULL, band3 INTEGER NOT NULL
) STRICT;
CREATE INDEX video_signatures_by_band0 ON video_signatures (band0);
CREATE INDEX video_signatures_by_band1 ON video_signatures (band1);
CREATE INDEX video_signatures_by_band2 ON video_signatures (band2);
CREATE INDEX video_signatures_by_band3 ON video_signatures (band3);

-- Every two contents that the search proposed, so that none are compared twice and a scan can resume.
-- `likelihood` is NULL once they have been compared. Those with something in common are also in `pairs`.
CREATE TABLE comparisons (
    a INTEGER NOT NULL REFERENCES contents,
    b INTEGER NOT NULL REFERENCES contents,
    likelihood REAL,
    PRIMARY KEY (a, b)
) STRICT, WITHOUT ROWID;
CREATE INDEX comparisons_waiting ON comparisons (likelihood) WHERE likelihood IS NOT NULL;
CREATE INDEX pairs_by_matcher_version ON pairs (matcher_version);

-- Contents whose template may have changed since the distances of their pairs were scored.
CREATE TABLE unscored (
    content_id INTEGER PRIMARY KEY REFERENCES contents
) STRICT;
