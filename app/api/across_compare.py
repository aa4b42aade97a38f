"""The table of `compare`: the activity of sets, modules, themes or terms in each contrast."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from annograph.analysis.across import compare
from annograph.analysis.across.orthologs import at_slots
from annograph.analysis.registry import DEFAULT_EVIDENCE, ActivityOptions, Method
from annograph.api.across_values import (
    Block,
    announce_projected,
    map_blocks,
    select_sets,
    signed_only,
)
from annograph.api.evidence_organism import common_organism
from annograph.api.runner import analyse_for_comparison
from annograph.api.snapshot import Snapshot
from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.evidence import Evidence, incidence
from annograph.core.monitor import warn
from annograph.core.options import COMPARED_SETS, Compared, CompareOptions
from annograph.core.order import cap_infinite
from annograph.queries.experiments import StoredContrast, contrast_keys
from annograph.queries.runs import Run, read_results, with_whole_runs
from annograph.queries.selection import split_evidence
from annograph.queries.sources import read_sources
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


class _Scored(NamedTuple):
    scores: Floats
    """Contrasts by sets. NaN only where a contrast measured none of a set's genes, or is flat."""
    largest: Integers
    """The most genes of each set that any contrast measured."""
    changes: Floats
    """How much each gene rises, and falls, over all contrasts."""
    measured: Flags
    """The genes that any contrast measured."""


def score_rows(
    store: Store,
    contrasts: Sequence[StoredContrast],
    options: CompareOptions,
    method: Method[Any] | None,
    findings: pd.DataFrame | None,
) -> pd.DataFrame:
    """Tabulate the findings of a `method`, or without one the strongest sets.

    `findings` are those of the method, if the caller has them already.
    """
    contrasts, sizes = signed_only(contrasts), ActivityOptions(evidence=options.evidence)
    taxon = store.read(lambda tx: common_organism(tx, contrasts, sizes.evidence, DEFAULT_EVIDENCE))
    snapshot = Snapshot(store, taxon, sizes.export_options(), DEFAULT_EVIDENCE, contrasts)
    if method:
        own = [contrast for contrast in contrasts if contrast.taxon == taxon] or contrasts
        findings = _findings(store, own, method, options) if findings is None else findings
        sets = _found(snapshot.evidence, findings, options.of)
    else:
        sets = select_sets(
            snapshot.evidence, snapshot.evidence.matrix.sum(axis=0) >= sizes.min_size
        )
    scored = _score(store, contrasts, snapshot, sets)
    usable = np.asarray(~np.isnan(scored.scores).all(axis=0))
    if not method:
        usable &= (scored.largest >= sizes.min_size) & (scored.largest <= sizes.largest(sets))
    order = compare.strongest_first(scored.scores)
    order = order[_without_gaps(scored.scores, usable, contrasts, options.of)[order]]
    if options.of != "terms":
        most = options.top or (None if method else COMPARED_SETS)
        order = compare.non_redundant(sets.signed[scored.measured], order, most)
    order = order[: options.top]
    labels, genes = compare.distinct_labels(sets.nodes.iloc[order]), _genes(sets, order, scored)
    return compare.comparison(labels, genes, scored.scores[:, order], contrast_keys(contrasts))


def _findings(
    store: Store, contrasts: Sequence[StoredContrast], method: Method[Any], options: CompareOptions
) -> pd.DataFrame:
    """Read the results of runs that have the same evidence and parameters.

    The current runs serve if all contrasts were analysed alike. Otherwise the default parameters
    are used: runs that are missing are computed, and become neither `latest` nor `current`.
    """

    def read_current(tx: Transaction, stored: list[Run]) -> pd.DataFrame | None:
        names = split_evidence(options.evidence or method.default_evidence, read_sources(tx))
        runs = [
            run
            for run in stored
            if run["current"] and not run["classic"]
            if (run["method"], run["parameters"]["evidence"]) == (method.name, names)
        ]
        return read_results(tx, method, runs) if _analysed_alike(contrasts, runs) else None

    results = store.read(lambda tx: with_whole_runs(tx, contrasts, partial(read_current, tx)))
    if results is None:
        defaults = method.options(evidence=options.evidence)
        results = analyse_for_comparison(store, method, contrasts, defaults)
    return results


