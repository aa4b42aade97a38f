"""Heatmaps with a row for each set or gene, and a column for each contrast."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, Locator

from annograph.core.arrays import Floats
from annograph.report.contrast_groups import ContrastGroup
from annograph.report.figures.colours import INK, RULE
from annograph.report.figures.panel import Margins, Panel
from annograph.report.figures.rows import NAME_SHARE, FittedNames
from annograph.report.figures.text import LINE_HEIGHT, clip, literal, text_width, wrap

LEAST_SCORE = 5
"""The scale of activity scores reaches at least this, so that noise stays pale."""


class Heatmap(NamedTuple):
    """What a heatmap shows, in a file and on the page."""

    labels: list[str]
    values: Floats
    limit: float
    """The magnitude at which the colours end."""
    rows: list[int]
    """The position of each row in the table that it came from."""

    @classmethod
    def of(cls, table: pd.DataFrame, least: float = 0, top: int | None = None) -> Heatmap:
        """Take the rows with the largest sum of squares, first. The index has their labels."""
        values = table.to_numpy(float)
        strengths = np.square(np.nan_to_num(values, posinf=1e9, neginf=-1e9)).sum(axis=1)
        rows = np.argsort(-strengths, kind="stable")[:top]
        finite = np.abs(values[rows[:30]])
        finite = finite[np.isfinite(finite)]
        limit = max(np.quantile(finite, 0.95) if finite.size else 0, least) or 1
        labels = [str(label) for label in table.index[rows]]
        return cls(labels, values[rows], float(f"{limit:.2g}"), rows.tolist())


class _FittingColumns(Locator):
    """A tick for every column, or at even steps if the names would overlap."""

    def __init__(self, axes: Axes, columns: int, size: float) -> None:
        self._axes, self._columns, self._size = axes, columns, size

    def __call__(self) -> Sequence[float]:
        pitch = self._axes.bbox.width * 72 / self._axes.figure.dpi / self._columns
        return range(0, self._columns, max(math.ceil(0.9 * self._size / pitch), 1))


def activity_heatmap(
    panel: Panel, comparison: pd.DataFrame, groups: Sequence[ContrastGroup], top: int = 30
) -> None:
    """Draw the table that `compare` gives."""
    scores = comparison.set_index("label").drop(columns="genes")
    heatmap(panel, scores, groups, "activity score", top, LEAST_SCORE)


def heatmap(
    panel: Panel,
    table: pd.DataFrame,
    groups: Sequence[ContrastGroup],
    measure: str,
    top: int | None = 30,
    least: float = 0,
) -> None:
    """Draw the `top` rows of a table, those that are mostly up first, or else all in order."""
    if table.empty:
        return panel.notice("Nothing was found to compare.")
    size, axes = panel.font_size, panel.axes
    columns = [column for group in groups for column in group.columns]
    names = [clip(panel.name(n), 22 * size, size) for group in groups for n in group.full_names]
    bottom = max(text_width(name, size) for name in names) + panel.line
    if top and panel.is_sized:
        top = max(min(top, int((panel.height - bottom) / panel.line) - 2), 1)
    shown = Heatmap.of(table, least, top)
    order = np.argsort(np.nan_to_num(shown.values).sum(axis=1) < 0, kind="stable")
    order = order if top else np.argsort(shown.rows)
    labels = [panel.name(shown.labels[row]) for row in order]
    values = np.clip(shown.values[order][:, columns], -1e9, 1e9)
    # A heatmap that chooses its own width grows for its columns, and not for its rows' names.
    name_room, right = NAME_SHARE * panel.width, 7 * size
    left = min(max(text_width(label, size) for label in labels) + 8, name_room)
    lines = max(len(wrap(label, left - 6, 2, size)) for label in labels)
    crowded = panel.is_sized and (panel.width - left - right) / len(columns) < 0.9 * size
    notes = [f"the strongest {len(labels)} of {len(table):,} rows"] * (len(labels) < len(table))
    notes += ["grey: not measured"] * bool(np.isnan(values).any())
    notes += ["not every column is named"] * bool(crowded)
    bottom += len(notes) * panel.line
    height = max(len(labels) * (lines * LINE_HEIGHT + 0.15), 10) * size + bottom
    width = left + right + len(columns) * 1.25 * size
    panel.ask_for(height, Margins(left, right, 2, bottom), width)
    mesh = axes.pcolormesh(
        np.arange(len(columns) + 1) - 0.5,
        np.arange(len(labels) + 1) - 0.5,
        np.ma.masked_invalid(values),
        cmap=panel.palette.cmap.with_extremes(bad=RULE),
        vmin=-shown.limit,
        vmax=shown.limit,
        shading="flat",
    )
    panel.style_axes("\n".join(notes))
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(labels) - 0.5, -0.5))
    axes.set_yticks(range(len(labels)))
    fitted = {float(row): (label, lines) for row, label in enumerate(labels)}
    axes.yaxis.set_major_formatter(FittedNames(axes, fitted, size, name_room / panel.width))
    axes.xaxis.set_major_locator(_FittingColumns(axes, len(columns), size))
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda x, _: literal(names[round(x) % len(names)]))
    )
    axes.tick_params("x", labelrotation=90)
    for end in list(accumulate(len(group.columns) for group in groups))[:-1]:
        axes.axvline(end - 0.5, color=INK, linewidth=0.5)
    length = min(10 * size, 0.8 * max(panel.height - bottom, size))
    bounds = (size, -length / 2, 0.7 * size, length)
    extend = "both" if (np.abs(values) > shown.limit).any() else "neither"
    panel.colour_bar(mesh, measure, bounds, panel.points_from(1, 0.5), extend=extend)
    return None
