"""What a window and its indexing process say, besides the messages of `jobs.process`."""

from pathlib import Path
from typing import NamedTuple

from twinsight.core.jobs.process import Failed, Status, Switch
from twinsight.core.model.answers import Answer


class Scan(NamedTuple):
    paths: list[Path]


class Check(NamedTuple):
    path: Path


class Checked(NamedTuple):
    """The answer to a Check, or the reason why there is none."""

    path: Path
    answer: Answer | str


Request = Switch | Scan | Check
Report = Status | Checked | Failed
