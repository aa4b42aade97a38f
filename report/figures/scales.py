"""Axes and colour keys."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from annograph.report.figures.colours import GRID, MUTED, RULE
from annograph.report.figures.drawing import Box, Line, Mark, Text
from annograph.report.figures.text_metrics import SMALL, clip, text_width

AXIS_HEIGHT = 42
_KEY_BAR, _KEY_STEPS = 96, 16


def ticks(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers at even steps that span a range."""
    span = max(high / most - low / most, 1e-300) if high > low else 1 / most
    unit = 10.0 ** math.floor(math.log10(span))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= span)
    first = math.floor(low / step)
    return [step * i for i in range(first, max(math.ceil(high / step), first + 1) + 1)]


def number(value: float) -> str:
    """A short number with a true minus sign."""
    return (f"{value:,.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.3g}").replace("-", "−")


@dataclass(frozen=True)
class Axis:
    """A horizontal scale from the first tick to the last."""

    ticks: Sequence[float]
    left: float
    right: float
    label: Callable[[float], str] = number

    def x(self, value: float) -> float:
        """Where a value lies. An infinite one lies at an end."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.left + (self.right - self.left) * min(max(share, 0), 1)

    def marks(self, top: float, bottom: float, title: str) -> list[Mark]:
        """Grid lines from `top` to `bottom`, and their labels and the title beneath."""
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
    """A title, and a bar of the colours from one value to another. It is under 330 wide."""
    low, high = span
    title = clip(title, 140, SMALL)
    start = x + text_width(title, SMALL) + text_width(number(low), SMALL) + 14
    step = _KEY_BAR / _KEY_STEPS
    values = [low + (high - low) * (i + 0.5) / _KEY_STEPS for i in range(_KEY_STEPS)]
    return [
        Text(x, y, title, "start", SMALL, MUTED),
        Text(start - 4, y, number(low), "end", SMALL, MUTED),
        # Each step runs to the bar's end, so that no seam shows between them.
        *(
            Box(start + i * step, y - 5, _KEY_BAR - i * step, 10, colour(value))
            for i, value in enumerate(values)
        ),
        Text(start + _KEY_BAR + 4, y, number(high), "start", SMALL, MUTED),
    ]
