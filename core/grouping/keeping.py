"""A group as the curator sees it: its keeper, the reason, its spares, and which of them must stay."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from twinsight.core.grouping import groups, quality
from twinsight.core.grouping.companions import Companions
from twinsight.core.grouping.groups import Contradiction, Groups
from twinsight.core.grouping.protection import Protected
from twinsight.core.grouping.quality import Merit
from twinsight.core.library import contents, keepers, links, listings, pairs
from twinsight.core.library.database import Library
from twinsight.core.model.alignment import Alignment, Extent, Sound
from twinsight.core.model.files import Content
from twinsight.core.model.pairs import Pair, PairKey, Verdict

# Seconds that a spare may run longer than its keeper. Any more may be footage that only it holds.
LONGER = 1.0
_COPY_WORDS = re.compile(r"\b(copy|copies|backups?|downloads?|old|te?mp)\b|\(\d+\)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Copy:
    """One file."""

    content: Content
    path: Path


@dataclass(frozen=True, slots=True)
class Spare:
    """`hold` says why it must stay. It `lacks` some merits of the keeper's, and `has` others."""

    copy: Copy
    keeper: Copy
    hold: str | None
    lacks: tuple[Merit, ...] = ()
    has: tuple[Merit, ...] = ()
    other_sound: bool = False

    @property
    def identical(self) -> bool:
        return self.copy.content.id == self.keeper.content.id


@dataclass(frozen=True, slots=True)
class Group:
    """`keeper` is None when none of its files is left."""

    id: int
    keeper: Copy | None
    reason: str
    spares: tuple[Spare, ...]
    contradictions: tuple[Contradiction, ...]

    @property
    def gain(self) -> int:
        """The bytes that a clean-up would free."""
        return sum(spare.copy.content.size for spare in self.spares if not spare.hold)


@dataclass(frozen=True, slots=True)
class Overview:
    """The ids of the groups with spares, those with a contradiction first and then the largest."""

    ids: list[int]
    disputed: int
    spares: int


def overview(library: Library, known: Groups) -> Overview:
    sizes: dict[int, list[int]] = {}
    for content_id, (files, size) in links.holdings(library).items():
        sizes.setdefault(known.group_of(content_id), []).extend([size] * files)
    disputed = known.disputed
    gains = {group: sum(held) - max(held) for group, held in sizes.items() if len(held) > 1}
    settled = sorted(gains.keys() - disputed, key=gains.__getitem__, reverse=True)
    return Overview(
        sorted(disputed) + settled, len(disputed), sum(len(sizes[group]) - 1 for group in settled)
    )


def choose(library: Library, keeper: Copy) -> None:
    """Make this file the keeper of its group."""
    with library.transaction():
        copies = groups.around(library, [keeper.content.id]).copies_of(keeper.content.id)
        keepers.choose(library, keeper.content.id, keeper.path, instead_of=copies)


def describe(
    library: Library,
    content_ids: Iterable[int],
    companions: Companions | None = None,
    keeper: Copy | None = None,
) -> Iterator[Group]:
    """The group of each of these contents. A given `keeper` stands in for the proposal, not for a choice."""
    protected, companions = Protected(library), companions or Companions()
    for content_id in content_ids:
        known = groups.around(library, [content_id])
        members = known.copies_of(content_id)
        disputes = tuple(known.contradictions(content_id))
        present = {n: content for n, content in contents.load(library, members).items() if content.paths}
        if not present:
            yield Group(members[0], None, "", (), disputes)
            continue
        compared = {pair.key: pair for pair in pairs.load(library, links.within(library, present))}
        ranking = quality.ranked(list(present.values()), compared.values())
        if choice := _choice(library, present):
            kept, reason = choice, "your choice"
        else:
            best = ranking[0].content
            home = min(best.paths, key=lambda path: _homeliness(path, protected, companions))
            kept = keeper or Copy(best, home)
            reason = ranking[0].reason if len(present) > 1 else "all copies are byte-identical"
        advertised = listings.shown_by_listings(library, present)
        spares = []
        for content in (best.content for best in ranking):
            pair = compared.get(PairKey.of(kept.content.id, content.id))
            others = (Copy(content, path) for path in content.paths if path != kept.path)
            spares += [_spare(copy, kept, known, pair, protected, advertised) for copy in others]
        yield Group(members[0], kept, reason, tuple(spares), disputes)


def _choice(library: Library, present: dict[int, Content]) -> Copy | None:
    """The curator's keeper, which follows its content when the file is moved."""
    for content_id, path in keepers.chosen(library, present).items():
        content = present[content_id]
        return Copy(content, path if path in content.paths else content.path)
    return None


def _homeliness(path: Path, protected: Protected, companions: Companions) -> tuple[int, ...]:
    """Of byte-identical files, keep a real one that would stay anyway, else the one least named as a copy."""
    alone = True
    with suppress(OSError):
        alone = not companions.media(path) and not companions.sidecars(path)
    real = os.path.isfile(path) and not os.path.islink(path)
    return not real, path not in protected, alone, len(_COPY_WORDS.findall(str(path)))


def _spare(
    copy: Copy, keeper: Copy, known: Groups, pair: Pair | None, protected: Protected, advertised: set[int]
) -> Spare:
    own, kept = copy.content, keeper.content
    alignment = pair.alignment if pair else None
    if alignment and copy.content.id > keeper.content.id:
        alignment = alignment.swapped()
    hold = "In a protected folder" if copy.path in protected else None
    hold = hold or _hold(copy, keeper, known, alignment, advertised)
    lacks = quality.shortfalls(own, kept, alignment)
    has = quality.shortfalls(kept, own, alignment and alignment.swapped())
    other_sound = alignment is not None and alignment.sound is Sound.DIFFERENT
    return Spare(copy, keeper, hold, quality.in_order(lacks), quality.in_order(has), other_sound)


def _hold(
    copy: Copy, keeper: Copy, known: Groups, alignment: Alignment | None, advertised: set[int]
) -> str | None:
    """Why the labels and facts do not let a spare go. In the alignment, the spare is A."""
    own, kept = copy.content, keeper.content
    if own.id in advertised:
        return "A listing shows it"
    if kept.id in advertised:
        return "The keeper is a listing's photo, which may be only a download"
    if known.is_disputed(kept.id):
        return "Its group has a contradiction"
    if Verdict.UNSURE in (
        known.labelled(PairKey.of(own.id, kept.id)),
        known.labelled(PairKey(own.id, own.id)),
    ):
        return "Marked unsure"
    if own.id == kept.id:
        return None
    if kept.facts.damaged:
        return "The keeper is damaged"
    kept_time = (kept.facts.duration or 0.0) * (quality.speed(alignment) if alignment else 1.0)
    beyond = alignment is not None and alignment.extent in (Extent.B_IN_A, Extent.OVERLAP)
    if beyond or (own.facts.duration or 0.0) > kept_time + LONGER:
        return "Holds footage that the keeper lacks"
    return None