def _analysed_alike(contrasts: Sequence[StoredContrast], runs: Sequence[Run]) -> bool:
    """Tell whether the runs share parameters and version, and every contrast has one."""
    settings = [(run["parameters"], run["version"]) for run in runs]
    if not runs or any(other != settings[0] for other in settings):
        return False
    # A direction in which no gene has changed has no run.
    analysed = {(run["experiment"], run["contrast"]) for run in runs}
    return all((c.experiment, c.name) in analysed for c in contrasts)


def _found(evidence: Evidence, findings: pd.DataFrame, of: Compared) -> Evidence:
    """Make a set of each module's label, or select the significant terms or their themes."""
    if of != "modules":
        if of == "themes":
            findings = findings[findings["name"] == findings["theme"]]
        known, found = (
            pd.MultiIndex.from_frame(t[["id", "name"]]) for t in (evidence.nodes, findings)
        )
        return select_sets(evidence, known.isin(found))
    pooled = pd.Series(compare.pooled_modules(findings), dtype=object)
    members = pooled.reset_index(drop=True).explode().astype("str").rename("symbol").reset_index()
    links = members.merge(evidence.genes["symbol"].rename_axis("gene").reset_index())
    matrix = incidence(links["gene"], links["index"], (len(evidence.genes), len(pooled)))
    nodes = pd.DataFrame({"id": pooled.index, "name": pooled.index, "source": ""}, dtype="str")
    return Evidence(matrix, evidence.genes, nodes)


def _score(
    store: Store, contrasts: Sequence[StoredContrast], snapshot: Snapshot, sets: Evidence
) -> _Scored:
    scorers, measured = snapshot.scorers(sets), np.zeros(len(contrasts), np.int64)
    scores = np.empty((len(contrasts), len(sets.nodes)))

    def score(block: Block) -> tuple[Integers, Floats, Flags]:
        found = scorers[block.taxon](block.values, block.columns)
        scores[block.rows], measured[block.rows] = found.scores(), found.measured[:, 0]
        if np.isinf(values := at_slots(block.values, block.columns)).any():
            values = cap_infinite(values)
        return (
            found.sizes.max(axis=0),
            compare.relative_changes(values),
            np.all(np.isnan(values), 0),
        )

    parts = map_blocks(store, contrasts, sets.genes, snapshot.projections, score)
    announce_projected(contrasts, snapshot.taxon, measured)
    sizes, changes, unmeasured = zip(*parts, strict=True)
    # Rounding keeps the order of the blocks from breaking ties.
    total = np.sum(changes, axis=0).astype(np.float32).astype(np.float64)
    return _Scored(scores, np.max(sizes, axis=0), total, ~np.all(unmeasured, axis=0))


def _without_gaps(
    scores: Floats, usable: Flags, contrasts: Sequence[StoredContrast], of: Compared
) -> Flags:
    """Keep the sets that every contrast scores, unless that would lose most of them."""
    gaps = np.isnan(scores) & usable
    if not (lacking := int(gaps.any(axis=0).sum())):
        return usable
    most = contrasts[int(gaps.sum(axis=1).argmax())]
    if 2 * lacking > usable.sum():
        warn(
            "Some cells are empty, because their contrast measured none of the row's genes or has "
            f"equal values. {most} has most."
        )
        return usable
    if of != "sets":
        warn(f"Left out {lacking:,} of the {of}, of which a contrast such as {most} has no gene.")
    return usable & ~gaps.any(axis=0)


def _genes(sets: Evidence, order: Integers, scored: _Scored) -> list[list[str]]:
    """List each set's measured genes, first those that add most to its prevailing direction."""
    scores = np.nan_to_num(scored.scores[:, order])
    signs = np.where((scores * np.abs(scores)).sum(axis=0) < 0, -1, 1)
    members, symbols = sets.signed[:, order].T.tocsr(), sets.genes["symbol"].to_numpy(object)
    lists = []
    for sign, (start, end) in zip(signs, pairwise(members.indptr), strict=True):
        genes, falls = members.indices[start:end], sign * members.data[start:end] < 0
        changes = scored.changes[falls.astype(np.int64), genes]
        ranked = genes[np.lexsort((genes, -changes))]
        lists.append(symbols[ranked[scored.measured[ranked]]].tolist())
    return lists
