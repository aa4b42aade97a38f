"""Choosing which columns of a results table become contrasts."""

from dataclasses import replace

from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.text import listing
from annograph.loader.experiments.identifiers import label_columns
from annograph.loader.experiments.results.ratios import looks_like_samples
from annograph.loader.experiments.results.stacked import likely_split_columns
from annograph.loader.experiments.results.statistic import RankedColumn, rank_column, rank_contrast
from annograph.loader.experiments.results.tools import (
    P_VALUES,
    ContrastColumns,
    group_result_columns,
    role_of,
    split_name,
)
from annograph.loader.tables.table import Table

_SAMPLED_COLUMNS = 24


def value_columns(table: Table, options: AddOptions, splits: list[str]) -> list[str]:
    """Return the columns that are neither labels nor among the `splits` of a stacked table."""
    labels = {*label_columns(table, options.id_column), *splits}
    return [column for column in table.columns if column not in labels]


def holds_samples(table: Table, options: AddOptions) -> bool:
    """Return whether a table looks like a sample matrix, although no design was given."""
    columns = _value_like_columns(value_columns(table, options, likely_split_columns(table)))
    if options.column or options.split_by or _find_contrasts(columns):
        return False
    sampled = columns[:: len(columns) // _SAMPLED_COLUMNS + 1]
    return looks_like_samples(
        {column: table.numbers(column, options.missing) for column in sampled}
    )


def refuse_results(table: Table) -> None:
    """Raise InputError if a table that was given a design has results, and so needs none."""
    for contrast in _find_contrasts(list(table.columns)):
        if len(contrast.columns) > 1 and contrast.columns.keys() & P_VALUES:
            raise InputError(
                f"{table.name} is a table of results, with {listing(contrast.columns.values())}. "
                f"Leave out {parameter('group')}, {parameter('control')} and the other options "
                "for a sample matrix."
            )


def rank_columns(table: Table, columns: list[str], options: AddOptions) -> list[RankedColumn]:
    """Return a ranking for each contrast in the columns, or for each that `options` select."""
    contrasts = _find_contrasts(columns)
    if options.column:
        chosen = dict.fromkeys(options.column)
        return [_rank_chosen(table, name, contrasts, options) for name in chosen]
    if contrasts:
        rankings = [rank_contrast(table, contrast, options) for contrast in contrasts]
        if len(columns) == 1:
            return [replace(rankings[0], label=columns[0])]
        used = {column for contrast in contrasts for column in contrast.columns.values()}
        unused = [column for column in columns if column not in used and not role_of(column)]
    else:
        numbers = {c: table.numbers(c, options.missing) for c in _value_like_columns(columns)}
        logs = any((values < 0).any() for values in numbers.values())
        rankings = [
            _rank_test(table, column, options, alone=len(numbers) == 1)
            or rank_column(table, column, values, options, beside_logs=logs)
            for column, values in numbers.items()
        ]
        if len(rankings) == 1 and not table.has_header:
            return [replace(rankings[0], label="", statistic=_headerless_statistic(rankings[0]))]
        unused = [column for column in columns if column not in numbers]
    if unused and rankings:
        note = f"{rankings[0].note} Not used: {listing(unused, 4)} (see {parameter('column')})."
        note = note.strip()
        rankings[0] = replace(rankings[0], note=note)
    return rankings


def _rank_test(
    table: Table, column: str, options: AddOptions, *, alone: bool
) -> RankedColumn | None:
    """Rank by a p-value or F column that has no fold change. Return None for any other column."""
    word = (split_name(column) or ("", ""))[0]
    role = role_of(word)
    named = len(word) > 2 or (alone and role_of(column))
    if role is None or not named or role not in ("unsigned", *P_VALUES):
        return None
    return rank_contrast(table, ContrastColumns(column, {role: column}), options)


def _headerless_statistic(ranked: RankedColumn) -> str:
    return "value" if ranked.statistic == ranked.column else ranked.statistic


def _find_contrasts(columns: list[str]) -> list[ContrastColumns]:
    """Group result columns by contrast. In a series of letters, "T" and "P" are not statistics."""
    lettered = sum(len(column) == 1 and not role_of(column) for column in columns) > 1
    return group_result_columns(c for c in columns if not (lettered and len(c) == 1))


def _value_like_columns(columns: list[str]) -> list[str]:
    return [column for column in columns if len(column) == 1 or role_of(column) != "other"]


def _rank_chosen(
    table: Table, name: str, contrasts: list[ContrastColumns], options: AddOptions
) -> RankedColumn:
    """Rank by one value of the `column` option: a column's name, or a contrast's label."""
    labelled = {contrast.label: contrast for contrast in contrasts if contrast.label}
    if name in labelled and name not in table.columns:
        return rank_contrast(table, labelled[name], options)
    if (column := table.find(name)) is None:
        raise unknown_name(f"column in {table.name}", name, [*table.columns, *labelled])
    word, label = split_name(column) or ("", None)
    role = role_of(word)
    for contrast in contrasts:
        if (
            role
            and role != "other"
            and (column in contrast.columns.values() or label == contrast.label)
        ):
            own = ContrastColumns(column, contrast.columns | {role: column})
            return rank_contrast(table, own, options, role)
    return _rank_test(table, column, options, alone=True) or rank_column(
        table, column, table.numbers(column, options.missing), options, beside_logs=False
    )
