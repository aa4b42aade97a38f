"""The matrix of all contrasts, read from the cache and filled from the graph where it has gaps."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from annograph.api.outdated import check_unchanged
from annograph.core.arrays import Integers
from annograph.core.monitor import progress
from annograph.core.ranking import Ranking
from annograph.core.tables import batches
from annograph.core.threads import cores, parallel_map
from annograph.queries.experiments import StoredContrast, read_checksums, read_vectors
from annograph.queries.pieces import Piece, Pieces, checksums_in, open_piece
from annograph.store.client.checksums import vector_checksum
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

_THREADS = 3
"""Decoding values from the server holds the GIL, so more threads would only take more memory."""


class Part(NamedTuple):
    """Some of the wanted contrasts, in one piece of the cache."""

    piece: Piece
    rows: Integers
    """Their rows in the piece."""
    positions: Integers
    """Their positions among the wanted contrasts."""


def map_parts[T](
    store: Store, contrasts: Sequence[StoredContrast], work: Callable[[Part], T]
) -> list[T]:
    """Call `work`, from several threads, on parts that have each contrast once between them.

    A piece is mapped only while `work` has it, which bounds the memory. Call this within
    `retry_if_outdated`.
    """
    pieces, wanted = Pieces(store.cache_folder), defaultdict(list)
    for position, contrast in enumerate(contrasts):
        wanted[contrast.checksum].append(position)
    needed = frozenset(wanted)

    def from_cache(path: Path) -> list[T]:
        is_needed = not checksums_in(path).isdisjoint(needed)
        return _work_on(open_piece(path), wanted, work) if is_needed else []

    def from_graph(own: Sequence[StoredContrast]) -> list[T]:
        # A vector that another client has edited is cached under the checksum that it has now.
        read, positions = {}, defaultdict[str, list[int]](list)
        for contrast, ranking in zip(own, store.read(lambda tx: _read(tx, own)), strict=True):
            read[checksum := vector_checksum(ranking)] = ranking
            positions[checksum] += wanted[contrast.checksum]
        advance(len(own))
        return [
            one for piece in pieces.add(read.items()) for one in _work_on(piece, positions, work)
        ]

    results = parallel_map(from_cache, pieces.paths())
    if missing := [contrasts[positions[0]] for positions in wanted.values()]:
        with progress("Reading contrasts", len(missing)) as advance:
            results += parallel_map(from_graph, list(batches(missing)), min(cores(), _THREADS))
        trim_cache(store)
    return [result for own in results for result in own]


def trim_cache(store: Store) -> None:
    """Free the disk that the cache uses for vectors that are no longer stored."""
    Pieces(store.cache_folder).keep_only(store.read(read_checksums))


def _work_on[T](
    piece: Piece | None, wanted: dict[str, list[int]], work: Callable[[Part], T]
) -> list[T]:
    """Call `work` on the wanted rows of a piece, and take them from `wanted`."""
    if piece is None:
        return []
    checksums = enumerate(piece["checksum"].astype(str).tolist())
    pairs = [(row, position) for row, own in checksums for position in wanted.pop(own, ())]
    return [work(Part(piece, *np.array(pairs).T.copy()))] if pairs else []


def _read(tx: Transaction, contrasts: Sequence[StoredContrast]) -> list[Ranking]:
    check_unchanged(tx, contrasts)
    return [vectors.ranking for vectors in read_vectors(tx, contrasts, with_padj=True)]
