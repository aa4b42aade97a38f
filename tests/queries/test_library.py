"""Every named query, on yeast and human in one graph, with plain labels and in a lab's database."""

import re

import pandas as pd
import pytest

import annograph as ag
from annograph.queries.catalog import library
from tests.queries import two_organisms as w
from tests.queries.two_organisms import HUMAN, TCA, YEAST

# The lab's nodes have annograph's labels and ids, and no query may match them.
LAB = """
CREATE (:Gene {id: 'CIT1', symbol: 'CIT1', taxon: '559292', slot: 0})
  -[:ANNOTATED_WITH]->(:Term {id: 'GO:0000012', name: 'TCA of the lab'})
"""
HEAT = {"experiment": "stress", "contrast": "heat"}


@pytest.fixture(scope="module", params=["", "Ag"])
def prefix(request):
    return request.param


@pytest.fixture(scope="module")
def connected(request, prefix):
    return w.module_connection(request, LAB if prefix else None)


@pytest.fixture(scope="module")
def graph(connected, prefix, tmp_path_factory):
    with ag.connect(**connected) as graph:
        w.load_both(graph, tmp_path_factory.mktemp("files"))
        regulons = [
            ("YY31", "YY30", 1),
            ("YY31", "RPL2", -1),
            ("YY31", "RPL3", 1),
            ("NFKB", "YY30", -1),
            ("NFKB", "YY32", -1),
        ]
        graph.load(pd.DataFrame(regulons, columns=["tf", "target", "mor"]), name="tfs", taxon=YEAST)
        orthologs = pd.DataFrame(
            {"yeast_symbol": ["CIT1", "YY30", "YY32"], "human_symbol": ["CS", "FH", "FH"]}
        )
        graph.load(orthologs, name="orthologs")
        # Earlier runs stay in the graph, and must not be counted.
        graph.giga(evidence="go:bp", seed=1)
        graph.ksd("stress/heat", "tumour", evidence="go:bp", c=0.5)
        graph.iga("*/heat", "tumour", evidence="go:bp")
        graph.ksd("stress/heat", "tumour", evidence="go:bp")
        # A retired set that the lab's own relationships keep alive.
        graph.query(
            f"""CREATE (old:{prefix}GeneSet {{id: 'old', name: 'old TCA set', retired: true}})
            WITH old MATCH (g:{prefix}Gene) WHERE g.symbol IN ['CIT1', 'YY13']
            CREATE (g)-[:MEMBER_OF]->(old)""",
            write=True,
        )
        graph.query(
            "CREATE (:Strain {name: 'aco1Δ', gene: 'ACO1'}), (:Strain {name: 'r', gene: 'RPL1'})",
            write=True,
        )
        graph.link("Strain", "gene", taxon="yeast")
        yield graph


@pytest.fixture
def ask(graph):
    def rows(name, columns, **parameters):
        table = graph.query(name, parameters)[columns.split()]
        return [row if len(row) > 1 else row[0] for row in table.itertuples(False, None)]

    return rows


@pytest.mark.parametrize("name", library())
def test_each_query_is_documented_and_tested(name):
    query = library()[name]
    code = "\n".join(line for line in query.text.splitlines() if not line.startswith("//"))
    assert set(re.findall(r"\$(\w+)", code)) == set(query.parameters)
    assert set(query.arguments(query.example)) == set(query.parameters)
    assert query.summary.endswith(".")
    assert f"test_{name}" in globals()


def test_neighborhood(ask):
    near = ask("neighborhood", "symbol hops evidence", gene="CIT1")
    assert near == [
        ("ACO1", 1, ["citrate", "lyase", "TCA cycle"]),
        ("YY10", 1, ["interacts with CIT1"]),
        ("YY12", 1, ["screen"]),
        ("FUM1", 1, ["lyase", "TCA cycle"]),
        *((gene, 1, ["TCA cycle"]) for gene in ("IDH1", "KGD1", "MDH1")),
    ]
    assert ask("neighborhood", "symbol hops via", gene="CIT1", hops=2)[7:] == [("YY11", 2, "YY10")]
    assert ask("neighborhood", "symbol", gene="CIT1", hops=0) == []


