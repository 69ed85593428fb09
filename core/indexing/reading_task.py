"""What a worker does with a file that is new to the library."""

from dataclasses import dataclass
from pathlib import Path

from twinsight.core.media import formats, identity
from twinsight.core.media.source import load, reading
from twinsight.core.model.errors import NOT_MEDIA, UnreadableError
from twinsight.core.model.files import Decoder
from twinsight.core.signature.signature import Signed

# Signing reads all of a photo, and most of a video this small, so their digest is nearly free.
# With one, a file that was only touched can be told from one that was edited.
_SMALL_BYTES = 16 * 1024**2
# Up to this size such a file is read once, into memory. It is above that of any camera's RAW.
_LOADED_BYTES = 256 * 1024**2
# Camcorders share these with TypeScript and Go.
_ALSO_SOURCE_CODE = (".ts", ".mts", ".mod")


@dataclass(frozen=True, slots=True)
class Reading:
    fingerprint: str
    digest: str | None = None
    signed: Signed | None = None


def read(path: Path, size: int, decoder: Decoder) -> Reading:
    # Here, so that the process that hands out this task loads no decoder.
    from twinsight.core.signature.signing import sign

    if _is_source_code(path):
        raise UnreadableError(NOT_MEDIA)
    whole = size <= _SMALL_BYTES or formats.suffix_of(path.name) in formats.PHOTO
    file = load(path) if whole and size <= _LOADED_BYTES else path
    fingerprint, digest = identity.fingerprint(file), identity.digest(file) if whole else None
    return Reading(fingerprint, digest, sign(file, digest or fingerprint, decoder))


def read_digest(path: Path) -> Reading:
    return Reading(identity.fingerprint(path), identity.digest(path))


def _is_source_code(path: Path) -> bool:
    if path.suffix.lower() not in _ALSO_SOURCE_CODE:
        return False
    with reading(path) as source:
        return b"\0" not in source.read(4096)
