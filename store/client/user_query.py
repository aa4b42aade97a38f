"""Planning and running a user's own Cypher, and converting its results to built-in types."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

import neo4j
import pandas as pd
from neo4j.exceptions import ClientError
from neo4j.graph import Node, Path, Relationship
from neo4j.time import Date, DateTime, Duration, Time

from annograph.core.errors import InputError
from annograph.core.monitor import command, parameter
from annograph.store.client.database import Database
from annograph.store.client.read_only import Plan, check_read_only
from annograph.store.client.transaction import Transaction

Review: TypeAlias = Callable[[Transaction, Plan], object]
"""A callback that runs after a write query, to update checksums and outdate affected runs."""

_PROFILE = re.compile(r"^\s*PROFILE\b", re.IGNORECASE)
_POSITION = re.compile(r"\(line (\d+), column (\d+) \(offset: \d+\)\)")
_SCALARS = frozenset({type(None), bool, int, float, str, bytes})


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
        plan = self._plan(database)
        check_read_only(self.cypher, plan)
        if plan.needs_auto_commit:
            return self._run_auto_commit(database, write=False)
        return database.read(lambda reading, _: self._run(reading), self.timeout)

    def write(self, database: Database, review: Review) -> pd.DataFrame:
        """Run the query and then `review`, in one transaction if Neo4j allows that."""
        plan = self._plan(database)
        # The wait for a long load does not count towards the query's timeout.
        database.wait_for_writers()
        if plan.needs_auto_commit:
            try:
                return self._run_auto_commit(database, write=True)
            finally:
                # A query that fails may have committed a part of its work.
                with database.writing(revise=True) as tx:
                    review(tx, plan)
        with database.writing(revise=True, timeout=self.timeout) as tx:
            table = self._run(tx.driver_transaction)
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

    def _run(self, transaction: neo4j.Transaction) -> pd.DataFrame:
        with self._explain_user_errors():
            return _table(transaction.run(self.cypher, self.parameters))

    def _run_auto_commit(self, database: Database, *, write: bool) -> pd.DataFrame:
        with database.sessions.open(write=write) as session, self._explain_user_errors():
            query = neo4j.Query(self.cypher, timeout=self.timeout)
            return _table(session.run(query, self.parameters))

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
            if ".Security." in code or "Memory" in code:
                raise
            message = _POSITION.sub(
                lambda at: f"(line {max(int(at[1]) - added_lines, 1)}, column {at[2]})", message
            )
            raise InputError(f"Neo4j cannot run this query. Fix it: {message}") from error


def _steps(step: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield step.get("operatorType", "").partition("@")[0], step.get("args", {}).get("Details", "")
    for child in step.get("children", ()):
        yield from _steps(child)


def _table(result: neo4j.Result) -> pd.DataFrame:
    rows = [[_to_builtin(value) for value in record] for record in result]
    return pd.DataFrame(rows, columns=list(result.keys()))


def _to_builtin(value: Any) -> Any:
    """Convert a driver's value to built-in types.

    A node becomes a dict of its properties and `_labels`, a relationship a dict with `_type`, and a
    path a list of both.
    """
    if type(value) in _SCALARS:
        return value
    if isinstance(value, Date | DateTime | Duration | Time):
        return value.iso_format()
    if isinstance(value, list | tuple):
        flat = _SCALARS.issuperset(map(type, value))
        return list(value) if flat else [_to_builtin(item) for item in value]
    if isinstance(value, dict):
        return {key: _to_builtin(item) for key, item in value.items()}
    if isinstance(value, Node):
        return {"_labels": sorted(value.labels), **_to_builtin(dict(value))}
    if isinstance(value, Relationship):
        return {"_type": value.type, **_to_builtin(dict(value))}
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _to_builtin([value.start_node, *(part for step in steps for part in step)])
    return str(value)
