"""Checksums of contrasts' vectors and of evidence, used to detect what a write has changed.

They are part of the stored format. They use the nodes' `id` properties and not Neo4j's internal
ids, so a copy of a store has the same checksums.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annograph.core.arrays import Floats
from annograph.core.knowledge import EVIDENCE_KINDS, ORTHOLOG_OF
from annograph.core.ranking import Ranking
from annograph.core.tables import batches
from annograph.store.client.transaction import Transaction, store_cypher

Hashes = NDArray[np.uint64]

CHECKED_PROPERTIES = ("values", "effects", "padj", "signed")
"""The properties of a contrast that its checksum covers."""
LINK_KINDS = {**EVIDENCE_KINDS, "IS_A": "ontology", "PART_OF": "ontology", ORTHOLOG_OF: "orthologs"}
"""The kind of source of each type of relationship that has a checksum."""
_BATCH_SIZE = 10_000


class LinkGroup(NamedTuple):
    """The key of a group of relationships that share one checksum.

    `source` may be None for relationships that a user created in Cypher.
    """

    kind: str
    taxon: str | None
    source: str | None
    prefix: str
    """The id prefix of the terms that they point to, such as "GO:", or "" for other nodes.
    For orthologs it is the taxon of the genes that they point to."""


def vector_checksum(ranking: Ranking) -> str:
    """Return the checksum of a contrast's values, effects, padj and signedness."""
    digest = hashlib.sha256(b"signed" if ranking.signed else b"unsigned")
    for vector in (ranking.values, ranking.effects, ranking.padj):
        # NaN has many bit patterns.
        digest.update(b"-" if vector is None else np.where(np.isnan(vector), np.nan, vector).data)
    return digest.hexdigest()[:16]


def changed_contrasts(tx: Transaction) -> list[dict[str, Any]]:
    """Return a row for each contrast whose vectors no longer match its stored checksum.

    A row has `node`, `name`, the new `checksum`, and `measured`: the number of measured genes, or
    None if the vectors are not lists of numbers of equal length.
    """
    changed = []
    for nodes in batches(tx.row(store_cypher("contrast_ids"))["nodes"]):
        for row in tx.rows(store_cypher("contrast_checksum_inputs"), nodes=nodes):
            values = _vector(row["values"])
            others = [
                None if row[key] is None else _vector(row[key]) for key in ("effects", "padj")
            ]
            checksum = vector_checksum(Ranking(values, others[0], others[1], row["signed"]))
            if checksum != row["checksum"]:
                shapes = {other.shape for other in others if other is not None}
                usable = values.ndim == 1 and shapes <= {values.shape}
                measured = int((~np.isnan(values)).sum()) if usable else None
                about = {"node": row["node"], "name": row["name"]}
                changed.append(about | {"checksum": checksum, "measured": measured})
    return changed


def write_contrast_checksums(tx: Transaction, changed: Sequence[Mapping[str, Any]]) -> None:
    """Store the checksums that `changed_contrasts` returned."""
    tx.run(store_cypher("set_contrast_checksums"), rows=changed)


def compute_link_checksums(
    tx: Transaction, sources: Collection[str] | None = None, starts: Sequence[int] | None = None
) -> dict[LinkGroup, int]:
    """Compute the checksums of the relationships of `sources`, or of all relationships.

    Each checksum also covers the SHA-256 of its source's file. `starts` are the internal ids of
    the nodes whose relationships count, if not those of all.
    """
    names = None if sources is None else sorted(sources)
    if starts is None:
        starts = tx.row(store_cypher("link_starts"))["nodes"]
    groups: list[dict[str, Any]] = [
        row | {side: np.array(row[side], np.int64) for side in ("starts", "ends")}
        for nodes in batches(starts, _BATCH_SIZE)
        for row in tx.rows(
            store_cypher("links"), nodes=nodes, sources=names, types=list(LINK_KINDS)
        )
    ]
    if not groups:
        return {}
    ends = _read_ends(tx, np.concatenate([g[side] for g in groups for side in ("starts", "ends")]))
    hashes, (codes, prefixes) = text_hashes(ends["id"].tolist()), pd.factorize(ends["prefix"])
    files = dict(tx.row(store_cypher("source_files"))["files"])
    sums: Counter[LinkGroup] = Counter()
    for group in groups:
        start, end = (ends.index.get_indexer(group[side]) for side in ("starts", "ends"))
        # A relationship to one of the lab's own nodes is not evidence.
        own = end >= 0
        start, end = start[own], end[own]
        shared = detail_hashes(group["type"], [group["details"]], files.get(group["source"]))
        weights = np.array(group["weights"], np.float64)[own] if group["weighted"] else None
        links = link_hashes(hashes[start], hashes[end], shared, weights)
        for code in np.unique(codes[end]).tolist():
            prefix = group["other"] or prefixes[code]
            key = LinkGroup(LINK_KINDS[group["type"]], group["taxon"], group["source"], prefix)
            sums[key] += int(links[codes[end] == code].sum())
    return {key: total % 2**64 for key, total in sums.items()}


def detail_hashes(link_type: str, details: Sequence[object], file: str | None) -> Hashes:
    """Hash what links have besides ends and weights. See `details` in `links.cypher`."""
    return text_hashes([repr((link_type, own, file)) for own in details])


def link_hashes(starts: Hashes, ends: Hashes, details: Hashes, weights: Floats | None) -> Hashes:
    """Hash each link. A group's checksum is their sum, which does not depend on their order."""
    links = _mix(_mix(starts ^ details) + ends)
    return links if weights is None else _mix(links ^ weights.view(np.uint64))


def read_link_checksums(tx: Transaction) -> dict[LinkGroup, int]:
    """Return the stored checksums of the evidence."""
    rows = json.loads(tx.row(store_cypher("link_checksums"))["checksums"])
    return {LinkGroup(*key): checksum for *key, checksum in rows}


def write_link_checksums(tx: Transaction, checksums: Mapping[LinkGroup, int]) -> None:
    """Replace the stored checksums of the evidence."""
    rows = [[*key, checksum] for key, checksum in checksums.items()]
    tx.run(store_cypher("set_link_checksums"), checksums=json.dumps(sorted(rows, key=repr)))


def _vector(stored: object) -> Floats:
    """Convert a list of numbers to an array, and anything else to a zero-dimensional NaN."""
    try:
        return np.array(stored, np.float64)
    except TypeError, ValueError:
        return np.array(np.nan)


def _read_ends(tx: Transaction, nodes: NDArray[np.int64]) -> pd.DataFrame:
    distinct = batches(pd.unique(nodes).tolist(), _BATCH_SIZE)
    rows = [tx.row(store_cypher("link_ends"), nodes=batch) for batch in distinct]
    columns = {key: list(chain.from_iterable(row[key] for row in rows)) for key in rows[0]}
    return pd.DataFrame(columns).set_index("node")


def text_hashes(texts: Sequence[str]) -> Hashes:
    digests = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def _mix(numbers: Hashes) -> Hashes:
    """Apply SplitMix64's finalizer, in which every input bit affects the whole output."""
    numbers = (numbers ^ (numbers >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ (numbers >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return numbers ^ (numbers >> np.uint64(31))
