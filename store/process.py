"""Starting and stopping a home's Neo4j. The caller holds the home's lock."""

import socket
import sys
import time
from contextlib import suppress
from dataclasses import replace

import psutil

from annograph.core.errors import StoreError
from annograph.core.progress import progress
from annograph.store import java
from annograph.store.configuration import free_port, heap_flags, set_password, write_settings
from annograph.store.home import Home, Record
from annograph.store.jars import install_jars

_ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"
_START_SECONDS = 900
_STOP_SECONDS = 120


def running(home: Home) -> Record | None:
    """The record of the server, if it is up."""
    record = home.read_record()
    if (
        record
        and record.pid
        and record.ready
        and java.started_from(home.server_arguments, record.pid)
    ):
        return record
    return None


def start(home: Home, *, browser: bool = False) -> Record:
    """Start the server, whatever a crash has left behind, and wait until it answers."""
    stop(home)
    if home.restored_data.is_dir() and not home.data.exists():
        home.restored_data.rename(home.data)
    record = home.read_record()
    if record is None or not (home.data / "databases" / "system").is_dir():
        record = record or Record()
        set_password(home, record.password)
    # Another program can take a port between our choosing it and Neo4j's opening it.
    for _ in range(3):
        browser_port = free_port(record.browser_port) if browser else None
        record = Record(record.password, port=free_port(record.port), browser_port=browser_port)
        if started := _launch(home, record):
            return started
        if "already in use" not in _console(home):
            break
    raise StoreError(_why_not_started(home))


def stop(home: Home) -> bool:
    """Stop whatever runs on this home, and say whether a server did."""
    record = home.read_record()
    server = java.find(home.server_arguments)
    if record and record.pid and not server and record.host != socket.gethostname():
        raise StoreError(
            f"the store in {home.folder} is in use on {record.host}. Run `annograph server stop` "
            f"there. If nothing runs there any more, delete {home.record_file}."
        )
    for process in filter(None, (server, java.find(home.admin_arguments))):
        _end(process)
    if record and record.pid:
        home.write_record(replace(record, pid=None, started=None, ready=False, keep=False))
    return server is not None


def _end(process: psutil.Process) -> None:
    """Neo4j recovers from a kill, so one that does not stop when asked is killed."""
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        # Java's first thread can end while the others still hold the store's files.
        while process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        ):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.02)


def _launch(home: Home, record: Record) -> Record | None:
    jars = install_jars()
    write_settings(home, record)
    places = [f"--home-dir={home.neo4j}", f"--config-dir={home.neo4j / 'conf'}"]
    arguments = [*heap_flags(), "-XX:TieredStopAtLevel=1", _ENTRY_POINT, *places, "--console-mode"]
    with home.console.open("wb") as console, progress("Starting Neo4j"):
        server = java.launch(home.server_arguments, jars, arguments, console)
        try:
            record = home.write_record(replace(record, pid=server.pid, started=time.time()))
            keeper = [
                sys.executable,
                "-m",
                "annograph.store.idle",
                str(home.folder),
                str(server.pid),
            ]
            java.detach(keeper, home.neo4j, console)
            deadline = time.monotonic() + _START_SECONDS
            while server.poll() is None and time.monotonic() < deadline:
                if "Started." in _console(home):
                    return home.write_record(replace(record, ready=True))
                time.sleep(0.02)
        except BaseException:
            stop(home)
            raise
    stop(home)
    return None


def _console(home: Home) -> str:
    return home.console.read_text(encoding="utf-8", errors="replace")


def _why_not_started(home: Home) -> str:
    lines = _console(home).splitlines()
    causes = [line for line in lines if line.startswith("Caused by")] or lines or ["no message"]
    return f"Neo4j did not start in {home.folder}: {causes[-1][:300]}\nSee {home.console}."
