"""Mapping stored experiments again when their organism's genes change."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers
from annograph.core.options import Collapse
from annograph.core.ranking import Ranking
from annograph.core.tables import batches
from annograph.loader.experiments.vectors import Organism, Placement, is_edited, resized
from annograph.queries import experiments as stored
from annograph.queries.cypher import Properties
from annograph.queries.experiments import ContrastUpdate, StoredContrast, Vectors
from annograph.store.client.transaction import Transaction


def map_again(tx: Transaction, taxon: str, *, renamed: bool) -> list[str]:
    """Bring an organism's experiments in line with its genes, and name those that changed.

    Unless genes were `renamed`, only a background of all annotated genes can differ.
    """
    experiments = [
        experiment
        for experiment in stored.read_experiments(tx).values()
        if experiment["taxon"] == taxon and (renamed or experiment["genome"])
    ]
    if not experiments:
        return []
    organism, contrasts = Organism(tx, taxon), stored.read_contrasts(tx)
    return [
        experiment["name"]
        for experiment in experiments
        if _map_again(
            organism, experiment, [c for c in contrasts if c.experiment == experiment["name"]]
        )
    ]


def _map_again(organism: Organism, experiment: Properties, contrasts: list[StoredContrast]) -> bool:
    tx, name, collapse = organism.tx, experiment["name"], experiment["collapse"]
    identifiers, background = stored.read_identifiers(tx, name)
    placement = Placement(organism, identifiers, background, experiment["genome"], collapse)
    before, after = stored.read_mapping(tx, name), placement.rows.table()
    filled = stored.read_background_slots(tx, name)
    same_background = np.array_equal(filled, placement.background_slots)
    if not (same_background and before.equals(after)):
        stored.write_mapping(tx, name, after, placement.background_slots)
    if same_background and before["gene_id"].equals(after["gene_id"]):
        return False
    slots = organism.genes.slots
    edits = _Edits(_row_slots(before, slots), _row_slots(after, slots), filled, collapse)
    changed = False
    for batch in batches(contrasts):
        olds, updates = stored.read_vectors(tx, batch, with_padj=True), []
        for contrast, old, rows in zip(batch, olds, stored.read_columns(tx, batch), strict=True):
            placed, chosen = placement.vectors(rows)
            new = edits.carried_over(rows, old, placed)
            outdated = is_edited(contrast, old.ranking) or placement.outdates(old.ranking, new)
            updates.append(ContrastUpdate(contrast.node, {}, {}, Vectors(new, chosen), outdated))
            changed |= outdated
        stored.write_contrasts(tx, name, updates)
    return changed


def _row_slots(mapping: pd.DataFrame, slots: Mapping[str, int]) -> Integers:
    return np.array([slots.get(gene, -1) for gene in mapping["gene_id"].tolist()], np.int64)


class _Edits:
    """Numbers that were changed in Cypher: those that the former mapping does not explain."""

    def __init__(
        self, before: Integers, after: Integers, background: Integers, collapse: Collapse
    ) -> None:
        """`before` and `after` give each row's slot, or -1."""
        self._before, self._after = before, after
        self._background, self._collapse = background, collapse
        self._mapped = np.flatnonzero(before >= 0)

    def carried_over(self, rows: Ranking, old: Vectors, placed: Ranking) -> Ranking:
        """The newly placed vectors with the edits. An edit follows its row to another gene."""
        length = max(len(old.ranking.values), len(placed.values), self._before.max() + 1)
        edited, placed = resized(old.ranking, length), resized(placed, length)
        # The row that stood for each slot's gene, and the slot that it has now.
        row = np.full(length, -1)
        for standing in (self._mapped, old.chosen[self._before[old.chosen] >= 0]):
            row[self._before[standing]] = standing
        moved = np.where(row >= 0, self._after[row], -1)
        target = np.where(moved >= 0, moved, np.arange(length))
        former, columns = rows.take(row), {}
        for name in ("values", "effects", "padj"):
            read, was, kept, new = (getattr(r, name) for r in (rows, former, edited, placed))
            if read is None or kept is None:
                # The whole vector is absent, or it was added or removed in Cypher.
                columns[name] = kept
                continue
            slots = np.flatnonzero(
                ~np.isclose(kept, self._as_placed(name, read, was), 1e-12, 1e-300, equal_nan=True)
            )
            new[target[slots]] = kept[slots]
            columns[name] = new
        return replace(edited, **columns)

    def _as_placed(self, name: str, rows: Floats, strongest: Floats) -> Floats:
        """A vector as the former mapping made it, given each gene's strongest row."""
        if self._collapse != "strongest" and name != "padj":
            groups = pd.Series(rows[self._mapped]).groupby(self._before[self._mapped])
            strongest = groups.agg(self._collapse).reindex(range(len(strongest))).to_numpy()
        if name != "values":
            return strongest
        filled = np.isin(np.arange(len(strongest)), self._background) & np.isnan(strongest)
        return np.where(filled, 0, strongest)
