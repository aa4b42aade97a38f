"""Check the tables that the figures take, and pick a contrast's rows from them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats
from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import warn
from annograph.core.option_base import Options, option
from annograph.core.options import Direction
from annograph.core.ranking import Ranking
from annograph.core.results import CENTRALITY_COLUMNS, ENRICHMENT_COLUMNS, MODULE_COLUMNS
from annograph.core.tables import records
from annograph.core.text import listing
from annograph.report.contrast_groups import ContrastGroup, grouped
from annograph.report.contrasts import EFFECT, shown_statistic
from annograph.report.figures.genes import Genes
from annograph.report.results import Row

_COLUMNS = {
    "giga": ["direction", *(c.name for c in MODULE_COLUMNS if c.name != "other_names")],
    "iga": ["direction", *(c.name for c in ENRICHMENT_COLUMNS if c.name != "p_labels")],
    "ksd": ["direction", *(column.name for column in CENTRALITY_COLUMNS)],
    "dag": ["child", "child_name", "parent", "parent_name", "relation"],
    "compare": ["label", "genes"],
    "activity": ["direction", "name", "size", "score", "genes"],
    "consensus": ["name", "mean", "mean_against", "q_value"],
    "rankings": ["symbol", "value"],
}


class Tables(Options):
    giga: "pd.DataFrame" = option("Modules, as `Graph.giga` or `annograph.giga` gives them.")
    iga: "pd.DataFrame" = option("Sets, as `Graph.iga` or `annograph.iga` gives them.")
    measure: str = option("What the genes' values are, as the title of the axis or colour key.")


class Choice(Options):
    direction: Direction | None = option("The direction to draw.", default=None)
    contrast: str | None = option(
        'The contrast to draw, if the table holds several: "name", "experiment/name", or an '
        "experiment that has only one.",
        default=None,
    )
    top: int = option("How many of the best rows to draw.", default=1, ge=1)


def checked_top(top: int) -> int:
    return Choice(top=top).top


def require(table: pd.DataFrame, kind: str) -> None:
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"this figure needs the table of {kind}, not a {type(table).__name__}.")
    if missing := [name for name in _COLUMNS[kind] if name not in table]:
        raise InputError(
            f"this figure needs the table that {kind} gives, and this one lacks {listing(missing)}."
        )


def rows_of(
    table: pd.DataFrame, kind: str, contrast: str | None, direction: Direction | None = None
) -> list[Row]:
    """Return the rows of one contrast's first run."""
    require(table, kind)
    table = _of_contrast(table, Choice(direction=direction, contrast=contrast).contrast)
    if {"run_evidence", "classic"} <= set(table):
        # Findings may hold several runs of a contrast, each with its own module 1.
        table = table[table.groupby(["run_evidence", "classic"], sort=False).ngroup() == 0]
    return records(table if direction is None else table[table["direction"] == direction])


def _of_contrast(table: pd.DataFrame, contrast: str | None) -> pd.DataFrame:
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
    return table


def _one_of(names: Iterable[str], contrast: str | None) -> str:
    known = list(names)
    if contrast is None and len(known) > 1:
        raise InputError(
            f"the table holds several contrasts. Set contrast= to one of: {listing(known)}."
        )
    if contrast is not None and contrast not in known:
        raise unknown_name("contrast", contrast, known)
    return contrast or known[0]


def genes_of(ranking: pd.DataFrame | pd.Series[float], contrast: str | None) -> Genes:
    """Return one contrast's values, from the table of `rankings` or from a Series."""
    if isinstance(ranking, pd.Series):
        table = ranking.rename_axis("symbol").reset_index(name="value")
        return genes_of(table.assign(statistic=str(ranking.name or "value")), contrast)
    require(ranking, "rankings")
    table = _of_contrast(ranking, Choice(contrast=contrast).contrast)
    values, effects, padj = (
        _numbers(table[name]) if name in table else None for name in ("value", "effect", "padj")
    )
    assert values is not None
    statistic = shown_statistic(next(iter(records(table.head(1))), {}))
    own = Ranking(values, effects, padj, signed=bool((values < 0).any()))
    return Genes(pd.Index(table["symbol"].astype("str")), own, statistic, EFFECT)


def _numbers(column: pd.Series[float]) -> Floats:
    try:
        return np.asarray(column.to_numpy(float, na_value=np.nan))
    except TypeError, ValueError:
        raise InputError(f"this figure needs numbers in the column {column.name}.") from None


def known_genes(names: Sequence[str], symbols: pd.Index[str]) -> list[str]:
    """Leave out the names that are not among the symbols, and say so."""
    known = set(symbols)
    if lacking := [name for name in names if name not in known]:
        if len(lacking) == len(names):
            examples = listing(symbols[:3])
            raise InputError(
                f"the table lacks {listing(lacking)}. It has names such as {examples}."
            )
        warn(f"Not drawn, as they have no value: {listing(dict.fromkeys(lacking))}.")
    return [name for name in dict.fromkeys(names) if name in known]


def values_by_contrast(rankings: pd.DataFrame, genes: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """Tabulate these genes, or all, by contrast. Also return what the numbers are."""
    require(rankings, "rankings")
    if not {"experiment", "contrast", "gene_id"} <= set(rankings):
        raise InputError("this figure needs the whole table that rankings gives.")
    chosen = known_genes(genes, pd.Index(rankings["symbol"].unique()))
    columns = rankings["contrast"].astype(str)
    if rankings["experiment"].nunique() > 1:
        columns = rankings["experiment"].astype(str) + "/" + columns
    has_effects = "effect" in rankings and rankings["effect"].notna().groupby(columns).any().all()
    long = rankings.assign(column=columns)
    table = (long[long["symbol"].isin(chosen)] if chosen else long).pivot(
        index=["symbol", "gene_id"], columns="column", values="effect" if has_effects else "value"
    )
    table = table.droplevel("gene_id").reindex(columns=columns.unique())
    about = rankings.filter(["contrast", "statistic"]).drop_duplicates()
    statistics = {shown_statistic(row) for row in records(about)}
    measure = EFFECT if has_effects else statistics.pop() if len(statistics) == 1 else "value"
    return table.loc[chosen] if chosen else table, measure


def column_groups(
    table: pd.DataFrame, groups: Mapping[str, str] | pd.Series[str] | None
) -> list[ContrastGroup]:
    names = [str(name) for name in table.columns]
    if groups is None:
        return grouped(names)
    if not isinstance(groups, Mapping | pd.Series):
        raise InputError(
            "groups needs a group for each contrast's name, such as "
            f'graph.contrasts().set_index("contrast")["meta_{groups}"].'
        )
    given = pd.Series(groups)
    # With several experiments a column is named experiment/contrast, and `groups` may not be.
    known = given[given.groupby(level=0).transform("nunique") == 1].to_dict()
    values = [known.get(name, known.get(name.partition("/")[2])) for name in names]
    if names and all(value is None for value in values):
        raise InputError(f"groups has none of the contrasts, which are {listing(names, 3)}.")
    return grouped(names, ["" if pd.isna(value) else str(value) for value in values])
