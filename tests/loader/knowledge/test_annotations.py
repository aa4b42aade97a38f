"""GAF, gene2go, predicted annotations and literature."""

import gzip

import pytest

from annograph.core.errors import InputError
from annograph.loader.knowledge import taxa
from annograph.loader.tables import input_file
from tests.loader.knowledge.samples import SAMPLES, contents, gaf_row, gene, pairs, read, rows, tabs

pytestmark = pytest.mark.usefixtures("shell_syntax")

MANY = "".join(gaf_row(f"P{n}", f"G{n}") for n in range(100))


@pytest.mark.parametrize(
    ("qualifier", "negated"),
    [
        *(
            (q, True)
            for q in ("NOT", "not", "NOT|enables", "Not|involved_in", "contributes_to|NOT")
        ),
        *((q, False) for q in ("", "enables", "colocalizes_with", "notable")),
    ],
)
def test_only_not_negates(write, qualifier, negated):
    links = read(write("a.gaf", gaf_row(qualifier=qualifier))).links
    assert links["type"].tolist() == ["NOT_" * negated + "ANNOTATED_WITH"]


def test_each_evidence_code_is_kept(write):
    found = read(write("a.gaf", gaf_row() + gaf_row(code="iea") + gaf_row()))
    assert found.links["codes"].tolist() == ["IDA", "IEA"]
    assert rows(found.nodes, "id", "namespace") == {("GO:0000002", "molecular_function")}
    assert found.products


@pytest.mark.parametrize(
    ("cells", "key", "xrefs", "aliases"),
    [
        (
            {"db": "SGD", "taxon": "taxon:4932", "synonyms": "YAL001C|YAL002W|a kinase|12"},
            *("1x", "YAL001C", "YAL002W"),
        ),
        ({"taxon": "taxon:559292", "synonyms": "YAL001C|YAL002W"}, "1x", "", "YAL001C|YAL002W"),
        ({"taxon": "taxon:3702", "synonyms": "X1|At1g01010"}, "1x", "AT1G01010", "At1g01010|X1"),
        ({"taxon": "taxon:83333", "synonyms": "b0001"}, "1x", "b0001", ""),
        ({"synonyms": "b0001", "product": "UniProtKB:P12345-2"}, "1x", "P12345", "b0001"),
        ({"db": "RGD", "key": "2004"}, "RGD:2004", "", ""),
        ({"db": "MGI", "key": "MGI:97490"}, "MGI:97490", "", ""),
    ],
)
def test_cross_references_are_distinguished_from_aliases(write, cells, key, xrefs, aliases):
    found = gene(read(write("a.gaf", gaf_row(**{"key": "1x"} | cells))), key)
    assert (found["symbol"], found["xrefs"], found["aliases"]) == ("AAA", xrefs, aliases)


def test_short_rows_are_padded(write):
    short = "".join("\t".join(line.split("\t")[:15]) + "\n" for line in MANY.splitlines())
    assert contents(read(write("old", short))) == contents(read(write("new", MANY)))


def test_a_few_malformed_rows_are_skipped_with_their_lines(write, monkeypatch):
    monkeypatch.setattr(input_file, "_BLOCK_BYTES", 500)
    found = read(write("a.gaf", "!gaf-version: 2.2\noops\n\n" + MANY + gaf_row(term="cap")))
    assert len(found.links) == 100
    assert found.notes[1] == "Skipped 2 malformed rows (lines 2, 104)."


def test_many_malformed_rows_are_refused(write):
    with pytest.raises(InputError, match=r"20 of the 120 rows.*lines 101, 102"):
        read(write("a.gaf", MANY + "oops\n" * 20))


@pytest.mark.parametrize(
    "content", [gzip.compress(MANY.encode())[:-30], MANY[:-20], MANY[:-60]], ids=range(3)
)
def test_a_truncated_file_is_refused(write, content):
    with pytest.raises(InputError, match="cut short"):
        read(write("a.gaf", content))


def test_a_header_alone_is_refused(write):
    with pytest.raises(InputError, match="no rows"):
        read(write("a.gaf", "!gaf-version: 2.2\n"))


def test_a_second_taxon_is_the_partner_in_an_interaction(write):
    assert read(write("a.gaf", gaf_row(taxon="taxon:9606|taxon:562"))).taxon == "9606"


