"""A table that is too large for memory, and is kept in a temporary file."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

_BATCH_CELLS = 200_000


class SpooledTable:
    """Batches of rows in a file without a name, which disappears with the table or the process."""

    def __init__(self, columns: Sequence[str], folder: Path) -> None:
        self.columns = pd.Index(columns)
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - closed when collected.
        weakref.finalize(self, self._file.close)
        self._offsets: list[int] = []
        self._rows = 0
        self._examples: list[dict[type, Any]] = [{} for _ in columns]

    def __len__(self) -> int:
        return self._rows

    def append(self, rows: Sequence[Sequence[Any]]) -> None:
        """Add a batch of at least one row."""
        columns = list(zip(*rows, strict=True))
        for examples, cells in zip(self._examples, columns, strict=True):
            examples.update(zip(map(type, cells), cells, strict=True))
        self._offsets.append(self._file.seek(0, 2))
        pickle.dump(columns, self._file)
        self._file.flush()
        self._rows += len(rows)

    def batches(self) -> Iterator[pd.DataFrame]:
        """Yield the batches, with the column types that pandas would give the whole table."""
        dtypes = [pd.Series(list(examples.values())).dtype for examples in self._examples]
        for offset in self._offsets:
            self._file.seek(offset)
            columns = zip(self.columns, pickle.load(self._file), dtypes, strict=True)
            yield pd.DataFrame({name: pd.Series(cells, dtype=to) for name, cells, to in columns})


type Table = pd.DataFrame | SpooledTable


def table_batches(table: Table) -> Iterator[pd.DataFrame]:
    """Yield a table's rows in at least one batch, each small enough to be copied."""
    if isinstance(table, SpooledTable):
        return table.batches()
    step = max(1000, _BATCH_CELLS // max(len(table.columns), 1))
    return (table.iloc[start : start + step] for start in range(0, max(len(table), 1), step))
