"""Activity of stored contrasts, with how often each set is as strong in other experiments."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from annograph.analysis.activity import tested_sets
from annograph.analysis.activity_scores import SetScores
from annograph.analysis.activity_seen import FEWEST_EXPERIMENTS, seen_in
from annograph.analysis.registry import ACTIVITY, ActivityOptions
from annograph.api.across_values import select_sets
from annograph.api.activity_matrix import score_contrasts
from annograph.api.outdated import retry_if_outdated
from annograph.api.runner import analyse
from annograph.api.snapshot import Snapshot, export_for
from annograph.core.arrays import Floats, Integers
from annograph.core.options import BatchOptions, Selection
from annograph.core.results import SEEN_IN
from annograph.queries.experiments import StoredContrast, contrast_keys, read_all_contrasts
from annograph.store.client.store import Store

_CONTRAST, _SET = ["experiment", "contrast"], ["source", "id"]


def activity(
    store: Store, selection: Selection, options: ActivityOptions, batch: BatchOptions
) -> pd.DataFrame:
    """Score the selected contrasts, store the runs, and return each one's strongest sets first."""
    table = analyse(store, ACTIVITY, selection, options, batch)
    # Stored runs come back by direction, and two organisms' evidence one after the other.
    contrasts = table.groupby(_CONTRAST, sort=False).ngroup()
    table = table.iloc[np.lexsort((-table["score"].abs().round(8), contrasts))]
    table = table.reset_index(drop=True)
    seen = retry_if_outdated(lambda: _seen_in(store, table, options))
    table.insert(list(table.columns).index("genes"), SEEN_IN.name, seen)
    return table


def _seen_in(store: Store, table: pd.DataFrame, options: ActivityOptions) -> Floats:
    """Compare the signed rows with the other signed contrasts of their organism."""
    seen = np.full(len(table), np.nan)
    stored = [contrast for contrast in store.read(read_all_contrasts) if contrast.signed]
    for taxon in dict.fromkeys(contrast.taxon for contrast in stored):
        own = [contrast for contrast in stored if contrast.taxon == taxon]
        if len({contrast.experiment for contrast in own}) <= FEWEST_EXPERIMENTS:
            continue
        positions = _positions(contrast_keys(own), table[_CONTRAST])
        rows = table.assign(position=positions)[(positions >= 0) & (table["direction"] != "abs")]
        if rows.empty:
            continue
        asked = [own[position] for position in rows["position"].unique()]
        for snapshot in export_for(store, ACTIVITY, options, asked):
            _fill(store, seen, rows, snapshot, own, options)
    return seen


def _fill(
    store: Store,
    seen: Floats,
    rows: pd.DataFrame,
    snapshot: Snapshot,
    contrasts: Sequence[StoredContrast],
    options: ActivityOptions,
) -> None:
    """Set `seen` for those of the rows whose sets are in this evidence."""
    nodes = _positions(snapshot.evidence.nodes[_SET], rows[_SET])
    groups = {node: own for node, own in rows.groupby(nodes).indices.items() if node != -1}
    sets = select_sets(snapshot.evidence, np.array(list(groups), np.int64))
    strengths = np.empty((len(groups), len(contrasts)), np.float32)

    def keep(positions: Integers, found: SetScores) -> None:
        tested = tested_sets(found, sets, options)
        strengths[:, positions] = np.where(tested, np.abs(found.correlations), np.nan).T

    score_contrasts(store, snapshot, sets, contrasts, keep)
    experiments = np.unique([c.experiment for c in contrasts], return_inverse=True)[1]
    numbers, asked = rows.index.to_numpy(), rows["position"].to_numpy()
    for of_set, own in zip(strengths, groups.values(), strict=True):
        seen[numbers[own]] = seen_in(of_set, experiments, asked[own])


def _positions(known: pd.DataFrame, wanted: pd.DataFrame) -> Integers:
    """Find each wanted row among the known ones. -1 marks one that is not there exactly once."""
    once = np.flatnonzero(~known.duplicated(keep=False))
    found = pd.MultiIndex.from_frame(known.iloc[once]).get_indexer(pd.MultiIndex.from_frame(wanted))
    return np.append(once, -1)[found]
