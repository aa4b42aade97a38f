"""Tables in long format, where a column such as Seurat's `cluster` names each row's contrast."""

from itertools import combinations

import numpy as np
import pandas as pd

from annograph.core.arrays import Integers
from annograph.core.monitor import parameter
from annograph.loader.experiments.columns.describe import MAX_LEVELS, DescribedTable, is_grouping
from annograph.loader.experiments.columns.question import question
from annograph.loader.tables.grid import check_table_size
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import (
    CONTRAST_COLUMN,
    DESCRIPTION_COLUMN,
    INTERCEPT,
    normalise_name,
)

_MAX_CANDIDATES = 30
_MAX_PAIRED = 6
_CHANCE = 0.01


def find_split_columns(
    described: DescribedTable, identifiers: pd.DataFrame, split_by: str | None, *, markers: bool
) -> list[str]:
    """Return the columns that name each row's contrast: within their levels, genes are unique."""
    table, tool = described.table, described.tool
    named = (identifiers != "").any(axis=1).to_numpy()
    genes = identifiers.groupby(list(identifiers), sort=False).ngroup().to_numpy()

    def repeats(columns: list[str]) -> int:
        keys = pd.DataFrame(dict(enumerate([genes, *map(table.text, columns)])))
        return int(keys[named].duplicated().sum())

    splits = tool.find(table, tool.stacked) if tool else []
    stated = table.require_all(split_by) if split_by else []
    splits += [name for name in stated if name not in splits]
    left = repeats(splits)
    labels = [c.name for c in described.of("text", "direction") if c.name not in splits]
    # A contrast's own name goes first, so that the order of the columns does not matter.
    for name in sorted(labels, key=lambda name: not _names_contrast(table, name)):
        if is_grouping(table, name):
            remaining = repeats([*splits, name])
            certain = not splits and (markers or _names_contrast(table, name))
            if certain or left - remaining > 0.1 * len(table):
                splits, left = [*splits, name], remaining
    candidates = _candidates(described, splits, left) if left else []
    fitting = [[name] for name in candidates if repeats([*splits, name]) <= left / 20]
    if not fitting and left > 0.3 * len(table):
        pairs = map(list, combinations(candidates[:_MAX_PAIRED], 2))
        fitting = [pair for pair in pairs if repeats([*splits, *pair]) <= left / 20]
    if not fitting and not splits and tool and tool.markers:
        fitting = [[name] for name in labels if _comes_in_runs(described, name)]
    if fitting:
        choices = {
            parameter(split_by=",".join([*stated, *names])): f"makes a contrast of each "
            f"{' and '.join(names)}"
            for names in fitting
        }
        problem = (
            f"{table.name} seems to hold several contrasts, one for each {' and '.join(fitting[0])}"
            ". If it is only one, remove that column."
        )
        raise question(described, problem, choices)
    return splits


def unstack(
    table: Table, identifiers: pd.DataFrame, splits: list[str]
) -> tuple[pd.DataFrame, dict[tuple[str, ...], Integers]]:
    """Return a long table's genes, and for each contrast the table's row of each gene, or -1."""
    levels = pd.DataFrame({column: table.text(column) for column in splits})
    for column in splits:
        if (empty := (levels[column] == "").to_numpy()).any():
            problem = (
                "is empty, so the row belongs to no contrast. Fill in every row of that column."
            )
            raise table.cell_error(column, int(np.argmax(empty)), problem)
    contrasts = np.asarray(levels.groupby(splits, sort=False).ngroup(), np.int64)
    merged, rows = align(table.name, identifiers, contrasts, int(contrasts.max()) + 1)
    names = levels.drop_duplicates().itertuples(index=False, name=None)
    return merged, {
        level: own
        for level, own in zip(names, rows, strict=True)
        if INTERCEPT not in map(normalise_name, level) or len(rows) == 1
    }


def align(
    name: str, identifiers: pd.DataFrame, contrasts: Integers, count: int
) -> tuple[pd.DataFrame, Integers]:
    """Return the distinct genes of some rows, and a matrix of contrasts by genes with their rows.

    A gene that is repeated within a contrast keeps each of its rows. An absent one has row -1.
    """
    genes = identifiers.groupby(list(identifiers), sort=False).ngroup().to_numpy()
    repeat = pd.Series(genes).groupby([contrasts, genes], sort=False).cumcount().to_numpy()
    positions, unique_rows = pd.factorize(genes + repeat * len(genes))
    check_table_size(name, len(unique_rows), count)
    rows = np.full((count, len(unique_rows)), -1)
    rows[contrasts, positions] = np.arange(len(identifiers))
    return identifiers.iloc[rows.max(axis=0)].reset_index(drop=True), rows


def _names_contrast(table: Table, name: str) -> bool:
    return bool(CONTRAST_COLUMN.fullmatch(table.normalised_names[name]))


def _candidates(described: DescribedTable, splits: list[str], repeated: int) -> list[str]:
    """List the columns that would not tell so many repeats apart by chance, the coarsest first."""
    table, found = described.table, {}
    columns = described.of("text") + described.of("numbers", "other")[:_MAX_CANDIDATES]
    for column in columns:
        if column.name in splits or table.text(column.name)[:5000].nunique() > MAX_LEVELS:
            continue
        shares = table.text(column.name).value_counts(normalize=True)
        by_chance = (1 - (shares**2).sum()) ** repeated
        unlikely = repeated > 0.3 * len(table) or (by_chance < _CHANCE and len(shares) <= 100)
        few = 1 < len(shares) <= len(table) / 2
        if few and unlikely and (column.role == "text" or described.shape(column.name) == "whole"):
            found[column.name] = len(shares)
    return sorted(found, key=found.__getitem__)


def _comes_in_runs(described: DescribedTable, name: str) -> bool:
    """Return whether each value of a column has its rows together, as the markers of a cluster."""
    table, text = described.table, described.table.text(name)
    if described.columns[name].role != "text" or DESCRIPTION_COLUMN.search(
        table.normalised_names[name]
    ):
        return False
    flags = text.str.lower().isin(["", "true", "false", "yes", "no"]).any()
    return not flags and 1 < text.nunique() == (text != text.shift()).sum() <= len(text) / 3
