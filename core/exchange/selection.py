"""Which labelled pairs an export holds, and in which set."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum

from twinsight.core.exchange import splitting
from twinsight.core.exchange.splitting import Edge, Split
from twinsight.core.grouping import groups
from twinsight.core.grouping.groups import Groups
from twinsight.core.library import labels, links, lookup
from twinsight.core.library.database import Library
from twinsight.core.library.links import Link
from twinsight.core.model.exports import Preset
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Label, PairKey, Verdict


@dataclass(frozen=True, slots=True)
class Options:
    preset: Preset | None = None
    inferred: bool = False
    split: Split | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """A pair to export. Without a label, its verdict is inferred."""

    key: PairKey
    verdict: Verdict
    label: Label | None
    kinds: frozenset[Kind]
    split: str | None = None


class Omission(StrEnum):
    """Why a labelled pair is left out, as the end of "3 left out: …"."""

    NOT_CONFIRMED = "this format holds only confirmed pairs"
    OTHER_KIND = "this format does not hold their kind of pair"
    NOT_LINED_UP = "their shared part is not known"
    ACROSS_SETS = "their two files fell into different sets"
    FILE_GONE = "one of their files is gone"


@dataclass(frozen=True)
class Selection:
    options: Options
    entries: list[Entry]
    left_out: Counter[Omission]
    groups: Groups

    def describe(self) -> list[str]:
        """Its counts, a sentence each."""
        verdicts = Counter(entry.verdict for entry in self.entries)
        count = len(self.entries)
        lines = [f"{count:,} pair{'s' * (count != 1)}: {', '.join(f'{verdicts[v]:,} {v}' for v in Verdict)}."]
        if inferred := sum(entry.label is None for entry in self.entries):
            lines.append(f"{inferred:,} of them inferred.")
        if self.options.split:
            sets = Counter(entry.split for entry in self.entries)
            lines.append(f"Split: {', '.join(f'{sets[name]:,} {name}' for name in splitting.NAMES)}.")
        return lines + [f"{count:,} left out: {why}." for why, count in self.left_out.items()]


_KINDS = {
    Preset.DISC21: [{Kind.PHOTO}],
    Preset.VSC2022: [{Kind.VIDEO}],
    Preset.HUGGING_FACE: [{Kind.PHOTO}, {Kind.VIDEO}],
}


def select(library: Library, options: Options) -> Selection:
    linked = {PairKey(link.a, link.b): link for link in links.every(library)}
    grouped = Groups(linked.values())
    found: list[tuple[PairKey, Verdict, Label | None]]
    found = [(label.key, label.verdict, label) for label in labels.every(library)]
    if options.inferred:
        found += [(key, verdict, None) for key, verdict in sorted(groups.inferred(library, grouped).items())]
    kinds = lookup.kinds(library, {end for key, _, _ in found for end in key})
    gone = lookup.without_files(library, kinds) if options.preset is Preset.HUGGING_FACE else set()

    entries, left_out = [], Counter[Omission]()
    for key, verdict, label in found:
        entry = Entry(key, verdict, label, frozenset((kinds[key.a], kinds[key.b])))
        if why := _omission(entry, options.preset, linked.get(key), gone):
            left_out[why] += 1
        else:
            entries.append(entry)

    if options.split:

        def edge(key: PairKey, verdict: Verdict) -> Edge:
            return Edge(grouped.group_of(key.a), grouped.group_of(key.b), verdict is not Verdict.DISTINCT)

        ties = [edge(key, verdict) for key, verdict, _ in found if verdict is Verdict.DUPLICATE]
        sets = splitting.assign([edge(entry.key, entry.verdict) for entry in entries], ties, options.split)
        entries = [replace(entry, split=name) for entry, name in zip(entries, sets, strict=True) if name]
        left_out[Omission.ACROSS_SETS] = sets.count(None)
    return Selection(options, entries, +left_out, grouped)


def _omission(entry: Entry, preset: Preset | None, link: Link | None, gone: set[int]) -> Omission | None:
    if preset is None:
        return None
    if entry.kinds not in _KINDS[preset]:
        return Omission.OTHER_KIND
    if preset is Preset.HUGGING_FACE:
        return Omission.FILE_GONE if gone.intersection(entry.key) else None
    if entry.verdict is not Verdict.DUPLICATE:
        return Omission.NOT_CONFIRMED
    if link and link.extent is None and not groups.joins(link):
        return Omission.NOT_LINED_UP
    return None
