"""KSD: genes and terms ranked by their depth in a contrast's bigraph (Gao et al. 2009)."""

from annograph.analysis.centrality.base import Centrality
from annograph.analysis.centrality.depth import bigraph_depth, check_kernel_limits, closed_form_t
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
        if closed_form_t(options) is not None:
            # The closed form is accurate to the last digits, and true differences are that small.
            self.rounding = 1e-14

    def check(self, graph: Bigraph) -> None:
        if closed_form_t(self._options) is None:
            check_kernel_limits(
                sum(graph.closeness.shape), min(graph.closeness.shape), self._options
            )

    def term_z(self, ranking: Ranking, direction: Direction) -> Floats:
        return (self._z or super().term_z)(ranking, direction)

    def scores(self, graph: Bigraph, weights: Floats, advance: Advance = ignore) -> Floats:
        return bigraph_depth(graph.closeness, weights, self._options, advance)
