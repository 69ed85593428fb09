"""What many unrelated files share is a template, and counts for little.

A file's template is read off the evidence of its own pairs: the places where its look-alikes all agree
with it, and the times that videos which are otherwise different all share with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from twinsight.core.matching.evidence import GRID, Evidence, Score, as_look_alike
from twinsight.core.matching.measure.overlap import SHORTEST_CLIP, covered
from twinsight.core.model.alignment import Extent
from twinsight.core.model.pairs import Relation

# So many other files make a template. With fewer, a clip that two compilations use would be one.
_MANY = 3
# A pair has to agree in this many cells outside the templates, unless it differs in fewer than that.
_OWN_CELLS = 2

Span = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Template:
    cells: int = 0
    spans: tuple[Span, ...] = ()


def concerns_templates(evidence: Evidence) -> bool:
    """Whether it may shape a template, or be rescored for one."""
    return bool(evidence.a.changed | evidence.b.changed) or evidence.alignment.extent is Extent.OVERLAP


def template_of(works: Sequence[Evidence]) -> Template:
    """From a file's evidence as A, against one file of each different work."""
    grounds = [
        found.a.same
        for found in works
        if found.lined_up and found.a.changed and found.relation is Relation.VARIANT
    ]
    cells = 0
    if len(grounds) >= _MANY:
        masks = np.frombuffer(b"".join(mask.to_bytes(GRID * GRID // 8) for mask in grounds), np.uint8)
        votes = np.unpackbits(masks.reshape(len(grounds), -1), axis=1).sum(0)
        cells = int.from_bytes(np.packbits(votes >= max(_MANY, 0.3 * len(grounds))).tobytes())
    shared = [
        s[:2]
        for found in works
        if found.alignment.extent is Extent.OVERLAP and not found.mostly_shared
        for s in found.alignment.segments
    ]
    edges = sorted([(start, 1) for start, _ in shared] + [(end, -1) for _, end in shared])
    depths = np.cumsum([step for _, step in edges])
    return Template(cells, tuple((edges[n][0], edges[n + 1][0]) for n in np.flatnonzero(depths >= _MANY)))


def score(evidence: Evidence, a: Template, b: Template) -> Score:
    """The pair's distance and relation in this library."""
    if _only_template_places(evidence, a, b) or _only_template_times(evidence, a, b):
        return as_look_alike(evidence.distance)
    return Score(evidence.distance, evidence.relation)


def _only_template_places(evidence: Evidence, a: Template, b: Template) -> bool:
    sides = (evidence.a, a), (evidence.b, b)
    return any(
        template.cells
        and (cells.same & ~template.cells).bit_count()
        < _OWN_CELLS
        <= (cells.changed & ~template.cells).bit_count()
        for cells, template in sides
    )


def _only_template_times(evidence: Evidence, a: Template, b: Template) -> bool:
    """Videos that share most of themselves are copies, however many others have that too."""
    if evidence.alignment.extent is not Extent.OVERLAP or evidence.mostly_shared:
        return False
    segments = evidence.alignment.segments
    sides = ([s[:2] for s in segments], a.spans), ([s[2:] for s in segments], b.spans)
    return any(
        common and covered([*spans, *common]) - covered(common) < SHORTEST_CLIP / 2 for spans, common in sides
    )
