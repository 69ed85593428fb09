"""The system's trash, as Qt offers it. Every command imports this, so it loads Qt only to move a file."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from twinsight.core.model.errors import TwinsightError


class SystemTrash:
    """It may be used from any thread."""

    def put(self, path: Path) -> Path | None:
        from PySide6.QtCore import QFile

        file = QFile(str(path))
        # Qt drops the bytes of a name that are not UTF-8, and would trash whichever file has the rest.
        if file.fileName() != str(path) and file.fileName() != path.as_posix():
            raise TwinsightError(
                "The trash cannot take a name that is not UTF-8. Move it to a folder instead"
            )
        if file.moveToTrash():
            place = Path(file.fileName())
            return place if file.fileName() and place != path else None
        raise TwinsightError(f"No trash would take it ({file.errorString()}). Move it to a folder instead")

    def places(self, origin: Path) -> Iterator[Path]:
        from platformdirs import user_data_path

        drive = next((folder for folder in origin.parents if os.path.ismount(folder)), Path(origin.anchor))
        if sys.platform == "win32":
            folders = list((drive / "$Recycle.Bin").glob("*"))
        elif sys.platform == "darwin":
            folders = [Path.home() / ".Trash", drive / ".Trashes" / str(os.getuid())]
        else:
            trashes = (
                user_data_path() / "Trash",
                drive / f".Trash-{os.getuid()}",
                drive / f".Trash/{os.getuid()}",
            )
            folders = [trash / "files" for trash in trashes]
        for folder in folders:
            with suppress(OSError):
                yield from folder.iterdir()

    def forget(self, place: Path) -> None:
        if place.parent.name == "files":
            note = place.parent.with_name("info") / f"{place.name}.trashinfo"
        elif sys.platform == "win32" and place.name.startswith("$R"):
            note = place.with_name(f"$I{place.name[2:]}")
        else:
            return
        with suppress(OSError):
            note.unlink()
