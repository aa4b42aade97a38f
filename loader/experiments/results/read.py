"""Reading a results table (one contrast, several side by side or stacked) or a gene list."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.errors import InputError
from annograph.core.experiment import Contrast, Experiment
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions
from annograph.core.ranking import Ranking
from annograph.core.text import count, listing
from annograph.loader.experiments.background import background_error, sign_of_filtering
from annograph.loader.experiments.identifiers import find_identifiers, without_placeholders
from annograph.loader.experiments.results import cuffdiff
from annograph.loader.experiments.results.columns import rank_columns, value_columns
from annograph.loader.experiments.results.stacked import (
    find_split_columns,
    likely_split_columns,
    unstack,
)
from annograph.loader.experiments.results.statistic import RankedColumn
from annograph.loader.experiments.results.tools import tool_of
from annograph.loader.tables.header import column_label, unique_names
from annograph.loader.tables.table import Table


def from_results(
    table: Table, options: AddOptions, stem: str, *, has_background: bool
) -> Experiment:
    """Read the contrasts of a table. One that the table does not name is called `stem`."""
    if options.scale in ("ln", "log10"):
        raise InputError(
            f"{parameter(scale=options.scale)} is for sample matrices, and {table.name} is a "
            f"table of results. Give {parameter(scale='log')} to rank its values as they are."
        )
    tool = tool_of(table.columns)
    identifiers, splits, rankings = _read(table, options, tool)
    if not rankings:
        if not has_background:
            raise background_error(f"{table.name} lists genes without values to rank them by.")
        rankings = [RankedColumn("", "", "listed", Ranking(np.ones(len(table))))]
    parts = [(ranked.label or stem, ranked) for ranked in rankings]
    if splits:
        identifiers, rows = unstack(table, identifiers, splits)
        joint = "_vs_" if tool == "Cuffdiff" else " "
        parts = [
            (
                f"{joint.join(level)} {name}" if len(parts) > 1 else joint.join(level),
                ranked.take(picks),
            )
            for level, picks in rows.items()
            for name, ranked in parts
        ]
    contrasts = []
    for name, (_, ranked) in zip(unique_names(name for name, _ in parts), parts, strict=True):
        _check(table, name if splits else "", ranked, tool, has_background=has_background)
        ranking = _flipped(table, ranked) if options.flip else ranked.ranking
        contrasts.append(Contrast(name, ranked.statistic, ranking))
    notes = [_summary(table, tool, len(contrasts), splits), *_ranking_notes(rankings)]
    if options.flip:
        notes.append("Up and down are exchanged.")
    return Experiment(without_placeholders(identifiers), tuple(contrasts), notes=tuple(notes))


def _read(
    table: Table, options: AddOptions, tool: str | None
) -> tuple[pd.DataFrame, list[str], list[RankedColumn]]:
    """Return the identifiers, the columns that split a stacked table, and the rankings."""
    if tool == "Cuffdiff":
        splits = cuffdiff.comparison_columns(table)
        identifiers = find_identifiers(table, options.id_column, splits)
        # Cufflinks' own XLOC ids come first in the file, and are in no other.
        identifiers = identifiers[identifiers.columns[::-1]]
        return identifiers, splits, cuffdiff.rank_tests(table, options)
    taken = likely_split_columns(table) + (
        [table.require(options.split_by)] if options.split_by else []
    )
    identifiers = find_identifiers(table, options.id_column, taken)
    columns = value_columns(table, options, [])
    markers = tool in ("Seurat", "scanpy") or set(columns) <= set(taken)
    splits = find_split_columns(table, identifiers, options.split_by, markers=markers)
    rankings = rank_columns(table, [column for column in columns if column not in splits], options)
    return identifiers, splits, rankings


def _check(
    table: Table, level: str, ranked: RankedColumn, tool: str | None, *, has_background: bool
) -> None:
    """Raise InputError if a contrast is empty, constant, or filtered and without a background."""
    values = ranked.ranking.values[~np.isnan(ranked.ranking.values)]
    where = f"{table.name}: {column_label(ranked.column)}" + (
        f" of contrast {level}" if level else ""
    )
    remedy = (
        "Remove those rows."
        if level
        else f"Remove it, or choose others with {parameter('column')}."
    )
    if not len(values):
        raise InputError(f"{where} is empty, so it cannot rank genes. {remedy}")
    effects = ranked.ranking.effects
    if not has_background and (reason := sign_of_filtering(effects, ranked.p_values, tool)):
        name = level or ranked.label
        raise background_error(
            f"{table.name} holds only selected genes: {reason}{f' for {name!r}' if name else ''}."
        )
    if values.min() == values.max() and not (has_background and values[0]):
        raise InputError(f"{where} is constant ({values[0]:g}), so it cannot rank genes. {remedy}")


def _flipped(table: Table, ranked: RankedColumn) -> Ranking:
    ranking = ranked.ranking
    if not ranking.signed:
        raise InputError(
            f"{table.name}: {ranked.statistic} has no sign. Leave out {parameter(flip=True)}."
        )
    effects = None if ranking.effects is None else 0 - ranking.effects
    return replace(ranking, values=0 - ranking.values, effects=effects)


def _summary(table: Table, tool: str | None, contrasts: int, splits: list[str]) -> str:
    origin = f" as {tool} results" if tool else ""
    split = f", split by {' and '.join(splits)}" if splits else ""
    return f"Read {table.name}{origin}: {len(table):,} rows, {count(contrasts, 'contrast')}{split}."


def _ranking_notes(rankings: list[RankedColumn]) -> Iterator[str]:
    """Yield a few sentences on which columns were ranked and how."""
    if rankings[0].column:
        plain = len(rankings) > 1 and all(ranked.label == ranked.column for ranked in rankings)
        used = listing(dict.fromkeys(r.column if plain else r.statistic for r in rankings), 3)
        first = rankings[0].ranking
        ties = first.effects is not None and first.effects is not first.values
        yield f"Ranked by {used}{', with ties broken by fold change' if ties else ''}."
    else:
        yield "The genes are an unranked list, so they tie at the top."
    yield from dict.fromkeys(ranked.note for ranked in rankings if ranked.note)
    if unsigned := [ranked.column for ranked in rankings if not ranked.ranking.signed]:
        yield (
            f"The table has no fold change for {listing(unsigned, 3)}, so genes are neither up "
            "nor down, and the only direction is abs."
        )
