"""Identifying the organism that a set of gene identifiers belongs to."""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.organisms import ORGANISMS, Organism, find_organism, organism_name
from annograph.loader.genes.index import NameIndex, matched_genes
from annograph.loader.tables.vocabulary import normalise_name

MIN_MATCHING_SHARE = 0.25
"""The share of the identifiers, or of an organism's genes, that must match. Symbols that yeast
and human have in common stay below it."""

# These organisms' orthologs differ in letter case alone: TP53, Tp53.
_CASE_SENSITIVE_TAXA = {"9606", "10090", "10116"}


def check_spelling(taxon: str, loaded: Collection[str]) -> None:
    """Raise InputError if the name of a new organism is nearly that of a known or loaded one."""
    if taxon in loaded or find_organism(taxon):
        return
    names = {name: organism.name for organism in ORGANISMS for name in _spellings(organism)}
    names |= {normalise_name(name): name for name in loaded if not name.isdigit()}
    given = normalise_name(taxon)
    close = get_close_matches(given, names, n=1, cutoff=0.75 if len(given) <= 6 else 0.88)
    if taxon.isdigit():
        # Related species have neighbouring ids, so only exchanged digits are a mistake.
        names = {other: other for other in loaded if sorted(other) == sorted(taxon)}
        close = list(names)
    for name in close:
        raise InputError(
            f"there is no organism named {taxon!r}. Did you mean {parameter(taxon=names[name])}? "
            "For another organism, give its full name."
        )


def _spellings(organism: Organism) -> list[str]:
    genus, species = organism.species.lower().split()
    return [organism.name, genus + species, genus[0] + species, genus]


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
    unique = list(set(identifiers) - {""})
    matches = index.match_all(unique)
    genes, ways = matched_genes(matches), np.array([match.matched_by for match in matches], object)
    if taxon in _CASE_SENSITIVE_TAXA:
        genes[[n for n in np.flatnonzero(ways == "case") if not unique[n].islower()]] = -1
    support = np.zeros(len(index.genes) + 1)
    # Short aliases recur across organisms by chance.
    np.maximum.at(support, genes, np.where(ways == "alias", 0.5, 1.0))
    count = float(support[:-1].sum())
    return count, count / max(1, min(len(unique), len(index.genes)))
