"""The files of the contrast cache, each a memory-mapped piece of the matrix of all contrasts.

A piece is never changed once it is written, and its rows are found by the checksum of their
vectors. So an old or foreign piece gives right rows or none, and processes need no lock.
"""

import os
import secrets
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import filterfalse, groupby, starmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annograph.analysis.across.ranks import binned_ranks, own_ranks
from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.files import replacing
from annograph.core.ranking import Ranking
from annograph.core.settings import CacheSubfolder

type Piece = dict[str, NDArray[Any]]
"""Arrays with a row for every contrast and, but for `checksum` and `error`, a column for every
slot. `error` and `bins` are those of `binned_ranks`, and `ranks` of `own_ranks`. `effects` and
`padj` have no columns if the contrasts lack them."""

type _Record = NDArray[np.void]
"""The arrays of a piece as the fields of one record, which is what a file holds."""

_FIELDS = ("error", "padj", "values", "effects", "ranks", "bins", "checksum")
"""The checksums come last, so a file whose end was never written or copied has no rows."""
_BY_GENE = ("padj", "effects", "ranks")
"""These are read for one gene at a time, so a file has them transposed."""
_FULL_BYTES = 2**25
_MOST_SMALL = 16
_SINGLE_PRECISION = 1e-6


class Pieces:
    """The pieces in a store's cache folder."""

    def __init__(self, cache_folder: Path) -> None:
        # A new layout gets a new folder.
        self._folder = cache_folder / CacheSubfolder.CONTRASTS

    def paths(self) -> list[Path]:
        with suppress(OSError):
            return sorted(self._folder.glob("[!.]*.npy"))
        return []

    def add(self, rankings: Iterable[tuple[str, Ranking]]) -> list[Piece]:
        """Store contrasts' vectors under their checksums, and return them as pieces."""
        records = [_joined(alike) for alike in _by_layout(starmap(_piece, rankings))]
        # A full or read-only disk only makes the next call slower.
        with suppress(OSError, InputError):
            self._replace([], records)
            self._merge_small()
        return [_arrays(record) for record in records]

    def keep_only(self, checksums: Collection[str]) -> None:
        """Rewrite the pieces of which a quarter or more is no longer needed."""
        wanted = {checksum.encode() for checksum in checksums}
        for path in self.paths():
            if (piece := open_piece(path)) is not None:
                own = piece["checksum"].tolist()
                rows = [row for row, checksum in enumerate(own) if checksum in wanted]
                wanted.difference_update(own)
                if 4 * len(rows) <= 3 * len(own):
                    piece = {name: array[rows] for name, array in piece.items()}
                    kept = [_joined([piece])] if rows and not _is_damaged(path) else []
                    with suppress(OSError, InputError):
                        self._replace([path], kept)

    def delete_damaged(self) -> None:
        """Read every piece whole, and delete those that differ from the checksum in their name."""
        for path in filter(_is_damaged, self.paths()):
            with suppress(OSError):
                path.unlink()

    def _merge_small(self) -> None:
        """Join small pieces into full ones, since every call opens all files."""
        small = [path for path in self.paths() if path.stat().st_size < _FULL_BYTES]
        for _, alike in groupby(small, lambda path: path.name.partition("-")[0]):
            # Waiting for several keeps the bytes that are copied in proportion to those added.
            if len(paths := list(alike)) > _MOST_SMALL:
                for group in _full_groups(paths):
                    intact = filterfalse(_is_damaged, group)
                    parts = _by_layout(filter(None, map(open_piece, intact)))
                    # Windows deletes no file that is still mapped, so the parts are let go.
                    self._replace(group, [_joined(parts.pop()) for _ in range(len(parts))])

    def _replace(self, paths: Sequence[Path], records: Sequence[_Record]) -> None:
        for record in records:
            self._write(record)
        for path in paths:
            path.unlink(missing_ok=True)

    def _write(self, record: _Record) -> None:
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        name = f"{_layout(_arrays(record))}-{secrets.token_hex(8)}-{_crc(record)}.npy"
        with replacing(self._folder / name) as draft, draft.open("wb") as file:
            np.save(file, record, allow_pickle=False)
            # After a power cut, a file that was only renamed can be whole in size and hold zeros.
            os.fsync(file.fileno())


def open_piece(path: Path) -> Piece | None:
    """Map a piece into memory. Return None if it is gone, or damaged and so deleted."""
    try:
        record = np.asarray(np.lib.format.open_memmap(path, "r"))
    except OSError:
        return None
    except ValueError:
        record = np.empty(0)
    if record.dtype.names == _FIELDS and not record.shape:
        return _arrays(record)
    with suppress(OSError):
        path.unlink()
    return None


@lru_cache(maxsize=1024)
def checksums_in(path: Path) -> frozenset[str]:
    """Return what a piece held when it was first opened, which spares opening it for others."""
    piece = open_piece(path)
    return frozenset(piece["checksum"].astype(str).tolist() if piece else ())


def _is_damaged(path: Path) -> bool:
    """Compare a piece with the checksum in its name. A copy of it would get a valid one."""
    try:
        return not path.stem.endswith(_crc(np.lib.format.open_memmap(path, "r")))
    except OSError:
        return False
    except ValueError:
        return True


def _crc(record: _Record) -> str:
    return f"{zlib.crc32(record.reshape(-1).view(np.uint8).data):08x}"


def _arrays(record: _Record) -> Piece:
    return {name: record[name].T if name in _BY_GENE else record[name] for name in _FIELDS}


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
    return {name: part[np.newaxis] for name, part in row.items()}


@np.errstate(all="ignore")
def _compact(values: Floats) -> NDArray[Any]:
    """Convert values to single precision, unless they exceed its range or differ too little."""
    single, finite = values.astype(np.float32), np.isfinite(values)
    if not len(own := values[finite]):
        return single
    lost = np.abs(single[finite] - own) / _SINGLE_PRECISION
    return single if (lost <= np.abs(own)).all() and lost.mean() <= own.std() else values


def _layout(piece: Piece) -> str:
    """Name what pieces must share to be joined: their types, and about their number of slots."""
    sizes = "".join(str(piece[name].itemsize * bool(piece[name].size)) for name in _FIELDS[1:-1])
    return f"{sizes}x{round(16 * np.log2(1 + piece['values'].shape[1]))}"


def _by_layout(pieces: Iterable[Piece]) -> list[list[Piece]]:
    groups = defaultdict(list)
    for piece in pieces:
        groups[_layout(piece)].append(piece)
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


def _joined(pieces: Sequence[Piece]) -> _Record:
    """Join pieces of one layout. The slots beyond a row's end are not measured."""
    ends, fields = np.cumsum([len(piece["checksum"]) for piece in pieces]).tolist(), []
    for name in _FIELDS:
        shape = ends[-1], *max(piece[name].shape[1:] for piece in pieces)
        fields.append((name, pieces[0][name].dtype, shape[:: -1 if name in _BY_GENE else 1]))
    record = np.zeros((), np.dtype(fields, align=True))
    for name, joined in _arrays(record).items():
        for piece, end in zip(pieces, ends, strict=True):
            rows = joined[end - len(part := piece[name]) : end]
            if rows.shape != part.shape and rows.dtype.kind == "f":
                rows.fill(np.nan)
            rows[tuple(map(slice, part.shape))] = part
    return record
