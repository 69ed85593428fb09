"""The app's icon as pixels, from the drawing that the window uses."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader


def render(drawing: Path, target: Path, side: int) -> Path:
    reader = QImageReader(str(drawing))
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(str(target)):
        raise SystemExit(f"Cannot draw {drawing}: {reader.errorString()}")
    return target
