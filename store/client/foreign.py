"""Read-only queries on a Neo4j other than the store. Not even a schema is written there."""

from collections.abc import Callable
from contextlib import closing

import neo4j
import pandas as pd

from annograph.core.settings import Address
from annograph.store.client.database import Database
from annograph.store.client.sessions import Sessions
from annograph.store.client.user_query import UserQuery

LOAD_TIMEOUT = 600


class _ForeignDatabase(Database):
    """A database without a store node, and so without revisions or a lock."""

    def __init__(self, sessions: Sessions) -> None:
        self.sessions = sessions

    def read[T](
        self, work: Callable[[neo4j.Transaction, int], T], timeout: float = 0, mark: str = ""
    ) -> T:
        with self._reading(timeout, mark) as transaction:
            return work(transaction, 0)


def query_server(
    uri: str, auth: tuple[str, str] | None, database: str | None, cypher: str
) -> pd.DataFrame:
    """Run a user's query on another server. Raise InputError unless it is read-only."""
    address = Address(uri, auth, database)
    with closing(Sessions(address, f"Neo4j at {address.shown}")) as sessions:
        return UserQuery(cypher, {}, LOAD_TIMEOUT).read(_ForeignDatabase(sessions))
