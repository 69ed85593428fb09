"""Undo and redo, which work on every screen."""

from collections.abc import Callable
from functools import partial

from twinsight.core.library import labels
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey
from twinsight.core.review.standing import MANY
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context


def install(context: Context) -> None:
    for command, move in (Command.UNDO, labels.undo), (Command.REDO, labels.redo):
        context.actions.bind(
            command, partial(context.key_queue.add, partial(_step, context, move, command.value.text))
        )


def _step(context: Context, move: Callable[[Library], list[PairKey]], verb: str) -> None:
    def done(keys: list[PairKey]) -> None:
        if keys:
            context.library.labels_changed.emit(keys if len(keys) <= MANY else [])
            context.history_moved.emit(keys)
        # Review shows the one pair concerned, which says enough.
        if len(keys) != 1 or not context.actions[Command.SHOW_REVIEW].isChecked():
            count = wording.count(len(keys), "verdict")
            context.notify(f"{verb}ne: {count}." if keys else f"Nothing to {verb.lower()}.")
        context.key_queue.release()

    def failed(message: str) -> None:
        context.key_queue.fail()
        context.warn(message)

    context.key_queue.hold()
    context.library.write(move, done, failed)
