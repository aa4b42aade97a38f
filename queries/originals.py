"""An experiment's rows as they were read, from which it can be mapped to genes again.

A row that is its gene's only one is stored once, in the contrast's vectors. The `Original` node has
the other rows, and a mask that says which they are. Without a mask it has all rows.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers
from annograph.core.ranking import Ranking
from annograph.queries.codec import pack_array, unpack_array, unpack_table
from annograph.queries.cypher import Properties, cypher
from annograph.queries.experiments import StoredContrast, read_vectors
from annograph.store.client.transaction import Transaction

COLUMNS = ("values", "effects", "padj")


def _table(tx: Transaction, experiment: str, table: str) -> Any:
    return tx.row(cypher("reads/experiment_table"), name=experiment, table=table)["table"]


def read_identifiers(tx: Transaction, experiment: str) -> tuple[pd.DataFrame, list[str]]:
    """Return an experiment's identifier columns and its background."""
    return unpack_table(_table(tx, experiment, "identifiers")), _table(tx, experiment, "background")


def read_mapping(tx: Transaction, experiment: str) -> pd.DataFrame:
    return unpack_table(_table(tx, experiment, "mapping"))


def read_background_slots(tx: Transaction, experiment: str) -> Integers:
    """Return the slots that count as measured because the experiment has a background."""
    return np.array(_table(tx, experiment, "slots") or [], np.int64)


def read_expression(tx: Transaction, experiment: str) -> Floats | None:
    packed = _table(tx, experiment, "expression")
    return None if packed is None else unpack_array(packed)


def read_row_slots(tx: Transaction, experiment: str) -> Integers:
    """Return each row's slot or -1. An experiment whose contrasts have all rows may have none."""
    packed = _table(tx, experiment, "rowSlots")
    return np.empty(0, np.int64) if packed is None else unpack_table(packed)["slot"].to_numpy()


def pack_rows(rows: Ranking, vectors: Ranking, row_slots: Integers) -> Properties:
    """Pack the rows that cannot be taken from the vectors again."""
    again = vectors.take(vectors.within(row_slots))
    apart = (row_slots < 0) | (np.bincount(row_slots + 1)[row_slots + 1] > 1)
    columns = {name: getattr(rows, name) for name in COLUMNS}
    for name, own in columns.items():
        if own is not None and (other := getattr(again, name)) is not None:
            apart |= (own != other) & ~(np.isnan(own) & np.isnan(other))
    packed = {name: own if own is None else pack_array(own[apart]) for name, own in columns.items()}
    return {"rows": np.packbits(apart).tobytes(), **packed}


def read_rows(
    tx: Transaction,
    contrasts: Sequence[StoredContrast],
    vectors: Sequence[Ranking],
    row_slots: Integers,
) -> list[Ranking]:
    """Return one experiment's contrasts as in its file, with a value for each row."""
    stored = tx.rows(cypher("reads/contrast_originals"), nodes=[c.node for c in contrasts])
    return [_unpack_rows(*pair, row_slots) for pair in zip(stored, vectors, strict=True)]


def read_columns(tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[Ranking]:
    """Return contrasts of any experiments as in their files."""
    return [rows for _, rows in read_vectors_and_rows(tx, contrasts)]


def read_vectors_and_rows(
    tx: Transaction, contrasts: Sequence[StoredContrast]
) -> list[tuple[Ranking, Ranking]]:
    """Return contrasts of any experiments by slot, and as in their files."""
    slots = {name: read_row_slots(tx, name) for name in {c.experiment for c in contrasts}}
    return [
        (vectors, read_rows(tx, [contrast], [vectors], slots[contrast.experiment])[0])
        for contrast, (vectors, _) in zip(
            contrasts, read_vectors(tx, contrasts, with_padj=True), strict=True
        )
    ]


def _unpack_rows(stored: Properties, vectors: Ranking, row_slots: Integers) -> Ranking:
    columns: Properties = {name: stored[name] and unpack_array(stored[name]) for name in COLUMNS}
    if stored["rows"] is not None:
        apart = np.unpackbits(np.frombuffer(stored["rows"], np.uint8), count=len(row_slots)) == 1
        taken = vectors.take(vectors.within(row_slots))
        for name, own in columns.items():
            if own is not None:
                column = getattr(taken, name)
                columns[name] = np.full(len(apart), np.nan) if column is None else column
                columns[name][apart] = own
    return Ranking(**columns)
