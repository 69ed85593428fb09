"""The last look at one spare."""

from dataclasses import replace

from twinsight.core.grouping.last_look import damage, frames
from twinsight.core.media.identity import check_unchanged
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Content, Kind
from twinsight.core.model.last_look import LastLook


def look(spare: Content, keeper: Content, alignment: Alignment | None) -> LastLook:
    """In the alignment, the spare is A. Without one, the whole frames are laid over each other."""
    for content in spare, keeper:
        check_unchanged(content.path, content.fingerprint)
    alignment = alignment or Alignment()
    if spare.facts.kind is Kind.PHOTO:
        own = frames.own_in_photo(spare, keeper, alignment)
        found = LastLook(own, damage.in_photo(spare), damage.in_photo(keeper))
    else:
        from twinsight.core.grouping.last_look import tracks  # It loads FFmpeg.

        found = frames.compare_videos(spare, keeper, alignment)
        found = replace(found, own=(*found.own, *tracks.own_tracks(spare, keeper, alignment)))
    in_spare, in_keeper = damage.holes(spare, keeper)
    return LastLook(found.own, found.spare_damaged or in_spare, found.keeper_damaged or in_keeper)
