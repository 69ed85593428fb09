"""What a scan found, as rows whose fields are the commands' columns."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from twinsight.core.api.base import AnyPath, Base, as_path, one_of
from twinsight.core.library import folders, problems, reports
from twinsight.core.library.problems import Problem
from twinsight.core.library.reports import FileRow, FolderRow, PairRow
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Relation

if TYPE_CHECKING:
    from twinsight.core.review.leaks import Leaks


class Tables(Base):
    def pairs(
        self,
        all: bool = False,
        between: tuple[AnyPath, AnyPath] | None = None,
        relation: str | Iterable[str] = (),
        kind: str | None = None,
    ) -> list[PairRow]:
        """The pairs within the threshold, closest first. With `all`, every candidate.

        `between` keeps those with a file under each of two folders. A `relation` that lies beyond the
        threshold needs no `all`.
        """
        return list(self.iter_pairs(all, between, relation, kind))

    def iter_pairs(
        self,
        all: bool = False,
        between: tuple[AnyPath, AnyPath] | None = None,
        relation: str | Iterable[str] = (),
        kind: str | None = None,
    ) -> Iterator[PairRow]:
        """The same, one at a time, for a library too large to list in memory."""
        relations = {one_of(Relation, one) for one in ([relation] if isinstance(relation, str) else relation)}
        beyond = all or not relations.isdisjoint((Relation.VARIANT, Relation.UNRELATED))
        with self._using() as library:
            sides = reports.two_folders(library, *map(as_path, between)) if between else None
            yield from reports.pairs(library, beyond, sides, relations, one_of(Kind, kind) if kind else None)

    def leaks(self, train: AnyPath, test: AnyPath, kind: str | None = None) -> "Leaks":
        """The files under `test`, as lists of paths: `affected` by a copy under `train`, or `clean`."""
        from twinsight.core.review import leaks

        with self._using() as library:
            sides = reports.two_folders(library, as_path(train), as_path(test))
            return leaks.find(library, sides, one_of(Kind, kind) if kind else None)

    def files(self, only_in: AnyPath | None = None) -> list[FileRow]:
        """The indexed files, in the order of first sight.

        `only_in` keeps a folder's files that have no identical, same or confirmed whole copy outside it.
        """
        return list(self.iter_files(only_in))

    def iter_files(self, only_in: AnyPath | None = None) -> Iterator[FileRow]:
        with self._using() as library:
            if only_in is None:
                yield from reports.files(library)
                return
            from twinsight.core.grouping.overlap import Copies

            folder = folders.existing(library, as_path(only_in))
            own = {file.path for file in Copies(library).side(folder).own}
            yield from (row for row in reports.files(library) if row.path in own)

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
