"""The open store: every read and write of the graph goes through it."""

import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from os import PathLike
from typing import Any, TypeVar

import neo4j
import pandas as pd

from annograph.core.settings import Address, users_server
from annograph.store.labels import with_prefix
from annograph.store.schema import create_store, read_store_node
from annograph.store.server import Server
from annograph.store.sessions import Sessions
from annograph.store.transaction import Transaction

T = TypeVar("T")

_LOCK = """
MATCH (store:AnnographStore) SET store.revision = store.revision + $step
RETURN store.revision AS revision
"""


def open_store(
    home: str | PathLike[str] | None = None,
    uri: str | None = None,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
) -> "Store":
    """Open the store that the arguments name, or else the one that the environment names."""
    return Store(users_server(home, uri, auth, database) or Server(home))


class Store:
    """A graph on the private server or on a user's. Threads may share it."""

    def __init__(self, server: Server | Address) -> None:
        self._server = server
        self._lock = threading.Lock()
        self._sessions: Sessions | None = None
        self._started: float | None = None
        self.prefix = ""
        try:
            self._connected()
        except BaseException:
            self.close()
            raise

    def labelled(self, cypher: str) -> str:
        """The Cypher with this store's prefix on annograph's labels."""
        return with_prefix(cypher, self.prefix)

    @cached_property
    def capacity(self) -> int | None:
        """How many relationships one transaction can write, if the server tells its memory."""
        return None

    def read(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` on one state of the graph. It is run again if a write came between."""
        while True:
            with (
                self._connected().open(write=False) as session,
                session.begin_transaction(timeout=0) as reading,
            ):
                node = read_store_node(reading)
                assert node
                result = work(Transaction(reading, self.prefix, node["revision"]))
                after = read_store_node(reading)
                if after and after["revision"] == node["revision"]:
                    return result

    def write(self, work: Callable[[Transaction], T], *, revise: bool = True) -> T:
        """Run `work` whole or not at all, after every earlier writer has finished."""
        with self._connected().open(write=True) as session:
            writing = session.begin_transaction(timeout=0)
            revision = writing.run(_LOCK, step=int(revise)).single(strict=True)["revision"]
            result = work(Transaction(writing, self.prefix, revision))
            writing.commit()
            return result

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any],
        *,
        write: bool = False,
        timeout: float = 60,
    ) -> pd.DataFrame:
        """Run a user's query as typed. It can only read, unless `write` is given."""
        with self._connected().open(write=write) as session:
            result = session.run(neo4j.Query(cypher, timeout=timeout), dict(parameters))
            return pd.DataFrame(result.data(), columns=list(result.keys()))

    def close(self) -> None:
        """Close the connections. A private server runs on until it has been idle."""
        if self._sessions:
            self._sessions.close()

    def _connected(self) -> Sessions:
        """The connections to the server as it runs now: a private one may have been restarted."""
        with self._lock:
            if isinstance(self._server, Address):
                address, started, where = self._server, None, f"Neo4j at {self._server.uri}"
            else:
                record = self._server.use()
                address, started = record.address, record.started
                where = f"the private Neo4j in {self._server.home.folder}"
            if self._sessions is None or started != self._started:
                self.close()
                self._sessions = Sessions(address, where)
                with self._sessions.open(write=True) as session:
                    self.prefix = create_store(session)["labelPrefix"]
                self._started = started
            return self._sessions
