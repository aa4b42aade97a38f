"""Choosing which gene keeps a database id that the sources list for several genes.

Such an id names one gene, but NCBI also lists it for overlapping read-throughs, antisense
transcripts and predicted genes. Probes and proteins can truly belong to several genes.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from annograph.core.genes import Gene

_GENE_ID = re.compile(r"(ENS[A-Z]*G|FBgn|WBGene|ZDB-GENE-|MGI:|RGD:|HGNC:|AT(?=\wG))[\dCMG-]+")
_TRANSCRIPT = re.compile(r"-(AS\d+|IT\d+|OT\d+|DT)$")
_PLACEHOLDER = re.compile(r"(LOC\d+)?")


def assign_shared_ids(genes: Sequence[Gene], annotated: Collection[int]) -> list[Gene]:
    """Remove each shared id from all genes but its owner, where the owner is clear.

    `annotated` holds the positions in `genes` of those with annotations. In an organism without
    any, every gene but the antisense and similar transcripts counts as annotated.
    """
    holders: dict[str, list[int]] = defaultdict(list)
    for number, gene in enumerate(genes):
        for xref in gene.xrefs:
            holders[xref].append(number)
    shared = {xref: held for xref, held in holders.items() if len(held) > 1 and _database(xref)}
    assigned = list(genes)
    for xref, held in shared.items():
        symbols = [genes[number].symbol for number in held]
        named = [number for number in held if _is_named(genes[number], symbols)]
        if annotated:
            owners = [number for number in named if number in annotated]
        else:
            owners = [number for number in named if not _TRANSCRIPT.search(genes[number].symbol)]
        if len(owners) != 1:
            continue
        owner, others = genes[owners[0]], [genes[n] for n in named if n not in owners]
        # ASPRV1 has an Ensembl id to itself, and the one that it shares is that of PCBP1-AS1.
        has_own = any(_database(own) == _database(xref) for own in owner.xrefs if own not in shared)
        if any(has_own or _are_paralogs(owner.symbol, other.symbol) for other in others):
            continue
        for number in set(held) - set(owners):
            kept = tuple(other for other in assigned[number].xrefs if other != xref)
            assigned[number] = assigned[number]._replace(xrefs=kept)
    return assigned


def _is_named(gene: Gene, symbols: Sequence[str]) -> bool:
    """Return whether a gene has its own name, unlike LOC102724560 or read-through ATRIP-TREX1."""
    # A GAF describes GPR75-ASB3 by its protein, so only its symbol shows the read-through.
    joined = gene.symbol.endswith(tuple(f"-{symbol}" for symbol in symbols))
    # A LOC gene may show the former symbol of its annotations, as LOC102724560 does CBSL.
    predicted = any(map(_PLACEHOLDER.fullmatch, (gene.symbol, *gene.other_symbols)))
    return not (predicted or joined or "readthrough" in gene.name)


def _are_paralogs(first: str, second: str) -> bool:
    """Return whether two symbols look like copies of a gene: SMN1 and SMN2, LGALS7 and LGALS7B."""
    return bool({first, first[:-1]} & {second, second[:-1]})


def _database(identifier: str) -> str:
    """Return the prefix of a gene database's id, or "" for any other identifier."""
    match = _GENE_ID.fullmatch(identifier)
    return match[1] if match else ""
