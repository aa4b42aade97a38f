"""The driver's exceptions, told as causes and remedies."""

from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from annograph.core.errors import StoreError


def explain(error: Exception, where: str) -> StoreError | None:
    """The message for a failure of the server; None for a fault in the statement."""
    if isinstance(error, Neo4jError):
        return _explain_refusal(error, where)
    if isinstance(error, ServiceUnavailable | SessionExpired):
        return StoreError(
            f"lost the connection to {where}. A write is stored whole or not at all: "
            "run the command again."
        )
    return None


def explain_connecting(error: Exception, where: str) -> StoreError:
    """The message for a server that gives no first answer."""
    if isinstance(error, AuthError):
        return StoreError(
            f"{where} refused the user name or password. "
            "Check ANNOGRAPH_NEO4J_USERNAME and ANNOGRAPH_NEO4J_PASSWORD."
        )
    if isinstance(error, Neo4jError):
        return _explain_refusal(error, where) or StoreError(f"{where} refused: {error.message}")
    if isinstance(error, ConfigurationError):
        return StoreError(
            f"cannot use the address of {where}. Write ANNOGRAPH_NEO4J_URI like "
            "bolt://host:7687 or neo4j+s://host, without a login or a path."
        )
    return StoreError(
        f"cannot reach {where}. Check that it is running, and that ANNOGRAPH_NEO4J_URI has "
        "its Bolt port (usually 7687), with +s after the scheme if it is encrypted."
    )


def _explain_refusal(error: Neo4jError, where: str) -> StoreError | None:
    code, message = error.code or "", error.message or ""
    if "Memory" in code or "Java heap space" in message:
        return StoreError(
            f"{where} ran out of memory, and nothing was changed. Do less at once (a smaller "
            "file, a higher score threshold, a query with LIMIT), or use a server with more memory."
        )
    if "DatabaseNotFound" in code:
        return StoreError(f"{where} has no such database. Check ANNOGRAPH_NEO4J_DATABASE.")
    if ".Security." in code:
        return StoreError(f"{where} refused this user: {message} Ask its administrator.")
    if not code.startswith("Neo.ClientError") or "Terminated" in code:
        return StoreError(
            f"{where} could not finish: {message}\nA write is stored whole or not at all. "
            "Check that the server is running and its disk is not full, and run the command again."
        )
    return None
