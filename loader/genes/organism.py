"""Identifying the organism that a set of gene identifiers belongs to."""

from collections.abc import Mapping, Sequence

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.organisms import organism_name
from annograph.loader.genes.index import NameIndex

MIN_MATCHING_SHARE = 0.25
"""The share of the identifiers, or of an organism's genes, that must match. Symbols that yeast
and human have in common stay below it."""

# These organisms' orthologs differ in letter case alone: TP53, Tp53.
_CASE_SENSITIVE_TAXA = {"9606", "10090", "10116"}


def identify_organism(
    identifiers: Sequence[Sequence[str]], indexes: Mapping[str, NameIndex], name: str
) -> str | None:
    """Return the taxon that matches any of the columns of identifiers best, or None.

    Raise InputError if several taxa match about equally well.
    """
    fits = {
        taxon: max(_matched(column, index, taxon) for column in identifiers)
        for taxon, index in indexes.items()
    }
    fitting = sorted(
        ((count, taxon) for taxon, (count, share) in fits.items() if share >= MIN_MATCHING_SHARE),
        reverse=True,
    )
    close = [taxon for count, taxon in fitting if count > 0.9 * fitting[0][0]]
    if len(close) > 1:
        choices = " and ".join(
            f"{organism_name(taxon)} ({parameter(taxon=taxon)})" for taxon in close
        )
        raise InputError(f"the identifiers in {name} match {choices} equally. Choose one.")
    return close[0] if close else None


def _matched(identifiers: Sequence[str], index: NameIndex, taxon: str) -> tuple[float, float]:
    """Return the number of matching genes, and its share of the identifiers or genes, if fewer."""
    unique = set(identifiers) - {""}
    support: dict[int, float] = {}
    for identifier in unique:
        match = index.match(identifier)
        foreign = (
            match.matched_by == "case"
            and taxon in _CASE_SENSITIVE_TAXA
            and not identifier.islower()
        )
        if match.gene >= 0 and not foreign:
            # Short aliases recur across organisms by chance.
            weight = 0.5 if match.matched_by == "alias" else 1.0
            support[match.gene] = max(weight, support.get(match.gene, 0))
    count = sum(support.values())
    return count, count / max(1, min(len(unique), len(index.genes)))
