"""A labelled pair as a row of an export."""

from collections.abc import Iterator, Sequence

from twinsight.core.exchange import content_ids
from twinsight.core.exchange.escaping import path_text
from twinsight.core.exchange.selection import Entry, Selection
from twinsight.core.exchange.writing import Record
from twinsight.core.jobs.progress import Job
from twinsight.core.library import contents, pairs
from twinsight.core.library.database import Library
from twinsight.core.model.alignment import Alignment, Extent, Segment
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Pair

_COLUMNS = (
    *("path_a", "path_b", "verdict", "distance", "dhash_distance", "content_id_a", "content_id_b", "kind"),
    *("matcher_version", "extent", "alignment", "segments", "group_a", "group_b"),
    *("reviewer", "time", "note", "inferred"),
)
_LATER_COLUMNS = ("relation", "agreement", "all_verdicts", "model_labelled", "in_bulk")
# Pairs loaded at a time. More saves few queries, and holds up the window's thread for longer.
BATCH = 250


def columns(selection: Selection) -> tuple[str, ...]:
    return (*_COLUMNS, *(["split"] if selection.options.split else []), *_LATER_COLUMNS)


def with_pairs(library: Library, entries: Sequence[Entry], job: Job) -> Iterator[tuple[Entry, Pair]]:
    """Each entry with its files and distances. Two files that are no candidates count as not compared."""
    for start in range(0, len(entries), BATCH):
        job.advance(start, len(entries))
        batch = entries[start : start + BATCH]
        found = {pair.key: pair for pair in pairs.load(library, [entry.key for entry in batch])}
        loose = contents.load(
            library, {end for entry in batch if entry.key not in found for end in entry.key}
        )
        for entry in batch:
            key = entry.key
            yield (
                entry,
                found.get(key) or Pair(loose[key.a], loose[key.b], Kind.PHOTO, None, None, None, 0, None),
            )


def record(selection: Selection, entry: Entry, pair: Pair) -> Record:
    label, alignment, (path_a, path_b) = entry.label, pair.alignment, pair.paths
    opinions = selection.opinions_on(entry.key)
    alignment = None if pair.kind is Kind.LISTING else alignment
    return {
        "path_a": path_text(path_a),
        "path_b": path_text(path_b),
        "verdict": entry.verdict.value,
        "distance": None if pair.distance is None else round(pair.distance, 3),
        "dhash_distance": pair.dhash_distance,
        "content_id_a": content_ids.of(pair.a),
        "content_id_b": content_ids.of(pair.b),
        "kind": "+".join(sorted(entry.kinds)),
        "matcher_version": pair.matcher_version or None,
        "extent": alignment.extent.value if alignment else None,
        "alignment": _alignment(alignment) if alignment else None,
        "segments": [list(segment) for segment in segments(pair)] if alignment else [],
        "group_a": selection.groups.group_of(pair.a.id),
        "group_b": selection.groups.group_of(pair.b.id),
        "reviewer": label.reviewer if label else "",
        "time": label.time.isoformat() if label else None,
        "note": label.note if label else "",
        "inferred": entry.inferred,
        "agreement": opinions.agreement.value,
        "all_verdicts": opinions.describe(),
        "model_labelled": entry.model_labelled,
        "in_bulk": bool(label and label.in_bulk),
        "split": entry.split,
        "relation": pair.relation.value if pair.relation else None,
    }


def segments(pair: Pair) -> tuple[Segment, ...]:
    """The stretches that two copies share. Whole videos with none stored share all their length."""
    alignment, a, b = pair.alignment or Alignment(), pair.a.facts.duration, pair.b.facts.duration
    if not alignment.segments and alignment.extent is Extent.WHOLE and a and b:
        return (Segment(0.0, round(a, 3), 0.0, round(b, 3)),)
    return alignment.segments if a or b else ()


def _alignment(alignment: Alignment) -> Record:
    return {
        "geometry": list(alignment.geometry[: 8 if alignment.geometry.perspective else 6]),
        "shared_a": list(alignment.a.shared),
        "shared_b": list(alignment.b.shared),
        "mirrored": alignment.geometry.mirrored,
        "quarter_turns": alignment.geometry.quarter_turns,
        "sound": alignment.sound.value,
    }
