"""Converting a source's links from its own identifiers to relationships between graph nodes."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.arrays import Integers
from annograph.core.errors import InputError
from annograph.core.knowledge import (
    CONTROLS,
    EVIDENCE_KINDS,
    KINDS,
    LINK_COLUMNS,
    ORTHOLOG_OF,
    SEPARATOR,
)
from annograph.core.tables import records
from annograph.queries.cypher import Properties
from annograph.queries.knowledge_writes import Ends, Links
from annograph.queries.sources import Source

MAX_ORTHOLOG_PAIRS = 2_000_000
_LINKS_AT_ONCE = 500_000
_JOINED_BY = {"codes": "list", "label": "list", "score": "max", "weight": "mean"}


def map_link_ends(
    source: Source, gene_ids: Mapping[str, str], successors: Mapping[str, str]
) -> pd.DataFrame:
    """Replace the ends of each link with node ids, or with "" where a record matches no gene."""
    links = source.table("links")
    if source.kind == "ontology":
        return links
    if source.collection == "regulators":
        regulons = source.table("nodes")["id"]
        controls = pd.DataFrame({"start": regulons, "end": regulons, "type": CONTROLS})
        links = pd.concat([links, controls], ignore_index=True)

    def translate(column: str, ids: Mapping[str, str], keep: bool) -> pd.Series[str]:
        rows, names = pd.factorize(links[column])
        translated = [ids.get(name, name if keep else "") for name in names.tolist()]
        return pd.Series(pd.array(translated, dtype="str").take(rows), index=links.index)

    start = translate("start", gene_ids, keep=False)
    if not KINDS[source.kind].between_genes:
        return links.assign(start=start, end=translate("end", successors, keep=True))
    end = translate("end", gene_ids, keep=False)
    # An interaction has no direction, and is stored once.
    return links.assign(start=start.where(start < end, end), end=end.where(start < end, start))


def ortholog_pairs(source: Source, gene_ids: Mapping[str, str]) -> pd.DataFrame:
    """Link each two genes of different organisms that share a group, in one direction."""
    links, organisms = source.table("links"), source.table("genes").set_index("id")["organism"]
    links = links[links["start"].isin(list(gene_ids))]
    members = pd.DataFrame(
        {
            "group": links["end"],
            "organism": links["start"].map(organisms),
            "gene": links["start"].map(gene_ids).astype("str"),
        }
    ).drop_duplicates()
    sizes = [members.groupby(keys).size() for keys in (["group"], ["group", "organism"])]
    if (size := int((sizes[0] ** 2).sum() - (sizes[1] ** 2).sum()) // 2) > MAX_ORTHOLOG_PAIRS:
        raise InputError(
            f"{source.name} would link {size:,} pairs of orthologs, and the limit is "
            f"{MAX_ORTHOLOG_PAIRS:,}. Use a file with fewer organisms or smaller groups."
        )
    by_organism = [rows for _, rows in members.groupby("organism")]
    joined = [
        first.merge(second, on="group")[["gene_x", "gene_y"]]
        for first, second in combinations(by_organism, 2)
    ]
    pairs = pd.concat(joined) if joined else members[["gene", "gene"]].iloc[:0]
    return pairs.set_axis(["start", "end"], axis=1).drop_duplicates().assign(type=ORTHOLOG_OF)


def genes_with_evidence(source: Source, gene_ids: Mapping[str, str]) -> set[str]:
    """Return the ids of the genes that a source's relationships give evidence for."""
    links = _storable(map_link_ends(source, gene_ids, {}))
    links = links[links["type"].isin(list(EVIDENCE_KINDS))]
    sides = ["start", "end"] if KINDS[source.kind].between_genes else ["start"]
    return {gene for side in sides for gene in links[side].unique().tolist()}


def split_by_start(mapped: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield the links in parts of bounded size. Those with the same start are in the same part."""
    starts, _ = pd.factorize(mapped["start"])
    sizes = np.bincount(starts)
    parts = ((np.cumsum(sizes) - sizes) // _LINKS_AT_ONCE)[starts]
    for part in pd.unique(parts):
        yield mapped[parts == part]


def as_relationships(source: Source, mapped: pd.DataFrame) -> Iterator[Links]:
    """Merge duplicate links, and yield those of each type."""
    start_nodes = "terms" if source.kind == "ontology" else "genes"
    for link_type, links in join_links(mapped).groupby("type"):
        starts = _ends(start_nodes, links["start"])
        ends = _ends(KINDS[source.kind].nodes or "genes", links["end"])
        yield Links(str(link_type), source.name, starts, ends, *_link_properties(links))


def _ends(nodes: str, ids: pd.Series[str]) -> Ends:
    positions, distinct = pd.factorize(ids)
    return Ends(nodes, distinct.tolist(), positions)


def _storable(links: pd.DataFrame) -> pd.DataFrame:
    """Drop the links of records that match no gene, and a gene's interactions with itself."""
    undirected = [kind.relationship for kind in KINDS.values() if kind.between_genes]
    loop = links["type"].isin(undirected) & (links["start"] == links["end"])
    return links[(links["start"] != "") & ~loop]


def join_links(links: pd.DataFrame) -> pd.DataFrame:
    """Merge duplicate links.

    The merged link has all their codes and labels, their highest score, and the mean of their
    distinct weights.
    """
    if "weight" in links:
        links = links.drop_duplicates()
    links = _storable(links)
    extra = [column for column in links.columns if column not in LINK_COLUMNS]
    table = pa.Table.from_pandas(links, preserve_index=False)
    joined = table.group_by(LINK_COLUMNS, use_threads=False).aggregate(
        [(column, _JOINED_BY[column]) for column in extra]
    )
    columns = {column: joined[column] for column in LINK_COLUMNS}
    for column in extra:
        values = joined[f"{column}_{_JOINED_BY[column]}"]
        if _JOINED_BY[column] == "list":
            values = pc.binary_join(values, pa.scalar(SEPARATOR, values.type.value_type))
        columns[column] = values
    frame: pd.DataFrame = pa.table(columns).to_pandas()
    return frame.sort_values(LINK_COLUMNS, ignore_index=True)


def _link_properties(links: pd.DataFrame) -> tuple[list[Properties], Integers]:
    """Return the distinct sets of relationship properties, and the index of each link's set."""
    extra = [column for column in links.columns if column not in LINK_COLUMNS]
    if not extra:
        return [{}], np.zeros(len(links), np.int64)
    picks = links.groupby(extra, dropna=False, sort=False).ngroup().to_numpy()
    unique = links[extra].iloc[np.unique(picks, return_index=True)[1]]
    return [
        {key: _property(key, value) for key, value in row.items()} for row in records(unique)
    ], picks.astype(np.int64)


def _property(key: str, value: str | float) -> list[str] | str | float | None:
    if not isinstance(value, str):
        return None if pd.isna(value) else value
    items = sorted(set(value.split(SEPARATOR)) - {""})
    return (items if key == "codes" else "; ".join(items)) or None
