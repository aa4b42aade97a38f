"""Giving back the disk space of removed data.

Neo4j reuses freed records but never shortens its files, and a dump keeps them as they are. Its own
copying tool is not in the Community edition, so the graph is copied to a second server.
"""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from annograph.core.monitor import progress
from annograph.core.settings import CacheSubfolder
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
        caches = [home.cache / name for name in CacheSubfolder]
        before = _megabytes(home.data, *caches)
        with _on_another_port(home) as record, staging_home(home, record.password) as staging:
            _copy(home, record, staging)
            process.stop(home)
            staging.former_ids.write_text(" ".join(known.hex() for known in store_ids(home)))
            if replaced := earlier.replace_store(home, staging.data):
                earlier.delete(home, replaced.name)
        for folder in caches:
            shutil.rmtree(folder, ignore_errors=True)
        after = _megabytes(home.data)
    return f"Compacted the store in {home.folder} from {before:,.1f} MB to {after:,.1f} MB."


@contextmanager
def _on_another_port(home: Home) -> Iterator[ServerRecord]:
    """Run the server where Browser and scripts cannot write to it during the copy."""
    if usual := home.read_record():
        home.write_record(ServerRecord(usual.password))
    home.compacting.touch()
    try:
        yield process.start(home, servers=2)
    finally:
        process.stop(home)
        home.compacting.unlink()
        if usual:
            home.write_record(usual)


def _copy(home: Home, record: ServerRecord, staging: Home) -> None:
    source = Database(record.address, f"the private Neo4j in {home.folder}", home.cache)
    with closing(source.sessions):
        # A journal names nodes by their internal ids, which the copy does not keep.
        source.wait_for_writers()
        address = process.start(staging, servers=2).address
        target = Sessions(address, f"the copy in {staging.folder}")
        with closing(target):
            copy_graph(source.sessions, target)
    with progress("Saving the copy"):
        process.stop(staging)


def _megabytes(*folders: Path) -> float:
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return sum(file.stat().st_size for file in files) / 1e6
