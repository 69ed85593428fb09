"""The system's trash, as Qt offers it. Every command imports this, so it loads Qt only to move a file."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from twinsight.core.model.errors import TwinsightError

# What a bin may count for an item beyond its size: the rest of its last cluster, and its note.
_ITEM_OVERHEAD = 64 * 1024
# Windows deletes a file with a longer path instead of recycling it.
_LONGEST_PATH = 259


class SystemTrash:
    """It may be used from any thread."""

    def __init__(self) -> None:
        self._destroys = False

    def unsafe_for(self, sizes: Mapping[Path, int]) -> list[Path]:
        if sys.platform == "win32":
            from twinsight.gui.recycle_bin import room

            return self._beyond(sizes, room)
        return []  # Other systems refuse a file that they cannot keep.

    def _beyond(self, sizes: Mapping[Path, int], room: Callable[[str], int]) -> list[Path]:
        """The files of each drive whose bin lacks the `room` for them all, or does not keep a trial file."""
        by_drive, drive_of = defaultdict(list), cache(_drive)
        for path in sizes:
            by_drive[drive_of(path.parent)].append(path)
        unsafe = [path for path in sizes if len(str(path)) > _LONGEST_PATH]
        for drive, paths in by_drive.items():
            needed = sum(sizes[path] + _ITEM_OVERHEAD for path in paths)
            if needed > room(str(drive)) or not self._keeps_a_trial(paths[0].parent):
                unsafe += paths
        return unsafe

    def _keeps_a_trial(self, folder: Path) -> bool:
        trial = folder / f".{os.urandom(4).hex()}.twinsight-part"
        try:
            trial.write_bytes(b"trial")
            place = SystemTrash().put(trial)
            place.unlink()
        except (OSError, TwinsightError):
            with suppress(OSError):
                trial.unlink()
            return False
        self.forget(place)
        return True

    def put(self, path: Path) -> Path:
        from PySide6.QtCore import QFile, QStandardPaths

        if self._destroys:
            raise TwinsightError("The trash does not keep files. Move it to a folder instead")
        file = QFile(str(path))
        # Qt drops the bytes of a name that are not UTF-8, and would trash whichever file has the rest.
        if file.fileName() != str(path) and file.fileName() != path.as_posix():
            raise TwinsightError(
                "The trash cannot take a name that is not UTF-8. Move it to a folder instead"
            )
        if sys.platform == "linux":  # Qt makes a missing trash, but not the folder that it lies in.
            data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
            with suppress(OSError):
                os.makedirs(data, 0o700, exist_ok=True)
        if file.moveToTrash():
            if file.fileName() and Path(file.fileName()) != path:
                return Path(file.fileName())
            # No place in the trash means that the system deleted it instead.
            if not os.path.lexists(path):
                self._destroys = True
                raise TwinsightError("The system deleted it for good, instead of keeping it in the trash")
        raise TwinsightError(
            f"No trash would take it ({file.errorString()}). Close it if it is open, or move it to a folder"
        )

    def places(self, origin: Path) -> Iterator[Path]:
        from platformdirs import user_data_path

        drive = _drive(origin.parent)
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


def _drive(folder: Path) -> Path:
    real = Path(os.path.realpath(folder)) if sys.platform == "win32" else folder
    return next((above for above in (real, *real.parents) if os.path.ismount(above)), Path(real.anchor))
