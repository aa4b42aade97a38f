"""Translation of the driver's exceptions into errors that name a cause and a remedy."""

from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from annograph.core.errors import StoreError
from annograph.core.settings import Address

_ATOMIC = "A write is stored completely or not at all"
_STORAGE_FAILURES = (
    "TransactionCommitFailed",
    "TransactionLogError",
    "StartFailed",
    "DatabaseUnavailable",
)


class BrokenDatabaseError(StoreError):
    """Neo4j failed to write to its disk, and answers no query until it is restarted."""


def explain(error: BaseException, address: Address, server_name: str) -> StoreError | None:
    """Return the error for a server failure, or None for others, such as invalid Cypher."""
    if isinstance(error, Neo4jError):
        return _explain_neo4j_error(error, address, server_name)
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
    if any(word in code for word in _STORAGE_FAILURES):
        return BrokenDatabaseError(
            f"{server_name} cannot write its files, most likely because the disk is full. "
            f"{_ATOMIC}, so free some space and run the command again.\nNeo4j says: {message}."
        )
    if not code.startswith("Neo.ClientError"):
        return StoreError(f"{server_name} could not finish, and nothing was changed: {message}.")
    return None
