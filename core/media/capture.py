"""What a camera recorded about a shot, beyond its facts."""

import warnings
from contextlib import suppress
from pathlib import Path

from PIL.ExifTags import Base

from twinsight.core.media.frames import BROKEN
from twinsight.core.media.photo import exif_of, open_image
from twinsight.core.media.source import open_source


def capture_settings(path: Path) -> dict[int, float]:
    """By EXIF tag: the fraction of a second in its capture time, and its exposure, as far as it has them."""
    found, tags = {}, {}
    with open_source(path) as source, warnings.catch_warnings(action="ignore"), suppress(*BROKEN):
        tags = exif_of(open_image(source))
    for tag in (Base.SubsecTimeOriginal, Base.ExposureTime, Base.FNumber, Base.ISOSpeedRatings):
        with suppress(KeyError, *BROKEN):
            value = tags[tag]
            found[int(tag)] = float(
                "." + str(value).strip("\0 ") if tag is Base.SubsecTimeOriginal else value
            )
    return found
