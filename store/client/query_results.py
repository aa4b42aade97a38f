"""Receiving the result of a user's query, as built-in types and in bounded memory."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from types import SimpleNamespace
from typing import Any

import neo4j
import pandas as pd
from neo4j.graph import Node, Path, Relationship
from neo4j.time import Date, DateTime, Duration, Time

from annograph.core.errors import InputError
from annograph.core.monitor import check_cancelled
from annograph.core.settings import cache_folder
from annograph.core.spooled_table import SpooledTable, Table
from annograph.store.server.memory import configured_megabytes

VARIABLE = "ANNOGRAPH_RESULT_MEMORY"

_MEGABYTE = 2**20
_DEFAULT_MEGABYTES = 1024
_SPOOLED_FACTOR = 10
_ROW_FRACTION = 20  # Decoded, a row takes up to ten times the bytes in which it was sent.
_BATCH_FRACTION = 64
_BYTES_PER_NUMBER = 32
_SCALARS = frozenset({type(None), bool, int, float, str, bytes})


_most_rows: ContextVar[int | None] = ContextVar("most_rows", default=None)


@contextmanager
def at_most_rows(most: int) -> Iterator[None]:
    """Within the block, stop a user's query as soon as it has given more rows than this."""
    with _most_rows.set(most):
        yield


def receive_table(result: neo4j.Result) -> pd.DataFrame:
    """Return the result as a DataFrame. Raise InputError if it would take too much memory."""
    remedy = "give read-only Cypher to the command `annograph query`, which can write more"
    with _row_limit(result):
        rows = list(chain.from_iterable(_batches(result, _allowed_bytes(), remedy)))
    return pd.DataFrame(rows, columns=list(result.keys()))


def receive_spooled(result: neo4j.Result) -> Table:
    """Do the same as `receive_table`, but put a result of several batches in a temporary file."""
    with _row_limit(result):
        batches = _batches(result, _allowed_bytes() * _SPOOLED_FACTOR, "ask for it in parts")
        first, second = next(batches, []), next(batches, [])
        if not second:
            return pd.DataFrame(first, columns=list(result.keys()))
        with _explain_disk_errors():
            cache_folder().mkdir(parents=True, exist_ok=True)
            table = SpooledTable(list(result.keys()), cache_folder())
            for batch in chain([first, second], batches):
                table.append(batch)
    return table


def _allowed_bytes() -> int:
    return (configured_megabytes(VARIABLE) or _DEFAULT_MEGABYTES) * _MEGABYTE


def _batches(result: neo4j.Result, allowed: int, remedy: str) -> Iterator[list[tuple[Any, ...]]]:
    """Yield the rows in batches of about equal memory, until they exceed `allowed` bytes."""
    step = _allowed_bytes() // _BATCH_FRACTION
    batch, size, count, batch_end = [], 0, 0, step
    for record in result:
        if count == _most_rows.get():
            raise InputError(
                f"the result has more than {count:,} rows, which is the limit. Add LIMIT."
            )
        batch.append(row := tuple(map(_to_builtin, record)))
        size, count = size + sys.getsizeof(row) + sum(map(estimated_size, row)), count + 1
        if size > allowed:
            raise InputError(
                f"the result is larger than {allowed // _MEGABYTE:,} MB, which its first {count:,} "
                f"rows take in Python. Add LIMIT, return less, or {remedy}. To allow more, set "
                f"{VARIABLE} to more than {_allowed_bytes() // _MEGABYTE}M."
            )
        if size > batch_end:
            check_cancelled()
            yield batch
            batch, batch_end = [], size + step
    if batch:
        yield batch


@contextmanager
def _row_limit(result: neo4j.Result) -> Iterator[None]:
    """Raise InputError as soon as the row that is arriving exceeds the limit.

    The driver receives and decodes a whole row before it shows any of it, and has no limit of its
    own. So this watches its private buffer, in the releases that have one.
    """
    inbox: Any = getattr(getattr(result, "_connection", None), "inbox", None)
    if not (hasattr(inbox, "_socket") and hasattr(inbox, "_buffer")):
        yield
        return
    socket, buffer, allowed = inbox._socket, inbox._buffer, _allowed_bytes() // _ROW_FRACTION

    def recv_into(view: memoryview, size: int) -> int:
        if buffer.used > allowed:
            raise InputError(
                f"one row of the result is larger than {allowed / _MEGABYTE:,.1f} MB. Return "
                "several rows in place of one long list, with UNWIND or without collect. To allow "
                f"more, set {VARIABLE} to more than {_allowed_bytes() // _MEGABYTE}M."
            )
        return int(socket.recv_into(view, size))

    inbox._socket = SimpleNamespace(recv_into=recv_into)
    try:
        yield
    finally:
        inbox._socket = socket


@contextmanager
def _explain_disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot keep the large result in {cache_folder()}: {error.strerror}. Free some space "
            "there, name another folder in ANNOGRAPH_CACHE, or add LIMIT."
        ) from error


def estimated_size(value: Any) -> int:
    """Estimate the bytes that a value takes in Python."""
    size = sys.getsizeof(value)
    if type(value) is dict:
        return size + sum(map(estimated_size, value.values()))
    if type(value) is not list or not value:
        return size
    if type(value[0]) in (int, float) and type(value[-1]) in (int, float):
        return size + _BYTES_PER_NUMBER * len(value)
    return size + sum(map(estimated_size, value))


def _to_builtin(value: Any) -> Any:
    """Convert a driver's value to built-in types.

    A node becomes a dict of its properties and `_labels`, a relationship a dict with `_type`, and a
    path a list of both.
    """
    if type(value) in _SCALARS:
        return value
    if isinstance(value, Date | DateTime | Duration | Time):
        return value.iso_format()
    if isinstance(value, list | tuple):
        flat = _SCALARS.issuperset(map(type, value))
        return value if flat and type(value) is list else list(map(_to_builtin, value))
    if isinstance(value, dict):
        return {key: _to_builtin(item) for key, item in value.items()}
    if isinstance(value, Node):
        return {"_labels": sorted(value.labels), **_to_builtin(dict(value))}
    if isinstance(value, Relationship):
        return {"_type": value.type, **_to_builtin(dict(value))}
    if isinstance(value, Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return _to_builtin([value.start_node, *(part for step in steps for part in step)])
    return str(value)
