"""The stores that restores have replaced. The caller holds the home's lock.

A store only ever moves by one rename, so it is whole wherever a kill leaves it.
"""

import shutil
import time
from itertools import chain, count
from pathlib import Path

from annograph.core.errors import unknown_name
from annograph.store.server.home import Home

_PREFIX = "before-restore"


def list_stores(home: Home) -> dict[str, Path]:
    """The earlier stores by name, oldest first."""
    return {path.name: path for path in sorted(home.neo4j.glob(f"{_PREFIX}*")) if path.is_dir()}


def find_earlier(home: Home, name: str) -> Path:
    if name not in (stores := list_stores(home)):
        raise unknown_name("earlier store", name, stores)
    return stores[name]


def listing_line(store: Path) -> str:
    """An earlier store's name, its size, and when its server last wrote to it."""
    files = [path.stat() for path in store.rglob("*") if path.is_file()]
    megabytes = sum(file.st_size for file in files) / 1e6
    last = max((file.st_mtime for file in files), default=store.stat().st_mtime)
    used = time.strftime("%Y-%m-%d %H:%M", time.localtime(last))
    return f"{store.name:<36}{megabytes:>9,.1f} MB  last used {used}"


def replace_store(home: Home, data: Path) -> Path | None:
    """Make `data` the stopped server's store, and give where the one before it is kept."""
    recover(home)
    # The name is chosen first, so that it cannot be the one that `data` gives up.
    kept = _unused_path(home) if home.data.exists() else None
    data.rename(home.restored_data)
    if kept:
        home.data.rename(kept)
    home.restored_data.rename(home.data)
    return kept


def kept_as_message(kept: Path | None) -> str:
    """The sentence that follows a swap."""
    return f" The store before it is kept as {kept.name}; see `server earlier`." if kept else ""


def delete(home: Home, name: str) -> None:
    """The store leaves the list first, so that nobody goes back to half of one."""
    store = find_earlier(home, name)
    home.deleted_data.mkdir(exist_ok=True)
    store.rename(home.deleted_data / name)
    shutil.rmtree(home.deleted_data)


def recover(home: Home) -> None:
    """Finish a swap or a deletion that was cut short.

    If the swap had not yet moved the present store, that stays, and the other is kept.
    """
    if home.restored_data.is_dir():
        home.restored_data.rename(_unused_path(home) if home.data.exists() else home.data)
    shutil.rmtree(home.deleted_data, ignore_errors=True)


def _unused_path(home: Home) -> Path:
    stem = time.strftime(f"{_PREFIX}-%Y-%m-%d-%H%M%S")
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(home.neo4j / name for name in names if not (home.neo4j / name).exists())