def test_hubs_link_only_on_request(ask):
    assert ask("neighborhood", "symbol", gene="YY3") == []
    assert len(ask("neighborhood", "symbol", gene="YY3", max_size=110)) == 109
    assert ask("neighborhood", "symbol", gene="YY11", hops=2, max_size=2) == ["YY10"]
    # The human genes of the cycle do not count towards its size in yeast.
    assert len(ask("neighborhood", "symbol", gene="MDH1", max_size=6)) == 5


def test_gene_evidence(ask):
    assert ask("gene_evidence", "kind name", gene="CIT1") == [
        *(("term", name) for name in ("TCA cycle", "lyase", "protein binding")),
        *(("substrate", name) for name in ("citrate", "water")),
        ("set", "screen"),
        ("partner", "YY10"),
    ]
    for gene in ("YY1", "YY2", "YY3"):
        assert ask("gene_evidence", "name", gene=gene) == ["protein binding", "water"]


def test_why_linked(ask):
    assert ask("why_linked", "kind name size", gene="CIT1", other_gene="ACO1") == [
        ("substrate", "citrate", 2),
        ("partner", "YY10", 3),
        ("term", "lyase", 3),
        ("term", "TCA cycle", 6),
        ("substrate", "water", 110),
        ("term", "protein binding", 120),
    ]
    direct = ask("why_linked", "kind name", gene="YY10", other_gene="CIT1")
    assert direct[0] == ("interaction", "pairs")


def test_ancestors(graph):
    table = graph.query("ancestors", term=TCA, c=0.5)
    assert list(table.columns) == ["id", "name", "k", "weight"]
    assert table.to_numpy().tolist() == [
        [TCA, "TCA cycle", 0, 1],
        [w.METABOLISM, "metabolism", 1, 0.5],
        [w.RESPIRATION, "respiration", 1, 0.5],
        [w.ROOT, "biological_process", 2, 0.25],
    ]
    assert graph.query("ancestors", term=w.LYASE)["weight"].tolist() == [1, 0.2]


def test_descendants(ask):
    assert ask("descendants", "id k weight", term=w.METABOLISM) == [
        (w.METABOLISM, 0, 1),
        *((term, 1, 0.2) for term in (w.RESPIRATION, TCA, w.TRANSLATION)),
    ]


def test_common_ancestor(ask):
    def nearest(other):
        return ask("common_ancestor", "id k weight levels", term=TCA, other_term=other, c=0.5)

    assert nearest(w.TRANSLATION) == [(w.METABOLISM, 1, 0.5, 1)]
    assert nearest(w.REGULATION) == [(w.ROOT, 2, 0.25, 2)]
    assert nearest(TCA) == [(TCA, 0, 1, 0)]
    assert nearest(w.LYASE) == []


def test_find_evidence(ask):
    assert ask("find_evidence", "id", text="tca") == [TCA, w.REGULATION]
    assert ask("find_evidence", "name", text="CITRATE") == ["citrate", "isocitrate"]


def test_term_genes(ask):
    inherited = [(gene, False) for gene in sorted(w.YEAST_TCA)]
    found = ask("term_genes", "symbol direct", term=w.RESPIRATION, taxon="yeast")
    assert found == [*inherited, ("YY5", True)]
    assert ask("term_genes", "symbol", term=w.RESPIRATION, inherited=False) == ["YY5"]
    assert ask("term_genes", "taxon", term=TCA) == [YEAST] * 6 + [HUMAN] * 6


def test_evidence_details(ask):
    assert ask("evidence_details", "kind", id=w.REGULATION) == ["term"]
    assert ask("evidence_details", "name", id="screen") == ["screen"]
    assert ask("evidence_details", "name", id="screen", source="another") == []


def test_evidence_genes(ask):
    assert ask("evidence_genes", "symbol", evidence="Citrate") == ["ACO1", "CIT1", "CS"]
    assert ask("evidence_genes", "symbol", evidence="citrate", taxon=9606) == ["CS"]
    assert ask("evidence_genes", "symbol", evidence="screen") == ["CIT1", "YY12"]


