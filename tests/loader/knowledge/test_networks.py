"""Networks and gene sets."""

import pytest

from annograph.core.errors import InputError
from tests.loader.knowledge.samples import SAMPLES, contents, pairs, read, rows, tabs

pytestmark = pytest.mark.usefixtures("shell_syntax")


@pytest.mark.parametrize(("least", "links"), [(None, 1), (699, 2), (0.699, 2), (0.7, 1), (0, 2)])
def test_string_is_filtered_by_the_combined_score(write, least, links):
    found = read(write("4932.protein.links.v12.5.txt", SAMPLES["string"]), min_score=least)
    assert (len(found.links), found.taxon, found.release) == (links, "559292", "12.5")
    assert ("YAL001C", "YAL002W", 700) in rows(found.links, "start", "end", "score")


@pytest.mark.parametrize("name", ["string", "edges"])
def test_a_score_that_no_link_reaches_is_refused(write, name):
    with pytest.raises(InputError, match="Lower --min-score"):
        read(write("a", SAMPLES[name]), min_score=950)


def test_string_truncated_within_a_score_is_refused(write):
    with pytest.raises(InputError, match="cut short"):
        read(write("a", SAMPLES["string"][:-2]))


def test_biogrid_leaves_out_pairs_of_two_organisms(write):
    found = read(write("a", SAMPLES["biogrid"]))
    assert rows(found.links, "start", "end", "label") == {
        ("11", "12", "physical"),
        ("11", "12", "genetic"),
    }
    assert rows(found.genes, "id", "symbol") == {("11", "AAA"), ("12", "BBB")}


def test_sif_has_several_partners_and_lone_genes(write):
    found = read(write("a", SAMPLES["sif"]))
    assert rows(found.links, "start", "label", "end") == {
        ("AAA", "pp", "BBB"),
        ("AAA", "pp", "CCC"),
        ("AAA", "pd", "BBB"),
    }
    assert len(found.genes) == 4


def test_sif_with_tabs_allows_spaces_in_names(write):
    found = read(write("a.sif", tabs("gene one | binds to | gene two")))
    assert pairs(found) == {("gene one", "gene two")}


@pytest.mark.parametrize("header", ["source | interaction | target", "Node1 | type | Node2"])
def test_a_header_in_sif_is_no_link(write, header):
    assert pairs(read(write("a.sif", tabs(header, "AAA | pp | BBB")))) == {("AAA", "BBB")}


def test_an_edge_list_is_filtered_only_with_min_score(write):
    path = write("a.csv", SAMPLES["edges"])
    assert rows(read(path).links, "start", "end", "score") == {
        ("AAA", "BBB", 0.9),
        ("BBB", "CCC", 0.2),
    }
    assert pairs(read(path, min_score=0.5)) == {("AAA", "BBB")}


def test_the_error_names_text_in_a_score_column(write):
    with pytest.raises(InputError, match=r"row 4.*'high'"):
        read(write("a.csv", SAMPLES["edges"] + "AAA,CCC,high\n"))


def test_a_headerless_network_keeps_each_label(write):
    text = tabs("A1 | B1 | L-malate", "B1 | C1 | ATP", "C1 | A1 | ATP", "B1 | A1 | ATP")
    found = read(write("a", text))
    assert (len(pairs(found)), len(found.links)) == (3, 4)


def test_small_entrez_ids_are_not_row_numbers(write):
    found = read(write("a", tabs("1 | 2 | 0.5", "2 | 3 | 0.6", "3 | 1 | 0.7")))
    assert pairs(found) == {("1", "2"), ("2", "3"), ("1", "3")}


def test_gmt_keeps_names_as_text(write):
    found = read(write("a", SAMPLES["gmt"]))
    assert rows(found.nodes, "name", "description") == {
        ("first set", "na"),
        ('="second"', "two words"),
    }
    assert len(found.links) == 5


@pytest.mark.parametrize(
    "text",
    [
        "S1,na,AAA,BBB,\r\nS2,na,BBB,CCC,DDD\r\n",
        '"S1"\t"na"\t"AAA"\t"BBB"\t\n\n"S2"\t"na"\t"BBB"\t"CCC"\t"DDD"\n',
        "S1\tna\tAAA,1.0\tBBB,1.0\nS2\tna\tBBB\tCCC\nS2\tna\tDDD",
    ],
)
def test_gmt_as_other_programs_save_it(write, text):
    clean = tabs("S1 | na | AAA | BBB", "S2 | na | BBB | CCC | DDD")
    assert contents(read(write("a.gmt", text))) == contents(read(write("b.gmt", clean)))


def test_a_very_long_name_is_read(write):
    assert len(read(write("a.gmt", tabs("x" * 200_000 + " | na | AAA"))).nodes) == 1


def test_wikipathways_names_are_taken_apart(write):
    found = read(
        write("a", tabs("Glycolysis%WikiPathways_2024%WP1%Mus musculus | http://x | 1 | 2"))
    )
    assert rows(found.nodes, "id", "name") == {("WP1", "Glycolysis")}
    assert (found.taxon, found.release) == ("10090", "2024")


def test_reactome_keeps_one_species(write):
    other = tabs("P00003 | R-BTA-1 | https://example.org/2 | Glycolysis | IEA | Bos taurus")
    path = write("a", SAMPLES["reactome"] + other)
    assert pairs(read(path, taxon="human")) == {("P00001", "R-HSA-1"), ("P00002", "R-HSA-1")}
    assert pairs(read(path, taxon="Bos taurus")) == {("P00003", "R-BTA-1")}
