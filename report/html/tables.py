"""The tables of the page, which the browser sorts, filters and searches."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import pandas as pd

from annograph.core.results import Section
from annograph.report.cells import plain
from annograph.report.results import (
    ContrastResults,
    Module,
    Row,
    by_direction,
    items,
    theme_leaders,
)

GLOSSARY = {
    "p_adjusted": "How often a ranking of shuffled genes gives any module as good as this one, so "
    "it allows for the whole search but does not show that the conditions differ.",
    "p_labels": "How often relabelled samples make any set differ as much as this one, or as the "
    "best that describes this module. It tests that the conditions differ, and needs replicates.",
    "log10_p": "The logarithm of the p-value before any correction; more negative is stronger.",
    "q_value": "The false discovery rate at which a set is significant.",
    "hits": "The genes of a set that lie at the top of the ranking.",
    "theme": "Significant sets with largely the same hits, named after one of them.",
    "z": "How many standard deviations deeper a function lies among the top genes than among "
    "random ones. With thousands of functions, the best reach about 4 by chance.",
    "annotation_rank": "The rank that annotation alone would give, if every gene had changed "
    "equally; a much better rank than this one is due to your data.",
}
_COLUMNS = {
    "modules": (
        "direction",
        "module",
        "label",
        "size",
        "p_adjusted",
        "p_labels",
        "log10_p",
        "genes",
    ),
    "themes": (
        "direction",
        "name",
        "id",
        "theme",
        "hits",
        "size",
        "q_value",
        "p_labels",
        "log10_p",
        "genes",
    ),
    "depth": (
        "direction",
        "kind",
        "name",
        "input_id",
        "rank",
        "z",
        "annotation_rank",
        "score",
        "degree",
    ),
}
_PLACE = ("contrast", "evidence", "prefix")
_NOT_SHOWN = {"experiment", "run_evidence", "classic", *_PLACE}
_MAPPING = ("experiment", "input_id", "status", "symbol", "matched_by", "candidates")
_MOST_RANKS, _MOST_MAPPING = 72_000, 120_000
"""Rows in the whole page."""
_MOST_IGA = 1_200_000
"""Gene names in the whole page's sets, since they are most of what a set costs."""
_NAMES_A_ROW = 12
_FEWEST_ROWS = 10


@dataclass(frozen=True)
class Sheets:
    """The rows for the script, and what had to be left out."""

    tables: dict[str, dict[str, Any]]
    caps: dict[str, str]


def sheets(contrasts: Sequence[ContrastResults], mapping: pd.DataFrame) -> Sheets:
    """Result rows start with the position of their contrast, and with their run."""
    iga, ksd = _kept_sets(contrasts), _kept_ranks(contrasts)
    rows = {
        "modules": [
            [i, run.title, run.anchor_prefix, *_module_cells(module)]
            for i, results in enumerate(contrasts)
            for run in results.by_section["modules"]
            for module in run.modules
        ],
        "themes": _kept_rows(contrasts, "themes", iga),
        "depth": _kept_rows(contrasts, "depth", ksd),
    }
    tables = {name: {"columns": (*_PLACE, *_COLUMNS[name]), "rows": rows[name]} for name in rows}
    tables["mapping"] = _mapping(mapping)
    totals = {
        "themes": (sum(len(c.sets) for c in contrasts), "each theme's best set"),
        "depth": (sum(len(c.vertices) for c in contrasts), "the best ranks"),
        "mapping": (len(mapping), "problems"),
    }
    for method in dict.fromkeys(m.name for results in contrasts for m in results.other_methods):
        tables[method], total = _plain_table(contrasts, method)
        totals[method] = total, "the first of each run"
    caps = {
        name: f"To keep the page small, its tables and search hold {held:,} of all {total:,} "
        f"such rows, {first} first."
        for name, (total, first) in totals.items()
        if (held := len(tables[name]["rows"])) < total
    }
    return Sheets(tables, caps)


def _plain_table(contrasts: Sequence[ContrastResults], method: str) -> tuple[dict[str, Any], int]:
    """Make the table of a method without a section of its own, and count all its rows."""
    runs = [(i, run) for i, results in enumerate(contrasts) for run in results.by_method[method]]
    rows = [row for _, run in runs for row in run.rows]
    columns = [name for name in next(iter(rows), ()) if name not in _NOT_SHOWN]
    share = max(_MOST_RANKS // max(2 * len(runs), 1), _FEWEST_ROWS)
    kept = [
        [i, run.title, run.anchor_prefix, *_cells(row, columns)]
        for i, run in runs
        for side in by_direction(run.rows).values()
        for row in side[:share]
    ]
    return {"columns": (*_PLACE, *columns), "rows": kept}, len(rows)


def _kept_rows(
    contrasts: Sequence[ContrastResults], section: Section, keep: Callable[[list[Row]], list[Row]]
) -> list[list[Any]]:
    return [
        [i, run.title, run.anchor_prefix, *_cells(row, _COLUMNS[section])]
        for i, results in enumerate(contrasts)
        for run in results.by_section[section]
        for row in keep(run.rows)
    ]


def _kept_ranks(contrasts: Sequence[ContrastResults]) -> Callable[[list[Row]], list[Row]]:
    ranks = sorted(row["rank"] for results in contrasts for row in results.vertices)
    cut = max(ranks[_MOST_RANKS], _FEWEST_ROWS + 1) if len(ranks) > _MOST_RANKS else math.inf
    return lambda rows: [row for row in rows if row["rank"] < cut]


def _kept_sets(contrasts: Sequence[ContrastResults]) -> Callable[[list[Row]], list[Row]]:
    """If the sets are too many, each run and direction gets an equal share of the page."""
    runs = [run for results in contrasts for run in results.by_section["themes"]]
    fits = sum(_cost(row) for run in runs for row in run.rows) <= _MOST_IGA
    share = math.inf if fits else _MOST_IGA / sum(len(by_direction(run.rows)) for run in runs)
    return lambda rows: [row for side in by_direction(rows).values() for row in _best(side, share)]


def _cost(row: Row) -> int:
    return int(row["hits"]) + _NAMES_A_ROW


def _best(rows: list[Row], share: float) -> list[Row]:
    """Each theme keeps its best row before any gets a second."""
    leaders = {id(row) for row in theme_leaders(rows)}
    ordered = sorted(rows, key=lambda row: (id(row) not in leaders, row["log10_p"]))
    most = sum(spent <= share for spent in accumulate(map(_cost, ordered)))
    return sorted(ordered[: max(most, _FEWEST_ROWS)], key=lambda row: row["log10_p"])


def _module_cells(module: Module) -> list[Any]:
    scores = plain([module.p_adjusted, module.p_labels, round(module.log10_p, 1)])
    return [module.direction, module.number, module.label, len(module.genes), *scores, module.genes]


def _cells(row: Row, columns: Sequence[str]) -> list[Any]:
    return [_cell(row[name], name) for name in columns]


def _cell(cell: Any, column: str) -> Any:
    if column == "genes":
        return items(cell)
    # Digits that the page never shows would not compress.
    digits = 7 if column == "score" else 4
    return plain(float(f"{cell:.{digits}g}")) if isinstance(cell, float) else plain(cell)


def _mapping(mapping: pd.DataFrame) -> dict[str, Any]:
    if mapping.empty:
        return {"columns": _MAPPING, "rows": []}
    ordered = mapping.sort_values("status", key=lambda status: status == "mapped", kind="stable")
    kept = ordered.head(_MOST_MAPPING)[list(_MAPPING)].fillna("")
    return {"columns": _MAPPING, "rows": kept.to_numpy(object).tolist()}
