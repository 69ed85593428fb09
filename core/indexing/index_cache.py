"""A large library's search index, kept in the cache folder.

Each file is a segment with the signatures between two places in the order of searches. It is written once,
under a new name that says what it holds, so processes need no lock, and Windows never has to replace a file
that is mapped. One that is missing, damaged or of another library is made again from the library.
"""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from twinsight.core.library import forgetting, signatures
from twinsight.core.library.database import Library
from twinsight.core.matching.search import entries, segment
from twinsight.core.matching.search.segment import TABLES, FileSegment, SegmentError
from twinsight.core.media.cache import Cache, make_folder
from twinsight.core.model.arrays import Array
from twinsight.core.model.files import private_opener
from twinsight.core.signature.signature import VERSION, VIEW

# Raise this when the layout of a segment or its entries changes.
_FORMAT = 1
# Libraries whose index is kept. One that lost it builds it again.
_KEPT = 4
# Views that are sorted in memory at once.
_RUN = 1 << 20
# A segment with this many codes is never merged again, which bounds the time and the disk space of a merge.
_FULL = 1 << 25
# A segment is merged with all later ones when they reach this share of its size. Less would write each entry
# more often, and more would leave more files for every search to read.
_MERGE_SHARE = 1 / 4
# An unfinished file that nobody has written to for so long was left by a process that died.
_ABANDONED_SECONDS = 600
_NAME = re.compile(r"\w+-(\d{1,18})-(\d{1,18})-(\w+)-\w+")
# Files that this process has given up. Windows cannot delete one while any process has it mapped.
_discarded: set[Path] = set()


class Saved(NamedTuple):
    """It holds the signatures whose place is past `after`, up to `last`."""

    after: int
    last: int
    segment: FileSegment


def load(library: Library) -> list[Saved]:
    """The segments that hold the library's signatures from the first on, as far as they go without a gap."""
    chain: list[Saved] = []
    spans = [(span, path) for path in _files(library.path) if (span := _span(library, path))]
    for (after, last), path in sorted(spans, key=lambda each: (each[0][0], -each[0][1], each[1])):
        if after == end_of(chain) and path not in _discarded:
            try:
                chain.append(Saved(after, last, FileSegment.open(path)))
            except SegmentError:
                discard(path)
    return chain


def end_of(chain: Sequence[Saved]) -> int:
    return chain[-1].last if chain else 0


def extend(library: Library, least: int) -> None:
    """Save the signatures that no segment holds, but for a rest of fewer than `least` views.

    Raises OSError if the cache cannot be written.
    """
    chain = load(library)
    _sweep(library, chain)
    for block in signatures.searched_after(library, end_of(chain), _RUN * VIEW.itemsize):
        if sum(map(len, block.views + block.dhashes)) < least * VIEW.itemsize:
            break
        path = _new_path(library, end_of(chain), block.last)
        spaces = entries.of(block.ids, block.dhashes, block.views)
        _write(path, segment.built(spaces, path.name))
        chain.append(Saved(end_of(chain), block.last, FileSegment(path, TABLES * sum(map(len, spaces)))))
        del spaces  # Or else it would stay in memory beside the next.
        if _codes(growing := _growing(chain)) >= _FULL:
            _merge(library, chain, len(growing))
    growing = _growing(chain)
    for number, saved in enumerate(growing):
        if _codes(growing[number + 1 :]) >= _MERGE_SHARE * _codes([saved]):
            _merge(library, chain, len(growing) - number)
            break


def discard(path: Path) -> None:
    """A later sweep takes it, if it cannot be deleted now."""
    try:
        path.unlink(missing_ok=True)
    except OSError:
        _discarded.add(path)


def forget(library: Path) -> None:
    for path in _files(library):
        discard(path)


def _growing(chain: Sequence[Saved]) -> Sequence[Saved]:
    """Those after the last full one."""
    return chain[max((n + 1 for n, saved in enumerate(chain) if _codes([saved]) >= _FULL), default=0) :]


def _codes(chain: Sequence[Saved]) -> int:
    return sum(saved.segment.size for saved in chain) // TABLES


def _merge(library: Library, chain: list[Saved], count: int) -> None:
    """Replace the last so many with one."""
    if count < 2:
        return
    parts = chain[-count:]
    path = _new_path(library, parts[0].after, parts[-1].last)
    _write(path, segment.merged([part.segment for part in parts], path.name))
    chain[-count:] = [Saved(parts[0].after, parts[-1].last, FileSegment.open(path))]
    for part in parts:
        discard(part.segment.path)


def _write(path: Path, parts: Iterator[Array | bytes]) -> None:
    """Without a sync: the checksums show what a power cut has lost."""
    make_folder(path.parent)
    unfinished = path.with_suffix(".unfinished")
    try:
        with open(unfinished, "xb", opener=private_opener) as file:
            for part in parts:
                file.write(part if isinstance(part, bytes) else part.data)
        unfinished.rename(path)
    finally:
        discard(unfinished)


def _sweep(library: Library, chain: Sequence[Saved]) -> None:
    """Delete this library's files that are of no more use, and all of the libraries saved longest ago."""
    used, prefix = {saved.segment.path for saved in chain}, _prefix(library.path)
    written = _times(_folder().glob("*"))
    others = [path.name[: len(prefix)] for path in sorted(written, key=written.__getitem__, reverse=True)]
    kept = list(dict.fromkeys([prefix, *others]))[:_KEPT]
    for path in written.keys() - used:
        if path.suffix:
            useless = time.time() - written[path] > _ABANDONED_SECONDS
        elif path.name.startswith(prefix):
            span = _span(library, path)
            useless = not span or span[1] <= end_of(chain) or path in _discarded
        else:
            useless = path.name[: len(prefix)] not in kept
        if useless:
            discard(path)


def _times(paths: Iterable[Path]) -> dict[Path, float]:
    times = {}
    for path in paths:
        with suppress(OSError):
            times[path] = path.stat().st_mtime
    return times


def _span(library: Library, path: Path) -> tuple[int, int] | None:
    """The places that a file is between, if it is a segment of the library as it is now."""
    if not (named := _NAME.fullmatch(path.name)):
        return None
    after, last = int(named[1]), int(named[2])
    return (after, last) if after < last and named[3] == _stamp(library, last) else None


def _new_path(library: Library, after: int, last: int) -> Path:
    return _folder() / f"{_prefix(library.path)}-{after}-{last}-{_stamp(library, last)}-{os.urandom(4).hex()}"


def _stamp(library: Library, last: int) -> str:
    """A library that was replaced, or restored from a backup, has no such signature at the `last` place."""
    row = next(signatures.searched_after(library, last - 1, 1), None)
    return xxh3_64_hexdigest(repr((_FORMAT, VERSION, forgetting.rounds(library), row)).encode())


def _files(library: Path) -> list[Path]:
    with suppress(OSError):
        return list(_folder().glob(f"{_prefix(library)}*"))
    return []


def _prefix(library: Path) -> str:
    return xxh3_128_hexdigest(os.fsencode(library.resolve()))


def _folder() -> Path:
    return Cache.default("search").folder
