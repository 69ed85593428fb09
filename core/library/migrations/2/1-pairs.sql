DROP TRIGGER pairs_leave_with_their_files;
DROP TRIGGER pairs_return_with_their_files;
DROP TRIGGER originals_follow_new_files;
DROP TRIGGER originals_follow_lost_files;
DROP TRIGGER originals_follow_moved_keepers;
DROP TRIGGER originals_follow_labels;
DROP TRIGGER originals_follow_new_keepers;
DROP TRIGGER originals_follow_lost_keepers;
DROP VIEW pairs_without_files;
ALTER TABLE pairs RENAME TO old_pairs;

-- Every two contents that were ever worth comparing. Byte-identical copies are the pair of a content with
-- itself. `evidence` depends on the two files alone; `distance` and `relation` are scored from it and the
-- library's templates, and are NULL until then.
--
--   state      listed  means
--   proposed   no      a scan's search met them, and they wait to be compared, the highest `likelihood` first
--   requested  yes     an imported label or a wider dHash search named them, and they wait likewise
--   compared   yes
--   dismissed  no      they have nothing in common, or other pairs already connect them in a large group
--
-- A pair without a label is `shelved`, and not listed, while one of its files is gone.
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY,
    a INTEGER NOT NULL REFERENCES contents,
    b INTEGER NOT NULL REFERENCES contents,
    kind TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'compared' CHECK (state IN ('proposed', 'requested', 'compared', 'dismissed')),
    shelved INTEGER NOT NULL DEFAULT FALSE,
    likelihood REAL,
    distance REAL,
    relation TEXT,
    dhash_distance INTEGER,
    extent TEXT,
    matcher_version INTEGER NOT NULL DEFAULT 0,
    alignment TEXT,
    evidence BLOB,
    UNIQUE (a, b),
    CHECK (a <= b),
    CHECK ((state = 'compared') = (distance IS NOT NULL))
) STRICT;

INSERT OR IGNORE INTO pairs
    (a, b, kind, state, shelved, distance, relation, dhash_distance, extent, matcher_version, alignment, evidence)
SELECT a, b, kind, iif(matcher_version, 'compared', 'requested'), shelved, iif(matcher_version, distance, NULL),
    iif(a = b, 'identical', NULL), dhash_distance, extent, matcher_version, alignment, evidence
FROM (SELECT *, FALSE AS shelved FROM old_pairs UNION ALL SELECT NULL, *, TRUE FROM shelved_pairs);

INSERT OR IGNORE INTO pairs (a, b, kind, state, likelihood)
SELECT a, b, iif(one.kind = other.kind, one.kind, 'photo'), iif(likelihood IS NULL, 'dismissed', 'proposed'), likelihood
FROM comparisons JOIN contents one ON one.id = a JOIN contents other ON other.id = b;

-- What has to be worked out again for a content, noted in the transaction that made it so: the `scores` of
-- its pairs, its `original`, or its `rank` among originals, which concerns the files that match it too.
CREATE TABLE stale (
    what TEXT NOT NULL,
    content_id INTEGER NOT NULL,
    PRIMARY KEY (what, content_id)
) STRICT, WITHOUT ROWID;

INSERT INTO stale
SELECT 'scores', content_id FROM unscored
UNION SELECT iif(around, 'rank', 'original'), content_id FROM stale_originals
UNION SELECT 'original', content_id FROM files WHERE duplicate_of IS NOT NULL;

DROP TABLE old_pairs;
DROP TABLE shelved_pairs;
DROP TABLE comparisons;
DROP TABLE unscored;
DROP TABLE stale_originals;

-- The pairs that people see. The two indexes repeat its condition, so that queries of the view use them.
CREATE VIEW listed_pairs AS SELECT * FROM pairs WHERE state IN ('requested', 'compared') AND NOT shelved;
CREATE INDEX pairs_by_distance ON pairs (kind, distance) WHERE state IN ('requested', 'compared') AND NOT shelved;
CREATE INDEX pairs_by_dhash_distance ON pairs (kind, dhash_distance)
WHERE state IN ('requested', 'compared') AND NOT shelved;
-- The same rows, for reading most of them: the table's own order is three times quicker than those indexes.
CREATE VIEW listed_pairs_in_bulk AS SELECT * FROM pairs WHERE +state IN ('requested', 'compared') AND NOT shelved;
CREATE INDEX pairs_by_b ON pairs (b);
CREATE INDEX pairs_by_matcher_version ON pairs (matcher_version);

-- SQLite has no procedures. Inserting into this view stands for one: "a file of this content came or went".
CREATE VIEW file_came_or_went (content_id) AS SELECT NULL WHERE FALSE;
CREATE TRIGGER pairs_follow_files INSTEAD OF INSERT ON file_came_or_went
BEGIN
    UPDATE pairs SET shelved = NOT shelved WHERE (a = new.content_id OR b = new.content_id) AND shelved = (
        EXISTS (SELECT 1 FROM labels WHERE labels.a = pairs.a AND labels.b = pairs.b)
        OR EXISTS (
            SELECT 1 FROM files one, files other
            WHERE one.content_id = pairs.a AND other.content_id = pairs.b AND one.id != other.id
        )
    );
    INSERT INTO stale VALUES ('rank', new.content_id) ON CONFLICT DO NOTHING;
    -- Its partners are concerned when it was the content's first file, or its last.
    INSERT INTO stale SELECT what, partner
    FROM (SELECT 'scores' AS what UNION SELECT 'original'), (
        SELECT a + b - new.content_id AS partner FROM pairs
        WHERE (a = new.content_id OR b = new.content_id) AND state IN ('requested', 'compared')
    )
    WHERE NOT EXISTS (SELECT 1 FROM files WHERE content_id = new.content_id LIMIT 1 OFFSET 1)
    ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER file_came AFTER INSERT ON files
WHEN EXISTS (SELECT 1 FROM files WHERE content_id = new.content_id AND id != new.id)
    OR EXISTS (SELECT 1 FROM pairs WHERE a = new.content_id OR b = new.content_id)
    OR EXISTS (SELECT 1 FROM labels WHERE a = new.content_id OR b = new.content_id)
BEGIN INSERT INTO file_came_or_went VALUES (new.content_id); END;

CREATE TRIGGER file_went AFTER DELETE ON files
BEGIN INSERT INTO file_came_or_went VALUES (old.content_id); END;

CREATE TRIGGER label_changed AFTER INSERT ON label_history
BEGIN
    UPDATE pairs SET shelved = FALSE WHERE a = new.a AND b = new.b AND shelved AND new.verdict IS NOT NULL;
    INSERT INTO stale VALUES ('rank', new.a), ('rank', new.b) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER keeper_chosen AFTER INSERT ON keepers
BEGIN INSERT INTO stale VALUES ('rank', new.content_id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER keeper_dropped AFTER DELETE ON keepers
BEGIN INSERT INTO stale VALUES ('rank', old.content_id) ON CONFLICT DO NOTHING; END;

CREATE TRIGGER keeper_moved AFTER UPDATE OF path ON files
WHEN EXISTS (SELECT 1 FROM keepers WHERE content_id = new.content_id)
BEGIN
    UPDATE keepers SET path = new.path WHERE content_id = new.content_id AND path = old.path;
    INSERT INTO stale VALUES ('rank', new.content_id) ON CONFLICT DO NOTHING;
END;
