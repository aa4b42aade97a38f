"""Users' own tables of genes and terms, in files and in memory."""

import pandas as pd
import pytest

from annograph.core.errors import InputError
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.detect import knowledge_from_frame
from tests.loader.knowledge.samples import pairs, read, rows, tabs

pytestmark = pytest.mark.usefixtures("shell_syntax")

A, B = "GO:0000002", "GO:0000003"
EXPECTED = {("g1", A), ("g1", B), ("g2", A)}


@pytest.mark.parametrize(
    "text",
    [
        f"g1\t{A}\ng1\t{B}\ng2\t{A}\n",
        f"g1\t{A}, {B}\ng2\t{A}\ng3\t\n",
        f"g1 {A};{B}\ng2 {A}\ng3 NA\n",
        f"g1\t{A}\t{B}\ng2\t{A}\n",
        f"g1,{A},{B}\ng2,{A}\n",
        f"g1;{A};{B}\ng2;{A}\n",
        f"g1 {A} {B}\ng2 {A}\n",
        f"{A}\tg1\n{B}\tg1\n{A}\tg2\n",
        f"term\tgenes\n{A}\tg1, g2\n{B}\tg1\n",
        f'"","gene","GO"\n"1","g1","{A}|{B}"\n"2","g2","{A}"\n',
        f"\ufeffMy genes\r\n\r\nGENE;GO\r\ng1;{A.lower()}\r\ng1;GO_0000003\r\n\r\ng2; {A} \r\n",
        f"Entry\tGene Ontology (GO)\ng1\tcap [{A}]; part [{B}]\ng2\tcap [{A}]\n",
        f"SeqName\tHit\tGO IDs\ng1\ta b\tF:{A}; P:{B}\ng2\tc d\tF:{A}\ng3\te\tno GO terms\n",
        f"gene\tprocess\tfunction\ng1\t{A}\t{B}\ng2\t{A}\t-\n",
        f"Gen\tBegriff\ng1\t{A}\ng1\t{B}\ng2\t{A}\n",
    ],
)
def test_layouts_of_one_table(write, text):
    found = read(write("a.txt", text))
    assert (found.kind, pairs(found)) == ("annotations", EXPECTED)


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_workbooks_and_parquet(tmp_path, suffix):
    table = pd.DataFrame(sorted(EXPECTED), columns=["gene", "term"])
    path = tmp_path / f"a.{suffix}"
    (table.to_excel if suffix == "xlsx" else table.to_parquet)(path, index=False)
    assert pairs(read(path)) == EXPECTED


def test_not_and_evidence_codes_count_in_a_plain_table(write):
    text = tabs(
        "gene | qualifier | term | evidence | with",
        f"g1 | NOT|enables | {A} | IDA | ",
        f"not | enables | {A} | IEA | {B}",
    )
    assert rows(read(write("a", text)).links, "start", "end", "type", "codes") == {
        ("g1", A, "NOT_ANNOTATED_WITH", "IDA"),
        ("not", A, "ANNOTATED_WITH", "IEA"),
    }


def test_a_broken_id_is_skipped_with_its_row(write):
    found = read(write("a", f"g1\t{A}\ng3\tGO:00002\ng1\t{B}\ng2\t{A}\n"))
    assert (pairs(found), found.notes[-1]) == (EXPECTED, "Skipped 1 malformed row (line 2).")


def test_anything_but_ontology_ids_makes_sets(write):
    text = tabs(
        "gene | pathway",
        "ADE5,7 | Valine, leucine and isoleucine; =SUM(A1)",
        "PIP1;2 | ko00010,ko00020",
        "g1 | PMID:12345678",
    )
    found = read(write("a", text))
    assert found.kind == "sets"
    assert pairs(found) == {
        *(("ADE5,7", "Valine, leucine and isoleucine"), ("ADE5,7", "=SUM(A1)")),
        *(("PIP1;2", "ko00010"), ("PIP1;2", "ko00020"), ("g1", "PMID:12345678")),
    }


@pytest.mark.parametrize(
    ("form", "kind"),
    [
        *(("terms", "sets"), ("edges", "network"), ("substrates", "substrates")),
        *(("aliases", "names"), ("descriptions", "names")),
    ],
)
def test_two_columns_without_a_header_need_a_format(write, form, kind):
    path = write("a", tabs("AAA | xyz", "BBB | xyz", "CCC | uvw"))
    with pytest.raises(InputError, match=f"(?s)could be several things.*--format {form}"):
        read(path)
    found = read(path, format=form)
    assert (found.kind, {"AAA", "BBB", "CCC"} <= set(found.genes["id"])) == (kind, True)


def test_a_set_typed_in_several_ways_is_one_set(write):
    text = "gene,set\ng1,Cell cycle\ng2,cell\xa0cycle\ng3,cell  cycle.\ng4,a\ng5,A\n"
    assert set(read(write("a.csv", text)).nodes["id"]) == {"Cell cycle", "a", "A"}


def test_nan_is_a_gene_and_other_words_for_missing_are_not(write):
    text = f"gene,go\nnan,{A}\nNAN,{A}\ng1,---NA---\ng2,null\ng3,#N/A\n"
    found = read(write("a.csv", text))
    assert (pairs(found), len(found.notes)) == ({("nan", A), ("NAN", A)}, 2)


def test_terms_without_genes_are_no_network(write):
    with pytest.raises(InputError, match="no genes"):
        read(write("a.csv", f"{A},{B}\n{B},{A}\n"))


def from_frame(columns, **options):
    return knowledge_from_frame(pd.DataFrame(columns), "the query", LoadOptions(**options))


def test_a_frame_of_ontology_ids_makes_annotations():
    found = from_frame({"gene": ["g1", "g2"], "evidence": [[A, B], [A]]}, taxon="yeast")
    assert (found.kind, found.taxon, pairs(found)) == ("annotations", "559292", EXPECTED)


def test_a_frame_is_taken_as_it_is():
    found = from_frame({"gene": [7157, None, 1], "evidence": ["a; b", "c", 5], "name": "=N"})
    assert (found.kind, pairs(found)) == ("sets", {("7157", "a; b"), ("1", "5")})
    assert set(found.nodes["name"]) == {"=N"}
    assert "Skipped 1 row" in found.notes[1]


@pytest.mark.parametrize(("form", "kind"), [("edges", "network"), ("substrates", "substrates")])
def test_a_frame_of_partners_or_substrates(form, kind):
    found = from_frame({"gene": ["a"], "evidence": ["b"]}, format=form)
    assert (found.kind, pairs(found)) == (kind, {("a", "b")})


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"g.symbol": ["a"], "evidence": ["b"]}, "AS gene"),
        ({}, "AS gene"),
        ({"gene": [], "evidence": []}, "no row"),
        ({"gene": [{"symbol": "a"}], "evidence": ["b"]}, "Return a property"),
    ],
)
def test_unusable_frames(columns, message):
    with pytest.raises(InputError, match=message):
        from_frame(columns)
