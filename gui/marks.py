"""How each verdict looks: always an icon and a word as well as a colour."""

from typing import NamedTuple

from twinsight.core.model.pairs import Verdict
from twinsight.gui.commands import Command


class Mark(NamedTuple):
    icon: str
    color: str
    command: Command


MARKS = {
    Verdict.DUPLICATE: Mark("check", "good", Command.DUPLICATE),
    Verdict.DISTINCT: Mark("cross", "bad", Command.DISTINCT),
    Verdict.UNSURE: Mark("question", "doubt", Command.UNSURE),
}
