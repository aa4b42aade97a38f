"""Keeping the values that a user has edited in Cypher when an experiment is mapped again."""

from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers
from annograph.core.options import Collapse
from annograph.core.ranking import Ranking
from annograph.loader.experiments.vectors import resized
from annograph.queries.experiments import Vectors


class Edits:
    """A stored value counts as edited if it differs from what the former mapping gives.

    The value of a gene with one row is that row's only copy, so there an edit is one of the row.
    """

    def __init__(
        self, before: Integers, after: Integers, background: Integers, collapse: Collapse
    ) -> None:
        """`before` and `after` give each row's slot, or -1."""
        self._before, self._after = before, after
        self._background, self._collapse = background, collapse
        self._mapped = np.flatnonzero(before >= 0)

    def apply(self, rows: Ranking, old: Vectors, remapped: Ranking) -> Ranking:
        """Copy the edits into the remapped vectors. An edit follows its row to a new gene."""
        length = max(len(old.ranking.values), len(remapped.values), int(self._before.max()) + 1)
        edited, remapped = resized(old.ranking, length), resized(remapped, length)
        # Find the row that represented each slot's gene, and the slot that this row maps to now.
        row = np.full(length, -1)
        for representatives in (self._mapped, old.chosen[self._before[old.chosen] >= 0]):
            row[self._before[representatives]] = representatives
        moved = np.where(row >= 0, self._after[row], -1)
        target = np.where(moved >= 0, moved, np.arange(length))
        former, columns = rows.take(row), {}
        for name in ("values", "effects", "padj"):
            read, was, kept, new = (getattr(r, name) for r in (rows, former, edited, remapped))
            if read is None or kept is None:
                # The whole vector is absent, or it was added or removed in Cypher.
                columns[name] = kept
                continue
            slots = np.flatnonzero(
                ~np.isclose(kept, self._unedited(name, read, was), 1e-12, 1e-300, equal_nan=True)
            )
            new[target[slots]] = kept[slots]
            columns[name] = new
        return replace(edited, **columns)

    def _unedited(self, name: str, rows: Floats, strongest: Floats) -> Floats:
        """Rebuild a vector as the former mapping stored it, given each gene's strongest row."""
        if self._collapse != "strongest" and name != "padj":
            groups = pd.Series(rows[self._mapped]).groupby(self._before[self._mapped])
            strongest = groups.agg(self._collapse).reindex(range(len(strongest))).to_numpy()
        if name != "values":
            return strongest
        filled = np.isin(np.arange(len(strongest)), self._background) & np.isnan(strongest)
        return np.where(filled, 0, strongest)
