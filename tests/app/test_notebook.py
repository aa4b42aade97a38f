"""What a user of a notebook sees and can do."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

import annograph as ag
from tests import toy

CELLS = {
    "start": "import annograph as ag\ngraph = ag.connect()",
    "analysis": "table = graph.giga('e', max_evidence=15)",
    "mistake": "graph.giga('e', permutations=5)",
    "nothing": "table = graph.similar('e/c0', 'e/c0')",
    "completion": "print(*get_ipython().Completer.attr_matches('ag.plot.'))",
}


def test_a_real_kernel_shows_bars_notices_and_short_errors(
    annotated, environment, tmp_path, monkeypatch
):
    annotated.add(toy.contrasts(2), name="e")
    for name, value in (environment | {"IPYTHONDIR": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS.values())])
    client, displayed = NotebookClient(notebook, allow_errors=True, timeout=120), []
    process_message = client.process_message

    def record(message, *rest):
        displayed.append(message["content"].get("data", {}).get("text/html", ""))
        return process_message(message, *rest)

    client.process_message = record
    client.execute()
    shown = dict(zip(CELLS, (cell.outputs for cell in notebook.cells), strict=True))
    text = {name: "".join(part.get("text", "") for part in shown[name]) for name in shown}
    assert any(html.startswith("Running giga <progress") for html in displayed)
    assert "Raise `max_evidence`" in text["analysis"]
    assert "No other contrast" in text["nothing"]
    (error,) = shown["mistake"][-1:]
    assert "Use permutations=19 or more" in error.evalue
    assert "\n".join(error.traceback).count("\n") < 20
    offered = [name.rpartition(".")[2] for name in text["completion"].split()]
    assert [name for name in offered if not name.startswith("__")] == ag.plot.__all__


def test_a_traceback_holds_none_of_the_inner_frames(annotated):
    with pytest.raises(ag.InputError, match="`max_size` cannot be 1") as raised:
        annotated.giga(max_size=1)
    assert len(raised.traceback) == 2


@pytest.fixture
def counts():
    values = np.random.default_rng(0).poisson(2000, (toy.GENES, 6))
    values[:10, 3:] *= 4
    names = [f"{group}_{n}" for group in ("mock", "drug") for n in (1, 2, 3)]
    return pd.DataFrame(values, index=toy.scores().index, columns=names)


def top_genes(graph):
    (contrast,) = graph.contrasts("e")["contrast"]
    return sorted(graph.query("top_genes", experiment="e", contrast=contrast, limit=10)["symbol"])


def test_merge_takes_a_dict(annotated, counts):
    sheet = pd.DataFrame({"sample": counts.columns, "group": ["mock"] * 3 + ["drug", "drug", "rx"]})
    annotated.add(
        counts, name="e", samples=sheet, group="group", control="mock", merge={"rx": "drug"}
    )
    assert top_genes(annotated) == toy.PLANTED


def test_a_drafted_sheet_can_be_given_back(annotated, counts, tmp_path):
    sheet = tmp_path / "sheet.csv"
    assert annotated.add(counts, draft_samples=sheet).status == "drafted"
    assert annotated.experiments().empty
    with pytest.raises(ag.InputError, match="exists already"):
        annotated.add(counts.iloc[:, :2], draft_samples=sheet)
    annotated.add(counts, name="e", samples=sheet, control="mock")
    assert top_genes(annotated) == toy.PLANTED


def test_a_layer_is_read_in_place_of_x(annotated, counts):
    anndata = pytest.importorskip("anndata")
    samples, genes = (pd.Index(names, dtype=object) for names in (counts.columns, counts.index))
    obs = pd.DataFrame({"group": pd.Categorical(["mock"] * 3 + ["drug"] * 3)}, index=samples)
    values = counts.to_numpy().T
    data = anndata.AnnData(values[:, ::-1], obs, pd.DataFrame(index=genes), layers={"raw": values})
    annotated.add(data, name="e", layer="raw", group="group", control="mock")
    assert top_genes(annotated) == toy.PLANTED
    with pytest.raises(ag.InputError, match="Did you mean raw"):
        annotated.add(data, name="f", layer="rawr", group="group", control="mock")


@pytest.mark.parametrize(
    ("cypher", "hinted"),
    [
        ("MATCH (c:Contrast) WHERE c.disease = 'RA' RETURN c.name", True),
        ("MATCH (e:Experiment {disease: 'RA'}) RETURN count(e)", True),
        ("MATCH (c:Contrast) RETURN c.name, c.disease", True),
        ("MATCH (c:Contrast) WHERE c.meta_disease = 'RA' RETURN c.name", True),
        ("MATCH (e:Experiment) WHERE e.meta_disease = 'RA' RETURN e.name", False),
        ("MATCH (e:Experiment) WHERE e.name = 'c.disease' RETURN e.name", False),
        ("MATCH (c:Contrast) WHERE c.tissue = 'lung' RETURN c.name", False),
    ],
)
def test_a_metadata_key_without_its_prefix_gets_a_hint(annotated, caplog, cypher, hinted):
    annotated.add(toy.scores(), name="e", meta={"disease": "RA"})
    annotated.query(cypher)
    assert ("meta_disease" in caplog.text) == hinted


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda g, m: g.giga(where="tissue=lung"), "`where` cannot be a str. Give a dict"),
        (lambda g, m: g.giga(m), "Use graph.add"),
        (lambda g, m: g.giga("data/deseq2.csv"), "names a file. Store it first"),
        (lambda g, m: g.add(m, name="x", samples={}), "Give a path or a DataFrame"),
        (lambda g, m: g.add(m, name="x", background=20_000), "Give a path or a list"),
        (lambda g, m: g.add(m, draft_samples=True), "`draft_samples` cannot be a bool"),
        (lambda g, m: g.run(m, name="x", max_size=20), "no parameter named 'max_size'"),
        (
            lambda g, m: g.add(
                m.iloc[:, :2].set_axis(["logFC", "padj"], axis=1), name="x", group="a"
            ),
            "table of results, with logFC, padj. Leave out `group`",
        ),
        (lambda g, m: ag.plot.module(g.giga(), direction="both"), "`direction` cannot be 'both'"),
        (lambda g, m: ag.plot.module(g.giga(), contrast=3), "no contrast named '3'"),
        (lambda g, m: ag.plot.themes(g.iga(), top="many"), "`top` cannot be 'many'"),
        (lambda g, m: ag.plot.overview(g.findings()), "not a Findings"),
        (lambda g, m: ag.plot.heatmap(g.giga()), "the table that compare gives"),
    ],
)
def test_a_value_of_the_wrong_kind_is_named(annotated, counts, mistake, cause):
    annotated.add(toy.scores(), name="e")
    with pytest.raises(ag.InputError, match=cause):
        mistake(annotated, counts)
