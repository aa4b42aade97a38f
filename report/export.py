"""Export modules as GraphML for Cytoscape, or as GMT for gene-set tools.

Cytoscape's reader looks for the namespace in the first lines, takes tags without a prefix, needs
each node before its edges, and makes a column of each key. The key `name` becomes the label.
"""

import json
import math
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from annograph.core.files import replacing
from annograph.core.monitor import progress
from annograph.core.results import evidence_title
from annograph.core.tables import records
from annograph.core.text import printable
from annograph.report.figures.colours import WHITE
from annograph.report.figures.layout import pack_in_rows
from annograph.report.figures.networks import Network, Style, gene_colours, module_network
from annograph.report.modules import ModuleRow
from annograph.report.results import Row
from annograph.report.tables import check_output

EXPORT_EXTENSIONS = ("graphml", "gmt")
_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_NODE_KEYS = {
    "name": "string",
    "kind": "string",
    "identifier": "string",
    "value": "double",
    "x": "double",
    "y": "double",
    "color": "string",
    "drawn": "boolean",
    "experiment": "string",
    "contrast": "string",
    "direction": "string",
    "module": "int",
    "module_label": "string",
    "log10_p": "double",
    "p_adjusted": "double",
    "run_evidence": "string",
    "classic": "boolean",
}
_MAX_LAID_OUT = 150
"""Further genes of a module are put in rows below it, since the layout takes quadratic time."""
_CELL = (130, 30)
_GAP = 80


def write_export(table: pd.DataFrame, path: Path, default_evidence: str = "") -> None:
    """Write the modules of a GiGA table in the format that the path's extension names.

    The name of a gene set ends with its run's evidence, unless that is the default.
    """
    modules = [(row, ModuleRow.from_row(row)) for row in records(table)]
    extension = check_output(path, EXPORT_EXTENSIONS)
    with replacing(path) as draft:
        if extension == "gmt":
            _write_gmt(modules, draft, default_evidence)
        else:
            _write_graphml(modules, draft)


def _write_gmt(modules: list[tuple[Row, ModuleRow]], path: Path, default_evidence: str) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        for row, module in modules:
            name = [*(str(row[k]) for k in ("experiment", "contrast") if k in row), module.key]
            run = evidence_title(
                row.get("run_evidence", default_evidence), bool(row.get("classic"))
            )
            name += [run] if run != default_evidence else []
            fields = ["/".join(name), module.label, *module.genes]
            stream.write("\t".join(map(printable, fields)) + "\n")


def _write_graphml(modules: list[tuple[Row, ModuleRow]], path: Path) -> None:
    module_nodes = []
    with progress("Laying out modules", len(modules)) as advance:
        for _, module in modules:
            network = module_network(module, "", Style(), _MAX_LAID_OUT)
            module_nodes.append(list(_nodes(module, network)))
            advance(1)
    extents = [
        [max(node[axis] for node in nodes) + _GAP for axis in "xy"] for nodes in module_nodes
    ]
    corners = pack_in_rows(np.array(extents), _GAP).tolist() if module_nodes else []
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="{_NAMESPACE}">\n')
        for key, kind in _NODE_KEYS.items():
            stream.write(f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>\n')
        stream.write('<graph id="modules" edgedefault="undirected">\n')
        for number, (row, module) in enumerate(modules):
            stream.writelines(
                _module_elements(f"m{number}n", row, module, module_nodes[number], corners[number])
            )
        stream.write("</graph>\n</graphml>\n")


def _module_elements(
    prefix: str, row: Row, module: ModuleRow, nodes: list[dict[str, Any]], corner: list[float]
) -> Iterator[str]:
    run_columns = ("experiment", "contrast", "run_evidence", "classic")
    attributes: dict[str, Any] = {key: row[key] for key in run_columns if key in row}
    attributes |= {
        "direction": module.direction,
        "module": module.number,
        "module_label": module.label,
    }
    shared = _data(attributes | {"log10_p": module.log10_p, "p_adjusted": module.p_adjusted})
    for index, node in enumerate(nodes):
        moved = {"x": round(node["x"] + corner[0], 1), "y": round(node["y"] + corner[1], 1)}
        yield f'<node id="{prefix}{index}">{_data(node | moved)}{shared}</node>\n'
    for index, link in enumerate(module.links, start=len(module.genes)):
        for gene in sorted(link.members):
            yield f'<edge source="{prefix}{gene}" target="{prefix}{index}"/>\n'


def _nodes(module: ModuleRow, network: Network) -> Iterator[dict[str, Any]]:
    """Yield the attributes of every gene, and then of every evidence node.

    Nodes that the module's picture leaves out are placed in rows below it.
    """
    centres, first_gene = network.centres.tolist(), len(network.links)
    drawn = {(link.id, link.name): centres[i] for i, link in enumerate(network.links)}
    positions = [*centres[first_gene:], *[None] * (len(module.genes) - _MAX_LAID_OUT)]
    positions += [drawn.pop((link.id, link.name), None) for link in module.links]
    nodes: list[dict[str, Any]] = [
        {"name": gene, "kind": "gene", "identifier": given, "value": effect, "color": colour}
        for gene, given, effect, colour in zip(
            module.genes, module.input_ids, module.effects, gene_colours(module), strict=True
        )
    ]
    nodes += [
        {"name": link.name, "kind": "evidence", "identifier": link.id, "color": WHITE}
        for link in module.links
    ]
    (width, height), undrawn = network.diagram("").size, 0
    for node, position in zip(nodes, positions, strict=True):
        down, across = divmod(undrawn, max(int(width // _CELL[0]), 3))
        x, y = position or ((across + 0.5) * _CELL[0], height + (down + 1.5) * _CELL[1])
        undrawn += position is None
        yield node | {"x": x, "y": y, "drawn": position is not None}


def _data(values: dict[str, Any]) -> str:
    return "".join(
        f'<data key="{key}">{_value(value)}</data>'
        for key, value in values.items()
        if not (isinstance(value, float) and math.isnan(value))
    )


def _value(value: Any) -> str:
    if not isinstance(value, str):
        # JSON spells true and Infinity as Java does.
        return json.dumps(value)
    text = printable(value)
    # Some versions of Cytoscape keep only what follows the last entity of a text.
    escaped = escape(text, quote=False)
    return escaped if escaped == text or "]]>" in text else f"<![CDATA[{text}]]>"
