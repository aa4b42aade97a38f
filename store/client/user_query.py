"""Planning and running a user's own Cypher."""

import re
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import neo4j
import pandas as pd
from neo4j.exceptions import ClientError

from annograph.core.errors import InputError
from annograph.core.monitor import command, on_cancel, parameter
from annograph.store.client.database import Database, marked
from annograph.store.client.failures import is_server_failure, retry_unavailable
from annograph.store.client.plan import Plan
from annograph.store.client.query_results import receive_table
from annograph.store.client.read_only import check_read_only
from annograph.store.client.transaction import Transaction

type Review = Callable[[Transaction, Plan], object]
"""A callback that runs after a write query, to update checksums and outdate affected runs."""

_PROFILE = re.compile(r"^\s*PROFILE\b", re.IGNORECASE)
_POSITION = re.compile(r"\(line (\d+), column (\d+) \(offset: \d+\)\)")


@dataclass(frozen=True)
class UserQuery:
    """A user's Cypher, with its parameters and its timeout in seconds (0 for no limit)."""

    cypher: str
    parameters: dict[str, Any]
    timeout: float

    def __post_init__(self) -> None:
        if not self.cypher.strip():
            raise InputError(
                f"the query is empty. Give Cypher, or a name from `{command('list queries')}`."
            )

    def read(self, database: Database) -> pd.DataFrame:
        """Run the query on a consistent state. Raise InputError unless it is read-only."""
        return self.read_with(database, receive_table)

    def read_with[T](self, database: Database, receive: Callable[[neo4j.Result], T]) -> T:
        """Do the same as `read`, with another way to receive the result."""
        plan = retry_unavailable(lambda: self._plan(database))
        check_read_only(self.cypher, plan)
        mark = str(uuid.uuid4())
        with on_cancel(lambda: database.terminate(mark)):
            if plan.needs_auto_commit:
                return self._run_auto_commit(database, receive, write=False, mark=mark)
            return database.read(lambda tx, _: self._run(tx, receive), self.timeout, mark)

    def write(self, database: Database, review: Review) -> pd.DataFrame:
        """Run the query and then `review`, in one transaction if Neo4j allows that."""
        plan = retry_unavailable(lambda: self._plan(database))
        knowledge = plan.may_change_knowledge
        # The wait for a long load does not count towards the query's timeout.
        database.wait_for_writers()
        if plan.needs_auto_commit:
            try:
                return self._run_auto_commit(database, receive_table, write=True)
            finally:
                # A query that fails may have committed a part of its work.
                with database.writing(revise=True, knowledge=knowledge) as tx:
                    review(tx, plan)
        with database.writing(revise=True, knowledge=knowledge, timeout=self.timeout) as tx:
            table = self._run(tx.driver_transaction, receive_table)
            with self._explain_user_errors():
                review(tx, plan)
            return table

    def _plan(self, database: Database) -> Plan:
        """Ask the server what the query would do, without running it."""
        explained = "EXPLAIN\n" + _PROFILE.sub("", self.cypher)
        with (
            database.sessions.open(write=False) as session,
            self._explain_user_errors(added_lines=1),
        ):
            query = neo4j.Query(explained, timeout=self.timeout and max(self.timeout, 60))
            summary = session.run(query, self.parameters).consume()
        return Plan(summary.query_type, frozenset(_steps(summary.plan or {})))

    def _run[T](self, transaction: neo4j.Transaction, receive: Callable[[neo4j.Result], T]) -> T:
        with self._explain_user_errors():
            return receive(transaction.run(self.cypher, self.parameters))

    def _run_auto_commit[T](
        self,
        database: Database,
        receive: Callable[[neo4j.Result], T],
        *,
        write: bool,
        mark: str = "",
    ) -> T:
        with database.sessions.open(write=write) as session, self._explain_user_errors():
            query = neo4j.Query(self.cypher, marked(mark), self.timeout)
            return receive(session.run(query, self.parameters))

    @contextmanager
    def _explain_user_errors(self, added_lines: int = 0) -> Iterator[None]:
        """Turn errors in the query or its parameters into InputError.

        `added_lines` is the number of lines put before the user's text, to correct positions.
        """
        try:
            yield
        except InputError:
            raise
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(
                f"cannot send the query or its parameters: {error}. "
                "Use text, numbers of up to 18 digits, and lists or dicts of them."
            ) from error
        except ClientError as error:
            code, message = error.code or "", error.message or ""
            if "TimedOut" in code or "LockClientStopped" in code:
                raise InputError(
                    f"the query was stopped after {self.timeout:g} seconds. "
                    f"Narrow it, or give a query more time with {parameter('timeout')}."
                ) from error
            if "ParameterMissing" in code:
                names = message.rpartition(": ")[2].split(", ")
                options = parameter(param=dict.fromkeys(names, "VALUE"))
                raise InputError(f"the query needs a parameter. Add {options}.") from error
            if is_server_failure(error):
                raise
            message = _POSITION.sub(
                lambda at: f"(line {max(int(at[1]) - added_lines, 1)}, column {at[2]})", message
            )
            raise InputError(f"Neo4j cannot run this query. Fix it: {message}") from error


def _steps(step: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield step.get("operatorType", "").partition("@")[0], step.get("args", {}).get("Details", "")
    for child in step.get("children", ()):
        yield from _steps(child)
