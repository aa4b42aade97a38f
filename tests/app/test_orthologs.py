"""Orthologs in the graph: they link the genes that are there, and change none."""

import pandas as pd
import pytest

import annograph as ag
from annograph.loader.knowledge import relationships
from annograph.loader.knowledge.registry import TABLE_FORMATS
from annograph.queries.orthologs import read_orthologs
from annograph.store.client.checksums import read_link_checksums
from tests import toy
from tests.loader.knowledge.samples import tabs

MGI = tabs(
    "DB Class Key | Common Organism Name | NCBI Taxon ID | Symbol | EntrezGene ID",
    "1 | mouse, laboratory | 10090 | Toy1 | 9001",
    "1 | human | 9606 | TOY1 | 5001",
    "2 | mouse, laboratory | 10090 | Toy2 | 9002",
    "2 | human | 9606 | TOY2 | 5002",
    "2 | human | 9606 | RENAMED | 5003",
    "3 | mouse, laboratory | 10090 | Absent | 9999",
    "3 | human | 9606 | TOY4 | 5004",
)


def gene_info(taxon, genes):
    rows = (
        f"{taxon}\t{9000 + n}\tToy{n}\t-\t-\t-\t1\t-\tgene\tprotein-coding" + "\t-" * 6
        for n in genes
    )
    return "\n".join(["#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs", *rows]) + "\n"


def orthologs_checksum(tx):
    """Return a number that changes whenever any pair of orthologs does. It is 0 without any."""
    checksums = read_link_checksums(tx)
    return sum(n for group, n in checksums.items() if group.kind == "orthologs") % 2**64


def linked(graph):
    """Return a sorted pair of symbols for each relationship."""
    cypher = "MATCH (a)-[:ORTHOLOG_OF]->(b) RETURN a.symbol, b.symbol"
    return sorted(" ".join(sorted(pair)) for pair in graph.query(cypher).to_numpy())


def genes(graph):
    return graph.query("MATCH (g:Gene) RETURN properties(g) AS p ORDER BY g.id")["p"].tolist()


def test_orthologs_change_no_gene_and_are_read_once_from_either_side(annotated, store, write):
    annotated.load(write("mouse", gene_info(10090, range(5))))
    annotated.add(toy.scores(), name="e")
    before = genes(annotated)
    (outcome,) = annotated.load(write("mgi", MGI), taxon="mouse")
    assert "2 of 3 genes of Mus musculus and 3 of 4 genes of Homo sapiens" in str(outcome)
    assert linked(annotated) == ["TOY1 Toy1", "TOY2 Toy2"]
    assert genes(annotated) == before
    assert annotated.load(write("again", MGI))[0].status == "unchanged"

    annotated.load(write("own.csv", "human,mouse\nTOY1,Toy1\nTOY0,Toy0\nTOY0,Toy0\n"))
    assert len(linked(annotated)) == 4
    pairs = store.read(lambda tx: read_orthologs(tx, "10090", "9606"))
    slots = {gene["id"]: gene.get("slot") for gene in before}
    assert pairs.to_numpy().tolist() == [
        [f"900{n}", -1, f"P1000{n}", slots[f"P1000{n}"]] for n in range(3)
    ]
    assert store.read(lambda tx: read_orthologs(tx, "9606", "10090"))["other_gene"].equals(
        pairs["gene"]
    )
    assert store.read(lambda tx: read_orthologs(tx, "9606", "7227")).empty


def test_orthologs_follow_the_genes_of_both_organisms(graph, store, write):
    (outcome,) = graph.load(write("mgi", MGI))
    assert "Not among the loaded organisms: Mus musculus, Homo sapiens" in str(outcome)
    assert genes(graph) == []
    graph.load(write("mouse", gene_info(10090, range(5))), write("toy.gaf", toy.gaf()))
    assert linked(graph) == ["TOY1 Toy1", "TOY2 Toy2"]
    first = store.read(orthologs_checksum)

    graph.load(write("human", toy.gene_info()))
    assert linked(graph) == ["TOY1 Toy1", "TOY2 Toy2", "TOY3 Toy2"]
    assert store.read(orthologs_checksum) != first
    graph.remove("source", "human")
    assert store.read(orthologs_checksum) == first

    graph.load(write("mouse", gene_info(10090, [2, 999])), replace=True)
    assert linked(graph) == ["TOY2 Toy2", "TOY4 Toy999"]
    graph.load(write("mgi", MGI.replace("TOY4", "TOY5")), replace=True)
    assert linked(graph) == ["TOY2 Toy2", "TOY5 Toy999"]
    graph.remove("source", "mouse")
    assert (linked(graph), store.read(orthologs_checksum)) == ([], 0)
    assert {gene["taxon"] for gene in genes(graph)} == {"9606"}


def test_a_run_on_another_organisms_sets_is_outdated_by_them_or_by_the_orthologs(annotated, write):
    def regulons(sign):
        rows = "".join(f"TOY99,TOY{n},{sign}\n" for n in range(10))
        annotated.load(write("tf.csv", "tf,target,mor\n" + rows), replace=True)

    def stays_current(change):
        annotated.activity("mouse", evidence="regulators")
        assert annotated.runs()["current"].any()
        change()
        return annotated.runs()["current"].any()

    pairs = "human,mouse\n" + "".join(f"TOY{n},Toy{n}\n" for n in range(toy.GENES))
    names = write("names", gene_info(10090, range(toy.GENES)))
    annotated.load(names, write("pairs.csv", pairs))
    annotated.load(write("yeast.gmt", "set\t\tY1\n"), taxon="yeast")
    regulons(1)
    annotated.add(toy.scores().rename(str.capitalize), name="mouse")
    assert stays_current(lambda: annotated.load(write("y.csv", "human,yeast\nTOY1,Y1\n")))
    assert not stays_current(lambda: regulons(-1))
    assert not stays_current(lambda: annotated.load(write("m.csv", "human,mouse\nTOY1,Toy50\n")))
    assert not stays_current(lambda: annotated.remove("source", "tf"))


