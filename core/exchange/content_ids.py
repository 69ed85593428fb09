"""A content's id in an export, which is the same in any library that holds its bytes.

It is the fingerprint, a hyphen and the digest. The first finds a file among millions that were never hashed
in full, and the second tells apart files that differ only in the middle.
"""

import re

from twinsight.core.indexing import recognition
from twinsight.core.library.database import Library
from twinsight.core.model.files import Content

_FORM = re.compile(r"[0-9a-f]{32}(-[0-9a-f]{32})?", re.IGNORECASE)


def of(content: Content) -> str:
    """The fingerprint alone, for a file that went before it could be hashed."""
    return f"{content.fingerprint}-{content.digest}" if content.digest else content.fingerprint


def is_ours(text: str) -> bool:
    return bool(_FORM.fullmatch(text))


def find(library: Library, text: str) -> int | None:
    fingerprint, _, wanted = text.lower().partition("-")
    digests = recognition.digests(library, fingerprint, keep=not library.read_only)
    same = [content_id for content_id, digest in digests.items() if digest == wanted]
    possible = same[:1] or [content_id for content_id, digest in digests.items() if not (digest and wanted)]
    return possible[0] if len(possible) == 1 else None
