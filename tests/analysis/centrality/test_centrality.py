import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from annograph.analysis.centrality import depth
from annograph.analysis.centrality.ksd import Ksd
from annograph.analysis.centrality.pagerank import Pagerank
from annograph.analysis.registry import KsdOptions, PagerankOptions
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence
from annograph.core.ranking import Ranking
from tests.analysis.centrality.plain_bigraph import plain_depth

KERNELS = ["walk", "laplacian", "complement", "diffusion", "pseudoinverse"]
COLUMNS = [
    "direction",
    "kind",
    "index",
    "score",
    "z",
    "rank",
    "weight",
    "degree",
    "annotation_rank",
]


def evidence_of(matrix, direct=None):
    matrix = sparse.csr_array(np.array(matrix, float))
    genes, nodes = (pd.DataFrame({"id": range(size)}) for size in matrix.shape)
    return Evidence(matrix, genes, nodes, direct if direct is None else sparse.csr_array(direct))


def random_case(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(4, 20), rng.integers(1, 9)
    matrix = rng.choice([0, 0.2, 1], shape, p=[0.7, 0.1, 0.2])
    return matrix, rng.choice([np.nan, 0, -2, -1, -1, 0.5, 1, 1, 3.3], shape[0])


def plain_graph(matrix, values, direction):
    """Return the vertices that have an edge, and their weighted adjacency matrix."""
    weights = np.nan_to_num({"up": values, "down": -values, "abs": abs(values)}[direction]).clip(0)
    block = weights[:, None] * matrix * (matrix[~np.isnan(values)] == 1).any(axis=0)
    genes, terms = np.flatnonzero(block.any(axis=1)), np.flatnonzero(block.any(axis=0))
    whole = np.zeros((len(genes) + len(terms),) * 2)
    whole[: len(genes), len(genes) :] = block[genes][:, terms]
    return [("gene", g) for g in genes] + [("term", t) for t in terms], whole + whole.T


def rows_of(table, direction, vertices):
    rows = table[table["direction"] == direction].set_index(["kind", "index"])
    assert sorted(rows.index) == vertices
    return rows.loc[vertices]


def plain_ranks(vertices, scores):
    kinds = np.array([kind for kind, _ in vertices])
    better = (scores > scores[:, None] + 1e-11) & (kinds == kinds[:, None])
    return (1 + better.sum(axis=1)).tolist()


@pytest.mark.parametrize("kernel", KERNELS)
@given(seed=st.integers(0, 10**6), direction=st.sampled_from(["up", "down", "abs"]))
def test_ksd_agrees_with_the_paper(kernel, seed, direction):
    matrix, values = random_case(seed)
    options = KsdOptions(
        classic=True, kernel=kernel, direction="abs" if direction == "abs" else "both"
    )
    table = Ksd(evidence_of(matrix, 1.0 * (matrix == 1)), options)(Ranking(values))
    vertices, graph = plain_graph(matrix, values, direction)
    if not vertices:
        assert direction not in set(table["direction"])
        return
    rows, sign = rows_of(table, direction, vertices), -1 if kernel == "laplacian" else 1
    depths = plain_depth(graph, kernel)
    equal = plain_depth(plain_graph(matrix, np.sign(values), direction)[1], kernel)
    assert rows["score"].to_numpy() == pytest.approx(depths, abs=1e-9)
    assert rows["rank"].tolist() == plain_ranks(vertices, sign * depths)
    assert rows["annotation_rank"].tolist() == plain_ranks(vertices, sign * equal)
    assert rows["degree"].tolist() == (graph > 0).sum(axis=1).tolist()
    weights = [
        abs(values[index]) if kind == "gene" else total
        for (kind, index), total in zip(vertices, graph.sum(axis=1), strict=True)
    ]
    assert rows["weight"].tolist() == pytest.approx(weights)


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([0.3, 0.85, 0.99]))
def test_pagerank_agrees_with_networkx(seed, generank, damping):
    matrix, values = random_case(seed)
    matrix[0, 0] = values[0] = 1
    options = PagerankOptions(generank=generank, damping=damping)
    table = Pagerank(evidence_of(matrix, 1.0 * (matrix == 1)), options)(Ranking(values))
    vertices, graph = plain_graph(matrix, values, "up")
    restart = {v: values[index] for v, (kind, index) in enumerate(vertices) if kind == "gene"}
    expected = nx.pagerank(
        nx.from_numpy_array(graph), damping, restart if generank else None, 10_000, 1e-13
    )
    found = rows_of(table, "up", vertices)["score"].tolist()
    assert found == pytest.approx(list(expected.values()), abs=1e-10)


