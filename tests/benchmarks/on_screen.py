"""The real window, started as the app starts it, for benchmarks to drive."""

import os
import time
from contextlib import contextmanager


@contextmanager
def running_window(library, home):
    """Its settings and caches are under `home`. It needs a display or QT_QPA_PLATFORM=offscreen."""
    for name in ("DATA", "CONFIG", "CACHE", "STATE"):
        os.environ[f"XDG_{name}_HOME"] = str(home / name.lower())
    from twinsight.gui.launch import running
    from twinsight.gui.startup import start_qt

    with running(start_qt(), library, []) as desktop:
        desktop.window.resize(1920, 1080)
        desktop.window.activateWindow()  # Keys reach only an active window, and Xvfb has no manager to ask.
        yield desktop.window
        desktop.window.close()


def run_until(condition):
    """Run the event loop, and return the longest time in seconds for which it did not turn."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    last, longest = time.perf_counter(), 0.0

    def beat():
        nonlocal last, longest
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
        if condition():
            loop.quit()

    timer.timeout.connect(beat)
    timer.start()
    loop.exec()
    timer.stop()
    return longest


def run_for(seconds):
    end = time.perf_counter() + seconds
    return run_until(lambda: time.perf_counter() >= end)
