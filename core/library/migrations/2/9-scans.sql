-- How many files of each extension a scan passed over in a folder, its subfolders aside.
CREATE TABLE left_out (
    path BLOB NOT NULL,
    extension TEXT NOT NULL,
    files INTEGER NOT NULL,
    PRIMARY KEY (path, extension)
) STRICT, WITHOUT ROWID;

-- Forgetting a removed folder deletes contents, and each deletion looks for rows that refer to it.
CREATE INDEX label_history_by_b ON label_history (b);
CREATE INDEX journal_by_content ON journal (content_id);
CREATE INDEX journal_by_any_keeper ON journal (keeper_id);
CREATE INDEX findings_by_b ON findings (b);
CREATE INDEX overrides_by_keeper ON overrides (keeper_id);
