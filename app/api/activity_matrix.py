"""The activity score of every set in many stored contrasts, which may be of several organisms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annograph.analysis.activity import tested_sets
from annograph.analysis.activity_scores import SetScores
from annograph.analysis.registry import ACTIVITY, ActivityOptions
from annograph.api.across_values import announce_projected, map_blocks, select_sets
from annograph.api.evidence_organism import common_organism
from annograph.api.snapshot import Snapshot
from annograph.core.arrays import Floats, Integers
from annograph.core.evidence import Evidence
from annograph.queries.experiments import StoredContrast
from annograph.store.client.store import Store


@dataclass(frozen=True)
class ActivityMatrix:
    """Scores with a row for each contrast, in the order given, and a column for each set."""

    scores: Floats
    """NaN where a set has too few or too many measured genes in that contrast."""
    sets: pd.DataFrame
    """`source`, `id`, `name` and `kind` of each column."""


def activity_matrix(
    store: Store, contrasts: Sequence[StoredContrast], options: ActivityOptions
) -> ActivityMatrix:
    """Score signed contrasts on one organism's evidence. Call it within `retry_if_outdated`.

    Of `options`, the evidence and the sizes are used.
    """
    default = ACTIVITY.default_evidence
    taxon = store.read(lambda tx: common_organism(tx, contrasts, options.evidence, default))
    snapshot = Snapshot(store, taxon, options.export_options(), default, contrasts)
    sets = select_sets(snapshot.evidence, snapshot.evidence.matrix.sum(axis=0) >= options.min_size)
    scores, measured = np.empty((len(contrasts), len(sets.nodes))), np.empty(len(contrasts), int)

    def keep(rows: Integers, found: SetScores) -> None:
        scores[rows] = np.where(tested_sets(found, sets, options), found.scores(), np.nan)
        measured[rows] = found.measured[:, 0]

    score_contrasts(store, snapshot, sets, contrasts, keep)
    announce_projected(contrasts, taxon, measured)
    return ActivityMatrix(scores, sets.nodes[["source", "id", "name", "kind"]])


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
        sets.genes,
        snapshot.projections,
        lambda block: keep(block.rows, scorers[block.taxon](block.values, block.columns)),
    )
