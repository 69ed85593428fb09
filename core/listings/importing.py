"""Importing a table of listings, from its rows to each one's original."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from twinsight.core.indexing import scanning
from twinsight.core.jobs.progress import Job
from twinsight.core.library import contents, files, listings, lookup, problems, settings
from twinsight.core.library.database import Library
from twinsight.core.library.listings import Image
from twinsight.core.listings import downloading, linking, originals, reading
from twinsight.core.listings.originals import Outcome
from twinsight.core.media import identity
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Kind
from twinsight.core.model.listings import DEFAULT_KEY_FIELDS, MatchedBy

_KEY_SETTING = "listings.key"
Scan = Callable[[Library, Sequence[Path], Job], object]


@dataclass(frozen=True)
class Result:
    """`absent` are the key fields that none of these listings has.

    `photo_columns` is None if no table was read. `addresses` are its other columns that hold addresses.
    """

    outcomes: list[Outcome]
    failed_photos: int = 0
    absent: tuple[str, ...] = ()
    photo_columns: tuple[str, ...] | None = None
    addresses: tuple[str, ...] = ()

    def describe(self) -> list[str]:
        found = {why: sum(outcome.matched_by is why for outcome in self.outcomes) for why in MatchedBy}
        ways = ", ".join(f"{count:,} by {why}" for why, count in found.items() if count)
        lines = [f"Listings: {len(self.outcomes):,}. Duplicates: {ways or 'none'}."]
        if self.photo_columns is not None:
            lines.append(f"Photo columns: {', '.join(self.photo_columns) or 'none'}.")
        if self.addresses:
            lines.append(
                f"Not taken for photos: {', '.join(self.addresses)}. If wrong, name the photo columns."
            )
        if self.failed_photos:
            lines.append(
                f"Photos that could not be had: {self.failed_photos:,}. They are listed under Problems."
            )
        if self.absent:
            lines.append(f"No listing has {' or '.join(self.absent)}, so none can match by its fields.")
        return lines


def key_fields(library: Library) -> list[str]:
    return settings.read(library, _KEY_SETTING, ",".join(DEFAULT_KEY_FIELDS)).split(",")


def photo_folder(library: Library) -> Path:
    return library.path.resolve().with_name(f"{library.path.name}.photos")


def run(
    library: Library,
    table: Path | None,
    key: str | None = None,
    allow_private: bool = False,
    encoding: str = "utf-8",
    photos: str | None = None,
    job: Job | None = None,
    scan: Scan = scanning.scan,
) -> Result:
    """Add or update a table's listings. With no table, answer for all that the library has.

    `key` names the key's fields from now on, and `photos` the table's photo columns, with commas between.
    No listing is saved unless all are.
    """
    job = job or Job()
    names = key_fields(library) if key is None else _names(key)
    if not names:
        raise TwinsightError(f"Name at least one field for the key, as in {','.join(DEFAULT_KEY_FIELDS)}.")
    asked, result = None, Result([])
    if table:
        with reading.read(table, encoding, names, None if photos is None else _names(photos), job) as rows:
            images = list(dict.fromkeys(i for row in rows for cell in row.images.values() for i in cell))
            found = _index(library, images, allow_private, job, scan) if images else {}
            asked = _save(library, rows, found)
            result = Result([], len(images) - len(found), (), (*rows.photo_columns,), (*rows.addresses,))
    _take_returned(library, job, scan)
    settings.write(library, _KEY_SETTING, ",".join(names))
    every = linking.relink(library, names)
    answers, asked = originals.outcomes(library, every), every.keys() if asked is None else asked
    absent = tuple(name for name in names if asked and not any(name in every[n].fields for n in asked))
    return replace(result, outcomes=[answers[n] for n in asked], absent=absent)


def _names(text: str) -> list[str]:
    return list(
        dict.fromkeys(name for part in text.split(",") for name in reading.COLUMNS.names([part]) if name)
    )


def _save(library: Library, rows: reading.Table, photos: Mapping[str | Path, int]) -> Collection[int]:
    """A row replaces the columns that it has. A further row of the same listing adds to it."""
    folder = photo_folder(library)
    saved: dict[int, None] = {}
    with library.transaction():
        for row in rows:
            is_further = listings.find(library, row.source, row.id) in saved
            given = {name: text for name, text in row.fields.items() if text or not is_further}
            listing = listings.save(library, row.source, row.id, given)
            saved[listing] = None
            earlier = listings.images(library, listing)
            replaced = () if is_further else {*row.fields, *[""] * bool(row.images)}
            images = [image for image in earlier if image.heading not in replaced]
            for heading, cell in row.images.items():
                for image in cell:
                    place = downloading.cached_path(folder, image) if isinstance(image, str) else image
                    photo = photos.get(image) or _read_before(library, place, earlier)
                    images.append(Image(heading, place, photo))
            if images != earlier:
                listings.set_images(library, listing, images)
    return saved


def _read_before(library: Library, place: Path, earlier: Sequence[Image]) -> int | None:
    """What a file held while it could be reached, be it the table or the photo's drive that has moved."""
    if os.path.exists(place):
        return None
    if file := files.at(library, place):
        return file.content_id if contents.kind_of(library, file.content_id) is Kind.PHOTO else None
    namesakes = [image for image in earlier if image.photo and image.place.name == place.name]
    return min(namesakes, key=lambda image: image.place != place).photo if namesakes else None


