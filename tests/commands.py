"""Run real commands in the test's own process."""

import csv
import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from twinsight.core.cli.app import main
from twinsight.gui.trash import SystemTrash


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out, newline="")))


def twinsight(*arguments, status=0):
    """Run a command, and check that it ends with this status."""
    out, err = io.StringIO(newline=""), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            main(SystemTrash(), [str(argument) for argument in arguments])
        except SystemExit as end:
            outcome = Outcome(end.code or 0, out.getvalue(), err.getvalue())
    assert outcome.status == status, outcome.err
    return outcome


def command_line(*arguments):
    """The same command for a process of its own."""
    return [sys.executable, "-c", "from twinsight.gui.app import main; main()", *map(str, arguments)]
