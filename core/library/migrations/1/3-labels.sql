-- One thing that a person did, and can undo as a whole. An undone step is abandoned, and can no
-- longer be redone, once another is taken.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    state TEXT NOT NULL DEFAULT 'done' CHECK (state IN ('done', 'undone', 'abandoned'))
) STRICT;
CREATE INDEX steps_by_state ON steps (state);

-- Every change of a label, only ever appended to. A NULL verdict clears the label. Undo and redo
-- append the label that they bring back, with its own reviewer and time; `written` is when the row was.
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
CREATE INDEX label_history_by_pair ON label_history (a, b);
CREATE INDEX label_history_by_step ON label_history (step_id);

CREATE TRIGGER label_history_is_never_changed BEFORE UPDATE ON label_history
BEGIN SELECT RAISE(ABORT, 'label history is only appended to'); END;
CREATE TRIGGER label_history_is_never_cut BEFORE DELETE ON label_history
BEGIN SELECT RAISE(ABORT, 'label history is only appended to'); END;

-- The latest row of each pair's history, kept by the trigger below.
CREATE TABLE labels (
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    history_id INTEGER NOT NULL REFERENCES label_history,
    PRIMARY KEY (a, b)
) STRICT, WITHOUT ROWID;
CREATE INDEX labels_by_b ON labels (b);

CREATE TRIGGER labels_follow_history AFTER INSERT ON label_history
BEGIN
    DELETE FROM labels WHERE a = new.a AND b = new.b;
    INSERT INTO labels SELECT new.a, new.b, new.verdict, new.id WHERE new.verdict IS NOT NULL;
END;
