"""Charts of all genes of one contrast: the volcano, and the running score of a set."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, TransformedBbox

from annograph.core.arrays import Floats, Integers
from annograph.core.monitor import warn
from annograph.core.order import best_first, cap_infinite
from annograph.core.ranking import Ranking
from annograph.core.results import LISTED, SIGNIFICANT
from annograph.core.text import listing, number
from annograph.report.contrasts import ContrastResults
from annograph.report.figures.colours import INK, MUTED, RULE
from annograph.report.figures.panel import Link, Margins, Panel
from annograph.report.figures.spacing import spread
from annograph.report.figures.text import clip, text_width

_CELLS = 300
"""Of the dots in one cell of a grid this fine, only one is drawn."""


class Genes(NamedTuple):
    """A contrast's values, with the names of its genes and of its quantities."""

    symbols: pd.Index[str]
    ranking: Ranking
    statistic: str
    measure: str

    @classmethod
    def of(cls, results: ContrastResults) -> Genes:
        own = results.measurements
        symbols = pd.Index(own.rows.genes["symbol"])
        return cls(symbols, own.ranking, results.statistic, results.measure)


class _Column(NamedTuple):
    """Where the names of some genes stand."""

    edge: float
    """The x at which they are aligned, as a share of the axes' width."""
    low: float
    high: float
    faces_points: bool = False
    """Whether the text runs from that edge towards the points."""


def _has_volcano(ranking: Ranking) -> bool:
    """Tell whether the genes have a fold change, and a measure of its certainty."""
    if ranking.effects is None or not np.isfinite(ranking.effects).any():
        return False
    return _has_padj(ranking) or not np.array_equal(ranking.effects, ranking.values, True)


def _has_padj(ranking: Ranking) -> bool:
    return ranking.padj is not None and not np.isnan(ranking.padj).all()


def volcano(panel: Panel, genes: Genes, top: int = 8, named: Collection[str] = ()) -> None:
    """Draw every gene, and name the `top` of each direction, or else those that are `named`.

    Without both a fold change and a measure of its certainty, the values are drawn by rank.
    """
    ranking, size = genes.ranking, panel.font_size
    if np.isnan(ranking.values).all():
        return panel.notice("No gene has a value.")
    if genes.statistic == LISTED:
        return panel.notice("An unranked list has no values to draw.")
    panel.ask_for(0.8 * panel.width, Margins(4.6 * size, size, size, 3 * panel.line))
    is_volcano = _has_volcano(ranking)
    x, y = _draw_volcano(panel, genes) if is_volcano else _draw_by_rank(panel, genes)
    drawn = np.isfinite(x + y)
    chosen = genes.symbols.isin(list(named)) if named else np.ones(len(x), bool)
    orders = [best_first(ranking, direction) for direction in ranking.directions("both")]
    labelled = np.concatenate([own[(drawn & chosen)[own]][: len(named) or top] for own in orders])
    points = np.column_stack([x, y])
    low, high = panel.axes.get_ylim()
    if is_volcano:
        sides = [
            (x[labelled] < 0, _Column(0.01, low, high, True)),
            (x[labelled] >= 0, _Column(0.99, low, high, True)),
        ]
    else:
        # The names stand beside the ends of the curve, clear of the curve itself.
        above, below = np.nanquantile(y, [0.82, 0.18]) + 0.03 * (high - low) * np.array([1, -1])
        sides = [
            (y[labelled] > 0, _Column(0.2, max(above, 0), high)),
            (y[labelled] <= 0, _Column(0.8, low, min(below, 0))),
        ]
    for own, column in sides:
        _name_genes(panel, genes, labelled[own], points[labelled[own]], column)
    written = {link.gene for _, link in panel.links}
    if unnamed := [symbol for symbol in named if symbol not in written]:
        warn(
            f"Not named in the figure: {listing(unnamed)}. They are unchanged, lack a fold change "
            "or an adjusted p-value, or need a taller figure."
        )
    return None


def _draw_volcano(panel: Panel, genes: Genes) -> tuple[Floats, Floats]:
    ranking, axes = genes.ranking, panel.axes
    assert ranking.effects is not None
    x = cap_infinite(ranking.effects)
    if ranking.padj is not None and _has_padj(ranking):
        with np.errstate(divide="ignore"):
            y, strong = cap_infinite(-np.log10(ranking.padj)), ranking.padj <= SIGNIFICANT
        panel.style_axes(genes.measure, "−log10 adjusted p")
        axes.axhline(-np.log10(SIGNIFICANT), color=MUTED, linewidth=0.4, linestyle="--")
    else:
        y, strong = cap_infinite(np.abs(ranking.values)), np.ones(len(x), bool)
        panel.style_axes(genes.measure, f"|{genes.statistic}|")
    reach = np.nanmax(np.abs(x)) or 1
    height = max(float(np.nan_to_num(y).max()), 1.5)
    cells = np.round(_CELLS * x / reach / 2) + 1j * np.round(_CELLS * y / height)
    for colour, own in (
        (RULE, ~strong),
        (panel.palette.shade("up", 0.65), strong & (x >= 0)),
        (panel.palette.shade("down", 0.65), strong & (x < 0)),
    ):
        rows = np.flatnonzero(own & np.isfinite(cells))
        rows = rows[np.unique(cells[rows], return_index=True)[1]]
        axes.scatter(x[rows], y[rows], 3, colour, linewidths=0, rasterized=True)
    axes.set(xlim=(-1.5 * reach, 1.5 * reach), ylim=(-0.02 * height, 1.05 * height))
    _few_ticks(panel)
    return x, y


