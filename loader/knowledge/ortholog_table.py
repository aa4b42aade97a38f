"""Building orthologs from the rows that a format's reader has parsed.

Every format gives members: rows with a `group`, an `organism`, a `symbol` and `xrefs`. A pair of
orthologs is a group of two. `organism` is a taxon, or else the name that the file gives it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import GENE_COLUMNS, ORTHOLOG_OF, SEPARATOR, Knowledge
from annograph.core.organisms import ORGANISMS, canonical_taxon
from annograph.core.text import count
from annograph.loader.knowledge.build import sorted_unique_rows
from annograph.loader.tables.stream import concat_blocks

_RECORD = ["organism", "xrefs", "symbol"]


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
    genes = sorted_unique_rows(rows[_RECORD]).reset_index(names="record")
    numbered = rows.merge(genes, on=_RECORD)
    numbered = sorted_unique_rows(numbered[["group", "record"]])
    records = numbered["record"].tolist()
    bounds = [*np.flatnonzero(~numbered["group"].duplicated()).tolist(), len(records)]
    groups = sorted({tuple(records[start:end]) for start, end in pairwise(bounds)})
    ends = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    starts = [record for group in groups for record in group]
    links = pd.DataFrame({"start": starts, "end": ends}).astype("str").assign(type=ORTHOLOG_OF)
    genes = genes.assign(id=genes["record"], name="", aliases="")[[*GENE_COLUMNS, "organism"]]
    nodes = pd.DataFrame({"id": np.arange(len(groups)), "name": ""})
    return Knowledge("orthologs", genes.astype("str"), nodes.astype("str"), links)
