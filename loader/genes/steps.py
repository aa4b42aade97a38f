"""A cache for the steps of merging genes, in memory and on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgpack
import numpy as np

from annograph.core.disk_cache import DiskCache, Parts
from annograph.core.settings import CacheSubfolder


def digest(inputs: object) -> str:
    """Return a checksum of nested lists of text and numbers."""
    return hashlib.sha256(msgpack.packb(inputs)).hexdigest()


class StepCache:
    """Keeps results that consist of lists, tuples, dicts, text and numbers. None may be changed."""

    def __init__(self, cache_folder: Path | None) -> None:
        self._disk = cache_folder and DiskCache(cache_folder / CacheSubfolder.GENES)
        self._known: dict[str, Any] = {}

    def get[T](
        self, key: str, compute: Callable[[], T], restore: Callable[[Any], T] | None = None
    ) -> T:
        """Return the result for `key`, which must be a digest of all that `compute` depends on.

        From disk every sequence comes as a plain tuple, and `restore` gives it its type again.
        """

        def packed() -> Parts:
            self._known[key] = compute()
            return {"result": np.frombuffer(msgpack.packb(self._known[key]), np.uint8)}

        if key not in self._known and not self._disk:
            self._known[key] = compute()
        elif key not in self._known and self._disk:
            parts = self._disk.get(key, packed)
            if key not in self._known:
                stored = msgpack.unpackb(parts["result"], use_list=False)
                self._known[key] = restore(stored) if restore else stored
        result: T = self._known[key]
        return result
