"""Small real files in a library, and a trash, for tests of cleaning up."""

import errno
import os
from dataclasses import replace
from pathlib import Path

from tests.rows import OVERLAID, PHOTO, add_pair
from twinsight.core.cleanup import moving, planning, restoring, running
from twinsight.core.grouping import keeping
from twinsight.core.grouping.spares import Copy
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.workers import InlineWorkers
from twinsight.core.library import contents, findings
from twinsight.core.library.findings import Question, Step
from twinsight.core.media import identity
from twinsight.core.model.inventory import Inventory
from twinsight.core.model.last_look import LastLook
from twinsight.core.model.lineage import Lineage, Sign
from twinsight.core.model.pairs import Verdict
from twinsight.core.review import verdicts


def tree(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


class FolderTrash:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def unsafe_for(self, sizes):
        return []

    def put(self, path):
        return path.rename(moving.free_name(self.folder / path.name))

    def places(self, origin):
        return self.folder.iterdir()

    def forget(self, place):
        pass


class Disk:
    """What `add` makes is no real media, and comes examined: the shorter of two was made from the longer."""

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
            self._examine(data)
        else:
            add_pair(self.library, self._ids[data], self._ids[data], 0)
        contents.add_file(self.library, self._ids[data], path, *identity.stamp_at(path))
        return self._ids[data]

    def _examine(self, data):
        own = self._ids[data]
        findings.save(self.library, Question(Step.INVENTORY, own, own), Inventory())
        for others, other in list(self._ids.items())[:-1]:
            lineage = (
                Lineage(3.0, b=(Sign.SAVED_AGAIN,))
                if len(others) >= len(data)
                else Lineage(-3.0, (Sign.SAVED_AGAIN,))
            )
            findings.save(self.library, Question(Step.LINEAGE, other, own), lineage)
            self.look(own, other)
            self.look(other, own)

    def look(self, spare, keeper, *own):
        findings.save(self.library, Question(Step.LAST_LOOK, spare, keeper), LastLook(own))

    def judge(self, a, b, verdict=Verdict.DUPLICATE, alignment=OVERLAID):
        verdicts.give(self.library, [add_pair(self.library, a, b, alignment=alignment)], verdict)

    def keep(self, content_id, name):
        keeping.choose(
            self.library, Copy(contents.load(self.library, [content_id])[content_id], self.root / name)
        )

    def plan(self, link=False):
        ids = [group.id for group in keeping.overview(self.library)]
        return planning.plan(self.library, ids, InlineWorkers(), Job(), link)

    def clean(self, plan=None, folder=None, link=False):
        return running.run(self.library, plan or self.plan(link), self.trash, folder)

    def restore(self, cleanup_id=1, units=None):
        return restoring.restore(self.library, self.trash, cleanup_id, units)

    def files(self, root=None):
        return tree(root or self.root)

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
