"""The table of `similar`, which searches the contrasts of every organism that it can reach."""

from collections import Counter
from collections.abc import Callable, Container, Sequence

import pandas as pd

from annograph.analysis.across.similar import similar
from annograph.analysis.registry import DEFAULT_EVIDENCE
from annograph.api.across_search import Search
from annograph.api.evidence_organism import common_organism
from annograph.api.snapshot import Snapshot
from annograph.core.errors import InputError
from annograph.core.monitor import command, inform
from annograph.core.options import ExportOptions, Selection, SimilarOptions
from annograph.core.organisms import organism_name
from annograph.core.results import LISTED
from annograph.core.tables import batches
from annograph.core.text import count
from annograph.queries.evidence_cache import EvidenceCache, Orthologs
from annograph.queries.experiments import (
    StoredContrast,
    contrast_keys,
    contrast_metadata,
    read_all_contrasts,
)
from annograph.queries.selection import select_contrasts
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

_BATCH = 100


def similar_table(
    store: Store, contrast: str, selection: Selection, options: SimilarOptions
) -> pd.DataFrame:
    return _matches(store, lambda tx: _select(tx, contrast, selection, options), options)


def similar_elsewhere(store: Store, query: StoredContrast, top: int) -> pd.DataFrame:
    """Find the best matches of a contrast in the other experiments, each with its `statistic`."""

    def select(tx: Transaction) -> list[StoredContrast]:
        return [query, *_candidates(query, read_all_contrasts(tx), elsewhere=True)]

    # A list does not say whether its genes went up or down.
    sides = (False, True) if query.statistic == LISTED else (False,)
    found = pd.concat(_matches(store, select, SimilarOptions(top=top, opposite=s)) for s in sides)
    statistics = {(c.experiment, c.name): c.statistic for c in store.read(read_all_contrasts)}
    keys = zip(found["experiment"], found["contrast"], strict=True)
    found["statistic"] = pd.array([statistics.get(key, "") for key in keys], "str")
    return found.sort_values("correlation", key=abs, ascending=False, ignore_index=True)


def _matches(
    store: Store, select: Callable[[Transaction], list[StoredContrast]], options: SimilarOptions
) -> pd.DataFrame:
    """Match the first of the selected contrasts with the others."""

    def read(tx: Transaction) -> tuple[list[StoredContrast], str, dict[str, Orthologs]]:
        contrasts, cache = select(tx), EvidenceCache(store, tx)
        taxon = common_organism(tx, contrasts[:1], options.evidence, DEFAULT_EVIDENCE)
        others = {contrast.taxon for contrast in contrasts} - {taxon}
        return contrasts, taxon, {other: cache.orthologs(other, taxon) for other in others}

    contrasts, taxon, orthologs = store.read(read)
    export = ExportOptions(evidence=options.evidence)
    evidence = Snapshot(store, taxon, export, DEFAULT_EVIDENCE, contrasts[:1]).evidence
    projections = {other: own.projection for other, own in orthologs.items() if len(own.pairs)}
    contrasts = _within_reach(contrasts, taxon, projections)
    search = Search(store, taxon, evidence.genes, projections, options)
    # Removing shared components needs every contrast, and otherwise only the best are read whole.
    groups = [contrasts]
    if not options.remove_shared:
        best = search.best(contrasts)
        groups = [[contrasts[0], *batch] for batch in batches(best, _BATCH)] or [contrasts[:1]]
    tables = [
        similar(search.values(own), contrast_keys(own), 0, evidence, options) for own in groups
    ]
    search.announce()
    matches = pd.concat(tables, ignore_index=True)
    by_name = {(own.experiment, own.name): own for group in groups for own in group}
    found = [by_name[key] for key in zip(matches["experiment"], matches["contrast"], strict=True)]
    taxa = pd.Series([own.taxon for own in found], dtype="str")
    return matches.assign(taxon=taxa).join(contrast_metadata(found))


def _select(
    tx: Transaction, contrast: str, selection: Selection, options: SimilarOptions
) -> list[StoredContrast]:
    """Return the contrast to match, followed by the others that have a sign if it has one."""
    query, *more = select_contrasts(tx, Selection(selectors=(contrast,)))
    if more:
        raise InputError(f"{contrast} has several contrasts. Name one, such as {query}.")
    narrowed = selection.selectors or selection.where
    others = select_contrasts(tx, selection) if narrowed else read_all_contrasts(tx)
    if not query.signed and all(c.signed or c.node == query.node for c in others):
        raise InputError(
            f"{query} has no sign, so it can be compared only with other such contrasts, and there "
            "are none. Add it with its fold changes."
        )
    return [query, *_candidates(query, others, options.elsewhere)]


def _candidates(
    query: StoredContrast, others: Sequence[StoredContrast], elsewhere: bool
) -> list[StoredContrast]:
    # A stored experiment may have the name of an unstored one.
    own = query.experiment if elsewhere and query.node else None
    return [
        c
        for c in others
        if c.signed == query.signed and c.node != query.node and c.experiment != own
    ]


def _within_reach(
    contrasts: Sequence[StoredContrast], taxon: str, projections: Container[str]
) -> list[StoredContrast]:
    """Leave out the contrasts of the organisms that have no orthologs in `taxon`, and say so."""
    beyond = Counter(c.taxon for c in contrasts if c.taxon != taxon and c.taxon not in projections)
    for other, number in beyond.items():
        inform(
            f"{count(number, 'contrast')} of {organism_name(other)} cannot be searched without "
            f"orthologs in {organism_name(taxon)}. Load a table of them: {command('load', 'FILE')}."
        )
    return [contrast for contrast in contrasts if contrast.taxon not in beyond]