def test_of_many_organisms_those_that_are_loaded_are_kept(graph, write):
    header = "#tax_id | GeneID | relationship | Other_tax_id | Other_GeneID"
    rows = "9606 | 5001 | Ortholog | 9823 | 9001", "9606 | 5002 | Ortholog | 9913 | 9002"
    ncbi = write("ncbi", tabs(header, *rows))
    graph.load(write("human", toy.gene_info()))
    before = toy.picture(graph)
    with pytest.raises(ag.InputError, match="Load the organisms' genes first"):
        graph.load(ncbi)
    assert toy.picture(graph) == before

    outcome, _ = graph.load(ncbi, write("pig", gene_info(9823, [1])))
    assert "Left out 1 organism" in str(outcome)
    graph.load(write("cattle", gene_info(9913, [2])))
    assert linked(graph) == ["TOY1 Toy1"]
    graph.load(ncbi)
    assert linked(graph) == ["TOY1 Toy1", "TOY2 Toy2"]
    graph.remove("source", "ncbi")
    assert linked(graph) == []


def test_orthofinder_columns_are_found_by_name_or_by_genes(annotated, write, monkeypatch):
    for taxon, prefix in (("my sponge", "g"), ("coral", "c")):
        sets = write(f"{prefix}.gmt", f"set\t\t{prefix}1\t{prefix}2\n")
        annotated.load(sets, taxon=taxon)
    groups = tabs(
        "Orthogroup | proteins | My_sponge.v2 | other_sponge | one | two",
        "OG0000000 | sp|P10001|TOY1_HUMAN, P10002 | g1 | g2 | c1 | c2",
        "OG0000001 | P10003 | g2 | g1 |  | ",
    )
    before = toy.picture(annotated)
    with monkeypatch.context() as patch:
        patch.setattr(relationships, "MAX_ORTHOLOG_PAIRS", 2)
        with pytest.raises(ag.InputError, match="would link 3 pairs"):
            annotated.load(write("groups.tsv", groups))
    assert toy.picture(annotated) == before
    (outcome,) = annotated.load(write("groups.tsv", groups))
    # Two columns fit the coral equally, so neither is taken for it.
    assert "Not among the loaded organisms: one, other_sponge, two" in str(outcome)
    assert linked(annotated) == ["TOY1 g1", "TOY2 g1", "TOY3 g2"]


def test_orthologs_that_were_stored_as_aliases_are_mended_by_loading_them_again(
    annotated, write, monkeypatch
):
    annotated.load(write("mouse", gene_info(10090, range(5))))
    before, path = genes(annotated), write("mgi", MGI)
    with monkeypatch.context() as patch:
        others = {name: form for name, form in TABLE_FORMATS.items() if name != "mgi"}
        patch.setattr("annograph.loader.knowledge.detect.TABLE_FORMATS", others)
        annotated.load(path, taxon="mouse")
    assert genes(annotated) != before
    assert annotated.load(path)[0].status == "replaced mgi"
    assert (genes(annotated), linked(annotated)) == (before, ["TOY1 Toy1", "TOY2 Toy2"])


def load_mouse(graph, write):
    """Load a mouse gene for each human one, with no evidence of its own."""
    graph.load(write("mouse", gene_info(10090, range(toy.GENES))))
    rows = [
        f"{n} | x | {taxon} | {stem}{n} | "
        for n in range(toy.GENES)
        for taxon, stem in ((10090, "Toy"), (9606, "TOY"))
    ]
    graph.load(write("mgi", MGI.splitlines(True)[0] + tabs(*rows)))


def test_run_scores_an_organism_without_annotations_on_human_sets(annotated, write, tmp_path):
    load_mouse(annotated, write)
    report = annotated.run(toy.scores().rename(str.capitalize), name="m", out=tmp_path / "r.html")
    assert "only activity is scored" in report.read_text()
    assert annotated.findings("m").results["activity"]["id"][0] == toy.process(0)


def test_another_organisms_substrates_do_not_displace_the_default_evidence(annotated, write):
    annotated.load(write("mouse.gaf", toy.gaf(taxon=10090)))
    substrates = pd.DataFrame({"gene": toy.PLANTED, "evidence": "citrate"})
    annotated.load(substrates, name="reactions", format="substrates", taxon="mouse")
    annotated.add(toy.contrasts(2), name="e", taxon="human")
    pd.testing.assert_frame_equal(
        annotated.compare(evidence="go,substrates"), annotated.compare(evidence="go")
    )


def test_go_by_name_is_another_organisms_although_there_are_own_sets(annotated, write):
    load_mouse(annotated, write)
    own = pd.DataFrame({"gene": [name.capitalize() for name in toy.PLANTED], "evidence": "own"})
    annotated.load(own, name="sets", taxon="mouse")
    for name, seed in (("m", 0), ("n", 1), ("o", 2)):
        annotated.add(toy.scores(seed).rename(str.capitalize), name=name, taxon="mouse")
    for analyse in (annotated.activity, annotated.consensus):
        assert analyse()["id"].iloc[0] == "own"
        assert analyse(evidence="go")["id"].iloc[0].startswith("GO:")
