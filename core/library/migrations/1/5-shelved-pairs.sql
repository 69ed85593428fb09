-- A pair that nobody has labelled leaves `pairs` while one of its files is gone, and comes back with
-- its evidence when the file does: from the trash, or by a move that took two scans to see.
CREATE TABLE shelved_pairs (
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    kind TEXT NOT NULL,
    distance REAL NOT NULL,
    dhash_distance INTEGER,
    extent TEXT,
    matcher_version INTEGER NOT NULL,
    alignment TEXT,
    evidence BLOB,
    UNIQUE (a, b)
) STRICT;
CREATE INDEX shelved_pairs_by_b ON shelved_pairs (b);

CREATE VIEW pairs_without_files AS
SELECT * FROM pairs
WHERE NOT EXISTS (SELECT 1 FROM labels WHERE labels.a = pairs.a AND labels.b = pairs.b)
    AND NOT EXISTS (
        SELECT 1 FROM files one, files other
        WHERE one.content_id = pairs.a AND other.content_id = pairs.b AND one.id != other.id
    );

CREATE TRIGGER pairs_leave_with_their_files AFTER DELETE ON files
BEGIN
    INSERT OR REPLACE INTO shelved_pairs
    SELECT a, b, kind, distance, dhash_distance, extent, matcher_version, alignment, evidence
    FROM pairs_without_files WHERE a = old.content_id OR b = old.content_id;
    DELETE FROM pairs WHERE id IN (
        SELECT id FROM pairs_without_files WHERE a = old.content_id OR b = old.content_id
    );
END;

CREATE TRIGGER pairs_return_with_their_files AFTER INSERT ON files
WHEN EXISTS (SELECT 1 FROM shelved_pairs WHERE a = new.content_id OR b = new.content_id)
BEGIN
    INSERT OR IGNORE INTO pairs (a, b, kind, distance, dhash_distance, extent, matcher_version, alignment, evidence)
    SELECT * FROM shelved_pairs WHERE (a = new.content_id OR b = new.content_id) AND EXISTS (
        SELECT 1 FROM files one, files other
        WHERE one.content_id = a AND other.content_id = b AND one.id != other.id
    );
    DELETE FROM shelved_pairs WHERE (a = new.content_id OR b = new.content_id) AND EXISTS (
        SELECT 1 FROM pairs WHERE pairs.a = shelved_pairs.a AND pairs.b = shelved_pairs.b
    );
END;
