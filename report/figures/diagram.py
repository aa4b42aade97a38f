"""Pictures of named boxes and the lines between them. Lengths are CSS pixels, and y runs down."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from matplotlib.backend_bases import RendererBase
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text
from matplotlib.transforms import blended_transform_factory

from annograph.report.figures.colours import MUTED, RULE, WHITE, text_colour_on
from annograph.report.figures.panel import Link, Margins, Panel
from annograph.report.figures.text import FONTS, LINE_HEIGHT, literal, text_width, wrap

SIZE = 12.0
SMALL = 11.0
NARROW = 400.0
"""A picture of this width is legible on a phone, and in one column of a journal."""

type Point = Sequence[float]


@dataclass(frozen=True)
class Node:
    """A box with a name in it."""

    lines: tuple[str, ...]
    link: Link
    fill: str = WHITE
    font: float = SIZE
    bold: bool = False

    @cached_property
    def size(self) -> tuple[float, float]:
        """Its width and height."""
        text = max(text_width(line, self.font) for line in self.lines)
        return text * (1.1 if self.bold else 1) + 12, len(self.lines) * self.font * LINE_HEIGHT + 8

    @property
    def stroke(self) -> str:
        return MUTED if self.fill == WHITE else "none"

    @property
    def radius(self) -> float:
        return 0 if self.fill == WHITE else 5


class Edge(NamedTuple):
    nodes: tuple[int, int]
    start: Point
    end: Point
    dashed: bool = False


class ColourKey(NamedTuple):
    title: str
    low: float
    high: float
    colours: list[str]


@dataclass
class Diagram:
    description: str
    nodes: Sequence[Node]
    centres: Sequence[Point]
    edges: Sequence[Edge]
    notes: list[str] = field(default_factory=list)
    key: ColourKey | None = None

    @cached_property
    def size(self) -> tuple[float, float]:
        """Its width and height, from the origin."""
        placed = list(zip(self.centres, self.nodes, strict=True))
        width, height = (
            max(c[axis] + node.size[axis] / 2 for c, node in placed) for axis in (0, 1)
        )
        return width, height


class _BoxText(Text):
    """Text whose size is in data units, so that it stays in its box when a figure is resized."""

    def __init__(self, x: float, y: float, text: str, units: float, **style: Any) -> None:
        super().__init__(x, y, text, **style)
        self._units = units

    def draw(self, renderer: RendererBase) -> None:
        assert self.axes
        pixels = abs(self.axes.transData.get_matrix()[0, 0])
        self.set_fontsize(self._units * pixels * 72 / self.axes.figure.dpi)
        super().draw(renderer)


def picture_width(panel: Panel) -> float:
    """Return the width of a picture whose boxes have about the panel's font size."""
    return max(round(0.97 * panel.width * SIZE / panel.font_size), 0.75 * NARROW)


def draw_diagram(panel: Panel, diagram: Diagram) -> None:
    axes, (width, height) = panel.axes, diagram.size
    room = max(picture_width(panel), width) + 4
    scale = 0.975 * panel.width / room
    axes.set(xlim=((width - room) / 2, (width + room) / 2), ylim=(height + 2, -2), aspect="equal")
    axes.set(xticks=[], yticks=[], frame_on=False)
    segments = [(edge.start, edge.end) for edge in diagram.edges]
    dashes = ["--" if edge.dashed else "-" for edge in diagram.edges] or "-"
    lines = LineCollection(segments, colors=RULE, linewidths=0.5, linestyles=dashes, zorder=0)
    axes.add_collection(lines, autolim=False)
    for node, (x, y) in zip(diagram.nodes, diagram.centres, strict=True):
        wide, down = node.size
        shape = f"round,pad=0,rounding_size={node.radius}"
        box = FancyBboxPatch((x - wide / 2, y - down / 2), wide, down, shape, in_layout=False)
        box.set(facecolor=node.fill, edgecolor=node.stroke, linewidth=0.5)
        axes.add_artist(box)
        text = _BoxText(x, y, literal("\n".join(node.lines)), node.font, in_layout=False)
        text.set(fontfamily=FONTS, fontsize=node.font * scale, color=text_colour_on(node.fill))
        text.set(fontweight="bold" if node.bold else "normal", ha="center", va="center")
        axes.add_artist(text)
    font = panel.font(6 / 7, MUTED)
    notes = wrap(" ".join(diagram.notes), 0.94 * panel.width, 4, font["fontsize"])
    axes.set_xlabel(literal(" ".join(diagram.notes)), wrap=True, **font)
    below = (len(notes) + 1) * panel.line
    if key := diagram.key:
        colours = ScalarMappable(Normalize(key.low, key.high), ListedColormap(key.colours))
        under = blended_transform_factory(axes.transAxes, panel.points_from(0, 0))
        panel.colour_bar(colours, key.title, (0.3, -below - 5, 0.4, 5), under, "horizontal")
        below += 4 * panel.line
    panel.ask_for((height + 4) * scale + below, Margins(0, 0, 0, below))
