"""A whole method, added as CONTRIBUTING describes. The registry's entry is all that it needs."""

import base64
import gzip
import io
import re

import numpy as np
import pandas as pd
import pytest
from typer import Typer
from typer.testing import CliRunner

from annograph.analysis.registry import METHODS, AnalysisOptions, Method
from annograph.api.functions import analyse_scores
from annograph.api.runner import analyse
from annograph.cli.analyses import method_command
from annograph.core.monitor import ignore
from annograph.core.option_base import option
from annograph.core.options import BatchOptions, Selection
from annograph.core.order import changed_directions
from annograph.core.ranking import oriented
from annograph.core.results import SET_COLUMNS, Column
from tests import toy


class MeanOptions(AnalysisOptions):
    min_size: int = option("The fewest measured genes in a set.", default=5, ge=1)


class MeanValue:
    def __init__(self, evidence, options):
        self._matrix, self._options = evidence.matrix, options

    def __call__(self, ranking, advance=ignore):
        sizes = (~np.isnan(ranking.values) @ self._matrix).astype(int)
        nodes, rows = np.flatnonzero(sizes >= self._options.min_size), []
        for direction in changed_directions(ranking, self._options.direction):
            sums = np.nan_to_num(oriented(ranking.values, direction)) @ self._matrix
            means = sums[nodes] / sizes[nodes]
            rows += [(direction, nodes[i], sizes[nodes[i]], means[i]) for i in np.argsort(-means)]
        advance(1)
        return pd.DataFrame(rows, columns=["direction", "node", "size", "score"])


MEAN = Method(
    name="meanvalue",
    title="Mean value",
    summary="Rank sets by the mean value of their measured genes.",
    options=MeanOptions,
    analysis=MeanValue,
    shape="sets",
    columns=(
        *SET_COLUMNS,
        Column("size", int, "The number of its measured genes."),
        Column("score", float, "The mean of their values, in this direction."),
    ),
    stored_rows=lambda found: found.groupby("direction").head(3),
    empty_reason="No rows: no set has enough measured genes.",
)


@pytest.fixture
def measured(annotated, monkeypatch):
    monkeypatch.setitem(METHODS, MEAN.name, MEAN)
    annotated.add(toy.contrasts(21), name="e")
    return annotated


def run(graph, *selectors, **options):
    selection = Selection(selectors=selectors)
    return analyse(graph._store, MEAN, selection, MeanOptions(**options), BatchOptions())


def test_it_is_stored_and_reported(measured, tmp_path):
    best = run(measured, "e/c0", direction="up").iloc[0]
    mean = pytest.approx(toy.scores()[toy.PLANTED].mean())
    assert best[["id", "size", "score"]].tolist() == [toy.process(0), 10, mean]
    stored = measured.findings("e/c0").results["meanvalue"]
    assert (len(stored), stored["id"][0], stored["score"][0]) == (3, toy.process(0), mean)
    scores = measured.query("term_scores", term=toy.process(0))
    assert scores[["method", "rank", "score"]].to_numpy().tolist() == [["meanvalue", 1, mean]]
    page = measured.report("e/c0", out=tmp_path / "r.html").read_text()
    assert "<h2>Mean value</h2>" in page
    packed = re.findall(r">(H4sI[\w+/=]+)<", page)
    assert any(b'"term 1000000"' in gzip.decompress(base64.b64decode(part)) for part in packed)


def test_a_batch_resumes(measured, caplog):
    caplog.set_level("INFO", "annograph")
    first = run(measured)
    pd.testing.assert_frame_equal(run(measured), first)
    assert len(first) == 21 * 2 * 3
    assert "21 of the contrasts had this run already" in caplog.text


@pytest.mark.usefixtures("measured")
def test_it_is_a_command(environment):
    app = Typer()
    app.command()(method_command(MEAN))
    done = CliRunner().invoke(app, "e/c1 --min-size 20 --evidence go:bp", env=environment)
    assert set(pd.read_table(io.StringIO(done.stdout))["id"]) == {toy.process(90)}


def test_a_direction_without_a_changed_gene_has_no_rows():
    links = pd.DataFrame({"gene": toy.PLANTED, "evidence": "planted"})
    found = analyse_scores(MEAN, toy.scores().abs(), links, MeanOptions())
    assert found["direction"].tolist() == ["up"]
    assert analyse_scores(MEAN, toy.scores().abs(), links, MeanOptions(direction="down")).empty
