"""A pool of connections to one database, each used by one thread at a time."""

import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import neo4j
from neo4j.exceptions import ClientError, DriverError, Neo4jError

from annograph.core.settings import Address
from annograph.store.client.failures import explain, explain_connecting

# Neo4j counts half of this against its limit; the commit needs the rest.
_LIMITS = """
SHOW SETTINGS 'dbms.memory.transaction.total.max', 'db.memory.transaction.total.max',
  'db.memory.transaction.max'
YIELD value
"""
_SIZE = re.compile(r"([\d.]+)([KMGT]?)i?B")
_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}

_inherited_drivers: list[neo4j.Driver] = []
"""Keeps a parent process's drivers alive, as some releases close their sockets when collected."""


class Sessions:
    """A pool of drivers, in which each open session has its own.

    Closing a driver is the only way to disconnect during a statement, which makes the server stop
    it and roll back. With a shared driver, that would break other threads' sessions. `server_name`
    is how error messages refer to the server.
    """

    def __init__(self, address: Address, server_name: str) -> None:
        self.address = address
        self.server_name = server_name
        self._idle: list[neo4j.Driver] = []
        # A worker process gets a pickled copy of the graph with each task, and never closes it.
        weakref.finalize(self, _close_all, self._idle)
        # In a cluster, bookmarks make a read wait for this client's earlier writes.
        routed = address.uri.startswith("neo4j")
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if routed else None

    @contextmanager
    def open(self, *, write: bool) -> Iterator[neo4j.Session]:
        """Yield a session. Any exception, including Ctrl-C, rolls back its uncommitted work."""
        try:
            driver = self._idle.pop()
        except IndexError:
            driver = self._connect()
        session = driver.session(
            database=self.address.database,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            bookmark_manager=self._bookmarks,
            fetch_size=-1,
        )
        try:
            yield session
            session.close()
        except BaseException as error:
            # Ctrl-C can leave half a message in the driver's buffers, on which a polite close fails
            # with the socket still open. Only the asynchronous sessions have a public `cancel`.
            if not isinstance(error, Exception) and (connection := session._connection):
                connection.kill()  # type: ignore[no-untyped-call]
            for close in (driver.close, session.close):
                with suppress(Exception):
                    close()
            if failure := explain(error, self.address, self.server_name):
                raise failure from error
            raise
        self._idle.append(driver)

    def close(self) -> None:
        """Close the connections that are not in use."""
        _close_all(self._idle)

    def abandon(self) -> None:
        """In a forked process, give up the parent's connections without closing them."""
        _inherited_drivers.extend(self._idle)
        self._idle.clear()

    def _connect(self) -> neo4j.Driver:
        driver = None
        try:
            driver = neo4j.GraphDatabase.driver(
                self.address.uri,
                auth=self.address.auth,
                connection_timeout=5,
                connection_acquisition_timeout=20,
                liveness_check_timeout=1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            driver.verify_connectivity()
        except (DriverError, Neo4jError, OSError, ValueError) as error:
            if driver:
                driver.close()
            raise explain_connecting(error, self.address, self.server_name) from error
        return driver


def _close_all(drivers: list[neo4j.Driver]) -> None:
    with suppress(IndexError):
        while True:
            drivers.pop().close()


def transaction_memory(session: neo4j.Session) -> int | None:
    """Return the server's memory limit for a transaction, in bytes.

    Return None if the server sets no limit or, like Aura, does not show its settings.
    """
    try:
        sizes = [_SIZE.fullmatch(str(value)) for value in session.run(_LIMITS).value()]
    except ClientError:
        return None
    limits = [float(size[1]) * _UNITS[size[2]] for size in sizes if size]
    least = min(filter(None, limits), default=None)
    return int(least) if least else None
