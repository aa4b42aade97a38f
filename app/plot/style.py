"""The options that all figures share."""

from collections.abc import Mapping

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, is_color_like, to_hex
from matplotlib.figure import Figure

from annograph.core.errors import InputError, unknown_name
from annograph.core.option_base import Options, option
from annograph.report.figures.colours import Palette
from annograph.report.figures.panel import FONT_SIZE, Chart, figure_of
from annograph.report.results import DIRECTIONS


class Style(Options):
    ax: object = option("The axes to draw on. By default, those of a new figure.", default=None)
    figsize: tuple[float, float] | None = option(
        "The new figure's width and height in inches. By default it is 85 mm wide.", default=None
    )
    cmap: object = option("A diverging colormap, or its name.", default=None)
    colors: object = option('A colour for each of "up", "down" and "abs".', default=None)
    labels: Mapping[str, str] | None = option(
        "What to write in place of a name, a heading or the title of an axis.", default=None
    )
    title: str | None = option("The title.", default=None)
    fontsize: float = option("The size of the text, in points.", default=FONT_SIZE, ge=1, le=72)


def draw(
    chart: Chart,
    ax: Axes | None,
    figsize: tuple[float, float] | None,
    cmap: str | Colormap | None,
    colors: Mapping[str, str] | None,
    labels: Mapping[str, str] | None,
    title: str | None,
    fontsize: float,
) -> Figure:
    style = Style(figsize=figsize, labels=labels, title=title, fontsize=fontsize)
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax needs one matplotlib Axes, not a {type(ax).__name__}.")
    if ax and figsize:
        raise InputError("ax has its size already. Give figsize to the figure that it is in.")
    if style.figsize and min(style.figsize) < 1:
        raise InputError(f"figsize is in inches, and {figsize} has no room for a figure.")
    return figure_of(
        chart,
        style.title or "",
        ax,
        style.figsize,
        palette=Palette(_colormap(cmap), _colours(colors or {})),
        labels=style.labels or {},
        font_size=style.fontsize,
    )


def _colormap(cmap: str | Colormap | None) -> Colormap | None:
    if cmap is None or isinstance(cmap, Colormap):
        return cmap
    if cmap not in list(matplotlib.colormaps):
        raise unknown_name("colormap", str(cmap), matplotlib.colormaps)
    return matplotlib.colormaps[cmap]


def _colours(colors: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(colors, Mapping):
        raise InputError('colors needs a dict, such as {"up": "red", "down": "blue"}.')
    for direction, colour in colors.items():
        if direction not in DIRECTIONS:
            raise unknown_name("direction", direction, DIRECTIONS)
        if not is_color_like(colour):
            raise InputError(f"matplotlib knows no colour {colour!r}.")
    return {direction: to_hex(colour) for direction, colour in colors.items()}
