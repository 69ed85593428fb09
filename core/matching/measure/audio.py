"""Comparing the sound of two videos."""

from functools import lru_cache

import cv2
import numpy as np

from twinsight.core.matching.subject import Subject
from twinsight.core.media.cache import Cache
from twinsight.core.media.frames import Pixels
from twinsight.core.media.sound import BANDS, STEPS_A_SECOND, loudness
from twinsight.core.model.alignment import Segment, Sound

# Sound is decoded and cached in tiles of this length, and at most this much of a segment is compared.
_TILE_SECONDS = 30
_COMPARED_SECONDS = 20.0
_SILENT_DECIBELS = -75
# What is this much quieter than the loudest is lost at a low bit rate.
_AUDIBLE_DECIBELS = 45
# How far sound may lag the picture.
_LAG_SECONDS = 0.6
# Where the pictures stand still they give no offset, so this much of the other's sound is searched.
_SEARCHED_SECONDS = 60.0
# The same sound correlates above 0.7 even at a low bit rate, and other music below 0.3.
_SAME = 0.45


def compare_sound(a: Subject, b: Subject, segment: Segment, still: bool) -> Sound:
    seconds = min(segment.a_end - segment.a_start, _COMPARED_SECONDS)
    lag = _SEARCHED_SECONDS if still else _LAG_SECONDS
    ours = _heard(a, segment.a_start, segment.a_start + seconds)
    start = max(0.0, segment.b_start - lag)
    theirs = _heard(b, start, segment.b_time(segment.a_start + seconds) + lag)
    if ours is None or theirs is None:
        return Sound.ONLY_A if ours is not None else Sound.NONE if theirs is None else Sound.ONLY_B
    paced = cv2.resize(
        theirs, (BANDS, max(1, round(len(theirs) * segment.speed))), interpolation=cv2.INTER_LINEAR
    )
    slack = len(ours) // 2 if still else round(_LAG_SECONDS * STEPS_A_SECOND)
    searched = np.pad(_changes(paced), ((slack, slack + max(0, len(ours) - len(paced))), (0, 0)))
    similarity = cv2.matchTemplate(searched, _changes(ours), cv2.TM_CCORR_NORMED)
    # A steady hum or tone has no changes to compare, but its pitch tells.
    steady = max(ours.std(0).max(), theirs.std(0).max()) < 3 and np.ptp(ours.mean(0) - theirs.mean(0)) < 6
    return Sound.SAME if steady or np.nan_to_num(similarity).max() >= _SAME else Sound.DIFFERENT


def _heard(subject: Subject, start: float, end: float) -> Pixels | None:
    """None for silence."""
    if not subject.facts.has_sound:
        return None
    first, last = int(start // _TILE_SECONDS), int(min(end, subject.facts.duration or end) // _TILE_SECONDS)
    tiles = np.concatenate([_tile(subject, tile) for tile in range(first, max(first, last) + 1)])
    begin, stop = (round((time - first * _TILE_SECONDS) * STEPS_A_SECOND) for time in (start, end))
    heard = tiles[begin:stop]
    if not len(heard) or heard.max() < _SILENT_DECIBELS:
        return None
    audible: Pixels = np.maximum(heard, heard.max() - _AUDIBLE_DECIBELS)
    return audible


def _changes(levels: Pixels) -> Pixels:
    changes: Pixels = cv2.blur(levels, (1, 3)) - cv2.blur(levels, (1, STEPS_A_SECOND))
    return changes


@lru_cache(maxsize=64)
def _tile(subject: Subject, tile: int) -> Pixels:
    key = f"{subject.key}:sound:{tile}"
    if data := Cache.default().read(key):
        return np.frombuffer(data, np.float32).reshape(-1, BANDS)
    levels = loudness(subject.source(), tile * _TILE_SECONDS, _TILE_SECONDS)
    Cache.default().write(key, levels.tobytes())
    return levels
