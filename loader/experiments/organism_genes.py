"""An organism's genes as experiments are mapped to them, kept between calls while they last."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from itertools import filterfalse

from annograph.core.arrays import Integers
from annograph.loader.experiments.mapping import background_genes
from annograph.loader.genes.index import NameIndex
from annograph.queries.cypher import cypher
from annograph.queries.genes import StoredGenes, annotated_genes, assign_slots, read_genes
from annograph.queries.stamps import read_stamps
from annograph.store.client.transaction import Transaction


class OrganismGenes:
    """The stored genes of one taxon and their name index, valid within one transaction."""

    def __init__(self, tx: Transaction, taxon: str) -> None:
        self.tx, self.taxon, self.stamps = tx, taxon, read_stamps(tx)

        def read() -> tuple[StoredGenes, NameIndex]:
            genes = read_genes(tx, taxon)
            return genes, NameIndex(genes.current)

        genes, self.index = tx.cached(f"genes {taxon}", self.stamps.knowledge, read)
        self.retired = genes.retired

    @cached_property
    def slots(self) -> dict[str, int]:
        """The slot of each gene that has one, by id."""

        def read() -> dict[str, int]:
            columns = self.tx.row(cypher("reads/gene_slots"))
            return dict(zip(columns["id"], columns["slot"], strict=True))

        return self.tx.cached("slots", self.stamps.slots, read)

    def give_slots(self, genes: Sequence[str]) -> None:
        """Assign slots to those of the genes that have none."""
        if missing := sorted(filterfalse(self.slots.__contains__, genes)):
            slots = self.slots | assign_slots(self.tx, missing)
            self.stamps = read_stamps(self.tx)
            self.slots = slots

    @cached_property
    def annotated(self) -> set[str]:
        """The ids of the genes that have evidence."""
        name, state = f"annotated {self.taxon}", self.stamps.knowledge
        return self.tx.cached(name, state, lambda: annotated_genes(self.tx, self.taxon))

    def background(self, identifiers: Sequence[str], genome: bool) -> Integers:
        """Return the index positions of these genes, and with `genome` of all annotated ones."""
        return background_genes(self.index, identifiers, self.annotated if genome else ())

    @cached_property
    def genome_checksum(self) -> str:
        """The checksum of the genes in the background "genome"."""
        ids = sorted(self.index.genes[gene].id for gene in self.background((), True).tolist())
        return hashlib.sha256("\n".join(ids).encode()).hexdigest()[:16]
