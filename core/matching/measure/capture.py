"""Whether two photos are two shots, by what their camera recorded."""

from datetime import datetime

from PIL.ExifTags import Base

from twinsight.core.matching.subject import Subject
from twinsight.core.media.capture import capture_settings

# Times further apart may be one shot whose clock or time zone was corrected.
_MOMENT_SECONDS = 600
# Programs round a time to hundredths of a second, and an exposure by up to this share. A third of a stop is
# 0.12 of an aperture.
_ROUNDED_SECONDS, _ROUNDED_SHARE = 0.0099, 0.08


def are_two_shots(a: Subject, b: Subject) -> bool:
    """One camera with two capture times a moment apart, or two exposures, took two shots."""
    if not a.facts.camera or a.facts.camera != b.facts.camera:
        return False
    if a.facts.taken and b.facts.taken and a.facts.taken != b.facts.taken:
        apart = datetime.fromisoformat(a.facts.taken) - datetime.fromisoformat(b.facts.taken)
        if abs(apart.total_seconds()) <= _MOMENT_SECONDS:
            return True
    ours, theirs = capture_settings(a.source()), capture_settings(b.source())
    return any(
        abs(ours[tag] - theirs[tag])
        > (
            _ROUNDED_SECONDS
            if tag == Base.SubsecTimeOriginal
            else _ROUNDED_SHARE * max(ours[tag], theirs[tag])
        )
        for tag in ours.keys() & theirs.keys()
        if ours[tag] > 0 or tag == Base.SubsecTimeOriginal
    )
