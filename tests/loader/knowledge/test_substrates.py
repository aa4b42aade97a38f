"""SBML, UniProt and plain tables of substrates."""

import pytest

from annograph.core.errors import InputError
from tests.loader.knowledge.samples import (
    FLAT,
    REACTIONS,
    SAMPLES,
    SPECIES,
    gene,
    pairs,
    reaction,
    read,
    rows,
    sbml,
)


def test_a_compound_is_one_substrate_across_compartments(write):
    found = read(write("a.xml", SAMPLES["sbml"]))
    assert pairs(found) == {
        ("YAL001C-A", "d-glucose"),
        ("YAL002W", "d-glucose"),
        ("YAL002W", "nad+"),
    }
    assert rows(found.nodes, "id", "formula") == {("d-glucose", "C6H12O6"), ("nad+", "")}
    assert rows(found.genes, "id", "symbol") == {("YAL001C-A", "ABC1"), ("YAL002W", "")}


@pytest.mark.parametrize(
    ("key", "attributes", "expected"),
    [
        ("G_1591_AT1", 'fbc:label="1591_AT1" fbc:name="CYP24A1"', ("1591", "CYP24A1")),
        ("G_YAL001C_A", 'fbc:label="YAL001C_A"', ("YAL001C-A", "")),
        ("G_1", 'fbc:label="b0001"', ("b0001", "")),
        ("G_g1_t1", 'fbc:label="g1.t1"', ("g1.t1", "")),
    ],
)
def test_gene_ids_and_symbols_are_read_from_each_style_of_model(write, key, attributes, expected):
    product = f'<fbc:geneProduct fbc:id="{key}" {attributes}/>'
    found = read(write("a.xml", sbml(SPECIES, product, reaction([key], "M_glc_c", "M_nad_c"))))
    assert rows(found.genes, "id", "symbol") == {expected}


def test_a_model_without_genes_is_refused(write):
    with pytest.raises(InputError, match="links no reaction to a gene"):
        read(write("a.xml", sbml(SPECIES, "", REACTIONS)))


@pytest.mark.parametrize("padding", [0, 300_000])
@pytest.mark.parametrize("kind", ["internal", "external", "nested"])
def test_entities_are_not_expanded(write, kind, padding):
    secret = write("secret.txt", "swordfish")
    nested = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(9))
    declared = {
        "internal": '<!ENTITY e0 "swordfish">',
        "external": f'<!ENTITY e0 SYSTEM "{secret.as_uri()}">',
        "nested": nested + '<!ENTITY e9 "swordfish">',
    }[kind]
    doctype = f"?>\n<!--{' ' * padding}-->\n<!DOCTYPE sbml [{declared}]>"
    text = SAMPLES["sbml"].replace("?>", doctype).replace("ABC1", "&e0;")
    with pytest.raises(InputError, match=r"DOCTYPE|not well-formed|not an SBML") as error:
        read(write("a.xml", text), format="sbml")
    assert "swordfish" not in str(error.value)


def test_nesting_is_limited(write):
    deep = (
        SAMPLES["sbml"]
        .replace("<fbc:or>", "<fbc:or>" * 300)
        .replace("</fbc:or>", "</fbc:or>" * 300)
    )
    with pytest.raises(InputError, match="nested too deeply"):
        read(write("a.xml", deep))


@pytest.mark.parametrize("name", ["sbml", "uniprot-flat"])
def test_a_truncated_file_is_refused(write, name):
    with pytest.raises(InputError, match="cut short"):
        read(write("a", SAMPLES[name][:-8]))


def test_uniprot_table_in_the_new_and_the_old_style(write):
    found = read(write("a.tsv", SAMPLES["uniprot"]))
    assert pairs(found) == {
        *(("P00001", compound) for compound in ("alcohol", "nad+", "nadh")),
        *((f"P00002:BBB{n}", compound) for n in (1, 2) for compound in ("h2o2", "o2")),
    }
    assert rows(found.genes, "symbol", "xrefs", "aliases") == {
        ("AAA1", "851|YAL001C", "OLD1"),
        ("BBB1", "P00002", ""),
        ("BBB2", "P00002", ""),
    }


def test_uniprot_flat_file_with_wrapped_lines(write):
    found = read(write("a.dat", FLAT))
    assert set(found.nodes["name"]) == {"hexose", "ATP", "D-hexose 6-phosphate", "ADP", "H(+)"}
    assert gene(found, "P00001") == {
        "symbol": "AAA1",
        "name": "Sugar kinase",
        "xrefs": "851|S000000001|YAL001C",
        "aliases": "OLD1|OLD2",
    }


def test_uniprot_without_enzymes_gives_names(write):
    found = read(write("a.tsv", "Entry\tGene Names\nP00001\tAAA OLD\n"))
    assert (found.kind, gene(found, "P00001")["symbol"]) == ("names", "AAA")


def test_a_plain_table_keeps_commas_in_compounds(write):
    assert pairs(read(write("a", SAMPLES["substrates"]))) == {
        ("AAA", "atp"),
        ("AAA", "2,3-bisphosphoglycerate"),
        ("BBB", "atp"),
    }


def test_taxon_gives_the_id_of_a_species_that_uniprot_only_names(write):
    path = write("a", "Entry\tGene Names\tOrganism\nP00001\tAAA\tBos taurus (Bovine)\n")
    found = read(path, taxon="9913")
    assert (found.taxon, found.genes["symbol"].tolist()) == ("9913", ["AAA"])
    with pytest.raises(InputError, match="names its organism Bos taurus"):
        read(path, taxon="human")
