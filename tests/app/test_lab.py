"""Living in a lab's database: `link`, `load --cypher`, and leaving the lab's data alone."""

import pytest
from typer.testing import CliRunner

import annograph as ag
from annograph.cli.main import app
from annograph.core.errors import InputError, StoreError
from tests.queries import two_organisms as w
from tests.servers import variables

OWN = "any(label IN labels({}) WHERE label STARTS WITH 'Ag' OR label = 'AnnographStore')"
LAB_QUERIES = [
    f"MATCH (n) WHERE NOT {OWN.format('n')} RETURN elementId(n) AS id, labels(n), properties(n)"
    " ORDER BY id",
    "MATCH (a)-[r {by: 'lab'}]->(b)"
    " RETURN elementId(r) AS id, type(r), properties(r), elementId(a), elementId(b) ORDER BY id",
    "MATCH (g:Gene) RETURN g.symbol, COUNT { (g)-[:ANNOTATED_WITH]->(:Term) } ORDER BY g.symbol",
    "MATCH (:Note)-[:ABOUT]->(x) RETURN coalesce(x.symbol, x.name, x.label) AS name ORDER BY name",
    "MATCH (s:Strain)<-[:LINKED_TO]-(g) RETURN s.deleted, g.symbol ORDER BY g.symbol",
    "SHOW CONSTRAINTS YIELD name, createStatement WHERE name STARTS WITH 'lab' RETURN *",
]
PATHWAYS = """CREATE (p:Pathway {name: 'ours'})
FOREACH (symbol IN ['CIT1', 'YY9', 'KGD1'] | CREATE (:Gene {symbol: symbol})-[:IN]->(p))"""
MEMBERS = "MATCH (g:Gene)-[:IN]->(p:Pathway) RETURN g.symbol AS gene, p.name AS evidence"
LINKS = "MATCH (g)-[:LINKED_TO]->(n) RETURN n.name, g.symbol ORDER BY n.name, g.symbol"


@pytest.fixture(scope="module")
def connected(request):
    return w.module_connection(request, "CREATE (:Gene {symbol: 'CIT1'})")


@pytest.fixture(scope="module")
def both(connected, tmp_path_factory):
    with ag.connect(**connected) as graph:
        w.load_both(graph, tmp_path_factory.mktemp("files"))
        yield graph


@pytest.fixture
def graph(both, connected):
    """Yeast and human in a lab's database, without the lab's nodes of earlier tests."""
    w.run(connected, f"MATCH (n) WHERE NOT {OWN.format('n')} DETACH DELETE n")
    return both


def strains(connected, **deleted):
    rows = [{"name": name, "deleted": genes} for name, genes in deleted.items()]
    w.run(connected, "UNWIND $rows AS row CREATE (s:Strain) SET s = row", rows=rows)


def test_link_matches_as_add_does_and_leaves_out_the_ambiguous(graph, connected):
    strains(connected, a="CIT1", b="lys6", c=["RPL1", "ACO1"], d="TWIN", e="none", f=None, g="CIT1")
    nodes = w.run(connected, LAB_QUERIES[0])
    tried = graph.link("Strain", "deleted", dry_run=True)
    assert w.run(connected, LINKS) == []
    table = graph.link("Strain", property="deleted")
    assert table.equals(tried)
    assert table.set_index("input_id")[["status", "candidates", "nodes"]].loc[
        ["CIT1", "lys6", "TWIN", "none"]
    ].to_numpy().tolist() == [
        ["mapped", "", 2],
        ["mapped", "", 1],
        ["ambiguous", "YY20;YY21", 1],
        ["unmapped", "", 1],
    ]
    expected = [["a", "CIT1"], ["b", "CIT1"], ["c", "ACO1"], ["c", "RPL1"], ["g", "CIT1"]]
    assert w.run(connected, LINKS) == expected
    assert w.run(connected, LAB_QUERIES[0]) == nodes


