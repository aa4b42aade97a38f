"""Figures as inline SVG, with the data attributes that the page's scripts use."""

import io
import re
from html import escape
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from annograph.report.figures.colours import RULE, text_colour_on
from annograph.report.figures.diagram import Diagram, Edge, Node, Point
from annograph.report.figures.panel import Chart, Link, Panel, editable_text
from annograph.report.figures.text import LINE_HEIGHT

_RASTER_DPI = 200
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_SURPLUS = re.compile(r"(?<=\d\.\d\d)\d+|font-family:[^;]*;?|\n")
"""Digits that no screen shows, and the fonts of the machine that wrote the page."""


def chart_svg(chart: Chart, key: str, description: str) -> Markup:
    """Draw a chart with matplotlib. `key` keeps its ids apart from those of the other charts."""
    figure = Figure(dpi=_RASTER_DPI, frameon=False)
    figure.set_layout_engine("none")
    panel = Panel(figure.add_subplot(facecolor="none"))
    chart(panel)
    width, height, (left, right, top, bottom) = panel.width, panel.height, panel.margins
    figure.set_size_inches(width / 72, height / 72)
    panel.axes.set_position(
        (left / width, bottom / height, 1 - (left + right) / width, 1 - (top + bottom) / height)
    )
    # `savefig` would follow a user's setting to crop the figure, which would move its links.
    canvas: Any = FigureCanvasSVG(figure)
    with editable_text():
        canvas.print_svg(saved := io.StringIO(), metadata=_NO_METADATA)
    parts = [_cleaned(saved.getvalue(), key)]
    for box, link in panel.links:
        area = box.transformed(figure.dpi_scale_trans.inverted())
        x, y = 72 * area.xmin, height - 72 * area.ymax
        size = f'width="{72 * abs(area.width):.1f}" height="{72 * abs(area.height):.1f}"'
        parts.append(
            f'<g{_attributes(link)}><rect x="{x:.1f}" y="{y:.1f}" {size} fill="none"/></g>'
        )
    return Markup(
        f'<svg viewBox="0 0 {width:.1f} {height:.1f}" role="group" '
        f'aria-label="{escape(description)}">{"".join(parts)}</svg>'
    )


def _cleaned(svg: str, key: str) -> str:
    """Return what matplotlib drew, without its namespaces, its style sheet and its common ids."""
    drawn = ElementTree.fromstring(svg)[-1 if "<clipPath" not in svg else -2 :]
    for element in (element for part in drawn for element in part.iter()):
        element.tag, element.tail = element.tag.rpartition("}")[2], None
        element.text = element.text if element.tag == "text" else None
        own = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
        if "id" in own and (name := own.pop("id")) and element.tag in ("path", "clipPath"):
            own["id"] = f"{key}-{name}"
        for name, value in own.items():
            if name in ("href", "clip-path"):
                own[name] = value.replace("#", f"#{key}-")
            elif element.tag != "image":
                own[name] = _SURPLUS.sub("", value)
        element.attrib = own
    return "".join(ElementTree.tostring(part, "unicode") for part in drawn)


def diagram_svg(diagram: Diagram) -> Markup:
    """Write a picture of boxes directly, since a page has up to 1,500 of them."""
    width, height = (round(side) + 4 for side in diagram.size)
    nodes = map(_node, range(len(diagram.nodes)), diagram.nodes, diagram.centres, strict=True)
    return Markup(
        f'<svg viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="group" '
        f'style="--width:{width}px" aria-label="{escape(diagram.description)}" '
        f'text-anchor="middle"><g transform="translate(2 2)"><g stroke="{RULE}">'
        f"{''.join(map(_edge, diagram.edges))}</g>{''.join(nodes)}</g></svg>"
    )


def _edge(edge: Edge) -> str:
    (x1, y1), (x2, y2), (first, second) = edge.start, edge.end, edge.nodes
    dashes = ' stroke-dasharray="4 3"' * edge.dashed
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" data-ends="{first} {second}"{dashes}/>'


def _node(index: int, node: Node, centre: Point) -> str:
    (x, y), (width, height), step = centre, node.size, node.font * LINE_HEIGHT
    first_baseline = y - step * (len(node.lines) - 1) / 2 + 0.35 * node.font
    lines = "".join(
        f'<text x="{x:.0f}" y="{first_baseline + step * i:.0f}">{escape(line, quote=False)}</text>'
        for i, line in enumerate(node.lines)
    )
    bold = ' font-weight="bold"' * node.bold
    return (
        f'<g data-node="{index}"{_attributes(node.link)} font-size="{node.font:g}"{bold} '
        f'fill="{text_colour_on(node.fill)}"><rect x="{x - width / 2:.0f}" '
        f'y="{y - height / 2:.0f}" width="{width:.0f}" height="{height:.0f}" rx="{node.radius}" '
        f'fill="{node.fill}" stroke="{node.stroke}"/>{lines}</g>'
    )


def _attributes(link: Link) -> str:
    return "".join(
        f' data-{name}="{escape(value)}"'
        for name, value in zip(link._fields, link, strict=True)
        if value
    )
