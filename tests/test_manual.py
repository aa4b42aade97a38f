"""The examples of the manual and of the API's docstrings run, on the demo's store."""

import doctest
import inspect
import re
import shlex
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from scipy.special import ndtr
from typer.testing import CliRunner

import annograph as ag
from annograph.api.workflows import DIAUXIC_SHIFT, load_example
from annograph.cli.main import app
from annograph.queries.catalog import library
from annograph.store.server.private import Server
from tests.browsers import Neo4jBrowser

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(console|cypher|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PUBLIC = {
    **{f"ag.{name}": getattr(ag, name) for name in ag.__all__},
    **{f"ag.plot.{name}": getattr(ag.plot, name) for name in dir(ag.plot)},
    **{f"graph.{name}": getattr(ag.Graph, name) for name in vars(ag.Graph) if name[0] != "_"},
}
FUNCTIONS = {name: item for name, item in PUBLIC.items() if inspect.isfunction(item)}


@pytest.fixture(scope="module")
def demo_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("manual")
    try:
        with ag.connect(home) as graph:
            load_example(graph._store)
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


@pytest.fixture
def demo(demo_home, deseq2_table, tmp_path, monkeypatch):
    """The demo's graph as the default store. What a test adds to it is removed again."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANNOGRAPH_HOME", str(demo_home))
    with ag.connect() as graph:
        sources = set(graph.sources()["name"])
        yield graph
    with ag.connect() as graph:
        for name in set(graph.experiments()["name"]) - {"yeast_stress"}:
            graph.remove("experiment", name)
        for name in set(graph.sources()["name"]) - sources:
            graph.remove("source", name)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page, demo):
    names = {}
    for language, block in EXAMPLE.findall(page.read_text()):
        if language == "python":
            exec(block, names)
        if language == "cypher":
            # The recipes for a lab's database have its prefix, which the demo's store lacks.
            assert len(demo.query(block.replace(":Ag", ":"))), block
        for line in re.findall(r"^\$ annograph (.*)", block.replace("\\\n", ""), re.MULTILINE):
            done = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
            assert done.exit_code == 0, (line, done.output)


@pytest.mark.parametrize("name", [*FUNCTIONS, "ag.Monitor"])
def test_the_example_of_a_docstring_gives_what_it_shows(name, demo, request):
    if name == "graph.fetch":
        request.getfixturevalue("mirror")
    names = {"ag": ag, "pd": pd, "graph": demo}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert (failed, attempted > 0) == (0, True)


def test_neo4j_browser_runs_every_library_query_and_captions_genes(demo_home, chromium):
    with closing(Neo4jBrowser(chromium, Server(demo_home))) as browser:
        for name, query in library().items():
            browser.paste(re.search(r"^// (:param .*)", query.text, re.MULTILINE)[1])
            assert re.search(r"completed after \d+ ms", browser.paste(query.text), re.IGNORECASE), (
                name
            )
        manual = (ROOT / "docs/cypher.md").read_text().partition("A module as a picture")[2]
        browser.paste(EXAMPLE.search(manual)[2])
        assert {"CIT1", "SDH1"} <= set(browser.captions())
        assert browser.other_hosts == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_documents_its_parameters_and_result(name):
    signature, text = inspect.signature(FUNCTIONS[name]), inspect.getdoc(FUNCTIONS[name])
    section = re.search(r"^Parameters\n-+\n(.*?)\n\n\w+\n---", text, re.MULTILINE | re.DOTALL)
    described = re.findall(r"^\**(\w+)\n    \S", section[1] if section else "", re.MULTILINE)
    assert sorted(described) == sorted(signature.parameters.keys() - {"self"})
    assert ("\nReturns\n" in text) == (signature.return_annotation is not None)
    assert not re.search(r"\{(options|columns)\}", text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
