"""A folder of derived arrays and tables, any of which may be deleted or damaged at any time."""

import hashlib
import io
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from annograph.core.errors import InputError
from annograph.core.files import replacing

type Parts = Mapping[str, Any]
"""Arrays and DataFrames, by name."""

_LEAST_BYTES = 2**16
"""What a smaller entry counts as, which bounds the number of files."""


def digest(*arrays: NDArray[Any]) -> str:
    """Name the contents of numeric arrays, for a key."""
    total = hashlib.sha256(repr([(array.dtype.str, array.shape) for array in arrays]).encode())
    for array in arrays:
        total.update(np.ascontiguousarray(array).data)
    return total.hexdigest()


class NoCache:
    """What stands for a `DiskCache` where no file may be written, as on a Dask worker."""

    def __reduce__(self) -> tuple[type[NoCache], tuple[()]]:
        return NoCache, ()

    def get(self, key: str, compute: Callable[[], Parts]) -> Parts:
        return compute()


class DiskCache(NoCache):
    """Keeps the most recently used entries, up to `limit` bytes.

    An entry is a ZIP file, so a damaged one fails its checksums and is computed again.
    """

    def __init__(self, folder: Path, limit: int = 2**28) -> None:
        self._folder, self._limit = folder, limit

    def get(self, key: str, compute: Callable[[], Parts]) -> Parts:
        """Return the entry for `key`, which must name everything that `compute` depends on."""
        name = hashlib.sha256(f"{_version()} {key}".encode()).hexdigest()[:32]
        path = self._folder / f"{name}.zip"
        # Damage to the archive's own fields can raise almost anything.
        with suppress(Exception):
            return _read(path, name)
        parts = compute()
        # A full or read-only disk only makes the next call slower.
        with suppress(OSError, InputError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(path) as draft:
                _write(draft, name, parts)
            self._trim()
        return parts

    def _trim(self) -> None:
        files = [(path.stat(), path) for path in self._folder.iterdir()]
        total = 0
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
            if total > self._limit:
                path.unlink()
            total += max(status.st_size, _LEAST_BYTES)


@cache
def _version() -> str:
    # NumPy does not promise the same random numbers in another release.
    return f"{version('annograph')} {np.__version__}"


def _write(path: Path, name: str, parts: Parts) -> None:
    with ZipFile(path, "w") as archive:
        for key, part in parts.items():
            buffer = io.BytesIO()
            if is_table := isinstance(part, pd.DataFrame):
                table = pa.Table.from_pandas(part)
                with pa.ipc.new_stream(buffer, table.schema) as stream:
                    stream.write_table(table)
            else:
                np.save(buffer, part, allow_pickle=False)
            archive.writestr(f"{key}.{'arrow' if is_table else 'npy'}", buffer.getvalue())
        archive.comment = f"{name} {len(parts)}".encode()


def _read(path: Path, name: str) -> Parts:
    parts = {}
    with ZipFile(path) as archive:
        for member in archive.namelist():
            (key, _, kind), data = member.rpartition("."), archive.read(member)
            if kind == "arrow":
                parts[key] = pa.ipc.open_stream(data).read_pandas()
            else:
                parts[key] = np.load(io.BytesIO(data), allow_pickle=False)
        if archive.comment != f"{name} {len(parts)}".encode():
            raise ValueError(f"{path} is another entry")
    with suppress(OSError):
        os.utime(path)
    return parts
