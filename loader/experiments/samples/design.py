"""Making the design of the linear model for a comparison, and checking it for hidden factors."""

import numpy as np
import pandas as pd

from annograph.analysis.differential.linear_model import fit
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import AddOptions, Statistic
from annograph.core.ranking import Design
from annograph.core.text import listing
from annograph.loader.experiments.samples.comparisons import Comparison
from annograph.loader.experiments.samples.factors import (
    check_level_spelling,
    find_column,
    list_levels,
    pooled_factors,
)


def make_design(comparison: Comparison, sheet: pd.DataFrame, options: AddOptions) -> Design:
    """Make the design of one comparison. `sheet` has a row for each column of the matrix."""
    # Sort the samples by name, so that the order of columns changes no seeded result.
    groups = comparison.groups.sort_index()
    rows, levels = sheet.loc[groups.index], sorted(comparison.weights)
    blocks = _blocks(rows, options.block) if options.block else None
    _check_pooling(rows, [groups] if blocks is None else [groups, blocks], options)
    return Design(
        tuple(sheet.index.get_indexer(groups.index).tolist()),
        tuple(map(levels.index, groups)),
        tuple(comparison.weights[level] for level in levels),
        None if blocks is None else tuple(pd.factorize(blocks)[0].tolist()),
    )


def choose_statistic(name: str, design: Design, options: AddOptions) -> Statistic:
    """Return the requested statistic, or else moderated t, or log fold change if unreplicated."""
    model = fit(np.zeros((1, len(design.samples))), design)
    if np.isnan(model.effects[0]):
        raise InputError(
            f"in {name}, the groups cannot be told apart from {options.block}: too few of its "
            f"levels hold more than one group. Leave out {parameter('block')}, or name the column "
            "of pairs."
        )
    if not model.degrees[0] and options.statistic in ("t", "moderated-t"):
        raise InputError(
            f"{name} has no replicates, so it has no t. Use {parameter(statistic='logfc')}."
        )
    return options.statistic or ("moderated-t" if model.degrees[0] else "logfc")


def _blocks(rows: pd.DataFrame, block: str) -> pd.Series[str]:
    blocks = rows[find_column(rows, block)]
    if len(unassigned := blocks.index[blocks == ""]):
        raise InputError(
            f"the sample sheet gives no {blocks.name} for {listing(unassigned)}. Fill it in, or "
            f"leave out {parameter('block')}."
        )
    # A block of one sample is not a misspelling, so each level is counted twice.
    check_level_spelling(pd.concat([blocks, blocks]))
    return blocks


def _check_pooling(rows: pd.DataFrame, units: list[pd.Series[str]], options: AddOptions) -> None:
    if "all" in options.pool:
        return
    allowed = [find_column(rows, name) for name in options.pool]
    if pooled := pooled_factors(rows.drop(columns=allowed), units):
        first = pooled[0]
        every = f" ({parameter(pool='all')} for every column)" * (len(pooled) > 1)
        apart = f"{parameter(within=first)} to compare within each level, "
        raise InputError(
            "the groups to compare mix samples of different "
            f"{' and '.join(pooled[:30])}:{list_levels(rows, pooled)}\n"
            f"Add {'' if options.within else apart}{parameter(block=first)} if the levels are "
            f"pairs or batches, {parameter(replicate=first)} if each level is one individual whose "
            f"cells or runs are to be summed, or {parameter(pool=first)} if the samples are "
            f"independent whatever their level{every}."
        )