def test_the_dominant_organism_is_kept_unless_another_is_chosen(write):
    path = write("a.gaf", MANY + gaf_row("M1", taxon="taxon:10090"))
    found = read(path)
    assert (found.taxon, len(found.genes)) == ("9606", 100)
    assert "left out 1 row of 1 other organism" in found.notes[1]
    assert read(path, taxon="mouse").genes["id"].tolist() == ["M1"]


def test_a_mixture_of_organisms_is_listed(write):
    with pytest.raises(InputError, match=r"10090 \(Mus musculus, 1 row\), 9606.*--taxon"):
        read(write("a.gaf", gaf_row() + gaf_row(taxon="taxon:10090")))


def test_a_large_mixture_is_not_read_to_its_end(write, monkeypatch):
    monkeypatch.setattr(input_file, "_BLOCK_BYTES", 500)
    monkeypatch.setattr(taxa, "_UNDECIDED_ROWS", 10)
    mixture = "".join(gaf_row(taxon=f"taxon:{n}") for n in range(100))
    with pytest.raises(InputError, match="several organisms"):
        read(write("a.gaf", mixture[:-20]))


def test_a_contradicting_taxon_is_refused(write):
    with pytest.raises(InputError, match="nothing on Mus musculus: it holds 9606"):
        read(write("a.gaf", MANY), taxon="mouse")


def test_gene2go(write):
    path = write(
        "g", SAMPLES["gene2go"] + tabs("10090 | 9 | GO:0000003 | ND | - | x | - | Process")
    )
    found = read(path, taxon="9606")
    assert rows(found.links, "start", "type", "codes") == {
        ("1", "ANNOTATED_WITH", "IDA"),
        ("2", "NOT_ANNOTATED_WITH", "IMP"),
    }
    assert rows(found.nodes, "name", "namespace") == {("cap making", "molecular_function")}
    assert rows(found.genes, "symbol", "xrefs") == {("", "")}


@pytest.mark.parametrize(("name", "key"), [("eggnog", "g1.t1"), ("interproscan", "g1")])
def test_predictions_are_electronic_annotations(write, name, key):
    found = read(write("a", SAMPLES[name]), taxon="my sponge")
    assert pairs(found) == {(key, "GO:0000002"), (key, "GO:0000003")}
    assert (set(found.links["codes"]), found.taxon) == ({"IEA"}, "my sponge")


def test_interproscan_without_terms_names_the_option(write):
    with pytest.raises(InputError, match="--goterms"):
        read(write("a", SAMPLES["interproscan"].splitlines()[0]))


def test_papers_are_sets_of_the_genes_that_share_them(write):
    assert pairs(read(write("a", SAMPLES["literature"]))) == {("1", "PMID:70"), ("2", "PMID:70")}
    found = read(write("b", SAMPLES["gaf"]), format="literature")
    assert (found.kind, pairs(found)) == ("sets", {("P1", "PMID:1"), ("P2", "PMID:1")})
    assert gene(found, "P2")["symbol"] == "BBB"


OTHERS = (
    gaf_row("S1", "CPX-1", db="SGD", type="protein_complex")
    + gaf_row("CPX-2", "a_b_human", db="ComplexPortal", type="protein-containing complex")
    + gaf_row("URS01_9606", "URS01_9606", db="RNAcentral", type="miRNA")
)


@pytest.mark.parametrize("form", ["gaf", "literature"])
def test_complexes_and_rnacentral_sequences_are_not_genes(write, form):
    rna = gaf_row("S2", "SNR3", db="SGD", type="snoRNA")
    found = read(write("a.gaf", gaf_row() + OTHERS + rna), format=form)
    assert set(found.genes["id"]) == set(found.links["start"]) == {"P1", "S2"}
    assert "2 rows about protein complexes and 1 row about RNAcentral" in found.notes[1]


def test_a_gaf_without_a_gene_is_refused(write):
    with pytest.raises(InputError, match="annotates no gene"):
        read(write("a.gaf", OTHERS))


def test_a_gaf_whose_final_tabs_were_trimmed_is_whole(write):
    assert contents(read(write("a.gaf", MANY.rstrip()))) == contents(read(write("b.gaf", MANY)))
