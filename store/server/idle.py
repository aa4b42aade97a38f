"""The idle monitor: a background process that stops a private server when nobody uses it."""

import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from annograph.core.errors import StoreError
from annograph.store.server import java, process
from annograph.store.server.home import Home
from annograph.store.server.other_host import HEARTBEAT_SECONDS, write_heartbeat


def stop_when_idle(home: Home, pid: int, idle_seconds: float = process.IDLE_MINUTES * 60) -> None:
    """Stop the server once it has been idle for `idle_seconds`, or once its home is deleted."""
    expected, next_check = None, time.monotonic() + idle_seconds / 10
    while server := java.process_with_pid(home.server_arguments, pid):
        if not home.server_arguments.exists():
            server.terminate()
        elif time.monotonic() > next_check:
            with suppress(StoreError):
                expected = _stop_if_idle(home, pid, expected, idle_seconds)
            next_check = time.monotonic() + idle_seconds / 10
        time.sleep(0.25)


def _stop_if_idle(home: Home, pid: int, expected: int | None, idle_seconds: float) -> int | None:
    """Stop the server if it is idle, and return the `expected` of the next check.

    Neo4j numbers its transactions consecutively. If the check's own transaction is not the only
    open one, or does not have the expected number, some client has used the server.
    """
    with home.locked():
        record = home.read_record()
        if record is None or record.pid != pid or record.keep:
            return None
        numbers = process.open_transactions(record)
        if numbers and numbers != [expected]:
            home.last_use.touch()
        elif time.time() - home.last_use.stat().st_mtime > idle_seconds:
            process.stop(home)
        return max(numbers, default=0) + 1


def _keep_heartbeat(home: Home, pid: int) -> None:
    """This has a thread of its own, because the idle check can wait long for the home's lock."""
    while java.process_with_pid(home.server_arguments, pid):
        with suppress(OSError):
            write_heartbeat(home)
        time.sleep(HEARTBEAT_SECONDS)


if __name__ == "__main__":
    watched = Home(Path(sys.argv[1])), int(sys.argv[2])
    threading.Thread(target=_keep_heartbeat, args=watched, daemon=True).start()
    stop_when_idle(*watched)
