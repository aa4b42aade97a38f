"""The driver's exceptions, told as causes and remedies."""

from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from annograph.core.errors import StoreError
from annograph.core.settings import Address

_ATOMIC = "A write is stored whole or not at all"
_STORAGE_FAILURES = (
    "TransactionCommitFailed",
    "TransactionLogError",
    "StartFailed",
    "DatabaseUnavailable",
)


class BrokenDatabaseError(StoreError):
    """After a write that its disk refused, Neo4j answers nothing until it is restarted."""


def explain(error: BaseException, address: Address, server_name: str) -> StoreError | None:
    """The message for a failure of the server; None for any other, such as a faulty statement."""
    if isinstance(error, Neo4jError):
        return _explain_neo4j_error(error, address, server_name)
    if isinstance(error, ServiceUnavailable | SessionExpired):
        return StoreError(
            f"lost the connection to {server_name}: it was stopped, or ran out of memory. "
            f"{_ATOMIC}, so run the command again."
        )
    return None


def explain_connecting(error: Exception, address: Address, server_name: str) -> StoreError:
    """The message for a server that gives no first answer."""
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
        f"cannot reach {server_name}. Check that it is running, and that {address.setting('uri')} has "
        "its Bolt port (usually 7687), with +s after the scheme if it is encrypted."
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
            f"{server_name} ended the transaction for another client's sake, and nothing was changed. "
            "Run the command again."
        )
    if any(word in code for word in _STORAGE_FAILURES):
        return BrokenDatabaseError(
            f"{server_name} cannot write its files, most likely because the disk is full. "
            f"{_ATOMIC}, so make room and run the command again.\nNeo4j says: {message}."
        )
    if not code.startswith("Neo.ClientError"):
        return StoreError(f"{server_name} could not finish, and nothing was changed: {message}.")
    return None
