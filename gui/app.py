"""The entry point. Every spawned worker imports this module again, so it imports nothing itself."""


def main() -> None:
    import os
    from multiprocessing import freeze_support

    freeze_support()
    # The workers have the cores. NumPy's own threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from twinsight.core.cli import app
    from twinsight.gui.launch import demo, open_

    app.main(windows=[open_, demo])
