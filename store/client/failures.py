"""Translation of the driver's exceptions into errors that name a cause and a remedy."""

import time
from collections.abc import Callable

from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    Neo4jError,
    ReadServiceUnavailable,
    ServiceUnavailable,
    SessionExpired,
    WriteServiceUnavailable,
)

from annograph.core.errors import StoreError
from annograph.core.monitor import check_cancelled
from annograph.core.settings import Address

_ATOMIC = "A write is stored completely or not at all"
_STORAGE_FAILURES = ("TransactionCommitFailed", "TransactionLogError", "StartFailed")
_NO_WRITER = ("NotALeader", "ForbiddenOnReadOnlyDatabase", "WriteOnReadOnlyAccessDatabase")
_PAUSES = (0.2, 0.5, 1, 2, 4, 8)
"""The seconds between attempts, which together outlast a cluster's election of a leader."""


class StatementError(StoreError):
    """Neo4j failed to run one statement, as it may if a concurrent commit deletes what it reads."""


class BrokenDatabaseError(StoreError):
    """Neo4j failed to write to its disk, and answers no query until it is restarted."""


class UnavailableError(BrokenDatabaseError):
    """The database takes no queries or no writes at present, as during a cluster's election."""


def retry_unavailable[T](call: Callable[[], T]) -> T:
    """Call a function that is safe to repeat, and again while the database is unavailable."""
    for pause in _PAUSES:
        try:
            return call()
        except UnavailableError:
            check_cancelled()
            time.sleep(pause)
    return call()


def is_server_failure(error: Neo4jError) -> bool:
    """Return whether an error that Neo4j classes as the client's is no fault of the query."""
    return any(word in (error.code or "") for word in (".Security.", "Memory", *_NO_WRITER))


def explain(error: BaseException, address: Address, server_name: str) -> StoreError | None:
    """Return the error for a server failure, or None for others, such as invalid Cypher."""
    if isinstance(error, Neo4jError):
        return _explain_neo4j_error(error, address, server_name)
    if isinstance(error, ReadServiceUnavailable | WriteServiceUnavailable):
        return _unavailable(server_name, str(error))
    if isinstance(error, ServiceUnavailable | SessionExpired):
        return StoreError(
            f"lost the connection to {server_name}: it was stopped, or ran out of memory. "
            f"{_ATOMIC}, so run the command again."
        )
    return None


def explain_connecting(error: Exception, address: Address, server_name: str) -> StoreError:
    """Return the error for a failure to connect or to log in."""
    if isinstance(error, AuthError):
        return StoreError(
            f"{server_name} refused the user name or password. Check {address.setting('auth')}."
        )
    if isinstance(error, Neo4jError):
        return _explain_neo4j_error(error, address, server_name) or StoreError(
            f"{server_name} refused: {error.message}"
        )
    if isinstance(error, ConfigurationError):
        return StoreError(
            f"cannot use the address of {server_name}. Write {address.setting('uri')} like "
            f"bolt://host:7687 or neo4j+s://host, and give the login in {address.setting('auth')}."
        )
    return StoreError(
        f"cannot reach {server_name}. Check that it is running, and that {address.setting('uri')} "
        "has its Bolt port (usually 7687), with +s after the scheme if it is encrypted."
    )


def _explain_neo4j_error(
    error: Neo4jError, address: Address, server_name: str
) -> StoreError | None:
    code, message = error.code or "", (error.message or "").rstrip(".")
    if "Memory" in code or "Java heap space" in message:
        return StoreError(
            f"{server_name} ran out of memory, and nothing was changed. Do less at once (a smaller "
            "file, or a query with LIMIT), or use a server with more memory."
        )
    if "DatabaseNotFound" in code:
        return StoreError(
            f"{server_name} has no such database. Check {address.setting('database')}."
        )
    if ".Security." in code:
        return StoreError(f"{server_name} refused this user: {message}. Ask its administrator.")
    if any(word in code for word in ("Deadlock", "Terminated", "LockClientStopped")):
        return StoreError(
            f"{server_name} rolled back the transaction, because of a deadlock or because "
            "it was terminated. Nothing was changed. Run the command again."
        )
    if "DatabaseUnavailable" in code:
        return _unavailable(server_name, message)
    if any(word in code for word in _NO_WRITER):
        return UnavailableError(
            f"{server_name} takes no writes: it is read-only, or is not its cluster's leader. "
            f"{_ATOMIC}. For a cluster, start {address.setting('uri')} with neo4j:// or "
            f"neo4j+s://, which finds the leader.\nNeo4j says: {message}."
        )
    if any(word in code for word in _STORAGE_FAILURES):
        return BrokenDatabaseError(
            f"{server_name} cannot write its files, most likely because the disk is full. "
            f"{_ATOMIC}, so free some space and run the command again.\nNeo4j says: {message}."
        )
    if not code.startswith("Neo.ClientError"):
        return StatementError(
            f"{server_name} could not finish, and nothing was changed: {message}."
        )
    return None


def _unavailable(server_name: str, message: str) -> UnavailableError:
    return UnavailableError(
        f"the database of {server_name} is unavailable: it is starting, is stopped or has failed, "
        f"or its cluster has no leader. {_ATOMIC}, so run the command again. If this lasts, the "
        f"server's log has the cause.\nNeo4j says: {message}."
    )