def test_link_again_changes_only_what_the_lab_changed(graph, connected):
    strains(connected, a="CIT1", b="KGD1")
    graph.link("Strain", "deleted")
    state = "MATCH (s:AnnographStore), ()-[r:LINKED_TO]->() RETURN s.revision, elementId(r)"
    before = w.run(connected, state)
    graph.link("Strain", "deleted")
    assert w.run(connected, state) == before
    w.run(
        connected,
        """MATCH (s:Strain {name: 'b'}), (g:AgGene {symbol: 'YY1'})
        SET s.deleted = 'FUM1' CREATE (g)-[:LINKED_TO]->(s)""",
    )
    graph.link("Strain", "deleted")
    assert w.run(connected, LINKS) == [["a", "CIT1"], ["b", "FUM1"], ["b", "YY1"]]


def test_link_takes_integers_and_the_labs_own_genes(graph, connected):
    w.run(connected, "CREATE (:Gene {name: 'p53', entrez: 7157})")
    arguments = ["link", "Gene", "--property", "entrez"]
    result = CliRunner().invoke(app, arguments, env=variables(connected), catch_exceptions=False)
    assert "7157" in result.stdout
    assert w.run(connected, LINKS) == [["p53", "TP53"]]


def test_link_asks_for_the_organism_of_shared_symbols(graph, connected):
    strains(connected, a="ACO1", b="IDH1")
    with pytest.raises(InputError, match="equally"):
        graph.link("Strain", "deleted")
    graph.link("Strain", "deleted", taxon="human")
    assert w.run(connected, "MATCH (g)-[:LINKED_TO]->() RETURN g.taxon") == [[w.HUMAN]] * 2


def test_a_label_and_a_property_stay_text(graph, connected):
    w.run(connected, "CREATE (:`Our strain``) :Gene //` {name: 'a', `gene's ``id`: 'CIT1'})")
    graph.link("Our strain`) :Gene //", "gene's `id")
    assert w.run(connected, LINKS) == [["a", "CIT1"]]


@pytest.mark.parametrize(
    ("label", "field", "taxon", "message"),
    [
        ("strain", "deleted", None, "Did you mean Strain"),
        ("Strain", "delete", None, "Did you mean deleted"),
        ("Strain", "name", None, "few of the values of Strain.name"),
        ("Strain", "name", "yeast", "no value of Strain.name is a gene"),
        ("AgGene", "symbol", None, "no label of the lab's named 'AgGene'"),
    ],
)
def test_link_explains_a_mistake(graph, connected, label, field, taxon, message):
    strains(connected, a="CIT1")
    with pytest.raises(InputError, match=message):
        graph.link(label, field, taxon=taxon)


def test_load_from_a_query_on_this_server(graph, connected):
    w.run(connected, PATHWAYS)
    graph.load(cypher=MEMBERS, name="here", taxon="yeast")
    found = graph.query("evidence_genes", evidence="ours")
    assert found["symbol"].tolist() == ["CIT1", "KGD1", "YY9"]
    graph.remove("source", "here")
    with pytest.raises(InputError, match="read-only"):
        graph.load(cypher="CREATE (n:X) RETURN 'CIT1' AS gene, 'x' AS evidence", name="x")


def test_load_from_another_server_leaves_no_trace_there(graph, second_server):
    w.run(second_server, PATHWAYS)
    graph.load(cypher=MEMBERS, name="there", taxon="yeast", **second_server)
    found = graph.query("evidence_genes", evidence="ours")
    assert found["symbol"].tolist() == ["CIT1", "KGD1", "YY9"]
    assert set(found["source"]) == {"there"}
    for cypher in ("CREATE (:X) RETURN 1", "LOAD CSV FROM 'file:///none.csv' AS row RETURN row"):
        with pytest.raises(InputError, match="read-only"):
            graph.load(cypher=cypher, name="x", **second_server)
    with pytest.raises(StoreError, match="Check `auth`"):
        graph.load(cypher=MEMBERS, name="x", uri=second_server["uri"], auth=("neo4j", "wrong"))
    assert w.run(second_server, "MATCH (n) RETURN count(n)") == [[4]]
    assert w.run(second_server, "SHOW INDEXES YIELD type WHERE type <> 'LOOKUP'") == []


