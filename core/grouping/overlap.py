"""Which folders hold copies of each other's files, whatever they are called, and what is only in one."""

import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from twinsight.core.grouping import groups
from twinsight.core.grouping.places import Places
from twinsight.core.library import folders, links
from twinsight.core.library.database import Library
from twinsight.core.library.links import Holding
from twinsight.core.model.pairs import PairKey, Relation, Verdict

# A folder's partner is the deepest one that has this share of the copies in its tree. With more, a few
# strays would make the partner a whole drive.
_MOST = 0.95
# Below the top of a tree, a folder is listed if this share of it is in its partner.
_WORTH_LISTING = 0.25
# A file that is in more folders than this is counted for the first of them.
_MOST_FOLDERS = 32


class Overlap(NamedTuple):
    """`shared` of a folder's `files`, subfolders included, are also in `other`. With None, anywhere else."""

    folder: str
    other: str | None
    files: int
    shared: int
    bytes: int
    shared_bytes: int


@dataclass(frozen=True, slots=True)
class Side:
    """A folder's files in order of path. Each shared one comes with its copy."""

    own: list[Holding]
    shared: list[tuple[Holding, Holding]]


def inside(folder: Path | str) -> str:
    """What the paths in a folder begin with."""
    return os.path.join(folder, "")


class Copies:
    """Every file with its copies: the identical ones, the `same` ones and the confirmed whole ones."""

    def __init__(self, library: Library) -> None:
        self._groups = known = groups.load(library)
        self._places, self._roots = Places(library, None), [*map(str, folders.paths(library))]
        self._files: dict[int, list[Holding]] = defaultdict(list)
        self._every = list(links.holdings(library))
        for file in self._every:
            self._files[known.group_of(file.content_id)].append(file)
        self._same: dict[int, set[int]] = defaultdict(set)
        for link in links.related(library, Relation.SAME):
            if not link.verdict and known.inferred(PairKey(link.a, link.b)) is not Verdict.DISTINCT:
                a, b = known.group_of(link.a), known.group_of(link.b)
                self._same[a].add(b)
                self._same[b].add(a)
        self._disputed = known.disputed
        self._sides: dict[tuple[str, str], Side] = {}

    def of(self, file: Holding) -> list[Holding]:
        """Itself among them. In a group with a contradiction, only the same bytes count."""
        group = self._groups.group_of(file.content_id)
        if group in self._disputed:
            return [other for other in self._files[group] if other.content_id == file.content_id]
        if group not in self._same:
            return self._files[group]
        return [
            other for near in (group, *sorted(self._same[group] - {group})) for other in self._files[near]
        ]

    def side(self, folder: Path | str, other: Path | str | None = None) -> Side:
        """Sorted by whether they have a copy in `other`, or else anywhere outside the folder."""
        here, there = key = inside(folder), inside(other) if other else ""
        if key not in self._sides:
            side = Side([], [])
            for file in [f for f in self._every if f.path.startswith(here)]:
                for copy in self.of(file):
                    if copy is not file and copy.path.startswith(there) and not copy.path.startswith(here):
                        side.shared.append((file, copy))
                        break
                else:
                    side.own.append(file)
            self._sides[key] = side
        return self._sides[key]

    def overlaps(self) -> tuple[list[Overlap], list[Overlap]]:
        """The pairs of folders that overlap, the most bytes first, and every folder against all the rest."""
        totals, shared = _Tally(), _Tally()
        spreads = _Tally()
        for file in self._every:
            folder, copies = file.path.rpartition(os.sep)[0], self.of(file)
            others = {c.path.rpartition(os.sep)[0] for c in copies[:_MOST_FOLDERS]} if len(copies) > 1 else ()
            spreads.add((folder, frozenset(others)), 1, file.size)
        upwards = cache(self._upwards)
        for (folder, others), count in spreads.counts.items():
            size = spreads.sizes[folder, others]
            for above in upwards(folder):
                totals.add(above, count, size)
                outside = [other for other in others if above not in upwards(other)]
                partners = {b for other in outside for b in upwards(other) if b not in upwards(above)}
                for partner in (*partners, *[None] * bool(outside)):
                    shared.add((above, partner), count, size)

        def row(folder: str, other: str | None) -> Overlap:
            key = folder, other
            return Overlap(
                *key, totals.counts[folder], shared.counts[key], totals.sizes[folder], shared.sizes[key]
            )

        def top(folder: str, beside: str) -> str:
            return [above for above in upwards(folder) if above not in upwards(beside)][-1]

        partners_by_tree: dict[tuple[str, str], str] = {}
        for (folder, other), count in shared.counts.items():
            if other and count >= _MOST * shared.counts[folder, (tree := top(other, folder))]:
                partners_by_tree[folder, tree] = max(other, partners_by_tree.get((folder, tree), ""), key=len)

        found = []
        for (folder, tree), other in partners_by_tree.items():
            one, is_top = row(folder, other), top(folder, other) == folder
            reverse = partners_by_tree.get((other, top(folder, other)))
            if is_top:
                listed = self._is_source(row(folder, tree), row(tree, folder))
            else:
                as_parent = totals.counts[os.path.dirname(folder)] == one.files
                listed = one.shared >= _WORTH_LISTING * one.files and not as_parent
                listed &= reverse != folder or self._is_source(one, row(other, folder))
            found += [one] * listed
        found.sort(key=lambda each: (-each.shared_bytes, each.folder, each.other))
        return found, [row(folder, None) for folder in sorted(totals.counts)]

    def _is_source(self, one: Overlap, reverse: Overlap) -> bool:
        """Of two views of one overlap, list that of the folder which is more nearly within the other."""
        own, rival = (
            (each.shared / each.files, self._places.of_folder(each.folder), each.folder)
            for each in (one, reverse)
        )
        return own > rival

    def _upwards(self, folder: str) -> list[str]:
        """The folder, and those above it as far as the library's."""
        found = [folder or os.sep]
        while (above := os.path.dirname(found[-1])) != found[-1]:
            found.append(above)
        roots = [n for n, above in enumerate(found) if above in self._roots]
        return found[: roots[-1] + 1] if roots else found


class _Tally:
    def __init__(self) -> None:
        self.counts, self.sizes = Counter[Any](), Counter[Any]()

    def add(self, key: object, count: int, size: int) -> None:
        self.counts[key] += count
        self.sizes[key] += size
