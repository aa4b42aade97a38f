"""The tables of the page, which the browser sorts, filters and searches."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import pandas as pd

from annograph.core.results import Section
from annograph.report.cells import json_value
from annograph.report.contrasts import ContrastResults
from annograph.report.modules import ModuleRow
from annograph.report.results import (
    Row,
    by_direction,
    parse_list,
    problems_first,
    ranked_by_score,
    theme_representatives,
)

GLOSSARY = {
    "p_adjusted": "The fraction of gene permutations that give any module as significant as this "
    "one. It corrects for the whole search, but does not show that the conditions differ.",
    "p_labels": "The fraction of sample permutations or rotations in which any set differs as much "
    "as this one, or as the best set that describes this module. It tests that the conditions "
    "differ, and needs replicates.",
    "log10_p": "The logarithm of the p-value before any correction; more negative is stronger.",
    "q_value": "The false discovery rate at which a set is significant.",
    "hits": "The number of a set's genes in its leading edge, at the top of the ranking.",
    "theme": "Significant sets with largely the same hits, named after one of them.",
    "effect": "The mean log fold change of a set's genes. A gene that is expected to go down, such "
    "as a repressed target, counts with the opposite sign.",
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
_ACTIVITY = ("direction", "rank", "name", "size", "score", "effect", "p_labels", "genes")
_RUN_COLUMNS = ("contrast", "evidence", "prefix")
_NOT_SHOWN = {"experiment", "run_evidence", "classic", *_RUN_COLUMNS}
_MAPPING = ("experiment", "input_id", "status", "symbol", "matched_by", "candidates")
_MAX_RANK_ROWS, _MAX_ACTIVITY_ROWS, _MAX_MAPPING_ROWS = 72_000, 20_000, 120_000
"""The limits on rows in the whole page."""
_MAX_SET_GENES = 1_200_000
"""The limit on gene names in the whole page's sets. They make up most of a set's size."""
_ROW_OVERHEAD = 12
"""The size of a set's other cells, in gene names."""
_MIN_ROWS = 10


@dataclass(frozen=True)
class PageTables:
    """The tables for the page's script, and a note for each one that is truncated."""

    tables: dict[str, dict[str, Any]]
    truncation_notes: dict[str, str]


def page_tables(contrasts: Sequence[ContrastResults], mapping: pd.DataFrame) -> PageTables:
    """Make the tables. Each result row starts with its contrast's position and its run."""
    keep_sets, keep_ranks = _set_filter(contrasts), _rank_filter(contrasts)
    rows = {
        "modules": [
            [i, run.title, run.anchor_prefix, *_module_cells(module)]
            for i, results in enumerate(contrasts)
            for run in results.by_section["modules"]
            for module in run.modules
        ],
        "themes": _kept_rows(contrasts, "themes", keep_sets),
        "depth": _kept_rows(contrasts, "depth", keep_ranks),
    }
    tables = {
        name: {"columns": (*_RUN_COLUMNS, *_COLUMNS[name]), "rows": rows[name]} for name in rows
    }
    tables["mapping"] = _mapping(mapping)
    totals = {
        "themes": (sum(len(c.sets) for c in contrasts), "each theme's best set"),
        "depth": (sum(len(c.vertices) for c in contrasts), "the best ranks"),
        "mapping": (len(mapping), "problems"),
    }
    tables["activity"], total = _activity_table(contrasts)
    totals["activity"] = total, "the best ranks"
    for method in dict.fromkeys(m.name for results in contrasts for m in results.other_methods):
        tables[method], total = _plain_table(contrasts, method)
        totals[method] = total, "the first of each run"
    truncation_notes = {
        name: f"To keep the page small, its tables and search hold {kept:,} of all {total:,} "
        f"such rows, {first} first."
        for name, (total, first) in totals.items()
        if (kept := len(tables[name]["rows"])) < total
    }
    return PageTables(tables, truncation_notes)


