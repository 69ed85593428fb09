"""Find, review and label duplicate videos and photos.

    with twinsight.open("photos.sqlite", create=True) as library:
        library.scan("~/Pictures")
        pairs = library.pairs()

Each name is imported on first use, since every worker process and every command imports this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from twinsight.core.api.comparing import compare
    from twinsight.core.api.session import Session, open
    from twinsight.core.jobs.progress import Cancelled
    from twinsight.core.model.errors import LibraryError, TwinsightError, UnreadableError

__all__ = ["Cancelled", "LibraryError", "Session", "TwinsightError", "UnreadableError", "compare", "open"]
_MODULES = {
    "Cancelled": "jobs.progress",
    "compare": "api.comparing",
    "open": "api.session",
    "Session": "api.session",
}

if not TYPE_CHECKING:  # A type checker would take it to mean that any name exists.

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'twinsight' has no attribute {name!r}")
        return getattr(import_module(f"twinsight.core.{_MODULES.get(name, 'model.errors')}"), name)

    def __dir__():
        return __all__
