"""Questions across stored contrasts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from annograph.analysis.labelling import Labelling
from annograph.analysis.registry import (
    DEFAULT_EVIDENCE,
    GIGA,
    IGA,
    KSD,
    KsdOptions,
    Method,
    SignatureOptions,
    ValidateOptions,
)
from annograph.api.runner import analyse_for_comparison
from annograph.api.snapshot import Snapshot, retry_if_outdated
from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.monitor import progress, warn
from annograph.core.options import (
    Compared,
    CompareOptions,
    ExportOptions,
    Selection,
    SimilarOptions,
)
from annograph.core.tables import batches
from annograph.queries.experiments import StoredContrast, contrast_keys
from annograph.queries.runs import Run, read_results, read_runs
from annograph.queries.selection import common_taxon, select_contrasts, split_evidence
from annograph.queries.sources import read_sources
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

COMPARED_METHODS: dict[Compared, Method[Any]] = {"modules": GIGA, "themes": IGA, "terms": IGA}


def compare(store: Store, selection: Selection, options: CompareOptions) -> pd.DataFrame:
    def attempt() -> pd.DataFrame:
        contrasts = _select(store, selection)
        common_taxon(contrasts)
        return comparison_table(store, contrasts, options)

    table = retry_if_outdated(attempt)
    return _explained(table, "Nothing to compare: no contrast has a significant result.")


def comparison_table(
    store: Store, contrasts: Sequence[StoredContrast], options: CompareOptions
) -> pd.DataFrame:
    """Compare contrasts by runs that have the same evidence and parameters.

    The current runs serve if all contrasts were analysed alike. Otherwise the default parameters
    are used: runs that are missing are computed, and become neither `latest` nor `current`.
    """
    from annograph.analysis.across.compare import compare

    method = COMPARED_METHODS[options.of]

    def read_current(tx: Transaction) -> pd.DataFrame | None:
        names = split_evidence(options.evidence or method.default_evidence, read_sources(tx))
        runs = [
            run
            for run in read_runs(tx, contrasts)
            if run["current"] and not run["classic"]
            if (run["method"], run["parameters"]["evidence"]) == (method.name, names)
        ]
        return read_results(tx, method, runs) if _analysed_alike(contrasts, runs) else None

    if (results := store.read(read_current)) is None:
        defaults = method.options(evidence=options.evidence)
        results = analyse_for_comparison(store, method, contrasts, defaults)
    return compare(results, contrast_keys(contrasts), options.of)


def similar(
    store: Store, contrast: str, selection: Selection, options: SimilarOptions
) -> pd.DataFrame:
    from annograph.analysis.across.similar import similar

    def attempt() -> pd.DataFrame:
        query, *more = _select(store, Selection(selectors=(contrast,)))
        if more:
            raise InputError(f"{contrast} has several contrasts. Name one, such as {query}.")
        contrasts = [query] + [
            other
            for other in _select(store, selection)
            if (other.taxon, other.signed) == (query.taxon, query.signed)
            and other.node != query.node
        ]
        export = ExportOptions(evidence=options.evidence)
        snapshot = Snapshot(store, query.taxon, export, DEFAULT_EVIDENCE, [query])
        values = _read_values(snapshot, contrasts)
        return similar(values, contrast_keys(contrasts), 0, snapshot.evidence, options)

    reason = "No other contrast of this organism correlates with it in that direction."
    return _explained(retry_if_outdated(attempt), reason)


def signature(store: Store, options: SignatureOptions) -> pd.DataFrame:
    from annograph.analysis.across.signature import signature

    # Only genes are wanted, and the classic order spares computing a z for each term.
    ksd = KsdOptions(
        direction=options.direction, classic=True, kernel=options.kernel, a=options.a, p=options.p
    )

    def attempt() -> pd.DataFrame:
        first = _select(store, Selection(selectors=options.of))
        second = _select(store, Selection(selectors=options.against)) if options.against else []
        contrasts = first + second
        snapshot = _bigraph_snapshot(store, contrasts, options.export_options())
        analysis = KSD.analysis(snapshot.evidence, ksd)
        labelling, tables = Labelling(snapshot.evidence, KSD), []
        with progress("Ranking genes", len(contrasts)) as advance:
            for contrast in contrasts:
                (aligned,) = snapshot.read([contrast])
                found = analysis(aligned.ranking, advance)
                table = labelling.table(found[found["rank"] <= options.top], *aligned)
                tables.append(table.assign(experiment=contrast.experiment, contrast=contrast.name))
        groups = contrast_keys(first), contrast_keys(second) if second else None
        return signature(pd.concat(tables, ignore_index=True), *groups, options.top)

    return _explained(retry_if_outdated(attempt), "No gene is in all top lists. Try longer ones.")


def validate(store: Store, selection: Selection, options: ValidateOptions) -> pd.DataFrame:
    from annograph.analysis.centrality.validate import validate

    def attempt() -> pd.DataFrame:
        contrasts = _select(store, selection)
        snapshot = _bigraph_snapshot(store, contrasts, options.export_options())
        aligned = zip(contrasts, snapshot.read(contrasts), strict=True)
        rankings = {str(contrast): own.ranking for contrast, own in aligned}
        with progress("Validating", 1) as advance:
            return validate(snapshot.evidence, rankings, options, advance)

    table = retry_if_outdated(attempt)
    return _explained(table, "Nothing to check: no changed gene has this evidence.")


def _select(store: Store, selection: Selection) -> list[StoredContrast]:
    return store.read(lambda tx: select_contrasts(tx, selection))


def _bigraph_snapshot(
    store: Store, contrasts: Sequence[StoredContrast], export: ExportOptions
) -> Snapshot:
    return Snapshot(store, common_taxon(contrasts), export, KSD.default_evidence, contrasts)


def _explained(table: pd.DataFrame, empty_reason: str) -> pd.DataFrame:
    if table.empty:
        warn(empty_reason)
    return table


def _analysed_alike(contrasts: Sequence[StoredContrast], runs: Sequence[Run]) -> bool:
    """Tell whether the runs share parameters and version, and no contrast lacks a direction."""
    settings = [(run["parameters"], run["version"]) for run in runs]
    if not runs or any(other != settings[0] for other in settings):
        return False
    both = runs[0]["parameters"]["direction"] == "both"
    directions = Counter((run["experiment"], run["contrast"]) for run in runs)
    return all(directions[c.experiment, c.name] == 1 + (both and c.signed) for c in contrasts)


def _read_values(snapshot: Snapshot, contrasts: Sequence[StoredContrast]) -> Floats:
    values = np.empty((len(contrasts), len(snapshot.evidence.genes)))
    with progress("Reading contrasts", len(contrasts)) as advance:
        for rows in batches(range(len(contrasts))):
            aligned = snapshot.read([contrasts[row] for row in rows])
            values[rows] = [own.ranking.values for own in aligned]
            advance(len(rows))
    return values
