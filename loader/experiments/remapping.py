"""Mapping stored experiments again when their organism's genes change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers
from annograph.core.genes import Gene
from annograph.core.options import Collapse
from annograph.core.ranking import Ranking
from annograph.core.tables import batches
from annograph.loader.experiments.vectors import OrganismGenes, SlotMap, is_edited, resized
from annograph.queries.cypher import Properties
from annograph.queries.experiments import (
    ContrastUpdate,
    StoredContrast,
    Vectors,
    read_background_slots,
    read_columns,
    read_contrasts,
    read_experiments,
    read_identifiers,
    read_mapping,
    read_vectors,
    write_contrasts,
    write_mapping,
)
from annograph.store.client.transaction import Transaction


def remap_experiments(tx: Transaction, taxon: str, *, renamed: Sequence[Gene]) -> list[str]:
    """Map an organism's experiments to its current genes, and return the names of those changed.

    `renamed` has the old and the new record of each gene that was renamed, added or retired.
    Without any, only experiments with the background "genome" can be affected.
    """
    experiments = [
        experiment
        for experiment in read_experiments(tx).values()
        if experiment["taxon"] == taxon and (renamed or experiment["genome"])
    ]
    if not experiments:
        return []
    organism, contrasts = OrganismGenes(tx, taxon), read_contrasts(tx)
    return [
        experiment["name"]
        for experiment in experiments
        if _remap_experiment(
            organism, experiment, [c for c in contrasts if c.experiment == experiment["name"]]
        )
    ]


def _remap_experiment(
    organism: OrganismGenes, experiment: Properties, contrasts: list[StoredContrast]
) -> bool:
    tx, name, collapse = organism.tx, experiment["name"], experiment["collapse"]
    identifiers, background = read_identifiers(tx, name)
    slot_map = SlotMap(organism, identifiers, background, experiment["genome"], collapse)
    before, after = read_mapping(tx, name), slot_map.rows.table()
    filled = read_background_slots(tx, name)
    same_background = np.array_equal(filled, slot_map.background_slots)
    if not (same_background and before.equals(after)):
        write_mapping(tx, name, after, slot_map.background_slots)
    if same_background and before["gene_id"].equals(after["gene_id"]):
        return False
    slots = organism.genes.slots
    edits = _Edits(_row_slots(before, slots), _row_slots(after, slots), filled, collapse)
    changed = False
    for batch in batches(contrasts):
        old_vectors, updates = read_vectors(tx, batch, with_padj=True), []
        for contrast, old, rows in zip(batch, old_vectors, read_columns(tx, batch), strict=True):
            remapped, chosen = slot_map.vectors(rows)
            new = edits.apply(rows, old, remapped)
            outdated = is_edited(contrast, old.ranking) or slot_map.outdates(old.ranking, new)
            updates.append(ContrastUpdate(contrast.node, {}, {}, Vectors(new, chosen), outdated))
            changed |= outdated
        write_contrasts(tx, name, updates)
    return changed


def _row_slots(mapping: pd.DataFrame, slots: Mapping[str, int]) -> Integers:
    return np.array([slots.get(gene, -1) for gene in mapping["gene_id"].tolist()], np.int64)


class _Edits:
    """Preserves the values that a user has edited in Cypher when an experiment is remapped.

    A stored value counts as edited if it differs from what the former mapping gives.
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
        length = max(len(old.ranking.values), len(remapped.values), self._before.max() + 1)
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
