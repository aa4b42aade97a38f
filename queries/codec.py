"""Serialisation of tables and arrays for `Original` nodes. It is part of the stored format."""

import io
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import parquet


def pack_table(table: pd.DataFrame, *, distinct: bool = False) -> bytes:
    """Serialise a table as Parquet. Mostly `distinct` cells are smaller without dictionaries."""
    buffer = io.BytesIO()
    columns = pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()
    parquet.write_table(columns, buffer, compression="zstd", use_dictionary=not distinct)
    return buffer.getvalue()


def unpack_table(packed: bytes) -> pd.DataFrame:
    table: pd.DataFrame = parquet.ParquetFile(pa.BufferReader(packed)).read().to_pandas()
    return table


def pack_array(array: NDArray[Any] | None) -> bytes | None:
    """Serialise an array in the NPY format."""
    if array is None:
        return None
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def unpack_array(packed: bytes) -> NDArray[Any]:
    array: NDArray[Any] = np.load(io.BytesIO(packed), allow_pickle=False)
    return array
