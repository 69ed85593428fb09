"""Carrying a spare's metadata over into an XMP sidecar beside its keeper, and taking it back.

The sidecar always says exactly what the spares that are away left in it. No other file is ever rewritten.
"""

import filecmp
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from twinsight.core.cleanup.moving import Mover
from twinsight.core.grouping.spares import Spare
from twinsight.core.library import carried
from twinsight.core.library.database import Library
from twinsight.core.media import formats, identity
from twinsight.core.media.companions import Companions
from twinsight.core.media.metadata import sidecars, values, xmp
from twinsight.core.model import metadata
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.inventory import Inventory
from twinsight.core.model.metadata import Field, Metadata, Tag
from twinsight.core.model.text import listed

_LONGEST_NAME_BYTES = 255


@dataclass(frozen=True, slots=True)
class Carriage:
    """What a spare leaves in `sidecar`. `words` name the fields that the keeper lacked."""

    sidecar: Path
    tags: Metadata
    words: tuple[str, ...]


def sidecar_for(keeper: Path) -> Path:
    """Adobe's programs read a RAW's sidecar only as `a.xmp`. Other managers read `a.jpg.xmp` for any file."""
    is_raw = formats.suffix_of(keeper.name) in formats.RAW
    return keeper.with_suffix(".xmp") if is_raw else keeper.with_name(f"{keeper.name}.xmp")


class Carrier:
    """Works out the carriages of one plan, so that two spares never promise one keeper different things."""

    def __init__(
        self, library: Library, companions: Companions, inventories: Mapping[int, Inventory]
    ) -> None:
        self._library, self._companions, self._inventories = library, companions, inventories
        self._promised: dict[Path, Metadata] = {}

    def work_out(self, spare: Spare, from_sidecars: Metadata) -> tuple[Carriage | None, str | None]:
        """What of its metadata can be carried over, and a sentence on what cannot."""
        if spare.identical and not from_sidecars:
            return None, None
        own, kept = (
            self._inventories.get(each.content.id, Inventory()).metadata
            for each in (spare.copy, spare.keeper)
        )
        said = (*(() if spare.identical else own), *from_sidecars)
        if not metadata.missing(said, kept):
            return None, None
        target = sidecar_for(spare.keeper.path)
        ours = is_ours(self._library, target)
        beside = {
            path: _read(path)
            for path in self._companions.sidecars(spare.keeper.path)
            if not (ours and path == target)
        }
        kept += tuple(tag for tags in beside.values() for tag in tags)
        new = metadata.missing(said, kept)
        if new and (obstacle := _obstacle(target, ours)):
            return None, f"Its {listed(metadata.words(new))} cannot be carried over: {obstacle}"
        kept += carried.in_sidecar(self._library, target) + self._promised.get(target, ())
        conflicts = metadata.conflicting(metadata.missing(new, kept), kept)
        loss = f"It has another {listed(metadata.words(conflicts))} than the keeper" if conflicts else None
        if not (new := tuple(tag for tag in new if tag not in conflicts)):
            return None, loss
        # A manager that finds this sidecar may read no other, so it repeats them.
        repeated = (tag for path, tags in beside.items() if path.suffix.lower() == ".xmp" for tag in tags)
        former = Tag(Field.FORMER_PATHS, values.printable("/".join(spare.copy.path.parts[-2:])))
        return Carriage(target, (*repeated, *new, former), tuple(metadata.words(new))), loss

    def promise(self, carriage: Carriage) -> None:
        self._promised[carriage.sidecar] = self._promised.get(carriage.sidecar, ()) + carriage.tags


def read_sidecar(path: Path) -> Metadata | None:
    """With the album that a Takeout's file lies in. None unless all of it can be carried over."""
    tags = None if path.is_symlink() else sidecars.read(path)
    return (
        (*tags, *sidecars.album(path.parent)) if tags is not None and path.suffix.lower() == ".json" else tags
    )


def write(library: Library, sidecar: Path, mover: Mover) -> None:
    """Bring a sidecar up to date with the journal, just before a spare leaves."""
    if os.path.lexists(sidecar) and not is_ours(library, sidecar):
        raise TwinsightError(f"{sidecar.name} has appeared or changed beside the keeper")
    _put(library, sidecar, carried.in_sidecar(library, sidecar), mover)


def take_back(library: Library, entry_id: int, mover: Mover) -> None:
    """A sidecar that someone has edited since holds their work too, and is left as it is."""
    if sidecar := carried.sidecar_of(library, entry_id):
        mover.tidy(sidecar)
        if is_ours(library, sidecar):
            _put(library, sidecar, carried.in_sidecar(library, sidecar, without_entry=entry_id), mover)


def follow(library: Library, keeper: Path, place: Path, mover: Mover) -> None:
    """A keeper has been moved. Bring along the sidecar that was written for it. It is safe to repeat."""
    old, new, mover = sidecar_for(keeper), sidecar_for(place), mover.for_another()
    mover.tidy(old)
    mover.tidy(new)
    if is_ours(library, old):
        carried.copy_written(library, old, new)
        if not os.path.lexists(new):
            mover.across(old, new, identity.digest(old))
        elif filecmp.cmp(old, new, shallow=False):
            old.unlink()
    if is_ours(library, new) and not os.path.lexists(old):
        carried.move(library, old, new)


def _put(library: Library, sidecar: Path, tags: Metadata, mover: Mover) -> None:
    if tags:
        data = xmp.write(metadata.missing(tags, ()))
        carried.note_written(library, sidecar, xxh3_128_hexdigest(data))
        mover.write(sidecar, data)
    else:
        sidecar.unlink()


def _read(path: Path) -> Metadata:
    return read_sidecar(path) or ()


def is_ours(library: Library, sidecar: Path) -> bool:
    return os.path.isfile(sidecar) and carried.was_written(
        library, sidecar, xxh3_128_hexdigest(sidecar.read_bytes())
    )


def _obstacle(sidecar: Path, ours: bool) -> str | None:
    if os.path.lexists(sidecar) and not ours:
        return f"{sidecar.name} is another program's, and is never rewritten"
    if len(os.fsencode(sidecar.name)) > _LONGEST_NAME_BYTES:
        return "the keeper's name is too long for a sidecar"
    return None if os.access(sidecar.parent, os.W_OK) else "the keeper's folder is read-only"
