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
    from twinsight.core.api.session import Session
    from twinsight.core.jobs.progress import Cancelled
    from twinsight.core.model.errors import LibraryError, TwinsightError, UnreadableError
    from twinsight.opening import open

__all__ = ["Cancelled", "LibraryError", "Session", "TwinsightError", "UnreadableError", "compare", "open"]
_MODULES = {
    "Cancelled": "core.jobs.progress",
    "compare": "core.api.comparing",
    "open": "opening",
    "Session": "core.api.session",
}

if not TYPE_CHECKING:  # A type checker would take it to mean that any name exists.

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'twinsight' has no attribute {name!r}")
        return getattr(import_module(f"twinsight.{_MODULES.get(name, 'core.model.errors')}"), name)

    def __dir__():
        return __all__
