"""Figures of many contrasts."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure

from annograph.api.public import public
from annograph.core.errors import InputError
from annograph.core.option_base import Several, several
from annograph.core.tables import records
from annograph.plot.style import Style, draw
from annograph.plot.tables import (
    Choice,
    Tables,
    checked_top,
    column_groups,
    require,
    values_by_contrast,
)
from annograph.report.figures import charts, heatmaps


@public(Tables, Choice, Style)
def heatmap(
    comparison: pd.DataFrame,
    *,
    top: int = 30,
    groups: "Mapping[str, str] | pd.Series[str] | None" = None,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw the activity scores of sets, modules or themes in each contrast.

    Parameters
    ----------
    comparison
        The result of `Graph.compare`.
    groups
        For each contrast's name, the group that it is drawn in, such as its disease.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> course = graph.compare("yeast_stress/diauxic_shift_*")
    >>> ag.plot.heatmap(course, top=20).savefig("course.svg")
    """
    require(comparison, "compare")
    if list(comparison.columns[:2]) != ["label", "genes"]:
        raise InputError("this figure needs the table that compare gives, which starts with label.")
    chart = partial(
        heatmaps.activity_heatmap,
        comparison=comparison,
        groups=column_groups(comparison.iloc[:, 2:], groups),
        top=checked_top(top),
    )
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)


@public(Tables, Choice, Style)
def gene_heatmap(
    rankings: pd.DataFrame,
    genes: Several = None,
    *,
    top: int = 30,
    groups: "Mapping[str, str] | pd.Series[str] | None" = None,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw genes' log fold changes, or else their values, in each contrast.

    Parameters
    ----------
    rankings
        The result of `Graph.rankings`.
    genes
        The genes to draw, in this order. By default, the `top` ones that change most.
    groups
        For each contrast's name, the group that it is drawn in, such as its disease.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> course = graph.rankings("yeast_stress/diauxic_shift_*")
    >>> ag.plot.gene_heatmap(course, ["CIT1", "ICL1", "RPL3"]).savefig("genes.svg")
    """
    table, measure = values_by_contrast(rankings, several(genes))
    chart = partial(
        heatmaps.heatmap,
        table=table,
        groups=column_groups(table, groups),
        measure=measure,
        top=None if several(genes) else checked_top(top),
    )
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)


@public(Tables, Choice, Style)
def consensus(
    shared: pd.DataFrame,
    *,
    top: int = 10,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw the mean of the strongest sets or genes in a group, and in the group against it.

    Parameters
    ----------
    shared
        The result of `Graph.consensus`.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> shared = graph.consensus(where={"minutes": [20, 30]}, unit="condition")
    >>> ag.plot.consensus(shared, top=5).savefig("consensus.svg")
    """
    require(shared, "consensus")
    of_genes = "source" not in shared or not shared["source"].fillna("").astype(bool).any()
    chart = partial(
        charts.consensus, features=records(shared), top=checked_top(top), genes=of_genes
    )
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)
