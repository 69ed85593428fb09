"""The log file, which takes the details of errors that nobody expected."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

from twinsight.core.model.errors import TwinsightError

_LOG_BYTES = 1 << 20
_log = logging.getLogger("twinsight")


def log_path() -> Path:
    return user_log_path("twinsight", appauthor=False) / "twinsight.log"


def start() -> None:
    """Without a log file, the details go to standard error."""
    for earlier in _log.handlers[:]:
        _log.removeHandler(earlier)
        earlier.close()
    try:
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            log_path(), maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8", errors="backslashreplace"
        )
    except OSError:
        return
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    _log.addHandler(handler)


def unexpected(error: BaseException | None) -> str:
    """Log an error, and return what to tell the user."""
    _log.error("Unexpected error", exc_info=error)
    where = log_path() if _log.handlers else "the terminal"
    return f"Something unexpected went wrong. Saved verdicts are safe. The details are in {where}."


def explain(error: Exception) -> str:
    """What to tell the user of any error."""
    return str(error) if isinstance(error, TwinsightError) else unexpected(error)
