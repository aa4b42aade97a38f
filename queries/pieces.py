"""The files of the contrast cache, each a memory-mapped piece of the matrix of all contrasts.

A piece is never changed once it is written, and its rows are found by the checksum of their
vectors. So an old or foreign piece gives right rows or none, and processes need no lock.
"""

import os
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from annograph.analysis.across.ranks import binned_ranks, own_ranks
from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.files import replacing
from annograph.core.ranking import Ranking

Piece: TypeAlias = NDArray[np.void]
"""One record of arrays, each with a row for every contrast and, but for the first two, a column
for every slot. `error` and `bins` are those of `binned_ranks`, and `ranks` of `own_ranks`.
`effects` and `padj` have no columns if the contrasts lack them."""

_FIELDS = ("checksum", "error", "padj", "values", "effects", "ranks", "bins")
_FULL_BYTES = 2**25
_MOST_SMALL = 16
_SINGLE_PRECISION = 1e-6


class Pieces:
    """The pieces in a store's cache folder."""

    def __init__(self, cache_folder: Path) -> None:
        # A new layout gets a new folder.
        self._folder = cache_folder / "contrasts-1"

    def paths(self) -> list[Path]:
        with suppress(OSError):
            return sorted(self._folder.glob("[!.]*.npy"))
        return []

    def add(self, rankings: Iterable[tuple[str, Ranking]]) -> list[Piece]:
        """Store contrasts' vectors under their checksums, and return them as pieces."""
        rows = [(_piece(checksum, ranking), [0]) for checksum, ranking in rankings]
        pieces = [_joined(alike) for alike in _by_layout(rows)]
        # A full or read-only disk only makes the next call slower.
        with suppress(OSError, InputError):
            for piece in pieces:
                self._write(piece)
            self._merge_small()
        return pieces

    def keep_only(self, checksums: Collection[str]) -> None:
        """Rewrite the pieces of which a quarter or more is no longer needed."""
        wanted = {checksum.encode() for checksum in checksums}
        for path in self.paths():
            if (piece := open_piece(path)) is not None:
                own = piece["checksum"].tolist()
                rows = [row for row, checksum in enumerate(own) if checksum in wanted]
                wanted.difference_update(own)
                if 4 * len(rows) <= 3 * len(own):
                    joined = [_joined([(piece, rows)])] if rows else []
                    del piece
                    with suppress(OSError, InputError):
                        self._replace([path], joined)

    def _merge_small(self) -> None:
        """Join small pieces into full ones, since every call opens all files."""
        small = [path for path in self.paths() if path.stat().st_size < _FULL_BYTES]
        for _, alike in groupby(small, lambda path: path.name.partition("-")[0]):
            # Waiting for several keeps the bytes that are copied in proportion to those added.
            if len(paths := list(alike)) > _MOST_SMALL:
                for group in _full_groups(paths):
                    opened = (piece for piece in map(open_piece, group) if piece is not None)
                    parts = _by_layout((piece, range(len(piece["checksum"]))) for piece in opened)
                    # Windows deletes no file that is still mapped, so the parts are let go.
                    self._replace(group, [_joined(parts.pop()) for _ in range(len(parts))])

    def _replace(self, paths: Sequence[Path], pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            self._write(piece)
        for path in paths:
            path.unlink(missing_ok=True)

    def _write(self, piece: Piece) -> None:
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        name = f"{_layout(piece)}-{secrets.token_hex(8)}.npy"
        with replacing(self._folder / name) as draft, draft.open("wb") as file:
            np.save(file, piece, allow_pickle=False)
            # After a power cut, a file that was only renamed can be whole in size and hold zeros.
            os.fsync(file.fileno())


def open_piece(path: Path) -> Piece | None:
    """Map a piece into memory. Return None if it is gone, or damaged and so deleted."""
    try:
        piece = np.asarray(np.lib.format.open_memmap(path, "r"))
    except OSError:
        return None
    except ValueError:
        piece = None
    if piece is not None and piece.dtype.names == _FIELDS and not piece.shape:
        return piece
    with suppress(OSError):
        path.unlink()
    return None


def _piece(checksum: str, ranking: Ranking) -> Piece:
    absent, values = np.empty(0), _compact(ranking.values)
    bins, error = binned_ranks(values)
    row = {
        "checksum": np.array(checksum, "S16"),
        "error": np.array(error),
        "padj": absent if ranking.padj is None else ranking.padj,
        "values": values,
        "effects": _compact(absent if ranking.effects is None else ranking.effects),
        "ranks": own_ranks(ranking).astype(np.uint16 if len(values) < 2**16 else np.uint32),
        "bins": bins,
    }
    piece = _empty({name: (part.dtype, (1, *part.shape)) for name, part in row.items()})
    for name, part in row.items():
        piece[name][0] = part
    return piece


@np.errstate(all="ignore")
def _compact(values: Floats) -> NDArray[Any]:
    """Convert values to single precision, unless they exceed its range or differ too little."""
    single, finite = values.astype(np.float32), np.isfinite(values)
    if not len(own := values[finite]):
        return single
    lost = np.abs(single[finite] - own) / _SINGLE_PRECISION
    return single if (lost <= np.abs(own)).all() and lost.mean() <= own.std() else values


def _empty(fields: dict[str, tuple[np.dtype[Any], tuple[int, ...]]]) -> Piece:
    return np.zeros((), np.dtype([(name, *fields[name]) for name in _FIELDS], align=True))


def _layout(piece: Piece) -> str:
    """Name what pieces must share to be joined: their types, and about their number of slots."""
    sizes = "".join(str(piece[name].itemsize * bool(piece[name].size)) for name in _FIELDS[2:])
    return f"{sizes}x{round(16 * np.log2(1 + piece['values'].shape[1]))}"


_Rows: TypeAlias = tuple[Piece, Sequence[int]]


def _by_layout(parts: Iterable[_Rows]) -> list[list[_Rows]]:
    groups = defaultdict(list)
    for part in parts:
        groups[_layout(part[0])].append(part)
    return list(groups.values())


def _full_groups(paths: Sequence[Path]) -> list[list[Path]]:
    """Group files until they fill a piece."""
    groups: list[list[Path]] = []
    size = _FULL_BYTES
    for path in paths:
        if size >= _FULL_BYTES:
            groups.append([])
            size = 0
        groups[-1].append(path)
        size += path.stat().st_size
    return [group for group in groups if len(group) > 1]


def _joined(parts: Sequence[_Rows]) -> Piece:
    """Join some rows of pieces of one layout. Slots beyond a row's end are not measured."""
    total, first = sum(len(rows) for _, rows in parts), parts[0][0]
    widths = {name: max(piece[name].shape[1:] for piece, _ in parts) for name in _FIELDS}
    joined = _empty({name: (first[name].dtype, (total, *widths[name])) for name in _FIELDS})
    for name in _FIELDS:
        own, start = joined[name], 0
        if own.dtype.kind == "f":
            own.fill(np.nan)
        for piece, rows in parts:
            part = piece[name][list(rows)]
            own[(slice(start, start := start + len(rows)), *map(slice, part.shape[1:]))] = part
    return joined
