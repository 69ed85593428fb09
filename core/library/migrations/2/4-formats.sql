-- More kinds of file can be read than when these were tried.
UPDATE problems SET size = NULL;

ALTER TABLE contents ADD COLUMN pages INTEGER NOT NULL DEFAULT 1;
