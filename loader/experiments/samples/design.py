"""From a comparison of groups to the model that is fitted, with nothing pooled unasked."""

import shlex

import numpy as np
import pandas as pd

from annograph.analysis.differential.linear_model import fit
from annograph.core.choices import Statistic
from annograph.core.errors import InputError, listing
from annograph.core.options import AddOptions
from annograph.core.ranking import Design
from annograph.loader.experiments.samples.comparisons import Comparison
from annograph.loader.experiments.samples.factors import (
    check_spelling,
    describe,
    find_column,
    pooled_factors,
)


def make_design(comparison: Comparison, sheet: pd.DataFrame, options: AddOptions) -> Design:
    """The model of one comparison. `sheet` has a row for each column of the matrix."""
    # In the order of their names, so that the order of columns changes no seeded result.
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
    """The statistic asked for, if the design allows it, or else the best that it allows."""
    model = fit(np.zeros((1, len(design.samples))), design)
    if np.isnan(model.effects[0]):
        raise InputError(
            f"in {name}, the groups cannot be told apart from {options.block}: too few of its "
            "levels hold more than one group. Leave out --block, or name the column of pairs."
        )
    if not model.degrees[0] and options.statistic in ("t", "moderated-t"):
        raise InputError(f"{name} has no replicates, so it has no t. Use --statistic logfc.")
    return options.statistic or ("moderated-t" if model.degrees[0] else "logfc")


def _blocks(rows: pd.DataFrame, block: str) -> "pd.Series[str]":
    blocks = rows[find_column(rows, block)]
    if len(unplaced := blocks.index[blocks == ""]):
        raise InputError(
            f"the sample sheet gives no {blocks.name} for {listing(unplaced)}. "
            "Fill it in, or leave out --block."
        )
    # A sample without its partner is no misspelling, so every level counts as replicated.
    check_spelling(pd.concat([blocks, blocks]))
    return blocks


def _check_pooling(rows: pd.DataFrame, units: list["pd.Series[str]"], options: AddOptions) -> None:
    if "all" in options.pool:
        return
    allowed = [find_column(rows, name) for name in options.pool]
    if pooled := pooled_factors(rows.drop(columns=allowed), units):
        first = shlex.quote(pooled[0])
        raise InputError(
            f"the groups to compare mix samples of different {' and '.join(pooled[:30])}:"
            f"{describe(rows, pooled)}\nAdd --within {first} to compare within each level, "
            f"--block {first} if the levels are pairs or batches, --replicate {first} if each "
            f"level is one individual whose cells or runs are to be summed, or --pool {first} if "
            "the samples are independent whatever their level"
            f"{' (--pool all for every column)' if len(pooled) > 1 else ''}."
        )
