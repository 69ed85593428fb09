"""What a clean-up needs of the system's trash."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol


class Trash(Protocol):
    def unsafe_for(self, sizes: Mapping[Path, int]) -> list[Path]:
        """Those of these files that it may destroy, or that would push others out of it."""

    def put(self, path: Path) -> Path:
        """Move a file to the trash, and say where it lies. Raises TwinsightError if it lies in none."""

    def places(self, origin: Path) -> Iterable[Path]:
        """The files in every trash that a file from this path could have gone to."""

    def forget(self, place: Path) -> None:
        """Drop the trash's own note of a file that has been taken out."""
