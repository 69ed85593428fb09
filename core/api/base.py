"""What all methods of a session share: the open library, the job, and how arguments are read."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar

from twinsight.core.cleanup.trash import Trash
from twinsight.core.jobs.progress import Job
from twinsight.core.library import files, folders
from twinsight.core.library.database import Library
from twinsight.core.library.files import File
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.reviewers import reviewer_name

AnyPath = str | PathLike[str]
Choice = TypeVar("Choice", bound=StrEnum)


def as_path(path: AnyPath) -> Path:
    return Path(path).expanduser()


def one_of(choices: type[Choice], text: str) -> Choice:
    try:
        return choices(text)
    except ValueError:
        raise TwinsightError(f"{text!r} is none of {', '.join(choices)}.") from None


def indexed_file(library: Library, path: AnyPath) -> File:
    from twinsight.core.indexing import recognition

    real = folders.real_path(as_path(path))
    arrival = recognition.arrival_at(real)
    file = files.at(library, real) or (arrival and recognition.same_file(library, arrival))
    if not file:
        raise TwinsightError(f"{real} is not in the library. Scan its folder first.")
    if arrival and not arrival.stamp.same_date(file.stamp):
        raise TwinsightError(f"{real} has changed since it was indexed. Scan it again first.")
    return file


class Base:
    """`database` is the connection that the functions of `twinsight.core` take.

    The `trash` is handed in, since it takes Qt to reach it.
    """

    def __init__(self, database: Library, trash: Trash) -> None:
        self.database, self.trash = database, trash
        self.job = Job()
        self._closed = False
        self._resources = ExitStack()
        self._resources.enter_context(database)

    @property
    def path(self) -> Path:
        return self.database.path

    @property
    def reviewer(self) -> str:
        """In whose name verdicts are recorded. It can be set, and starts as the system's user."""
        from twinsight.core.review import verdicts

        return verdicts.reviewer(self.database)

    @reviewer.setter
    def reviewer(self, name: str) -> None:
        self.database.reviewer = reviewer_name(name)

    @contextmanager
    def _using(self) -> Iterator[Library]:
        """Wrap each method's work in this. It words SQLite's errors, and refreshes what a write outdated."""
        if self._closed:
            raise TwinsightError(f"{self.path} has been closed. Open it again.")
        library, before = self.database, self.database.changes
        try:
            with library.explaining():
                yield library
                if library.changes != before:
                    from twinsight.core.indexing import derived

                    with library.unsynced():
                        derived.refresh(library)
        finally:
            self.job.reset()

    def close(self) -> None:
        """After any change, this also hashes newly labelled files and makes a backup."""
        if self._closed:
            return
        with self._resources:
            try:
                if self.database.changes and not self.database.read_only:
                    from twinsight.core.indexing import derived
                    from twinsight.core.indexing.hashing import hash_labelled

                    with self.database.unsynced():
                        derived.refresh(self.database)
                        hash_labelled(self.database, Job())
                    self.database.back_up()
            finally:
                self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error is None:
            self.close()
        else:  # Leave at once. What is out of date is noted in the library, for the next session.
            self._closed = True
            self._resources.__exit__(type(error), error, error.__traceback__)

    def __repr__(self) -> str:
        return f"twinsight.open({str(self.path)!r})"
