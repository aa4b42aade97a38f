"""Reading the Cypher files, and writing nodes and relationships in batches.

A query that looks nodes up by their database ids must have no condition that an index could answer.
Right after a load the planner's statistics still say that the graph is empty, and it would scan
that index once for each id. `tests/queries/test_plans.py` checks this.
"""

import sys
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from annograph.core.arrays import Integers
from annograph.store.client.transaction import Transaction

Properties = dict[str, Any]
_BATCH_SIZE = 50_000


@cache
def cypher(name: str) -> str:
    """Return the text of a query, such as `reads/ancestors`."""
    return files("annograph.queries").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


def link_cypher(name: str, link_type: str) -> str:
    """Return a query that creates relationships, with one of annograph's own types written in.

    With the type as a parameter, Neo4j would hold back all rows until the last has been read.
    """
    return cypher(name).replace("$($type)", link_type)


def create_links(
    tx: Transaction,
    link_type: str,
    starts: tuple[Sequence[str], Integers],
    ends: tuple[Sequence[str], Integers],
    properties: tuple[Sequence[Properties], Integers],
) -> None:
    """Create relationships of one type.

    `starts`, `ends` and `properties` are each a pair of values and indices, so that repeated values
    are sent once: relationship i has `values[indices[i]]`. Nodes are given by element id.
    """
    for start in range(0, len(starts[1]), _BATCH_SIZE):
        batch = slice(start, start + _BATCH_SIZE)
        (start_nodes, a), (end_nodes, b), (maps, picks) = (
            compact(values, positions[batch]) for values, positions in (starts, ends, properties)
        )
        tx.run(
            link_cypher("writes/create_links", link_type),
            startNodes=start_nodes,
            starts=a,
            endNodes=end_nodes,
            ends=b,
            properties=maps,
            picks=picks,
        )


def compact(values: Sequence[Any], positions: Integers) -> tuple[list[Any], list[int]]:
    """Return only the values that `positions` refers to, and the positions among those."""
    used, picks = np.unique(positions, return_inverse=True)
    return [values[position] for position in used.tolist()], picks.tolist()


def delete_retired(tx: Transaction) -> None:
    """Delete the retired (soft-deleted) nodes that nothing refers to any more."""
    # Deleting an organism's last contrast frees its genes, which a second pass deletes.
    for _ in range(2):
        tx.run_bulk(cypher("writes/delete_retired"), 0, most=sys.maxsize)
