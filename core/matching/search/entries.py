"""What the search index holds of a signature."""

from collections.abc import Sequence

import numpy as np

from twinsight.core.matching.align.hypotheses import PIECE
from twinsight.core.matching.search.segment import ENTRY, SPACES, as_words, runs
from twinsight.core.model.arrays import Array
from twinsight.core.signature.hashes import INFORMATIVE_BITS, VIDEO_SLOTS
from twinsight.core.signature.signature import SKETCH, TURNS, VIEW

# The `turn` of a photo's dHash. Those of a video's slots follow it.
_HASHED = len(TURNS)
# XOR with a slot's mask keeps distances within it, and parts it from the other slots.
_SLOT_MASKS = np.arange(1, VIDEO_SLOTS + 2, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
_MOST_PIECES = 256


def of(ids: Sequence[int], dhashes: Sequence[bytes], views: Sequence[bytes]) -> list[Array]:
    """The entries of each space, for contents with these stored hashes and views, in their order."""
    every = np.frombuffer(b"".join(views), VIEW)
    counts = np.array([len(each) for each in views], np.int64) // VIEW.itemsize
    slots = np.array([len(each) for each in dhashes], np.int64) // 8
    hash_owners, codes, turns = hashed(np.frombuffer(b"".join(dhashes), "<u8"), slots)
    owners = np.append(np.repeat(np.arange(len(ids), dtype=np.int32), counts), hash_owners)
    entries = np.zeros(len(owners), ENTRY)
    entries["code"], entries["turn"] = np.append(every["code"], codes), np.append(every["turn"], turns)
    entries["id"] = np.array(ids, np.uint32)[owners]
    for number in np.flatnonzero(counts >= 2 * PIECE).tolist():
        start = int(counts[:number].sum())
        entries["piece"][start : start + counts[number]] = pieces(every[start : start + counts[number]])
    spaces = space(entries["turn"])
    chosen = (np.flatnonzero(spaces == number) for number in range(SPACES))
    return [as_words(entries).take(each[np.argsort(owners[each], kind="stable")], axis=0) for each in chosen]


def hashed(hashes: Array, counts: Array) -> tuple[Array, Array, Array]:
    """For files with so many hashes each: the file, the code and the turn of each informative hash."""
    owners = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    slots = runs((counts > 1).astype(np.int64), counts)
    telling = np.bitwise_count(hashes) >= INFORMATIVE_BITS
    return (
        owners[telling],
        (hashes ^ _SLOT_MASKS[slots])[telling],
        (_HASHED + slots[telling]).astype(np.uint8),
    )


def space(turns: Array) -> Array:
    """Upright views have a space to themselves."""
    return (turns >= SKETCH).astype(np.uint8)


def pieces(views: Array) -> Array:
    """Which piece of its file each view is in. Views of each space are shared out evenly, in their order."""
    upright, numbers = views["turn"] < SKETCH, np.zeros(len(views), np.int64)
    if (count := min(int(upright.sum()) // PIECE, _MOST_PIECES)) > 1:
        for chosen in map(np.flatnonzero, (upright, ~upright)):
            numbers[chosen] = np.arange(len(chosen)) * count // max(1, len(chosen))
    return numbers


def piece_of(views: Array, piece: int) -> Array:
    return views if len(views) < 2 * PIECE else views[pieces(views) == piece]
