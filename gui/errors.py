"""Errors that nothing caught: a plain message, the details in a log, and the app goes on."""

import sys
import threading
from collections.abc import Callable

from twinsight.core import log
from twinsight.core.model.errors import TwinsightError


def install(warn: Callable[[str], object]) -> None:
    """`warn` is called on whichever thread failed."""
    log.start()

    def report(error: BaseException | None) -> None:
        if error:
            warn(str(error) if isinstance(error, TwinsightError) else log.unexpected(error))

    sys.excepthook = lambda _kind, error, _trace: report(error)
    threading.excepthook = lambda hook: report(hook.exc_value)
