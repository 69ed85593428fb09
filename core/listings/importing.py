"""Importing a table of listings, from its rows to each one's original."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from twinsight.core.indexing import scanning
from twinsight.core.jobs.progress import Job
from twinsight.core.library import files, listings, lookup, problems, settings
from twinsight.core.library.database import Library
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
    """`absent` are the key fields that none of these listings has."""

    outcomes: list[Outcome]
    failed_photos: int = 0
    absent: tuple[str, ...] = ()

    def describe(self) -> list[str]:
        found = {why: sum(outcome.matched_by is why for outcome in self.outcomes) for why in MatchedBy}
        ways = ", ".join(f"{count:,} by {why}" for why, count in found.items() if count)
        lines = [f"Listings: {len(self.outcomes):,}. Duplicates: {ways or 'none'}."]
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
    job: Job | None = None,
    scan: Scan = scanning.scan,
) -> Result:
    """Add or update a table's listings. With no table, answer for all that the library has.

    `key` names the key's fields from now on, with commas between. No listing is saved unless all are.
    """
    names = key_fields(library) if key is None else [n for n in reading.COLUMNS.names(key.split(",")) if n]
    if not names:
        raise TwinsightError(f"Name at least one field for the key, as in {','.join(DEFAULT_KEY_FIELDS)}.")
    entries = reading.read(table, encoding) if table else []
    images = list(dict.fromkeys(image for entry in entries for image in entry.images))
    photos = _index(library, images, allow_private, job or Job(), scan) if images else {}
    with library.transaction():
        settings.write(library, _KEY_SETTING, ",".join(names))
        ids = [
            listings.save(library, e.source, e.id, e.fields, [photos[i] for i in e.images if i in photos])
            for e in entries
        ]
    every = linking.relink(library, names)
    answers, asked = originals.outcomes(library, every), ids if table else list(every)
    absent = tuple(name for name in names if asked and not any(name in every[n].fields for n in asked))
    return Result([answers[n] for n in asked], len(images) - len(photos), absent)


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
        if not p.is_file()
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
    return next((f.content_id for f in linked if f.path.exists() and path.samefile(f.path)), None)
