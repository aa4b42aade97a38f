"""Mapping stored experiments again when their organism's genes change."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annograph.core.genes import Gene
from annograph.core.options import Collapse
from annograph.core.tables import batches
from annograph.loader.experiments.edits import Edits
from annograph.loader.experiments.organism_genes import OrganismGenes
from annograph.loader.experiments.used_names import changed_names, used_names
from annograph.loader.experiments.vectors import MatchedRows, SlotMap, is_edited
from annograph.queries.cypher import cypher
from annograph.queries.experiment_writes import ContrastUpdate, write_contrasts, write_mapping
from annograph.queries.experiments import Selected, Vectors, read_contrasts, read_vectors
from annograph.queries.originals import (
    read_background_slots,
    read_identifiers,
    read_mapping,
    read_row_slots,
    read_rows,
)
from annograph.store.client.transaction import Transaction


class _Stored(NamedTuple):
    name: str
    names_checksum: str
    """The same for experiments with the same identifiers and background."""
    collapse: Collapse
    genome: bool
    genome_checksum: str | None


def remap_experiments(tx: Transaction, taxon: str, *, renamed: Sequence[Gene]) -> list[str]:
    """Map an organism's experiments to its current genes, and return the names of those changed.

    `renamed` has the old and the new record of each gene that was renamed, added or retired.
    Without any, only experiments with the background "genome" can be affected.
    """
    stored = map(
        _Stored._make, tx.row(cypher("reads/mapped_experiments"), taxon=taxon)["experiments"]
    )
    organism, changed = cache(lambda: OrganismGenes(tx, taxon)), changed_names(renamed)
    alike = defaultdict(list)
    for experiment in stored:
        alike[experiment.names_checksum, experiment.genome].append(experiment)
    affected = [
        group
        for group in alike.values()
        if _uses_any(tx, group[0], changed)
        or (group[0].genome and {e.genome_checksum for e in group} != {organism().genome_checksum})
    ]
    outdated = []
    for group in affected:
        matched = MatchedRows(organism(), *read_identifiers(tx, group[0].name), group[0].genome)
        organism().give_slots(matched.ids)
        slot_map = SlotMap(organism(), matched)
        outdated += [e.name for e in group if _remap_experiment(organism(), e, slot_map)]
    return sorted(outdated)


def _uses_any(tx: Transaction, experiment: _Stored, names: NDArray[np.uint32]) -> bool:
    if not len(names):
        return False
    used = used_names(tx, experiment.names_checksum, lambda: read_identifiers(tx, experiment.name))
    return bool((used.searchsorted(names) < used.searchsorted(names, "right")).any())


def _remap_experiment(organism: OrganismGenes, experiment: _Stored, slot_map: SlotMap) -> bool:
    """Store an experiment's new mapping and vectors, and return whether runs are outdated."""
    tx, name, collapse = organism.tx, experiment.name, experiment.collapse
    before, filled = read_mapping(tx, name), read_background_slots(tx, name)
    if not len(row_slots := read_row_slots(tx, name)):
        row_slots = np.array([organism.slots.get(gene, -1) for gene in before["gene_id"].tolist()])
    # Slots are compared, because a gene that was deleted in Cypher comes back with a new one.
    same = np.array_equal(row_slots, slot_map.row_slots) and np.array_equal(
        filled, slot_map.background_slots
    )
    if not same or experiment.genome or not before.equals(slot_map.table):
        write_mapping(tx, name, slot_map.tables, slot_map.properties)
    if same:
        return False
    edits, changed = Edits(row_slots, slot_map.row_slots, filled, collapse), False
    for batch in batches(read_contrasts(tx, [Selected([name])])):
        former, updates = read_vectors(tx, batch, with_padj=True), []
        originals = read_rows(tx, batch, [old.ranking for old in former], row_slots)
        for contrast, old, rows in zip(batch, former, originals, strict=True):
            remapped, chosen = slot_map.vectors(rows, collapse)
            new = edits.apply(rows, old, remapped)
            outdated = is_edited(contrast, old.ranking) or slot_map.outdates(old.ranking, new)
            rows = replace(rows, design=old.ranking.design)
            updates.append(ContrastUpdate(contrast.node, {}, rows, Vectors(new, chosen), outdated))
            changed |= outdated
        write_contrasts(tx, name, updates, slot_map.row_slots)
    return changed
