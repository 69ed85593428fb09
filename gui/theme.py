"""Colours, spacing and type: neutral greys and one accent, in light and dark."""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

GAP = 8
MARGIN = 16
RADIUS = 6
TEXT_PIXELS = 13
SMALL_PIXELS = 11


class Look(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True)
class Colors:
    """`good`, `bad` and `doubt` stand for the verdicts, and always come with an icon or a word."""

    window: QColor
    panel: QColor
    stage: QColor  # behind pictures
    control: QColor
    hover: QColor
    line: QColor
    text: QColor
    muted: QColor
    faint: QColor
    accent: QColor
    accent_soft: QColor  # behind a selection
    on_accent: QColor
    good: QColor
    bad: QColor
    doubt: QColor


_LIGHT_AND_DARK = {
    "window": ("#f4f4f5", "#1c1c1e"),
    "panel": ("#fcfcfc", "#242426"),
    "stage": ("#e3e3e5", "#111112"),
    "control": ("#ffffff", "#313134"),
    "hover": ("#eaeaec", "#3b3b3f"),
    "line": ("#d6d6da", "#3a3a3e"),
    "text": ("#1c1c1f", "#ececee"),
    "muted": ("#62626a", "#a3a3ab"),
    "faint": ("#a4a4ac", "#68686f"),
    "accent": ("#2563d9", "#6ba3ff"),
    "accent_soft": ("#dfe9fb", "#28374f"),
    "on_accent": ("#ffffff", "#0c1526"),
    "good": ("#1a7a48", "#5ac88c"),
    "bad": ("#c2372e", "#f4857c"),
    "doubt": ("#946200", "#e3b552"),
}
LIGHT, DARK = (Colors(**{name: QColor(both[n]) for name, both in _LIGHT_AND_DARK.items()}) for n in (0, 1))


def colors() -> Colors:
    """The colours in force. Ask while painting, and a change of look needs no further care."""
    return DARK if QGuiApplication.palette().color(QPalette.ColorRole.Window) == DARK.window else LIGHT


def font(pixels: int = TEXT_PIXELS, bold: bool = False) -> QFont:
    chosen = QGuiApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def install(app: QApplication) -> None:
    if app.styleSheet():
        return
    app.setStyle("Fusion")
    text = font()
    # DejaVu Sans, the fallback of a bare Linux, is too wide for the facts under the pictures.
    if text.family() in ("Sans Serif", "DejaVu Sans"):
        text.setFamilies(["Inter", "Noto Sans", "Cantarell", "Liberation Sans", "DejaVu Sans Condensed"])
    with suppress(TypeError):  # PySide6 6.8.0, the last for Debian 12 on Arm, cannot make a Tag.
        text.setFeature(QFont.Tag("tnum"), 1)
    app.setFont(text)


def apply(app: QApplication, look: Look) -> None:
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if look is Look.DARK or (look is Look.SYSTEM and system_is_dark) else LIGHT
    resources = files("twinsight.resources")
    names = {name: color.name() for name, color in vars(chosen).items()}
    sheet = Template((resources / "theme.qss").read_text(encoding="utf-8")).substitute(
        names, icons=Path(str(resources / "icons")).as_posix()
    )
    if sheet != app.styleSheet():
        app.setPalette(_palette(chosen))
        app.setStyleSheet(sheet)


def _palette(chosen: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(chosen.control, chosen.window)
    for color, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.panel, (role.Base, role.ToolTipBase)),
        (chosen.window, (role.AlternateBase,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.line, (role.Mid,)),
        (chosen.accent, (role.Highlight, role.Accent, role.Link)),
        (chosen.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, color)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, chosen.faint)
    return palette
