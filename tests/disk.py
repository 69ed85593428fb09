"""Small real files in a library, and a trash, for tests of cleaning up."""

import errno
import os
from dataclasses import replace
from pathlib import Path

from tests.rows import OVERLAID, PHOTO, add_pair
from twinsight.core.cleanup import moving, planning, restoring, running
from twinsight.core.grouping import groups, keeping
from twinsight.core.grouping.keeping import Copy
from twinsight.core.library import contents
from twinsight.core.media import identity
from twinsight.core.model.pairs import Verdict
from twinsight.core.review import verdicts


class FolderTrash:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def put(self, path):
        return path.rename(moving.free_name(self.folder / path.name))

    def places(self, origin):
        return self.folder.iterdir()

    def forget(self, place):
        pass


class Disk:
    """Of two copies, the one with more bytes is proposed as the keeper."""

    def __init__(self, library, root):
        self.library, self.root = library, root / "media"
        self.trash = FolderTrash(root / "trash")
        self.elsewhere = root / "elsewhere"
        self.elsewhere.mkdir()
        self._ids = {}

    def write(self, name, data):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(data)
        return self.root / name

    def add(self, name, data, facts=PHOTO, hashed=True, **changes):
        path = self.write(name, data)
        if data not in self._ids:
            hashes = identity.fingerprint(path), identity.digest(path) if hashed else None
            self._ids[data] = contents.add(self.library, path, len(data), *hashes, replace(facts, **changes))
        else:
            add_pair(self.library, self._ids[data], self._ids[data], 0)
        contents.add_file(self.library, self._ids[data], path, *identity.stamp_at(path))
        return self._ids[data]

    def judge(self, a, b, verdict=Verdict.DUPLICATE, alignment=OVERLAID):
        verdicts.give(self.library, [add_pair(self.library, a, b, alignment=alignment)], verdict)

    def keep(self, content_id, name):
        keeping.choose(
            self.library, Copy(contents.load(self.library, [content_id])[content_id], self.root / name)
        )

    def plan(self, link=False):
        return planning.plan(
            self.library, keeping.overview(self.library, groups.load(self.library)).ids, link
        )

    def clean(self, plan=None, folder=None, link=False):
        return running.run(self.library, plan or self.plan(link), self.trash, folder)

    def restore(self, cleanup_id=1, units=None):
        return restoring.restore(self.library, self.trash, cleanup_id, units)

    def files(self, root=None):
        root = root or self.root
        return {
            path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
        }

    def holds(self, link=False):
        return {spare.copy.path.name: spare.hold for spare in self.plan(link).held}


def make_other_drive(monkeypatch, folder):
    """Refuse renames and links into and out of a folder, as the system does between drives."""

    def refusing(real):
        def call(source, target, **options):
            if Path(source).is_relative_to(folder) != Path(target).is_relative_to(folder):
                raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
            return real(source, target, **options)

        return call

    monkeypatch.setattr(os, "rename", refusing(os.rename))
    monkeypatch.setattr(os, "link", refusing(os.link))
