"""Finding out what a group's keeper and spares depend on. Workers decode, and the answers are stored."""

import math
import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from twinsight.core.grouping import keeping
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.jobs.tasks import Task, run_in_order
from twinsight.core.jobs.workers import Workers
from twinsight.core.library import contents, findings, pairs, signatures
from twinsight.core.library.database import Library
from twinsight.core.library.findings import Findings, Question, Step
from twinsight.core.matching.subject import Subject
from twinsight.core.media.companions import Companions
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Content, Kind
from twinsight.core.model.inventory import Inventory
from twinsight.core.model.last_look import LastLook
from twinsight.core.model.lineage import Lineage
from twinsight.core.model.pairs import Pair, PairKey

Failures = dict[Question, str]

# Decoding all of a video takes as long as reading this many bytes from a slow disk for each of its pixels,
# which is what sets a task's time limit.
_BYTES_A_PIXEL = 1


def examine(
    library: Library, group_ids: Collection[int], workers: Workers, job: Job, last_look: bool = True
) -> Failures:
    """Answer these groups' questions until none is left. An answer can change a keeper, and so raise more."""
    failures: Failures = {}
    while group_ids:
        asked: dict[Question, int] = {}
        job.begin(Stage.PLANNING, len(group_ids))
        for done, group in enumerate(keeping.describe(library, group_ids, Companions(math.inf))):
            asked |= {
                q: group.id
                for q in group.questions
                if q not in failures and (last_look or q.step is not Step.LAST_LOOK)
            }
            job.advance(done)
        failures |= answer(library, list(asked), workers, job)
        group_ids = list(dict.fromkeys(asked.values()))
    return failures


def questions_on(pair: Pair, found: Findings) -> list[Question]:
    """What is still to be found of what Review shows of a pair."""
    a, b = pair.key
    asked = [Question(Step.INVENTORY, n, n) for n in {a, b} - found.inventories.keys()]
    if pair.alignment and a != b and pair.a.facts.kind is pair.b.facts.kind and (a, b) not in found.lineages:
        asked.append(Question(Step.LINEAGE, a, b))
    return asked


def answer(library: Library, questions: list[Question], workers: Workers, job: Job) -> Failures:
    """Store each answer as it comes, so that a cancelled examination goes on where it ended."""
    if library.read_only:
        return dict.fromkeys(questions, "The library is read-only.")
    files = {
        n: _where_it_is(each)
        for n, each in contents.load(library, {n for q in questions for n in q[1:]}).items()
    }
    failures = {q: "A file is missing." for q in questions if not (files[q.a].paths and files[q.b].paths)}
    asked = [question for question in questions if question not in failures]
    job.begin(Stage.EXAMINING, len(asked))
    tasks = (_task(library, question.step, files[question.a], files[question.b]) for question in asked)
    with library.unsynced():
        for done, (question, result) in enumerate(
            zip(asked, run_in_order(workers, tasks, job), strict=True), 1
        ):
            if isinstance(result, UnreadableError):
                failures[question] = str(result)
            else:
                findings.save(library, question, result)
            job.advance(done)
    return failures


def _where_it_is(content: Content) -> Content:
    there = tuple(filter(os.path.isfile, content.paths))
    return replace(content, path=there[0] if there else content.path, paths=there)


def _task(library: Library, step: Step, a: Content, b: Content) -> Task[Inventory | Lineage | LastLook]:
    if step is Step.INVENTORY:
        return Task(partial(_inventory, a), a.size)
    stored = next(iter(pairs.load(library, [PairKey.of(a.id, b.id)])), None)
    alignment = stored.alignment if stored else None
    if alignment and a.id > b.id:
        alignment = alignment.swapped()
    # Two members of a group need never have been compared with each other.
    signed = {} if alignment else signatures.load(library, [a.id, b.id])
    subjects = [
        Subject(c.path, c.fingerprint, c.facts, signed[c.id], digest=c.digest)
        for c in (a, b)
        if c.id in signed
    ]
    return Task(partial(_compare, step, a, b, alignment, subjects), _work(a, b))


def _work(*files: Content) -> int:
    videos: Iterable[Content] = (file for file in files if file.facts.kind is Kind.VIDEO)
    pixels = sum(
        f.width * f.height * (f.duration or 0) * (f.frame_rate or 0) for f in (v.facts for v in videos)
    )
    return sum(file.size for file in files) + round(pixels * _BYTES_A_PIXEL)


# These run in a worker, so only it loads what they need.


def _inventory(content: Content) -> Inventory:
    from twinsight.core.media.inventory.taking import take

    return take(content)


def _compare(
    step: Step, a: Content, b: Content, alignment: Alignment | None, subjects: list[Subject]
) -> Lineage | LastLook:
    from twinsight.core.grouping.last_look.looking import look
    from twinsight.core.grouping.lineage.tracing import trace
    from twinsight.core.matching.compare import compare

    if len(subjects) == 2 and (evidence := compare(*subjects)):
        alignment = evidence.alignment
    return trace(a, b, alignment) if step is Step.LINEAGE else look(a, b, alignment)
