"""Draw a module as in the GiGA paper, and the map of how modules connect."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annograph.core.text import count, listing, number
from annograph.report.figures.colours import PALETTE, Palette
from annograph.report.figures.diagram import NARROW, SIZE, SMALL, ColourKey, Diagram, Edge, Node
from annograph.report.figures.layout import Points, arrange
from annograph.report.figures.panel import Link
from annograph.report.figures.text import clip, wrap
from annograph.report.modules import EvidenceNode, ModuleRow

MAX_GENES = 60
MAX_MAPPED_MODULES = 30
TOP_EVIDENCE = 20
"""Any two modules share something as common as ATP binding, so only this many of a module's most
enriched evidence nodes join it to others."""
_MAX_LINKS = 8
_KEY_STEPS = 21


@dataclass(frozen=True)
class Style:
    """How a picture of boxes is drawn."""

    width: float = NARROW
    palette: Palette = PALETTE
    labels: Mapping[str, str] | None = None
    """The names to show in place of others."""

    def name(self, name: str) -> str:
        return (self.labels or {}).get(name, name)


@dataclass(frozen=True)
class Network:
    """A laid-out network. Its nodes are the evidence, followed by the genes or modules."""

    links: list[EvidenceNode]
    nodes: list[Node]
    edges: list[tuple[int, int]]
    centres: Points

    def diagram(self, description: str) -> Diagram:
        centres = self.centres.tolist()
        edges = [Edge((a, b), centres[a], centres[b]) for a, b in self.edges]
        return Diagram(description, self.nodes, centres, edges)


def select_links(links: Sequence[EvidenceNode], members: int) -> list[EvidenceNode]:
    """Choose which evidence nodes to draw among the first `members` genes or modules.

    The first node is always drawn. Nodes are then added greedily until the members are connected.
    After that come nodes whose members differ from those of the chosen ones, while there is room.
    """
    rest = [k._replace(members=frozenset(i for i in k.members if i < members)) for k in links]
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


def _differs(a: EvidenceNode, b: EvidenceNode) -> bool:
    return len(a.members & b.members) <= 0.7 * len(a.members | b.members)


def gene_colours(module: ModuleRow, palette: Palette = PALETTE) -> list[str]:
    """Colour each gene, darker for a stronger change, on a scale for this module alone."""
    if module.uniform:
        return [palette.shade(module.direction, 0.5)] * len(module.genes)
    limit = _colour_limit(module)
    return [palette.colour(effect, limit, module.unsigned) for effect in module.effects]


def module_network(module: ModuleRow, measure: str, style: Style, max_genes: int) -> Network:
    """Lay out the module's best-ranked genes and the evidence that `select_links` chooses."""
    genes, uniform, colours = [], module.uniform, gene_colours(module, style.palette)
    for gene, given, effect, fill in zip(
        module.genes[:max_genes], module.input_ids, module.effects, colours, strict=False
    ):
        tip = gene if given == gene else f"{gene} ({given})"
        tip += "" if uniform else f"\n{measure}: {number(effect)}"
        genes.append(Node((clip(style.name(gene), 130, SIZE),), Link(tip, gene=gene), fill))
    links = select_links(module.links, len(genes))
    return _network(links, genes, module.genes, module.label, style)


def module_picture(module: ModuleRow, measure: str, style: Style) -> Diagram:
    """Draw the genes shaded by their change, and the evidence that links them as white boxes."""
    network = module_network(module, measure, style, MAX_GENES)
    diagram = network.diagram(f"The genes of {module.label}, and the evidence that links them")
    if not module.uniform:
        limit = _colour_limit(module)
        low = -limit if any(effect < 0 for effect in module.effects) else 0
        high = limit if any(effect > 0 for effect in module.effects) or not low else 0
        steps = np.linspace(low, high, _KEY_STEPS)
        colours = [style.palette.colour(value, limit, module.unsigned) for value in steps]
        diagram.key = ColourKey(measure, low, high, colours)
    left_out = [
        f"{drawn} of {count(total, noun)}"
        for drawn, total, noun in (
            (min(len(module.genes), MAX_GENES), len(module.genes), "gene"),
            (len(network.links), len(module.links), "evidence node"),
        )
        if drawn < total
    ]
    if left_out:
        diagram.notes.append(f"Drawn: {' and '.join(left_out)}.")
    return diagram


def shared_links(modules: Sequence[ModuleRow]) -> list[EvidenceNode]:
    """List the evidence and genes that modules of one direction share, the most shared first."""
    shares: dict[tuple[str, str, str], dict[int, float]] = defaultdict(dict)
    for index, module in enumerate(modules):
        for link in module.links[:TOP_EVIDENCE]:
            share = len(link.members) / len(module.genes)
            shares[module.direction, link.id, link.name][index] = share
        for gene in module.genes:
            shares[module.direction, "shared gene", gene][index] = 0
    shared = [key for key, by_module in shares.items() if len(by_module) > 1]
    shared.sort(key=lambda key: -sum(shares[key].values()))
    return [EvidenceNode(*key[1:], frozenset(shares[key])) for key in shared]


def module_map(modules: Sequence[ModuleRow], style: Style) -> Diagram:
    """Draw modules as coloured boxes, joined by the evidence that they share."""
    best = sorted(modules, key=lambda module: module.number)[:MAX_MAPPED_MODULES]
    nodes = [
        Node(
            wrap(f"{module.number}. {style.name(module.label)}", 110, 3, SMALL),
            Link(
                f"{module.title}\n{count(len(module.genes), 'gene')}: {listing(module.genes)}",
                f"#{module.key}",
            ),
            style.palette.shade(module.direction, 0.45),
            SMALL,
        )
        for module in best
    ]
    links = select_links(shared_links(best), len(best))
    network = _network(links, nodes, [module.label for module in best], None, style)
    diagram = network.diagram("Modules, and the evidence that they share")
    diagram.notes.append("Coloured boxes are modules, and white ones evidence that they share.")
    if len(best) < len(modules):
        diagram.notes.append(f"Drawn: the first {len(best)} of {len(modules):,} modules.")
    return diagram


def _colour_limit(module: ModuleRow) -> float:
    largest = max((abs(effect) for effect in module.effects if math.isfinite(effect)), default=1)
    return float(f"{largest:.2g}") or 1


def _network(
    links: list[EvidenceNode],
    members: list[Node],
    names: Sequence[str],
    label: str | None,
    style: Style,
) -> Network:
    nodes = [
        Node(
            wrap(style.name(link.name), 115, 3, SMALL),
            Link(
                f"{link.name}{'' if link.id == link.name else f' ({link.id})'}\n"
                f"links {listing((names[i] for i in sorted(link.members)), 12)}"
            ),
            font=SMALL,
            bold=link.name == label,
        )
        for link in links
    ] + members
    edges = [(a, len(links) + b) for a, link in enumerate(links) for b in sorted(link.members)]
    # Modules have large boxes and few edges, which would vanish between close neighbours.
    padding = (0, 0) if label else (0, 12)
    sizes = np.array([node.size for node in nodes]) + padding
    return Network(links, nodes, edges, arrange(sizes, edges, style.width))
