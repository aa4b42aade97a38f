"""Loading a file again brings a store that an earlier version filled up to date."""

import pandas as pd

from annograph.loader.genes import merge
from annograph.loader.knowledge.formats import gaf
from tests import toy

COMPLEXES = [
    toy.gaf_row(900 + n, toy.process(0), symbol=f"CPX-{n}").replace("protein", "protein_complex")
    for n in range(50)
]
PLACEHOLDER = toy.gene_info([0]).splitlines()[1].replace("5000\tTOY0", "99\tLOC99") + "\n"


def test_complexes_leave_the_genes_and_the_background(graph, write, monkeypatch):
    file = write("toy.gaf", toy.gaf(*COMPLEXES))
    with monkeypatch.context() as earlier:
        earlier.setattr(gaf, "_only_genes", lambda _, rows: (rows, []))
        graph.load(write("toy.obo", toy.obo()))
        graph.load(file, name="ours")
    graph.add(toy.PLANTED, name="hits", background="genome")
    assert graph.giga(permutations=100)["universe"].max() == 250

    assert [(o.name, o.status) for o in graph.load(file)] == [("ours", "replaced ours")]
    assert graph.contrasts()["measured"].tolist() == [200]
    assert graph.giga(permutations=100)["universe"].max() == 200
    assert graph.load(file)[0].status == "unchanged"


def test_a_shared_id_finds_its_gene_in_stored_experiments(annotated, write, monkeypatch):
    file = write("toy.gene_info", toy.gene_info() + PLACEHOLDER)
    with monkeypatch.context() as earlier:
        earlier.setattr("annograph.core.disk_cache._version", lambda: "earlier")
        earlier.setattr(merge, "assign_shared_ids", lambda genes, _: list(genes))
        annotated.load(file)
    annotated.add(toy.scores().set_axis(map(toy.ensembl, range(toy.GENES))), name="e")

    def first_row():
        return annotated.mapping("e").set_index("input_id").loc[toy.ensembl(0)]

    assert first_row()["status"] == "ambiguous"
    assert annotated.load(file)[0].status.startswith("replaced")
    assert first_row()[["status", "symbol"]].tolist() == ["mapped", "TOY0"]
    assert annotated.load(file)[0].status == "unchanged"


def test_every_kind_of_source_is_unchanged_when_it_reads_the_same(annotated, write):
    files = [
        write("toy.obo", toy.obo()),
        write("toy.gene_info", toy.gene_info()),
        write("sets.gmt", toy.entrez_gmt()),
        write("chain.sif", toy.alias_sif()),
        write("strangers.csv", "source,target,weight\nx1,x2,0.5\nx2,x3,\n"),
    ]
    frame = pd.DataFrame({"gene": toy.PLANTED, "evidence": "planted"})
    annotated.load(*files)
    annotated.load(frame, name="ours")
    before = toy.picture(annotated)
    again = [*annotated.load(*files), *annotated.load(frame, name="ours")]
    assert {outcome.status for outcome in again} == {"unchanged"}
    assert toy.picture(annotated) == before