def test_a_whole_cycle_leaves_the_labs_data_unchanged(second_server, tmp_path, write):
    lab = second_server
    w.run(lab, "CREATE CONSTRAINT lab_symbol FOR (g:Gene) REQUIRE g.symbol IS UNIQUE")
    w.run(
        lab,
        """CREATE (:Gene {symbol: 'CIT1', id: 'P00000', retired: true})
          -[:ANNOTATED_WITH {by: 'lab', source: 'sgd'}]->(:Term {id: 'GO:0000012'}),
        (:Gene {symbol: 'YY108'}), (:Note), (:Run {retired: true}), (:Experiment {name: 'stress'}),
        (:Strain {deleted: 'CIT1'}), (:Strain {deleted: 'YY108'})""",
    )
    with ag.connect(**lab) as graph:
        w.load_yeast(graph, tmp_path)
        graph.add(w.stress(), name="stress")
        graph.giga(evidence="go:bp")
        graph.link("Strain", "deleted")
        w.run(
            lab,
            """MATCH (note:Note), (ours:Gene {symbol: 'CIT1'}), (gene:AgGene {symbol: 'CIT1'}),
              (term:AgTerm {name: 'translation'}), (module:AgModule {label: 'translation'}),
              (contrast:AgContrast {name: 'salt'})
            FOREACH (x IN [gene, term, module, contrast] | CREATE (note)-[:ABOUT {by: 'lab'}]->(x))
            CREATE (gene)-[:INTERACTS_WITH {by: 'lab', source: 'sgd'}]->(ours),
              (module)-[:CONTAINS {by: 'lab'}]->(ours), (gene)-[:MEMBER_OF {by: 'lab'}]->(note)""",
        )
        before = [w.run(lab, query) for query in LAB_QUERIES]
        assert [len(rows) for rows in before] == [8, 8, 2, 4, 2, 1]
        assert set(graph.query("gene_evidence", gene="CIT1")["kind"]) == {"term"}

        gone = [w.TRANSLATION]
        newer = write("onto.obo", w.ontology("2025-01-01", without=gone))
        fewer = write("sgd.gaf", w.yeast_gaf(w.YEAST_GENES[:-1], without=gone))
        steps = [
            lambda: graph.giga(evidence="go:bp", force=True),
            lambda: graph.ksd(),
            lambda: graph.load(newer, fewer, replace=True),
            lambda: graph.add(w.stress()[["gene", "heat"]], name="stress", replace=True),
            lambda: graph.giga(evidence="go:bp"),
            lambda: graph.remove("source", "sgd"),
            lambda: graph.remove("source", "onto"),
        ]
        for number, step in enumerate(steps):
            step()
            assert [w.run(lab, query) for query in LAB_QUERIES] == before, number

        # Results outlive their sources, but are no longer current.
        assert graph.query("gene_modules", gene="CIT1").empty
        run = graph.runs().query("latest and method == 'giga' and direction == 'up'")["id"].item()
        modules = graph.query("contrast_modules", experiment="stress", contrast="heat", run=run)
        assert "CIT1" in modules["genes"][0]
        old = graph.query("releases", experiment="stress", latest=False).query("source == 'onto'")
        assert set(old["release"]) == {"2024-01-01", "2025-01-01"}
        assert not old["loaded"].any()
        graph.remove("experiment", "stress")
    assert [w.run(lab, query) for query in LAB_QUERIES] == before
    left = f"MATCH (n:!AnnographStore) WHERE {OWN.format('n')} RETURN labels(n)[0] AS l, n.retired"
    # The contrast that the lab points to keeps its vector, and so every gene with a slot.
    kept = ["AgContrast", *["AgGene"] * len(w.YEAST_GENES), "AgModule", "AgTerm"]
    assert w.run(lab, left + " ORDER BY l") == [[label, True] for label in kept]
