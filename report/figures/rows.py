"""The frame of the charts that have a named row for each module, set or gene."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import Formatter, MaxNLocator
from matplotlib.transforms import Bbox, TransformedBbox, blended_transform_factory

from annograph.core.arrays import Floats
from annograph.report.figures.colours import GRID, MUTED
from annograph.report.figures.panel import Link, Margins, Panel, room_of
from annograph.report.figures.text import LINE_HEIGHT, literal, text_width, wrap

NAME_SHARE = 0.48
"""The share of a chart's width that the names of its rows may take."""
_GAP, _HEADING = 0.4, 1.7
"""The space between rows, and the height of a heading, in lines of text."""


class ChartRow[T](NamedTuple):
    item: T
    name: str
    value: str
    """The text to the right of the row."""
    link: Link


class Group[T](NamedTuple):
    heading: str
    direction: str
    rows: Sequence[ChartRow[T]]


class Placed[T](NamedTuple):
    """The items that are drawn, each with the y of its row and the colour of its group."""

    items: list[T]
    y: Floats
    colours: list[str]


class FittedNames(Formatter):
    """Tick labels that are wrapped anew whenever they are drawn, so they survive resizing."""

    def __init__(
        self,
        axes: Axes,
        names: Mapping[float, tuple[str, int]],
        size: float,
        share: float = NAME_SHARE,
    ) -> None:
        """`names` has, by position, each name and the most lines that it may take."""
        self._axes, self._names, self._size, self._share = axes, names, size, share

    def __call__(self, position: float, _index: int | None = None) -> str:
        name, lines = self._names.get(position, ("", 1))
        axes = self._axes
        pitch = axes.bbox.height * 72 / axes.figure.dpi / max(len(self._names), 1)
        lines = lines if pitch > 1.3 * LINE_HEIGHT * self._size else 1
        return literal("\n".join(wrap(name, self._share * room_of(axes)[0] - 6, lines, self._size)))


def place_rows[T](
    panel: Panel,
    groups: Sequence[Group[T]],
    top: int,
    xlabel: str,
    value_heading: str,
    min_lines: int = 1,
) -> Placed[T]:
    """Name the first rows of each group, or as many as the panel has room for."""
    shown = [f"{group.heading} ({top} of {len(group.rows):,}) " for group in groups]
    shown += [panel.name(row.name) for group in groups for row in group.rows[:top]]
    widest = max(text_width(name, panel.font_size) for name in shown)
    left = min(widest + 10, NAME_SHARE * panel.width)
    margins = Margins(left, 4.5 * panel.font_size, 2, (3 + xlabel.count("\n")) * panel.line)

    def lines(row: ChartRow[T]) -> int:
        wrapped = wrap(panel.name(row.name), margins.left - 6, 2, panel.font_size)
        return max(len(wrapped), min_lines)

    def height(top: int) -> float:
        units = sum(_HEADING + sum(lines(row) + _GAP for row in g.rows[:top]) for g in groups)
        return units * panel.line + margins.top + margins.bottom

    top = min(top, max(len(group.rows) for group in groups))
    while panel.is_sized and top > 1 and height(top) > panel.height:
        top -= 1
    panel.ask_for(height(top), margins)
    axes, y = panel.axes, 0.0
    names: dict[float, tuple[str, int]] = {}
    items, centres, colours, headings = [], [], [], {}
    across = blended_transform_factory(axes.figure.transSubfigure, axes.transData)
    for group in groups:
        colour = headings[len(names)] = panel.palette.shade(group.direction)
        part = f" ({top} of {len(group.rows):,})" * (len(group.rows) > top)
        names[y + _HEADING - 0.7] = panel.name(group.heading) + part, 1
        y += _HEADING
        for row in group.rows[:top]:
            start, y = y, y + lines(row) + _GAP
            names[centre := (start + y) / 2] = panel.name(row.name), lines(row)
            _write_value(panel, centre, row.value)
            panel.links.append((TransformedBbox(Bbox([[0, start], [1, y]]), across), row.link))
            items.append(row.item)
            centres.append(centre)
            colours.append(colour)
    _write_value(panel, _HEADING - 0.7, value_heading)
    _frame(panel, names, xlabel, y)
    ticks = axes.yaxis.get_major_ticks(len(names))
    for position, colour in headings.items():
        ticks[position].label1.set(color=colour, fontweight="bold")
    return Placed(items, np.array(centres), colours)


def _write_value(panel: Panel, y: float, text: str) -> None:
    style: dict[str, Any] = {"transform": panel.axes.get_yaxis_transform(), "in_layout": True}
    panel.text(1.04, y, text, **style, **panel.font(6 / 7, MUTED))


def _frame(
    panel: Panel, names: Mapping[float, tuple[str, int]], xlabel: str, bottom: float
) -> None:
    axes = panel.axes
    panel.style_axes(xlabel)
    axes.spines["left"].set_visible(False)
    axes.tick_params("y", length=0, pad=4)
    axes.set_yticks(list(names))
    axes.yaxis.set_major_formatter(FittedNames(axes, names, panel.font_size))
    axes.set_ylim(bottom, 0)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.grid(axis="x", color=GRID, linewidth=0.5)
    axes.set_axisbelow(True)
