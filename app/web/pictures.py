"""Pictures of what a query gives: a gene's neighbourhood, and any paths."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, pairwise
from typing import Any

import numpy as np
import pandas as pd

from annograph.core.tables import records, row_tuples
from annograph.core.text import count
from annograph.report.figures.colours import PALETTE, WHITE
from annograph.report.figures.diagram import SIZE, SMALL, Diagram, Node
from annograph.report.figures.layout import arrange
from annograph.report.figures.networks import Network
from annograph.report.figures.panel import Link
from annograph.report.figures.text import clip, wrap
from annograph.web.addresses import address, page_of

_WIDTH = 760
_MOST_EVIDENCE, _GENES_EACH, _MOST_NODES = 8, 4, 80
_LONGEST_LIST = 100
_GENE_FILL = PALETTE.shade("abs", 0.25)
_CAPTIONS = ("symbol", "name", "label", "method", "id")


def neighbourhood(neighbours: pd.DataFrame) -> Diagram | None:
    """Draw a gene, its most specific evidence, and a few of the genes that share each."""
    near = [row for row in records(neighbours) if row["hops"] == 1]
    members = defaultdict(list)
    for row in near:
        members[row["evidence"][0]].append(row)
    names = list(members)[:_MOST_EVIDENCE]
    genes = [row for name in names for row in members[name][:_GENES_EACH]]
    if not genes:
        return None
    symbol = genes[0]["via"]
    nodes = [Node((clip(symbol, 130, SIZE),), Link(symbol), PALETTE.shade("abs"), bold=True)]
    for name in names:
        href = "" if name.startswith("interacts with ") else address("/set", name=name)
        nodes.append(Node(wrap(name, 130, 3, SMALL), Link(name, href), font=SMALL))
    edges = [(0, number) for number in range(1, len(nodes))]
    for row in genes:
        edges += [(n, len(nodes)) for n, name in enumerate(names, 1) if name in row["evidence"]]
        link = Link(row["symbol"], page_of("gene", row["id"]))
        nodes.append(Node((clip(row["symbol"], 130, SIZE),), link, _GENE_FILL))
    note = f"Drawn: {len(genes)} of {count(len(near), 'neighbour')}, by the most specific evidence."
    return _diagram(f"The neighbourhood of {symbol}", nodes, edges, note)


def paths(table: pd.DataFrame) -> Diagram | None:
    """Draw the paths in a query's result, as many as there is room for."""
    found = [path for cell in chain.from_iterable(row_tuples(table)) for path in _paths_in(cell)]
    numbers: dict[str, int] = {}
    nodes, edges, drawn = list[Node](), set[tuple[int, int]](), 0
    for path in found:
        keys = [json.dumps(without_vectors(own), sort_keys=True, default=str) for own in path[::2]]
        if len({*numbers, *keys}) > _MOST_NODES:
            break
        for key, own in zip(keys, path[::2], strict=True):
            if numbers.setdefault(key, len(nodes)) == len(nodes):
                nodes.append(_node(own))
        edges.update((numbers[a], numbers[b]) for a, b in pairwise(keys) if a != b)
        drawn += 1
    note = f"Drawn: {drawn:,} of {count(len(found), 'path')}."
    return _diagram("The paths of the result", nodes, sorted(edges), note) if nodes else None


def _paths_in(cell: Any) -> Iterator[list[dict[str, Any]]]:
    """A path is a list in which nodes and relationships take turns."""
    if not isinstance(cell, list) or not cell or not isinstance(cell[0], dict | list):
        return
    marks = zip(cell, cycle(("_labels", "_type")))
    if len(cell) % 2 and all(isinstance(part, dict) and mark in part for part, mark in marks):
        yield cell
    else:
        yield from chain.from_iterable(map(_paths_in, cell))


def _node(node: dict[str, Any]) -> Node:
    labels = [str(label).removeprefix("Ag") for label in node["_labels"]]
    caption = str(next((node[key] for key in _CAPTIONS if key in node), ":".join(labels)))
    href = ""
    if "id" in node and {"Gene", "Term", "GeneSet", "Substrate"}.intersection(labels):
        href = page_of(labels[0].lower(), str(node["id"]), str(node.get("source", "")))
    elif {"Experiment", "Contrast"}.intersection(labels):
        href = page_of(
            "contrast", "/".join(str(node[k]) for k in ("experiment", "name") if k in node)
        )
    link = Link(f"{':'.join(labels)}\n{caption}", href)
    return Node(
        wrap(caption, 130, 3, SMALL), link, _GENE_FILL if "Gene" in labels else WHITE, SMALL
    )


def without_vectors(cell: Any) -> Any:
    """Leave out the properties of nodes that no one could read, such as a contrast's values."""
    if isinstance(cell, list):
        return [without_vectors(item) for item in cell]
    if isinstance(cell, dict) and "_labels" in cell:
        return {
            key: value
            for key, value in cell.items()
            if not isinstance(value, bytes | list) or len(value) <= _LONGEST_LIST
        }
    return cell


def _diagram(
    description: str, nodes: Sequence[Node], edges: Sequence[tuple[int, int]], note: str
) -> Diagram:
    network = Network(
        [], list(nodes), list(edges), arrange(np.array([n.size for n in nodes]), edges, _WIDTH)
    )
    diagram = network.diagram(description)
    diagram.notes.append(note)
    return diagram
