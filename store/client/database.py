"""Atomic writes and consistent reads on one running server.

Writers are serialised by a lock on the store node. Reads are optimistic: they take no lock, and are
retried if a write commits while they run. See `revision` for how that is detected.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import neo4j

from annograph.core.errors import CancelledError, StoreError
from annograph.core.settings import Address
from annograph.store.client import revision
from annograph.store.client.migrations import migrate
from annograph.store.client.schema import FORMAT, ensure_store_node
from annograph.store.client.sessions import Sessions

T = TypeVar("T")

_READ_ATTEMPTS = 4


class Database:
    """A connected database. Connecting creates the schema, or migrates an earlier format.

    Timeouts are in seconds. 0 means no limit, even if the server has a default one.
    """

    def __init__(self, address: Address, server_name: str) -> None:
        self.sessions = Sessions(address, server_name)
        self.prefix = self._prepare()

    @contextmanager
    def writing(
        self, *, revise: bool, timeout: float = 0
    ) -> Iterator[tuple[neo4j.Transaction, int]]:
        """Take the write lock, yield the transaction and its revision, and commit on success.

        With `revise`, the revision is incremented, which makes concurrent reads retry.
        """
        metadata = revision.REVISING_METADATA if revise else None
        for _ in range(2):
            with self.sessions.open(write=True) as session:
                transaction = session.begin_transaction(metadata, timeout)
                locked = revision.lock(transaction, revise=revise)
                if locked and locked.format == FORMAT:
                    yield transaction, locked.revision
                    transaction.commit()
                    return
            # Someone has emptied the graph with Cypher, or has restored an older backup.
            self.prefix = self._prepare()
        raise StoreError("another client keeps deleting the AnnographStore node. Stop it first.")

    def wait_for_writers(self, *, revise: bool) -> None:
        """Wait for earlier writers, by taking the write lock and releasing it."""
        with self.writing(revise=revise):
            pass

    def read(self, work: Callable[[neo4j.Transaction, int], T], timeout: float = 0) -> T:
        """Call `work` on a consistent state of the graph, and retry if a write commits meanwhile.

        This takes no lock, unless `_READ_ATTEMPTS` attempts in a row are interrupted. The last
        attempt then holds the write lock, since the read might otherwise never finish.
        """
        for _ in range(_READ_ATTEMPTS):
            before = None
            try:
                with self._reading(timeout) as transaction:
                    if (before := revision.committed_revision(transaction)) is not None:
                        result = work(transaction, before)
                        if revision.is_unchanged(transaction, before):
                            return result
            except (StoreError, CancelledError):
                raise
            except Exception:
                # Correct code can fail on a half-applied commit, so retry if there was one.
                with self._reading(0) as transaction:
                    if before is None or revision.is_unchanged(transaction, before):
                        raise
            with self._reading(0) as transaction:
                revision.wait_for_commit(transaction)
            # Someone may have emptied the graph with Cypher, or have restored an older backup.
            self.prefix = self._prepare()
        with self.writing(revise=False) as (_, number), self._reading(timeout) as transaction:
            return work(transaction, number)

    @contextmanager
    def _reading(self, timeout: float) -> Iterator[neo4j.Transaction]:
        with self.sessions.open(write=False) as session:
            yield session.begin_transaction(timeout=timeout)

    def _prepare(self) -> str:
        """Create or migrate the store if necessary, and return its label prefix."""
        with self.sessions.open(write=True) as session:
            node = ensure_store_node(session, self.sessions.server_name)
            if node["format"] < FORMAT:
                migrate(session, node["labelPrefix"])
        return str(node["labelPrefix"])
