"""Which columns of a results table become contrasts."""

from dataclasses import replace

from annograph.core.errors import unknown_name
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
    """The columns that neither name genes nor tell contrasts apart."""
    labels = {*label_columns(table, options.id_column), *splits}
    return [column for column in table.columns if column not in labels]


def holds_samples(table: Table, options: AddOptions) -> bool:
    """Whether a table that comes without a design is a sample matrix all the same."""
    columns = _value_like_columns(value_columns(table, options, likely_split_columns(table)))
    if options.column or options.split_by or _find_contrasts(columns):
        return False
    sampled = columns[:: len(columns) // _SAMPLED_COLUMNS + 1]
    return looks_like_samples(
        {column: table.numbers(column, options.missing) for column in sampled}
    )


def rank_columns(table: Table, columns: list[str], options: AddOptions) -> list[RankedColumn]:
    """A ranking for each contrast that the columns hold, or for each that `options` choose."""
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
    """The ranking by a column of p-values or F statistics that has no fold change beside it."""
    word = (split_name(column) or ("", ""))[0]
    role = role_of(word)
    named = len(word) > 2 or (alone and role_of(column))
    if role is None or not named or role not in ("unsigned", *P_VALUES):
        return None
    return rank_contrast(table, ContrastColumns(column, {role: column}), options)


def _headerless_statistic(ranked: RankedColumn) -> str:
    return "value" if ranked.statistic == ranked.column else ranked.statistic


def _find_contrasts(columns: list[str]) -> list[ContrastColumns]:
    """The contrasts that statistics describe, with "T" and "P" in a lettered series left out."""
    lettered = sum(len(column) == 1 and not role_of(column) for column in columns) > 1
    return group_result_columns(c for c in columns if not (lettered and len(c) == 1))


def _value_like_columns(columns: list[str]) -> list[str]:
    return [column for column in columns if len(column) == 1 or role_of(column) != "other"]


def _rank_chosen(
    table: Table, name: str, contrasts: list[ContrastColumns], options: AddOptions
) -> RankedColumn:
    """The contrast for one --column: a column, or the label of several side by side."""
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
