"""Values and evidence that are edited in Cypher."""

import pandas as pd
import pytest

import annograph as ag
from tests import toy
from tests.app.test_adding import results, stored
from tests.servers import driver_of

A = "MATCH (c:Contrast {name: 'a'}) "
NEGATED = "[value IN c.values | -value]"
SET_TOY3 = """MATCH (c:Contrast), (g:Gene {symbol: 'TOY3'})
    SET c.values = c.values[..g.slot] + [-50.0] + c.values[g.slot + 1..]"""
CUT_TOY3 = "MATCH (:Gene {symbol: 'TOY3'})-[link:ANNOTATED_WITH]->() DELETE link"


@pytest.fixture
def analysed(annotated):
    annotated.add(pd.DataFrame({"a": toy.scores(0), "b": toy.scores(1)}), name="e")
    annotated.giga()
    return annotated


def current(graph):
    return set(graph.runs().query("current")["contrast"])


@pytest.mark.parametrize(
    "edit",
    [
        f"SET c.values = {NEGATED}",
        f"SET c += {{values: {NEGATED}}}",
        f"SET c[$key] = {NEGATED}",
        f"FOREACH (_ IN [1] | SET c.values = {NEGATED})",
        f"MERGE (:Contrast {{name: 'a'}})<-[:HAS_CONTRAST]-(e) ON MATCH SET c.values = {NEGATED}",
        f"CALL (c) {{ SET c.values = {NEGATED} }} IN TRANSACTIONS",
    ],
)
def test_edited_values_outdate_only_that_contrasts_runs(analysed, edit):
    analysed.query(A + edit, key="values", write=True)
    assert current(analysed) == {"b"}
    assert set(analysed.runs("e/a")["outdated"]) == {"values"}
    row = analysed.compare().iloc[0]
    assert row["a"] < 0 < row["b"]


def test_a_write_that_changes_neither_values_nor_evidence_outdates_nothing(analysed):
    analysed.query(A + "SET c.values = c.values, c.meta_note = 'seen'", write=True)
    analysed.query("MATCH (g:Gene) CREATE (g)-[:MEMBER_OF]->(:Freezer)", write=True)
    assert current(analysed) == {"a", "b"}


def test_edited_evidence_outdates_its_runs(analysed):
    analysed.query(CUT_TOY3, write=True)
    assert set(analysed.runs()["outdated"]) == {"sources"}
    assert analysed.query("gene_modules", gene="TOY0").empty
    assert "TOY3" not in analysed.compare()["genes"][0]


@pytest.mark.parametrize("edit", ["REMOVE c.values", "SET c.values = ['x']", "SET c.effects = [1]"])
def test_an_edit_that_leaves_no_usable_values_is_refused(analysed, edit):
    before = toy.picture(analysed)
    with pytest.raises(ag.InputError, match="e/a without usable values"):
        analysed.query(A + edit, write=True)
    assert toy.picture(analysed) == before


def test_the_whole_graph_can_be_deleted(analysed):
    analysed.query("MATCH (n) DETACH DELETE n", write=True)
    assert analysed.runs().empty


def test_refresh_notices_edits_from_another_client(analysed, connection, command):
    with driver_of(connection) as driver:
        driver.execute_query(A + f"SET c.values = {NEGATED}")
        assert analysed.refresh().to_numpy().tolist() == [["contrast", "e/a"]]
        assert current(analysed) == {"b"}
        driver.execute_query(CUT_TOY3)
    (gaf,) = analysed.sources().query("kind == 'annotations'")["name"]
    assert command("refresh").stdout == f"kind\tname\nsource\t{gaf}\n"
    assert current(analysed) == set()
    assert analysed.refresh().empty


@pytest.mark.parametrize("noticed", [True, False])
def test_an_edit_outlasts_new_names(annotated, connection, write, noticed):
    annotated.add(toy.scores().rename({"TOY0": toy.ensembl(0)}), name="e")
    if noticed:
        annotated.query(SET_TOY3, write=True)
    else:
        with driver_of(connection) as driver:
            driver.execute_query(SET_TOY3)
    annotated.load(write("n.gene_info", toy.gene_info()))
    assert stored(annotated) == toy.scores().to_dict() | {"TOY3": -50}


@pytest.mark.parametrize("second_row", [{}, {"P10003": 0.5}])
def test_a_deleted_gene_has_its_values_again_once_a_load_restores_it(annotated, write, second_row):
    annotated.add(pd.concat([toy.scores(), pd.Series(second_row, dtype=float)]), name="e")
    annotated.query("MATCH (g:Gene {symbol: 'TOY3'}) DETACH DELETE g", write=True)
    annotated.load(write("aliases.tsv", "gene\talias\nTOY9\tOTHER\n"))
    assert stored(annotated) == toy.scores().to_dict()
    assert annotated.contrasts()["measured"].tolist() == [toy.GENES]


def test_adding_the_file_again_undoes_an_edit_only_with_replace(annotated):
    annotated.add(toy.scores(), name="e")
    annotated.query(SET_TOY3, write=True)
    annotated.add(toy.scores(), name="e")
    assert stored(annotated)["TOY3"] == -50
    annotated.add(toy.scores(), name="e", replace=True)
    assert stored(annotated) == toy.scores().to_dict()


@pytest.mark.parametrize("collapse", ["strongest", "mean", "median"])
def test_without_edits_mapping_again_equals_adding_anew(annotated, write, collapse):
    table = results(
        ("TOY1", 1, 1, 0.1, 0.2),
        ("P10001", None, 3, 0.1, None),
        ("toy1", 4, None, None, None),
        (toy.ensembl(1), -3, -6, 0.01, 0.02),
        ("TOY2", 2, None, None, None),
        ("OLD2", 1, 2, 0.1, 0.3),
        (toy.ensembl(3), 1, 2, 0.1, 0.3),
    )

    def check(name):
        annotated.add(table, name=name, collapse=collapse)
        for vector in ("values", "effects", "padj"):
            assert stored(annotated, vector, "first") == stored(annotated, vector, name)

    annotated.add(table, name="first", collapse=collapse)
    annotated.load(write("n.gene_info", toy.gene_info()))
    check("with names")
    annotated.remove("source", "n")
    check("without")
