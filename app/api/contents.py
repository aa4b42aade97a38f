"""Listing what is stored, removing it, and noticing edits to it."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, Literal

import pandas as pd

from annograph.analysis.registry import DEFAULT_EVIDENCE
from annograph.api.matrix import trim_cache
from annograph.api.snapshot import Snapshot
from annograph.core.errors import InputError, unknown_name
from annograph.core.monitor import parameter, progress
from annograph.core.options import ExportOptions, Selection
from annograph.core.organisms import canonical_taxon
from annograph.core.results import META, RUN_KEY
from annograph.core.text import listing
from annograph.queries.changes import review_evidence, review_values
from annograph.queries.cypher import delete_retired
from annograph.queries.experiments import (
    StoredContrast,
    read_all_contrasts,
    read_experiment_names,
    read_experiments,
)
from annograph.queries.originals import read_mapping
from annograph.queries.pieces import Pieces
from annograph.queries.runs import promote_runs, read_run_ids, read_runs, retire_runs
from annograph.queries.selection import select_contrasts
from annograph.queries.sources import read_sources, taxa_of
from annograph.queries.stamps import read_stamps
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


def sources(store: Store) -> pd.DataFrame:
    rows = [
        {**vars(source), **source.properties, "loaded_at": source.properties["loadedAt"]}
        for source in store.read(read_sources).values()
    ]
    columns = ["name", "kind", "taxon", "release", "genes", "nodes", "links", "file", "sha256"]
    return pd.DataFrame(rows, columns=[*columns, "loaded_at"])


def experiments(store: Store) -> pd.DataFrame:
    stored, contrasts = store.read(lambda tx: (read_experiments(tx), read_all_contrasts(tx)))
    counts = pd.Series([contrast.experiment for contrast in contrasts]).value_counts()
    rows = [
        {**node, "contrasts": counts.get(name, 0), "added_at": node["addedAt"]}
        for name, node in stored.items()
    ]
    return _with_meta(rows, ["name", "taxon", "contrasts", "rows", "mapped", "file", "added_at"])


def contrasts(store: Store, selection: Selection) -> pd.DataFrame:
    rows = [
        {**vars(c), "contrast": c.name, **{META + key: value for key, value in c.meta.items()}}
        for c in store.read(lambda tx: _listed(tx, selection))
    ]
    return _with_meta(rows, ["experiment", "contrast", "taxon", "statistic", "measured"])


def runs(store: Store, selection: Selection) -> pd.DataFrame:
    rows = [
        run
        | {
            "parameters": json.dumps(run["parameters"]),
            "sources": [source["name"] for source in run["sources"]],
        }
        for run in store.read(lambda tx: read_runs(tx, _listed(tx, selection)))
    ]
    details = ["latest", "found", "parameters", "sources", "version", "created_at"]
    details += ["current", "evidence", "classic", "outdated", "held_back", "skipped_sets"]
    return pd.DataFrame(rows, columns=["id", *RUN_KEY, "method", *details])


def mapping(store: Store, experiment: str) -> pd.DataFrame:
    def read(tx: Transaction) -> pd.DataFrame:
        if experiment not in (known := read_experiment_names(tx)):
            raise unknown_name("experiment", experiment, known)
        return read_mapping(tx, experiment)

    return store.read(read)


def evidence(store: Store, taxon: str | None, options: ExportOptions) -> pd.DataFrame:
    taxa = [canonical_taxon(taxon)] if taxon else taxa_of(store.read(read_sources).values())
    if len(taxa) != 1:
        raise InputError(
            f"give {parameter('taxon')}. The graph has the organisms: {listing(taxa) or 'none'}."
        )
    exported = Snapshot(store, taxa[0], options, DEFAULT_EVIDENCE).evidence
    edges, ids = exported.matrix.tocoo(), exported.nodes["id"]
    # The functions that take this table would join two sources' sets that have one id.
    ids = ids.mask(ids.duplicated(keep=False), ids + " (" + exported.nodes["source"] + ")")
    table = pd.DataFrame(
        {
            "gene": exported.genes["symbol"].array.take(edges.row),
            "evidence": ids.array.take(edges.col),
            "name": exported.nodes["name"].array.take(edges.col),
            "kind": exported.nodes["kind"].array.take(edges.col),
        }
    )
    if options.terms == "close":
        return table.assign(weight=edges.data)
    if exported.weights is None:
        return table
    sources = exported.nodes["source"].array.take(edges.col)
    return table.assign(source=sources, weight=exported.weights.data)


def remove(store: Store, kind: Literal["source", "experiment", "run"], name: str) -> None:
    from annograph.loader.experiments.add import remove_experiment
    from annograph.loader.knowledge.load import remove_source

    removers = {"source": remove_source, "experiment": remove_experiment, "run": _remove_run}
    if kind not in removers:
        raise unknown_name("kind of thing to remove", kind, removers)
    removers[kind](store, name)
    trim_cache(store)


def revision(store: Store) -> str:
    return hashlib.sha256(repr(store.read(read_stamps)).encode()).hexdigest()[:16]


def refresh(store: Store) -> pd.DataFrame:
    def review(tx: Transaction) -> list[tuple[str, str]]:
        changed = [("contrast", name) for name in review_values(tx)]
        return changed + [("source", name) for name in review_evidence(tx)]

    with progress("Comparing checksums"):
        Pieces(store.cache_folder).delete_damaged()
        return pd.DataFrame(store.write(review), columns=["kind", "name"])


def _remove_run(store: Store, name: str) -> None:
    def write(tx: Transaction) -> None:
        if name not in (known := read_run_ids(tx)):
            raise unknown_name("run", name, known)
        promote_runs(tx, name)
        retire_runs(tx, [name])
        delete_retired(tx)

    store.write(write, knowledge=False)


def _listed(tx: Transaction, selection: Selection) -> Sequence[StoredContrast]:
    """Select contrasts. Unlike an analysis, a listing of an empty graph is no mistake."""
    narrowed = selection.selectors or selection.where
    return select_contrasts(tx, selection) if narrowed else read_all_contrasts(tx)


def _with_meta(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    meta = sorted({key for row in rows for key in row if key.startswith(META)})
    return pd.DataFrame(rows, columns=[*columns, *meta])
