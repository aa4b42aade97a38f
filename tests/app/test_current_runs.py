"""Which runs are current in a store that several people use, and who reads them."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

import annograph as ag
from annograph.api import reports
from tests import toy


def gmt(**sets):
    return "".join(f"{name}\t\t" + "\t".join(genes) + "\n" for name, genes in sets.items())


OTHERS = [f"TOY{n}" for n in range(10, toy.GENES)]


@pytest.fixture
def shared(annotated, write):
    annotated.load(write("paths.gmt", gmt(planted=toy.PLANTED, rest=OTHERS)))
    annotated.add(pd.DataFrame({"a": toy.scores(0), "b": toy.scores(1)}), name="e")
    return annotated


def flags(graph, selector="e/a"):
    runs = graph.runs(selector).query("direction == 'up'")
    return [tuple(run) for run in runs[["evidence", "classic", "latest", "current"]].to_numpy()]


def test_a_run_on_other_evidence_or_a_classic_one_hides_nothing(shared, tmp_path):
    shared.giga("e/a")
    shared.giga("e/a", evidence="paths")
    shared.giga("e/a", classic=True)
    assert flags(shared) == [
        ("go,substrates", False, False, True),
        ("paths", False, False, True),
        ("go,substrates", True, True, True),
    ]
    titles = ["go,substrates", "paths", "go,substrates (classic)"]
    modules = shared.query("gene_modules", gene="TOY0").query("direction == 'up'")
    assert modules["evidence"].tolist() == ["go,substrates", "paths", "go,substrates"]
    assert set(shared.gene("TOY0").query("contrast == 'a'")["module_evidence"].iloc[0]) == set(
        titles
    )
    page = shared.report("e/a", out=tmp_path / "r.html", figures=tmp_path / "f").read_text()
    # No substrates are loaded, so the report does not name them.
    assert re.findall("Evidence: (.*)", page)[:3] == ["go", "paths", "go (classic)"]
    assert len(list(tmp_path.glob("f/*overview.svg"))) == 3
    lines = shared.export("e/a", out=tmp_path / "m.gmt").read_text().splitlines()
    names = [line.split("\t")[0] for line in lines]
    assert names[:2] == ["e/a/up-1", "e/a/up-1/paths"]
    assert len(set(names)) == len(names)


def test_evidence_is_the_same_in_any_spelling_and_order(shared):
    shared.giga("e/a", evidence=["paths", "GO"])
    shared.giga("e/a", evidence="go, paths")
    assert flags(shared) == [("go,paths", False, True, True)]


def test_replacing_a_source_outdates_only_its_runs(shared, write, tmp_path, command):
    shared.giga("e/a")
    shared.giga("e/a", evidence="paths", max_size=30)
    old = shared.runs().query("evidence == 'paths' and direction == 'up'")["id"].item()
    shared.load(write("paths.gmt", gmt(rest=OTHERS)), replace=True)
    assert flags(shared) == [("go,substrates", False, False, True), ("paths", False, True, False)]
    found = shared.findings("e/a")
    assert set(found.giga["run_evidence"]) == {"go,substrates"}
    assert "result on paths is outdated" in shared.report(out=tmp_path / "r.html").read_text()
    assert shared.compare(of="modules", evidence="paths").empty
    kept = shared.query("contrast_modules", experiment="e", contrast="a", run=old)
    assert kept["label"].tolist() == ["planted"]

    repeat = found.outdated["command"].item()
    assert repeat == "annograph giga e/a --evidence paths --max-size 30"
    command(*shlex.split(repeat)[1:])
    assert shared.findings("e/a").outdated.empty


def test_a_source_outdates_the_runs_whose_evidence_includes_it(shared, write, tmp_path):
    def current():
        return set(shared.runs().query("current")["evidence"])

    for evidence in ("go", "paths", "all"):
        shared.giga("e/a", evidence=evidence)
    shared.load(write("n.gene_info", toy.gene_info()), write("m.gaf", toy.gaf(taxon=10090)))
    assert current() == {"go", "paths", "all"}
    shared.load(write("n.sif", "TOY0\tpp\tTOY1\n"), taxon="human")
    assert current() == {"go", "paths"}
    shared.load(write("toy.obo", toy.obo(release="2031-01-01")), replace=True)
    assert current() == {"paths"}
    shared.remove("source", "paths")
    with pytest.raises(ag.InputError, match="outdated"):
        shared.export(out=tmp_path / "m.gmt")


def test_removing_a_run_promotes_the_one_before_it(shared):
    def remove_latest():
        shared.remove("run", shared.runs().query("latest")["id"].item())
        return shared.runs()[["latest", "current"]].to_numpy().tolist()

    for options in ({"seed": 1}, {"evidence": "paths"}, {"seed": 2}):
        shared.giga("e/a", direction="up", **options)
    assert remove_latest() == [[False, True], [True, True]]
    assert remove_latest() == [[True, True]]
    shared.add(pd.DataFrame({"a": toy.scores(5), "b": toy.scores(1)}), name="e", replace=True)
    shared.giga("e/a", direction="up")
    assert remove_latest() == [[False, False]]


def test_compare_uses_one_evidence_and_moves_no_flag(shared, command):
    shared.giga("e/a", direction="up", evidence="paths")
    shared.giga("e/b", max_size=5)
    before = shared.runs().query("latest or current")
    table = shared.compare(of="modules")
    assert (table["label"][0], sorted(table["genes"][0])) == ("term 1000000", toy.PLANTED)
    assert (table.loc[0, ["a", "b"]] > 0).all()
    times = shared.runs()["created_at"].tolist()
    pd.testing.assert_frame_equal(shared.compare(of="modules"), table)
    assert shared.runs()["created_at"].tolist() == times
    assert (
        command("compare", "--of", "modules", "--evidence", "paths")
        .stdout.splitlines()[1]
        .startswith("planted\t")
    )
    assert shared.runs().query("latest or current")["id"].tolist() == before["id"].tolist()


def test_a_classic_run_on_shuffled_values_is_no_finding_of_compare(annotated):
    noise = np.random.default_rng(3).permutation(toy.scores().to_numpy())
    annotated.add(pd.DataFrame({"real": toy.scores(), "shuffled": noise}), name="e")
    assert "shuffled" in set(annotated.giga(classic=True)["contrast"])
    table = annotated.compare(of="modules")
    assert table["label"].tolist() == ["term 1000000"]


def test_a_network_hubs_rank_is_not_its_genes(shared, write):
    shared.load(write("net.sif", "".join(f"TOY0\tpp\tTOY{n}\n" for n in range(1, 12))))
    table = shared.ksd("e/a", evidence="net", direction="up")
    shared.iga("e/a", evidence="net", direction="up")
    assert "TOY0 and its partners" in set(table["name"])
    own = table.query("kind == 'gene' and name == 'TOY0'")
    scores = shared.query("gene_scores", gene="TOY0")
    assert scores[["method", "rank"]].to_numpy().tolist() == [["ksd", own["rank"].item()]]


def test_results_are_read_again_if_their_run_is_repeated_meanwhile(shared, connection, monkeypatch):
    shared.giga("e/a")
    read, pending = reports.read_named_results, [{"max_size": 5}]

    def read_and_overtake(*arguments):
        table = read(*arguments)
        if pending:
            with ag.connect(**connection) as other:
                other.giga("e/a", **pending.pop())
        return table

    monkeypatch.setattr(reports, "read_named_results", read_and_overtake)
    assert shared.findings("e/a").giga["size"].max() == 5
