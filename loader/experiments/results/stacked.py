"""Tables in long format, where a column such as Seurat's `cluster` names each row's contrast."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.core.arrays import Integers
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.loader.tables.grid import check_table_size
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import normalise_name

_CONTRAST_COLUMN = re.compile(r"(contrast|comparison)s?(name|id|label)?")
_GROUPING_COLUMN = re.compile(
    r"(cluster|group|celltype|condition|treatment|timepoint|time|tissue|coef)(name|id|label)?"
    r"|ident|leiden|louvain|seuratclusters?"
)


class Stack(NamedTuple):
    """A stacked table rearranged so that each gene is one row."""

    identifiers: pd.DataFrame
    rows: dict[tuple[str, ...], Integers]
    """For each contrast, the table's row for each gene, or -1."""


def likely_split_columns(table: Table) -> list[str]:
    """Return the columns whose names suggest that they name each row's contrast."""
    words = {column: normalise_name(column) for column in table.columns[:100]}
    named = [
        c
        for c, word in words.items()
        if _CONTRAST_COLUMN.fullmatch(word) or _GROUPING_COLUMN.fullmatch(word)
    ]
    texts = {column: table.text(column) for column in named if table.is_numeric(column)}
    measured = [
        c
        for c, text in texts.items()
        if not _has_few_levels(text) or text.str.startswith("-").any()
    ]
    return [column for column in named if column not in measured]


def find_split_columns(
    table: Table, identifiers: pd.DataFrame, split_by: str | None, *, markers: bool
) -> list[str]:
    """Return the columns that name each row's contrast: within their levels, genes are unique."""
    named = (identifiers != "").any(axis=1).to_numpy()
    genes = identifiers.groupby(list(identifiers), sort=False).ngroup().to_numpy()

    def repeats(columns: list[str]) -> int:
        keys = pd.DataFrame(dict(enumerate([genes, *map(table.text, columns)])))
        return int(keys[named].duplicated().sum())

    splits = [table.require(split_by)] if split_by else []
    left = repeats(splits)
    for column in likely_split_columns(table):
        if column not in splits and column not in identifiers:
            remaining = repeats([*splits, column])
            certain = not splits and (markers or _CONTRAST_COLUMN.fullmatch(normalise_name(column)))
            if certain or left - remaining > 0.1 * len(table):
                splits, left = [*splits, column], remaining
    if left > 0.3 * len(table):
        for column in table.columns[:30]:
            if _has_few_levels(table.text(column)) and repeats([*splits, column]) <= left / 20:
                raise InputError(
                    f"{table.name} has each gene once for each value of {column}, so it seems to "
                    f"hold several contrasts. Give {parameter(split_by=column)}, or remove that "
                    "column."
                )
    return splits


def unstack(table: Table, identifiers: pd.DataFrame, splits: list[str]) -> Stack:
    """Convert a long table to one row a gene. A gene repeated within a contrast keeps each row."""
    levels = pd.DataFrame({column: table.text(column) for column in splits})
    for column in splits:
        if (empty := (levels[column] == "").to_numpy()).any():
            problem = (
                "is empty, so the row belongs to no contrast. Fill in every row of that column."
            )
            raise table.cell_error(column, int(np.argmax(empty)), problem)
    contrasts = levels.groupby(splits, sort=False).ngroup().to_numpy()
    genes = identifiers.groupby(list(identifiers), sort=False).ngroup().to_numpy()
    repeat = pd.Series(genes).groupby([contrasts, genes], sort=False).cumcount().to_numpy()
    positions, unique_rows = pd.factorize(genes + repeat * len(genes))
    check_table_size(table.name, len(unique_rows), contrasts.max() + 1)
    rows = np.full((contrasts.max() + 1, len(unique_rows)), -1)
    rows[contrasts, positions] = np.arange(len(table))
    names = levels.drop_duplicates().itertuples(index=False, name=None)
    merged = identifiers.iloc[rows.max(axis=0)].reset_index(drop=True)
    return Stack(merged, dict(zip(names, rows, strict=True)))


def _has_few_levels(text: "pd.Series[str]") -> bool:
    return text.nunique() <= min(len(text) / 2, 2000)
