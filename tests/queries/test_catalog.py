"""What the author of a library query may declare."""

import pytest

import annograph as ag
from annograph.core.errors import InputError
from annograph.queries.catalog import library, read_query
from tests import toy

pytestmark = pytest.mark.usefixtures("shell_syntax")

QUERY = read_query(
    "strong",
    """// A gene and a threshold.
//   $gene
//   $min_logfc = 1.0  The smallest fold change.
RETURN $gene AS gene, $min_logfc AS least
""",
)


@pytest.mark.parametrize("value", [2.0, -1.5, 3])
def test_a_number_without_a_range_may_have_any_value(value):
    assert QUERY.arguments({"gene": "A", "min_logfc": value}) == {"gene": "A", "min_logfc": value}


@pytest.mark.parametrize(
    ("name", "values", "wanted"),
    [
        ("ancestors", {"term": "GO:1", "c": 2.0}, "a number from 0 to 1"),
        ("neighborhood", {"gene": "A", "hops": 21}, "a whole number from 0 to 20"),
    ],
)
def test_a_declared_range_is_enforced(name, values, wanted):
    with pytest.raises(InputError, match=wanted):
        library()[name].arguments(values)


def test_a_query_needs_no_example():
    with pytest.raises(InputError, match="--param gene=VALUE"):
        QUERY.arguments({})


def test_a_query_may_take_a_gene_without_a_taxon(connection, write, monkeypatch):
    monkeypatch.setitem(library(), "strong", QUERY)
    with ag.connect(**connection) as graph:
        graph.load(write("toy.gaf", toy.gaf()))
        found = graph.query("strong", gene="TOY1", min_logfc=2.0)
        assert found.to_numpy().tolist() == [["P10001", 2.0]]
        graph.load(write("mouse.gaf", toy.gaf(taxon=10090).replace("P100", "Q100")))
        assert graph.query("strong", gene="TOY1", taxon="mouse")["gene"].tolist() == ["Q10001"]
