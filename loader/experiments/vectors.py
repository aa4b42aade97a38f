"""Turning an experiment's contrasts into the stored vectors, which are indexed by gene slot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats
from annograph.core.options import Collapse
from annograph.core.ranking import Ranking
from annograph.loader.experiments.mapping import RowMapping
from annograph.loader.experiments.organism_genes import OrganismGenes
from annograph.queries.experiment_writes import pack_mapping
from annograph.queries.experiments import StoredContrast, Vectors
from annograph.store.client.checksums import vector_checksum


class MatchedRows:
    """An experiment's rows and background, matched to an organism's genes."""

    def __init__(
        self,
        organism: OrganismGenes,
        identifiers: pd.DataFrame,
        background: Sequence[str],
        genome: bool,
    ) -> None:
        self.rows = RowMapping(identifiers, organism.index)
        self.table = self.rows.table()
        self.genome, self.has_background = genome, bool(genome or background)
        self.background = organism.background(background, genome)
        self.measured = np.flatnonzero(np.bincount(np.append(self.rows.genes, self.background)))
        """The index positions of the rows' and the background's genes."""
        self.ids = [organism.index.genes[gene].id for gene in self.measured.tolist()]


class SlotMap:
    """Maps an experiment's rows and background to the slots that their genes have been given."""

    def __init__(self, organism: OrganismGenes, matched: MatchedRows) -> None:
        self.rows, self.table, self._genome = matched.rows, matched.table, matched.genome
        slots = np.array(list(map(organism.slots.__getitem__, matched.ids)), np.int64)
        self.background_slots = np.sort(slots if matched.has_background else slots[:0])
        """The slots in which a gene without a value ties at zero."""
        gene_slots = slots[np.searchsorted(matched.measured, self.rows.genes)]
        self._gene_of_slot = np.full(slots.max(initial=-1) + 1, -1)
        self._gene_of_slot[gene_slots] = np.arange(len(gene_slots))
        positions = np.searchsorted(self.rows.genes, self.rows.gene_of_row)
        self.row_slots = np.append(gene_slots, -1)[
            np.where(self.rows.gene_of_row < 0, -1, positions)
        ]
        """The slot of each row's gene, or -1."""
        self._placeholder_slots = slots[organism.index.placeholders[matched.measured]]
        self._retired_slots = [organism.slots[g] for g in organism.retired if g in organism.slots]
        self.tables = pack_mapping(self.table, self.row_slots, self.background_slots)
        self.properties = {
            "mapped": int((self.rows.gene_of_row >= 0).sum()),
            "genomeChecksum": organism.genome_checksum if self._genome else None,
        }
        """What the experiment's node records of the mapping. Its `Original` has the `tables`."""

    def vectors(self, original: Ranking, collapse: Collapse) -> Vectors:
        collapsed, chosen = self.rows.collapse(original, collapse)
        ranking = collapsed.take(self._gene_of_slot)
        filled = self.background_slots
        ranking.values[filled[np.isnan(ranking.values[filled])]] = 0
        return Vectors(ranking, chosen)

    def outdates(self, old: Ranking, new: Ranking) -> bool:
        """Return whether the new values differ enough to outdate the runs on the old ones.

        Retired genes are ignored, since results outlive their sources. So are placeholder genes
        that a gene set or a network has just added, and genes that only enter or leave the
        background "genome". The source that moves them outdates the runs that use it.
        """
        length = max(len(old.values), len(new.values), *self._retired_slots, 0) + 1
        old, new = resized(old, length), resized(new, length)
        slots, placeholders = np.arange(length), self._placeholder_slots
        slots[self._retired_slots] = slots[placeholders[np.isnan(old.values[placeholders])]] = -1
        if self._genome:
            slots[(np.nan_to_num(old.values) == 0) & (np.nan_to_num(new.values) == 0)] = -1
        return not same_values(old.take(slots), new.take(slots))


def is_edited(contrast: StoredContrast, vectors: Ranking) -> bool:
    """Return whether a contrast's vectors were edited in Cypher since its last `refresh`."""
    return vector_checksum(vectors) != contrast.checksum


def resized(ranking: Ranking, length: int) -> Ranking:
    return ranking.take(ranking.within(np.arange(length)))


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
