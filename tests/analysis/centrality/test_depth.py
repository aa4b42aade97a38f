import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from annograph.analysis.centrality import kernels
from annograph.analysis.centrality.base import shared_ranks
from annograph.analysis.centrality.depth import MAX_DECOMPOSED, MAX_VERTICES, depth
from annograph.analysis.registry import KsdOptions
from annograph.core.errors import InputError
from tests.analysis.centrality.plain_bigraph import plain_depth

pytestmark = pytest.mark.usefixtures("shell_syntax")

KERNELS = ["walk", "laplacian", "complement", "diffusion", "pseudoinverse"]
CHOICES = [
    *({"kernel": kernel} for kernel in KERNELS),
    {"a": 3.5},
    {"p": 2},
    {"a": 2.5, "p": 5},
]


def random_graph(seed, shape):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 16)
    weights = rng.choice([0.2, 1, 1, 3.7], (n, n)) * (rng.random((n, n)) < rng.uniform(0.05, 0.7))
    weights = np.triu(weights, 0 if shape == "loops" else 1)
    if shape == "bigraph":
        side = rng.random(n) < rng.uniform(0.2, 0.8)
        weights *= side[:, None] != side
    return weights + weights.T


@pytest.mark.parametrize("choice", CHOICES, ids=str)
@given(seed=st.integers(0, 10**6), shape=st.sampled_from(["bigraph", "triangles", "loops"]))
def test_every_kernel_agrees_with_algorithm_1(choice, seed, shape):
    graph = random_graph(seed, shape)
    found = depth(graph, KsdOptions(**choice))
    assert found == pytest.approx(plain_depth(graph, **choice), abs=1e-9)


@pytest.mark.parametrize("choice", CHOICES, ids=str)
@pytest.mark.parametrize("odd", [[], [[[0, 1, 1], [1, 0, 2], [1, 2, 0]]], [[[3]], [[0.7]]]])
def test_isolated_edges_and_vertices_among_components(choice, odd):
    path = [[0, 1, 0], [1, 0, 2], [0, 2, 0]]
    graph = sparse.block_diag(
        [sparse.coo_array(np.array(part)) for part in [[[0, 0.3], [0.3, 0]], [[0]], path, *odd]]
    )
    found = depth(graph, KsdOptions(**choice))
    assert found == pytest.approx(plain_depth(graph.toarray(), **choice), abs=1e-9)


@pytest.mark.parametrize("kernel", ["complement", "diffusion"])
@pytest.mark.parametrize("graph", [nx.grid_2d_graph(5, 3), nx.lollipop_graph(5, 9)])
def test_blocks_of_rows_change_nothing_and_report_progress(monkeypatch, kernel, graph):
    monkeypatch.setattr(kernels, "_BLOCK_CELLS", 50)
    matrix, done = nx.to_numpy_array(graph), []
    found = depth(matrix, KsdOptions(kernel=kernel), done.append)
    assert found == pytest.approx(plain_depth(matrix, kernel), abs=1e-9)
    assert len(done) == 5
    assert sum(done) == pytest.approx(1)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_grid_of_the_paper(kernel):
    grid = nx.to_numpy_array(nx.grid_2d_graph(6, 6))
    found = depth(grid, KsdOptions(kernel=kernel))
    assert found == pytest.approx(plain_depth(grid, kernel), abs=1e-9)
    ranks = shared_ranks(-found if kernel == "laplacian" else found, 1e-12).reshape(6, 6)
    assert (ranks == ranks.T).all()
    assert (ranks == ranks[::-1]).all()
    only_the_centre_is_first = (ranks[2:4, 2:4] == 1).all() and (ranks == 1).sum() == 4
    assert only_the_centre_is_first == (kernel in ("diffusion", "pseudoinverse"))


@pytest.mark.parametrize("scale", [1e-300, 1e307])
def test_the_scale_and_the_storage_of_weights_do_not_matter(scale):
    graph = nx.to_numpy_array(nx.karate_club_graph())
    given = sparse.csr_matrix(graph * scale)
    assert depth(given, KsdOptions()) == pytest.approx(depth(graph.tolist(), KsdOptions()))
    assert (given.toarray() == graph * scale).all()


@pytest.mark.parametrize("choice", [{"p": 100}, {"a": 1e6, "p": 100}])
def test_high_powers_stay_in_range(choice):
    found = depth(nx.to_numpy_array(nx.karate_club_graph()), KsdOptions(**choice))
    assert ((found >= 0) & (found <= 1)).all()


def test_the_smallest_graphs():
    assert depth(np.zeros((0, 0)), KsdOptions()).shape == (0,)
    assert depth([[0]], KsdOptions()).tolist() == [1]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1, 0], [1, 0, 0]], "square"),
        ([1, 2], "square"),
        ([[0, 1], [1]], "real numbers"),
        ([["a", "b"], ["b", "a"]], "real numbers"),
        ([[0, 1j], [1j, 0]], "real numbers"),
        ([[0, 1], [0, 0]], "not symmetric"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[0, np.nan], [np.nan, 0]], "missing"),
    ],
)
def test_an_invalid_adjacency_matrix_is_refused(matrix, message):
    with pytest.raises(InputError, match=message):
        depth(matrix, KsdOptions())


def ring(n):
    half = sparse.eye_array(n, k=1) + sparse.eye_array(n, k=n - 1)
    return half + half.T


@pytest.mark.parametrize(
    ("n", "choice"),
    [
        (MAX_VERTICES + 2, {"kernel": "complement"}),
        (MAX_DECOMPOSED + 1, {"kernel": "diffusion"}),
        (2 * MAX_DECOMPOSED + 2, {"p": 2}),
    ],
)
def test_dense_kernels_refuse_a_large_graph_that_the_walk_kernel_takes(n, choice):
    with pytest.raises(InputError, match="--kernel walk"):
        depth(ring(n), KsdOptions(**choice))
    assert np.ptp(depth(ring(n), KsdOptions())) < 1e-14


def test_a_large_graph_with_self_loops_is_refused():
    with pytest.raises(InputError, match="self-loops"):
        depth(sparse.eye_array(MAX_VERTICES + 1), KsdOptions())
