"""Experiments that are written through the journal, and those that new names leave alone."""

from unittest.mock import Mock

import pandas as pd
import pytest

import annograph as ag
from annograph.api.experiments import add
from annograph.core.options import AddOptions
from annograph.loader.experiments import remapping
from annograph.store.client.database import Database
from tests import toy
from tests.app.test_adding import stored
from tests.servers import driver_of

COUNT = (
    "MATCH (n:Contrast|Original|Run|Module|AnnographJournal|AnnographStaged) RETURN count(n) AS n"
)


@pytest.fixture
def journalled(annotated, connection, monkeypatch):
    monkeypatch.setattr(Database, "memory", 0)
    with ag.connect(**connection) as graph:
        yield graph


def test_add_replace_remap_and_remove(journalled, write):
    graph, before = journalled, journalled.query(COUNT)["n"][0]
    graph.add(toy.contrasts(30), name="e")
    graph.giga("e/c0", "e/c29")
    new = -toy.contrasts(27).rename({"TOY0": toy.ensembl(0)})
    graph.add(new, name="e", replace=True)
    assert graph.contrasts()["contrast"].tolist() == list(new)
    assert "TOY0" not in stored(graph, contrast="c26")
    graph.load(write("n.gene_info", toy.gene_info()))
    assert stored(graph, contrast="c26") == (-toy.contrasts(27)["c26"]).to_dict()
    graph.remove("experiment", "e")
    graph.remove("source", "n")
    assert graph.query(COUNT)["n"][0] == before


def test_a_bad_last_file_leaves_nothing(journalled, write):
    files = [write(f"{n}.csv", toy.scores(n).to_csv()) for n in range(2)]
    before = toy.picture(journalled)
    with pytest.raises(ag.InputError, match="known gene"):
        add(journalled._store, [*files, write("bad.csv", "gene,t\nA,1\nB,-2\nC,3\n")], AddOptions())
    assert toy.picture(journalled) == before
    # The slots that the failed write gave out are given again.
    journalled.add(files[1])
    assert stored(journalled) == pytest.approx(toy.scores(1).to_dict())


def test_other_clients_never_see_a_part_of_a_new_experiment(journalled, connection, monkeypatch):
    seen = []
    count = "RETURN COUNT { (:Experiment|Contrast|Original) }, COUNT { (:AnnographStaged) }"
    with driver_of(connection) as driver:
        before = driver.execute_query(count).records[0][0]

        def look_and_fail(*_):
            seen.append(tuple(driver.execute_query(count).records[0]))
            if len(seen) == 2:
                raise KeyboardInterrupt

        monkeypatch.setattr("annograph.queries.experiment_writes.outdate_values", look_and_fail)
        with pytest.raises(KeyboardInterrupt):
            journalled.add(toy.contrasts(30), name="e")
        assert seen == [(before, 1 + 2 * 25), (before, 1 + 2 * 30)]
        journalled.add(toy.scores(), name="next")
        assert tuple(driver.execute_query(count).records[0]) == (before + 4, 0)


def test_an_interruption_after_the_commit_is_explained(journalled, monkeypatch, caplog):
    journalled.add(toy.scores(), name="e")
    with monkeypatch.context() as patch:
        patch.setattr(
            "annograph.store.client.database.run_next", Mock(side_effect=KeyboardInterrupt)
        )
        with pytest.raises(KeyboardInterrupt):
            journalled.remove("experiment", "e")
    assert "committed already" in caplog.text
    assert journalled.experiments().empty


def test_new_names_remap_only_the_experiments_that_use_them(annotated, write, monkeypatch):
    annotated.add(toy.scores(), name="plain")
    annotated.add(toy.scores().rename({"TOY0": "NEW0"}), name="new")
    annotated.add(toy.PLANTED, name="list", background="genome")
    touched, read_mapping = [], remapping.read_mapping

    def record(tx, name):
        touched.append(name)
        return read_mapping(tx, name)

    monkeypatch.setattr(remapping, "read_mapping", record)
    annotated.load(write("sets.gmt", "s\t\tTOY1\tTOY2\tUNKNOWN\n"))
    assert touched == []
    annotated.load(write("aliases.tsv", "gene\talias\nTOY0\tNEW0\n"))
    assert touched == ["new"]
    assert stored(annotated, contrast="new") == stored(annotated, contrast="plain")


def test_a_row_that_its_vector_holds_is_stored_once(annotated):
    annotated.add(pd.concat([toy.scores(), pd.Series({"UNKNOWN": 1.0, "P10001": 2.0})]), name="e")
    query = "MATCH (:Contrast)-[:READ_AS]->(original) RETURN original.values AS packed"
    # The header of the array, the unmapped row, and the two rows of TOY1.
    assert len(annotated.query(query)["packed"][0]) == 128 + 3 * 8
