"""Starting Python processes that do not run the caller's script again.

A process that `multiprocessing` spawns first imports its parent's main script, which in a script without an
`if __name__ == "__main__"` guard would start the whole scan over. Ours need only Twinsight's own modules.
"""

import sys
import threading
from importlib.machinery import ModuleSpec
from multiprocessing.context import SpawnContext, SpawnProcess

_starting = threading.Lock()


class _Process(SpawnProcess):
    def start(self) -> None:
        main = sys.modules["__main__"]
        with _starting:
            # multiprocessing does not import a main module whose spec has this name.
            spec, main.__spec__ = getattr(main, "__spec__", None), ModuleSpec("__main__", None)
            try:
                super().start()
            finally:
                main.__spec__ = spec


class _Context(SpawnContext):
    Process = _Process


SPAWN = _Context()
