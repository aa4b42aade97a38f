"""Giving back the disk space of removed data.

Neo4j reuses freed records but never shortens its files, and a dump keeps them as they are. Its own
copying tool is not in the Community edition, so the graph is copied to a second server.
"""

import shutil
from contextlib import closing
from pathlib import Path

from annograph.core.monitor import progress
from annograph.store.client.database import Database
from annograph.store.client.graph_copy import copy_graph
from annograph.store.client.sessions import Sessions
from annograph.store.server import earlier, process
from annograph.store.server.backup import store_ids
from annograph.store.server.home import Home, ServerRecord
from annograph.store.server.private import Server
from annograph.store.server.staging import staging_home


def compact(server: Server) -> str:
    """Replace the store by a copy without unused space, and return the message to show."""
    home = server.home
    with home.locked_store(), process.paused(home):
        earlier.recover(home)
        before, record = _megabytes(home.data, home.cache), home.read_record() or ServerRecord()
        with staging_home(home, record.password) as staging:
            _copy(home, staging, record.password)
            staging.former_ids.write_text(" ".join(x.hex() for x in store_ids(home)))
            replaced = earlier.replace_store(home, staging.data)
        home.write_record(ServerRecord(record.password, port=record.port))
        if replaced:
            earlier.delete(home, replaced.name)
        shutil.rmtree(home.cache, ignore_errors=True)
        after = _megabytes(home.data)
    return f"Compacted the store in {home.folder} from {before:,.1f} MB to {after:,.1f} MB."


def _copy(home: Home, staging: Home, password: str) -> None:
    """Copy the graph, and leave both servers stopped."""
    # On a new port, no client that ignores the home's lock can write what the copy would miss.
    home.write_record(ServerRecord(password))
    try:
        source = Database(process.start(home).address, f"the private Neo4j in {home.folder}")
        with closing(source.sessions):
            # A journal names nodes by their internal ids, which the copy does not keep.
            source.wait_for_writers()
            target = Sessions(process.start(staging).address, f"the copy in {staging.folder}")
            with closing(target):
                copy_graph(source.sessions, target)
        with progress("Saving the copy"):
            process.stop(staging)
    finally:
        process.stop(home)


def _megabytes(*folders: Path) -> float:
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return sum(file.stat().st_size for file in files) / 1e6
