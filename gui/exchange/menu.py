"""The menu commands for data sets. Their modules load on first use, so the window starts sooner."""

from twinsight.core.model.pairs import PairKey
from twinsight.core.review.queue import Selection
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.widgets.choosing import choose_table


def install(context: Context) -> None:
    context.actions.bind(Command.EXPORT, lambda: _export(context))
    context.actions.bind(Command.IMPORT_LABELS, lambda: _import_labels(context))
    context.actions.bind(Command.IMPORT_LISTINGS, lambda: _import_listings(context))
    context.actions.bind(Command.REVIEWERS, lambda: _show_reviewers(context))
    context.actions.bind(Command.HARD_NEGATIVES, lambda: _queue_negatives(context))


def _show_reviewers(context: Context) -> None:
    from twinsight.gui.exchange.reviewers_dialog import ReviewersDialog

    ReviewersDialog(context).open()


def _queue_negatives(context: Context) -> None:
    from twinsight.core.review import negatives

    def show(keys: list[PairKey]) -> None:
        if keys:
            context.library.pairs_changed.emit()
            context.review(Selection("Hard negatives", tuple(keys)))
        else:
            context.notify("No file has a near non-copy that is still unlabelled.")

    context.library.read(negatives.queue, show, slot=Command.HARD_NEGATIVES)


def _export(context: Context) -> None:
    from twinsight.gui.exchange.export_dialog import ExportDialog

    ExportDialog(context).open()


def _import_labels(context: Context) -> None:
    from twinsight.core.exchange.tables import SUFFIXES
    from twinsight.gui.exchange.import_dialog import ImportDialog

    choose_table(context.window, "Import labels", SUFFIXES, lambda path: ImportDialog(context, path).open())


def _import_listings(context: Context) -> None:
    from twinsight.core.exchange.tables import SUFFIXES
    from twinsight.gui.listings.import_dialog import ListingsDialog

    choose_table(
        context.window, "Import listings", SUFFIXES, lambda path: ListingsDialog(context, path).open()
    )
