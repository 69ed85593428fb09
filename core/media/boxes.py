"""The boxes that MP4, HEIF and JPEG XL files are made of."""

from collections.abc import Iterator


def boxes(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """The type and bytes of each top-level box, for as long as they are well formed."""
    start = 0
    while len(data) - start >= 8:
        size, kind = int.from_bytes(data[start : start + 4]), data[start + 4 : start + 8]
        size = int.from_bytes(data[start + 8 : start + 16]) if size == 1 else size or len(data) - start
        if size < 8 or start + size > len(data) or not kind.strip().isalnum():
            return
        yield kind, memoryview(data)[start : start + size]
        start += size
