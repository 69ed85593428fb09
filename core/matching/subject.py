"""A file as the matcher sees it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from twinsight.core.media.identity import check_unchanged
from twinsight.core.model.files import Decoder, Facts
from twinsight.core.signature.signature import Signature


@dataclass(frozen=True, eq=False)
class Subject:
    path: Path
    fingerprint: str
    facts: Facts
    signature: Signature
    decoder: Decoder = Decoder.AUTO
    digest: str | None = None
    page: int = 0

    @cached_property
    def key(self) -> str:
        return self.signature.key(self.digest or self.fingerprint)

    def source(self) -> Path:
        """Its path, for decoding, if that still holds it."""
        check_unchanged(self.path, self.fingerprint)
        return self.path

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Subject) and self.key == other.key
