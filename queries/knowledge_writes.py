"""Writing and deleting the nodes and relationships of sources, in bulk statements.

Any of these may run only after the commit, so none returns anything, and they give nodes by their
`id` property.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from annograph.core.arrays import Integers
from annograph.core.knowledge import CONTROLS, EVIDENCE_KINDS, KINDS, ORTHOLOG_OF
from annograph.core.monitor import Advance
from annograph.core.tables import batches
from annograph.queries.cypher import Properties, compact, cypher, link_cypher
from annograph.store.client.transaction import Transaction

# The bytes of the server's memory that each takes until the end of its commit.
LINK_SIZE = 1500
NODE_SIZE = 4000
_CHARACTER_SIZE = 6

_NO_NODES: dict[str, list[str]] = {"genes": [], "terms": [], "substrates": [], "sets": []}
_NEGATIONS = [kind.negation for kind in KINDS.values() if kind.negation]
_GENES_PER_READ = 2000


class Ends(NamedTuple):
    """One end of some links. Link i has the node `ids[positions[i]]`."""

    nodes: str
    """What the nodes are: "genes", "terms", "substrates" or "sets"."""
    ids: Sequence[str]
    positions: Integers


class Links(NamedTuple):
    """Relationships of one type and source. Link i has `properties[picks[i]]`."""

    type: str
    source: str
    starts: Ends
    ends: Ends
    properties: Sequence[Properties]
    picks: Integers


def merge_nodes(
    tx: Transaction, nodes: str, rows: Iterable[Properties], source: str | None = None
) -> None:
    """Upsert "genes", "terms", "substrates" or "sets". Sets also need their `source`."""
    query, limit = cypher(f"writes/merge_{nodes}"), tx.bulk_rows(1)
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += NODE_SIZE + _CHARACTER_SIZE * len(repr(row))
        if size >= limit:
            tx.run_bulk(query, size, rows=batch, source=source)
            batch, size = [], 0
    if batch:
        tx.run_bulk(query, size, rows=batch, source=source)


def write_links(tx: Transaction, links: Links, advance: Advance) -> None:
    """Create the relationships. A statement looks each of its nodes up once."""
    longest = max(map(len, map(repr, links.properties)))
    size = LINK_SIZE + _CHARACTER_SIZE * longest
    step = tx.bulk_rows(size)
    query = link_cypher("writes/load_links", links.type)
    for first in range(0, len(links.picks), step):
        batch = slice(first, first + step)
        properties, picks = compact(links.properties, links.picks[batch])
        tx.run_bulk(
            query,
            size * len(picks),
            **_listed_ends(links.starts, links.ends, batch),
            source=links.source,
            properties=properties,
            picks=picks,
        )
        advance(len(picks))


def _listed_ends(starts: Ends, ends: Ends, batch: slice) -> dict[str, Any]:
    """Return the ids of a batch's nodes by kind, and each end's index into all of those."""
    start_ids, first = compact(starts.ids, starts.positions[batch])
    end_ids, second = compact(ends.ids, ends.positions[batch])
    # Links start at genes, or else lead from terms to terms, so their starts are listed first.
    listed = _NO_NODES | {starts.nodes: start_ids}
    listed[ends.nodes] = listed[ends.nodes] + end_ids
    return {**listed, "starts": first, "ends": np.add(second, len(start_ids)).tolist()}


def delete_gene_links(tx: Transaction, source: str, genes: Iterable[str]) -> None:
    """Delete a source's relationships from these genes, as they were before this write."""
    types = [*EVIDENCE_KINDS, *_NEGATIONS, CONTROLS, ORTHOLOG_OF]
    for batch in batches(sorted(genes), _GENES_PER_READ):
        row = tx.row(cypher("reads/gene_links"), types=types, source=source, genes=batch)
        _delete_links(tx, source, row["links"])


def delete_ontology_links(tx: Transaction, source: str) -> None:
    _delete_links(tx, source, tx.row(cypher("reads/ontology_links"), source=source)["links"])


def _delete_links(tx: Transaction, source: str, links: Sequence[int]) -> None:
    for batch in batches(links, tx.bulk_rows(LINK_SIZE)):
        size = LINK_SIZE * len(batch)
        tx.run_bulk(cypher("writes/delete_links"), size, links=batch, source=source)


def delete_unused(tx: Transaction, retired: Mapping[str, Collection[str]]) -> None:
    """Delete the retired nodes that nothing refers to any more, in statements of bounded size.

    `retired` has the ids of those that this write retires, by kind, perhaps after its commit.
    """
    stored = tx.row(cypher("reads/retired_knowledge"))["retired"]
    for batch in batches(range(stored + sum(map(len, retired.values()))), tx.bulk_rows(NODE_SIZE)):
        tx.run_bulk(cypher("writes/delete_retired"), NODE_SIZE * len(batch), most=len(batch))
