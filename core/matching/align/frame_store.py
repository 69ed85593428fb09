"""A video's small frames during one comparison: those kept from signing, and more where asked for."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from twinsight.core.matching.align.canvas import Layout
from twinsight.core.matching.align.pixels import small_photo
from twinsight.core.matching.filters import grey
from twinsight.core.matching.subject import Subject
from twinsight.core.media.cache import Cache
from twinsight.core.media.footage import KEPT_ON_THE_WAY, SPACING, Footage, reads_through, sample, stretch
from twinsight.core.media.frames import Frame, Pixels
from twinsight.core.media.video import open_video
from twinsight.core.model.files import Kind
from twinsight.core.signature.hashes import slot_times
from twinsight.core.signature.views import picture_at

# Frames are decoded and cached in tiles of this length. Shorter ones decode less, and make more files.
_TILE_SECONDS = 1.0
# Samples further apart than this leave a gap.
_DENSE_SECONDS = 0.45


class FrameStore:
    """It never shows what other comparisons asked for, so that a result depends on its two files alone."""

    def __init__(self, subject: Subject, at: float = 0.0) -> None:
        """Its layout is the one `at` that time. A photo is a store of one frame."""
        self.subject = subject
        self.duration = subject.facts.duration or 0.0
        footage = _signed_footage(subject)
        self.times = footage.times
        self._frames: Pixels | list[Pixels] = footage.frames
        self.layout = Layout(
            footage.frames.shape[2], footage.frames.shape[1], picture_at(subject.signature, at)
        )
        self.complete = reads_through(subject.facts)
        self._fetched: set[int] = set()

    def frames(self, indices: Iterable[int] | None = None) -> Pixels:
        if indices is None:
            return np.asarray(self._frames)
        return np.array([self._frames[index] for index in indices])

    def nearest(self, times: Pixels) -> Pixels:
        return nearest(self.times, times)

    def fill(self, spans: Iterable[tuple[float, float]]) -> None:
        """Close the gaps in these spans of time."""
        if self.complete:
            return
        tiles = {
            tile
            for start, end in spans
            for tile in range(
                max(0, int(start / _TILE_SECONDS)), math.ceil(min(end, self.duration) / _TILE_SECONDS)
            )
        }
        wanted = sorted(tile for tile in tiles - self._fetched if not self._is_dense(tile))
        self._fetched |= tiles
        if wanted:
            known = dict(zip(self.times.tolist(), self._frames, strict=True))
            merged = sorted((dict(self._tiles(wanted)) | known).items(), key=lambda item: item[0])
            self.times, self._frames = np.array([time for time, _ in merged]), [frame for _, frame in merged]

    def _is_dense(self, tile: int) -> bool:
        start, end = tile * _TILE_SECONDS, min((tile + 1) * _TILE_SECONDS, self.duration)
        inside = self.times[(self.times >= start) & (self.times < end)]
        return bool(np.diff([start, *inside, end]).max() <= _DENSE_SECONDS)

    def _tiles(self, wanted: list[int]) -> list[Frame]:
        cache, key = Cache.default(), self.subject.key
        tiles = {tile: Footage.from_bytes(data) for tile in wanted if (data := cache.read(f"{key}:{tile}"))}
        missing = [tile for tile in wanted if tile not in tiles]
        if missing:
            with open_video(self.subject.source(), self.subject.decoder, draft=True) as video:
                while missing:
                    first = last = missing.pop(0)
                    while (
                        missing
                        and video.grabber.keyframe_time(missing[0] * _TILE_SECONDS)
                        <= (last + 1) * _TILE_SECONDS
                    ):
                        last = missing.pop(0)
                    end = (last + 1) * _TILE_SECONDS - SPACING  # The last frame that a tile keeps.
                    frames = stretch(video, first * _TILE_SECONDS, end, hurried=True)
                    run = Footage.of(f for f in frames if f.time >= first * _TILE_SECONDS - KEPT_ON_THE_WAY)
                    for tile in range(
                        min([first, *np.ceil(run.times[:1] / _TILE_SECONDS).astype(int)]), last + 1
                    ):
                        inside = run.times // _TILE_SECONDS == tile
                        tiles[tile] = Footage(run.times[inside], run.frames[inside])
                        cache.write(f"{key}:{tile}", tiles[tile].to_bytes())
        return [frame for tile in wanted for frame in tiles[tile]]


def nearest(known: Pixels, times: Pixels) -> Pixels:
    """For each time, the index of the closest in a sorted array."""
    indices: Pixels = np.searchsorted((known[1:] + known[:-1]) / 2, times)
    return indices


@lru_cache(maxsize=12)
def _signed_footage(subject: Subject) -> Footage:
    if subject.facts.kind is Kind.PHOTO:
        return Footage.of([Frame(0.0, grey(small_photo(subject)))])
    if data := Cache.default().read(subject.key):
        return Footage.from_bytes(data)
    with open_video(subject.source(), subject.decoder, draft=True) as video:
        footage, _ = sample(video, slot_times(video.facts.duration or 0.0))
    Cache.default().write(subject.key, footage.to_bytes())
    return footage
