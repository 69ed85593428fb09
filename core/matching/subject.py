"""A file as the matcher sees it."""

from dataclasses import dataclass
from pathlib import Path

from twinsight.core.model.files import Decoder, Facts
from twinsight.core.signature.signature import Signature


@dataclass(frozen=True, slots=True, eq=False)
class Subject:
    path: Path
    fingerprint: str
    facts: Facts
    signature: Signature
    decoder: Decoder = Decoder.AUTO

    @property
    def key(self) -> str:
        return self.signature.key(self.fingerprint)
