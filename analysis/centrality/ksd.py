"""KSD: genes and terms ranked by their depth in a contrast's bigraph (Gao et al. 2009)."""

from annograph.analysis.centrality.base import Centrality
from annograph.analysis.centrality.depth import bigraph_depth, check_size, step
from annograph.analysis.centrality.graph import Bigraph
from annograph.analysis.centrality.term_z import TermZ
from annograph.analysis.registry import KsdOptions
from annograph.core.arrays import Floats
from annograph.core.evidence import Evidence
from annograph.core.monitor import Advance, ignore
from annograph.core.options import Direction
from annograph.core.ranking import Ranking


class Ksd(Centrality):
    """Depth in the graph that joins gene g to term j with the weight |value of g| × closeness."""

    def __init__(self, evidence: Evidence, options: KsdOptions) -> None:
        super().__init__(evidence, options.direction)
        self._options = options
        self._z = None if options.classic else TermZ(evidence, options.seed)
        self.sign = -1 if options.kernel == "laplacian" else 1
        self.weighted = options.kernel != "complement"
        if step(options) is not None:
            # The closed form is good to the last digits, and real differences reach down to them.
            self.rounding = 1e-14

    def check(self, graph: Bigraph) -> None:
        if step(self._options) is None:
            check_size(sum(graph.closeness.shape), min(graph.closeness.shape), self._options)

    def term_z(self, ranking: Ranking, direction: Direction) -> Floats:
        return (self._z or super().term_z)(ranking, direction)

    def scores(self, graph: Bigraph, weights: Floats, advance: Advance = ignore) -> Floats:
        return bigraph_depth(graph.closeness, weights, self._options, advance)
