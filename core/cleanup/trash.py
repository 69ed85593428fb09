"""What a clean-up needs of the system's trash."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol


class Trash(Protocol):
    def put(self, path: Path) -> Path | None:
        """Move a file to the trash, and say where it lies, if the system tells. Never delete it.

        Raises TwinsightError if no trash takes it.
        """

    def places(self, origin: Path) -> Iterable[Path]:
        """The files in every trash that a file from this path could have gone to."""

    def forget(self, place: Path) -> None:
        """Drop the trash's own note of a file that has been taken out."""
