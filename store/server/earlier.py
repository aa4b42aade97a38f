"""Earlier stores: the data folders that a restore or a revert has replaced and kept.

The caller must hold the home's lock. A folder is only ever moved by an atomic rename, so a killed
process never leaves a partial store.
"""

import shutil
import time
from itertools import chain, count
from pathlib import Path

from annograph.core.errors import unknown_name
from annograph.store.server.home import Home

_PREFIX = "before-restore"


def list_stores(home: Home) -> dict[str, Path]:
    """Return the folders of the earlier stores by name, oldest first."""
    return {path.name: path for path in sorted(home.neo4j.glob(f"{_PREFIX}*")) if path.is_dir()}


def find_earlier(home: Home, name: str) -> Path:
    """Return the folder of an earlier store. Raise InputError if there is none of this name."""
    if name not in (stores := list_stores(home)):
        raise unknown_name("earlier store", name, stores)
    return stores[name]


def listing_line(store: Path) -> str:
    """Format an earlier store's name, size and time of last change as one line."""
    files = [path.stat() for path in store.rglob("*") if path.is_file()]
    megabytes = sum(file.st_size for file in files) / 1e6
    last = max((file.st_mtime for file in files), default=store.stat().st_mtime)
    used = time.strftime("%Y-%m-%d %H:%M", time.localtime(last))
    return f"{store.name:<36}{megabytes:>9,.1f} MB  last used {used}"


def replace_store(home: Home, data: Path) -> Path | None:
    """Make `data` the store of a stopped server. Return where the old one is kept, if any."""
    recover(home)
    # The name is chosen first, so that it differs from the name that `data` has now.
    kept = _unused_path(home) if home.data.exists() else None
    data.rename(home.restored_data)
    if kept:
        home.data.rename(kept)
    home.restored_data.rename(home.data)
    return kept


def kept_as_message(kept: Path | None) -> str:
    """Return a sentence that says where the replaced store is kept, or "" if there was none."""
    return f" The previous store is kept as {kept.name}; see `server earlier`." if kept else ""


def delete(home: Home, name: str) -> None:
    """Delete an earlier store. It is moved away first, so a partial one is never listed."""
    store = find_earlier(home, name)
    home.deleted_data.mkdir(exist_ok=True)
    store.rename(home.deleted_data / name)
    shutil.rmtree(home.deleted_data)


def recover(home: Home) -> None:
    """Clean up after an interrupted `replace_store` or `delete`.

    If the present store had not been moved yet, it stays, and the incoming one is kept as an
    earlier store.
    """
    if home.restored_data.is_dir():
        home.restored_data.rename(_unused_path(home) if home.data.exists() else home.data)
    shutil.rmtree(home.deleted_data, ignore_errors=True)


def _unused_path(home: Home) -> Path:
    stem = time.strftime(f"{_PREFIX}-%Y-%m-%d-%H%M%S")
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(home.neo4j / name for name in names if not (home.neo4j / name).exists())
