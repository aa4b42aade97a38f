"""A write-ahead journal, for writes that exceed what one transaction can hold in memory.

The statements that do not fit are stored as `AnnographJournal` nodes, each in a transaction of its
own. The write's transaction then names them in the store node's `journal`, and its commit decides
the whole write. Whoever next holds the write lock runs the named statements and deletes all others,
and readers wait until none is left. So a killed client's write is either finished or discarded.

Large new nodes need no journal. They are stored beforehand as `AnnographStaged` nodes, to which the
write's transaction gives their labels. Any that a failed write leaves are deleted in the same way.
"""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

import msgpack
import neo4j

from annograph.store.client.parameters import send
from annograph.store.client.sessions import Sessions

_APPEND = "CREATE (:AnnographJournal $entry)"
STAGE = "UNWIND $rows AS row CREATE (node:AnnographStaged) SET node = row RETURN id(node)"
_DISCARD = "MATCH (node:AnnographStaged) WITH node LIMIT 20 DETACH DELETE node"
_NAME = "MATCH (store:AnnographStore) SET store.journal = $write"
_TAKE = """
MATCH (store:AnnographStore), (entry:AnnographJournal)
WITH store, entry ORDER BY entry.step LIMIT 1
WITH entry, CASE WHEN entry.write = store.journal THEN [entry.cypher, entry.parameters] END AS due
DELETE entry
RETURN due
"""
_CLEAR = """
MATCH (store:AnnographStore) WHERE NOT EXISTS { (:AnnographJournal) } REMOVE store.journal
"""
_LARGEST_STATEMENT = 2**26


class Journal:
    """The deferred statements of one write. `memory` gives the bytes that it may use directly."""

    def __init__(self, sessions: Sessions, memory: Callable[[], int]) -> None:
        self._sessions, self._memory = sessions, memory
        self._write, self._used = secrets.token_hex(8), 0
        self.steps = 0
        """The number of statements that have been deferred."""
        self.has_staged = False

    @property
    def statement_size(self) -> int:
        """The bytes that one statement can safely take in a transaction of its own."""
        return min(self._memory() // 2, _LARGEST_STATEMENT)

    def defers(self, size: int) -> bool:
        """Count a statement of so many bytes, and return whether it must be deferred."""
        self._used += size
        return self._used > self._memory()

    def append(self, cypher: str, parameters: Mapping[str, Any]) -> None:
        entry = {"write": self._write, "step": self.steps, "cypher": cypher}
        entry["parameters"] = msgpack.packb(parameters)
        self._commit(_APPEND, entry=entry)
        self.steps += 1

    def stage(self, rows: list[dict[str, Any]]) -> list[int]:
        self.has_staged = True
        return self._commit(STAGE, rows=rows)

    def _commit(self, cypher: str, **parameters: object) -> list[Any]:
        with self._sessions.open(write=True) as session:
            transaction = session.begin_transaction(timeout=0)
            values = [record[0] for record in send(transaction, cypher, parameters)]
            transaction.commit()
        return values

    def seal(self, transaction: neo4j.Transaction) -> None:
        """Make the deferred statements due if this transaction commits."""
        if self.steps:
            transaction.run(_NAME, write=self._write).consume()


def run_next(transaction: neo4j.Transaction) -> None:
    """Run or discard the first statement of the journal. The caller holds the write lock."""
    for due in transaction.run(_TAKE).value():
        if due:
            send(transaction, due[0], msgpack.unpackb(due[1])).consume()
    transaction.run(_DISCARD).consume()
    transaction.run(_CLEAR).consume()
