"""Scanning and watching folders, and checking single files."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from twinsight.core.api.base import AnyPath, Base, as_path, one_of
from twinsight.core.jobs.progress import Stage
from twinsight.core.library import folders, problems
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Decoder

if TYPE_CHECKING:
    from twinsight.core.indexing.checking import Checker
    from twinsight.core.indexing.scanning import Scanner, Summary
    from twinsight.core.jobs.workers import Workers
    from twinsight.core.model.answers import Answer

_WATCH_STEP_SECONDS = 0.25


class Scanning(Base):
    def scan(
        self,
        *paths: AnyPath,
        exclude: str | Iterable[str] = (),
        retry: bool = False,
        decoder: str = Decoder.AUTO,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> "Summary":
        """Index these folders or files and find their pairs. With none, all of the library's.

        `exclude` leaves out names like these shell patterns, in later scans too. `retry` reads the files
        under `problems` again. `scheduler` is the address of a Dask cluster to work on.
        """
        with self._scanner(paths, exclude, retry, decoder, workers, scheduler) as (scanner, _, roots):
            return scanner.scan(roots)

    def watch(
        self,
        *paths: AnyPath,
        exclude: str | Iterable[str] = (),
        retry: bool = False,
        decoder: str = Decoder.AUTO,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator["Summary"]:
        """Scan, then go on indexing for as long as you iterate. Yields first, and whenever files change."""
        from twinsight.core.indexing.scanning import Summary
        from twinsight.core.indexing.watching import Watcher

        with (
            self._scanner(paths, exclude, retry, decoder, workers, scheduler) as (scanner, pool, roots),
            closing(Watcher(self.database, scanner, roots)) as watcher,
        ):
            with pool:
                summary = watcher.step()
            yield summary or Summary(0, 0, 0, 0, 0, 0.0)
            while True:
                time.sleep(_WATCH_STEP_SECONDS)
                self.job.checkpoint()
                with pool:
                    summary = watcher.step()
                if summary and (summary.changed or summary.gone):
                    yield summary

    def check(self, file: AnyPath, add: bool = False) -> "Answer":
        """Name the original that a file duplicates. With `add`, index the file too."""
        with self._using():
            return self._checker.check(file, add)

    def remove_folder(self, folder: AnyPath) -> None:
        """Take a folder out, and forget it but for its labels. Waits for a scan that is running."""
        from twinsight.core.indexing.removal import remove_folder

        with self._using() as library:
            remove_folder(library, as_path(folder), self.job.wait_for_turn)
            self.job.begin(Stage.IDLE)

    def include(self, pattern: str) -> None:
        """Take an exclusion back."""
        with self._using() as library:
            folders.include(library, pattern)

    @cached_property
    def _checker(self) -> "Checker":
        from twinsight.core.indexing.checking import Checker

        return self._resources.enter_context(Checker(self.path, isolated=True, job=self.job))

    @contextmanager
    def _scanner(
        self,
        paths: Sequence[AnyPath],
        exclude: str | Iterable[str],
        retry: bool,
        decoder: str,
        workers: int | None,
        scheduler: str | None,
    ) -> Iterator[tuple["Scanner", "Workers", list[Path] | None]]:
        from twinsight.core.indexing.scanning import Scanner
        from twinsight.core.jobs.workers import LocalWorkers

        chosen = one_of(Decoder, decoder)
        if workers is not None and workers < 1:
            raise TwinsightError("A scan needs at least one worker.")
        with self._using() as library:
            roots = folders.add(library, *map(as_path, paths)) if paths else None
            for pattern in [exclude] if isinstance(exclude, str) else exclude:
                folders.exclude(library, pattern)
            if retry:
                problems.retry(library, [problem.path for problem in problems.every(library)])
            pool = (
                _cluster(scheduler, roots or folders.paths(library)) if scheduler else LocalWorkers(workers)
            )
            with pool:
                yield Scanner(library, pool, self.job, chosen), pool, roots


def _cluster(address: str, paths: list[Path]) -> "Workers":
    if find_spec("distributed") is None:
        raise TwinsightError("A scheduler needs Dask. Install Twinsight with its `cluster` extra.")
    from twinsight.core.jobs.cluster import ClusterWorkers

    return ClusterWorkers(address, paths)
