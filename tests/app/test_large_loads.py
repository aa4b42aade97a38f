"""A load that goes through the journal gives the same graph as one in a single transaction."""

import annograph as ag
from annograph.store.client import journal
from tests import toy
from tests.app.test_orthologs import MGI, gene_info
from tests.servers import empty
from tests.toy import gaf_row, process

NODES = """
MATCH (n:Gene|Term|GeneSet|Source|Experiment|Contrast)
RETURN labels(n) AS labels,
  n {.*, loadedAt: 0, addedAt: 0, revision: 0, values: [v IN n.values | toString(v)]} AS properties
UNION ALL MATCH (n:AnnographStore) RETURN labels(n) AS labels, n {.checksums} AS properties
"""
LINKS = """
MATCH (a:Gene|Term)-[r]->(b) RETURN [a.id, type(r), b.id] AS ends, properties(r) AS properties
"""
RUNS = "MATCH (r:Run) RETURN r.method AS method, r {.direction, .current, .outdated} AS properties"


def content(graph):
    rows = (row for cypher in (NODES, LINKS, RUNS) for row in graph.query(cypher).to_numpy())
    return sorted(repr((key, sorted(properties.items()))) for key, properties in rows)


def history(graph, write):
    """Change the knowledge in every way, and pause after each change."""
    signed = "source,target,mor\nTOY1,TOY2,1\nTOY1,OLD3,-2.5\nOLD4,TOY1,1\n"
    yield graph.load(write("chain.sif", toy.alias_sif()))
    yield graph.load(write("toy.obo", toy.obo()), write("toy.gaf", toy.gaf(genes=range(150))))
    graph.add(toy.scores().rename(lambda name: name.replace("TOY1", "OLD1")), name="ranked")
    graph.add(write("list.txt", "\n".join(toy.PLANTED)), background="genome")
    graph.iga()
    yield graph.load(write("sets.gmt", toy.entrez_gmt()), write("signed.csv", signed))
    yield graph.load(write("mouse", gene_info(10090, range(5))), write("mgi", MGI))
    yield graph.load(write("names", toy.gene_info(range(230))))
    graph.query("MATCH (t:Term {id: $id}) SET t.obsolete = true", id=process(3), write=True)
    newer = toy.obo(release="2031-01-01").replace(process(5), process(55))
    yield graph.load(write("toy.obo", newer), replace=True)
    more = gaf_row(220, process(1)), gaf_row(221, process(2), qualifier="NOT")
    yield graph.load(write("toy.gaf", toy.gaf(*more, genes=range(5, 190))), replace=True)
    for name in ("sets", "chain", "names", "toy", "toy.gaf"):
        yield graph.remove("source", name)


def test_every_change_gives_the_same_graph_through_the_journal(connection, write, monkeypatch):
    with ag.connect(**connection) as graph:
        expected = [content(graph) for _ in history(graph, write)]
    empty(connection)
    appended, append = [], journal.Journal.append
    monkeypatch.setattr(journal, "_LARGEST_STATEMENT", 300_000)
    monkeypatch.setattr(journal.Journal, "defers", lambda *_: True)
    monkeypatch.setattr(journal.Journal, "append", lambda *a: appended.append(append(*a)))
    with ag.connect(**connection) as graph:
        for _, wanted in zip(history(graph, write), expected, strict=True):
            assert content(graph) == wanted
            # The checksums that the load has computed are those of the stored relationships.
            assert graph.refresh().empty
    assert len(appended) > 50
