"""Regulators, pathways and signatures, from the providers to the report."""

import gzip
import json
import re
from base64 import b64decode
from itertools import chain

import pandas as pd
import pytest

from tests.mirror_files import genes

pytestmark = pytest.mark.usefixtures("mirror")


def induced(organism, group=2):
    own = genes(organism)
    values = [n % 7 - 3 + 9 * (gene.group == group) + n / 100 for n, gene in enumerate(own)]
    return pd.Series(values, [gene.symbol for gene in own])


def section(report, name):
    html = re.search(f'<section id="{name}".*?</section>', report.read_text(), re.DOTALL)[0]
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def best(graph, selector):
    scores = graph.findings(selector).results["activity"].sort_values("score")
    return scores.groupby("run_evidence")["name"].last().to_dict()


def test_run_scores_each_collection_on_its_own(graph, tmp_path):
    graph.fetch("human", sources="pathways,signatures")
    report = graph.run(induced("human"), name="e", organism="human", out=tmp_path / "e.html")
    assert best(graph, "e") == {
        "go": "process 2",
        "regulators": "HUM2",
        "human-hallmark": "HALLMARK_2",
        "human-progeny": "JAK-STAT",
        **{f"human-creeds-{kind.lower()}s": f"{kind} 2" for kind in ("Disease", "Drug", "Ligand")},
    }
    collections = ["regulators", "pathways", "signatures", "go"]
    assert re.findall(r'<section id="(\w+)"', report.read_text())[3:7] == collections
    texts = [section(report, name) for name in collections]
    assert [text.count("Evidence:") for text in texts] == [1, 2, 3, 1]
    assert "HUM27, HUM20, HUM26" in texts[0]
    assert "significan" not in "".join(texts)
    assert re.search(
        "Likely regulators Up HUM2.*it most resembles [A-Za-z]+ 2", section(report, "summary")
    )
    assert "linear model" in section(report, "methods")
    assert "ortholog" not in section(report, "methods")
    graph.run(induced("human"), name="one", evidence="human-progeny", out=report)
    assert best(graph, "one") == {"human-progeny": "JAK-STAT"}


def test_a_mouse_uses_human_regulators_and_its_own_enrichr_library(graph, tmp_path):
    graph.fetch("mouse", sources="names,enrichr:KEGG_2019_Mouse")
    report = graph.run(induced("mouse"), name="e", organism="mouse", out=tmp_path / "e.html")
    expected = {"go": "process 2", "regulators": "HUM2", "mouse-KEGG_2019_Mouse": "route 2"}
    assert best(graph, "e") == expected
    assert "through orthologs" in section(report, "methods")
    assert graph.query("MATCH (g:Gene) RETURN count(g)").iloc[0, 0] == 120


def test_yeast_gets_orthologs_from_the_alliance(graph):
    graph.fetch("yeast", sources="orthologs")
    pairs = graph.query("MATCH (a:Gene {symbol: 'YST7'})-[:ORTHOLOG_OF]-(b:Gene) RETURN b.symbol")
    assert pairs.iloc[:, 0].tolist() == ["HUM7"]


def test_run_goes_on_without_regulators_and_says_how_to_get_them(mirror, graph, tmp_path, caplog):
    options = {"organism": "human", "out": tmp_path / "e.html"}
    mirror.faults[mirror.path("CollecTRI")] = 503
    assert (
        "lacks the source regulators"
        in graph.run(induced("human"), name="a", **options).read_text()
    )
    assert list(best(graph, "a")) == ["go"]
    mirror.answers.clear()
    caplog.set_level("INFO")
    graph.run(induced("human"), name="b", **options)
    assert mirror.answers == []
    assert "To score regulators too: graph.fetch('human', sources='regulators')" in caplog.text


def test_a_report_scores_contrasts_that_were_never_analysed(graph, tmp_path):
    graph.fetch("human", sources="go,regulators")
    graph.add(pd.DataFrame({"a": induced("human"), "b": -induced("human", 4)}), name="e")
    graph.activity("e/a", evidence="regulators")
    page = graph.report("e", out=tmp_path / "e.html").read_text()
    packed = re.search('id="packed-about">(.*?)<', page)[1]
    heatmaps = json.loads(gzip.decompress(b64decode(packed)))["heatmaps"]
    for name, label in (("sets", "process 4"), ("regulators", "HUM4")):
        scores = dict(zip(heatmaps[name]["labels"], heatmaps[name]["scores"], strict=True))
        assert scores[label][1] < -10
        assert None not in chain(*scores.values())
