"""Figures from result tables, as matplotlib objects. They need no database."""

from collections.abc import Iterable

import pandas as pd
from matplotlib.figure import Figure

from annograph.api.public import public
from annograph.core.errors import InputError, unknown_name
from annograph.core.option_base import Options, option
from annograph.core.options import Direction
from annograph.core.results import CENTRALITY_COLUMNS, ENRICHMENT_COLUMNS, MODULE_COLUMNS
from annograph.core.tables import records
from annograph.core.text import listing
from annograph.report.figures import charts, networks, ontology
from annograph.report.figures import heatmap as heatmaps
from annograph.report.figures.drawing import notice
from annograph.report.figures.mpl import figure
from annograph.report.results import Row, by_direction, modules_of

__all__ = ["dag", "depth", "heatmap", "module", "module_map", "overview", "themes"]

_COLUMNS = {
    "giga": ["direction", *(c.name for c in MODULE_COLUMNS if c.name != "other_names")],
    "iga": ["direction", *(c.name for c in ENRICHMENT_COLUMNS if c.name != "p_labels")],
    "ksd": ["direction", *(column.name for column in CENTRALITY_COLUMNS)],
    "dag": ["child", "child_name", "parent", "parent_name", "relation"],
    "compare": ["label", "genes"],
}


def __dir__() -> list[str]:
    """Offer only the plots when a notebook completes `ag.plot.`."""
    return __all__


class _Tables(Options):
    giga: "pd.DataFrame" = option("Modules, as `Graph.giga` or `annograph.giga` gives them.")
    iga: "pd.DataFrame" = option("Sets, as `Graph.iga` or `annograph.iga` gives them.")
    measure: str = option("What the genes' values are, as the title of the axis or colour key.")


class _Choice(Options):
    direction: Direction | None = option("The direction to draw.", default=None)
    contrast: str | None = option(
        'The contrast to draw, if the table holds several: "name", "experiment/name", or an '
        "experiment that has only one.",
        default=None,
    )
    top: int = option("How many of the best rows to draw.", default=1, ge=1)


@public(_Tables, _Choice)
def module(
    giga: pd.DataFrame | pd.Series,
    number: int | None = None,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    measure: str = "change",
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
    modules = modules_of(_rows(table, "giga", contrast, direction))
    if not modules:
        return figure(notice("No module was found."))
    chosen = next((found for found in modules if number in (None, found.number)), None)
    if chosen is None:
        numbers = listing(sorted({found.number for found in modules}), 30)
        raise InputError(f"there is no module {number!r}. Choose from: {numbers}.")
    return figure(networks.module_picture(chosen, measure), chosen.title)


@public(_Tables, _Choice)
def module_map(
    giga: pd.DataFrame, *, direction: Direction | None = None, contrast: str | None = None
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
    return figure(networks.module_map(modules_of(_rows(giga, "giga", contrast, direction))))


@public(_Tables, _Choice)
def overview(
    giga: pd.DataFrame, *, contrast: str | None = None, top: int = 7, measure: str = "change"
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
    return figure(
        charts.overview(modules_of(_rows(giga, "giga", contrast)), measure, _checked(top))
    )


@public(_Tables, _Choice)
def themes(iga: pd.DataFrame, *, contrast: str | None = None, top: int = 12) -> Figure:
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
    return figure(charts.themes(_rows(iga, "iga", contrast), _checked(top)))


@public(_Tables, _Choice)
def dag(
    iga: pd.DataFrame,
    parents: pd.DataFrame,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    top: int = 5,
) -> Figure:
    """Draw the ontology above the best themes of one direction, by default the first.

    Parameters
    ----------
    {options}
    parents
        The ontology's edges: `Findings.dag`, or any table with its columns.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> found = graph.findings("yeast_stress/diauxic_shift_1230min")
    >>> ag.plot.dag(found.iga, found.dag, direction="down").savefig("ontology.svg")
    """
    _require(parents, "dag")
    rows = next(iter(by_direction(_rows(iga, "iga", contrast, direction)).values()), [])
    drawing = ontology.dag(rows, ontology.TermHierarchy.from_table(parents), _checked(top))
    return figure(drawing or notice("No significant theme is a term of the ontology."))


@public(_Tables, _Choice)
def depth(ksd: pd.DataFrame, *, contrast: str | None = None, top: int = 10) -> Figure:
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
    >>> ag.plot.depth(depths).savefig("depth.svg")
    """
    return figure(charts.depth(_rows(ksd, "ksd", contrast), _checked(top)))


@public(_Tables, _Choice)
def heatmap(comparison: pd.DataFrame, *, top: int = 30) -> Figure:
    """Draw the activity scores of sets, modules or themes in each contrast.

    Parameters
    ----------
    comparison
        The result of `Graph.compare`.
    {options}

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> course = graph.compare("yeast_stress/diauxic_shift_*")
    >>> ag.plot.heatmap(course, top=20).savefig("course.svg")
    """
    _require(comparison, "compare")
    if list(comparison.columns[:2]) != _COLUMNS["compare"]:
        raise InputError("this figure needs the table that compare gives, which starts with label.")
    return figure(heatmaps.heatmap(comparison, _checked(top)))


def _checked(top: int) -> int:
    return _Choice(top=top).top


def _require(table: pd.DataFrame, kind: str) -> None:
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"this figure needs the table of {kind}, not a {type(table).__name__}.")
    if missing := [name for name in _COLUMNS[kind] if name not in table]:
        raise InputError(
            f"this figure needs the table that {kind} gives, and this one lacks {listing(missing)}."
        )


def _rows(
    table: pd.DataFrame, kind: str, contrast: str | None, direction: Direction | None = None
) -> list[Row]:
    _require(table, kind)
    contrast = _Choice(direction=direction, contrast=contrast).contrast
    if "contrast" in table and len(table):
        names = table["contrast"].astype(str)
        if "experiment" in table and contrast not in set(names.unique()):
            names = table["experiment"].astype(str) + "/" + names
            if (own := names[table["experiment"] == contrast]).nunique() == 1:
                contrast = own.iloc[0]
            if contrast is not None and "/" not in contrast:
                raise unknown_name("contrast", contrast, table["contrast"].astype(str).unique())
        table = table[names == _one_of(names.unique(), contrast)]
        if "experiment" in table and table["experiment"].nunique() > 1:
            raise InputError(f"several experiments have {contrast!r}. Name it as EXPERIMENT/NAME.")
    if {"run_evidence", "classic"} <= set(table):
        # Findings may hold several runs of a contrast, each with its own module 1.
        table = table[table.groupby(["run_evidence", "classic"], sort=False).ngroup() == 0]
    return records(table if direction is None else table[table["direction"] == direction])


def _one_of(names: Iterable[str], contrast: str | None) -> str:
    known = list(names)
    if contrast is None and len(known) > 1:
        raise InputError(
            f"the table holds several contrasts. Set contrast= to one of: {listing(known)}."
        )
    if contrast is not None and contrast not in known:
        raise unknown_name("contrast", contrast, known)
    return contrast or known[0]
