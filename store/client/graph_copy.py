"""Copying a whole database to an empty one, with the lab's own nodes, indexes and constraints."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

import neo4j

from annograph.core.errors import StoreError
from annograph.core.monitor import Advance, check_cancelled, progress
from annograph.store.client import revision
from annograph.store.client.parameters import send
from annograph.store.client.query_results import estimated_size
from annograph.store.client.sessions import Sessions

_BATCH_BYTES = 4 * 2**20
_BYTES_PER_ROW = 200
_COUNT = "RETURN COUNT { () } + COUNT { ()-->() }"
_READ_NODES = "MATCH (node) RETURN [id(node), labels(node), properties(node)]"
_WRITE_NODES = """
UNWIND $rows AS row CREATE (node:$(row[1])) SET node = row[2] RETURN collect([row[0], id(node)])
"""
_READ_LINKS = "MATCH (a)-[link]->(b) RETURN [id(a), id(b), type(link), properties(link)]"
_WRITE_LINKS = """
UNWIND $rows AS row
MATCH (a) WHERE id(a) = row[0]
MATCH (b) WHERE id(b) = row[1]
CREATE (a)-[link:$(row[2])]->(b) SET link = row[3]
"""
_SCHEMA = (
    "SHOW CONSTRAINTS YIELD createStatement",
    """SHOW INDEXES YIELD createStatement, owningConstraint WHERE owningConstraint IS NULL
    RETURN createStatement""",
)
_POPULATING = "SHOW INDEXES YIELD state WHERE state = 'POPULATING'"


def copy_graph(source: Sessions, target: Sessions) -> None:
    """Copy everything in small transactions. Nobody else may write to either database."""
    with source.open(write=False) as reading, target.open(write=True) as writing:
        # A new database has two lookup indexes, which the source may have dropped or renamed.
        for name in writing.run("SHOW INDEXES YIELD name").value():
            writing.run(f"DROP INDEX `{name}`").consume()
        total = reading.run(_COUNT).value()[0]
        with progress("Copying the graph", total) as advance:
            _copy_data(reading, writing, advance)
        if (copied := writing.run(_COUNT).value()[0]) != total:
            raise StoreError(
                f"the copy has {copied:,} of the graph's {total:,} nodes and relationships, so the "
                "store is unchanged. Close other clients, and run the command again."
            )
        with progress("Building the indexes"):
            _copy_schema(reading, writing)
        # Caches may hold internal ids, which are new.
        transaction = writing.begin_transaction()
        revision.lock(transaction, revise=True)
        transaction.commit()


def _copy_data(reading: neo4j.Session, writing: neo4j.Session, advance: Advance) -> None:
    new_ids: dict[int, int] = {}
    for rows in _batches(reading.run(_READ_NODES)):
        new_ids.update(_write(writing, _WRITE_NODES, rows)[0])
        advance(len(rows))
    for rows in _batches(reading.run(_READ_LINKS)):
        links = [[new_ids[start], new_ids[end], *rest] for start, end, *rest in rows]
        _write(writing, _WRITE_LINKS, links)
        advance(len(rows))


def _write(writing: neo4j.Session, cypher: str, rows: list[Any]) -> list[Any]:
    transaction = writing.begin_transaction()
    values = send(transaction, cypher, {"rows": rows}).value()
    transaction.commit()
    return values


def _copy_schema(reading: neo4j.Session, writing: neo4j.Session) -> None:
    for query in _SCHEMA:
        for statement in reading.run(query).value():
            writing.run(statement).consume()
    while writing.run(_POPULATING).value():
        check_cancelled()
        time.sleep(0.1)


def _batches(records: Iterable[neo4j.Record]) -> Iterator[list[Any]]:
    rows, size = [], 0
    for (row,) in records:
        rows.append(row)
        if (size := size + estimated_size(row[-1]) + _BYTES_PER_ROW) > _BATCH_BYTES:
            check_cancelled()
            yield rows
            rows, size = [], 0
    if rows:
        yield rows
