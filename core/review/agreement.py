"""How far reviewers agree, and on which pairs they do not."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

from twinsight.core.library import labels
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.model.reviewers import Agreement, Opinions
from twinsight.core.model.text import folded


class AgreementRow(NamedTuple):
    """Of the `pairs` that both have judged. `kappa` is None if both always gave the same one verdict."""

    reviewer_a: str
    reviewer_b: str
    pairs: int
    agreed: int
    kappa: float | None
    unsettled: int


def table(library: Library) -> list[AgreementRow]:
    """A row for each two reviewers who share a pair. Settling a disagreement does not change their kappa."""
    names: dict[str, str] = {}
    counts: dict[tuple[str, str], Counter[tuple[Verdict, Verdict]]] = defaultdict(Counter)
    unsettled = Counter[tuple[str, str]]()
    for opinions in labels.shared_opinions(library).values():
        seen = (label for label in opinions.given if not label.in_bulk)
        for one, other in combinations(sorted(seen, key=lambda label: folded(label.reviewer)), 2):
            a, b = (names.setdefault(folded(label.reviewer), label.reviewer) for label in (one, other))
            counts[a, b][one.verdict, other.verdict] += 1
            unsettled[a, b] += one.verdict is not other.verdict and not opinions.settlement
    return [
        AgreementRow(*two, met.total(), sum(met[v, v] for v in Verdict), cohens_kappa(met), unsettled[two])
        for two, met in sorted(counts.items())
    ]


def cohens_kappa(counts: Counter[tuple[Verdict, Verdict]]) -> float | None:
    total, agreed = counts.total(), sum(counts[v, v] for v in Verdict)
    by_chance = sum(sum(counts[v, w] for w in Verdict) * sum(counts[w, v] for w in Verdict) for v in Verdict)
    return round((total * agreed - by_chance) / (total**2 - by_chance), 3) if by_chance < total**2 else None


def disputes(library: Library) -> dict[PairKey, Opinions]:
    shared = labels.shared_opinions(library)
    return {key: opinions for key, opinions in shared.items() if opinions.agreement is Agreement.DISPUTED}
