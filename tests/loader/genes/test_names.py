import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.core.errors import InputError
from annograph.core.genes import Gene
from annograph.core.knowledge import GENE_COLUMNS
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.merge import SourceGenes, merge_genes
from annograph.loader.genes.node_ids import keep_ids
from annograph.loader.genes.organism import identify_organism

pytestmark = pytest.mark.usefixtures("shell_syntax")

INDEX = NameIndex(
    [
        Gene("P04637", "TP53", xrefs=("7157", "ENSG00000141510", "P04637"), aliases=("LFS1",)),
        Gene("S1", "TFC3", xrefs=("S1", "YAL001C"), aliases=("TP53", "SHARED")),
        Gene("S2", "OTHER", xrefs=("S2", "1_at"), aliases=("SHARED",)),
        Gene("A", "SEPTIN2", xrefs=("A", "1_at"), aliases=("SEPT2",)),
        Gene("B", "MARCHF1", xrefs=("B",), aliases=("MARCH1",)),
        Gene("C", "MTARC1", xrefs=("C",), aliases=("MARC1",)),
        Gene("D", "abc", xrefs=("D",)),
        Gene("E", "Abc", xrefs=("E",)),
    ]
)


@pytest.mark.parametrize(
    ("identifier", "symbol", "matched_by"),
    [
        ("P04637", "TP53", "id"),
        ("7157", "TP53", "id"),
        ("7157.0", "TP53", "id"),
        ("ENSG00000141510.18", "TP53", "id"),
        ("UniProtKB:P04637-2", "TP53", "id"),
        ("4932.YAL001C", "TFC3", "id"),
        ("YAL001c", "TFC3", "case"),
        (" TP53 ", "TP53", "symbol"),
        ("tp53", "TP53", "case"),
        ("LFS1", "TP53", "alias"),
        ("Abc", "Abc", "symbol"),
        *(
            (joined, "TP53", "id")
            for joined in (
                *("ENSG00000141510.5|TFC3", "ENSG00000141510_TP53", "TP53_ENSG00000141510"),
                *("TP53|7157", "?|7157", "TP53 (7157)", "TP53..7157.", "sp|P04637-2|P53_HUMAN"),
                *("P04637;P04637-2", "A0A000X000;P04637", "7157 /// TP53"),
                "ENST00000269305.9|ENSG00000141510.19|-|-|TP53-201|TP53|2512|protein_coding|",
            )
        ),
        *((name, "TP53", "symbol") for name in ("gene-TP53", "hg19_TP53", "ENSG00000000001|TP53")),
        ("X7157", "TP53", "repair"),
        ("P04637|P53_HUMAN", "TP53", "id"),
        *((date, "SEPTIN2", "repair") for date in ("2-Sep", "Sep-02", "02-SEP-24", "2024-09-02")),
    ],
)
def test_identifiers_match_in_the_stated_order(identifier, symbol, matched_by):
    match = INDEX.match(identifier)
    assert (INDEX.genes[match.gene].symbol, match.matched_by) == (symbol, matched_by)


@pytest.mark.parametrize(
    ("identifier", "failure", "candidates"),
    [
        ("SHARED", "ambiguous", {"TFC3", "OTHER"}),
        ("1_at", "ambiguous", {"OTHER", "SEPTIN2"}),
        ("TP53 /// TFC3", "ambiguous", {"TP53", "TFC3"}),
        ("TP53;UNKNOWN", "ambiguous", {"TP53"}),
        ("TP53_HUMAN", "unmapped", set()),
        ("ABC", "ambiguous", {"abc", "Abc"}),
        ("1-Mar", "damaged", {"MARCHF1", "MTARC1"}),
        ("2014-03-01", "damaged", {"MARCHF1", "MTARC1"}),
        ("1.01E+08", "damaged", set()),
        ("TP53.1", "unmapped", set()),
        ("EMPTY", "unmapped", set()),
        ("", "unmapped", set()),
    ],
)
def test_ambiguous_and_damaged_identifiers_stay_unmapped(identifier, failure, candidates):
    match = INDEX.match(identifier)
    assert (match.gene, match.failure) == (-1, failure)
    assert {INDEX.genes[gene].symbol for gene in match.candidates} == candidates


@given(st.text())
def test_any_text_gives_a_gene_or_a_reason(identifier):
    match = INDEX.match(identifier)
    assert (match.gene >= 0) == (not match.failure) == bool(match.matched_by)


