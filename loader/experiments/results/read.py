"""Reading a results table (one contrast, several side by side or stacked) or gene lists."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.errors import InputError
from annograph.core.experiment import Contrast, Experiment
from annograph.core.monitor import parameter
from annograph.core.notes import FLIPPED, read_as
from annograph.core.options import AddOptions
from annograph.core.ranking import Ranking
from annograph.core.text import count, listing
from annograph.loader.experiments.background import background_error, sign_of_filtering
from annograph.loader.experiments.columns.column import RESULTS
from annograph.loader.experiments.columns.describe import DescribedTable
from annograph.loader.experiments.columns.identifiers import (
    find_identifiers,
    gene_columns,
    without_placeholders,
)
from annograph.loader.experiments.results.blocks import align_blocks, own_genes, side_by_side_lists
from annograph.loader.experiments.results.choice import rank_columns
from annograph.loader.experiments.results.signs import find_signs
from annograph.loader.experiments.results.stacked import find_split_columns, unstack
from annograph.loader.experiments.results.statistic import RankedColumn
from annograph.loader.tables.header import column_label, unique_names


def from_results(
    described: DescribedTable, options: AddOptions, stem: str, *, has_background: bool
) -> Experiment:
    """Read the contrasts of a table. One that the table does not name is called `stem`."""
    table = described.table
    if options.scale in ("ln", "log10"):
        raise InputError(
            f"{parameter(scale=options.scale)} is for sample matrices, and {table.name} is a "
            f"table of results. Give {parameter(scale='log')} to rank its values as they are."
        )
    identifiers, splits, rankings = _read(described, options, has_background)
    if rankings[0].listed and not has_background:
        raise background_error(f"{table.name} lists genes without values to rank them by.")
    parts = [(ranked.label or stem, ranked) for ranked in rankings]
    if splits:
        identifiers, rows = unstack(table, identifiers, splits)
        joint = "_vs_" if described.tool and "," in described.tool.stacked else " "
        parts = [
            (joint.join(level) + (f" {name}" if len(parts) > 1 else ""), ranked.take(picks))
            for level, picks in rows.items()
            for name, ranked in parts
        ]
    contrasts = []
    for name, (_, ranked) in zip(unique_names(name for name, _ in parts), parts, strict=True):
        _check(described, name if splits else "", ranked, has_background=has_background)
        ranking = _flipped(table.name, ranked) if options.flip else ranked.ranking
        contrasts.append(Contrast(name, ranked.statistic, ranking))
    notes = [*_table_notes(described, len(contrasts), splits), *_ranking_notes(rankings)]
    if options.flip:
        notes.append(FLIPPED)
    return Experiment(without_placeholders(identifiers), tuple(contrasts), notes=tuple(notes))


def _read(
    described: DescribedTable, options: AddOptions, has_background: bool
) -> tuple[pd.DataFrame, list[str], list[RankedColumn]]:
    """Return the identifiers, the columns that split a stacked table, and the rankings."""
    genes, rankings = gene_columns(described), []
    pairs = [] if described.of("numbers", *RESULTS) else side_by_side_lists(described, options)
    if not pairs:
        rankings = rank_columns(described, options, has_background=has_background)
        pairs = own_genes(described, rankings)
    if pairs:
        identifiers, rankings = align_blocks(described, pairs)
        return identifiers, [], rankings
    identifiers = find_identifiers(described)
    markers = not rankings or bool(described.tool and described.tool.markers)
    splits = find_split_columns(described, identifiers, options.split_by, markers=markers)
    if not rankings:
        split = any(column.name in splits for column in described.of("direction"))
        signs, note = (None, "") if split else find_signs(described, "", None, chosen=False)
        ranking = Ranking(np.ones(len(identifiers)) if signs is None else signs)
        rankings = [RankedColumn("", genes[0], "listed", ranking, None, (note,), listed=True)]
    return identifiers, splits, rankings


def _check(
    described: DescribedTable, level: str, ranked: RankedColumn, *, has_background: bool
) -> None:
    """Raise InputError if a contrast is empty, constant, or filtered and without a background."""
    file, values = described.table.name, ranked.ranking.values
    values = values[~np.isnan(values)]
    where = f"{file}: {column_label(ranked.column.name)}{f' of contrast {level}' if level else ''}"
    remedy = (
        "Remove those rows."
        if level
        else f"Remove it, or choose others with {parameter('column')}."
    )
    if not len(values):
        raise InputError(f"{where} is empty, so it cannot rank genes. {remedy}")
    min_effect = described.tool.min_effect if described.tool else None
    if not has_background and (
        reason := sign_of_filtering(ranked.ranking, ranked.p_values, min_effect)
    ):
        name = level or ranked.label
        raise background_error(
            f"{file} holds only selected genes: {reason}{f' for {name!r}' if name else ''}.",
            " If it does have every measured gene, it is its own background.",
        )
    if values.min() == values.max() and not (has_background and values[0]):
        raise InputError(f"{where} is constant ({values[0]:g}), so it cannot rank genes. {remedy}")


def _flipped(file: str, ranked: RankedColumn) -> Ranking:
    ranking = ranked.ranking
    if not ranking.signed:
        raise InputError(
            f"{file}: {ranked.statistic} has no sign. Leave out {parameter(flip=True)}."
        )
    effects = None if ranking.effects is None else 0 - ranking.effects
    return replace(ranking, values=0 - ranking.values, effects=effects)


def _table_notes(described: DescribedTable, contrasts: int, splits: list[str]) -> Iterator[str]:
    table, tool = described.table, described.tool
    origin = read_as(tool.name) if tool else ""
    split = f", split by {' and '.join(splits)}" if splits else ""
    yield f"Read {table.name}{origin}: {len(table):,} rows, {count(contrasts, 'contrast')}{split}."
    if tool and tool.tested:
        yield f"Rows whose {tool.tested[0]} is not {tool.tested[1]} count as not measured."
    if tool and tool.note:
        yield tool.note


def _ranking_notes(rankings: list[RankedColumn]) -> Iterator[str]:
    """Yield a few sentences on which columns were ranked and how."""
    if rankings[0].listed:
        yield "The genes are an unranked list, so they tie at the top."
    else:
        plain = len(rankings) > 1 and all(r.label == r.column.name for r in rankings)
        used = listing(dict.fromkeys(r.column.name if plain else r.statistic for r in rankings), 3)
        first = rankings[0].ranking
        ties = first.effects is not None and not np.array_equal(first.effects, first.values, True)
        yield f"Ranked by {used}{', with ties broken by fold change' if ties else ''}."
    yield from dict.fromkeys(note for ranked in rankings for note in ranked.notes if note)
    if unsigned := [ranked.column.name for ranked in rankings if not ranked.ranking.signed]:
        yield (
            f"The table has no fold change for {listing(unsigned, 3)}, so genes are neither up "
            "nor down, and the only direction is abs."
        )
