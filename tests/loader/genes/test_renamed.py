"""A product joins the gene that had its symbol, but only where no other reading is possible."""

import pytest

from annograph.core.options import LoadOptions
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.merge import SourceGenes, merge_genes
from annograph.loader.knowledge.detect import read_knowledge
from annograph.loader.tables.input_file import InputFile
from tests.loader.genes.test_names import groups, records


def record(key, symbol, aliases=""):
    return key, symbol, "", "", aliases


def joined(products, genes, *, listed=20, shared_ids=False):
    """The records that are joined, beside twenty products of which `listed` have their gene."""
    sources = (
        records(*products, *((f"Q{n}", f"SAME{n}") for n in range(20)), products=True),
        records(*genes, *((f"Q{n}" if shared_ids else f"G{n}", f"SAME{n}") for n in range(listed))),
    )
    assert groups(*sources) == groups(*reversed(sources))
    return {ids for ids in groups(*sources) if len(ids) > 1 and ids[1].startswith("P")}


CYR61, CCN1 = record("P1", "CYR61"), record("1", "CCN1", "CYR61")


def test_a_product_joins_the_gene_that_had_its_symbol():
    assert joined([CYR61], [CCN1]) == {("1", "P1")}


def test_a_gene_with_a_product_of_its_own_does_not_compete():
    products = [record("P1", "MARS"), record("P2", "SLA2")]
    genes = [record("1", "MARS1", "MARS"), record("2", "SLA2", "MARS")]
    assert joined(products, genes) == {("1", "P1"), ("2", "P2")}


@pytest.mark.parametrize(
    ("products", "genes"),
    [
        ([record("P1", "GBA")], [record("1", "GBA1", "GBA"), record("2", "GBAP1", "GBA")]),
        ([record("P1", "ELOA3"), record("P2", "ELOA3B")], [record("1", "E", "ELOA3|ELOA3B")]),
        ([record("P1", "Hm13", "Psl3")], [record("1", "Psl3")]),
        (
            [record("P1", "Mtatp6", "mt-Atp6")],
            [record("1", "mt-Atp6"), record("2", "Gm10925", "Mtatp6")],
        ),
        ([CYR61], [CCN1, record("2", "CYR61"), record("3", "CYR61")]),
    ],
    ids=["two genes", "two products", "a product's alias", "a pseudogene", "a current symbol"],
)
def test_a_doubtful_alias_joins_nothing(products, genes):
    assert not joined(products, genes)


def test_a_partial_list_of_genes_joins_nothing_by_alias():
    assert not joined([CYR61], [CCN1], listed=10)


def test_where_sources_share_ids_other_ids_are_other_genes():
    assert not joined([CYR61], [CCN1], shared_ids=True)


def test_human_annotations_follow_the_renamed_genes(data):
    files = "human/goa_human_2019-01.gaf.gz", "human/Homo_sapiens.gene_info.gz"
    read = [read_knowledge(InputFile(data / file), LoadOptions()) for file in files]
    index = NameIndex(merge_genes([SourceGenes(k.genes, k.products) for k in read]).genes)
    expected = {"ENSG00000142871": "O00622", "CCN1": "O00622", "STING1": "Q86WV6", "GBA1": "2629"}
    assert {name: index.genes[index.match(name).gene].id for name in expected} == expected
