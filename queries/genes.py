"""Reading an organism's genes, and assigning their slots.

A gene's slot is its index in the vectors of every contrast.
"""

from collections.abc import Sequence
from typing import NamedTuple

from annograph.core.genes import Gene
from annograph.core.knowledge import EVIDENCE_KINDS
from annograph.queries.cypher import cypher
from annograph.store.client.transaction import Transaction


class StoredGenes(NamedTuple):
    current: list[Gene]
    retired: dict[str, str]
    """The symbols of the retired genes, by id."""
    slots: dict[str, int]
    """The slots of the genes that have been measured, by id."""
    checksums: dict[str, int]
    """The checksum of each gene's names as last loaded, by id. A gene made in Cypher has none."""


def read_genes(tx: Transaction, taxon: str) -> StoredGenes:
    rows = tx.row(cypher("reads/genes"), taxon=taxon)["genes"]
    return StoredGenes(
        current=[
            Gene(gene, symbol, name, tuple(xrefs), tuple(aliases), tuple(others))
            for gene, symbol, name, xrefs, aliases, _, retired, _, others in rows
            if not retired
        ],
        retired={row[0]: row[1] for row in rows if row[6]},
        slots={row[0]: row[5] for row in rows if row[5] >= 0},
        checksums={row[0]: row[7] for row in rows if row[7] is not None},
    )


def all_gene_ids(tx: Transaction) -> set[str]:
    return set(tx.row(cypher("reads/gene_ids"))["ids"])


def annotated_genes(tx: Transaction, taxon: str) -> set[str]:
    return set(
        tx.row(cypher("reads/annotated_genes"), taxon=taxon, types=list(EVIDENCE_KINDS))["ids"]
    )


def assign_slots(tx: Transaction, genes: Sequence[str]) -> dict[str, int]:
    """Assign the next free slots to these genes, and return the slots by gene id."""
    first = tx.row(cypher("writes/assign_slots"), genes=genes)["first"]
    return {gene: first + number for number, gene in enumerate(genes)}


def rename_taxon(tx: Transaction, former: str, taxon: str) -> None:
    tx.run(cypher("writes/rename_taxon"), former=former, taxon=taxon)
