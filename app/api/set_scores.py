"""Where one term or set is active: its activity score in every contrast."""

import numpy as np
import pandas as pd

from annograph.analysis.activity_scores import SetScores
from annograph.analysis.registry import ACTIVITY, ActivityOptions
from annograph.api.across_values import select_sets
from annograph.api.activity_matrix import score_contrasts
from annograph.api.outdated import retry_if_outdated
from annograph.api.snapshot import export_for
from annograph.core.arrays import Floats, Integers
from annograph.core.errors import InputError, UnknownNameError
from annograph.core.evidence import Evidence
from annograph.core.monitor import parameter, warn
from annograph.core.text import count, listing
from annograph.queries.cypher import Properties, cypher
from annograph.queries.experiments import (
    StoredContrast,
    contrast_keys,
    contrast_metadata,
    read_all_contrasts,
)
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


def active_in(store: Store, node: str, source: str | None) -> pd.DataFrame:
    return retry_if_outdated(lambda: _scores(store, node, source))


def _scores(store: Store, node: str, source: str | None) -> pd.DataFrame:
    found, stored = store.read(lambda tx: (_find(tx, node, source), read_all_contrasts(tx)))
    contrasts = [contrast for contrast in stored if contrast.signed]
    scores, sizes = np.full(len(contrasts), np.nan), np.zeros(len(contrasts), np.int64)
    taxa = np.array([contrast.taxon for contrast in contrasts])
    for taxon in dict.fromkeys(taxa.tolist()):
        rows = np.flatnonzero(taxa == taxon)
        try:
            scores[rows], sizes[rows] = _score(store, found, [contrasts[n] for n in rows.tolist()])
        except InputError as error:
            warn(f"Left out {count(len(rows), 'contrast')}, since {error}")
    table = contrast_keys(contrasts).assign(score=scores, size=sizes, taxon=pd.array(taxa, "str"))
    table = table.join(contrast_metadata(contrasts))
    table = table.dropna(subset="score")
    return table.sort_values("score", key=abs, ascending=False, kind="stable", ignore_index=True)


def _find(tx: Transaction, node: str, source: str | None) -> Properties:
    found = tx.rows(cypher("library/evidence_details"), id=node, source=source)
    if not found:
        raise UnknownNameError(
            f"no term, substrate or set has the id {node!r}. A search gives a name's id."
        )
    if len(found) > 1 and found[0]["kind"] == "set":
        sources = listing(row["source"] for row in found)
        raise InputError(f"{node} is a set of {sources}. Choose one with {parameter('source')}.")
    return found[0]


def _score(store: Store, found: Properties, contrasts: list[StoredContrast]) -> Floats:
    """Return the scores of one organism's contrasts, and in a second row the sets' sizes."""
    is_go = found["id"].startswith("GO:")
    name = {"set": found["source"], "substrate": "substrates", "term": "go" if is_go else "all"}
    options = ActivityOptions(evidence=(name[found["kind"]],))
    (snapshot,) = export_for(store, ACTIVITY, options, contrasts)
    result = np.array([np.full(len(contrasts), np.nan), np.zeros(len(contrasts))])
    columns = np.flatnonzero(snapshot.evidence.nodes["id"] == found["id"])[:1]

    def keep(rows: Integers, scored: SetScores) -> None:
        result[:, rows] = scored.scores()[:, 0], scored.sizes[:, 0]

    if len(columns):
        score_contrasts(store, snapshot, _only(snapshot.evidence, columns), contrasts, keep)
    return result


def _only(evidence: Evidence, columns: Integers) -> Evidence:
    """Select sets with only their own genes, so that the other genes need not be lined up."""
    sets = select_sets(evidence, columns)
    rows = np.flatnonzero(np.diff(sets.matrix.indptr))
    return Evidence(sets.matrix[rows], sets.genes.iloc[rows], sets.nodes, weights=sets.signed[rows])
