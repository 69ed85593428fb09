"""The entry point. The frozen app's workers start here too, so it imports nothing itself."""

# Python's own 700 has the collector go through the imports dozens of times.
_YOUNG_OBJECTS = 50_000


def main() -> None:
    import gc
    import os
    from multiprocessing import freeze_support

    freeze_support()
    # The workers have the cores. NumPy's own threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    gc.set_threshold(_YOUNG_OBJECTS)

    from twinsight.core.cli import app
    from twinsight.gui.launch import demo, open_
    from twinsight.gui.trash import SystemTrash

    try:
        app.main(SystemTrash(), windows=[open_, demo])
    finally:
        gc.freeze()  # Spares the exit a last search through everything that was imported.
