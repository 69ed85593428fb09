"""The File menu's export and imports. Their modules load on first use, so the window starts sooner."""

from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.widgets.choosing import choose_table


def install(context: Context) -> None:
    context.actions.bind(Command.EXPORT, lambda: _export(context))
    context.actions.bind(Command.IMPORT_LABELS, lambda: _import_labels(context))
    context.actions.bind(Command.IMPORT_LISTINGS, lambda: _import_listings(context))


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