def _activity_table(contrasts: Sequence[ContrastResults]) -> tuple[dict[str, Any], int]:
    """Make the table of activity scores, and count all its rows."""
    runs = [(i, run) for i, results in enumerate(contrasts) for run in results.activity]
    budget = max(_MAX_ACTIVITY_ROWS // max(2 * len(runs), 1), _MIN_ROWS)
    kept = [
        [
            i,
            run.title,
            run.anchor_prefix,
            *_cells(row | {"score": round(row["score"], 2)}, _ACTIVITY),
        ]
        for i, run in runs
        for rows in ranked_by_score(run.rows).values()
        for row in rows[:budget]
    ]
    total = sum(len(run.rows) for _, run in runs)
    return {"columns": (*_RUN_COLUMNS, *_ACTIVITY), "rows": kept}, total


def _plain_table(contrasts: Sequence[ContrastResults], method: str) -> tuple[dict[str, Any], int]:
    """Make the table of a method without a section of its own, and count all its rows."""
    runs = [(i, run) for i, results in enumerate(contrasts) for run in results.by_method[method]]
    rows = [row for _, run in runs for row in run.rows]
    columns = [name for name in next(iter(rows), ()) if name not in _NOT_SHOWN]
    budget = max(_MAX_RANK_ROWS // max(2 * len(runs), 1), _MIN_ROWS)
    kept = [
        [i, run.title, run.anchor_prefix, *_cells(row, columns)]
        for i, run in runs
        for direction_rows in by_direction(run.rows).values()
        for row in direction_rows[:budget]
    ]
    return {"columns": (*_RUN_COLUMNS, *columns), "rows": kept}, len(rows)


def _kept_rows(
    contrasts: Sequence[ContrastResults], section: Section, keep: Callable[[list[Row]], list[Row]]
) -> list[list[Any]]:
    return [
        [i, run.title, run.anchor_prefix, *_cells(row, _COLUMNS[section])]
        for i, results in enumerate(contrasts)
        for run in results.by_section[section]
        for row in keep(run.rows)
    ]


def _rank_filter(contrasts: Sequence[ContrastResults]) -> Callable[[list[Row]], list[Row]]:
    ranks = sorted(row["rank"] for results in contrasts for row in results.vertices)
    cutoff = max(ranks[_MAX_RANK_ROWS], _MIN_ROWS + 1) if len(ranks) > _MAX_RANK_ROWS else math.inf
    return lambda rows: [row for row in rows if row["rank"] < cutoff]


def _set_filter(contrasts: Sequence[ContrastResults]) -> Callable[[list[Row]], list[Row]]:
    """Make a filter for a run's sets. If they are too many, all directions get equal budgets."""
    runs = [run for results in contrasts for run in results.by_section["themes"]]
    fits = sum(_cost(row) for run in runs for row in run.rows) <= _MAX_SET_GENES
    budget = math.inf if fits else _MAX_SET_GENES / sum(len(by_direction(run.rows)) for run in runs)
    return lambda rows: [
        row
        for direction_rows in by_direction(rows).values()
        for row in _within_budget(direction_rows, budget)
    ]


def _cost(row: Row) -> int:
    return int(row["hits"]) + _ROW_OVERHEAD


def _within_budget(rows: list[Row], budget: float) -> list[Row]:
    """Keep the best sets that fit the budget, and one of each theme before any second."""
    representatives = {id(row) for row in theme_representatives(rows)}
    ordered = sorted(rows, key=lambda row: (id(row) not in representatives, row["log10_p"]))
    fitting = sum(spent <= budget for spent in accumulate(map(_cost, ordered)))
    return sorted(ordered[: max(fitting, _MIN_ROWS)], key=lambda row: row["log10_p"])


def _module_cells(module: ModuleRow) -> list[Any]:
    scores = json_value([module.p_adjusted, module.p_labels, round(module.log10_p, 1)])
    return [module.direction, module.number, module.label, len(module.genes), *scores, module.genes]


def _cells(row: Row, columns: Sequence[str]) -> list[Any]:
    return [_cell(row[name], name) for name in columns]


def _cell(cell: Any, column: str) -> Any:
    if column == "genes":
        return parse_list(cell)
    # Digits that the page never shows would not compress.
    digits = 7 if column == "score" else 4
    return json_value(float(f"{cell:.{digits}g}")) if isinstance(cell, float) else json_value(cell)


def _mapping(mapping: pd.DataFrame) -> dict[str, Any]:
    if mapping.empty:
        return {"columns": _MAPPING, "rows": []}
    kept = problems_first(mapping).head(_MAX_MAPPING_ROWS)[list(_MAPPING)].fillna("")
    return {"columns": _MAPPING, "rows": kept.to_numpy(object).tolist()}
