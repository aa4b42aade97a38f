"""The staging home, in which a new store is built before it replaces the present one.

The caller must hold the lock of the home that contains it.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from annograph.store.server import process
from annograph.store.server.configuration import write_settings
from annograph.store.server.home import Home, ServerRecord


@contextmanager
def staging_home(home: Home, password: str) -> Iterator[Home]:
    """Yield an empty home whose server has this password, and delete it afterwards."""
    delete_staging(home)
    staging = Home(home.staging)
    try:
        staging.neo4j.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_settings(staging, staging.write_record(ServerRecord(password)))
        yield staging
    finally:
        delete_staging(home)


def delete_staging(home: Home) -> None:
    """Kill the staging server and delete its folder, which a killed command leaves behind."""
    if home.staging.exists():
        staging = Home(home.staging)
        staging.record_file.unlink(missing_ok=True)
        process.stop(staging, timeout=0)
        shutil.rmtree(staging.folder, ignore_errors=True)
