"""Draw the part of the ontology above the top terms, in levels from the root down."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import pandas as pd

from annograph.core.tables import records
from annograph.core.text import count, probability
from annograph.report.figures.colours import MUTED, WHITE, shade
from annograph.report.figures.drawing import Drawing, Line, Text
from annograph.report.figures.networks import Node
from annograph.report.figures.text_metrics import SMALL, wrap
from annograph.report.results import Row, theme_representatives

_MAX_TERMS = 36
_GAP_X, _GAP_Y, _MARGIN = 12, 24, 10


@dataclass(frozen=True)
class TermHierarchy:
    """Each term's name, and its parents with the relation to each."""

    names: dict[str, str]
    parents: dict[str, dict[str, str]]

    @classmethod
    def from_table(cls, dag: pd.DataFrame) -> TermHierarchy:
        """Read the `dag` table of some findings."""
        names: dict[str, str] = {}
        parents: dict[str, dict[str, str]] = defaultdict(dict)
        for row in records(dag):
            names[row["child"]], names[row["parent"]] = row["child_name"], row["parent_name"]
            parents[row["child"]][row["parent"]] = row["relation"].lower()
        return cls(names, dict(parents))

    def with_ancestors(self, term: str) -> set[str]:
        """Return the term and all its ancestors."""
        found, last = {term}, {term}
        while last := {parent for child in last for parent in self.parents.get(child, ())} - found:
            found |= last
        return found

    def levels(self, terms: Iterable[str]) -> list[list[str]]:
        """Arrange the terms in rows, each below all its parents."""
        rest, rows = set(terms), []
        while rest:
            # Terms on a cycle share the last row.
            ready = {term for term in rest if rest.isdisjoint(self.parents.get(term, ()))} or rest
            rows.append(sorted(ready))
            rest = rest - ready
        return rows


def dag(sets: Sequence[Row], ontology: TermHierarchy, top: int = 5) -> Drawing | None:
    """Draw the best themes of one direction and their ancestors, or None if no theme is a term."""
    top_themes, terms = set[str](), set[str]()
    for row in [row for row in theme_representatives(sets) if row["id"] in ontology.names][:top]:
        wider = terms | ontology.with_ancestors(row["id"])
        if not terms or len(wider) <= _MAX_TERMS:
            terms = wider
            top_themes.add(row["id"])
    if not terms:
        return None
    found = {row["id"]: row for row in sets if row["theme"] and isinstance(row["theme"], str)}
    nodes = {
        term: _node(term, ontology, found.get(term), term in top_themes) for term in sorted(terms)
    }
    positions = _positions(ontology, nodes)
    width = max(x + nodes[term].size[0] / 2 for term, (x, _) in positions.items()) + _MARGIN
    height = max(y + nodes[term].size[1] / 2 for term, (_, y) in positions.items()) + _MARGIN
    drawing = Drawing(max(width, 400), height + 20, "The ontology above the top terms")
    index = {term: i for i, term in enumerate(nodes)}
    for term, node in nodes.items():
        for parent, relation in ontology.parents.get(term, {}).items():
            (x1, y1), (x2, y2) = positions[term], positions[parent]
            y1, y2 = y1 - node.size[1] / 2, y2 + nodes[parent].size[1] / 2
            ends = index[term], index[parent]
            drawing.marks.append(Line(x1, y1, x2, y2, dashed=relation != "is_a", ends=ends))
    drawing.marks += [node.item(index[term], *positions[term]) for term, node in nodes.items()]
    key = "Dark: a top theme. Pale: also significant. Solid line: is a. Dashed: part of."
    drawing.marks.append(Text(_MARGIN, height + 8, key, "start", SMALL, MUTED))
    return drawing


def _node(term: str, ontology: TermHierarchy, row: Row | None, is_top_theme: bool) -> Node:
    name = ontology.names[term]
    tip, fill = f"{name} ({term})", WHITE
    if row:
        tip += f"\n{row['hits']} of its {count(row['size'], 'gene')}"
        tip += f", q = {probability(row['q_value'])}"
        fill = shade(row["direction"], 0.95 if is_top_theme else 0.3)
    return Node(wrap(name, 104, 4, SMALL), tip, fill, SMALL)


def _positions(ontology: TermHierarchy, nodes: dict[str, Node]) -> dict[str, tuple[float, float]]:
    """Position the terms by sweeping down and up, moving each to the mean x of its neighbours."""
    levels = ontology.levels(nodes)
    neighbours = defaultdict(list)
    for term in nodes:
        for parent in ontology.parents.get(term, ()):
            neighbours[term].append(parent)
            neighbours[parent].append(term)
    widths = {term: node.size[0] for term, node in nodes.items()}
    xs: dict[str, float] = {}
    for level in [*levels, *levels[::-1], *levels, *levels[::-1]]:
        wanted = {t: fmean([xs[n] for n in neighbours[t] if n in xs] or [0]) for t in level}
        level.sort(key=wanted.__getitem__)
        xs.update(zip(level, _spread([(wanted[t], widths[t]) for t in level]), strict=True))
    left = min(xs[term] - widths[term] / 2 for term in nodes) - _MARGIN
    positions, top = {}, float(_MARGIN)
    for level in levels:
        height = max(nodes[term].size[1] for term in level)
        positions.update({term: (xs[term] - left, top + height / 2) for term in level})
        top += height + _GAP_Y
    return positions


def _spread(boxes: list[tuple[float, float]]) -> list[float]:
    """Move boxes, given as (centre, width), as little as possible to be in order and apart."""
    # Importing scipy.optimize takes over 0.1 s, so only a report with an ontology does it.
    from scipy.optimize import isotonic_regression

    wanted, widths = np.array(boxes).T
    packed = np.cumsum(widths + _GAP_X) - widths / 2
    # Boxes are in order and apart exactly when their shifts from `packed` never decrease.
    centres: list[float] = (packed + isotonic_regression(wanted - packed).x).tolist()
    return centres
