"""What a check says of a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from twinsight.core.model.files import Content
from twinsight.core.model.pairs import Relation


class Overlap(NamedTuple):
    """A library file that shares only a part. It is `contained` if all of it is in the checked file."""

    path: Path
    distance: float
    contained: bool


@dataclass(frozen=True, slots=True)
class Answer:
    """`duplicate_of` is the original, or None for something new. `distance` is to that, or to the
    copy of it through which the file matched. `content` is the file's own: its `paths` are where the
    library has the same bytes. `out_of_reach` are files that look alike by their stored signatures, and
    could not be compared because they are offline or have changed: with any, None is not certain.
    """

    path: Path
    content: Content
    duplicate_of: Path | None
    distance: float | None
    overlaps: tuple[Overlap, ...] = ()
    out_of_reach: tuple[Path, ...] = ()
    relation: Relation | None = None
