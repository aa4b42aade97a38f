"""Draw a module as in the GiGA paper, and the map of how modules connect."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from annograph.core.text import count, listing
from annograph.report.figures.colours import MUTED, RULE, WHITE, diverging, shade, text_colour_on
from annograph.report.figures.drawing import (
    Box,
    Drawing,
    Item,
    Line,
    Mark,
    Text,
    lines_of_text,
    notice,
)
from annograph.report.figures.layout import Points, arrange
from annograph.report.figures.scales import colour_key, format_number, ticks
from annograph.report.figures.text_metrics import LINE_HEIGHT, SIZE, SMALL, clip, text_width, wrap
from annograph.report.results import Link, ModuleRow

MAX_GENES = 60
MAX_MAPPED_MODULES = 30
_MAX_LINKS = 8
_TOP_LINKS = 20
_MARGIN = 10
_MIN_WIDTH = 340


@dataclass(frozen=True)
class Node:
    """A box with a name in it."""

    lines: tuple[str, ...]
    tip: str
    fill: str = WHITE
    font: float = SIZE
    bold: bool = False
    gene: str = ""
    target: str = ""

    @property
    def size(self) -> tuple[float, float]:
        """Its width and height."""
        text = max(text_width(line, self.font) for line in self.lines)
        return text * (1.1 if self.bold else 1) + 12, len(self.lines) * self.font * LINE_HEIGHT + 8

    def item(self, index: int, x: float, y: float) -> Item:
        """Draw the node, centred on (x, y)."""
        width, height = self.size
        stroke, radius = (MUTED, 0) if self.fill == WHITE else ("none", 5)
        box = Box(x - width / 2, y - height / 2, width, height, self.fill, stroke, radius)
        style = Text(x, y, "", "middle", self.font, text_colour_on(self.fill), self.bold)
        marks: list[Mark] = [box, *lines_of_text(self.lines, style)]
        return Item(marks, self.tip, index, self.gene, self.target)


@dataclass(frozen=True)
class Network:
    """A laid-out network. Its nodes are the evidence, followed by the genes or modules."""

    links: list[Link]
    nodes: list[Node]
    edges: list[tuple[int, int]]
    centres: Points
    extent: tuple[float, float]


def select_links(links: Sequence[Link], members: int) -> list[Link]:
    """Choose which evidence nodes to draw among the first `members` genes or modules.

    The first node is always drawn. Nodes are then added greedily until the members are connected.
    After that come nodes whose members differ from those of the chosen ones, while there is room.
    """
    rest = [Link(k.id, k.name, frozenset(i for i in k.members if i < members)) for k in links]
    chosen, rest = rest[:1], [link for link in rest[1:] if len(link.members) > 1]
    component_of = list(range(members))
    while chosen:
        joined = {component_of[i] for i in chosen[-1].members}
        component_of = [
            min(joined) if component in joined else component for component in component_of
        ]
        gains = [len({component_of[i] for i in link.members}) for link in rest]
        if max(gains, default=0) < 2:
            break
        chosen.append(rest.pop(gains.index(max(gains))))
    spare_edges = 2.2 * members + 6 - sum(len(link.members) for link in chosen)
    for link in rest:
        if len(chosen) >= _MAX_LINKS:
            break
        if len(link.members) <= spare_edges and all(_differs(link, other) for other in chosen):
            chosen.append(link)
            spare_edges -= len(link.members)
    return chosen


def _differs(a: Link, b: Link) -> bool:
    return len(a.members & b.members) <= 0.7 * len(a.members | b.members)


def gene_colours(module: ModuleRow) -> list[str]:
    """Colour each gene, darker for a stronger change, on a scale for this module alone."""
    if module.uniform:
        return [shade(module.direction, 0.5)] * len(module.genes)
    limit = _colour_limit(module)
    return [diverging(effect, limit) for effect in module.effects]


def module_network(module: ModuleRow, measure: str, max_genes: int = MAX_GENES) -> Network:
    """Lay out the module's best-ranked genes and the evidence that `select_links` chooses."""
    genes, uniform = [], module.uniform
    for gene, given, effect, fill in zip(
        module.genes[:max_genes],
        module.input_ids,
        module.effects,
        gene_colours(module),
        strict=False,
    ):
        tip = gene if given == gene else f"{gene} ({given})"
        tip += "" if uniform else f"\n{measure}: {format_number(effect)}"
        genes.append(Node((clip(gene, 130),), tip, fill, gene=gene))
    links = select_links(module.links, len(genes))
    return _network(links, genes, module.genes, module.label)


