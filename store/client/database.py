"""Atomic writes and consistent reads on one running server.

Writers are serialised by a lock on the store node. Reads are optimistic: they take no lock, and are
retried if a write commits while they run. See `revision` for how that is detected.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path

import neo4j

from annograph.core.cache import Cache
from annograph.core.errors import CancelledError, InputError, StoreError
from annograph.core.monitor import Advance, check_cancelled, ignore, progress, warn
from annograph.core.settings import Address
from annograph.store.client import revision
from annograph.store.client.failures import StatementError, retry_unavailable
from annograph.store.client.journal import Journal, run_next
from annograph.store.client.migrations import migrate
from annograph.store.client.schema import FORMAT, ensure_store_node
from annograph.store.client.sessions import Sessions, transaction_memory
from annograph.store.client.transaction import Transaction

_READ_ATTEMPTS = 4
_ASSUMED_MEMORY = 2**30
_MOST_MEMORY = 2**31
"""A larger transaction spends its time on collecting garbage."""
_TERMINATE = """
SHOW TRANSACTIONS YIELD transactionId AS id, metaData WHERE metaData.annograph = $mark
TERMINATE TRANSACTIONS id YIELD message
RETURN message
"""


def marked(mark: str) -> dict[str, str] | None:
    """Give the metadata by which `Database.terminate` finds a transaction."""
    return {"annograph": mark} if mark else None


class Database:
    """A connected database. Connecting creates the schema, or migrates an earlier format.

    Timeouts are in seconds. 0 means no limit, even if the server has a default one.
    """

    def __init__(self, address: Address, server_name: str, cache_folder: Path) -> None:
        self.sessions = Sessions(address, server_name)
        self._cache_folder, self._cached = cache_folder, Cache(64)
        self._commits = revision.Commits()
        self.prefix = retry_unavailable(self._prepare)

    @cached_property
    def memory(self) -> int:
        """The bytes of the server's memory that a transaction may use for bulk statements."""
        with self.sessions.open(write=False) as session:
            return min((transaction_memory(session) or _ASSUMED_MEMORY) // 2, _MOST_MEMORY)

    @contextmanager
    def writing(
        self, *, revise: bool, knowledge: bool = True, timeout: float = 0
    ) -> Iterator[Transaction]:
        """Take the write lock, yield the transaction, and commit it on success.

        With `revise`, the revision is incremented, which makes concurrent reads retry. Unless
        `knowledge` is false, cached copies of the genes and evidence are then outdated too.
        """
        journal = Journal(self.sessions, lambda: self.memory)
        try:
            with ExitStack() as stack:
                transaction, number = retry_unavailable(
                    lambda: stack.enter_context(self._locked(revise, knowledge, timeout))
                )
                yield Transaction(
                    transaction,
                    self.prefix,
                    number,
                    journal if revise else None,
                    memory=None if revise and knowledge else self._cached,
                    cache_folder=self._cache_folder,
                )
                journal.seal(transaction)
        except InputError:
            if journal.steps or journal.has_staged:
                self._empty_journal()
            raise
        if journal.steps:
            self._finish(journal)

    def _finish(self, journal: Journal) -> None:
        try:
            with progress("Finishing the write", journal.steps) as advance:
                self._empty_journal(advance)
        except KeyboardInterrupt, CancelledError:
            warn("The change was committed already. The next command on this store finishes it.")
            raise

    def wait_for_writers(self) -> None:
        """Wait for earlier writers and finish their work, by taking the write lock."""
        with self.writing(revise=False):
            pass

    @contextmanager
    def _locked(
        self, revise: bool, knowledge: bool, timeout: float
    ) -> Iterator[tuple[neo4j.Transaction, int]]:
        """Hold the write lock on a store that has the current format and an empty journal."""
        metadata, missing = revision.REVISING_METADATA if revise else revision.RUNS_METADATA, 0
        while missing < 2:
            with self.sessions.open(write=True) as session:
                transaction = session.begin_transaction(metadata, timeout)
                locked = revision.lock(transaction, revise=revise, knowledge=knowledge)
                if locked and locked.format == FORMAT and not locked.journalled:
                    yield transaction, locked.revision
                    transaction.commit()
                    return
            if locked and locked.format == FORMAT:
                self._empty_journal()
            else:
                # Someone has emptied the graph with Cypher, or has restored an older backup.
                self.prefix, missing = self._prepare(), missing + 1
        raise StoreError("another client keeps deleting the AnnographStore node. Stop it first.")

    def _empty_journal(self, advance: Advance = ignore) -> None:
        with self.sessions.open(write=True) as session:
            while True:
                check_cancelled()
                transaction = session.begin_transaction(revision.REVISING_METADATA, timeout=0)
                # A reader can miss `journal` during the commit that sets it, so each step must
                # increment the revision too.
                locked = revision.lock(transaction, revise=True)
                if not (locked and locked.journalled):
                    return
                run_next(transaction)
                transaction.commit()
                advance(1)

    def read[T](
        self, work: Callable[[neo4j.Transaction, int], T], timeout: float = 0, mark: str = ""
    ) -> T:
        """Call `work` on a consistent state of the graph, and retry if a write commits meanwhile.

        This takes no lock, unless `_READ_ATTEMPTS` attempts in a row are interrupted. The last
        attempt then holds the write lock, since the read might otherwise never finish. `terminate`
        finds the read by its `mark`.
        """
        return retry_unavailable(lambda: self._read(work, timeout, mark))

    def terminate(self, mark: str) -> None:
        """Have the server stop the read with this mark, if it runs one and can be reached."""
        with suppress(StoreError), self.sessions.open(write=True) as session:
            session.run(_TERMINATE, mark=mark).consume()

    def _read[T](self, work: Callable[[neo4j.Transaction, int], T], timeout: float, mark: str) -> T:
        for _ in range(_READ_ATTEMPTS):
            before = None
            try:
                with self._reading(timeout, mark) as transaction:
                    if (before := self._commits.revision(transaction)) is not None:
                        result = work(transaction, before)
                        if revision.is_unchanged(transaction, before):
                            return result
            except Exception as error:
                is_final = isinstance(error, StoreError | CancelledError)
                if is_final and not isinstance(error, StatementError):
                    raise
                # Correct code, and Neo4j itself, can fail on a half-applied commit.
                with self._reading(0) as transaction:
                    if before is None or revision.is_unchanged(transaction, before):
                        raise
            with self._reading(0) as transaction:
                revision.wait_for_commit(transaction, revision.REVISING_METADATA)
                unfinished = revision.is_unfinished(transaction)
            if unfinished:
                self._empty_journal()
            # Someone may have emptied the graph with Cypher, or have restored an older backup.
            self.prefix = self._prepare()
        with self.writing(revise=False) as locked, self._reading(timeout, mark) as transaction:
            return work(transaction, locked.revision)

    def reader(self, transaction: neo4j.Transaction, number: int) -> Transaction:
        """Wrap what `read` gives its work, for annograph's own queries."""
        return Transaction(
            transaction,
            self.prefix,
            number,
            memory=self._cached,
            cache_folder=self._cache_folder,
            is_whole=lambda: revision.is_unchanged(transaction, number),
        )

    @contextmanager
    def _reading(self, timeout: float, mark: str = "") -> Iterator[neo4j.Transaction]:
        with self.sessions.open(write=False) as session:
            yield session.begin_transaction(marked(mark), timeout)

    def _prepare(self) -> str:
        """Create or migrate the store if necessary, and return its label prefix."""
        with self.sessions.open(write=True) as session:
            node = ensure_store_node(session, self.sessions.server_name)
            if node["format"] < FORMAT:
                migrate(session, node["labelPrefix"])
        return str(node["labelPrefix"])