@pytest.fixture(params=[(Ksd, KsdOptions), (Pagerank, PagerankOptions)], ids=["ksd", "pagerank"])
def method(request):
    analysis, options = request.param
    return lambda matrix: pickle.loads(pickle.dumps(analysis(evidence_of(matrix), options())))


def test_rows_are_sorted_and_progress_adds_up(method):
    done = []
    table = method([[1, 0], [1, 1], [0, 1], [1, 0.2], [1, 0]])(
        Ranking(np.array([1.0, 5, -1, -3, 1])), done.append
    )
    assert list(table) == COLUMNS
    assert table["direction"].tolist() == ["up"] * 5 + ["down"] * 4
    assert table["kind"].tolist() == ["gene"] * 3 + ["term"] * 2 + ["gene"] * 2 + ["term"] * 2
    assert table["index"].tolist()[:3] == [1, 0, 4]
    assert table["rank"].tolist()[:3] == [1, 2, 2]
    assert sum(done) == pytest.approx(1)


@pytest.mark.parametrize("matrix", [np.zeros((3, 0)), np.zeros((0, 2)), np.zeros((3, 2))])
def test_no_edges_give_an_empty_table(method, matrix):
    table = method(matrix)(Ranking(np.ones(len(matrix))))
    assert table.empty
    assert list(table) == COLUMNS


def test_infinities_are_capped_and_mentioned_once(method, caplog):
    analysis = method([[1, 0], [1, 1], [0, 1]])
    values = np.array([np.inf, 1, -4])
    analysis(Ranking(values))
    assert analysis(Ranking(values)).equals(analysis(Ranking(np.array([4.0, 1, -4]))))
    assert len(caplog.records) == 1
    assert values[0] == np.inf


def test_weights_of_any_size_give_finite_scores(method):
    table = method([[1, 0, 0], [1, 1, 0], [0, 0, 1]])(Ranking(np.array([1e300, 1, 1e-300])))
    assert np.isfinite(table["score"]).all()


def test_pagerank_is_accurate_when_one_gene_has_a_tiny_weight():
    matrix = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [0, 1, 0.2, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    values = np.array([3, 1, 2, 5, 1e-40])
    vertices, graph = plain_graph(matrix, values, "up")
    table = Pagerank(evidence_of(matrix), PagerankOptions())(Ranking(values))
    expected = nx.pagerank(nx.from_numpy_array(graph), max_iter=1000, tol=1e-14)
    found = rows_of(table, "up", vertices)["score"].tolist()
    assert found == pytest.approx(list(expected.values()), abs=1e-10)


def test_an_unsigned_ranking_has_one_graph(method):
    table = method([[1], [1]])(Ranking(np.array([1.0, 2]), signed=False))
    assert set(table["direction"]) == {"abs"}


def test_a_dense_kernel_refuses_before_it_starts_on_either_direction(monkeypatch):
    monkeypatch.setattr(depth, "MAX_VERTICES", 3)
    done = []
    analysis = Ksd(evidence_of(np.ones((4, 1))), KsdOptions(kernel="diffusion"))
    with pytest.raises(InputError, match="walk kernel"):
        analysis(Ranking(np.array([1.0, -1, -2, -3])), done.append)
    assert not done
