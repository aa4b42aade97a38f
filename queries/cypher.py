"""The Cypher files.

A query that looks nodes up by their database ids has no condition that an index could answer. Right
after a load the planner's statistics still say that the graph is empty, and it would read that
index once for each id. A test checks the plans.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from annograph.core.arrays import Integers
from annograph.core.monitor import Advance, ignore
from annograph.store.client.transaction import Transaction

Properties = dict[str, Any]
_BATCH_SIZE = 50_000


@cache
def cypher(name: str) -> str:
    """The text of a query, such as `reads/ancestors`."""
    return files("annograph.queries").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


def merge_nodes(
    tx: Transaction, nodes: str, rows: Sequence[Properties], source: str | None = None
) -> list[str]:
    """Create or update genes, terms, substrates or a source's sets; give their element ids."""
    query = cypher(f"writes/merge_{nodes}")
    return [
        node
        for start in range(0, len(rows), _BATCH_SIZE)
        for node in tx.row(query, rows=rows[start : start + _BATCH_SIZE], source=source)["nodes"]
    ]


def create_links(
    tx: Transaction,
    link_type: str,
    starts: tuple[Sequence[str], Integers],
    ends: tuple[Sequence[str], Integers],
    properties: tuple[Sequence[Properties], Integers],
    advance: Advance = ignore,
) -> None:
    """Create relationships. Each pair holds distinct values, and which of them each link has."""
    for start in range(0, len(starts[1]), _BATCH_SIZE):
        batch = slice(start, start + _BATCH_SIZE)
        (start_nodes, a), (end_nodes, b), (maps, picks) = (
            _compact(values, positions[batch]) for values, positions in (starts, ends, properties)
        )
        tx.run(
            cypher("writes/create_links"),
            type=link_type,
            startNodes=start_nodes,
            starts=a,
            endNodes=end_nodes,
            ends=b,
            properties=maps,
            picks=picks,
        )
        advance(len(picks))


def _compact(values: Sequence[Any], positions: Integers) -> tuple[list[Any], list[int]]:
    used, picks = np.unique(positions, return_inverse=True)
    return [values[position] for position in used.tolist()], picks.tolist()


def delete_retired(tx: Transaction) -> None:
    """Delete the retired nodes that nothing touches any more."""
    # Deleting an organism's last contrast frees its genes, which takes a second round.
    if tx.row(cypher("writes/delete_retired"))["deleted"]:
        tx.run(cypher("writes/delete_retired"))
