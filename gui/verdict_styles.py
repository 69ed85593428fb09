"""How each verdict looks: always an icon and a word as well as a colour."""

from typing import NamedTuple

from twinsight.core.model.pairs import Verdict
from twinsight.gui.commands import Command


class VerdictStyle(NamedTuple):
    icon: str
    color: str
    command: Command


VERDICT_STYLES = {
    Verdict.DUPLICATE: VerdictStyle("check", "good", Command.DUPLICATE),
    Verdict.DISTINCT: VerdictStyle("cross", "bad", Command.DISTINCT),
    Verdict.UNSURE: VerdictStyle("question", "doubt", Command.UNSURE),
}
