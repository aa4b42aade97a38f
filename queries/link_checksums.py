"""Following the checksums of the evidence through a load, without reading back what it writes."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from annograph.core.arrays import Integers
from annograph.core.knowledge import ORTHOLOG_OF
from annograph.queries.cypher import Properties, cypher
from annograph.queries.knowledge_writes import Links
from annograph.queries.sources import Source
from annograph.store.client import checksums
from annograph.store.client.checksums import LINK_KINDS, Hashes, LinkGroup
from annograph.store.client.transaction import Transaction

_NO_TERM = (None, None, None)


class LinkChecksums:
    """The stored checksums, plus the links that a write creates and minus those that it deletes."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._sums = Counter(checksums.read_link_checksums(tx))
        self._terms: dict[str, tuple[object, ...]] = {}
        self.taxa: dict[str, str] = {}
        """The taxon of each gene that new orthologs link."""

    def result(self) -> dict[LinkGroup, int]:
        return {group: total % 2**64 for group, total in self._sums.items() if total % 2**64}

    def forget(self, sources: Collection[str]) -> None:
        """Leave out all links of these sources."""
        self._sums = Counter({g: n for g, n in self._sums.items() if g.source not in sources})

    def recompute(self, sources: Collection[str]) -> None:
        """Read the links of these sources from the graph, before any of them is rewritten."""
        self.forget(sources)
        self._sums.update(checksums.compute_link_checksums(self._tx, sources))

    def subtract(self, source: str, genes: Collection[str]) -> None:
        """Leave out a source's links from these genes, before they are deleted."""
        starts = self._tx.row(cypher("reads/gene_nodes"), genes=list(genes))["nodes"]
        self._sums.subtract(checksums.compute_link_checksums(self._tx, [source], starts))

    def expect_terms(self, rows: Sequence[Properties]) -> None:
        """Note the terms that are about to be written, before an ontology's links are added."""
        stored = self._tx.row(cypher("reads/term_states"))["terms"]
        self._terms = {row[0]: tuple(row[1:]) for row in stored}
        self._terms |= {row["id"]: (row["namespace"], row["obsolete"], row["root"]) for row in rows}

    def add(self, source: Source, links: Links) -> None:
        if links.type not in LINK_KINDS:
            return
        hashes = self._hashes(source, links)
        taxa = [source.taxon or self.taxa.get(node) for node in links.starts.ids]
        if links.type == ORTHOLOG_OF:
            prefixes = [self.taxa[node] for node in links.ends.ids]
        else:
            is_term = links.ends.nodes == "terms"
            prefixes = [node.partition(":")[0] + ":" if is_term else "" for node in links.ends.ids]
        pairs, groups = _pairs(taxa, links.starts.positions, prefixes, links.ends.positions)
        sums = np.zeros(len(pairs), np.uint64)
        np.add.at(sums, groups, hashes)
        for (taxon, prefix), total in zip(pairs, sums.tolist(), strict=True):
            self._sums[LinkGroup(LINK_KINDS[links.type], taxon, source.name, prefix)] += total

    def _hashes(self, source: Source, links: Links) -> Hashes:
        terms: Mapping[str, tuple[object, ...]] = self._terms if source.kind == "ontology" else {}
        pairs, groups = _pairs(
            [terms.get(node, _NO_TERM) for node in links.starts.ids],
            links.starts.positions,
            [tuple(own.get("codes") or ()) for own in links.properties],
            links.picks,
        )
        details = [[list(term), list(codes) or None] for term, codes in pairs]
        shared = checksums.detail_hashes(links.type, details, source.sha256)[groups]
        starts, ends = (
            checksums.text_hashes(side.ids)[side.positions] for side in (links.starts, links.ends)
        )
        weights = np.array([own.get("weight") for own in links.properties], float)[links.picks]
        plain, weighted = (checksums.link_hashes(starts, ends, shared, w) for w in (None, weights))
        return np.where(np.isnan(weights), plain, weighted)


def _pairs[A, B](
    first: Sequence[A], in_first: Integers, second: Sequence[B], in_second: Integers
) -> tuple[list[tuple[A, B]], Integers]:
    """Return the distinct pairs `first[in_first[i]], second[in_second[i]]` and their indices."""
    (a, a_values), (b, b_values) = _numbered(first), _numbered(second)
    groups, keys = pd.factorize(a[in_first] * len(b_values) + b[in_second])
    pairs = (divmod(key, len(b_values)) for key in keys.tolist())
    return [(a_values[i], b_values[j]) for i, j in pairs], groups


def _numbered[A](values: Sequence[A]) -> tuple[Integers, list[A]]:
    numbers: dict[A, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values]), list(numbers)
