"""Every `console` and `python` block of the manual runs, on the demo's store."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from scipy.special import ndtr
from typer.testing import CliRunner

import annograph as ag
from annograph.api.demo import DIAUXIC_SHIFT, load_example
from annograph.cli.main import app
from annograph.store.server.private import Server

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def demo_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("manual")
    try:
        with ag.connect(home) as graph:
            load_example(graph)
            for analyse in (graph.giga, graph.iga, graph.ksd):
                analyse(DIAUXIC_SHIFT)
        yield home
    finally:
        Server(home).stop()


@pytest.fixture
def deseq2_table(tmp_path):
    """One array of the example, dressed as DESeq2's output."""
    arrays = pd.read_csv(ROOT / "app/example/yeast_stress_log2ratios.tsv.gz", sep="\t", index_col=0)
    change = arrays["diauxic_shift_1110min"].rename_axis("")
    p = 2 * ndtr(-change.abs() / 0.5)
    columns = {"baseMean": 100.0, "log2FoldChange": change, "lfcSE": 0.5, "stat": change / 0.5}
    pd.DataFrame({**columns, "pvalue": p, "padj": p}).to_csv(tmp_path / "deseq2.csv")


@pytest.mark.usefixtures("deseq2_table")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, demo_home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANNOGRAPH_HOME", str(demo_home))
    names = {}
    for language, block in EXAMPLE.findall(page.read_text()):
        if language == "python":
            exec(block, names)
        for line in re.findall(r"^\$ annograph (.*)", block.replace("\\\n", ""), re.MULTILINE):
            done = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
            assert done.exit_code == 0, (line, done.output)
    with ag.connect(demo_home) as graph:
        for name in set(graph.experiments()["name"]) - {"yeast_stress"}:
            graph.remove("experiment", name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
