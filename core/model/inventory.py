"""Everything that a file holds besides its main picture."""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import NamedTuple, Self

from twinsight.core.model.metadata import Metadata, Tag


class Part(StrEnum):
    """The values are the curator's words."""

    RAW = "RAW data"
    HDR = "HDR"
    DOLBY_VISION = "Dolby Vision"
    PICTURE = "further picture"
    CLIP = "embedded clip"
    GAIN_MAP = "gain map"
    DEPTH_MAP = "depth map"
    MATTE = "portrait matte"
    TRANSPARENCY = "transparency"
    LAYERS = "layers"
    GEOREFERENCE = "georeference"
    PROJECTION = "360° or 3D projection"
    CAPTIONS = "closed captions"
    CHAPTER = "chapter"
    APPENDED = "appended data"

    def counted(self, count: int) -> str:
        """Such as "2 chapters", "a gain map" or "HDR"."""
        if self not in (Part.PICTURE, Part.CLIP, Part.GAIN_MAP, Part.DEPTH_MAP, Part.MATTE, Part.CHAPTER):
            return self.value
        return f"{count} {self}s" if count > 1 else f"{'an' if self is Part.CLIP else 'a'} {self}"


class Item(NamedTuple):
    """Two items are the same if their `identity` is. It is empty where any of its kind will do."""

    part: Part
    identity: str = ""


class TrackKind(StrEnum):
    VIDEO = "video track"
    SOUND = "sound track"
    SUBTITLES = "subtitle track"
    DATA = "data track"
    ATTACHMENT = "attachment"


class Track(NamedTuple):
    """`index_in_file` is the container's number for it."""

    index_in_file: int
    kind: TrackKind
    codec: str
    language: str = ""
    channels: int = 0

    @property
    def words(self) -> str:
        detail = self.language or (self.codec if self.kind is TrackKind.DATA else "")
        return f"{'an' if self.kind is TrackKind.ATTACHMENT else 'a'} {self.kind}" + f" ({detail})" * bool(
            detail
        )


@dataclass(frozen=True, slots=True)
class Inventory:
    """`unread` says what of the file is not understood, if anything."""

    items: tuple[Item, ...] = ()
    tracks: tuple[Track, ...] = ()
    bit_depth: int = 8
    metadata: Metadata = ()
    unread: str | None = None

    def count(self, kind: Part | TrackKind) -> int:
        return sum(item.part is kind for item in self.items) + sum(
            track.kind is kind for track in self.tracks
        )

    def has(self, part: Part) -> bool:
        return self.count(part) > 0

    def beyond(self, other: "Inventory") -> list[str]:
        """Its items and bit depth that the other lacks, in words. Tracks are compared by decoding them."""
        own = Counter(item.part for item in (Counter(self.items) - Counter(other.items)).elements())
        deeper = self.bit_depth > max(other.bit_depth, 8) and not (own.keys() & {Part.RAW, Part.HDR})
        found = [part.counted(own[part]) for part in Part if own[part]]
        return [*found, f"{self.bit_depth}-bit colour"] if deeper and not other.has(Part.RAW) else found

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        return cls(
            tuple(Item(Part(part), identity) for part, identity in data["items"]),
            tuple(Track(index, TrackKind(kind), *rest) for index, kind, *rest in data["tracks"]),
            data["bit_depth"],
            tuple(map(Tag._make, data["metadata"])),
            data["unread"],
        )
