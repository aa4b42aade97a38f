"""Whose evidence a contrast is scored on: its own organism's, or another's through orthologs."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.monitor import command, parameter, warn
from annograph.core.organisms import organism_name
from annograph.core.text import listing
from annograph.queries.experiments import StoredContrast
from annograph.queries.orthologs import read_orthologs
from annograph.queries.selection import evidence_sources, sources_named, split_evidence
from annograph.queries.sources import Source, read_sources
from annograph.store.client.transaction import Transaction


def split_by_organism(
    tx: Transaction, taxon: str, given: Sequence[str], default: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    """Group the evidence names for one organism's contrasts by the organism that has each.

    A name such as `regulators` means the organism's own sources if it has any.
    """
    sources = read_sources(tx)
    if not given and evidence_sources(sources, taxon):
        return {taxon: ()}
    groups: dict[str, tuple[str, ...]] = {}
    for name in split_evidence(given or default, sources):
        chosen = _nearest(tx, [taxon], _taxa_with(name, sources))
        groups[chosen] = (*groups.get(chosen, ()), name)
    return groups


def common_organism(
    tx: Transaction,
    contrasts: Sequence[StoredContrast],
    given: Sequence[str],
    default: Sequence[str],
) -> str:
    """Choose the one organism on whose evidence all these contrasts are compared.

    It is the organism of most contrasts, among those that have the evidence.
    """
    sources = read_sources(tx)
    taxa = [taxon for taxon, _ in Counter(c.taxon for c in contrasts).most_common()]
    having = {name: _taxa_with(name, sources) for name in split_evidence(given or default, sources)}
    loaded = [found for found in having.values() if found]
    candidates = set.intersection(*loaded) if loaded else set()
    # The default names mean whichever of them an organism has, also when they are spelled out.
    # Only if they are left out may other evidence of the organism stand in for them.
    if set(having) == set(default) and candidates.isdisjoint(taxa):
        usable = loaded if given else [{t for t in taxa if evidence_sources(sources, t)}]
        candidates = set(taxa) & set().union(*usable) or candidates
    elif loaded and not candidates:
        raise InputError(
            f"no one organism has all of {listing(having)}. Give {parameter('evidence')} of one."
        )
    return _nearest(tx, taxa, candidates)


def require_orthologs(tx: Transaction, taxon: str, other: str) -> pd.DataFrame:
    """Read the pairs of orthologs from `taxon` to `other`, and refuse to go on without any."""
    return check_orthologs(read_orthologs(tx, taxon, other), taxon, other)


def check_orthologs(pairs: pd.DataFrame, taxon: str, other: str) -> pd.DataFrame:
    """Refuse to go on without any pairs of orthologs from `taxon` to `other`."""
    if pairs.empty:
        raise InputError(
            f"contrasts of {organism_name(taxon)} can use the evidence of {organism_name(other)} "
            "only through orthologs, and none are loaded between the two. Load a table of "
            f"orthologs with {command('load', 'FILE')}, or use "
            f"{command('fetch', taxon, sources='orthologs')}."
        )
    return pairs


def announce_shared(taxon: str, other: str, shared: Sequence[int]) -> None:
    """Say how many genes each contrast of `taxon` has after its projection onto `other`."""
    if shared:
        genes = " to ".join(f"{n:,}" for n in sorted({min(shared), max(shared)}))
        warn(
            f"Contrasts of {organism_name(taxon)} are projected onto the genes of "
            f"{organism_name(other)}, through {genes} shared genes."
        )


def _taxa_with(name: str, sources: Mapping[str, Source]) -> set[str]:
    return {source.taxon for source in sources_named(name, sources) if source.taxon}


def _nearest(tx: Transaction, taxa: Sequence[str], candidates: set[str]) -> str:
    """Choose the first of `taxa` that is a candidate, or the candidate with most orthologs."""
    if own := [taxon for taxon in taxa if taxon in candidates or not candidates]:
        return own[0]
    if len(candidates) == 1:
        return min(candidates)
    return max(sorted(candidates), key=lambda other: len(read_orthologs(tx, taxa[0], other)))
