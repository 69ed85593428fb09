-- Each image that a listing's table named, under its column, so that a later table replaces only the columns
-- that it has. `place` is the file, or the one that an address is downloaded to. `photo` is NULL until that
-- could be read. `listing_photos` follows from these rows. An empty `heading` stands for any photo column.
CREATE TABLE listing_images (
    id INTEGER PRIMARY KEY,
    listing INTEGER NOT NULL REFERENCES listings,
    heading TEXT NOT NULL,
    place BLOB NOT NULL,
    photo INTEGER REFERENCES contents
) STRICT;
CREATE INDEX listing_images_by_listing ON listing_images (listing);
CREATE INDEX listing_images_by_photo ON listing_images (photo);

INSERT INTO listing_images (listing, heading, place, photo)
SELECT listing, '', coalesce((SELECT min(path) FROM files WHERE content_id = photo), last_path), photo
FROM listing_photos JOIN contents ON contents.id = photo ORDER BY listing, position;
