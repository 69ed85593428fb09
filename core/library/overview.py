"""What a library holds, in figures."""

from dataclasses import dataclass

from twinsight.core.library import folders, left_out, problems
from twinsight.core.library.database import Library
from twinsight.core.library.folders import Folder
from twinsight.core.library.problems import Problem
from twinsight.core.model.files import Kind


@dataclass(frozen=True, slots=True)
class Overview:
    videos: int
    photos: int
    size: int
    folders: list[Folder]
    exclusions: list[str]
    problems: list[Problem]
    left_out: dict[str, int]


def load(library: Library) -> Overview:
    count, videos, size = library.sql.execute(
        "SELECT count(*), total(kind = ?), total(files.size) FROM files"
        " JOIN contents ON contents.id = content_id",
        (Kind.VIDEO.value,),
    ).fetchone()
    counted = [folders.count(library, path) for path in folders.paths(library)]
    return Overview(
        int(videos),
        count - int(videos),
        int(size),
        counted,
        folders.exclusions(library),
        problems.every(library),
        left_out.by_extension(library),
    )


def was_ever_scanned(library: Library) -> bool:
    query = "SELECT EXISTS (SELECT 1 FROM folders) OR EXISTS (SELECT 1 FROM signatures)"
    return bool(library.sql.execute(query).fetchone()[0])
