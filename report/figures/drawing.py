"""The marks that a chart is made of. Lengths are CSS pixels, and y runs downwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from annograph.report.figures.colours import INK, RULE
from annograph.report.figures.text_metrics import LINE_HEIGHT, SIZE, text_width, wrap


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str
    stroke: str = "none"
    radius: float = 0


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str
    stroke: str = "none"


class Line(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float
    stroke: str = RULE
    dashed: bool = False
    ends: tuple[int, int] | None = None
    """The numbers of the two nodes that it joins, if it is an edge of a network."""


class Text(NamedTuple):
    """One line of text, centred on `y`."""

    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    size: float = SIZE
    fill: str = INK
    bold: bool = False
    angle: float = 0
    """Anticlockwise, in degrees."""


Mark = Box | Dot | Line | Text


class Item(NamedTuple):
    """The marks of one gene, module or term, with its tooltip and click target in the report."""

    marks: Sequence[Mark]
    tip: str
    node: int | None = None
    gene: str = ""
    target: str = ""
    """The module or contrast that a click opens."""


@dataclass
class Drawing:
    """A chart. Later marks cover earlier ones."""

    width: float
    height: float
    description: str
    marks: list[Mark | Item] = field(default_factory=list)


def lines_of_text(lines: Sequence[str], style: Text) -> list[Text]:
    """Stack several lines of text, centred on the position of `style` and styled like it."""
    step = style.size * LINE_HEIGHT
    top = style.y - step * (len(lines) - 1) / 2
    return [Text(style.x, top + step * i, line, *style[3:]) for i, line in enumerate(lines)]


def notice(message: str) -> Drawing:
    """Draw a message in place of a chart that has no data."""
    lines = wrap(message, 400, 3)
    width = max(map(text_width, lines)) + 40
    return Drawing(width, 70, message, [*lines_of_text(lines, Text(20, 35, ""))])
