"""A spare, and what would be lost with it."""

from dataclasses import dataclass
from pathlib import Path

from twinsight.core.grouping import ranking
from twinsight.core.library.findings import Findings
from twinsight.core.model.alignment import Change, Outlines, Rect
from twinsight.core.model.files import Content
from twinsight.core.model.lineage import Lineage, Sign
from twinsight.core.model.pairs import Pair, Relation
from twinsight.core.model.text import listed

# A keeper with one of these signs lacks something that the spare shows.
_SHOWN = {
    Sign.CROPPED: "a part of the picture",
    Sign.MARKED: "a picture without a logo or caption",
    Sign.BLURRED_IN_PART: "a part that is blurred out",
    Sign.GREY: "colour",
    Sign.LESS_DETAIL: "finer detail",
    Sign.LOWER_FRAME_RATE: "a higher frame rate",
}
# A spare with this many times its keeper's pixels, or one whose keeper looks enlarged, goes only at these
# log-odds that it was made from that keeper.
_MORE_PIXELS, _SURE = 1.5, 2.0
# A narrower strip outside the keeper's frame is an inexact alignment.
_SLIVER = 0.015
NOT_EXAMINED = "It has not yet been compared in full with the keeper"


@dataclass(frozen=True, slots=True)
class Copy:
    """One file."""

    content: Content
    path: Path


@dataclass(frozen=True, slots=True)
class Spare:
    """A file that is not its group's keeper. `flaws` say why it is not.

    It stays for a `bar`, which nobody can lift, and for any of its `losses` that the curator has not
    `accepted`. Each is a sentence without its full stop.
    """

    copy: Copy
    keeper: Copy
    flaws: tuple[str, ...] = ()
    bar: str | None = None
    losses: tuple[str, ...] = ()
    accepted: frozenset[str] = frozenset()
    relation: Relation | None = None  # To the keeper, if the two have been compared.

    @property
    def identical(self) -> bool:
        return self.copy.content.id == self.keeper.content.id

    @property
    def hold(self) -> str | None:
        """Why it must stay."""
        return self.bar or (". ".join(self.losses) if not self.accepted.issuperset(self.losses) else None)

    @property
    def can_be_let_go(self) -> bool:
        """Whether only losses hold it, which the curator may accept."""
        return bool(self.hold) and not self.bar

    @property
    def reason(self) -> str:
        """Why it stays, or else why it may go."""
        if self.losses and not self.hold:
            return f"Let go by you. {'. '.join(self.losses)}"
        flaws = "byte-identical" if self.identical else ", ".join(self.flaws) or "holds nothing of its own"
        return self.hold or flaws[0].upper() + flaws[1:]


def bar(own: Content, kept: Content, found: Findings) -> str | None:
    """What, in two different files themselves, forbids that one replaces the other."""
    if ranking.is_damaged(kept, found):
        return "The keeper is damaged"
    if (inventory := found.inventories.get(own.id)) and inventory.unread:
        return f"It is not understood in full: {inventory.unread}"
    known = (own.id, kept.id) in found.last_looks and (own.id, kept.id) in found.lineages
    return None if known and {own.id, kept.id} <= found.inventories.keys() else NOT_EXAMINED


def shown(own: Content, pair: Pair | None) -> Outlines | None:
    """Where it differs from the other file or reaches beyond it. In a video, at the first such moment."""
    if not pair or not pair.alignment:
        return None
    alignment = pair.alignment if own.id == pair.a.id else pair.alignment.swapped()
    places = [place for place in alignment.differences if place.change is not Change.ONLY_B]
    time = places[0].a_time if places and own.facts.duration else None
    inner = alignment.geometry.inverse().rect(Rect()) & Rect()
    beyond = (
        Rect(bottom=inner.top),
        Rect(top=inner.bottom),
        Rect(0, inner.top, inner.left, inner.bottom),
        Rect(inner.right, inner.top, 1, inner.bottom),
    )
    boxes = [place.a for place in places if time in (None, place.a_time)]
    return Outlines((*boxes, *(box for box in beyond if min(box.width, box.height) > _SLIVER)), time)


def losses(own: Content, kept: Content, found: Findings, relation: Relation | None) -> tuple[str, ...]:
    """What one file holds that the other lacks. Metadata is not among it, since it can be carried over."""
    things = ["a picture with something of its own"] if relation is Relation.VARIANT else []
    if {own.id, kept.id} <= found.inventories.keys():
        things += found.inventories[own.id].beyond(found.inventories[kept.id])
    if look := found.last_looks.get((own.id, kept.id)):
        things += look.own
    lineage = found.lineages.get((own.id, kept.id), Lineage())
    # An export is often sharper than the RAW or HDR that it was made from.
    if not ranking.has_more_range(kept, own, found):
        things += (_SHOWN[sign] for sign in lineage.b if sign in _SHOWN)
    larger = own.facts.width * own.facts.height > _MORE_PIXELS * kept.facts.width * kept.facts.height
    if (own.id, kept.id) in found.lineages and lineage.odds > -_SURE and not ranking.is_damaged(own, found):
        things += ["more pixels"] * (larger and Sign.LESS_DETAIL not in lineage.b)
        things += ["a picture that was not enlarged"] * (Sign.ENLARGED in lineage.b)
    return (f"Holds what the keeper lacks: {listed(list(dict.fromkeys(things)))}",) if things else ()