def test_substrate_path(ask):
    def paths(**more):
        ends = {"gene": "CIT1", "other_gene": "KGD1"}
        return ask("substrate_path", "steps genes substrates", **(ends | more))

    assert paths() == [
        (3, ["CIT1", "ACO1", "IDH1", "KGD1"], ["citrate", "isocitrate", "oxoglutarate"])
    ]
    assert paths(max_size=110) == [(1, ["CIT1", "KGD1"], ["water"])]
    assert paths(avoid="Isocitrate") == paths(other_gene="CIT1") == []


def test_gene_values(ask):
    columns = "contrast value"
    assert ask("gene_values", columns, gene="ACO1", taxon=YEAST) == [("heat", 8), ("salt", 3)]
    assert ask("gene_values", columns, gene="ACO1", taxon=HUMAN) == [("late", -18)]
    assert ask("gene_values", columns, gene="CIT1") == [("heat", 9)]
    assert ask("gene_values", columns, gene="CIT1", experiment="tumour") == []


def test_gene_modules(ask):
    columns = "contrast direction label"
    assert ask("gene_modules", columns, gene="IDH1", taxon=YEAST) == [
        ("heat", "up", "TCA cycle"),
        ("salt", "up", "TCA cycle"),
    ]
    assert ask("gene_modules", columns, gene="IDH1", taxon=HUMAN) == [("late", "down", "TCA cycle")]


def test_gene_scores(ask, graph):
    table = graph.ksd("stress/heat", evidence="go:bp")
    row = table[table["name"] == "ACO1"].iloc[0]
    found = ask("gene_scores", "contrast method rank score", gene="ACO1", taxon=YEAST)
    assert found == [("heat", "ksd", row["rank"], row["score"])]


def test_module_partners(ask):
    assert ask("module_partners", "symbol modules share", gene="KGD1") == [
        *((gene, 2, 1) for gene in ("ACO1", "FUM1", "IDH1", "MDH1")),
        ("CIT1", 1, 0.5),
    ]


def test_term_modules(ask):
    assert ask("term_modules", "contrast", term=TCA) == ["heat", "salt", "late"]
    assert ask("term_modules", "contrast", term=TCA, taxon="human") == ["late"]
    assert ask("term_modules", "contrast", term=w.METABOLISM) == []
    below = ask("term_modules", "terms", term=w.METABOLISM, inherited=True, experiment="stress")
    assert below == [["TCA cycle"], ["translation"], ["TCA cycle"]]


def test_term_scores(ask):
    assert ask("term_scores", "contrast direction method", term=TCA, taxon=HUMAN) == [
        ("late", "down", "iga"),
        ("late", "down", "ksd"),
    ]


def test_term_values(ask):
    expected = list(zip(w.YEAST_TCA, [9, 8, 7, 6, 5, 4], strict=True))
    assert ask("term_values", "symbol value", term=TCA, **HEAT) == expected
    salt = ask("term_values", "symbol", term=TCA, experiment="stress", contrast="salt")
    assert salt == ["IDH1", "KGD1", "FUM1", "MDH1", "ACO1"]
    late = ask("term_values", "symbol", term=TCA, experiment="tumour", contrast="late")
    assert late == w.HUMAN_TCA[::-1]


def test_top_genes(ask):
    assert ask("top_genes", "symbol value", limit=2, **HEAT) == [("CIT1", 9), ("ACO1", 8)]
    assert ask("top_genes", "symbol", limit=2, down=True, **HEAT) == ["RPL1", "RPL2"]
    assert ask("top_genes", "symbol", limit=1, experiment="stress", contrast="salt") == ["IDH1"]


def test_contrast_modules(ask):
    found = ask("contrast_modules", "direction genes", **HEAT)
    assert found == [("up", w.YEAST_TCA), ("down", w.RIBOSOME)]


def test_recurring_modules(ask):
    assert ask("recurring_modules", "label contrasts experiments genes taxon") == [
        ("TCA cycle", 2, 1, ["ACO1", "FUM1", "IDH1", "KGD1", "MDH1", "CIT1"], YEAST)
    ]
    human = dict(ask("recurring_modules", "label direction", min_contrasts=1, taxon=HUMAN))
    assert human["TCA cycle"] == "down"
    assert "translation" not in human


