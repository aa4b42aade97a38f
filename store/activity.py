"""Who is using a private server."""

import time
from contextlib import closing

from annograph.core.errors import StoreError
from annograph.core.progress import progress
from annograph.store.server.home import Record

_PATIENCE_SECONDS = 120


def open_transactions(record: Record) -> list[int]:
    """The numbers of the open transactions, the asking one included; none without an answer."""
    from annograph.store.client.sessions import Sessions

    sessions = Sessions(record.address, "the private Neo4j")
    try:
        with closing(sessions), sessions.open(write=False) as session:
            names = session.run("SHOW TRANSACTIONS YIELD transactionId").value()
    except StoreError:
        return []
    return [int(name.rpartition("-")[2]) for name in names]


def wait_until_quiet(record: Record) -> None:
    """Let open transactions finish. The caller's hold on the home keeps new ones from starting."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with progress("Waiting for other commands"):
        while len(open_transactions(record)) > 1:
            if time.monotonic() > deadline:
                raise StoreError(
                    "another command is still working on the store. "
                    "Try again when it has finished, or end it with `annograph server stop`."
                )
            time.sleep(0.25)
