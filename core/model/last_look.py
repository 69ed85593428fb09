"""What comparing all of a spare with all of its keeper showed."""

import json
from dataclasses import asdict, dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class LastLook:
    """`own` is what the spare holds and the keeper lacks, in words such as "sound from 0:25 to 0:31"."""

    own: tuple[str, ...] = ()
    spare_damaged: bool = False
    keeper_damaged: bool = False

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        return cls(**data | {"own": tuple(data["own"])})
