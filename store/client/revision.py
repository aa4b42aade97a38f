"""The store node's revision, which orders writers and tells a reader that a write came between.

Neo4j applies a commit piece by piece, so a reader can see the new revision beside old data, or
the reverse. A reader therefore also asks whether a revising transaction is committing.
"""

import time
from typing import NamedTuple

import neo4j

from annograph.core.monitor import check_cancelled
from annograph.store.client.schema import FORMAT, check_format, read_store_node

REVISING_METADATA = {"annograph": "revising"}
"""The metadata of a transaction that raises the revision."""

_LOCK = """
MATCH (store:AnnographStore) SET store.revision = store.revision + $step
RETURN store.revision AS revision, store.format AS format
"""
_COMMITTING = """
SHOW TRANSACTIONS YIELD status, metaData
WHERE status = 'Closing' AND metaData.annograph = 'revising'
RETURN status
"""


class LockedStore(NamedTuple):
    """The store node, as the holder of its lock sees it."""

    revision: int
    format: int


def lock(transaction: neo4j.Transaction, *, revise: bool) -> LockedStore | None:
    """Wait for earlier writers and shut out later ones. None if the store node is gone."""
    for revision, found_format in transaction.run(_LOCK, step=int(revise)).values():
        check_format(found_format)
        return LockedStore(revision, found_format)
    return None


def committed_revision(transaction: neo4j.Transaction) -> int | None:
    """The revision, if all of its changes are in place."""
    revision = _read_revision(transaction)
    return None if _is_committing(transaction) else revision


def wait_for_commit(transaction: neo4j.Transaction) -> None:
    """Wait until no revising transaction is in the middle of its commit."""
    while _is_committing(transaction):
        check_cancelled()
        time.sleep(0.02)


def is_unchanged(transaction: neo4j.Transaction, revision: int) -> bool:
    """Whether no part of a later revision has come into view."""
    return not _is_committing(transaction) and _read_revision(transaction) == revision


def _read_revision(transaction: neo4j.Transaction) -> int | None:
    node = read_store_node(transaction)
    return int(node["revision"]) if node and node["format"] == FORMAT else None


def _is_committing(transaction: neo4j.Transaction) -> bool:
    return bool(transaction.run(_COMMITTING).value())