def _take_returned(library: Library, job: Job, scan: Scan) -> None:
    """Read the photos that were out of reach before, and are here now. Nothing is downloaded."""
    back = [(listing, place) for listing, place in listings.awaited(library) if os.path.isfile(place)]
    photos = _index(library, list({place: None for _, place in back}), False, job, scan) if back else {}
    with library.transaction():
        for listing in {listing for listing, place in back if place in photos}:
            images = [
                i._replace(photo=photos.get(i.place, i.photo)) for i in listings.images(library, listing)
            ]
            listings.set_images(library, listing, images)


def _index(
    library: Library, images: Sequence[str | Path], allow_private: bool, job: Job, scan: Scan
) -> dict[str | Path, int]:
    """Fetch and scan the images, and return the content of each that is a photo. The others are Problems."""
    folder, urls = photo_folder(library), [image for image in images if isinstance(image, str)]
    failed: dict[str | Path, str] = dict(downloading.download(urls, folder, allow_private, job).items())
    paths = {
        i: downloading.cached_path(folder, i) if isinstance(i, str) else i for i in images if i not in failed
    }
    failed |= {
        image: "A listing names it, but there is no such file."
        for image, p in paths.items()
        if not os.path.isfile(p)
    }
    paths = {image: path for image, path in paths.items() if image not in failed}
    scan(library, list(paths.values()), job)

    found = {image: _content_at(library, path) for image, path in paths.items()}
    kinds = lookup.kinds(library, filter(None, found.values()))
    photos = {image: n for image, n in found.items() if n and kinds[n] is Kind.PHOTO}
    # What a site sent in place of a photo is not kept, so that the next import asks again.
    useless = {url: paths[url] for url in urls if url in paths and url not in photos}
    for path in useless.values():
        path.unlink(missing_ok=True)
    failed |= dict.fromkeys(useless, "What was downloaded is not a photo.")
    with library.transaction():
        files.forget(library, map(str, useless.values()))
        problems.clear(library, *useless.values(), *(url for url in urls if url in photos))
        for image, reason in failed.items():
            problems.save(library, image, reason)
    return photos


def _content_at(library: Library, path: Path) -> int | None:
    """Links to one file share a row, which has only one of their paths."""
    if file := files.at(library, path):
        return file.content_id
    status = path.stat()
    linked = files.by_inode(library, identity.inode_of(status), status.st_size)
    return next(
        (f.content_id for f in linked if f.path.exists() and identity.is_same_file(path, f.path)), None
    )
