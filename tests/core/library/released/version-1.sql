PRAGMA application_id = 1417111918;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE cleanups (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    folder BLOB
) STRICT;
CREATE TABLE comparisons (
    a INTEGER NOT NULL REFERENCES contents,
    b INTEGER NOT NULL REFERENCES contents,
    likelihood REAL,
    PRIMARY KEY (a, b)
) STRICT, WITHOUT ROWID;
INSERT INTO "comparisons" VALUES(1,2,NULL);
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
INSERT INTO "contents" VALUES(1,'5ff71673857ebf66d35bdb8ae9805e2f','124c3d07a443f82a72cff108dac3439e',17812,X'2F6D656469612F622E6A7067','photo',320,240,'JPEG',NULL,NULL,0,0,NULL,NULL);
INSERT INTO "contents" VALUES(2,'c3f5a2e50ab9e5433061b5f0f86094b9','ce26651553ccb11d0ee127f3bb27458f',7790,X'2F6D656469612F632E6A7067','photo',320,240,'JPEG',NULL,NULL,0,0,NULL,NULL);
INSERT INTO "contents" VALUES(3,'2d47d0bd1b0a95702f40aaf243430891','96ceb42e07cb760c93c4c0ec00300df2',20693,X'2F6D656469612F636C69702E6D7034','video',320,240,'h264',1.0,12.0,0,0,NULL,NULL);
INSERT INTO "contents" VALUES(4,'e46c2580ccdcef2402a40515d62f80e4','3a4d9dc4c2c9ab5956863a932d43860f',17725,X'2F6D656469612F6F746865722E6A7067','photo',320,240,'JPEG',NULL,NULL,0,0,NULL,NULL);
CREATE TABLE exclusions (pattern TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE,
    content_id INTEGER NOT NULL REFERENCES contents,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    changed_ns INTEGER NOT NULL DEFAULT 0,
    inode INTEGER NOT NULL DEFAULT 0,
    offline INTEGER NOT NULL DEFAULT 0
, duplicate_of INTEGER REFERENCES files ON DELETE SET NULL) STRICT;
INSERT INTO "files" VALUES(1,X'2F6D656469612F622E6A7067',1,17812,1798881605029662744,1798881605029662744,2196075,0,2);
INSERT INTO "files" VALUES(2,X'2F6D656469612F632E6A7067',2,7790,1798881605038941335,1798881605038941335,2196082,0,NULL);
INSERT INTO "files" VALUES(3,X'2F6D656469612F636C69702E6D7034',3,20693,1798881605095241660,1798881605095241660,2196114,0,NULL);
INSERT INTO "files" VALUES(4,X'2F6D656469612F6F746865722E6A7067',4,17725,1798881605046711749,1798881605046711749,2196098,0,NULL);
INSERT INTO "files" VALUES(5,X'2F6D656469612F612E6A7067',4,17725,1798881605304941316,1798881605304941316,2196139,0,4);
CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE
) STRICT;
INSERT INTO "folders" VALUES(1,X'2F6D65646961');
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
CREATE TABLE keepers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id INTEGER NOT NULL UNIQUE REFERENCES contents,
    path BLOB NOT NULL
) STRICT;
INSERT INTO "keepers" VALUES(1,2,X'2F6D656469612F632E6A7067');
CREATE TABLE label_history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    step_id INTEGER NOT NULL REFERENCES steps,
    cause TEXT NOT NULL CHECK (cause IN ('verdict', 'undo', 'redo')),
    written TEXT NOT NULL,
    a INTEGER NOT NULL REFERENCES contents,
    b INTEGER NOT NULL REFERENCES contents,
    verdict TEXT CHECK (verdict IN ('duplicate', 'distinct', 'unsure')),
    reviewer TEXT,
    time TEXT,
    note TEXT,
    distance REAL,
    dhash_distance INTEGER,
    matcher_version INTEGER,
    CHECK (a <= b)
) STRICT;
INSERT INTO "label_history" VALUES(1,1,'verdict','2027-01-02T09:20:05+00:00',1,2,'duplicate','curator','2027-01-02T09:20:05+00:00','a note, with é',0.0,0,1);
INSERT INTO "label_history" VALUES(2,2,'verdict','2027-01-02T09:20:05+00:00',1,4,'distinct','curator','2027-01-02T09:20:05+00:00','',NULL,NULL,NULL);
INSERT INTO "label_history" VALUES(3,2,'undo','2027-01-02T09:20:05+00:00',1,4,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE labels (
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    history_id INTEGER NOT NULL REFERENCES label_history,
    PRIMARY KEY (a, b)
) STRICT, WITHOUT ROWID;
INSERT INTO "labels" VALUES(1,2,'duplicate',1);
CREATE TABLE mounts (path BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;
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
INSERT INTO "pairs" VALUES(1,1,2,'photo',0.0,0,'whole',1,'{"geometry":[1.0,0.0,0.0,0.0,1.0,0.0],"a":{"picture":[0.0,0.0,1.0,1.0],"shared":[0.0,0.0,1.0,1.0],"marked":0.0,"detail":1.0},"b":{"picture":[0.0,0.0,1.0,1.0],"shared":[0.0,0.0,1.0,1.0],"marked":0.0,"detail":1.0},"extent":"whole","segments":[],"moments":[],"sound":"none"}',NULL);
INSERT INTO "pairs" VALUES(2,4,4,'photo',0.0,0,'whole',1,'{"geometry":[1.0,0.0,0.0,0.0,1.0,0.0],"a":{"picture":[0.0,0.0,1.0,1.0],"shared":[0.0,0.0,1.0,1.0],"marked":0.0,"detail":1.0},"b":{"picture":[0.0,0.0,1.0,1.0],"shared":[0.0,0.0,1.0,1.0],"marked":0.0,"detail":1.0},"extent":"whole","segments":[],"moments":[],"sound":"none"}',NULL);
CREATE TABLE problems (
    path BLOB PRIMARY KEY,
    reason TEXT NOT NULL,
    size INTEGER,
    modified_ns INTEGER,
    changed_ns INTEGER
) STRICT, WITHOUT ROWID;
INSERT INTO "problems" VALUES(X'2F6D656469612F62726F6B656E2E6A7067','It holds text, such as a saved web page, and no photo or video.',6,1798881605098638156,1798881605098638156);
CREATE TABLE protected_folders (
    path BLOB PRIMARY KEY
) STRICT, WITHOUT ROWID;
CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "settings" VALUES('reviewer','curator');
INSERT INTO "settings" VALUES('video.distance',12.5);
INSERT INTO "settings" VALUES('video.measure','distance');
INSERT INTO "settings" VALUES('video.originals_follow','["distance", 12.5, 12.5]');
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
CREATE TABLE signature_views (
    content_id INTEGER PRIMARY KEY REFERENCES contents,
    views BLOB NOT NULL
) STRICT;
INSERT INTO "signature_views" VALUES(1,X'');
INSERT INTO "signature_views" VALUES(2,X'');
INSERT INTO "signature_views" VALUES(3,X'');
INSERT INTO "signature_views" VALUES(4,X'');
CREATE TABLE signatures (
    content_id INTEGER PRIMARY KEY REFERENCES contents,
    version INTEGER NOT NULL,
    searched INTEGER NOT NULL,
    dhashes BLOB NOT NULL,
    phash BLOB,
    picture BLOB NOT NULL
) STRICT;
INSERT INTO "signatures" VALUES(1,1,1,X'23219D8D1F0B8B9C',X'3843E14A4FB34E97',X'00000000000000000000000000000000000000000000F03F000000000000F03F');
INSERT INTO "signatures" VALUES(2,1,1,X'23219D8D1F0B8B9C',X'3843E14A4FB34E97',X'00000000000000000000000000000000000000000000F03F000000000000F03F');
INSERT INTO "signatures" VALUES(3,1,1,X'B919069EBCF4FE3C3013051E58DCFC7C72330D1858C8FC7865261B6CCCC9F8F8E5671B68ECC9F8F0CBCF36F0E6A6F0E0CBDF34F0C6A6E0E1CBDF34F0C6A6E0E1',NULL,X'00000000000000000000000000000000000000000000F03F000000000000F03F');
INSERT INTO "signatures" VALUES(4,1,1,X'C50B0B0F1C18C0B8',X'9C11E38FE371638C',X'00000000000000000000000000000000000000000000F03F000000000000F03F');
CREATE TABLE stale_originals (
    content_id INTEGER NOT NULL,
    around INTEGER NOT NULL,
    PRIMARY KEY (content_id, around)
) STRICT, WITHOUT ROWID;
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    state TEXT NOT NULL DEFAULT 'done' CHECK (state IN ('done', 'undone', 'abandoned'))
) STRICT;
INSERT INTO "steps" VALUES(1,'done');
INSERT INTO "steps" VALUES(2,'undone');
CREATE TABLE video_signatures (
    video_id INTEGER PRIMARY KEY REFERENCES contents,
    h0 INTEGER NOT NULL, h1 INTEGER NOT NULL, h2 INTEGER NOT NULL, h3 INTEGER NOT NULL,
    h4 INTEGER NOT NULL, h5 INTEGER NOT NULL, h6 INTEGER NOT NULL, h7 INTEGER NOT NULL,
    band0 INTEGER NOT NULL, band1 INTEGER NOT NULL, band2 INTEGER NOT NULL, band3 INTEGER NOT NULL
) STRICT;
INSERT INTO "video_signatures" VALUES(3,4395219377302411705,9006315625853031216,8718063259368633202,-506433078254950811,-1082893693186512923,-2238105504000323637,-2170551647028846645,-2170551647028846645,6585,40454,62652,15614);
CREATE INDEX contents_by_fingerprint ON contents (fingerprint);
CREATE INDEX contents_by_size ON contents (size);
CREATE INDEX files_by_content ON files (content_id);
CREATE INDEX files_by_inode ON files (inode);
CREATE INDEX files_offline ON files (content_id) WHERE offline;
CREATE TRIGGER contents_remember_their_last_path AFTER DELETE ON files
BEGIN UPDATE contents SET last_path = old.path WHERE id = old.content_id; END;
CREATE INDEX pairs_by_b ON pairs (b);
CREATE INDEX pairs_by_distance ON pairs (kind, distance);
CREATE INDEX pairs_by_dhash_distance ON pairs (kind, dhash_distance);
CREATE INDEX signatures_by_version ON signatures (version);
CREATE INDEX signatures_to_search ON signatures (content_id) WHERE NOT searched;
CREATE INDEX video_signatures_by_band0 ON video_signatures (band0);
CREATE INDEX video_signatures_by_band1 ON video_signatures (band1);
CREATE INDEX video_signatures_by_band2 ON video_signatures (band2);
CREATE INDEX video_signatures_by_band3 ON video_signatures (band3);
CREATE INDEX comparisons_waiting ON comparisons (likelihood) WHERE likelihood IS NOT NULL;
CREATE INDEX pairs_by_matcher_version ON pairs (matcher_version);
CREATE INDEX steps_by_state ON steps (state);
CREATE INDEX label_history_by_pair ON label_history (a, b);
CREATE INDEX label_history_by_step ON label_history (step_id);
CREATE TRIGGER label_history_is_never_changed BEFORE UPDATE ON label_history
BEGIN SELECT RAISE(ABORT, 'label history is only appended to'); END;
CREATE TRIGGER label_history_is_never_cut BEFORE DELETE ON label_history
BEGIN SELECT RAISE(ABORT, 'label history is only appended to'); END;
CREATE INDEX labels_by_b ON labels (b);
CREATE TRIGGER labels_follow_history AFTER INSERT ON label_history
BEGIN
    DELETE FROM labels WHERE a = new.a AND b = new.b;
    INSERT INTO labels SELECT new.a, new.b, new.verdict, new.id WHERE new.verdict IS NOT NULL;
END;
CREATE INDEX journal_by_unit ON journal (cleanup_id, unit);
CREATE INDEX journal_unfinished ON journal (state) WHERE state IN ('moving', 'restoring');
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
CREATE INDEX files_by_original ON files (duplicate_of) WHERE duplicate_of IS NOT NULL;
CREATE VIEW duplicates (id, path, duplicate_of, duplicate_of_path, content_id) AS
SELECT file.id, CAST(file.path AS TEXT), file.duplicate_of, CAST(original.path AS TEXT), file.content_id
FROM files file LEFT JOIN files original ON original.id = file.duplicate_of;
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('contents',4);
INSERT INTO "sqlite_sequence" VALUES('files',5);
INSERT INTO "sqlite_sequence" VALUES('steps',2);
INSERT INTO "sqlite_sequence" VALUES('label_history',3);
INSERT INTO "sqlite_sequence" VALUES('keepers',1);
COMMIT;
