from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from annograph.core.errors import StoreError
from annograph.store.client.schema import FORMAT, check_release
from annograph.store.client.transaction import with_prefix
from tests.servers import driver_of, open_store, wipe
from tests.store.steps import add_gene, genes


def values(connection, cypher):
    with driver_of(connection) as driver:
        return [record[0] for record in driver.execute_query(cypher).records]


def test_concurrent_first_uses_create_one_store(connection):
    wipe(connection)

    def first_use(name):
        with closing(open_store(**connection)) as store:
            add_gene(store, name)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(first_use, "abcdefgh"))
    query = "MATCH (s:AnnographStore) RETURN s {.format, .revision, .nextSlot, .labelPrefix}"
    assert values(connection, query) == [
        {"format": FORMAT, "revision": 8, "nextSlot": 0, "labelPrefix": ""}
    ]
    assert len(values(connection, "SHOW CONSTRAINTS")) == 8


@pytest.mark.parametrize(
    ("labs", "labs_genes"),
    [
        ("CREATE (:Gene {id: 'theirs'})", ["theirs"]),
        ("CREATE CONSTRAINT FOR (g:Gene) REQUIRE g.symbol IS UNIQUE", []),
        ("CREATE INDEX FOR (s:Sample) ON (s.id)", []),
    ],
)
def test_a_labs_database_gets_the_prefix(connection, labs, labs_genes):
    wipe(connection)
    values(connection, labs)
    with closing(open_store(**connection)) as store:
        add_gene(store, "ours")
        assert genes(store) == ["ours"]
        assert store.labelled("MATCH (:Gene)") == "MATCH (:AgGene)"
        assert list(store.query("MATCH (g:Gene) RETURN g.id AS id", {})["id"]) == labs_genes
    assert values(connection, "MATCH (g:AgGene) RETURN g.id") == ["ours"]


def test_only_labels_get_the_prefix():
    cypher = "// Don't :Gene\n(a:{0}Gene|{0}GeneSet:Genes {{x: ':Term'}})-[:ON]->(:{0}Run)"
    assert with_prefix(cypher.format(""), "Ag") == cypher.format("Ag")


def test_a_newer_format_is_refused_untouched(connection, store):
    values(connection, "MATCH (s:AnnographStore) SET s.format = 99")
    for use in (
        lambda: open_store(**connection),
        lambda: genes(store),
        lambda: add_gene(store, "a"),
    ):
        with pytest.raises(StoreError, match="format 99, from a newer annograph"):
            use()
    assert values(connection, "MATCH (n) RETURN [n.format, n.revision]") == [[99, 0]]


def test_releases_before_5_26_are_refused():
    for release in ("5.26.0", "5.27-aura", "2025.01.0"):
        check_release(release, "it")
    for release in ("4.4.40", "5.9.0"):
        with pytest.raises(StoreError, match=r"needs 5\.26"):
            check_release(release, "it")
