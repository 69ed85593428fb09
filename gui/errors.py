"""Errors that nothing caught: a plain message, the details in a log, and the app goes on."""

import logging
import sys
import threading
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from platformdirs import user_log_path

from twinsight.core.model.errors import TwinsightError

LOG_BYTES = 1 << 20


def log_path() -> Path:
    return user_log_path("twinsight", appauthor=False) / "twinsight.log"


def install(warn: Callable[[str], object]) -> None:
    """`warn` is called on whichever thread failed."""
    log = logging.getLogger("twinsight")
    try:
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
    except OSError:
        where = "the terminal"
    else:
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        log.addHandler(handler)
        where = str(log_path())

    def report(_: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, TwinsightError):
            warn(str(error))
        else:
            log.error("Unexpected error", exc_info=error)
            warn(f"Something unexpected went wrong. Saved verdicts are safe. The details are in {where}.")

    sys.excepthook = report
    threading.excepthook = lambda hook: report(hook.exc_type, hook.exc_value, hook.exc_traceback)
