"""A store of format 1 can be read, analysed and emptied. These expectations never change."""

import pytest

import annograph as ag
from tests import toy
from tests.formats.frozen import frozen_path, write_store

FIRST_SIX = [f"TOY{n}" for n in range(6)]


@pytest.fixture(params=["", "Ag"])
def old(connection, request):
    write_store(connection, frozen_path(1), request.param)
    with ag.connect(**connection) as graph:
        yield graph


def test_everything_stored_can_be_read(old, tmp_path):
    assert old.sources()["name"].tolist() == ["annotations", "enzymes", "pairs", "sets", "toy"]
    assert old.contrasts(where={"lab": "ours"})["measured"].tolist() == [29]
    assert old.mapping("results")["status"].tolist() == ["unmapped"] + ["mapped"] * 29
    assert len(old.evidence("all")) == 68
    row = old.gene("TOY1").query("contrast == 'results'").iloc[0]
    assert (row["value"], row["effect"], row["rank"]) == (13.5, 3.375, 1)
    found = old.findings("results")
    assert found.giga["genes"][0] == FIRST_SIX[1:]
    assert found.iga["id"][0] == toy.process(0)
    assert len(found.ksd) == 16
    assert "TOY5" in old.report(out=tmp_path / "report.html").read_text()


def test_the_original_rows_are_mapped_and_analysed_again(old, write):
    old.load(write("names.gene_info", toy.gene_info(range(30))))
    modules = old.giga(direction="up").groupby("experiment").first()
    assert modules.loc["results", "genes"] == FIRST_SIX
    assert modules.loc["samples", "p_labels"] < 0.05


def test_everything_stored_can_be_removed(old):
    for source in old.sources()["name"]:
        old.remove("source", source)
    for experiment in old.experiments()["name"]:
        old.remove("experiment", experiment)
    assert toy.picture(old) == []
