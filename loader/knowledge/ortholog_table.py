"""Building orthologs from the rows that a format's reader has parsed.

Every format gives members: rows with a `group`, an `organism`, a `symbol` and `xrefs`. A pair of
orthologs is a group of two. `organism` is a taxon, or else the name that the file gives it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.arrays import Integers
from annograph.core.errors import InputError
from annograph.core.knowledge import GENE_COLUMNS, ORTHOLOG_OF, SEPARATOR, Knowledge
from annograph.core.organisms import ORGANISMS, canonical_taxon
from annograph.core.text import count
from annograph.loader.knowledge.build import rank_rows, sorted_unique_rows
from annograph.loader.tables.stream import concat_blocks

_RECORD = ["organism", "xrefs", "symbol"]
_BIG_ENDIAN = np.dtype(">u4")


def members(
    group: pd.Index | pd.Series,
    organism: str | pd.Series[str],
    symbol: str | pd.Series[str],
    identifiers: Sequence[pd.Series[str]],
) -> pd.DataFrame:
    """Make the members from columns with one index. The most reliable identifier comes first."""
    xrefs: str | pd.Series[str] = identifiers[0] if identifiers else ""
    for column in identifiers[1:]:
        xrefs = xrefs + SEPARATOR + column
    rows = pd.DataFrame({"organism": organism, "symbol": symbol, "xrefs": xrefs}, dtype="str")
    rows = rows.assign(group=np.asarray(group), xrefs=rows["xrefs"].str.strip(SEPARATOR))
    return rows[(rows["symbol"] != "") | (rows["xrefs"] != "")]


def canonical_taxa(written: pd.Series[str]) -> pd.Series[str]:
    codes, names = written.factorize()
    taxa = pd.array([canonical_taxon(name.removeprefix("NCBITaxon:")) for name in names], "str")
    return pd.Series(taxa.take(codes), index=written.index)


def build_orthologs(name: str, rows: pd.DataFrame, notes: Sequence[str] = ()) -> Knowledge:
    """Build orthologs from members. Raise InputError unless a group has two organisms."""
    orthologs = _number(rows)
    if orthologs.links.empty:
        raise InputError(f"{name} pairs no genes of two organisms. Check how it was exported.")
    return replace(orthologs, notes=tuple(notes))


def build_for_organisms(
    name: str,
    read_blocks: Callable[[], Iterable[pd.DataFrame]],
    notes: Callable[[], Sequence[str]],
    organisms: Collection[str] = (),
) -> Knowledge:
    """Build orthologs from blocks of whole groups, keeping the common organisms and `organisms`."""
    wanted = {*organisms, *(organism.taxon for organism in ORGANISMS)}
    left_out: set[str] = set()

    def kept_blocks() -> Iterator[pd.DataFrame]:
        for block in read_blocks():
            keep = block["organism"].isin(wanted)
            left_out.update(block["organism"][~keep].unique().tolist())
            yield _with_partner(block[keep])

    def with_organisms(taxa: Collection[str]) -> Knowledge | None:
        needed = not left_out.isdisjoint(taxa)
        return build_for_organisms(name, read_blocks, notes, taxa) if needed else None

    rows = concat_blocks(name, kept_blocks())
    if not left_out:
        return build_orthologs(name, rows, notes())
    note = (
        f"Left out {count(len(left_out), 'organism')} that the graph lacks. Load the file again "
        "after the genes of any of them."
    )
    return replace(_number(rows), notes=(*notes(), note), with_organisms=with_organisms)


def _with_partner(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.groupby("group")["organism"].transform("nunique") > 1]


def _number(rows: pd.DataFrame) -> Knowledge:
    """Number the records and the distinct groups, independently of the order of the rows."""
    rows = _with_partner(rows)
    records, genes = rank_rows(rows[_RECORD])
    grouped = pd.DataFrame({"group": rows["group"].to_numpy(), "record": records})
    starts, sizes = _distinct_groups(sorted_unique_rows(grouped))
    ends = np.repeat(np.arange(len(sizes)), sizes)
    links = pd.DataFrame({"start": _as_text(starts), "end": _as_text(ends), "type": ORTHOLOG_OF})
    genes = genes.assign(id=_as_text(np.arange(len(genes))), name="", aliases="")
    nodes = pd.DataFrame({"id": _as_text(np.arange(len(sizes))), "name": ""})
    genes = genes[[*GENE_COLUMNS, "organism"]]
    return Knowledge("orthologs", genes.astype("str"), nodes.astype("str"), links)


def _distinct_groups(grouped: pd.DataFrame) -> tuple[Integers, Integers]:
    """Sort the groups by their records and drop repeats. Return their records and their sizes."""
    # As strings of big-endian bytes the groups sort like tuples, without a Python object for each.
    records = grouped["record"].to_numpy().astype(_BIG_ENDIAN)
    bounds = np.append(np.flatnonzero(~grouped["group"].duplicated()), len(records))
    buffers = [None, pa.py_buffer(bounds * _BIG_ENDIAN.itemsize), pa.py_buffer(records)]
    groups = pa.Array.from_buffers(pa.large_binary(), len(bounds) - 1, buffers).unique().sort()
    sizes = pc.binary_length(groups).to_numpy() // _BIG_ENDIAN.itemsize
    return np.frombuffer(groups.buffers()[2], _BIG_ENDIAN, sizes.sum()).astype(np.int64), sizes


def _as_text(numbers: Integers) -> pd.Series[str]:
    # pandas would make a Python string of each.
    return pd.Series(pa.array(numbers).cast(pa.large_string()), dtype="str")
