"""A scan's progress on standard error: a live bar in a terminal, and a line now and then in a log."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from twinsight.core.cli.output import say
from twinsight.core.jobs.progress import Job, Stage

_BAR_SECONDS = 0.1
_LINE_SECONDS = 2.0


@contextmanager
def meter(job: Job) -> Iterator[None]:
    over = threading.Event()
    thread = threading.Thread(target=_bar if sys.stderr.isatty() else _lines, args=(job, over), daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _bar(job: Job, over: threading.Event) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    columns = "{task.description}", BarColumn(), "{task.fields[pace]}"
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        auto_refresh=False,
    ) as bar:
        task = bar.add_task("", total=None, pace="", visible=False)
        while not over.wait(_BAR_SECONDS):
            now = job.progress
            bar.update(
                task,
                description=now.describe(),
                pace=now.describe_pace(),
                completed=now.done if now.total else 0,
                total=now.total or 1,
                visible=now.stage is not Stage.IDLE,
                refresh=True,
            )


def _lines(job: Job, over: threading.Event) -> None:
    said = None
    while not over.wait(_LINE_SECONDS):
        now = job.progress
        if now.stage is not Stage.IDLE and (now.stage, now.done) != said:
            said = now.stage, now.done
            say(", ".join(filter(None, (now.describe(), now.describe_pace()))))
