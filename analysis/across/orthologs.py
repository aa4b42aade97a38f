"""Project one organism's values onto the genes of another, through their orthologs."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.evidence import incidence


class Projection:
    """Gives each gene of the other organism the mean value of its measured orthologs.

    A gene with a one-to-one ortholog therefore gets exactly that gene's value. `pairs` has a row
    for each pair of orthologs, which may repeat: the `slot` of the measured organism's gene, and
    `other_gene` with its `other_slot`. A slot of -1 marks a gene that was never measured.
    """

    def __init__(self, pairs: pd.DataFrame) -> None:
        self.pairs = pairs
        pairs = pairs[pairs["slot"] >= 0]
        targets = pairs.drop_duplicates("other_gene").sort_values("other_gene")
        self.genes = pd.Index(targets["other_gene"])
        """The ids of the other organism's genes, in the order of the projected values."""
        self.slots: Integers = targets["other_slot"].to_numpy(np.int64)
        """The slots of those genes."""
        self._sources, columns = np.unique(pairs["slot"].to_numpy(np.int64), return_inverse=True)
        rows = self.genes.get_indexer(pd.Index(pairs["other_gene"]))
        self._matrix = incidence(rows, columns, (len(self.genes), len(self._sources)))

    def __call__(self, values: Floats) -> Floats:
        """Project values by slot, of one contrast or with a row a contrast. NaN is not measured."""
        own = at_slots(values, self._sources).T
        measured = ~np.isnan(own)
        sums = self._matrix @ np.where(measured, own, 0)
        counts = self._matrix @ measured.astype(np.float64)
        return np.asarray(sums / np.where(counts > 0, counts, np.nan)).T

    def without_copies(self, weights: Sparse, genes: pd.Series[str]) -> Sparse:
        """Keep one of a set's members that have the same orthologs, with their mean weight.

        Such paralogs, as human HLA-DRB1 to HLA-DRB5, get one mouse value, which must count once.
        `weights` has a row for each of the other organism's `genes`, and a column for each set.
        """
        matrix = self._matrix
        orthologs = [matrix.indices[a:b].tobytes() for a, b in pairwise(matrix.indptr)]
        families = pd.Series(orthologs, self.genes, dtype=object)
        families = families[families.duplicated(keep=False)].reindex(pd.Index(genes))
        entries = weights.tocoo()
        links = pd.DataFrame({"gene": entries.row, "set": entries.col, "weight": entries.data})
        family = pd.factorize(families)[0][entries.row]
        copies = links[family >= 0].assign(family=family[family >= 0])
        merged = copies.groupby(["family", "set"], as_index=False).agg(
            {"gene": "min", "weight": "mean"}
        )
        kept = pd.concat([links[family < 0], merged[merged["weight"] != 0]])
        return sparse.csr_array((kept["weight"], (kept["gene"], kept["set"])), shape=weights.shape)


def at_slots(values: Floats, slots: Integers) -> Floats:
    """Take positions along the last axis. One that is -1 or beyond the end gives NaN."""
    stored = (slots >= 0) & (slots < values.shape[-1])
    if not values.shape[-1]:
        return np.full((*values.shape[:-1], len(slots)), np.nan)
    taken = values.take(slots, axis=-1, mode="clip")
    taken[..., ~stored] = np.nan
    return taken
