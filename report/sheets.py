"""The tables of the page, which the browser sorts, filters and searches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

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
    "p_labels": "How often shuffled sample labels give any evidence as strong as this module's "
    "best, which is the stricter test that the conditions differ, and needs replicates.",
    "log10_p": "The logarithm of the p-value before any correction; more negative is stronger.",
    "q_value": "The false discovery rate at which a set is significant.",
    "hits": "The genes of a set that lie at the top of the ranking.",
    "theme": "Significant sets with largely the same hits, named after the best of them.",
    "annotation_rank": "The rank that annotation alone would give, if every gene had changed "
    "equally; a much better rank than this one is due to your data.",
}
_COLUMNS = {
    "giga": ("direction", "module", "label", "size", "p_adjusted", "p_labels", "log10_p", "genes"),
    "iga": ("direction", "name", "id", "theme", "hits", "size", "q_value", "log10_p", "genes"),
    "ksd": ("direction", "kind", "name", "input_id", "rank", "annotation_rank", "score", "degree"),
}
_MAPPING = ("experiment", "input_id", "status", "symbol", "matched_by", "candidates")
_MOST_IGA, _MOST_KSD, _MOST_MAPPING = 50_000, 72_000, 120_000
"""Rows in the whole page. Each contrast gets an equal share."""


@dataclass(frozen=True)
class Sheets:
    """The rows for the script, and what had to be left out."""

    tables: dict[str, dict[str, Any]]
    caps: dict[str, str]


def sheets(contrasts: Sequence[ContrastResults], mapping: pd.DataFrame) -> Sheets:
    """Result rows start with the position of their contrast."""
    rows: dict[str, list[list[Any]]] = {name: [] for name in _COLUMNS}
    caps = {}
    most_iga = max(_MOST_IGA // (2 * len(contrasts) or 1), 20)
    most_ksd = max(_MOST_KSD // (4 * len(contrasts) or 1), 10)
    if sum(len(results.iga) for results in contrasts) <= _MOST_IGA:
        most_iga = _MOST_IGA
    for index, results in enumerate(contrasts):
        rows["giga"] += [[index, *_module_cells(module)] for module in results.modules]
        iga = [row for side in by_direction(results.iga).values() for row in _best(side, most_iga)]
        rows["iga"] += [[index, *_cells(row, "iga")] for row in iga]
        ksd = [row for row in results.ksd if row["rank"] <= most_ksd]
        rows["ksd"] += [[index, *_cells(row, "ksd")] for row in ksd]
        if len(iga) < len(results.iga):
            caps["iga"] = f"To keep the page small, it holds {most_iga:,} sets a direction."
        if len(ksd) < len(results.ksd):
            caps["ksd"] = f"To keep the page small, it holds the first {most_ksd:,} ranks."
    tables = {name: {"columns": ("contrast", *_COLUMNS[name]), "rows": rows[name]} for name in rows}
    if len(mapping) > _MOST_MAPPING:
        caps["mapping"] = (
            f"To keep the page small, it holds {_MOST_MAPPING:,} rows, problems first."
        )
    return Sheets(tables | {"mapping": _mapping(mapping)}, caps)


def _best(rows: list[Row], most: int) -> list[Row]:
    """Each theme keeps its best row before any gets a second."""
    leaders = {id(row) for row in theme_leaders(rows)}
    kept = sorted(rows, key=lambda row: (id(row) not in leaders, row["log10_p"]))[:most]
    return sorted(kept, key=lambda row: row["log10_p"])


def _module_cells(module: Module) -> list[Any]:
    scores = plain([module.p_adjusted, module.p_labels, round(module.log10_p, 1)])
    return [module.direction, module.number, module.label, len(module.genes), *scores, module.genes]


def _cells(row: Row, table: str) -> list[Any]:
    return [_cell(row[name], name) for name in _COLUMNS[table]]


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
