"""Figures from result tables, as matplotlib objects: `ag.plot.module(modules).savefig("a.svg")`.

Where a table holds several contrasts, `contrast` names one, as "name" or "experiment/name".
"""

from collections.abc import Iterable

import pandas as pd
from matplotlib.figure import Figure

from annograph.core.choices import Direction
from annograph.core.errors import InputError, listing, unknown_name
from annograph.core.results import CENTRALITY_COLUMNS, GIGA_COLUMNS, IGA_COLUMNS
from annograph.report.figures import charts as rankings
from annograph.report.figures import heatmap as heatmaps
from annograph.report.figures import networks, ontology
from annograph.report.figures.drawing import notice
from annograph.report.figures.mpl import figure
from annograph.report.results import Row, by_direction, modules_of, records

__all__ = ["dag", "depth", "heatmap", "module", "module_map", "overview", "themes"]

_COLUMNS = {
    "giga": ["direction", *(name for name in GIGA_COLUMNS if name != "other_names")],
    "iga": ["direction", *(name for name in IGA_COLUMNS if name != "p_labels")],
    "ksd": ["direction", *CENTRALITY_COLUMNS],
    "dag": ["child", "child_name", "parent", "parent_name", "relation"],
    "compare": ["label", "genes"],
}


def module(
    giga: "pd.DataFrame | pd.Series",
    number: int | None = None,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    measure: str = "change",
) -> Figure:
    """One module: its genes shaded by their change, and its evidence as white boxes.

    Give one row of a `giga` table, or the table and a module's number; the default is the first.
    `measure` is the title of the colour key.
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


def module_map(
    giga: pd.DataFrame, *, direction: Direction | None = None, contrast: str | None = None
) -> Figure:
    """How the modules connect through the evidence that they share."""
    return figure(networks.module_map(modules_of(_rows(giga, "giga", contrast, direction))))


def overview(
    giga: pd.DataFrame, *, contrast: str | None = None, top: int = 7, measure: str = "change"
) -> Figure:
    """The `top` modules of each direction, with a dot at the change of each gene."""
    return figure(rankings.overview(modules_of(_rows(giga, "giga", contrast)), measure, top))


def themes(iga: pd.DataFrame, *, contrast: str | None = None, top: int = 12) -> Figure:
    """A dot plot of the `top` themes of each direction."""
    return figure(rankings.themes(_rows(iga, "iga", contrast), top))


def dag(
    iga: pd.DataFrame,
    parents: pd.DataFrame,
    *,
    direction: Direction | None = None,
    contrast: str | None = None,
    top: int = 5,
) -> Figure:
    """The ontology above the `top` themes of one direction, by default the first.

    `parents` is `graph.findings(...).dag`, or any table with its columns.
    """
    _require(parents, "dag")
    rows = next(iter(by_direction(_rows(iga, "iga", contrast, direction)).values()), [])
    drawing = ontology.dag(rows, ontology.Ontology.from_table(parents), top)
    return figure(drawing or notice("No significant theme is a term of the ontology."))


def depth(ksd: pd.DataFrame, *, contrast: str | None = None, top: int = 10) -> Figure:
    """The `top` genes and functions of `ksd` or `pagerank`, beside their `annotation_rank`."""
    return figure(rankings.depth(_rows(ksd, "ksd", contrast), top))


def heatmap(comparison: pd.DataFrame, *, top: int = 30) -> Figure:
    """The `top` rows of a `compare` table."""
    _require(comparison, "compare")
    return figure(heatmaps.heatmap(comparison, top))


def _require(table: pd.DataFrame, kind: str) -> None:
    if missing := [name for name in _COLUMNS[kind] if name not in table]:
        raise InputError(
            f"this figure needs the table that {kind} gives, and this one lacks {listing(missing)}."
        )


def _rows(
    table: pd.DataFrame, kind: str, contrast: str | None, direction: str | None = None
) -> list[Row]:
    _require(table, kind)
    if "contrast" in table and len(table):
        names = table["contrast"].astype(str)
        if "experiment" in table and contrast not in set(names.unique()):
            names = table["experiment"].astype(str) + "/" + names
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
