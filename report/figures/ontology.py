"""Draw the part of the ontology above the top terms, in levels from the root down."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import batched
from statistics import fmean

import numpy as np
import pandas as pd

from annograph.core.tables import records
from annograph.core.text import count, probability
from annograph.report.addresses import row_address
from annograph.report.figures.colours import WHITE
from annograph.report.figures.diagram import SMALL, Diagram, Edge, Node
from annograph.report.figures.networks import Style
from annograph.report.figures.panel import Link
from annograph.report.figures.spacing import spread
from annograph.report.figures.text import wrap
from annograph.report.results import Row, theme_representatives

_MAX_TERMS = 36
_NAME_WIDTH, _GAP_X, _GAP_Y = 80, 8, 20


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


def dag(
    sets: Sequence[Row], ontology: TermHierarchy, style: Style, top: int = 5, table: str = ""
) -> Diagram | None:
    """Draw the best themes of one direction and their ancestors, or None if no theme is a term.

    Themes after the first are drawn if the picture has room for their ancestors.
    """
    per_level = int(style.width // (_NAME_WIDTH + 12 + _GAP_X))
    wanted = [row["id"] for row in theme_representatives(sets) if row["id"] in ontology.names][:top]
    top_themes, terms = set[str](), set[str]()
    for theme in wanted:
        wider = terms | ontology.with_ancestors(theme)
        fits = len(wider) <= _MAX_TERMS and max(map(len, ontology.levels(wider))) <= per_level
        if fits or not terms:
            terms = wider
            top_themes.add(theme)
    if not terms:
        return None
    found = {row["id"]: row for row in sets if row["theme"] and isinstance(row["theme"], str)}
    nodes = {
        term: _node(term, ontology, found.get(term), term in top_themes, style, table)
        for term in sorted(terms)
    }
    levels = [
        list(row)
        for level in ontology.levels(nodes)
        for row in batched(level, per_level, strict=False)
    ]
    centres = _centres(ontology, nodes, levels, style.width)
    index, edges = {term: i for i, term in enumerate(nodes)}, []
    for term, node in nodes.items():
        for parent, relation in ontology.parents.get(term, {}).items():
            (x1, y1), (x2, y2) = centres[term], centres[parent]
            ends = (x1, y1 - node.size[1] / 2), (x2, y2 + nodes[parent].size[1] / 2)
            edges.append(Edge((index[term], index[parent]), *ends, relation != "is_a"))
    notes = ["Dark: a top theme. Pale: also significant. Solid line: is a. Dashed: part of."]
    if len(top_themes) < len(wanted):
        notes.append(f"There is room for {len(top_themes)} of the top {len(wanted)} themes.")
    placed = [centres[term] for term in nodes]
    return Diagram("The ontology above the top terms", list(nodes.values()), placed, edges, notes)


def _node(
    term: str, ontology: TermHierarchy, row: Row | None, is_top: bool, style: Style, table: str
) -> Node:
    name = ontology.names[term]
    link, fill = Link(f"{name} ({term})"), WHITE
    if row:
        hits = f"{row['hits']} of its {count(row['size'], 'gene')}"
        tip = f"{link.tip}\n{hits}, q = {probability(row['q_value'])}"
        link = Link(tip, row_address(table, row))
        fill = style.palette.shade(row["direction"], 0.95 if is_top else 0.3)
    return Node(wrap(style.name(name), _NAME_WIDTH, 4, SMALL), link, fill, SMALL)


def _centres(
    ontology: TermHierarchy, nodes: dict[str, Node], levels: list[list[str]], width: float
) -> dict[str, tuple[float, float]]:
    """Position the terms by sweeping down and up, moving each to the mean x of its neighbours."""
    neighbours = defaultdict(list)
    for term in nodes:
        for parent in ontology.parents.get(term, ()):
            neighbours[term].append(parent)
            neighbours[parent].append(term)
    xs: dict[str, float] = {}
    for level in [*levels, *levels[::-1], *levels, *levels[::-1]]:
        wanted = {t: fmean([xs[n] for n in neighbours[t] if n in xs] or [width / 2]) for t in level}
        level.sort(key=wanted.__getitem__)
        near, sizes = np.array([(wanted[t], nodes[t].size[0] + _GAP_X) for t in level]).T
        xs.update(zip(level, spread(near, sizes, 0, width).tolist(), strict=True))
    left = min(xs[term] - node.size[0] / 2 for term, node in nodes.items())
    centres, top = {}, 0.0
    for level in levels:
        height = max(nodes[term].size[1] for term in level)
        centres.update({term: (xs[term] - left, top + height / 2) for term in level})
        top += height + _GAP_Y
    return centres
