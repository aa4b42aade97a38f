"""The activity score of every set in many stored contrasts, which may be of several organisms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annograph.analysis.activity import tested_sets
from annograph.analysis.activity_scores import SetScores
from annograph.analysis.registry import ACTIVITY, ActivityOptions
from annograph.api.across_values import announce_projected, map_blocks
from annograph.api.evidence_organism import common_organism
from annograph.api.snapshot import Snapshot
from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.evidence import Evidence
from annograph.queries.experiments import StoredContrast
from annograph.store.client.store import Store


@dataclass(frozen=True)
class ActivityMatrix:
    """Scores with a row for each contrast, in the order given, and a column for each set."""

    scores: Floats
    """NaN where a set has too few or too many measured genes in that contrast."""
    sizes: Integers
    """The number of each set's measured genes in each contrast."""
    sets: pd.DataFrame
    """`source`, `id`, `name` and `kind` of each column."""
    members: Sparse
    """Genes by sets, with each member's signed weight, or 1."""
    genes: pd.DataFrame
    """`id`, `symbol` and `slot` of each row of `members`."""
    taxon: str
    """The organism of those genes. The contrasts of others were projected onto it."""
    evidence: tuple[str, ...]
    """The evidence names that were used, with the default filled in."""


def activity_matrix(
    store: Store, contrasts: Sequence[StoredContrast], options: ActivityOptions
) -> ActivityMatrix:
    """Score signed contrasts on one organism's evidence. Call it within `retry_if_outdated`.

    Sets that no contrast scores are left out. Of `options`, the evidence and the sizes are used.
    """
    default = ACTIVITY.default_evidence
    taxon = store.read(lambda tx: common_organism(tx, contrasts, options.evidence, default))
    snapshot = Snapshot(store, taxon, options.export_options(), default, contrasts)
    evidence = snapshot.evidence
    shape = len(contrasts), len(evidence.nodes)
    scores, sizes = np.empty(shape), np.empty(shape, np.int32)
    measured = np.empty(len(contrasts), np.int64)

    def keep(rows: Integers, found: SetScores) -> None:
        scores[rows] = np.where(tested_sets(found, evidence, options), found.scores(), np.nan)
        sizes[rows], measured[rows] = found.sizes, found.measured[:, 0]

    score_contrasts(store, snapshot, evidence, contrasts, keep)
    announce_projected(contrasts, taxon, measured)
    kept = np.flatnonzero(~np.isnan(scores).all(axis=0))
    return ActivityMatrix(
        scores=scores[:, kept],
        sizes=sizes[:, kept],
        sets=evidence.nodes[["source", "id", "name", "kind"]].iloc[kept].reset_index(drop=True),
        members=evidence.signed[:, kept],
        genes=evidence.genes[["id", "symbol", "slot"]],
        taxon=taxon,
        evidence=snapshot.options.evidence,
    )


def score_contrasts(
    store: Store,
    snapshot: Snapshot,
    sets: Evidence,
    contrasts: Sequence[StoredContrast],
    keep: Callable[[Integers, SetScores], None],
) -> None:
    """Score the contrasts in blocks, and call `keep` with each block's positions and scores."""
    scorers = snapshot.scorers(sets)
    map_blocks(
        store,
        contrasts,
        snapshot.evidence.genes,
        snapshot.projections,
        lambda block: keep(block.rows, scorers[block.taxon](block.values, block.columns)),
    )
