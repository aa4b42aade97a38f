"""Group rankings into sets of replicates, whose agreement `validate` measures."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from annograph.analysis.differential.statistics import rank_genes
from annograph.core.arrays import Floats
from annograph.core.ranking import Design, Ranking
from annograph.core.text import listing


class ReplicateRankings(NamedTuple):
    """Rankings that repeat one comparison."""

    name: str
    rankings: dict[str, list[Ranking]]
    """For each statistic, the ranking of each replicate."""


def replicate_sets(rankings: Mapping[str, Ranking]) -> list[ReplicateRankings]:
    """Make a set of replicates from each contrast with several treated samples.

    All other contrasts are taken as replicates of one another, and form one more set.
    """
    sets, others = [], {}
    for name, ranking in rankings.items():
        designs = _one_treated_sample(ranking.design) if ranking.design else []
        if ranking.expression is not None and len(designs) > 1:
            sets.append(
                ReplicateRankings(name, _by_sample(ranking.expression, ranking.values, designs))
            )
        else:
            others[name] = ranking
    if len(others) > 1:
        sets.append(ReplicateRankings(listing(others, 3), _by_contrast(list(others.values()))))
    return sets


def _one_treated_sample(design: Design) -> list[Design]:
    """Make a design for each treated sample, without the other samples of its group.

    Blocks are left out, as one pair alone has no variance. An interaction has two groups that
    count as treated, and the first is taken.
    """
    treated = int(np.argmax(design.weights))
    members = list(zip(design.samples, design.groups, strict=True))
    rest = [(sample, group) for sample, group in members if group != treated]
    samples, groups = tuple(sample for sample, _ in rest), tuple(group for _, group in rest)
    return [
        Design((*samples, sample), (*groups, treated), design.weights)
        for sample, group in members
        if group == treated
    ]


def _by_sample(
    expression: Floats, values: Floats, designs: list[Design]
) -> dict[str, list[Ranking]]:
    measured = ~np.isnan(values)
    t = (rank_genes(expression, design, "t", measured).values for design in designs)
    return {
        "fold change": [rank_genes(expression, design, "logfc", measured) for design in designs],
        # A gene whose controls are all equal has an infinite t, and would top every list.
        "t": [Ranking(np.where(np.isinf(gene_t), np.nan, gene_t)) for gene_t in t],
    }


def _by_contrast(rankings: list[Ranking]) -> dict[str, list[Ranking]]:
    changes = [
        Ranking(ranking.effects)
        for ranking in rankings
        if ranking.effects is not None
        and not np.array_equal(ranking.effects, ranking.values, equal_nan=True)
    ]
    if len(changes) == len(rankings):
        return {"fold change": changes, "value": rankings}
    return {"value": rankings}
