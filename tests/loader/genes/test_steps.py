"""Cached steps and partial indexes change no gene."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from annograph.core.genes import Gene
from annograph.loader.genes import merge, partial_index
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.merge import merge_genes
from annograph.loader.genes.steps import StepCache
from tests.loader.genes.test_names import records

ENSEMBL = "ENSG00000000001"
NAMES = ["A", "a", "B", "HLA-A", "SEPT2", "1", ENSEMBL]
IDENTIFIERS = st.sampled_from([*NAMES, "HLA.A", "2-Sep", "A;B", " b", "1.0", f"{ENSEMBL}.2", "Z"])
NAME = st.sampled_from(["", "", *NAMES])
DEFINITIONS = st.tuples(IDENTIFIERS, NAME, NAME, NAME, NAME)
REFERENCES = st.tuples(IDENTIFIERS, st.just(""), NAME, st.just(""), NAME)
SOURCES = st.builds(
    lambda rows, products, annotated: records(*rows, products=products)._replace(
        annotated=annotated
    ),
    st.lists(DEFINITIONS | REFERENCES, max_size=5, unique_by=lambda row: row[0]),
    st.booleans(),
    st.booleans(),
)


@settings(max_examples=30)
@given(st.lists(SOURCES, min_size=4, max_size=4), st.randoms())
def test_steps_that_other_sets_of_sources_have_cached_change_no_gene(sources, random):
    with TemporaryDirectory() as folder:
        for _ in range(5):
            chosen = random.sample(sources, random.randint(1, 4))
            assert merge_genes(chosen, StepCache(Path(folder))) == merge_genes(chosen)


def test_a_further_gene_set_does_not_define_the_genes_again(tmp_path):
    names, members = records(("1", "A"), ("2", "B")), records(("b",), ("Z",))
    merge_genes([names], StepCache(tmp_path))
    with patch.object(merge, "define_genes", side_effect=AssertionError):
        genes, (_, own) = merge_genes([names, members], StepCache(tmp_path))
    assert {name: genes[gene].symbol for name, gene in own.items()} == {"b": "B", "Z": "Z"}


NAME_LIST = st.lists(st.sampled_from(NAMES), max_size=2, unique=True).map(tuple)
GENES = st.builds(Gene, st.sampled_from(NAMES), NAME, st.just(""), NAME_LIST, NAME_LIST, NAME_LIST)


@given(st.lists(GENES, max_size=4), IDENTIFIERS)
def test_a_partial_index_matches_as_the_whole_one(genes, identifier):
    genes += [Gene(f"other{n}", f"OTHER{n}") for n in range(20)]
    index = partial_index.index_for([identifier], genes)
    assert index.match(identifier) == NameIndex(genes).match(identifier)
    assert index.match("OTHER1").failure
