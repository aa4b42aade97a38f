"""Exported evidence and pairs of orthologs, cached in memory and on disk.

Callers and threads share what they get here, so none may change it. On disk the genes' slots are an
entry of their own, so that a newly measured gene outdates nothing else.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import sparse

from annograph.analysis.across.orthologs import Projection
from annograph.core.arrays import Integers, Sparse
from annograph.core.cache import Cache
from annograph.core.disk_cache import DiskCache, Parts
from annograph.core.evidence import Evidence
from annograph.core.options import ExportOptions
from annograph.core.settings import CacheSubfolder
from annograph.queries.cypher import cypher
from annograph.queries.evidence import Export, evidence_checksums, export_evidence, sources_used
from annograph.queries.orthologs import read_orthologs
from annograph.queries.sources import Source
from annograph.queries.stamps import read_stamps
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

_MATRICES = ("matrix", "direct", "weights")


@dataclass(frozen=True)
class Orthologs:
    pairs: pd.DataFrame
    """The table of `read_orthologs`."""

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.pairs)


class EvidenceCache:
    """Reads through the store's caches, within one call of `Store.read`."""

    def __init__(self, store: Store, tx: Transaction) -> None:
        self._tx, self._stamps = tx, read_stamps(tx)
        self._memory = store.memory.get("evidence", lambda: Cache(8))
        self._disk = DiskCache(store.cache_folder / CacheSubfolder.EVIDENCE)
        self._shuffles = DiskCache(store.cache_folder / CacheSubfolder.SHUFFLES, 2**26)

    def export(self, taxon: str, sources: Mapping[str, Source], options: ExportOptions) -> Export:
        """Export the evidence that `options` selects."""
        key, used = f"evidence {taxon} {asdict(options)}", sources_used(taxon, sources, options)

        def load() -> tuple[Evidence, list[str]]:
            parts = self._on_disk(
                key, lambda: _to_parts(export_evidence(self._tx, taxon, sources, options))
            )
            genes = parts["genes"].assign(slot=self._slots_of(parts["genes"]["id"]))
            matrices = {name: _matrix(parts, name) for name in _MATRICES if name in parts}
            evidence = Evidence(
                genes=genes, nodes=parts["nodes"], shuffles=self._shuffles, **matrices
            )
            return evidence, parts["checksums"].tolist()

        evidence, checksums = self._in_memory(key, load)
        return Export(evidence, used, taxon, *checksums)

    def orthologs(self, taxon: str, other: str) -> Orthologs:
        """Return the pairs of orthologs from `taxon` to `other`."""
        key = f"orthologs {taxon} {other}"

        def load() -> Orthologs:
            parts = self._on_disk(key, lambda: {"pairs": read_orthologs(self._tx, taxon, other)})
            pairs = parts["pairs"]
            slots, others = self._slots_of(pairs["gene"]), self._slots_of(pairs["other_gene"])
            return Orthologs(pairs.assign(slot=slots, other_slot=others))

        return self._in_memory(key, load)

    @cached_property
    def _slots(self) -> pd.Series[int]:
        def read() -> Parts:
            columns = self._tx.row(cypher("reads/gene_slots"))
            return {"slots": pd.DataFrame(columns).astype({"id": "str", "slot": "int64"})}

        table: pd.DataFrame = self._disk.get(self._stamps.slots, partial(self._tx.whole, read))[
            "slots"
        ]
        return table.set_index("id")["slot"]

    def _slots_of(self, genes: pd.Series[str]) -> Integers:
        return np.asarray(self._slots.reindex(pd.Index(genes), fill_value=-1), np.int64)

    def _in_memory[T](self, key: str, load: Callable[[], T]) -> T:
        return self._memory.get((key, self._stamps.slots), load)

    def _on_disk(self, key: str, read: Callable[[], Parts]) -> Parts:
        return self._disk.get(f"{key} {self._stamps.knowledge}", partial(self._tx.whole, read))


def _to_parts(evidence: Evidence) -> Parts:
    parts: dict[str, object] = {
        "genes": evidence.genes,
        "nodes": evidence.nodes,
        "checksums": np.array(evidence_checksums(evidence)),
    }
    for name in _MATRICES:
        if (matrix := getattr(evidence, name)) is not None:
            parts[name] = matrix.indices.astype(np.min_scalar_type(matrix.shape[1]))
            parts[f"{name} starts"] = matrix.indptr
            if (matrix.data != 1).any():
                parts[f"{name} values"] = matrix.data
    return parts


def _matrix(parts: Parts, name: str) -> Sparse:
    columns, starts = parts[name], parts[f"{name} starts"]
    values = parts[f"{name} values"] if f"{name} values" in parts else np.ones(len(columns))
    shape = len(parts["genes"]), len(parts["nodes"])
    return sparse.csr_array((values, columns.astype(starts.dtype), starts), shape)
