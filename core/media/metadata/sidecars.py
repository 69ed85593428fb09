"""The metadata in a sidecar: XMP, or the JSON of a Google Takeout."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from twinsight.core.media.metadata import values, xmp
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.metadata import Field, Metadata

# Develop settings with many masks reach a few megabytes.
_MOST_BYTES = 32 << 20
_TAKEOUT_READ = {"description", "photoTakenTime", "geoData", "geoDataExif", "people", "favorited", "tags"}
# These are about the file's life at the service, not about the picture.
_TAKEOUT_BOOKKEEPING = {
    "title",
    "url",
    "imageViews",
    "creationTime",
    "modificationTime",
    "photoLastModifiedTime",
    "googlePhotosOrigin",
    "appSource",
    "archived",
    "trashed",
}
# What JSON of an unexpected shape raises.
_MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)


def read(path: Path) -> Metadata | None:
    """None unless all that it says is understood, and so can be written as XMP."""
    kind = path.suffix.lower()
    with suppress(OSError, UnreadableError, *_MISSHAPEN):
        if kind in (".xmp", ".json") and path.stat().st_size <= _MOST_BYTES:
            if kind == ".xmp":
                return xmp.read(path.read_bytes(), sidecar=True)
            data = json.loads(path.read_bytes())
            said = {key for key, value in data.items() if value} - _TAKEOUT_BOOKKEEPING
            if "title" in data and said <= _TAKEOUT_READ:
                return values.tags(_takeout(data))
    return None


def album(folder: Path) -> Metadata:
    """A Takeout keeps each album as a folder, and names it in a file there."""
    with suppress(OSError, *_MISSHAPEN):
        return values.tags([(Field.ALBUMS, json.loads((folder / "metadata.json").read_bytes())["title"])])
    return ()


def _takeout(data: dict[str, Any]) -> Iterator[tuple[Field, object]]:
    yield Field.CAPTION, data.get("description")
    yield Field.PEOPLE, [person["name"] for person in data.get("people", ())]
    yield Field.KEYWORDS, [*data.get("tags", ()), *["Favorite"] * bool(data.get("favorited"))]
    if taken := data.get("photoTakenTime", {}).get("timestamp"):
        # Without a capture time, the service gives the time of the upload.
        field = Field.SAVED if taken == data.get("creationTime", {}).get("timestamp") else Field.TAKEN
        yield field, datetime.fromtimestamp(int(taken), UTC).isoformat()
    for point in filter(None, (data.get("geoData"), data.get("geoDataExif"))):
        yield Field.PLACE, values.place(point["latitude"], point["longitude"])
        yield Field.ALTITUDE, point.get("altitude")
