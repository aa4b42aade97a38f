"""Figures of the results of one contrast."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure

from annograph.api.public import public
from annograph.core.errors import InputError
from annograph.core.options import Direction
from annograph.core.text import listing
from annograph.plot.style import Style, draw
from annograph.plot.tables import Choice, Tables, checked_top, require, rows_of
from annograph.report.figures import charts, pictures
from annograph.report.figures.ontology import TermHierarchy
from annograph.report.modules import modules_of
from annograph.report.results import by_direction


@public(Tables, Choice, Style)
def module(
    giga: pd.DataFrame | pd.Series,
    number: int | None = None,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    measure: str = "change",
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw one module: its genes shaded by their change, and its evidence as white boxes.

    Parameters
    ----------
    giga
        A table of modules, or one row of it.
    number
        The value of ``module`` in that table. By default, the first module is drawn.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> modules = graph.findings("yeast_stress/diauxic_shift_1230min").giga
    >>> ag.plot.module(modules, 1, direction="up").savefig("module.svg")
    """
    table = giga.to_frame().T if isinstance(giga, pd.Series) else giga
    modules = modules_of(rows_of(table, "giga", contrast, direction))
    chosen = next((found for found in modules if number in (None, found.number)), None)
    if modules and chosen is None:
        numbers = listing(sorted({found.number for found in modules}), 30)
        raise InputError(f"there is no module {number!r}. Choose from: {numbers}.")
    if chosen and title is None:
        title = chosen.title.replace(chosen.label, (labels or {}).get(chosen.label, chosen.label))
    chart = partial(pictures.module, found=chosen, measure=measure)
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)


@public(Tables, Choice, Style)
def module_map(
    giga: pd.DataFrame,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw how the modules connect through the evidence that they share.

    Parameters
    ----------
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> modules = graph.findings("yeast_stress/diauxic_shift_1230min").giga
    >>> ag.plot.module_map(modules, direction="up").savefig("map.svg")
    """
    modules = modules_of(rows_of(giga, "giga", contrast, direction))
    chart = partial(pictures.module_map, modules=modules)
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)


@public(Tables, Choice, Style)
def overview(
    giga: pd.DataFrame,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    top: int = 7,
    measure: str = "change",
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw the best modules of each direction, with a dot at the change of each gene.

    Parameters
    ----------
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> modules = graph.findings("yeast_stress/diauxic_shift_1230min").giga
    >>> ag.plot.overview(modules, measure="log2 ratio").savefig("overview.svg")
    """
    modules = modules_of(rows_of(giga, "giga", contrast, direction))
    chart = partial(charts.overview, modules=modules, measure=measure, top=checked_top(top))
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)


@public(Tables, Choice, Style)
def themes(
    iga: pd.DataFrame,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    top: int = 12,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw a dot plot of the best themes of each direction.

    Parameters
    ----------
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> sets = graph.findings("yeast_stress/diauxic_shift_1230min").iga
    >>> ag.plot.themes(sets, top=5).savefig("themes.svg")
    """
    sets = rows_of(iga, "iga", contrast, direction)
    chart = partial(charts.themes, rows=sets, top=checked_top(top))
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)


@public(Tables, Choice, Style)
def dag(
    iga: pd.DataFrame,
    parents: pd.DataFrame,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    top: int = 5,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw the ontology above the best themes of one direction, by default the first.

    Parameters
    ----------
    iga
        Sets, as `Graph.iga` or `annograph.iga` gives them.
    parents
        The ontology's edges: `Findings.dag`, or any table with its columns.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> found = graph.findings("yeast_stress/diauxic_shift_1230min")
    >>> ag.plot.dag(found.iga, found.dag, direction="down").savefig("ontology.svg")
    """
    require(parents, "dag")
    sets = next(iter(by_direction(rows_of(iga, "iga", contrast, direction)).values()), [])
    terms = TermHierarchy.from_table(parents)
    chart = partial(pictures.dag, sets=sets, terms=terms, top=checked_top(top))
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)


@public(Tables, Choice, Style)
def activity(
    scores: pd.DataFrame,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    top: int = 10,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw a bar for each of the top regulators or other sets, above its leading genes.

    Parameters
    ----------
    scores
        The result of `Graph.activity` or `annograph.activity`.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> scores = graph.activity("yeast_stress/diauxic_shift_1230min")
    >>> ag.plot.activity(scores, top=5).savefig("activity.svg")
    """
    sets = rows_of(scores, "activity", contrast, direction)
    chart = partial(charts.activity, rows=sets, top=checked_top(top))
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)


@public(Tables, Choice, Style)
def depth(
    ksd: pd.DataFrame,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    top: int = 10,
    ax: Axes | None = None,
    figsize: tuple[float, float] | None = None,
    cmap: str | Colormap | None = None,
    colors: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    title: str | None = None,
    fontsize: float = Style.fontsize,
) -> Figure:
    """Draw the first genes and functions of each direction, beside their ``annotation_rank``.

    Parameters
    ----------
    ksd
        The result of KSD or PageRank.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> depths = graph.findings("yeast_stress/diauxic_shift_1230min").ksd
    >>> ag.plot.depth(depths, direction="up").savefig("depth.svg")
    """
    vertices = rows_of(ksd, "ksd", contrast, direction)
    chart = partial(charts.depth, rows=vertices, top=checked_top(top))
    return draw(chart, ax, figsize, cmap, colors, labels, title, fontsize)
