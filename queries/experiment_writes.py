"""Writing and removing experiments of any size, within one write."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from operator import call
from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.core.arrays import Integers
from annograph.core.experiment import Experiment
from annograph.core.ranking import Design, Ranking
from annograph.core.results import META
from annograph.core.tables import batches
from annograph.core.threads import parallel_map
from annograph.queries.codec import pack_array, pack_table
from annograph.queries.cypher import Properties, cypher
from annograph.queries.experiments import StoredContrast, Vectors, outdate_values
from annograph.queries.originals import COLUMNS, pack_rows
from annograph.queries.pieces import Pieces
from annograph.store.client.checksums import vector_checksum
from annograph.store.client.transaction import Transaction

_MEMORY_PER_BYTE = 6
"""The server holds a stored byte several times: as a parameter, as a record and in its log."""


def write_experiment(
    tx: Transaction, properties: Properties, experiment: Experiment, mapping: Properties
) -> None:
    """Upsert an experiment, and store its original tables and those of `pack_mapping`."""
    matrices = (contrast.ranking.expression for contrast in experiment.contrasts)
    tables = {
        "identifiers": pack_table(experiment.identifiers, distinct=True),
        "background": list(experiment.background),
        # No command reads this. It is the store's only copy of the user's raw, labelled matrix.
        "samples": None if experiment.samples is None else pack_table(experiment.samples),
        "expression": pack_array(next((m for m in matrices if m is not None), None)),
        **mapping,
    }
    (original,) = tx.stage([tables], _memory(tables))
    tx.run(cypher("writes/merge_experiment"), properties=properties, original=original)


def pack_mapping(
    mapping: pd.DataFrame, row_slots: Integers, background_slots: Integers
) -> Properties:
    """Pack how an experiment's identifiers map."""
    return {
        "mapping": pack_table(mapping, distinct=True),
        "rowSlots": pack_table(pd.DataFrame({"slot": row_slots}), distinct=True),
        "slots": background_slots.tolist() or None,
    }


def write_mapping(
    tx: Transaction, experiment: str, tables: Properties, properties: Properties
) -> None:
    query = cypher("writes/map_experiment")
    tx.run_bulk(query, _memory(tables), name=experiment, tables=tables, properties=properties)


def write_metadata(
    tx: Transaction,
    experiments: Mapping[str, Mapping[str, str]],
    contrasts: Mapping[StoredContrast, Mapping[str, str]],
) -> set[str]:
    """Set metadata, and return the experiments in which any has changed."""
    rows = {
        "experiments": [{"name": n, "meta": meta_properties(m)} for n, m in experiments.items()],
        "contrasts": [{"node": c.node, "meta": meta_properties(m)} for c, m in contrasts.items()],
    }
    results = [tx.row(cypher(f"writes/describe_{kind}"), rows=own) for kind, own in rows.items()]
    return {name for result in results for name in result["changed"]}


def meta_properties(meta: Mapping[str, str]) -> Properties:
    """Convert metadata to node properties. An empty value removes its property."""
    return {META + key: value or None for key, value in meta.items()}


def pack_design(design: Design | None) -> str | None:
    return json.dumps(asdict(design), default=lambda number: number.item()) if design else None


class ContrastUpdate(NamedTuple):
    node: str | None
    """The contrast's element id, or None for a new contrast."""
    properties: Properties
    rows: Ranking
    """Its values as in the file, and its design."""
    vectors: Vectors
    changed: bool
    """Whether its values differ from those that its runs were made on."""


def write_contrasts(
    tx: Transaction, experiment: str, updates: Sequence[ContrastUpdate], row_slots: Integers
) -> None:
    """Upsert contrasts and cache them, and outdate the runs of those whose values have changed."""
    checksums = [vector_checksum(update.vectors.ranking) for update in updates]
    rankings = [update.vectors.ranking for update in updates]
    steps: list[Callable[[], object]] = [
        lambda: _store(tx, experiment, updates, checksums, row_slots)
    ]
    if folder := tx.cache_folder:
        # The genes are ranked while the server stores their values.
        steps.append(lambda: Pieces(folder).add(zip(checksums, rankings, strict=True)))
    parallel_map(call, steps)


