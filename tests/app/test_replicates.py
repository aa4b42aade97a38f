"""Replicates decide, from a sample matrix to the report."""

import re

import numpy as np
import pandas as pd
import pytest

import annograph as ag
from tests import toy


def add_samples(graph, name, shift, groups="aaabbb"):
    """Each process moves as one between samples, and the first goes up by `shift`."""
    random = np.random.default_rng(1)
    values = 8 + random.normal(size=(20, 6)).repeat(10, axis=0) + random.normal(0, 0.3, (200, 6))
    values[:10, 3:] += shift
    matrix = pd.DataFrame(values, toy.scores().index, [f"s{n}" for n in range(6)])
    sheet = pd.DataFrame({"sample": matrix.columns, "group": list(groups)})
    graph.add(matrix, name=name, samples=sheet, group="group", control="a", scale="log")


def summary(graph, name, folder):
    page = graph.report(name, out=folder / "report.html").read_text()
    return re.search('<section id="summary">.*?</section>', page, re.DOTALL)[0]


@pytest.mark.parametrize(("method", "noun"), [("giga", "module"), ("iga", "set")])
def test_unsupported_findings_are_counted_and_not_stored(annotated, caplog, method, noun):
    add_samples(annotated, "real", 12)
    run = getattr(annotated, method)
    everything = run(evidence="go:bp", all_findings=True)
    held_back = everything["held_back"].sum()
    caplog.clear()
    shown = run(evidence="go:bp")
    assert f"Held back {held_back} {noun}s that the replicates do not support" in caplog.text
    assert held_back > 1
    supported = everything[~everything.pop("held_back")].reset_index(drop=True)
    pd.testing.assert_frame_equal(shown, supported)
    stored = getattr(annotated.findings(), method)
    assert set(toy.PLANTED) <= set(stored["genes"][0])
    assert (stored["p_labels"] <= 0.05).all()
    assert annotated.runs()["held_back"].sum() == held_back


def test_a_resumed_batch_still_counts_and_shows_what_was_held_back(annotated, caplog):
    add_samples(annotated, "real", 12)
    add_samples(annotated, "none", 0)
    annotated.giga()
    first = re.findall("Held back.*", caplog.text)
    assert set(annotated.giga()["experiment"]) == {"real"}
    assert re.findall("Held back.*", caplog.text) == first * 2 != []
    assert set(annotated.giga(all_findings=True)["experiment"]) == {"real", "none"}


def test_identical_conditions_give_a_report_of_nothing(annotated, command, tmp_path):
    add_samples(annotated, "none", 0)
    done = command("giga", "none")
    assert (done.stdout.count("\n"), "which leaves no finding" in done.stderr) == (1, True)
    annotated.iga()
    said = summary(annotated, "none", tmp_path)
    assert "none that the replicates support" in said
    assert "Held back" in said
    assert "<li>" not in said


@pytest.mark.parametrize("padj", [0.01, 0.9])
def test_the_report_of_a_table_says_that_it_describes_the_ranking(annotated, tmp_path, padj):
    table = pd.DataFrame({"log2FoldChange": toy.scores(), "stat": toy.scores(), "padj": 0.9})
    table.loc["TOY0", "padj"] = padj
    annotated.add(table, name="table")
    annotated.giga()
    said = summary(annotated, "table", tmp_path)
    assert re.search("describes? the ranking", said)
    assert (0 < said.find("none is significant") < said.find("may be chance")) == (padj > 0.05)
    assert ("went up" in said) == (padj < 0.05)


def test_too_few_replicates_are_named(annotated, connection, caplog, tmp_path):
    caplog.set_level("INFO", "annograph")
    add_samples(annotated, "few", 12, "aabbbb")
    caplog.clear()
    with ag.connect(**connection, read_only=True) as graph:
        graph.report(out=tmp_path / "report.html", analyse=True)
    assert "needs 3 replicates in each group" in caplog.text
    caplog.clear()
    assert annotated.giga()["p_labels"].isna().all()
    assert "needs 3 replicates in each group" in caplog.text
    add_samples(annotated, "more", 12)
    caplog.clear()
    annotated.giga()
    assert "had this run already" in caplog.text
    assert "needs 3 replicates in each group" in caplog.text


def test_skipped_sets_are_counted(annotated, caplog):
    annotated.add(toy.scores(), name="table")
    assert toy.process(90) not in set(annotated.iga(evidence="go:bp", max_size=15)["id"])
    assert "Skipped 1 set with more than 15 measured genes (term 1000090)" in caplog.text
    assert set(annotated.runs()["skipped_sets"]) == {1}
