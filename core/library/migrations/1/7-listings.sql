-- A listing is a content of kind 'listing' that no file holds, so its pairs and labels are ordinary ones.
-- `fields` is a JSON object. `key` is the SHA-256 of the chosen fields, or NULL if one is missing.
CREATE TABLE listings (
    content_id INTEGER PRIMARY KEY REFERENCES contents,
    source TEXT NOT NULL,
    id TEXT NOT NULL,
    fields TEXT NOT NULL,
    key TEXT
) STRICT;

-- The photos that could be read. A `stock` one is shared by many different listings, and is no evidence.
CREATE TABLE listing_photos (
    listing INTEGER NOT NULL REFERENCES listings,
    photo INTEGER NOT NULL REFERENCES contents,
    position INTEGER NOT NULL,
    stock INTEGER NOT NULL DEFAULT FALSE,
    PRIMARY KEY (listing, photo)
) STRICT, WITHOUT ROWID;
CREATE INDEX listing_photos_by_photo ON listing_photos (photo);
