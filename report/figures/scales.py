"""Axes and colour keys."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from annograph.report.figures.colours import GRID, MUTED, RULE
from annograph.report.figures.drawing import Box, Line, Mark, Text
from annograph.report.figures.text_metrics import SMALL, clip, text_width

AXIS_HEIGHT = 42
_KEY_BAR, _KEY_STEPS = 96, 16


def ticks(low: float, high: float, max_steps: int = 5) -> list[float]:
    """Choose round numbers at even steps that span a range."""
    span = max(high / max_steps - low / max_steps, 1e-300) if high > low else 1 / max_steps
    unit = 10.0 ** math.floor(math.log10(span))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= span)
    first = math.floor(low / step)
    return [step * i for i in range(first, max(math.ceil(high / step), first + 1) + 1)]


def format_number(value: float) -> str:
    """Format a number briefly, with a true minus sign."""
    return (f"{value:,.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.3g}").replace("-", "−")


@dataclass(frozen=True)
class Axis:
    """A horizontal scale from the first tick to the last."""

    ticks: Sequence[float]
    left: float
    right: float
    label: Callable[[float], str] = format_number

    def x(self, value: float) -> float:
        """Return the position of a value. One outside the ticks is put at the nearer end."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.left + (self.right - self.left) * min(max(share, 0), 1)

    def marks(self, top: float, bottom: float, title: str) -> list[Mark]:
        """Draw grid lines from `top` to `bottom`, with their labels and the title beneath."""
        marks: list[Mark] = []
        for tick in self.ticks:
            x = self.x(tick)
            marks.append(Line(x, top, x, bottom, GRID if tick else RULE))
            marks.append(Text(x, bottom + 11, self.label(tick), "middle", SMALL, MUTED))
        title = clip(title, self.right - self.left + 40, SMALL)
        return [*marks, Text((self.left + self.right) / 2, bottom + 28, title, "middle", SMALL)]


def colour_key(
    x: float, y: float, title: str, span: tuple[float, float], colour: Callable[[float], str]
) -> list[Mark]:
    """Draw a titled colour bar for the values in `span`. It is less than 330 pixels wide."""
    low, high = span
    title = clip(title, 140, SMALL)
    start = x + text_width(title, SMALL) + text_width(format_number(low), SMALL) + 14
    step = _KEY_BAR / _KEY_STEPS
    values = [low + (high - low) * (i + 0.5) / _KEY_STEPS for i in range(_KEY_STEPS)]
    return [
        Text(x, y, title, "start", SMALL, MUTED),
        Text(start - 4, y, format_number(low), "end", SMALL, MUTED),
        # Each step runs to the bar's end, so that no seam shows between them.
        *(
            Box(start + i * step, y - 5, _KEY_BAR - i * step, 10, colour(value))
            for i, value in enumerate(values)
        ),
        Text(start + _KEY_BAR + 4, y, format_number(high), "start", SMALL, MUTED),
    ]
