"""Questions across stored contrasts."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from annograph.analysis.labelling import Labelling
from annograph.analysis.registry import (
    GIGA,
    IGA,
    KSD,
    KsdOptions,
    Method,
    SignatureOptions,
    ValidateOptions,
)
from annograph.api.outdated import retry_if_outdated
from annograph.api.snapshot import Snapshot
from annograph.core.monitor import progress, warn
from annograph.core.options import (
    Compared,
    CompareOptions,
    ConsensusOptions,
    ExportOptions,
    Selection,
    SimilarOptions,
)
from annograph.queries.experiments import StoredContrast, contrast_keys
from annograph.queries.selection import common_taxon, select_contrasts
from annograph.store.client.store import Store

COMPARED_METHODS: dict[Compared, Method[Any]] = {"modules": GIGA, "themes": IGA, "terms": IGA}


def compare(store: Store, selection: Selection, options: CompareOptions) -> pd.DataFrame:
    table = retry_if_outdated(lambda: comparison_table(store, _select(store, selection), options))
    if options.of in COMPARED_METHODS:
        return _explained(table, "Nothing to compare: no contrast has a significant result.")
    return _explained(table, "Nothing to compare: no set has enough measured genes.")


def comparison_table(
    store: Store,
    contrasts: Sequence[StoredContrast],
    options: CompareOptions,
    findings: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Compare those of the contrasts that have a sign. Call it within `retry_if_outdated`."""
    from annograph.api.across_compare import score_rows

    return score_rows(store, contrasts, options, COMPARED_METHODS.get(options.of), findings)


def consensus(store: Store, selection: Selection, options: ConsensusOptions) -> pd.DataFrame:
    from annograph.api.across_consensus import consensus_table

    table = retry_if_outdated(lambda: consensus_table(store, selection, options))
    return _explained(table, f"None of the {options.of} is measured in three units of each group.")


def similar(
    store: Store, contrast: str, selection: Selection, options: SimilarOptions
) -> pd.DataFrame:
    from annograph.api.across_similar import similar_table

    table = retry_if_outdated(lambda: similar_table(store, contrast, selection, options))
    return _explained(table, "No other contrast correlates with it in that direction.")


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
