"""Analyses that store nothing give what stored ones give."""

import numpy as np
import pandas as pd
import pytest

import annograph as ag
from tests import toy


def assert_same_results(found, stored):
    for method, table in stored.results.items():
        assert len(found.results[method]) == len(table)
        if len(table):
            own, table = (
                t.sort_values(["contrast", "direction"], kind="stable", ignore_index=True)
                for t in (found.results[method], table)
            )
            pd.testing.assert_frame_equal(own, table, check_dtype=False)
    pd.testing.assert_frame_equal(found.contrasts, stored.contrasts)
    pd.testing.assert_frame_equal(found.mapping, stored.mapping)
    assert sorted(map(str, found.runs.to_numpy().tolist())) == sorted(
        map(str, stored.runs.to_numpy().tolist())
    )


def counts():
    means = np.exp(5 + np.outer(toy.scores() > 5, [0, 0, 0, 0, 2, 2, 2, 2]))
    samples = pd.DataFrame({"sample": list("abcdefgh"), "group": ["ctl"] * 4 + ["drug"] * 4})
    table = pd.DataFrame(
        np.random.default_rng(0).poisson(means), toy.scores().index, list("abcdefgh")
    )
    return table, {"samples": samples, "control": "ctl"}


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (pd.concat([toy.contrasts(2), toy.contrasts(2).head(3) * 2]), {"collapse": "mean"}),
        ([*toy.PLANTED, "unknown"], {"background": "genome"}),
        counts(),
    ],
    ids=["duplicates", "list", "samples"],
)
def test_a_table_in_memory_gives_the_results_of_a_stored_one(annotated, tmp_path, table, options):
    before = toy.picture(annotated)
    found = annotated.analyse(table, name="e", **options)
    assert toy.picture(annotated) == before
    assert len(found.giga)
    annotated.run(table, name="e", out=tmp_path / "r.html", **options)
    assert_same_results(found, annotated.findings("e"))
    match = next(iter(annotated.analyse(table, name="e", **options).similar.values())).iloc[0]
    assert (match["experiment"], match["correlation"]) == ("e", pytest.approx(1))


def test_a_read_only_graph_analyses_and_compares_but_refuses_to_write(annotated, connection, write):
    annotated.add(toy.contrasts(3), name="e")
    before = toy.picture(annotated)
    with ag.connect(**connection, read_only=True) as graph:
        modules, compared = graph.giga(), graph.compare(of="modules")
        stored = graph.report(out=write("a.html", ""), analyse=True).read_text()
        unstored = graph.run(toy.contrasts(3), name="e", out=write("b.html", "")).read_text()
        for change in (
            lambda: graph.add(toy.scores(), name="new"),
            lambda: graph.load(write("sets.gmt", "a\t\tTOY1\tTOY2")),
            lambda: graph.describe("e", meta={"a": "b"}),
            lambda: graph.remove("experiment", "e"),
            lambda: graph.query("CREATE (:X)", write=True),
            graph.refresh,
        ):
            with pytest.raises(ag.InputError, match="opened as read-only"):
                change()
    assert toy.picture(annotated) == before
    for page in (stored, unstored):
        assert page.count("data-heatmap=") == 3
        assert "Not run" not in page
    pd.testing.assert_frame_equal(modules, annotated.giga())
    pd.testing.assert_frame_equal(compared, annotated.compare(of="modules"))


def test_a_report_runs_only_what_is_missing(annotated, tmp_path):
    annotated.add(toy.contrasts(2), name="e")
    annotated.giga("e/c0", max_size=5)
    annotated.report(out=tmp_path / "r.html", analyse=True)
    runs = annotated.runs().query("current")
    assert runs.groupby("method")["contrast"].nunique().to_dict() == dict.fromkeys(
        ["activity", "giga", "iga", "ksd"], 2
    )
    assert annotated.findings("e/c0").giga["size"].max() == 5


def test_one_sets_scores_are_those_of_activity_and_names_are_found(annotated, write):
    annotated.load(write("names.gene_info", toy.gene_info()))
    annotated.add(toy.contrasts(3), name="e", meta={"tissue": "Liver"})
    scores = annotated.active_in(toy.process(1))
    expected = annotated.activity().set_index(["id", "contrast"])["score"][toy.process(1)]
    assert scores["contrast"][0] == "c1"
    np.testing.assert_allclose(scores["score"], expected[scores["contrast"]], rtol=1e-5)
    for text, first in {
        "old7": ("gene", "TOY7", "OLD7", True),
        "00012 TERM": ("term", "term 1000012", "", False),
        "ensg00000000007.14": ("gene", "TOY7", "ENSG00000000007", True),
        "tyo177": ("gene", "TOY177", "", False),
        "livers": ("metadata", "Liver", "", False),
        "liver": ("metadata", "Liver", "", True),
        "e/c2": ("contrast", "c2", "e/c2", True),
    }.items():
        assert tuple(annotated.search(text).loc[0, ["kind", "name", "matched", "exact"]]) == first
    assert annotated.search(" ").empty
