"""The items of a HEIF: its picture, that picture's tiles, and its thumbnails (ISO/IEC 23008-12)."""

from collections import defaultdict
from dataclasses import dataclass, field

from twinsight.core.media.boxes import boxes


@dataclass(slots=True)
class Item:
    """`properties` are boxes by their type, in the order in which they apply."""

    kind: bytes = b""
    data: bytes = b""
    properties: list[tuple[bytes, bytes]] = field(default_factory=list)
    tiles: list["Item"] = field(default_factory=list)
    thumbnails: list["Item"] = field(default_factory=list)

    def property(self, kind: bytes, start: bytes = b"") -> bytes:
        return next((data for name, data in self.properties if name == kind and data.startswith(start)), b"")

    def size(self) -> tuple[int, int]:
        extent = self.property(b"ispe")
        return int.from_bytes(extent[4:8]), int.from_bytes(extent[8:12])


class _Fields:
    """Big-endian numbers, one after another, after a box's version and flags."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0
        self.version, self.flags = self.take(1), self.take(3)

    def take(self, size: int) -> int:
        self._at += size
        if self._at > len(self._data):
            raise ValueError("a box ends early")
        return int.from_bytes(self._data[self._at - size : self._at])


def primary_item(data: bytes) -> Item:
    """Raises ValueError or LookupError for a file that is laid out in another way."""
    meta = dict(_children(dict(_children(data, only=b"meta"))[b"meta"][4:]))
    items: dict[int, Item] = defaultdict(Item)
    for _, entry in _children(meta[b"iinf"][8 if meta[b"iinf"][0] else 6 :]):
        fields = _Fields(entry)
        number, _, code = fields.take(4 if fields.version > 2 else 2), fields.take(2), fields.take(4)
        items[number].kind = code.to_bytes(4)
    _read_locations(_Fields(meta[b"iloc"]), (data, meta.get(b"idat", b"")), items)
    _read_properties(_children(meta[b"iprp"]), items)
    references = meta.get(b"iref", bytes(4))
    for kind, entry in _children(references[4:]):
        fields, width = _Fields(bytes(4) + entry), 4 if references[0] else 2
        source = items[fields.take(width)]
        targets = [items[fields.take(width)] for _ in range(fields.take(2))]
        if kind == b"dimg":
            source.tiles = targets
        for target in targets if kind == b"thmb" else ():
            target.thumbnails.append(source)
    return items[int.from_bytes(meta[b"pitm"][4:])]


def _children(data: bytes, only: bytes | None = None) -> list[tuple[bytes, bytes]]:
    return [(kind, bytes(box[8:])) for kind, box in boxes(data) if only in (None, kind)]


def _read_locations(fields: _Fields, sources: tuple[bytes, bytes], items: dict[int, Item]) -> None:
    (offset_size, length_size), (base_size, index_size) = (
        divmod(fields.take(1), 16),
        divmod(fields.take(1), 16),
    )
    width = 4 if fields.version > 1 else 2
    for _ in range(fields.take(width)):
        item, source = items[fields.take(width)], sources[fields.take(2) & 15 if fields.version else 0]
        fields.take(2)
        base = fields.take(base_size)
        for _ in range(fields.take(2)):
            fields.take(index_size if fields.version else 0)
            start, length = base + fields.take(offset_size), fields.take(length_size)
            item.data += source[start : start + length]
            if len(item.data) > len(source):
                raise ValueError("an item is larger than its file")


def _read_properties(children: list[tuple[bytes, bytes]], items: dict[int, Item]) -> None:
    properties = _children(dict(children)[b"ipco"])
    for fields in (_Fields(data) for kind, data in children if kind == b"ipma"):
        size = 1 + (fields.flags & 1)
        for _ in range(fields.take(4)):
            item = items[fields.take(4 if fields.version else 2)]
            numbers = (fields.take(size) % (1 << 8 * size - 1) for _ in range(fields.take(1)))
            item.properties += [properties[number - 1] for number in numbers if number]
