import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.analysis.centrality.graph import MAX_EDGES, close_terms
from annograph.core.errors import InputError
from annograph.core.evidence import incidence
from tests.analysis.centrality.plain_bigraph import plain_levels, plain_weights

pytestmark = pytest.mark.usefixtures("shell_syntax")


def weights_of(annotations, parents, c, levels, terms):
    pairs = [(gene, term) for gene, own in annotations.items() for term in own]
    direct = incidence(*np.reshape(pairs, (-1, 2)).T, (len(annotations), terms))
    rows = [
        (term, 1000 - ancestor, c**level)
        for term in range(terms)
        for ancestor, level in plain_levels(term, parents, levels).items()
    ]
    return dict(close_terms(direct, *map(np.array, zip(*rows, strict=True))).todok().items())


@given(st.integers(0, 10**6), st.sampled_from([0.0, 0.2, 0.9, 1.0]), st.integers(0, 5))
def test_weights_agree_with_algorithm_2(seed, c, levels):
    rng = np.random.default_rng(seed)
    parents = {term: set(rng.choice(term, rng.integers(3)).tolist()) for term in range(1, 20)}
    annotations = {gene: set(rng.choice(20, rng.integers(4)).tolist()) for gene in range(8)}
    expected = plain_weights(annotations, parents, c, levels)
    assert weights_of(annotations, parents, c, levels, 20) == expected


def test_siblings_and_cousins():
    parents = {0: {3}, 1: {3}, 2: {4}, 3: {5}, 4: {5}}
    found = weights_of({0: {0}, 1: {1}, 2: {2}}, parents, 0.5, 2, 3)
    assert [found[0, term] for term in range(3)] == [1, 0.5, 0.25]


def test_a_repeated_ancestor_counts_with_its_largest_weight():
    direct = incidence([0, 1], [0, 1], (2, 2))
    found = close_terms(direct, np.array([0, 0, 1]), np.full(3, 7), np.array([0.2, 0.04, 0.5]))
    assert found.toarray().tolist() == [[1, 0.2], [0.2, 1]]


def test_evidence_outside_an_ontology_is_kept():
    direct, none = incidence([0, 1], [1, 0], (3, 2)), np.empty(0, int)
    assert (close_terms(direct, none, none, np.empty(0)) != direct).nnz == 0


def test_too_many_edges_are_refused_before_they_are_built():
    n = int(MAX_EDGES**0.5) + 1
    terms = np.arange(n)
    with pytest.raises(InputError, match="fewer --levels"):
        close_terms(incidence(terms, terms, (n, n)), terms, np.zeros(n, int), np.full(n, 0.2))
