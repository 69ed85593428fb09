"""Which labelled pairs an export holds, and in which set."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum

from twinsight.core.exchange import splitting
from twinsight.core.exchange.splitting import Split
from twinsight.core.grouping import groups
from twinsight.core.grouping.groups import Groups
from twinsight.core.library import labels, links, lookup, splits
from twinsight.core.library.database import Library
from twinsight.core.library.links import Link
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.exports import Negatives, Preset, Verdicts
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Label, PairKey, Verdict
from twinsight.core.model.reviewers import Agreement, Opinions
from twinsight.core.review import negatives

# Finding each takes about a millisecond in a large library.
MOST_NEAREST = 10_000


@dataclass(frozen=True, slots=True)
class Options:
    preset: Preset | None = None
    inferred: bool = False
    split: Split | None = None
    verdicts: Verdicts = Verdicts.CURRENT
    negatives: Collection[Negatives] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """A pair to export. Without a label, its verdict is the model's or else inferred."""

    key: PairKey
    verdict: Verdict
    label: Label | None
    model_labelled: bool = False
    kinds: frozenset[Kind] = frozenset()
    split: str | None = None

    @property
    def inferred(self) -> bool:
        return not self.label and not self.model_labelled


class Omission(StrEnum):
    """Why a labelled pair is left out, as the end of "3 left out: …"."""

    NOT_CONFIRMED = "this format holds only confirmed pairs"
    OTHER_KIND = "this format does not hold their kind of pair"
    NOT_LINED_UP = "their shared part is not known"
    ACROSS_SETS = "their two files fell into different sets"
    LEAKED = "a new label joins two sets, so the files of the later one (validation or test) are withheld"
    FILE_GONE = "one of their files is gone"
    DISPUTED = "reviewers still disagree on them"


@dataclass(frozen=True)
class Selection:
    options: Options
    entries: list[Entry]
    left_out: Counter[Omission]
    groups: Groups
    opinions: dict[PairKey, Opinions]
    remarks: list[str] = field(default_factory=list)

    def describe(self) -> list[str]:
        """Its counts, a sentence each."""
        verdicts = Counter(entry.verdict for entry in self.entries)
        count = len(self.entries)
        noun = "verdict" if self.options.verdicts is Verdicts.EVERYONE else "pair"
        lines = [
            f"{count:,} {noun}{'s' * (count != 1)}: {', '.join(f'{verdicts[v]:,} {v}' for v in Verdict)}."
        ]
        marked = {
            "inferred": sum(entry.inferred for entry in self.entries),
            "model-labelled": sum(entry.model_labelled for entry in self.entries),
            "disputed": sum(self.opinions_on(e.key).agreement is Agreement.DISPUTED for e in self.entries),
        }
        lines += [f"{count:,} of them {what}." for what, count in marked.items() if count]
        if self.options.split:
            sets = Counter(entry.split for entry in self.entries)
            lines.append(f"Split: {', '.join(f'{sets[name]:,} {name}' for name in splitting.NAMES)}.")
        return lines + [f"{count:,} left out: {why}." for why, count in self.left_out.items()] + self.remarks

    def opinions_on(self, key: PairKey) -> Opinions:
        return self.opinions.get(key, Opinions())


_KINDS = {
    Preset.DISC21: [{Kind.PHOTO}],
    Preset.VSC2022: [{Kind.VIDEO}],
    Preset.HUGGING_FACE: [{Kind.PHOTO}, {Kind.VIDEO}],
}


def select(library: Library, options: Options) -> Selection:
    if options.preset in (Preset.DISC21, Preset.VSC2022) and options.verdicts is Verdicts.EVERYONE:
        raise TwinsightError("Ground truth holds one verdict a pair, so it cannot hold everyone's.")
    opinions = labels.shared_opinions(library)
    disputed = {key for key, given in opinions.items() if given.agreement is Agreement.DISPUTED}
    # Nothing is inferred from a label that is itself left out.
    omitted = disputed if options.verdicts is Verdicts.SETTLED else set()
    linked = {PairKey(link.a, link.b): link for link in links.every(library)}
    grouped = Groups(link for key, link in linked.items() if key not in omitted)
    current = labels.every(library)
    given = [label for one in opinions.values() for label in one.given]
    chosen = [x for x in current if x.key not in opinions] + given
    found = [
        Entry(x.key, x.verdict, x) for x in (chosen if options.verdicts is Verdicts.EVERYONE else current)
    ]
    if options.inferred:
        inferred = sorted(groups.inferred(library, grouped).items())
        found += [Entry(key, verdict, None) for key, verdict in inferred if key not in opinions]
    taken = {entry.key for entry in found} | opinions.keys()
    found += [
        Entry(key, Verdict.DISTINCT, None, model_labelled=True)
        for key in _negatives(library, options)
        if key not in taken and grouped.group_of(key.a) != grouped.group_of(key.b)
    ]
    kinds = lookup.kinds(library, {end for entry in found for end in entry.key})
    gone = lookup.without_files(library, kinds) if options.preset is Preset.HUGGING_FACE else set()

    selection = Selection(options, [], Counter(), grouped, opinions)
    if options.verdicts is not Verdicts.EVERYONE and (unlabelled := len(disputed - linked.keys())):
        selection.left_out[Omission.DISPUTED] = unlabelled
    for entry in found:
        entry = replace(entry, kinds=frozenset(kinds[end] for end in entry.key))
        why = Omission.DISPUTED if entry.key in omitted else None
        if why := why or _omission(entry, options.preset, linked.get(entry.key), gone):
            selection.left_out[why] += 1
        else:
            selection.entries.append(entry)
    if options.split:
        unsettled = (label for label in given if label.key in disputed)
        ties = [label.key for label in (*current, *unsettled) if label.verdict is Verdict.DUPLICATE]
        return _divided(library, selection, ties, options.split)
    return selection


def _negatives(library: Library, options: Options) -> list[PairKey]:
    found = links.unlabelled_variants(library) if Negatives.VARIANT in options.negatives else []
    if Negatives.NEAREST in options.negatives:
        found += negatives.nearest(library, MOST_NEAREST)
    return list(dict.fromkeys(found))


def _divided(library: Library, whole: Selection, ties: list[PairKey], split: Split) -> Selection:
    kept, entries = splits.load(library, str(split)), []
    names, leaked = splitting.assign([(e.key, e.verdict) for e in whole.entries], ties, kept, split)
    for entry in whole.entries:
        if leaked.intersection(entry.key):
            whole.left_out[Omission.LEAKED] += 1
        elif names[entry.key.a] != names[entry.key.b]:
            whole.left_out[Omission.ACROSS_SETS] += 1
        else:
            entries.append(replace(entry, split=names[entry.key.a]))
    held = {(entry.split, entry.verdict) for entry in entries}
    for verdict in {Verdict.DUPLICATE, Verdict.DISTINCT} & {entry.verdict for entry in whole.entries}:
        shares = zip(splitting.NAMES, split.shares, strict=True)
        if lacking := [name for name, share in shares if share and (name, verdict) not in held]:
            whole.remarks.append(f"No {verdict} pair could go to {' or '.join(lacking)}: label more.")
    if not kept and (others := splits.every(library)):
        whole.remarks.append(f"This is a new split. Its sets overlap those of {' and '.join(others)}.")
    return replace(whole, entries=entries, remarks=sorted(whole.remarks))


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
