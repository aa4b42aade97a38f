"""The pictures of boxes as charts, laid out for the width of their panel."""

from collections.abc import Callable, Sequence
from functools import partial

from annograph.report.figures import networks, ontology
from annograph.report.figures.diagram import Diagram, draw_diagram, picture_width
from annograph.report.figures.panel import Panel
from annograph.report.modules import ModuleRow
from annograph.report.results import Row

_WIDTHS = (1, 1.25, 1.6, 2, 3)
"""A low panel has larger boxes if the picture is laid out this much wider, and then scaled down."""


def _style(panel: Panel, widening: float = 1) -> networks.Style:
    return networks.Style(widening * picture_width(panel), panel.palette, panel.labels)


def _draw_largest(panel: Panel, lay_out: Callable[[networks.Style], Diagram]) -> None:
    def scale(diagram: Diagram) -> float:
        width, height = diagram.size
        return min(panel.width / width, (panel.height - 7 * panel.line) / height)

    widths = _WIDTHS if panel.is_sized else _WIDTHS[:1]
    draw_diagram(panel, max((lay_out(_style(panel, own)) for own in widths), key=scale))


def module(panel: Panel, found: ModuleRow | None, measure: str) -> None:
    if found:
        _draw_largest(panel, partial(networks.module_picture, found, measure))
    else:
        panel.notice("No module was found.")


def module_map(panel: Panel, modules: Sequence[ModuleRow]) -> None:
    if modules:
        _draw_largest(panel, partial(networks.module_map, modules))
    else:
        panel.notice("No module was found.")


def dag(panel: Panel, sets: Sequence[Row], terms: ontology.TermHierarchy, top: int = 5) -> None:
    if diagram := ontology.dag(sets, terms, _style(panel), top):
        draw_diagram(panel, diagram)
    else:
        panel.notice("No significant theme is a term of the ontology.")
