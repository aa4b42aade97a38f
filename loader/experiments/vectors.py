"""Turning an experiment's contrasts into the stored vectors, which are indexed by gene slot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers
from annograph.core.options import Collapse
from annograph.core.ranking import Ranking
from annograph.loader.experiments.mapping import RowMapping, background_genes
from annograph.loader.genes.index import NameIndex
from annograph.queries.experiments import StoredContrast, Vectors
from annograph.queries.genes import annotated_genes, assign_slots, read_genes
from annograph.store.client.checksums import vector_checksum
from annograph.store.client.transaction import Transaction


class OrganismGenes:
    """The stored genes of one taxon and their name index, valid within one transaction."""

    def __init__(self, tx: Transaction, taxon: str) -> None:
        self.tx, self.taxon = tx, taxon
        self.genes = read_genes(tx, taxon)
        self.index = NameIndex(self.genes.current)

    def background(self, identifiers: Sequence[str], genome: bool) -> Integers:
        """Return the index positions of these genes, and with `genome` of all annotated ones."""
        annotated = annotated_genes(self.tx, self.taxon) if genome else ()
        return background_genes(self.index, identifiers, annotated)


class SlotMap:
    """Maps an experiment's rows and background to gene slots, giving slots to genes without one."""

    def __init__(
        self,
        organism: OrganismGenes,
        identifiers: pd.DataFrame,
        background: list[str],
        genome: bool,
        collapse: Collapse,
    ) -> None:
        tx, index, slots = organism.tx, organism.index, organism.genes.slots
        self.rows = RowMapping(identifiers, index)
        self._collapse = collapse
        self.background = organism.background(background, genome)
        measured = np.union1d(self.rows.genes, self.background)
        ids = [index.genes[gene].id for gene in measured.tolist()]
        if without_slot := sorted(gene for gene in ids if gene not in slots):
            slots.update(assign_slots(tx, without_slot))
        self._slots = np.array([slots[gene] for gene in ids], np.int64)
        self.background_slots = np.sort(self._slots if genome or background else self._slots[:0])
        """The slots in which a gene without a value ties at zero."""
        self._row_slots = self._slots[np.searchsorted(measured, self.rows.genes)]
        placeholders = [
            gene for gene in (index.genes[n] for n in measured.tolist()) if gene.is_placeholder
        ]
        self._placeholder_slots = [slots[gene.id] for gene in placeholders]
        self._retired_slots = [slots[gene] for gene in organism.genes.retired if gene in slots]

    def vectors(self, original: Ranking) -> Vectors:
        collapsed, chosen = self.rows.collapse(original, self._collapse)
        genes = np.full(self._slots.max(initial=-1) + 1, -1)
        genes[self._row_slots] = np.arange(len(self._row_slots))
        ranking = collapsed.take(genes)
        filled = self.background_slots
        ranking.values[filled[np.isnan(ranking.values[filled])]] = 0
        return Vectors(ranking, chosen)

    def outdates(self, old: Ranking, new: Ranking) -> bool:
        """Return whether the new values differ enough to outdate the runs on the old ones.

        Retired genes are ignored, since results outlive their sources. So are placeholder genes
        that a gene set or a network has just added.
        """
        length = max(len(old.values), len(new.values), *self._retired_slots, 0) + 1
        old, new = resized(old, length), resized(new, length)
        slots, placeholders = np.arange(length), np.array(self._placeholder_slots, np.int64)
        slots[self._retired_slots] = slots[placeholders[np.isnan(old.values[placeholders])]] = -1
        return not same_values(old.take(slots), new.take(slots))


def is_edited(contrast: StoredContrast, vectors: Ranking) -> bool:
    """Return whether a contrast's vectors were edited in Cypher since its last `refresh`."""
    return vector_checksum(vectors.values, vectors.effects, vectors.signed) != contrast.checksum


def resized(ranking: Ranking, length: int) -> Ranking:
    slots = np.arange(length)
    return ranking.take(np.where(slots < len(ranking.values), slots, -1))


def same_values(first: Ranking, second: Ranking) -> bool:
    """Return whether two contrasts rank the same genes in the same way."""

    def same(a: Floats | None, b: Floats | None) -> bool:
        return a is b if a is None or b is None else np.array_equal(a, b, equal_nan=True)

    length = max(len(first.values), len(second.values))
    first, second = resized(first, length), resized(second, length)
    return (
        first.signed == second.signed
        and same(first.values, second.values)
        and same(first.effects, second.effects)
    )


def same_samples(first: Ranking, second: Ranking) -> bool:
    """Return whether two contrasts have the same samples and design, or both have none."""
    a, b = first.design, second.design
    if a is None or b is None or first.expression is None or second.expression is None:
        return a is b
    # Sorting each sample's values makes the order of the rows irrelevant.
    return replace(a, samples=()) == replace(b, samples=()) and np.array_equal(
        np.sort(first.expression[:, list(a.samples)], axis=0),
        np.sort(second.expression[:, list(b.samples)], axis=0),
        equal_nan=True,
    )
