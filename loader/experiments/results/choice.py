"""Choosing which columns of a results table become contrasts, or asking where that is unclear."""

from dataclasses import replace

from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.text import listing
from annograph.loader.experiments.columns.column import EFFECTS, P_VALUES, RESULTS, Column
from annograph.loader.experiments.columns.describe import DescribedTable
from annograph.loader.experiments.columns.question import question
from annograph.loader.experiments.results.grouping import ContrastColumns, find_contrasts
from annograph.loader.experiments.results.plain import (
    plain_columns,
    rank_plain_column,
    rank_plain_columns,
)
from annograph.loader.experiments.results.ratios import looks_like_samples
from annograph.loader.experiments.results.statistic import RankedColumn, rank_contrast

_SAMPLED_COLUMNS = 24


def holds_samples(described: DescribedTable, options: AddOptions) -> bool:
    """Return whether a table is a sample matrix, although no design was given."""
    if options.column or options.split_by or find_contrasts(described):
        return False
    if described.of("samples"):
        return True
    if not described.table.has_header or described.of("direction"):
        return False
    names = [column.name for column in plain_columns(described)]
    sampled = names[:: len(names) // _SAMPLED_COLUMNS + 1]
    return looks_like_samples({name: described.numbers(name) for name in sampled})


def refuse_results(described: DescribedTable) -> None:
    """Raise InputError if a table that was given a design has results, and so needs none."""
    for contrast in [] if described.of("samples") else find_contrasts(described):
        if len(contrast.columns) > 1 and contrast.first(*P_VALUES):
            names = listing(column.name for column in contrast.columns.values())
            raise InputError(
                f"{described.table.name} is a table of results, with {names}. Leave out "
                f"{parameter('group')}, {parameter('control')} and the other options for a sample "
                "matrix."
            )


def rank_columns(
    described: DescribedTable, options: AddOptions, *, has_background: bool
) -> list[RankedColumn]:
    """Return a ranking for each contrast of a table, or for each that `options` select."""
    contrasts = find_contrasts(described)
    if options.column:
        chosen = dict.fromkeys(options.column)
        return [_rank_chosen(described, name, contrasts, options) for name in chosen]
    if contrasts:
        rankings = [_rank_named(described, contrast, options) for contrast in contrasts]
        used = [c for group in contrasts for c in (*group.columns.values(), *group.down.values())]
    else:
        used = plain_columns(described)
        rankings = rank_plain_columns(described, used, options, has_background=has_background)
        if len(rankings) == 1 and not described.table.has_header:
            statistic = rankings[0].statistic.replace(used[0].name, "value")
            rankings = [replace(rankings[0], label="", statistic=statistic)]
    return _noting_unused(described, rankings, {column.name for column in used})


def _rank_named(
    described: DescribedTable, contrast: ContrastColumns, options: AddOptions
) -> RankedColumn:
    ranked = rank_contrast(described, contrast, options)
    if not ranked.ranking.signed:
        _ask_for_sign(described, contrast, ranked.column)
    only = len(described.of("numbers", "other", *RESULTS)) == 1
    if (only or (contrast.label and len(contrast.columns) == 1)) and ranked.column.preference >= 0:
        lone_test = ranked.column.role not in EFFECTS
        return replace(ranked, label=ranked.column.name) if only or lone_test else ranked
    return ranked


def _ask_for_sign(described: DescribedTable, contrast: ContrastColumns, test: Column) -> None:
    """Raise InputError if a column that is not used could give a test its sign."""
    candidates = [
        column.name
        for column in described.of("numbers", "signed", *EFFECTS)
        if column not in contrast.columns.values()
        and described.shape(column.name) in ("signed", "ratios")
    ]
    # An F test of several coefficients has no one sign.
    if not candidates or (len(candidates) > 1 and contrast.first("unsigned")):
        return
    stated = {"p_column": test.name} if test.role in P_VALUES else {"column": test.name}
    choices = {
        parameter(**stated, effect_column=name): f"ranks with the sign of {name}"
        for name in candidates[:6]
    }
    choices[parameter(column=test.name)] = "ranks without up and down"
    problem = f"it is unclear what gives {test.name} its sign in {described.table.name}."
    raise question(described, problem, choices)


def _noting_unused(
    described: DescribedTable, rankings: list[RankedColumn], used: set[str]
) -> list[RankedColumn]:
    unused = [
        column.name
        for column in described.of("numbers", *RESULTS)
        if column.name not in used and (column.role == "numbers" or column.label)
    ]
    if not unused or not rankings:
        return rankings
    note = f"Not used: {listing(unused, 4)} (see {parameter('column')})."
    return [replace(rankings[0], notes=(*rankings[0].notes, note)), *rankings[1:]]


def _rank_chosen(
    described: DescribedTable, name: str, contrasts: list[ContrastColumns], options: AddOptions
) -> RankedColumn:
    """Rank by one value of the `column` option: a column's name, or a contrast's label."""
    table = described.table
    labelled = {contrast.label: contrast for contrast in contrasts if contrast.label}
    if name in labelled and name not in table.columns:
        return rank_contrast(described, labelled[name], options)
    if (found := table.find(name)) is None:
        raise unknown_name(f"column in {table.name}", name, [*table.columns, *labelled])
    column = described.columns[found]
    if column.role in RESULTS:
        for contrast in contrasts:
            side = contrast.down if column in contrast.down.values() else {}
            if side or column in contrast.columns.values() or column.label == contrast.label:
                columns = contrast.columns | side | {column.role: column}
                own = ContrastColumns(contrast.label, columns)
                return replace(rank_contrast(described, own, options, column.role), label=found)
    if column.role in P_VALUES or (column.role == "unsigned" and not column.label):
        own = ContrastColumns(column.label, {column.role: column})
        return replace(rank_contrast(described, own, options, column.role), label=found)
    return rank_plain_column(described, column, options, chosen=True)
