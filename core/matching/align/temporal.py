"""Lining two videos up in time, from how alike each frame of one is to each of the other."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from twinsight.core.matching.align.frame_store import nearest
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Segment

# One file may play up to twice as fast as the other: a copy at 1.5x against one at 0.75x.
_FASTEST = 2.05
# Two samples this close to the line show the same moment.
COINCIDENT = 0.2
# Frames less alike than this show different scenes.
_SAME_SCENE = 0.35
# A row's best match stands out when it beats its median by well over this. In a still scene none does.
_STANDS_OUT = 0.02
_SCENE_SAMPLES = 4
_MOST_ROWS = 64
_MOST_PEAKS = 24
# A segment goes on across a disagreement this short, such as a flash or a dropped frame.
_BRIDGED_SECONDS = 1.5


class Line(NamedTuple):
    """B's time is `offset + pace * A's time`."""

    offset: float
    pace: float

    def b_time(self, a_time: Pixels) -> Pixels:
        return self.offset + self.pace * a_time

    def segment(self, start: float, end: float) -> Segment:
        return Segment(start, end, max(0.0, self.offset + self.pace * start), self.offset + self.pace * end)

    def overlap(self, a_duration: float, b_duration: float) -> tuple[float, float]:
        """When, in A, both are playing."""
        return max(0.0, -self.offset / self.pace), min(a_duration, (b_duration - self.offset) / self.pace)


class Track(NamedTuple):
    """The samples of A that have one of B on a line, each with the likest such, and how alike they are."""

    rows: Pixels
    columns: Pixels
    similarity: Pixels

    def likest(self, count: int) -> "Track":
        """From each of so many equal parts, the sample that matches best: most nearly the same frame."""
        parts = np.arange(len(self.rows)) * count // len(self.rows)
        order = np.lexsort((-np.nan_to_num(self.similarity), parts))
        return self.only(order[np.flatnonzero(np.diff(parts, prepend=-1))])

    def distinct(self) -> "Track":
        """Each sample of B once, with its likest. Where B's are sparse, the others are a moment off."""
        order = np.lexsort((-np.nan_to_num(self.similarity), self.columns))
        return self.only(np.sort(order[np.flatnonzero(np.diff(self.columns[order], prepend=-1))]))

    def only(self, which: Pixels) -> "Track":
        return Track(self.rows[which], self.columns[which], self.similarity[which])


@dataclass(frozen=True, slots=True, eq=False)
class SimilarityMatrix:
    """`table` has a row for each of A's samples and a column for each of B's. NaN is two blank frames."""

    a_times: Pixels
    b_times: Pixels
    table: Pixels
    whole: Line
    """The line from all of A to all of B."""
    steadiness: Pixels
    """How like its neighbours each of A's samples is."""

    def best_line(self, open_rows: Pixels | bool = True) -> Line | None:
        """The line along which these rows are likest."""
        table = np.nan_to_num(self.table)
        rows = np.flatnonzero(open_rows & (table.max(1) > _SAME_SCENE))
        if not len(rows):
            return None
        rows = _spread(rows, _MOST_ROWS)
        table, times = table[rows], self.a_times[rows]
        top = table.max(1, keepdims=True)
        # A match is worth most where it stands out from the rest of its own scene, and a little for being in
        # it.
        scene = table >= 0.6 * top
        usual = np.minimum((table * scene).sum(1, keepdims=True) / scene.sum(1, keepdims=True), top)
        usual = np.where(scene.sum(1, keepdims=True) > _SCENE_SAMPLES, usual, 0.5 * top)
        worth = top * np.clip((table - usual) / (top - usual + _STANDS_OUT), 0, 1) ** 2 + 0.04 * scene
        peaks = self.b_times[table.argmax(1)]
        offsets, paces = _guesses(times, peaks, worth.max(1), self.whole)
        scores = self._scores(worth, times, offsets, paces)
        line = Line(offsets[scores.argmax()], paces[scores.argmax()])
        on_line = np.abs(line.b_time(times) - peaks) <= 2 * COINCIDENT
        if on_line.sum() >= 4 and np.ptp(times[on_line]) > 1:
            pace, offset = np.polyfit(times[on_line], peaks[on_line], 1, w=worth.max(1)[on_line])
            # Most copies keep their speed, and a fit that nearly does is only rounding.
            if abs(pace - 1) * np.ptp(times[on_line]) < COINCIDENT:
                pace, offset = 1.0, np.median((peaks - times)[on_line])
            if (
                1 / _FASTEST < pace < _FASTEST
                and self._scores(worth, times, *np.array([[offset], [pace]])) > 0.9 * scores.max()
            ):
                line = Line(offset, pace)
        return Line(float(line.offset), float(line.pace))

    def _scores(self, worth: Pixels, times: Pixels, offsets: Pixels, paces: Pixels) -> Pixels:
        expected = offsets[:, None] + paces[:, None] * times
        columns = nearest(self.b_times, expected)
        closeness = 1 / (1 + np.square(np.square((self.b_times[columns] - expected) / (1.5 * COINCIDENT))))
        scores = (worth[np.arange(len(times)), columns] * closeness).sum(1)
        # Most copies keep their speed. And a line that squeezes many rows into few columns is not the better
        # for it.
        odds: Pixels = np.where(
            paces == 1, 1.15, np.minimum(paces, 1 / paces) ** 0.25 * np.minimum(paces, 1) ** 0.5
        )
        weighted: Pixels = scores * odds
        return weighted

    def track(self, line: Line) -> Track:
        expected = line.b_time(self.a_times)
        near = np.clip(nearest(self.b_times, expected)[:, None] + [0, -1, 1], 0, len(self.b_times) - 1)
        close = np.abs(self.b_times[near] - expected[:, None]) <= COINCIDENT
        rows = np.flatnonzero(close[:, 0])
        values = self.table[rows[:, None], near[rows]]
        best = np.where(close[rows], np.nan_to_num(values), -2).argmax(1)
        return Track(rows, near[rows, best], values[np.arange(len(rows)), best])

    def runs(self, track: Track, overlap: tuple[float, float]) -> list[tuple[float, float]]:
        """The spans of A's time in which a track shows the same scenes."""
        # Blank frames say nothing. Nor does a mismatch in action so fast that a frame is unlike its own
        # neighbours.
        telling = (track.similarity >= _SAME_SCENE) | (
            ~np.isnan(track.similarity) & (self.steadiness[track.rows] >= _SAME_SCENE)
        )
        times, similarity = self.a_times[track.rows[telling]], track.similarity[telling]
        if not len(times):
            return []
        same = similarity >= max(_SAME_SCENE, 0.55 * np.quantile(similarity, 0.95))
        bounds = np.array([overlap[0], *(times[1:] + times[:-1]) / 2, overlap[1]]).clip(*overlap)
        starts, ends = bounds[np.flatnonzero(np.diff(same, prepend=False, append=False))].reshape(-1, 2).T
        runs: list[tuple[float, float]] = []
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            joined = runs and start - runs[-1][1] <= _BRIDGED_SECONDS
            runs.append((runs.pop()[0] if joined else start, end))
        return runs


def _spread(items: Pixels, most: int) -> Pixels:
    return np.unique(items[np.linspace(0, len(items) - 1, most).round().astype(int)])


@cache
def _pairs_apart(count: int) -> tuple[Pixels, Pixels]:
    """All pairs of so many items that are not neighbours."""
    return np.triu_indices(count, 2)


def _guesses(times: Pixels, peaks: Pixels, worth: Pixels, whole: Line) -> tuple[Pixels, Pixels]:
    """Lines at normal speed through each peak, lines through two of the clearer peaks, and the plain ones."""
    clear = _spread(np.flatnonzero(worth >= np.median(worth)), _MOST_PEAKS)
    first, second = (clear[side] for side in _pairs_apart(len(clear)))
    paces = (peaks[second] - peaks[first]) / (times[second] - times[first])
    offsets = np.concatenate([[0, whole.offset], peaks - times, peaks[first] - paces * times[first]])
    paces = np.concatenate([[1, whole.pace], np.ones(len(times)), paces])
    possible = (paces > 1 / _FASTEST) & (paces < _FASTEST)
    return offsets[possible], paces[possible]