def records(*rows, products=False):
    padded = [(*row, *[""] * (len(GENE_COLUMNS) - len(row))) for row in rows]
    return SourceGenes(pd.DataFrame(padded, columns=GENE_COLUMNS), products)


def groups(*sources):
    return {gene.xrefs for gene in merge_genes(sources).genes}


def test_records_join_by_cross_reference_or_symbol_but_not_by_any_alias():
    annotations = records(("P1", "NEW1", "", "Y1"), ("P2", "B"), ("P3", "C", "", "", "D"))
    names = records(("1", "OLD1", "", "Y1"), ("2", "B"), ("4", "D"))
    assert groups(annotations, names) == {("1", "P1", "Y1"), ("2", "P2"), ("P3",), ("4",)}


def test_a_cross_reference_that_is_not_one_to_one_joins_nothing():
    assert (
        len(
            groups(records(("P1", "A", "", "X")), records(("1", "B", "", "X"), ("2", "C", "", "X")))
        )
        == 3
    )


def test_products_with_one_symbol_are_one_gene_but_genes_are_not():
    rows = ("P1", "HLA-A"), ("P2", "HLA-A")
    assert groups(records(*rows, products=True)) == {("P1", "P2")}
    assert groups(records(*rows)) == {("P1",), ("P2",)}


def test_an_outdated_symbol_does_not_fuse_two_genes():
    current = records(("1", "A"), ("2", "B"))
    outdated = records(("1", "B", "", "probe"))
    assert groups(records(("P2", "B")), current, outdated) == {("1", "probe"), ("2", "P2")}


def test_references_resolve_to_genes_or_become_placeholder_genes():
    defined = records(("P1", "A", "", "", "X|Y"), ("P2", "B", "", "", "Y"))
    genes, (_, first, second) = merge_genes(
        [defined, records(("X",), ("Y",), ("Z",)), records(("Z",))]
    )
    assert {name: genes[gene].symbol for name, gene in first.items()} == {"X": "A", "Z": "Z"}
    assert second["Z"] == first["Z"]


_NAMES = st.sampled_from(["", *"ABCDEF"])
_ROWS = st.lists(
    st.tuples(st.sampled_from("123456AB"), _NAMES, st.just(""), _NAMES, _NAMES),
    max_size=6,
    unique_by=lambda row: row[0],
)


@given(st.lists(_ROWS, min_size=1, max_size=3), st.randoms())
def test_the_order_of_rows_changes_no_gene(sources, random):
    shuffled = [random.sample(rows, len(rows)) for rows in sources]
    assert merge_genes([records(*rows) for rows in sources]) == merge_genes(
        [records(*rows) for rows in shuffled]
    )


def test_a_gene_keeps_its_node_and_a_taken_id_is_not_reused():
    genes = [Gene("7157", "TP53", xrefs=("7157", "P04637")), Gene("g1", "g1", xrefs=("g1",))]
    nodes = {"7157", "P04637"}
    former = [(0, "7157"), (0, "P04637")]
    ids = keep_ids(
        genes,
        former,
        own=dict.fromkeys(nodes, "TP53"),
        measured={"P04637"},
        taken=nodes | {"g1"},
        taxon="x",
    )
    assert ids == ["P04637", "x:g1"]


def test_orthologs_in_another_letter_case_are_another_organism():
    human, mouse = (NameIndex([Gene(f"{s}{n}", f"{s}{n}") for n in range(9)]) for s in ("AB", "Ab"))
    symbols = [[f"Ab{n}" for n in range(9)]]
    assert identify_organism(symbols, {"9606": human}, "x") is None
    assert identify_organism(symbols, {"9606": human, "10090": mouse}, "x") == "10090"
    assert identify_organism([[f"ab{n}" for n in range(9)]], {"9606": human}, "x") == "9606"
    with pytest.raises(InputError, match="--taxon 10116"):
        identify_organism(symbols, {"10090": mouse, "10116": mouse}, "x")


def test_each_sources_current_symbol_outranks_aliases():
    annotations = records(("P1", "CYR61"), ("P2", "CCNA2", "", "", "CCN1"), ("P3", "MIA2"))
    names = records(("1", "CCN1"), ("3", "MIA2"))
    platform = records(("1", "CYR61"), ("3", "CTAGE5"), ("4", "MIA2"))
    index = NameIndex(merge_genes([annotations, names, platform]).genes)
    assert [index.genes[index.match(name).gene].id for name in ("CCN1", "MIA2")] == ["P1", "P3"]