def _draw_by_rank(panel: Panel, genes: Genes) -> tuple[Floats, Floats]:
    y, axes = cap_infinite(genes.ranking.values), panel.axes
    order = np.argsort(-y, kind="stable")[: np.count_nonzero(~np.isnan(y))]
    x = np.full(len(y), np.nan)
    x[order] = np.arange(1, len(order) + 1)
    panel.style_axes("rank", genes.statistic)
    axes.axhline(0, color=RULE, linewidth=0.5)
    for direction, own in (("up", order[y[order] >= 0]), ("down", order[y[order] < 0])):
        colour = panel.palette.shade(direction if genes.ranking.signed else "abs", 0.65)
        axes.plot(x[own], y[own], color=colour, linewidth=1.5)
    reach = 1.05 * np.abs(y[order]).max() or 1
    axes.set_ylim(-reach if y[order[-1]] < 0 else -0.02 * reach, reach)
    axes.margins(x=0.03)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    _few_ticks(panel)
    return x, y


def _few_ticks(panel: Panel) -> None:
    for axis in (panel.axes.xaxis, panel.axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _name_genes(
    panel: Panel, genes: Genes, rows: Integers, points: Floats, column: _Column
) -> None:
    """Write names in a column, as many as it has room for, each with a line to its point."""
    axes, size, margins = panel.axes, panel.font_size, panel.margins
    (x0, x1), (y0, y1) = axes.get_xlim(), axes.get_ylim()
    x_unit = (x1 - x0) / (panel.width - margins.left - margins.right)
    pitch = 1.05 * panel.line * (y1 - y0) / (panel.height - margins.top - margins.bottom)
    if not (room := min(len(rows), max(int((column.high - column.low) / pitch), 0))):
        return
    order = np.argsort(points[:room, 1], kind="stable")
    rows, points = rows[order], points[order]
    heights = spread(points[:, 1], np.full(room, pitch), column.low, column.high)
    start, sign, leaders = x0 + column.edge * (x1 - x0), 1 if column.edge < 0.5 else -1, []
    for row, point, y in zip(rows, points, heights, strict=True):
        symbol = genes.symbols[row]
        name = clip(panel.name(symbol), 9 * size, size)
        end = start + sign * (text_width(name, size) + 2) * x_unit
        panel.text(start, y, name, ha="left" if sign > 0 else "right")
        leaders.append([point, (end if column.faces_points else start - sign * x_unit, y)])
        box = TransformedBbox(Bbox([[start, y - pitch / 2], [end, y + pitch / 2]]), axes.transData)
        tip = f"{symbol}\n{genes.statistic}: {number(genes.ranking.values[row])}"
        panel.links.append((box, Link(tip, gene=symbol)))
    axes.add_collection(LineCollection(leaders, colors=MUTED, linewidths=0.3), autolim=False)
    axes.plot(*points.T, "o", ms=2.2, color=INK, mew=0, scalex=False, scaley=False)


def running_score(panel: Panel, genes: Genes, members: Collection[str]) -> None:
    """Draw the share of a set's genes down to each rank, less the share of the other genes."""
    values = genes.ranking.values
    order = np.argsort(-values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    hits = genes.symbols.isin(list(members))[order]
    if hits.all() or not hits.any():
        return panel.notice("The set has none of the ranked genes, or all of them.")
    # Tied genes enter together, so the order of the rows cannot change the curve.
    ends = np.flatnonzero(np.append(values[order][1:] != values[order][:-1], True))
    scores = (np.cumsum(hits) / hits.sum() - np.cumsum(~hits) / (~hits).sum())[ends]
    peak, axes = np.abs(scores).argmax(), panel.axes
    colour = panel.palette.shade("up" if scores[peak] > 0 else "down")
    size = panel.font_size
    panel.ask_for(0.62 * panel.width, Margins(5 * size, size, size, 3 * panel.line))
    panel.style_axes(f"rank by {genes.statistic}", "running score")
    axes.axhline(0, color=RULE, linewidth=0.5)
    axes.plot(np.append(0, ends + 1), np.append(0, scores), color=colour, linewidth=1.2)
    axes.vlines(ends[peak] + 1, 0, scores[peak], MUTED, "--", linewidth=0.5)
    ranks = (ends[np.searchsorted(ends, np.flatnonzero(hits))]) + 1
    rug: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "linewidth": 0.4}
    axes.vlines(ranks, 0, 0.08, INK, **rug)
    low, high = min(scores.min(), 0), max(scores.max(), 0)
    span = high - low or 1
    axes.set(xlim=(0, len(order)), ylim=(low - 0.17 * span, high + 0.05 * span))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    _few_ticks(panel)
    return None
