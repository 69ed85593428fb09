"""The log file, which takes the details of errors that nobody expected."""

import logging
import os
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

from twinsight.core.model.errors import TwinsightError

_LOG_BYTES = 1 << 20
_log = logging.getLogger("twinsight")


class _PrivateFile(RotatingFileHandler):
    """Errors name people's files."""

    def _open(self) -> TextIOWrapper:
        stream = open(self.baseFilename, "a", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
        with suppress(OSError):
            os.chmod(self.baseFilename, 0o600)
            os.chmod(os.path.dirname(self.baseFilename), 0o700)
        return stream


def log_path() -> Path:
    return user_log_path("twinsight", appauthor=False) / "twinsight.log"


def start() -> None:
    """Without a log file, the details go to standard error."""
    for earlier in _log.handlers[:]:
        _log.removeHandler(earlier)
        earlier.close()
    try:
        log_path().parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        handler = _PrivateFile(log_path(), maxBytes=_LOG_BYTES, backupCount=1)
    except OSError:
        return
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    _log.addHandler(handler)


def unexpected(error: BaseException | None) -> str:
    """Log an error, and return what to tell the user."""
    _log.error("Unexpected error", exc_info=error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or split the job. Saved verdicts are safe."
    where = log_path() if _log.handlers else "the terminal"
    return f"Something unexpected went wrong. Saved verdicts are safe. The details are in {where}."


def explain(error: Exception) -> str:
    """What to tell the user of any error."""
    return str(error) if isinstance(error, TwinsightError) else unexpected(error)
