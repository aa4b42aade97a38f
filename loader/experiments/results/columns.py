"""Which columns of a results table become contrasts."""

from dataclasses import replace

from annograph.core.errors import unknown_name
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.text import listing
from annograph.loader.experiments.identifiers import label_columns
from annograph.loader.experiments.results.ratios import looks_like_samples
from annograph.loader.experiments.results.stacked import usual_splits
from annograph.loader.experiments.results.statistic import Ranked, rank_column, rank_comparison
from annograph.loader.experiments.results.tools import (
    P_VALUES,
    Comparison,
    find_comparisons,
    role_of,
    split_name,
)
from annograph.loader.tables.table import Table

_JUDGED_COLUMNS = 24


def value_columns(table: Table, options: AddOptions, splits: list[str]) -> list[str]:
    """The columns that neither name genes nor tell contrasts apart."""
    labels = {*label_columns(table, options.id_column), *splits}
    return [column for column in table.columns if column not in labels]


def holds_samples(table: Table, options: AddOptions) -> bool:
    """Whether a table that comes without a design is a sample matrix all the same."""
    columns = _own_contrasts(value_columns(table, options, usual_splits(table)))
    if options.column or options.split_by or _comparisons(columns):
        return False
    judged = columns[:: len(columns) // _JUDGED_COLUMNS + 1]
    return looks_like_samples({column: table.numbers(column, options.missing) for column in judged})


def rank_columns(table: Table, columns: list[str], options: AddOptions) -> list[Ranked]:
    """A ranking for each contrast that the columns hold, or for each that `options` choose."""
    comparisons = _comparisons(columns)
    if options.column:
        chosen = dict.fromkeys(options.column)
        return [_rank_chosen(table, name, comparisons, options) for name in chosen]
    if comparisons:
        rankings = [rank_comparison(table, comparison, options) for comparison in comparisons]
        if len(columns) == 1:
            return [replace(rankings[0], label=columns[0])]
        used = {column for comparison in comparisons for column in comparison.columns.values()}
        unused = [column for column in columns if column not in used and not role_of(column)]
    else:
        numbers = {c: table.numbers(c, options.missing) for c in _own_contrasts(columns)}
        logs = any((values < 0).any() for values in numbers.values())
        rankings = [
            _rank_test(table, column, options, alone=len(numbers) == 1)
            or rank_column(table, column, values, options, beside_logs=logs)
            for column, values in numbers.items()
        ]
        if len(rankings) == 1 and not table.has_header:
            return [replace(rankings[0], label="", statistic=_unnamed(rankings[0]))]
        unused = [column for column in columns if column not in numbers]
    if unused and rankings:
        note = f"{rankings[0].note} Not used: {listing(unused, 4)} (see {parameter('column')})."
        note = note.strip()
        rankings[0] = replace(rankings[0], note=note)
    return rankings


def _rank_test(table: Table, column: str, options: AddOptions, *, alone: bool) -> Ranked | None:
    """The ranking by a column of p-values or F statistics that has no fold change beside it."""
    word = (split_name(column) or ("", ""))[0]
    role = role_of(word)
    named = len(word) > 2 or (alone and role_of(column))
    if role is None or not named or role not in ("unsigned", *P_VALUES):
        return None
    return rank_comparison(table, Comparison(column, {role: column}), options)


def _unnamed(ranked: Ranked) -> str:
    return "value" if ranked.statistic == ranked.column else ranked.statistic


def _comparisons(columns: list[str]) -> list[Comparison]:
    """The contrasts that statistics describe, with "T" and "P" in a lettered series left out."""
    lettered = sum(len(column) == 1 and not role_of(column) for column in columns) > 1
    return find_comparisons(c for c in columns if not (lettered and len(c) == 1))


def _own_contrasts(columns: list[str]) -> list[str]:
    return [column for column in columns if len(column) == 1 or role_of(column) != "other"]


def _rank_chosen(
    table: Table, name: str, comparisons: list[Comparison], options: AddOptions
) -> Ranked:
    """The contrast for one --column: a column, or the label of several side by side."""
    labelled = {comparison.label: comparison for comparison in comparisons if comparison.label}
    if name in labelled and name not in table.columns:
        return rank_comparison(table, labelled[name], options)
    if (column := table.find(name)) is None:
        raise unknown_name(f"column in {table.name}", name, [*table.columns, *labelled])
    word, label = split_name(column) or ("", None)
    role = role_of(word)
    for comparison in comparisons:
        if (
            role
            and role != "other"
            and (column in comparison.columns.values() or label == comparison.label)
        ):
            own = Comparison(column, comparison.columns | {role: column})
            return rank_comparison(table, own, options, role)
    return _rank_test(table, column, options, alone=True) or rank_column(
        table, column, table.numbers(column, options.missing), options, beside_logs=False
    )
