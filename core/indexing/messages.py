"""What passes between a window and its indexing process."""

from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from twinsight.core.jobs.progress import Progress
from twinsight.core.model.answers import Answer


class Switch(Enum):
    PAUSE = auto()
    RESUME = auto()
    CANCEL = auto()


class Scan(NamedTuple):
    paths: list[Path]


class Check(NamedTuple):
    path: Path


class Status(NamedTuple):
    """`revision` rises whenever a scan has changed the library."""

    progress: Progress = Progress()
    paused: bool = False
    revision: int = 0


class Checked(NamedTuple):
    """The answer to a Check, or the reason why there is none."""

    path: Path
    answer: Answer | str


class Failed(NamedTuple):
    message: str


Request = Switch | Scan | Check
Report = Status | Checked | Failed
