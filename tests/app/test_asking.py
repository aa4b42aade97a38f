"""`query` and `gene`, from Python and from the command line."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import annograph as ag
from annograph.cli.main import app
from annograph.core.errors import InputError
from annograph.core.order import order_genes
from annograph.core.ranking import Ranking
from annograph.report.terminal.gene import print_gene
from tests.queries import two_organisms as w
from tests.servers import variables

TIED = pd.DataFrame(
    {
        "gene": w.HUMAN_GENES,
        "logFC": np.resize([0.01, -0.01, 0.5, -0.5, 3.0, -3.0], 120),
        "t": np.resize([5.0, -5.0, 5.0, -5.0, 5.0, -5.0, 0.1, -0.1], 120),
        "adj.P.Val": 0.25,
    }
)


@pytest.fixture(scope="module")
def connected(request):
    return w.module_connection(request)


@pytest.fixture(scope="module")
def graph(connected, tmp_path_factory):
    with ag.connect(**connected) as graph:
        w.load_both(graph, tmp_path_factory.mktemp("files"))
        graph.add(TIED, name="tied")
        yield graph


@pytest.fixture
def command(graph, connected):
    def run(*arguments):
        return CliRunner().invoke(app, arguments, env=variables(connected), catch_exceptions=False)

    return run


def table_of(result):
    return pd.read_csv(io.StringIO(result.stdout), sep="\t", dtype="str")


@pytest.mark.parametrize(
    "name", ["CIT1", "P00000", "cit1", " LYS6 ", "YNR001C", "UniProtKB:P00000"]
)
def test_a_gene_answers_to_all_its_names(graph, name):
    assert graph.query("gene_values", gene=name)["value"].tolist() == [9]


@pytest.mark.parametrize("name", ["GO:0000099", "go:0000012", "GO_0000012", "tca CYCLE"])
def test_a_term_answers_to_all_its_names(graph, name):
    assert graph.query("ancestors", term=name)["id"][0] == w.TCA


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("neighbourhood", {}, "no query named 'neighbourhood'. Did you mean neighborhood"),
        ("neighborhood", {}, "needs gene. For example: .*gene.*CIT1"),
        ("neighborhood", {"gene": "CIT1", "hop": 2}, "named 'hop'. Did you mean hops"),
        ("neighborhood", {"gene": "CIT1", "hops": -1}, "hops cannot be -1"),
        ("neighborhood", {"gene": "CIT1", "hops": "two"}, "Give a whole number"),
        ("neighborhood", {"gene": ["CIT1"]}, "Give one name"),
        ("neighborhood", {"gene": "CITT1"}, "no gene named 'CITT1'. Did you mean CIT1"),
        ("neighborhood", {"gene": "CIT1", "taxon": "human"}, "no gene of Homo sapiens"),
        ("neighborhood", {"gene": "CIT1", "taxon": "mouse"}, "no organism named 'mouse'"),
        ("neighborhood", {"gene": "TWIN"}, r"can mean YY20 \(P00031\), YY21"),
        ("gene_values", {"gene": "ACO1"}, "Saccharomyces cerevisiae .* Homo sapiens .*`taxon`"),
        ("gene_values", {"gene": "aco1"}, "Choose one with `taxon`"),
        ("why_linked", {"gene": "CIT1", "other_gene": "TP53"}, "no gene of Saccharomyces"),
        ("ancestors", {"term": "TCA cylce"}, "Did you mean TCA cycle"),
        ("ancestors", {"term": w.TCA, "c": 2}, "a number from 0 to 1"),
        ("term_genes", {"term": w.TCA, "inherited": "maybe"}, "true or false"),
        ("evidence_genes", {"evidence": "citrat"}, "Did you mean citrate"),
        ("top_genes", {"experiment": "stres", "contrast": "heat"}, "Did you mean stress"),
        ("top_genes", {"experiment": "stress", "contrast": "hest"}, "Did you mean heat"),
        ("CREATE (:Strain)", {}, "read-only"),
    ],
)
def test_a_mistake_gets_its_remedy(graph, name, parameters, message):
    with pytest.raises(InputError, match=message):
        graph.query(name, parameters)


def test_the_library_is_listed(command):
    listed = table_of(command("list", "queries")).set_index("name")
    assert listed.loc["ancestors", "parameters"] == "term;c=0.2"
    assert len(listed) >= 20


def test_parameters_become_what_they_look_like_but_genes_stay_text(command, tmp_path):
    given = {
        "n": ("7", 7),
        "x": ("0.5", 0.5),
        "yes": ("true", True),
        "items": ('[1, "a"]', [1, "a"]),
        "padded": ("007", "007"),
        "word": ("NaN", "NaN"),
        "quoted": ('"12"', "12"),
        "equation": ("a=b", "a=b"),
        "gene": ("7157", "7157"),
        "genes": ("[7157, 2E5]", ["7157", "2E5"]),
    }
    options = [f"--param={key}={text}" for key, (text, _) in given.items()]
    cypher = "RETURN " + ", ".join(f"${key} AS {key}" for key in given)
    command("query", cypher, *options, "--out", str(tmp_path / "row.json"))
    (row,) = json.loads((tmp_path / "row.json").read_text())
    assert row == {key: value for key, (_, value) in given.items()}


def test_a_named_query_on_the_command_line(command):
    found = table_of(command("query", "gene_values", "--param", "gene=7157"))
    assert found["symbol"].tolist() == ["TP53", "TP53"]
    near = command("query", "neighborhood", "--param=gene=ACO1", "--param=hops=2", "--taxon=human")
    assert set(table_of(near)["symbol"]) == set(w.HUMAN_TCA) - {"ACO1"}


def test_show_prints_a_query_that_runs(command, connected):
    text = command("query", "ancestors", "--show", "--param", "term=TCA cycle").stdout
    assert text.startswith("// A term's ancestors")
    assert [row[2] for row in w.run(connected, text)] == [0, 1, 1, 2]
    with pytest.raises(InputError, match="only a query of the library"):
        command("query", "RETURN 1", "--show")


def test_write_and_timeout_reach_the_server(command):
    made = command("query", "CREATE (n:Note) DELETE n RETURN count(*) AS n", "--write")
    assert made.stdout == "n\n1\n"
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a * b)"
    with pytest.raises(InputError, match=r"stopped after 0\.2 seconds"):
        command("query", endless, "--timeout", "0.2")


def test_a_gene_is_one_table(graph, command):
    table = graph.gene("ACO1", taxon="yeast")
    contrasts = table[table["kind"] == "contrast"]
    assert contrasts[["contrast", "value", "rank", "measured", "modules"]].to_numpy().tolist() == [
        ["heat", 8, 2, 120, ["TCA cycle"]],
        ["salt", 3, 5, 119, ["TCA cycle"]],
    ]
    substrates = table.loc[table["kind"] == "substrate", "name"]
    assert substrates.tolist() == ["citrate", "isocitrate", "water"]
    piped = table_of(command("gene", "CIT1"))
    assert "LYS6" in piped.loc[piped["kind"] == "alias", "name"].tolist()
    assert piped["contrast"].dropna().tolist() == ["heat"]


@pytest.mark.parametrize("row", range(8))
def test_a_gene_ranks_as_in_the_analyses(graph, row):
    found = graph.gene(TIED["gene"][row], taxon=9606).set_index("experiment").loc["tied"]
    ranking = Ranking(TIED["t"].to_numpy(), TIED["logFC"].to_numpy())
    order = order_genes(ranking, "down" if row % 2 else "up", np.arange(len(TIED)))
    assert found["rank"] == order.ranks[order.genes == row][0]
    assert found[["value", "effect", "padj"]].tolist() == [TIED["t"][row], TIED["logFC"][row], 0.25]


def test_a_genes_page_fits_a_terminal(graph, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    table = graph.gene("CIT1")
    table["contrast"] = "a long name, " * 9 + "[b]\x1b at " + table["contrast"]
    print_gene(table, page := io.StringIO())
    lines = page.getvalue().splitlines()
    assert lines[0] == "CIT1 (P00000), Saccharomyces cerevisiae"
    assert max(map(len, lines)) <= 80
    assert any("at heat 9 1 up TCA cycle [go" in " ".join(line.split()) for line in lines)
    assert "\x1b" not in page.getvalue()