def module_picture(module: ModuleRow, measure: str) -> Drawing:
    """Draw the genes shaded by their change, and the evidence that links them as white boxes."""
    network = module_network(module, measure)
    drawing = _draw(network, f"The genes of {module.label}, and the evidence that links them")
    if not module.uniform:
        limit = _colour_limit(module)
        low = -limit if any(effect < 0 for effect in module.effects) else 0
        high = limit if any(effect > 0 for effect in module.effects) or not low else 0
        colour = partial(diverging, limit=limit)
        drawing.marks += colour_key(_MARGIN, drawing.height + 8, measure, (low, high), colour)
        drawing.height += 22
    left_out = [
        f"{drawn} of {count(total, noun)}"
        for drawn, total, noun in (
            (min(len(module.genes), MAX_GENES), len(module.genes), "gene"),
            (len(network.links), len(module.links), "evidence node"),
        )
        if drawn < total
    ]
    if left_out:
        _footnote(drawing, f"Drawn: {' and '.join(left_out)}.")
    return drawing


def shared_links(modules: Sequence[ModuleRow]) -> list[Link]:
    """List the evidence and genes that modules of one direction share, the most shared first.

    Any two modules share something as common as ATP binding, so evidence counts for a module only
    if it is among the module's most enriched nodes.
    """
    shares: dict[tuple[str, str, str], dict[int, float]] = defaultdict(dict)
    for index, module in enumerate(modules):
        for link in module.links[:_TOP_LINKS]:
            share = len(link.members) / len(module.genes)
            shares[module.direction, link.id, link.name][index] = share
        for gene in module.genes:
            shares[module.direction, "shared gene", gene][index] = 0
    shared = [key for key, by_module in shares.items() if len(by_module) > 1]
    shared.sort(key=lambda key: -sum(shares[key].values()))
    return [Link(*key[1:], frozenset(shares[key])) for key in shared]


def module_map(modules: Sequence[ModuleRow]) -> Drawing:
    """Draw modules as coloured boxes, joined by the evidence that they share."""
    if not modules:
        return notice("No module was found.")
    best = sorted(modules, key=lambda module: module.number)[:MAX_MAPPED_MODULES]
    nodes = [
        Node(
            wrap(f"{module.number}. {module.label}", 130, 3),
            f"{module.title}\n{count(len(module.genes), 'gene')}: {listing(module.genes)}",
            shade(module.direction, 0.45),
            target=module.key,
        )
        for module in best
    ]
    links = select_links(shared_links(best), len(best))
    network = _network(links, nodes, [module.label for module in best], None)
    drawing = _draw(network, "Modules, and the evidence that they share")
    if {"up", "down"} <= {module.direction for module in best}:
        _footnote(drawing, "Orange: up. Blue: down. White: shared evidence.")
    if len(best) < len(modules):
        _footnote(drawing, f"Drawn: the first {len(best)} of {len(modules):,} modules.")
    return drawing


def _colour_limit(module: ModuleRow) -> float:
    largest = max((abs(effect) for effect in module.effects if math.isfinite(effect)), default=1)
    return ticks(0, largest, 8)[-1]


def _network(
    links: list[Link], members: list[Node], names: Sequence[str], label: str | None
) -> Network:
    nodes = [
        Node(
            wrap(link.name, 125, 3, SMALL),
            f"{link.name}{'' if link.id == link.name else f' ({link.id})'}\n"
            f"links {listing((names[i] for i in sorted(link.members)), 12)}",
            font=SMALL,
            bold=link.name == label,
        )
        for link in links
    ] + members
    edges = [(a, len(links) + b) for a, link in enumerate(links) for b in sorted(link.members)]
    sizes = np.array([node.size for node in nodes])
    # Modules have large boxes and few edges, which would vanish between close neighbours.
    centres = arrange(sizes + (0 if label else 16), edges)
    return Network(links, nodes, edges, centres, tuple((centres + sizes / 2).max(axis=0).tolist()))


def _draw(network: Network, description: str) -> Drawing:
    width, height = network.extent
    drawing = Drawing(max(width + 2 * _MARGIN, _MIN_WIDTH), height + 2 * _MARGIN, description)
    positions = (network.centres + np.array([(drawing.width - width) / 2, _MARGIN])).tolist()
    for a, b in network.edges:
        (x1, y1), (x2, y2) = positions[a], positions[b]
        drawing.marks.append(Line(x1, y1, x2, y2, RULE, False, (a, b)))
    drawing.marks += [node.item(i, *positions[i]) for i, node in enumerate(network.nodes)]
    return drawing


def _footnote(drawing: Drawing, text: str) -> None:
    drawing.marks.append(Text(_MARGIN, drawing.height + 4, text, "start", SMALL, MUTED))
    drawing.height += 16
