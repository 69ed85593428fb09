"""A progressive JPEG at an eighth of its size, for which most of its bytes need no decoding."""

import re
from collections.abc import Iterator

# Within a scan, 0xFF comes only before a zero or a restart marker.
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd8\xff]")
_SCAN, _END = b"\xff\xda", b"\xff\xd9"


def without_fine_scans(jpeg: bytes) -> bytes:
    """Drop the AC scans of the luma channel: at an eighth of the size, only its DC terms are used.

    The first AC scan stays, because without one libjpeg would smooth the picture.
    """
    kept, brightness, first = [], None, True
    for segment in segments(jpeg):
        if segment[:2] == _SCAN and len(segment) > 7:
            count, component, _, first_term = segment[4:8]
            brightness = component if brightness is None else brightness
            if count == 1 and component == brightness and first_term:
                if not first:
                    continue
                first = False
        kept.append(segment)
    return b"".join(kept)


def segments(jpeg: bytes) -> Iterator[memoryview]:
    """Each from its marker to the next. The last has all that follows the picture."""
    whole, start, after = memoryview(jpeg), 0, 2
    while found := _MARKER.search(jpeg, after):
        yield whole[start : found.start()]
        start = found.start()
        if found[0] == _END:
            break
        after = found.end() + int.from_bytes(jpeg[start + 2 : start + 4])
    yield whole[start:]
