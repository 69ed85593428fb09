"""The entry point. Every spawned worker imports this module again, so it imports nothing itself."""


def main() -> None:
    from multiprocessing import freeze_support

    freeze_support()

    from twinsight.core.cli import app
    from twinsight.gui.launch import demo, open_

    app.main(windows=[open_, demo])
