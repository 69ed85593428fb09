"""The inventory of any file."""

from twinsight.core.media import video_webp
from twinsight.core.media.identity import check_unchanged
from twinsight.core.media.inventory import photos
from twinsight.core.model.files import Content, Kind
from twinsight.core.model.inventory import Inventory


def take(content: Content) -> Inventory:
    check_unchanged(content.path, content.fingerprint)
    if content.facts.kind is Kind.PHOTO or content.facts.format == video_webp.FORMAT:
        return photos.take(content.path)
    from twinsight.core.media.inventory import videos  # It loads FFmpeg.

    return videos.take(content.path)
