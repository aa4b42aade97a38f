"""The search behind `similar`: a bound for every contrast, and exact correlations for a few."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from annograph.analysis.across.orthologs import Projection, at_slots
from annograph.analysis.across.similar import best_matches
from annograph.analysis.across.spearman import Spearman
from annograph.api.across_values import Block, announce_projected, map_blocks
from annograph.api.matrix import Part, map_parts
from annograph.core.arrays import Floats
from annograph.core.options import SimilarOptions
from annograph.queries.experiments import StoredContrast
from annograph.store.client.store import Store


class Search:
    """Reads and correlates contrasts on some `genes` of one organism."""

    def __init__(
        self,
        store: Store,
        taxon: str,
        genes: pd.DataFrame,
        projections: Mapping[str, Projection],
        options: SimilarOptions,
    ) -> None:
        self._store, self._taxon, self._genes = store, taxon, genes
        self._projections, self._options = projections, options
        self._measured: dict[StoredContrast, int] = {}

    def values(self, contrasts: Sequence[StoredContrast]) -> Floats:
        """Read a matrix of contrasts by genes. The first may be unstored."""
        if len(contrasts) > 1 and not contrasts[0].node:
            return np.vstack([self.values(contrasts[:1]), self.values(contrasts[1:])])
        values = np.empty((len(contrasts), len(self._genes)))

        def keep(block: Block) -> None:
            values[block.rows] = self._take(contrasts, block)

        map_blocks(self._store, contrasts, self._genes, self._projections, keep)
        return values

    def best(self, contrasts: Sequence[StoredContrast]) -> list[StoredContrast]:
        """Find the best matches of the first contrast among the others."""
        query, others, top = self.values(contrasts[:1])[0], contrasts[1:], self._options.top
        spearman, measured = Spearman(query), int((~np.isnan(query)).sum())
        bounds = self._upper_bounds(spearman, others)
        correlations, shared = np.full(len(others), np.nan), np.zeros(len(others), np.int64)
        waiting, size = np.argsort(-bounds, kind="stable"), 2 * top
        best, least = waiting[:0], 0.0
        while len(waiting := waiting[bounds[waiting] >= least]):
            now, waiting, size = waiting[:size], waiting[size:], 4 * size
            correlations[now], shared[now] = self._correlate(spearman, [others[n] for n in now])
            best = best_matches(correlations, shared, measured, self._options)
            least = abs(correlations[best[-1]]) if len(best) == top else 0.0
        return [others[position] for position in best]

    def announce(self) -> None:
        """Say through how many genes the other organisms' contrasts were compared."""
        measured = np.array(list(self._measured.values()))
        announce_projected(list(self._measured), self._taxon, measured)

    def _upper_bounds(self, spearman: Spearman, contrasts: Sequence[StoredContrast]) -> Floats:
        """Bound each contrast's strength. Averaging over orthologs leaves nothing to bound by."""
        bounds, slots = np.full(len(contrasts), np.inf), self._genes["slot"].to_numpy()
        own = np.flatnonzero([contrast.taxon == self._taxon for contrast in contrasts])
        sign = -1 if self._options.opposite else 1

        def bound(part: Part) -> None:
            bins, errors = part.piece["bins"], part.piece["error"]
            bounds[own[part.positions]] = spearman.upper_bounds(
                bins, errors, part.rows, slots, sign
            )

        map_parts(self._store, [contrasts[position] for position in own.tolist()], bound)
        return bounds

    def _correlate(self, spearman: Spearman, contrasts: Sequence[StoredContrast]) -> Floats:
        """Return the correlations, and in a second row the numbers of shared genes."""
        found = np.empty((2, len(contrasts)))

        def correlate(block: Block) -> None:
            found[:, block.rows] = spearman(self._take(contrasts, block))

        map_blocks(self._store, contrasts, self._genes, self._projections, correlate)
        return found

    def _take(self, contrasts: Sequence[StoredContrast], block: Block) -> Floats:
        if block.taxon != self._taxon:
            counts = (~np.isnan(block.values)).sum(axis=1).tolist()
            self._measured.update(zip([contrasts[row] for row in block.rows], counts, strict=True))
        return at_slots(block.values, block.columns)