def test_many_contrasts_of_one_experiment_recur_less_than_two_experiments(graph, ask):
    def table(genes, contrasts):
        values = dict(zip(genes, range(9, 3, -1), strict=True))
        return pd.DataFrame({f"c{n}": w.contrast(w.YEAST_GENES, n, **values) for n in contrasts})

    graph.add(table(w.RIBOSOME, range(4)), name="clusters")
    graph.add(table(w.YEAST_TCA, [5]), name="another")
    try:
        graph.giga("clusters", "another", evidence="go:bp", direction="up")
        columns = "label contrasts experiments"
        assert ask("recurring_modules", columns) == [("TCA cycle", 3, 2), ("translation", 4, 1)]
        assert ask("recurring_modules", "label", min_experiments=2) == ["TCA cycle"]
    finally:
        graph.remove("experiment", "clusters")
        graph.remove("experiment", "another")


def test_gene_regulators(ask):
    columns = "regulator weight targets source regulator_id"
    found = ask("gene_regulators", columns, gene="YY30")
    assert [row[:4] for row in found] == [("NFKB", -1, 2, "tfs"), ("YY31", 1, 3, "tfs")]
    assert [pd.isna(row[4]) for row in found] == [True, False]
    assert ask("gene_regulators", "regulator", gene="YY12") == []
    assert "NFKB" in ask("gene_regulators", "regulator", gene="FH")


def test_regulator_targets(ask):
    values = w.stress().set_index("gene")["heat"]
    found = ask("regulator_targets", "symbol weight value", regulator="yy31", **HEAT)
    expected = [("YY30", 1, values["YY30"]), ("RPL2", -1, -8), ("RPL3", 1, -7)]
    assert found == sorted(expected, key=lambda row: -row[1] * row[2])
    assert len(ask("regulator_targets", "symbol", regulator="NFKB", **HEAT)) == 2
    # Both of NFKB's yeast targets are orthologs of one human gene.
    late = {"experiment": "tumour", "contrast": "late"}
    assert ask("regulator_targets", "symbol value", regulator="NFKB", **late) == [("FH", -15)]
    assert ask("regulator_targets", "symbol", regulator="YY31", source="hits", **HEAT) == []
    with pytest.raises(ag.InputError, match="no gene named 'YY3x'"):
        ask("regulator_targets", "symbol", regulator="YY3x", **HEAT)


def test_gene_orthologs(ask):
    found = ask("gene_orthologs", "symbol taxon sources", gene="CIT1")
    assert found == [("CS", HUMAN, ["orthologs"])]
    assert ask("gene_orthologs", "symbol taxon", gene="CS") == [("CIT1", YEAST)]


def test_releases(ask, graph):
    used = ask("releases", "source release loaded", experiment="stress", contrast="salt")
    assert set(used) == {("onto", "2024-01-01", True), ("sgd", used[1][1], True)}
    checksums = dict(ask("releases", "source sha256", experiment="tumour"))
    loaded = graph.sources().set_index("name")["sha256"]
    assert checksums == loaded[["onto", "goa", "names"]].to_dict()


def test_lab_results(ask):
    strains = {"label": "Strain", "property": "name"}
    assert ask("lab_results", "node contrast label", **strains) == [
        ("aco1Δ", "heat", "TCA cycle"),
        ("aco1Δ", "salt", "TCA cycle"),
        ("r", "heat", "translation"),
    ]
    assert ask("lab_results", "symbol", value="r", **strains) == ["RPL1"]


def test_a_pasted_query_keeps_each_organisms_values_apart(graph, connected):
    text = graph.query_text("gene_values")
    rows = w.run(connected, text, gene="ACO1", experiment=None, taxon=None)
    assert [(row[2], row[-1]) for row in rows] == [(8, YEAST), (3, YEAST), (-18, HUMAN)]


def test_a_query_with_its_values_written_in_needs_no_parameters(graph, connected):
    text = graph.query_text("top_genes", limit=1, **HEAT)
    assert w.run(connected, text)[0][:3] == ["CIT1", "P00000", 9]
    assert w.run(connected, graph.query_text("find_evidence", text="\"'\\u0022 $text //\n")) == []
