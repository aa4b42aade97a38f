"""The write lock and the revision counter, which are both on the store node.

A reader compares the revision before and after its work to detect a concurrent write. That is not
enough, because Neo4j does not make a commit visible atomically: a reader can see the new revision
with old data, or the reverse. So it also checks that no such write is committing.
"""

import time
import uuid
from typing import Any, NamedTuple

import neo4j

from annograph.core.monitor import check_cancelled
from annograph.store.client.schema import FORMAT, check_format, read_store_node

REVISING_METADATA = {"annograph": "revising"}
"""The metadata of a transaction that increments the revision, by which readers find it."""
RUNS_METADATA = {"annograph": "storing runs"}
"""That of the other writes, which only the readers of runs wait for."""

_LOCK = """
MATCH (store:AnnographStore)
SET store.revision = store.revision + $step, store += $stamp
RETURN store.revision AS revision, store.format AS format,
  store.journal IS NOT NULL OR EXISTS { (:AnnographJournal|AnnographStaged) } AS journalled
"""
_COMMITTING = """
SHOW TRANSACTIONS YIELD status, metaData
WHERE status = 'Closing' AND metaData.annograph = $metadata.annograph
RETURN status
"""


class LockedStore(NamedTuple):
    """The store node's revision and format, read while holding its lock."""

    revision: int
    format: int
    journalled: bool
    """Whether an earlier write has left statements in the journal, or staged nodes."""


def lock(
    transaction: neo4j.Transaction, *, revise: bool, knowledge: bool = True
) -> LockedStore | None:
    """Take the write lock until the transaction ends. Return None if there is no store node.

    `revise` increments the revision and, with `knowledge`, outdates the cached genes and evidence.
    """
    renewed = {"writeStamp": revise, "knowledgeStamp": revise and knowledge}
    stamp = {name: str(uuid.uuid4()) for name, wanted in renewed.items() if wanted}
    for values in transaction.run(_LOCK, step=int(revise), stamp=stamp).values():
        check_format((locked := LockedStore(*values)).format)
        return locked
    return None


def is_unfinished(transaction: neo4j.Transaction) -> bool:
    """Return whether a committed write still has statements in the journal."""
    return "journal" in (read_store_node(transaction) or {})


class Commits:
    """Remembers the last write that was seen to be wholly committed."""

    def __init__(self) -> None:
        self._finished: tuple[object, object] | None = None

    def revision(self, transaction: neo4j.Transaction) -> int | None:
        """Return the revision, or None if its write is still committing or the store is not ready.

        A store is not ready if its store node is missing, has an earlier format or names a journal.
        """
        if (node := _ready_node(transaction)) is None:
            return None
        # Listing transactions takes most of a small read. Any later commit, of a journal's step
        # too, increments the revision, so `is_unchanged` detects it.
        if (write := (node["revision"], node.get("writeStamp"))) != self._finished:
            if _is_committing(transaction):
                return None
            self._finished = write
        return int(node["revision"])


def wait_for_commit(transaction: neo4j.Transaction, metadata: dict[str, str]) -> None:
    """Wait until no transaction with this metadata is committing."""
    while _is_committing(transaction, metadata):
        check_cancelled()
        time.sleep(0.02)


def is_unchanged(transaction: neo4j.Transaction, revision: int) -> bool:
    """Return whether the store is still at `revision`, with no later write committing."""
    node = None if _is_committing(transaction) else _ready_node(transaction)
    return node is not None and node["revision"] == revision


def _ready_node(transaction: neo4j.Transaction) -> dict[str, Any] | None:
    node = read_store_node(transaction)
    return node if node and node["format"] == FORMAT and "journal" not in node else None


def _is_committing(
    transaction: neo4j.Transaction, metadata: dict[str, str] = REVISING_METADATA
) -> bool:
    return bool(transaction.run(_COMMITTING, metadata=metadata).value())
