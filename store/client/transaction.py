"""Running annograph's own Cypher, with one method for each shape of result."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import neo4j
import pandas as pd

from annograph.core.cache import Cache
from annograph.core.monitor import check_cancelled
from annograph.store.client.journal import STAGE, Journal
from annograph.store.client.parameters import send

LAB_PREFIX = "Ag"
_LABELS = "Gene|Term|Substrate|GeneSet|Source|Experiment|Contrast|Run|Module|Original"

LITERAL = r"""//[^\r\n]*|/\*.*?\*/|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`"""
"""Cypher's comments, strings and quoted names, inside which nothing is syntax."""

_LABEL = re.compile(rf"{LITERAL}|(?<=[:|&!])(?P<label>{_LABELS})\b", re.DOTALL)


@lru_cache(maxsize=512)
def with_prefix(cypher: str, prefix: str) -> str:
    """Add the prefix to each of annograph's labels that follows `:`, `|`, `&` or `!`."""
    return _LABEL.sub(lambda match: prefix + match[0] if match["label"] else match[0], cypher)


class Transaction:
    """An open transaction. `revision` is the one that it reads, or that it will commit."""

    def __init__(
        self,
        transaction: neo4j.Transaction,
        prefix: str,
        revision: int,
        journal: Journal | None = None,
        *,
        memory: Cache | None = None,
        cache_folder: Path | None = None,
        is_whole: Callable[[], bool] = lambda: True,
    ) -> None:
        self.driver_transaction = transaction
        self._prefix, self._journal, self._memory = prefix, journal, memory
        self.revision, self.cache_folder, self._is_whole = revision, cache_folder, is_whole
        self.pending: dict[str, Any] = {}
        """Notes on what bulk statements write, by topic, for the reads that must see it."""

    @property
    def defers(self) -> bool:
        """Whether a bulk statement has been deferred until after the commit."""
        return bool(self._journal and self._journal.steps)

    def bulk_rows(self, row_size: int) -> int:
        """Return how many rows of `row_size` bytes each to give to one bulk statement."""
        return max(self._journal.statement_size // row_size, 1) if self._journal else 10_000

    def cached[T](self, name: str, state: object, read: Callable[[], T]) -> T:
        """Return what `read` gave under this name, if that was in the same `state` of the graph.

        A write that may change knowledge always reads anew.
        """
        if self._memory is None:
            return read()
        entry: list[tuple[object, T]] = self._memory.get(name, list)
        for known, result in entry[:]:
            if known == state:
                return result
        entry.clear()
        result = self.whole(read)
        entry[:] = [(state, result)]
        return result

    def whole[T](self, read: Callable[[], T]) -> T:
        """Call `read` for a cache, and fail if another client's commit was partly visible to it."""
        result = read()
        if not self._is_whole():
            # `Store.read` starts again after any failure in such a transaction.
            raise RuntimeError("a write was committed during the read")
        return result

    def run_bulk(self, cypher: str, size: int, /, **parameters: object) -> None:
        """Run a statement that takes `size` bytes of the server's memory until the commit.

        Once that memory is used up, it and all later bulk statements run after the commit, in
        order. So later reads in this transaction must not depend on them, they must not be able
        to fail, and they must give nodes by a property or by `id()`, which a backup keeps.
        """
        if self._journal and self._journal.defers(size):
            check_cancelled()
            self._journal.append(with_prefix(cypher, self._prefix), parameters)
        else:
            self.run(cypher, **parameters)

    def stage(self, rows: list[dict[str, Any]], size: int) -> list[int]:
        """Create `AnnographStaged` nodes that take `size` bytes of memory, and return their ids.

        A statement of this transaction, and not a bulk one, must replace that label.
        """
        if self._journal and self._journal.defers(size):
            check_cancelled()
            return self._journal.stage(rows)
        return [record[0] for record in self._result(STAGE, {"rows": rows})]

    def run(self, cypher: str, /, **parameters: object) -> None:
        """Run a statement and discard its result."""
        self._result(cypher, parameters).consume()

    def rows(self, cypher: str, /, **parameters: object) -> list[dict[str, Any]]:
        """Return all rows, each as a dict by column name."""
        return [_as_dict(record) for record in self._result(cypher, parameters)]

    def row(self, cypher: str, /, **parameters: object) -> dict[str, Any]:
        """Return the only row. Raise an error if there are none or several."""
        return _as_dict(self._result(cypher, parameters).single(strict=True))

    def table(self, cypher: str, /, **parameters: object) -> pd.DataFrame:
        """Return all rows as a DataFrame, which has its columns even when it is empty."""
        result = self._result(cypher, parameters)
        return pd.DataFrame([tuple(record) for record in result], columns=list(result.keys()))

    def _result(self, cypher: str, parameters: dict[str, Any]) -> neo4j.Result:
        check_cancelled()
        return send(self.driver_transaction, with_prefix(cypher, self._prefix), parameters)


def _as_dict(record: neo4j.Record) -> dict[str, Any]:
    # The driver's `data()` would visit every element of every list.
    return dict(zip(record.keys(), record, strict=True))


@cache
def store_cypher(name: str) -> str:
    """Return the text of `store/client/cypher/NAME.cypher`."""
    return (
        files("annograph.store.client")
        .joinpath(f"cypher/{name}.cypher")
        .read_text(encoding="utf-8")
    )
