"""The frame of a chart that has a name at the left of each row, and an axis at the foot."""

from collections.abc import Sequence

from annograph.report.figures.colours import INK, MUTED, shade
from annograph.report.figures.drawing import Box, Drawing, Item, Line, Mark, Text, lines_of_text
from annograph.report.figures.lettering import SMALL, wrap
from annograph.report.figures.scales import AXIS_HEIGHT, Axis

WIDTH = 484
LEFT, RIGHT = 226, 430
"""The ends of the axis. Names stand before it, and one short figure after it."""


class RowChart:
    """Filled from top to bottom, and then finished."""

    def __init__(self, axis: Axis, figures: str) -> None:
        self.axis = axis
        self._marks: list[Mark | Item] = [Text(WIDTH - 8, 16, figures, "end", SMALL, MUTED)]
        self._top = 0.0

    def heading(self, text: str, direction: str) -> None:
        """Start a group of rows."""
        self._marks.append(
            Text(LEFT - 14, self._top + 16, text, "end", 13, shade(direction, 1), True)
        )
        self._top += 27

    def row(self, name: str, marks: Sequence[Mark], figure: str, about: Item) -> None:
        """Add a row whose `marks` are centred on y = 0."""
        lines = wrap(name, LEFT - 20, 2)
        height = 8 + 13 * len(lines)
        y = self._top + height / 2
        row: list[Mark] = [
            Box(0, self._top, WIDTH, height, "none"),
            *lines_of_text(lines, Text(LEFT - 14, y, "", "end", fill=INK)),
            *(_lowered(mark, y) for mark in marks),
            Text(WIDTH - 8, y, figure, "end", SMALL, MUTED),
        ]
        self._marks.append(about._replace(marks=row))
        self._top += height

    def more(self, number: int) -> None:
        """Say how many rows of a group are left out."""
        if number > 0:
            note = f"and {number:,} more"
            self._marks.append(Text(LEFT - 14, self._top + 8, note, "end", SMALL, MUTED))
            self._top += 16

    def finish(self, axis_title: str, description: str) -> Drawing:
        """The drawing, with its axis."""
        grid = self.axis.marks(26, self._top + 4, axis_title)
        return Drawing(WIDTH, self._top + AXIS_HEIGHT, description, [*grid, *self._marks])


def _lowered(mark: Mark, by: float) -> Mark:
    if isinstance(mark, Line):
        return mark._replace(y1=mark.y1 + by, y2=mark.y2 + by)
    return mark._replace(y=mark.y + by)
