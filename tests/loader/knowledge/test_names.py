"""Files that give genes their names."""

import pytest

from annograph.core.errors import InputError
from tests.loader.knowledge.samples import SAMPLES, gene, read, rows, tabs

NAMES = ("id", "symbol", "xrefs", "aliases")


def test_gene_info(write):
    assert rows(read(write("a", SAMPLES["gene-info"])).genes, *NAMES) == {
        ("1", "AAA", "ENSG01|HGNC:5", "A1"),
        ("2", "2", "", "AAA"),
        ("3", "MT-CO1", "", "COX1"),
    }


def test_gene_info_without_a_header_and_with_ncbis_prefixes(write):
    row = "7227 | 5 | w | Dmel_CG2759 | - | FLYBASE:FBgn01|RGD:7|MGI:MGI:8 | X | - | - | other | -"
    assert gene(read(write("a", tabs(row))), "5")["xrefs"] == "CG2759|FBgn01|MGI:8|RGD:7"


def test_ncbis_tag_of_a_pombe_gene_is_pombases_id(write):
    row = "4896 | 5 | x1 | SPOM_SPAC212.08C | - | - | I | - | - | other | -"
    assert gene(read(write("a", tabs(row))), "5")["xrefs"] == "SPAC212.08c"


def test_sgd_features(write):
    found = read(write("a", SAMPLES["sgd-features"]))
    assert rows(found.genes, *NAMES, "name") == {
        ("S000000001", "AAA1", "YAL001C", "OLD1", "Kinase"),
        ("S000000003", "tA(UGC)A", "tA(UGC)A", "", ""),
    }


def test_a_probe_of_several_genes_is_an_xref_of_each_and_sets_no_symbol(write):
    assert rows(read(write("a", SAMPLES["geo-platform"])).genes, *NAMES) == {
        ("20", "AAA", "1_at|2_at", ""),
        ("100", "", "2_at", ""),
    }


def test_a_platform_without_its_last_line_is_cut_short(write):
    with pytest.raises(InputError, match="cut short"):
        read(write("a", SAMPLES["geo-platform"].replace("!platform_table_end\n", "")))


def test_numbered_probes_are_not_taken_for_entrez_ids(write):
    table = "#ID = probe\n" + tabs("ID | gene_assignment", "{} | NM_1 // AAA // first // 1p // 20")
    found = read(write("a", table.format(7896740)), taxon="human")
    assert rows(found.genes, *NAMES) == {("20", "AAA", "7896740", "")}
    with pytest.raises(InputError, match="plain numbers"):
        read(write("b", table.format(12)), taxon="human")


def test_string_info(write):
    found = read(write("a", SAMPLES["string-info"]))
    assert (found.taxon, gene(found, "ENSP01")["symbol"]) == ("9606", "AAA")


def test_an_alias_table_refers_to_genes_without_defining_them(write):
    assert rows(read(write("a", SAMPLES["aliases"])).genes, *NAMES) == {
        ("AAA", "", "", "A1|A2|A3"),
        ("BBB", "", "", "B1|B2"),
    }


def test_the_ids_of_a_biomart_export_become_aliases_of_the_symbol(write):
    header = "Gene stable ID,Gene name,NCBI gene (formerly Entrezgene) ID,Chromosome\n"
    found = read(write("mart.csv", header + "ENSG01,AAA,7157,X\nENSG02,BBB,,X\n"))
    assert rows(found.genes, "id", "aliases") == {("AAA", "7157|ENSG01"), ("BBB", "ENSG02")}


@pytest.mark.parametrize(
    ("text", "aliases"),
    [
        ("ENSEMBL,SYMBOL,GENENAME\nENSG01,TP53,{}\n", "ENSG01"),
        ("symbol,prev_name,name,alias_symbol\nTP53,antigen 1,{},P53 LFS1\n", "LFS1|P53"),
        ("ID,Gene Name\nTP53,{}\n", ""),
    ],
)
def test_a_full_name_is_a_description_and_its_words_are_no_aliases(write, text, aliases):
    found = read(write("a.csv", text.format("tumor protein p53")))
    assert rows(found.genes, "id", "name", "aliases") == {("TP53", "tumor protein p53", aliases)}


def test_an_alias_loses_its_version_as_an_experiment_s_identifier_does(write):
    found = read(write("a.csv", "symbol,entrez_id,transcript_id\nTP53,7157.0,ENST00000269305.9\n"))
    assert gene(found, "TP53")["aliases"] == "7157|ENST00000269305"


def test_descriptions_without_a_header(write):
    text = tabs(*(f"YAL{n:03}W | Protein number {n}" for n in range(100)))
    assert gene(read(write("a", text)), "YAL007W")["name"] == "Protein number 7"