def _store(
    tx: Transaction,
    experiment: str,
    updates: Sequence[ContrastUpdate],
    checksums: Sequence[str],
    row_slots: Integers,
) -> None:
    new, stored = [], {}
    for update, checksum in zip(updates, checksums, strict=True):
        properties, original = _nodes(update, row_slots)
        properties["checksum"] = checksum
        if update.node:
            stored[update.node] = {"properties": properties, "original": original}
        else:
            new += [properties | {"revision": tx.revision}, original]
    if new:
        pairs = list(batches(tx.stage(new, sum(map(_memory, new))), 2))
        tx.run(cypher("writes/create_contrasts"), experiment=experiment, pairs=pairs)
    if stored:
        _update_contrasts(tx, stored)
    outdate_values(tx, [update.node for update in updates if update.node and update.changed])


def _nodes(update: ContrastUpdate, row_slots: Integers) -> tuple[Properties, Properties]:
    """Return the properties of a contrast, and those of its `Original` node."""
    ranking, chosen = update.vectors
    columns = {name: getattr(ranking, name) for name in COLUMNS}
    vectors = {name: None if own is None else own.tolist() for name, own in columns.items()}
    original = pack_rows(update.rows, ranking, row_slots)
    original["chosen"] = pack_array(chosen.astype(np.int32))
    original["design"] = pack_design(update.rows.design)
    return {**update.properties, **vectors, "measured": ranking.measured}, original


def _update_contrasts(tx: Transaction, stored: Mapping[str, dict[str, Properties]]) -> None:
    nodes = _internal_ids(tx, list(stored))
    rows = [{"node": node, **own} for node, own in zip(nodes, stored.values(), strict=True)]
    # Replacing a vector holds the old one too.
    size = 2 * sum(_memory(part) for own in stored.values() for part in own.values())
    tx.run_bulk(cypher("writes/update_contrasts"), size, rows=rows)


def _internal_ids(tx: Transaction, nodes: Sequence[str]) -> list[int]:
    return list(tx.row(cypher("reads/internal_ids"), nodes=nodes)["ids"])


def _memory(properties: Properties) -> int:
    """Estimate the server's memory for storing byte arrays and lists of numbers."""
    numbers = sum(len(own) for own in properties.values() if isinstance(own, list))
    packed = sum(len(own) for own in properties.values() if isinstance(own, bytes))
    return _vector_memory(numbers) + _MEMORY_PER_BYTE * packed


def _vector_memory(numbers: int) -> int:
    return _MEMORY_PER_BYTE * 8 * numbers


def remove_contrasts(tx: Transaction, contrasts: Sequence[StoredContrast]) -> None:
    """Delete contrasts. Those with runs are soft-deleted, and their runs outdated."""
    outdate_values(tx, [contrast.node for contrast in contrasts])
    for batch in batches(contrasts):
        nodes = _internal_ids(tx, [contrast.node for contrast in batch])
        size = _vector_memory(len(COLUMNS) * sum(contrast.measured for contrast in batch))
        tx.run_bulk(cypher("writes/remove_contrasts"), size, nodes=nodes)


def retire_experiment(tx: Transaction, name: str) -> None:
    """Soft-delete an experiment, and delete its contrasts and their runs."""
    for batch in batches(tx.rows(cypher("reads/experiment_parts"), name=name)):
        # A run's scores and relationships take about as much as a vector.
        size = _vector_memory(sum(c["measured"] * (len(COLUMNS) + len(c["runs"])) for c in batch))
        runs = [run for contrast in batch for run in contrast["runs"]]
        tx.run_bulk(cypher("writes/retire_runs"), size, ids=runs)
        tx.run_bulk(cypher("writes/remove_contrasts"), 0, nodes=[c["node"] for c in batch])
    tx.run_bulk(cypher("writes/retire_experiment"), 0, name=name)
