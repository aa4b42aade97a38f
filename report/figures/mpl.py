"""Render a drawing as a matplotlib figure, without pyplot."""

import io
import math
import threading
from functools import cache
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyBboxPatch, Rectangle

from annograph.report.figures.colours import INK, WHITE
from annograph.report.figures.drawing import Box, Dot, Drawing, Item, Line, Mark, Text
from annograph.report.figures.text_metrics import BASELINE, LINE_HEIGHT, wrap

_PIXELS_PER_INCH = 96
_POINT = 72 / _PIXELS_PER_INCH
_TITLE = 14
_ALIGN = {"start": "left", "middle": "center", "end": "right"}
_SAVE_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "annograph",
}
"""These keep text editable, and make the ids in an SVG file reproducible."""
# Overlapping saves would restore each other's settings, and leave them changed for good.
_saving = threading.Lock()


class EditableFigure(Figure):
    """A figure that saves its text as text, and shows itself in a notebook."""

    def savefig(self, *args: Any, **options: Any) -> None:
        """Save the figure as matplotlib does, but with editable text in SVG and PDF.

        matplotlib reads the settings for that only from its process-wide `rcParams`. They are
        changed for the duration of this call, during which other threads see them too.
        """
        with _saving, rc_context(_SAVE_SETTINGS):
            super().savefig(*args, **{"dpi": 300, **options})

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=2 * _PIXELS_PER_INCH)
        return image.getvalue(), {"width": round(self.get_figwidth() * _PIXELS_PER_INCH)}


def figure(drawing: Drawing, title: str = "") -> Figure:
    """Render the drawing on one pair of axes whose units are its pixels."""
    lines = wrap(title, (drawing.width - 20) / 1.1, 3, _TITLE) if title else ()
    title_height = len(lines) * _TITLE * LINE_HEIGHT + 12 * bool(lines)
    inches = drawing.width / _PIXELS_PER_INCH, (drawing.height + title_height) / _PIXELS_PER_INCH
    result = EditableFigure(figsize=inches, facecolor=WHITE)
    result.set_layout_engine("none")
    axes = result.add_axes(
        (0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, -title_height)
    )
    axes.set_axis_off()
    marks: list[Mark] = [
        Text(10, 16 - title_height + i * _TITLE * LINE_HEIGHT, line, "start", _TITLE, INK, True)
        for i, line in enumerate(lines)
    ]
    for mark in drawing.marks:
        marks += mark.marks if isinstance(mark, Item) else [mark]
    for mark in marks:
        _add(axes, mark)
    return result


def _add(axes: Axes, mark: Mark) -> None:
    # With one z-order, marks cover each other in the order of the drawing.
    style: dict[str, Any] = {"zorder": 1, "clip_on": False, "linewidth": 0.8 * _POINT}
    if isinstance(mark, Text):
        _add_text(axes, mark)
    elif isinstance(mark, Line):
        style |= {"color": mark.stroke, "linestyle": "--" if mark.dashed else "-", "marker": ""}
        axes.add_artist(Line2D((mark.x1, mark.x2), (mark.y1, mark.y2), **style))
    elif mark.fill != "none":
        style |= {"facecolor": mark.fill, "edgecolor": mark.stroke}
        axes.add_artist(_patch(mark, style))


def _patch(mark: Box | Dot, style: dict[str, Any]) -> Circle | FancyBboxPatch | Rectangle:
    if isinstance(mark, Dot):
        return Circle((mark.x, mark.y), mark.radius, **style)
    if mark.radius:
        corners = f"round,pad=0,rounding_size={mark.radius}"
        return FancyBboxPatch((mark.x, mark.y), mark.width, mark.height, corners, **style)
    return Rectangle((mark.x, mark.y), mark.width, mark.height, **style)


def _add_text(axes: Axes, text: Text) -> None:
    families, scale = _font()
    drop, angle = BASELINE * text.size, math.radians(text.angle)
    axes.text(
        text.x + drop * math.sin(angle),
        text.y + drop * math.cos(angle),
        text.text,
        fontfamily=families,
        fontsize=text.size * _POINT * scale,
        fontweight="bold" if text.bold else "normal",
        color=text.fill,
        horizontalalignment=_ALIGN[text.anchor],
        verticalalignment="baseline",
        rotation=text.angle,
        rotation_mode="anchor",
        parse_math=False,
        usetex=False,
        zorder=1,
    )


@cache
def _font() -> tuple[list[str], float]:
    """Choose the font families, and a factor for the font size.

    The layout assumes Arial's widths. Without such a font, matplotlib's wider one is scaled down.
    """
    installed = set(fontManager.get_font_names())
    matching = [name for name in ("Arial", "Liberation Sans", "Arimo") if name in installed]
    return [*matching[:1], "DejaVu Sans", "sans-serif"], 1 if matching else 0.86
