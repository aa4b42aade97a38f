from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from annograph.analysis.centrality.pagerank import Pagerank
from annograph.analysis.registry import PagerankOptions


@pytest.mark.parametrize("damping", [1e-9, 0.85, 0.9999])
def test_the_smallest_scores_are_right_when_weights_span_a_hundred_decades(damping):
    random = np.random.default_rng(0)
    block = (random.random((200, 80)) < 0.02) * random.random((200, 80))
    block[np.arange(200), np.arange(200) % 80] = 1
    weights = 10 ** (-100 * random.random(200))
    edges = block * weights[:, np.newaxis]
    graph = np.block([[np.zeros((200, 200)), edges], [edges.T, np.zeros((80, 80))]])
    restart = np.append(weights / weights.sum(), np.zeros(80))
    system = np.eye(280) - damping * graph / graph.sum(axis=0)
    method = Pagerank(None, PagerankOptions(damping=damping, generank=True))
    found = method.scores(SimpleNamespace(closeness=sparse.csr_array(block)), weights)
    np.testing.assert_allclose(found, np.linalg.solve(system, (1 - damping) * restart), rtol=1e-8)
