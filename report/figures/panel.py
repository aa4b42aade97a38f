"""The matplotlib axes that a chart draws on, for a file, a notebook or the report's page."""

import io
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, BboxBase, BboxTransformTo, ScaledTranslation, Transform

from annograph.report.figures.colours import INK, MUTED, PALETTE, WHITE, Palette
from annograph.report.figures.text import FONTS, LINE_HEIGHT, literal, wrap

COLUMN = 85 / 25.4 * 72
"""The width of a journal's column. All lengths here are in points."""
FONT_SIZE = 7.0
_SAVE_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.image_inline": True,
    "pdf.fonttype": 42,
    "svg.hashsalt": "annograph",
}
"""These keep text editable, and make the ids in an SVG file reproducible."""
# Overlapping saves would restore each other's settings, and leave them changed for good.
_saving = threading.Lock()


class Link(NamedTuple):
    """What a part of a figure does on the page."""

    tip: str
    href: str = ""
    gene: str = ""


class Margins(NamedTuple):
    left: float = 0
    right: float = 0
    top: float = 0
    bottom: float = 0


@dataclass
class Panel:
    """One pair of axes and the style of its chart."""

    axes: Axes
    palette: Palette = PALETTE
    labels: Mapping[str, str] = field(default_factory=dict)
    """The names to show in place of others."""
    font_size: float = FONT_SIZE
    width: float = COLUMN
    height: float = 0
    is_sized: bool = False
    """Whether the chart must fit this width and height. Otherwise it chooses them."""
    margins: Margins = field(default_factory=Margins)
    """The room for labels. The page uses it, since a layout engine takes twice as long."""
    links: list[tuple[BboxBase, Link]] = field(default_factory=list)

    @property
    def line(self) -> float:
        """The height of a line of text."""
        return self.font_size * LINE_HEIGHT

    def font(self, scale: float = 1, colour: str = INK) -> dict[str, Any]:
        """Return the keywords that style a text."""
        return {"fontfamily": FONTS, "fontsize": scale * self.font_size, "color": colour}

    def name(self, name: str) -> str:
        """Return the name that the user wants in place of this one."""
        return self.labels.get(name, name)

    def ask_for(self, height: float, margins: Margins, width: float = 0) -> None:
        """State the size that suits the chart, margins included."""
        self.margins = margins
        if not self.is_sized:
            self.width, self.height = max(self.width, width), height

    def style_axes(self, xlabel: str = "", ylabel: str = "") -> None:
        """Name the axes, and give them thin lines and the panel's font."""
        axes = self.axes
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set(linewidth=0.5, color=MUTED)
        axes.tick_params(**self._ticks())
        axes.set_xlabel(literal(self.name(xlabel)), labelpad=2, **self.font())
        axes.set_ylabel(literal(self.name(ylabel)), labelpad=2, **self.font())

    def text(self, x: float, y: float, text: str, **style: Any) -> Text:
        """Write text that is centred on `y`, and takes no part in the layout unless asked to."""
        defaults = {"va": "center_baseline", "in_layout": False, **self.font()}
        return self.axes.text(x, y, literal(text), **defaults | style)

    def points_from(self, x: float, y: float) -> Transform:
        """Return coordinates in points, whose origin is at this share of the axes."""
        points = Affine2D().scale(1 / 72) + self.axes.figure.dpi_scale_trans
        return points + ScaledTranslation(x, y, BboxTransformTo(self.axes.bbox))

    def colour_bar(
        self,
        mappable: ScalarMappable,
        title: str,
        bounds: tuple[float, float, float, float],
        transform: Transform,
        orientation: str = "vertical",
        extend: str = "neither",
    ) -> None:
        """Draw a colour key as part of the axes, so that it follows them in every layout."""
        inset = self.axes.inset_axes(bounds, transform=transform)
        bar = self.axes.figure.colorbar(mappable, inset, orientation=orientation, extend=extend)
        bar.set_label(literal(self.name(title)), **self.font())
        bar.ax.tick_params(**self._ticks())
        bar.ax.spines["outline"].set_visible(False)

    def title(self, text: str) -> None:
        lines = wrap(text, 0.85 * self.width, 3, self.font_size + 1)
        style: dict[str, Any] = self.font() | {"fontsize": self.font_size + 1, "fontweight": "bold"}
        title = literal("\n".join(lines))
        if self.is_sized or not self.margins.left:
            self.axes.set_title(title, **style)
        else:
            # Beside long row names, the axes' centre is too near the edge.
            self.axes.figure.suptitle(title, **style)
        self.ask_for(self.height + (len(lines) + 1) * self.line, self.margins)

    def notice(self, message: str) -> None:
        """Write a message in place of a chart that has no data."""
        lines = wrap(message, 0.9 * self.width, 3, self.font_size)
        self.axes.set_axis_off()
        self.text(0.5, 0.5, "\n".join(lines), ha="center", transform=self.axes.transAxes)
        self.ask_for(6 * self.line, Margins())

    def _ticks(self) -> dict[str, Any]:
        lines = {"length": 2, "width": 0.5, "pad": 2, "color": MUTED}
        return {"labelsize": self.font_size, "labelfontfamily": FONTS, "labelcolor": INK, **lines}


type Chart = Callable[[Panel], None]


@contextmanager
def editable_text() -> Iterator[None]:
    """Change matplotlib's process-wide `rcParams`, its only means to save text as text."""
    with _saving, rc_context(_SAVE_SETTINGS):
        yield


class EditableFigure(Figure):
    """A figure that saves its text as text, and shows itself in a notebook."""

    def savefig(self, *args: Any, **options: Any) -> None:
        """Save the figure as matplotlib does, but with editable text in SVG and PDF."""
        with editable_text():
            super().savefig(*args, **{"dpi": 300, **options})

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue(), {"width": round(self.get_figwidth() * 144)}


def figure_of(
    chart: Chart,
    title: str = "",
    axes: Axes | None = None,
    inches: tuple[float, float] | None = None,
    **style: Any,
) -> Figure:
    """Draw a chart on a new figure, or on the given axes. `style` has fields of `Panel`."""
    is_sized = bool(axes or inches)
    axes = axes or EditableFigure(inches, facecolor=WHITE, layout="constrained").add_subplot()
    panel = Panel(axes, is_sized=is_sized, **style)
    if is_sized:
        panel.width, panel.height = room_of(axes)
    else:
        panel.width *= panel.font_size / FONT_SIZE
    chart(panel)
    if title:
        panel.title(title)
    figure = axes.get_figure(root=True)
    assert figure
    if not is_sized:
        figure.set_size_inches(panel.width / 72, panel.height / 72)
    return figure


def room_of(axes: Axes) -> tuple[float, float]:
    """Measure the part of the figure that belongs to the axes and their labels."""
    points, cell = 72 / axes.figure.dpi, axes.get_subplotspec()
    if cell is None:
        return axes.bbox.width * points, axes.bbox.height * points
    width, height = (side * points for side in axes.figure.bbox.size)
    while cell:
        grid = cell.get_gridspec()
        heights = np.asarray(grid.get_height_ratios())
        # A layout engine gives the names their width first, whatever the columns' ratios are.
        width *= len(cell.colspan) / grid.ncols
        height *= heights[cell.rowspan].sum() / heights.sum()
        # matplotlib has no public way from a nested grid to the cell that holds it.
        cell = getattr(grid, "_subplot_spec", None)
    return width, height
