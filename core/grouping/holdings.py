"""A file's inventory and its sidecars' metadata, as the lines that the window shows."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from twinsight.core.media.companions import Companions
from twinsight.core.media.metadata import sidecars
from twinsight.core.model import metadata
from twinsight.core.model.inventory import Inventory, Part, TrackKind
from twinsight.core.model.metadata import Field, Metadata

Holdings = Mapping[str, str]

_UNITS = {
    Field.RATING: "{} of 5",
    Field.ALTITUDE: "{} m",
    Field.APERTURE: "f/{}",
    Field.FOCAL_LENGTH: "{} mm",
}


def of_file(path: Path, inventory: Inventory | None, companions: Companions) -> Holdings:
    """Each line's name and text. Without an inventory, only what lies beside the file."""
    beside, inventory = [], inventory or Inventory()
    with suppress(OSError):
        beside = [*companions.media(path), *companions.sidecars(path)]
    tags = (*inventory.metadata, *(tag for other in beside for tag in sidecars.read(other) or ()))
    lines = {
        "not understood": inventory.unread or "",
        **{part.value: _amount(inventory.count(part)) for part in Part},
        "bit depth": f"{inventory.bit_depth} bits" if inventory.bit_depth > 8 else "",
        **{f"{kind}s": _tracks(inventory, kind) for kind in TrackKind},
        **_fields(metadata.missing(tags, ())),
        "companions": ", ".join(other.name for other in beside),
    }
    return {name: text for name, text in lines.items() if text}


def _amount(count: int) -> str:
    return str(count) if count > 1 else "yes" * count


def _tracks(inventory: Inventory, kind: TrackKind) -> str:
    return ", ".join(
        " ".join(filter(None, (track.codec, track.language, f"{track.channels} ch" * (track.channels > 0))))
        for track in inventory.tracks
        if track.kind is kind
    )


def _fields(tags: Metadata) -> dict[str, str]:
    lines = {
        field.value: ", ".join(_shown(field, tag.value) for tag in tags if tag.name == field)
        for field in Field
    }
    return lines | {"other XMP": ", ".join(metadata.words(tag for tag in tags if not tag.is_field))}


def _shown(field: Field, value: str) -> str:
    if field is Field.PLACE:
        north, east = map(float, value.split())
        return f"{abs(north):.4f}° {'NS'[north < 0]}, {abs(east):.4f}° {'EW'[east < 0]}"
    if field is Field.EXPOSURE:
        return f"1/{1 / float(value):.0f} s" if 0 < float(value) < 0.5 else f"{value} s"
    if field in metadata.DATES:
        return value.replace("T", " ").replace("+00:00", " UTC")
    return _UNITS.get(field, "{}").format(" ".join(value.split()))
