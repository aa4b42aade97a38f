"""The open store: every read and write of the graph goes through it."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from annograph.core.cache import Cache
from annograph.core.errors import InputError
from annograph.core.settings import Address, cache_folder, users_server
from annograph.core.spooled_table import Table
from annograph.store.client import forks
from annograph.store.client.database import Database
from annograph.store.client.failures import BrokenDatabaseError
from annograph.store.client.query_results import receive_spooled
from annograph.store.client.transaction import Transaction, with_prefix
from annograph.store.client.user_query import Review, UserQuery
from annograph.store.server.private import Server


def find_store(
    home: str | PathLike[str] | None = None,
    uri: str | None = None,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
    read_only: bool = False,
) -> Store:
    """Return the store that the arguments, or else the environment, name. Do not connect yet."""
    return Store(users_server(home, uri, auth, database) or Server(home), read_only)


class Store:
    """A graph on the private server or on a user's, which connects when it is first used.

    Threads may share it. A forked process, or a pickled copy, makes connections of its own.
    """

    def __init__(self, server: Server | Address, read_only: bool = False) -> None:
        self._server, self.read_only = server, read_only
        self._lock = threading.Lock()
        self._database: Database | None = None
        self._started: float | None = None
        self.memory = Cache(8)
        """Copies of the graph's contents, under keys that name the state they were read in."""
        forks.register(self)

    def __reduce__(self) -> tuple[type[Store], tuple[Server | Address, bool]]:
        return Store, (self._server, self.read_only)

    @property
    def exists(self) -> bool:
        """Whether there is a store to connect to. For a user's own server it is always true."""
        return isinstance(self._server, Address) or self._server.home.has_store

    @cached_property
    def cache_folder(self) -> Path:
        """The folder of this store's derived files, which can be deleted at any time."""
        if isinstance(self._server, Server):
            return self._server.home.cache
        name = hashlib.sha256(f"{self._server.shown} {self._server.database}".encode())
        return cache_folder() / "stores" / name.hexdigest()[:16]

    def create(self) -> None:
        """Create the private store if there is none. No other method creates one."""
        self._check_writable()
        if isinstance(self._server, Server):
            self._server.create()

    def connect(self) -> Database:
        """Connect now, and start the private server if it is stopped."""
        with self._connected() as database:
            return database

    @property
    def prefix(self) -> str:
        """The prefix of annograph's labels: `Ag` in a lab's database, and otherwise empty."""
        return (self._database or self.connect()).prefix

    def labelled(self, cypher: str) -> str:
        """Return the Cypher with this store's prefix added to annograph's labels."""
        return with_prefix(cypher, self.prefix)

    def read[T](self, work: Callable[[Transaction], T]) -> T:
        """Call `work` on a consistent state of the graph.

        It is called again if a write commits meanwhile, so it must be safe to repeat.
        """
        with self._connected() as database:
            return database.read(lambda reading, revision: work(database.reader(reading, revision)))

    def write[T](
        self, work: Callable[[Transaction], T], *, revise: bool = True, knowledge: bool = True
    ) -> T:
        """Call `work` in one transaction that holds the write lock, and commit it.

        With `revise=False` the revision stays the same, so concurrent reads are not retried.
        `knowledge=False` keeps the caches of gene names, terms and evidence, which must not change.
        """
        self._check_writable()
        with (
            self._connected() as database,
            database.writing(revise=revise, knowledge=knowledge) as tx,
        ):
            return work(tx)

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any],
        *,
        write: bool = False,
        timeout: float = 60,
        review: Review = lambda _tx, _plan: None,
    ) -> pd.DataFrame:
        """Run a user's query as typed. It can only read the graph, unless `write` is given."""
        if write:
            self._check_writable()
        query = UserQuery(cypher, dict(parameters), timeout)
        with self._connected() as database:
            return query.write(database, review) if write else query.read(database)

    def query_spooled(self, cypher: str, parameters: Mapping[str, Any], timeout: float) -> Table:
        """Run a user's read-only query, and keep a large result in a temporary file."""
        query = UserQuery(cypher, dict(parameters), timeout)
        with self._connected() as database:
            return query.read_with(database, receive_spooled)

    def close(self) -> None:
        """Close the connections. A private server keeps running until its idle timeout."""
        if self._database:
            self._database.sessions.close()

    def reset_after_fork(self) -> None:
        """Drop the parent's connections, and replace the lock, which its threads may have held."""
        if self._database:
            self._database.sessions.abandon()
        self._lock, self._database, self.memory = threading.Lock(), None, Cache(8)

    def _check_writable(self) -> None:
        if self.read_only:
            raise InputError("this would change the graph, which was opened as read-only.")

    @contextmanager
    def _connected(self) -> Iterator[Database]:
        """Yield the database, reconnecting if the private server has restarted or stopped."""
        started = None
        try:
            with self._lock:
                address, server_name, started = self._locate()
                if self._database is None or started != self._started:
                    self.close()
                    self._database = Database(address, server_name, self.cache_folder)
                    self._started = started
                database = self._database
            yield database
        except BrokenDatabaseError:
            if isinstance(self._server, Server):
                self._server.kill_if_started_at(started)
            raise

    def _locate(self) -> tuple[Address, str, float | None]:
        """Return the server's address, its name for messages, and a private one's start time."""
        if isinstance(self._server, Address):
            return self._server, f"Neo4j at {self._server.shown}", None
        record = self._server.use()
        return record.address, f"the private Neo4j in {self._server.home.folder}", record.started
