"""Starting and stopping a home's Neo4j. The caller must hold the home's lock."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from subprocess import Popen
from typing import IO, Any

from annograph.core.errors import InputError, StoreError
from annograph.core.files import replacing
from annograph.core.monitor import progress
from annograph.core.settings import cache_folder
from annograph.store.server import class_archive, earlier, java
from annograph.store.server.configuration import free_port, set_password, write_settings
from annograph.store.server.home import Home, ServerRecord
from annograph.store.server.jars import install_jars
from annograph.store.server.other_host import check_host

IDLE_MINUTES = 30

_ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"
_START_SECONDS = 1800  # Recovery after a kill replays the last writes.
_TRANSACTION_WAIT_SECONDS = 120


def running(home: Home) -> ServerRecord | None:
    """Return the server's record if it is running and ready, or else None."""
    record = home.read_record()
    if record is None or record.pid is None or not record.ready:
        return None
    return record if java.process_with_pid(home.server_arguments, record.pid) else None


def start(
    home: Home, *, keep: bool = False, browser: bool = False, servers: int = 1
) -> ServerRecord:
    """Clean up after any crash, start the server, and wait until it accepts connections.

    `servers` is the number of servers that will share the memory.
    """
    stop(home)
    record = _prepare_data(home)
    # Another program can take a port between our choosing it and Neo4j's opening it.
    for _ in range(3):
        port, browser_port = free_port(record.port), free_port() if browser else None
        record = ServerRecord(record.password, port=port, browser_port=browser_port, keep=keep)
        if started := _launch(home, record, servers):
            return started
        if "already in use" not in home.read_console():
            break
    raise StoreError(
        f"Neo4j did not start in {home.folder}: {java.explain_failure(home.read_console())}\n"
        f"The full output is in {home.console}."
    )


def stop(home: Home, timeout: float = 120) -> bool:
    """Stop the home's server and any neo4j-admin. Return whether a server was running."""
    record = home.read_record()
    server = java.find_process(home.server_arguments)
    if not server:
        check_host(home)
    for process in filter(None, (server, java.find_process(home.admin_arguments))):
        java.stop_process(process, timeout)
    if record and record.pid:
        home.heartbeat.unlink(missing_ok=True)
        home.write_record(ServerRecord(record.password, port=record.port))
    return server is not None


@contextmanager
def paused(home: Home) -> Iterator[None]:
    """Stop the server for the block, after its open transactions have finished.

    Restart it afterwards if it was started with `keep` or `browser`.
    """
    if record := running(home):
        wait_for_transactions(record)
    stop(home)
    try:
        yield
    finally:
        if record and (record.keep or record.browser_port):
            start(home, keep=record.keep, browser=bool(record.browser_port))


def _prepare_data(home: Home) -> ServerRecord:
    """Recover from an interrupted restore or first start, and set a password if needed."""
    earlier.recover(home)
    if home.never_started.exists():
        shutil.rmtree(home.data)
    if not home.data.exists():
        home.data.mkdir()
        home.never_started.touch()
    record = home.read_record()
    if record is None or not (home.data / "databases" / "system").is_dir():
        record = record or ServerRecord()
        set_password(home, record.password)
    return record


def _launch(home: Home, record: ServerRecord, servers: int) -> ServerRecord | None:
    """Start Neo4j and its idle monitor. Return the new record, or None if Neo4j did not start."""
    jars = install_jars()
    use_archive = class_archive.archive_flags(jars)
    write_settings(home, record, servers)
    home.last_use.touch()
    arguments = [
        *(use_archive or [f"-XX:DumpLoadedClassList={home.class_list.name}"]),
        _ENTRY_POINT,
        f"--home-dir={home.neo4j}",
        f"--config-dir={home.neo4j / 'conf'}",
        "--console-mode",
    ]
    with home.console.open("wb") as console, progress("Starting Neo4j"):
        server = java.launch(home.server_arguments, jars, arguments, console, servers=servers)
        try:
            record = home.write_record(replace(record, pid=server.pid, started=time.time()))
            _run_module("annograph.store.server.idle", [str(home.folder), str(server.pid)], console)
            if _wait_until_started(home, server):
                home.never_started.unlink(missing_ok=True)
                if not use_archive:
                    _start_class_archive(home, record, jars, console)
                return home.write_record(replace(record, ready=True))
        except BaseException:
            stop(home)
            raise
    stop(home)
    return None


def _start_class_archive(
    home: Home, record: ServerRecord, jars: list[Path], output: IO[bytes]
) -> None:
    """Warm the server up, save its class list, and make the archive in the background."""
    class_list = class_archive.class_list_path(jars)
    # The archive is optional, so a read-only cache must not fail the start.
    with suppress(OSError, InputError, StoreError):
        class_list.parent.mkdir(exist_ok=True)
        with replacing(class_list) as draft:
            for query in class_archive.WARM_UP_QUERIES:
                _query(record, query)
            class_archive.copy_class_list(home.class_list, draft)
        _run_module("annograph.store.server.class_archive", [], output)


def _run_module(module: str, arguments: list[str], output: IO[bytes]) -> None:
    """Run a Python module in a background process that outlives this one."""
    environment = os.environ | {"ANNOGRAPH_CACHE": str(cache_folder())}
    java.detach(
        [sys.executable, "-P", "-m", module, *arguments], cache_folder(), output, environment
    )


def _query(record: ServerRecord, cypher: str) -> list[Any]:
    """Run a read-only query on the server, and return its first column."""
    from annograph.store.client.sessions import Sessions

    sessions = Sessions(record.address, "the private Neo4j")
    with closing(sessions), sessions.open(write=False) as session:
        return session.run(cypher).value()


def _wait_until_started(home: Home, server: Popen[bytes]) -> bool:
    """Wait for "Started." in Neo4j's output, since an open port may be another program's."""
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if " Started.\n" in home.read_console():
            return True
        time.sleep(0.02)
    return False


def open_transactions(record: ServerRecord) -> list[int]:
    """Return the numbers of the open transactions, including this query's own.

    The list is empty if the server does not answer.
    """
    try:
        names = _query(record, "SHOW TRANSACTIONS YIELD transactionId")
    except StoreError:
        return []
    return [int(name.rpartition("-")[2]) for name in names]


def wait_for_transactions(record: ServerRecord) -> None:
    """Wait for open transactions to finish. The home's lock keeps new commands waiting."""
    deadline = time.monotonic() + _TRANSACTION_WAIT_SECONDS
    with progress("Waiting for other commands"):
        while len(open_transactions(record)) > 1:
            if time.monotonic() > deadline:
                raise StoreError(
                    "another command is still working on the store. "
                    "Try again when it has finished, or end it with `annograph server stop`."
                )
            time.sleep(0.25)
