-- Among equally good copies, the keeper is the one in the folder with the lowest id.
CREATE TABLE preferred_folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE
) STRICT;

-- A merge is journalled as a clean-up with a `source`. Its `folder` is the one that was merged into, and each
-- file is its own keeper.
ALTER TABLE cleanups ADD COLUMN source BLOB;

-- A folder that a clean-up or merge emptied and removed, written before that, and deleted once it is back.
-- `parent_inode` tells the folder that it lay in from the empty mount point of an unplugged drive.
CREATE TABLE emptied_folders (
    path BLOB PRIMARY KEY,
    cleanup_id INTEGER NOT NULL REFERENCES cleanups,
    mode INTEGER NOT NULL,
    parent_inode INTEGER NOT NULL,
    was_library_folder INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A file manager's own file, such as `.DS_Store`, that went with an emptied folder and comes back with it.
-- `attributes` are Windows' flags, such as hidden.
CREATE TABLE emptied_litter (
    folder BLOB NOT NULL,
    name BLOB NOT NULL,
    mode INTEGER NOT NULL,
    attributes INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (folder, name)
) STRICT;

-- A folder that a merge made, which a restore removes again if it leaves it empty.
CREATE TABLE made_folders (
    path BLOB PRIMARY KEY
) STRICT, WITHOUT ROWID;
