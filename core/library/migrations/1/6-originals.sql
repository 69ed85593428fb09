-- The file that this one is a copy of, which is itself a copy of none.
ALTER TABLE files ADD COLUMN duplicate_of INTEGER REFERENCES files ON DELETE SET NULL;
CREATE INDEX files_by_original ON files (duplicate_of) WHERE duplicate_of IS NOT NULL;

-- Stable, for programs in other languages.
CREATE VIEW duplicates (id, path, duplicate_of, duplicate_of_path, content_id) AS
SELECT file.id, CAST(file.path AS TEXT), file.duplicate_of, CAST(original.path AS TEXT), file.content_id
FROM files file LEFT JOIN files original ON original.id = file.duplicate_of;

-- Contents whose `duplicate_of` has to be worked out again, noted in the transaction that made it so.
-- `around` means that their place in the order of originals may have changed, which concerns their
-- neighbours too.
CREATE TABLE stale_originals (
    content_id INTEGER NOT NULL,
    around INTEGER NOT NULL,
    PRIMARY KEY (content_id, around)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER originals_follow_new_files AFTER INSERT ON files
WHEN EXISTS (SELECT 1 FROM files WHERE content_id = new.content_id AND id != new.id)
    OR EXISTS (SELECT 1 FROM pairs WHERE a = new.content_id OR b = new.content_id)
    OR EXISTS (SELECT 1 FROM labels WHERE a = new.content_id OR b = new.content_id)
BEGIN INSERT INTO stale_originals VALUES (new.content_id, TRUE) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER originals_follow_lost_files BEFORE DELETE ON files
BEGIN
    INSERT INTO stale_originals VALUES (old.content_id, TRUE) ON CONFLICT DO NOTHING;
    INSERT INTO stale_originals SELECT content_id, FALSE FROM files WHERE duplicate_of = old.id ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER originals_follow_moved_keepers AFTER UPDATE OF path ON files
WHEN EXISTS (SELECT 1 FROM keepers WHERE content_id = new.content_id)
BEGIN
    UPDATE keepers SET path = new.path WHERE content_id = new.content_id AND path = old.path;
    INSERT INTO stale_originals VALUES (new.content_id, TRUE) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER originals_follow_new_pairs AFTER INSERT ON pairs
BEGIN
    INSERT INTO stale_originals SELECT value, EXISTS (SELECT 1 FROM labels WHERE a = new.a AND b = new.b)
    FROM (SELECT new.a AS value UNION SELECT new.b) WHERE TRUE ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER originals_follow_changed_pairs AFTER UPDATE OF distance, dhash_distance, extent ON pairs
BEGIN
    INSERT INTO stale_originals SELECT value, EXISTS (SELECT 1 FROM labels WHERE a = new.a AND b = new.b)
    FROM (SELECT new.a AS value UNION SELECT new.b) WHERE TRUE ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER originals_follow_lost_pairs AFTER DELETE ON pairs
BEGIN INSERT INTO stale_originals VALUES (old.a, FALSE), (old.b, FALSE) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER originals_follow_labels AFTER INSERT ON label_history
BEGIN INSERT INTO stale_originals VALUES (new.a, TRUE), (new.b, TRUE) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER originals_follow_new_keepers AFTER INSERT ON keepers
BEGIN INSERT INTO stale_originals VALUES (new.content_id, TRUE) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER originals_follow_lost_keepers AFTER DELETE ON keepers
BEGIN INSERT INTO stale_originals VALUES (old.content_id, TRUE) ON CONFLICT DO NOTHING; END;
