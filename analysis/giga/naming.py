"""Choose the label of a module, and detect modules that are a gene family."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from annograph.analysis.giga.index import EvidenceIndex, Indices
from annograph.analysis.giga.module import DIGITS
from annograph.analysis.giga.prefilter import enrichment_log_p
from annograph.core.arrays import Integers
from annograph.core.evidence import Evidence

COVERAGE = 0.25
"""An evidence node describes a module if it holds this share of the module's genes."""
OTHER_NAMES = 3
SMALLEST_FAMILY = 5
FAMILY_SIMILARITY = 0.55
"""The mean Jaccard index of each member's annotations with those of its closest relative."""
_ROOT_END = re.compile(r"[\d_.-]")


class ModuleNames(NamedTuple):
    names: Integers
    """The evidence nodes that describe the module, the best name first."""
    evidence: Integers
    """The nodes that link two or more of its genes: the label, then by hypergeometric p-value."""
    family: bool


class Naming:
    """Names the modules that are found on one evidence matrix."""

    def __init__(self, evidence: Evidence) -> None:
        self._weights = evidence.name_weights
        self._symbols = evidence.genes["symbol"].to_numpy()
        self._upper_symbols = evidence.genes["symbol"].str.upper()
        self._shares: dict[str, float] = {}
        self._subunits = evidence.matrix @ (evidence.kinds == "complex").to_numpy(float) > 0
        self._subunits |= np.asarray(evidence.genes.get("subunit", False))

    def name_module(self, graph: EvidenceIndex, genes: Indices) -> ModuleNames:
        """Rank the evidence nodes by F1 score against the module, times their kind's weight."""
        nodes, hits = graph.shared_by(genes)
        sizes = graph.sizes[nodes]
        log_p = enrichment_log_p(graph.log_factorials, sizes, hits, len(genes)).round(DIGITS)
        f1 = self._weights[nodes] * 2 * hits / (sizes + len(genes))
        order = np.lexsort((log_p, -f1.round(DIGITS)))
        names = nodes[order[hits[order] >= min(COVERAGE * len(genes), float(hits.max()))]]
        evidence = nodes[np.lexsort((log_p, nodes != names[0]))]
        return ModuleNames(names, evidence, self._is_family(graph, graph.universe[genes]))

    def _is_family(self, graph: EvidenceIndex, rows: Integers) -> bool:
        """Test whether half of the genes share the root of their symbols and are annotated alike.

        The subunits of a complex, such as the ribosome, are named and annotated alike too, but
        are unrelated genes that changed together.
        """
        roots = [_ROOT_END.split(symbol, 1)[0].upper() for symbol in self._symbols[rows]]
        root, count = Counter(roots).most_common(1)[0]
        members = rows[np.array(roots) == root]
        if count < max(SMALLEST_FAMILY, len(rows) / 2) or self._subunits[members].mean() > 0.5:
            return False
        # A prefix of systematic names, such as ENSG, does not indicate a family.
        if root not in self._shares:
            self._shares[root] = self._upper_symbols.str.startswith(root).mean()
        if self._shares[root] > 1 / 3:
            return False
        annotations = graph.matrix[members]
        shared = (annotations @ annotations.T).toarray()
        degrees = shared.diagonal()
        similarity = shared / (degrees + degrees[:, np.newaxis] - shared)
        np.fill_diagonal(similarity, 0)
        return bool(similarity.max(axis=1).mean() >= FAMILY_SIMILARITY)
