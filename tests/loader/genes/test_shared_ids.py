"""Which gene keeps an id that gene_info lists for several genes."""

import pytest

from annograph.core.genes import Gene
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.shared_ids import assign_shared_ids

ID = "ENSG00000000001"


def owner(*genes, annotated=(0,), shared=ID):
    """The symbol that `shared` means, among genes given as a symbol, a name and further ids."""
    genes = [
        Gene(str(number), symbol, name, (shared, *more))
        for number, (symbol, name, *more) in enumerate(genes)
    ]
    match = NameIndex(assign_shared_ids(genes, annotated)).match(shared)
    return None if match.failure else genes[match.gene].symbol


@pytest.mark.parametrize("other", [("LOC1", ""), ("A-B", "A-B readthrough"), ("MCL1-AS1", "")])
def test_the_named_annotated_gene_keeps_the_id(other):
    assert owner(("MCL1", ""), other) == owner(other, ("MCL1", ""), annotated=[1]) == "MCL1"


def test_an_annotated_placeholder_or_read_through_does_not_compete():
    assert owner(("CBS", ""), ("LOC102724560", ""), annotated=[0, 1]) == "CBS"
    assert owner(("ASB3", ""), ("GPR75-ASB3", "a protein"), annotated=[0, 1]) == "ASB3"


@pytest.mark.parametrize("annotated", [[], [0, 1]])
def test_without_just_one_annotated_gene_the_id_stays_ambiguous(annotated):
    assert owner(("AAA", ""), ("BBB", ""), annotated=annotated) is None


def test_in_an_organism_without_annotations_the_named_gene_keeps_the_id():
    assert owner(("MCL1", ""), ("LOC1", ""), annotated=[]) == "MCL1"
    assert owner(("MCL1", ""), ("ADAMTSL4-AS1", ""), annotated=[]) == "MCL1"
    assert owner(("MCL1", ""), ("LOC1", ""), annotated=[1]) is None


def test_a_gene_does_not_take_the_id_of_its_copy_or_its_neighbour():
    assert owner(("SMN1", ""), ("SMN2", "")) is None
    assert owner(("ASPRV1", "", "ENSG00000000002"), ("PCBP1-AS1", "")) is None


def test_a_predicted_gene_under_a_former_symbol_does_not_compete():
    copy = Gene("2", "CBSL", xrefs=(ID,), other_symbols=("LOC102724560",))
    assigned = assign_shared_ids([Gene("1", "CBS", xrefs=(ID,)), copy], [0, 1])
    assert [gene.xrefs for gene in assigned] == [(ID,), ()]


def test_a_probe_of_several_genes_stays_ambiguous():
    assert owner(("MCL1", ""), ("LOC1", ""), shared="1007_s_at") is None
