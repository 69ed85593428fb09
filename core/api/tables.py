"""What a scan found, as rows whose fields are the commands' columns."""

from collections.abc import Iterator

from twinsight.core.api.base import Base
from twinsight.core.library import folders, problems, reports
from twinsight.core.library.problems import Problem
from twinsight.core.library.reports import FileRow, FolderRow, PairRow


class Tables(Base):
    def pairs(self, all: bool = False) -> list[PairRow]:
        """The pairs within the threshold, closest first. With `all`, every candidate."""
        return list(self.iter_pairs(all))

    def iter_pairs(self, all: bool = False) -> Iterator[PairRow]:
        """The same, one at a time, for a library too large to list in memory."""
        with self._using() as library:
            yield from reports.pairs(library, beyond_threshold=all)

    def files(self) -> list[FileRow]:
        """The indexed files, in the order of first sight."""
        return list(self.iter_files())

    def iter_files(self) -> Iterator[FileRow]:
        with self._using() as library:
            yield from reports.files(library)

    def problems(self) -> list[Problem]:
        """The files that could not be read, and why."""
        with self._using() as library:
            return problems.every(library)

    def folders(self) -> list[FolderRow]:
        with self._using() as library:
            counted = (folders.count(library, path) for path in folders.paths(library))
            return [FolderRow(str(one.path), one.files, one.size, one.offline) for one in counted]

    def exclusions(self) -> list[str]:
        """The patterns that scans leave out."""
        with self._using() as library:
            return folders.exclusions(library)
