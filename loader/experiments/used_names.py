"""Which gene names an experiment depends on, so that new names remap only those they affect.

The names are kept as CRC-32 checksums of their case-folded text. A collision only causes a check.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annograph.core.disk_cache import DiskCache, Parts
from annograph.core.genes import Gene
from annograph.core.settings import CacheSubfolder
from annograph.loader.experiments.matching import possible_dates
from annograph.loader.genes.index import names_looked_up
from annograph.loader.genes.variants import date_of_serial_number
from annograph.store.client.transaction import Transaction

_CACHE_BYTES = 2**32


def used_names(
    tx: Transaction, key: str, read: Callable[[], tuple[pd.DataFrame, Sequence[str]]]
) -> NDArray[np.uint32]:
    """Return the names that mapping can look up. `read` gives the identifiers and background."""

    def compute() -> Parts:
        identifiers, background = read()
        cells = set(background)
        for column in (identifiers[name] for name in identifiers):
            cells.update(column.tolist())
            cells.update(map(date_of_serial_number, column.iloc[possible_dates(column)].tolist()))
        return {"names": _checksums(names_looked_up(cells))}

    cache = tx.cache_folder and DiskCache(tx.cache_folder / CacheSubfolder.NAMES, _CACHE_BYTES)
    return np.asarray((cache.get(key, compute) if cache else compute())["names"])


def changed_names(renamed: Iterable[Gene]) -> NDArray[np.uint32]:
    """Return the names that now match differently, given some genes' old and new records."""
    meanings = Counter(meaning for gene in renamed for meaning in set(_meanings(gene)))
    return _checksums({name.casefold() for (name, *_), times in meanings.items() if times == 1})


def _meanings(gene: Gene) -> Iterator[tuple[str, int, str, str, bool]]:
    """Yield each name of a gene with all that a mapping records about it."""
    kinds = (gene.xrefs or [gene.id], [gene.symbol], gene.other_symbols, gene.aliases, [gene.id])
    for kind, names in enumerate(kinds):
        for name in names:
            yield name, kind, gene.id, gene.symbol, gene.is_placeholder


def _checksums(names: Iterable[str]) -> NDArray[np.uint32]:
    return np.sort(np.fromiter(map(zlib.crc32, map(str.encode, names)), np.uint32))
