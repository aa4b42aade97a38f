import gzip

import pandas as pd
import pytest

import annograph as ag
from tests import toy
from tests.servers import empty
from tests.toy import function, gaf_row, picture, process


def values(graph, cypher, **parameters):
    return set(graph.query(cypher, **parameters).itertuples(index=False, name=None))


def terms_of(graph, symbol, link="ANNOTATED_WITH"):
    cypher = (
        f"MATCH (:Gene {{symbol: $symbol}})-[r:{link}]->(t) RETURN t.id AS id, r.codes AS codes"
    )
    return dict(graph.query(cypher, symbol=symbol).to_numpy())


def test_the_graph_has_the_documented_shape(annotated):
    assert values(annotated, "MATCH (s:Source) RETURN s.name, s.kind, coalesce(s.taxon, '')") == {
        ("toy", "ontology", ""),
        ("toy.gaf", "annotations", "9606"),
    }
    gene = """MATCH (g:Gene {id: 'P10011'})-[r]->(t:Term)-[:IS_A]->(p)
        RETURN g.symbol, r.source, t.id, p.id"""
    assert ("TOY11", "toy.gaf", process(1), process(90)) in values(annotated, gene)
    assert values(annotated, "MATCH (s:AnnographStore) RETURN s.format") == {(2,)}


def test_the_same_bytes_again_change_nothing(annotated, write):
    before, revision = (
        picture(annotated),
        values(annotated, "MATCH (s:AnnographStore) RETURN s.revision"),
    )
    (outcome,) = annotated.load(write("renamed.gaf", toy.gaf()))
    assert (outcome.name, outcome.status) == ("toy.gaf", "unchanged")
    assert picture(annotated) == before
    assert values(annotated, "MATCH (s:AnnographStore) RETURN s.revision") == revision


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.gaf", None, "does not exist"),
        ("empty.gaf", "", "is empty"),
        ("cut.gaf.gz", gzip.compress(toy.gaf().encode())[:-200], "cut short"),
        ("results.csv", "gene,log2FoldChange,pvalue\nTOY1,1.5,0.01\nTOY2,-1,0.2\n", "add"),
        ("newer.gaf", toy.gaf(gaf_row(0, process(5))), "replace=True"),
        ("newer.obo", toy.obo(release="2031-01-01"), "replace=True"),
    ],
)
def test_one_bad_file_leaves_the_graph_as_it_was(annotated, write, tmp_path, name, content, cause):
    before = picture(annotated)
    bad = tmp_path / name if content is None else write(name, content)
    with pytest.raises(ag.InputError, match=cause):
        annotated.load(write("good.gene_info", toy.gene_info()), bad)
    assert picture(annotated) == before


@pytest.mark.parametrize("limit", ["MAX_LINKS", "MAX_RECORDS"])
def test_a_load_past_a_limit_is_refused_before_any_write(annotated, write, monkeypatch, limit):
    before = picture(annotated)
    monkeypatch.setattr(f"annograph.loader.knowledge.load.{limit}", 100)
    with pytest.raises(ag.InputError, match="the limit is 100"):
        annotated.load(write("chain.sif", toy.alias_sif()))
    assert picture(annotated) == before


def test_replacing_takes_only_that_sources_links_and_keeps_what_results_touch(annotated, write):
    annotated.load(
        write("extra.gaf", "!gaf-version: 2.2\n" + gaf_row(50, process(0)) + "\n"), name="extra"
    )
    annotated.add(toy.scores(), name="e")
    annotated.giga()
    newer = write("next.gaf", toy.gaf(genes=range(1, 150)))
    with pytest.raises(ag.InputError, match="could replace any of extra, toy"):
        annotated.load(newer, replace=True)
    (outcome,) = annotated.load(newer, name="toy.gaf", replace=True)
    assert outcome.status == "replaced toy.gaf"
    sources = values(annotated, "MATCH (:Gene)-[r:ANNOTATED_WITH]->() RETURN DISTINCT r.source")
    assert sources == {("toy.gaf",), ("extra",)}
    module = (
        "MATCH (r:Run)-[:FOUND]->()-[:CONTAINS]->(g {symbol: 'TOY0'}) RETURN g.retired, r.latest"
    )
    assert values(annotated, module) == {(True, True)}
    assert "TOY0" not in annotated.giga()["genes"][0]


def test_removing_everything_leaves_nothing(annotated, write):
    annotated.load(write("n.gene_info", toy.gene_info()), write("s.gmt", toy.entrez_gmt()))
    annotated.add(toy.contrasts(2), name="e")
    modules = annotated.giga(evidence="all")
    annotated.ksd()
    for source in annotated.sources()["name"]:
        annotated.remove("source", source)
    assert annotated.findings().giga.empty
    run = annotated.runs("e/c0").query("method == 'giga' and direction == 'up'")["id"].item()
    kept = annotated.query("contrast_modules", experiment="e", contrast="c0", run=run)
    assert kept["genes"][0] == modules["genes"][0]
    annotated.remove("experiment", "e")
    assert picture(annotated) == []


def test_a_removed_source_comes_back_on_the_same_genes(annotated, write):
    annotated.add(toy.scores(), name="e")
    genes, before = "MATCH (g:Gene) RETURN g.id, g.slot, g.retired IS NULL", annotated.ksd()
    nodes = values(annotated, genes)
    annotated.remove("source", "toy.gaf")
    annotated.load(write("toy.gaf", toy.gaf()))
    assert values(annotated, genes) == nodes
    pd.testing.assert_frame_equal(annotated.ksd(), before)


@pytest.mark.parametrize("ontology_first", [True, False])
def test_annotations_follow_secondary_and_replaced_ids(graph, write, ontology_first):
    root = f"is_a: {toy.ROOTS['P']}"
    terms = {
        process(1): ("P", [root, f"alt_id: {process(2)}"]),
        process(3): ("P", ["is_obsolete: true", f"replaced_by: {process(4)}"]),
        process(4): ("P", ["is_obsolete: true", f"replaced_by: {process(2)}"]),
        process(5): ("P", ["is_obsolete: true"]),
    }
    rows = [
        gaf_row(0, process(2), "IEA"),
        gaf_row(0, process(3), "IMP"),
        gaf_row(0, process(5)),
        gaf_row(0, process(6)),
        gaf_row(1, process(2), qualifier="not|enables"),
    ]
    files = [write("o.obo", toy.obo(terms)), write("a.gaf", toy.gaf(*rows, genes=()))]
    outcomes = [graph.load(file)[0] for file in (files if ontology_first else files[::-1])]
    assert terms_of(graph, "TOY0") == {
        process(1): ["IEA", "IMP"],
        process(5): ["IDA"],
        process(6): ["IDA"],
    }
    assert terms_of(graph, "TOY1", "NOT_ANNOTATED_WITH").keys() == {process(1)}
    assert set(graph.evidence("go")[["gene", "evidence"]].itertuples(index=False, name=None)) == {
        ("TOY0", process(1)),
        ("TOY0", process(6)),
    }
    if ontology_first:
        assert "(2030-01-01)" in str(outcomes[1])
        assert "3 follow a secondary or replaced id, 1 are to obsolete" in str(outcomes[1])


def test_the_order_of_loading_changes_no_analysis(graph, connection, write):
    files = {
        "o": write("o.obo", toy.obo()),
        "a": write("a.gaf", toy.gaf()),
        "n": write("n.gene_info", toy.gene_info()),
        "s": write("s.gmt", toy.entrez_gmt()),
        "i": write("i.sif", toy.alias_sif()),
    }
    scores = toy.scores().rename(lambda name: name if name < "TOY5" else toy.ensembl(int(name[3:])))
    results = []
    for order in ("oansi+", "sia+on", "n+isao", "isn+oa"):
        empty(connection)
        for step in order:
            graph.add(scores, name="e") if step == "+" else graph.load(files[step])
        assert values(graph, "MATCH (g:Gene) WHERE g.retired IS NULL RETURN g.taxon, count(*)") == {
            ("9606", toy.GENES)
        }
        tables = graph.giga(evidence="all"), graph.ksd(evidence="all"), graph.iga(evidence="all")
        # A gene keeps the id of the first source that named it.
        results.append([t.drop(columns=["id", "evidence_ids"], errors="ignore") for t in tables])
    assert sorted(results[0][0]["genes"][0]) == toy.PLANTED
    for other in results[1:]:
        for first, second in zip(results[0], other, strict=True):
            pd.testing.assert_frame_equal(first, second, check_exact=True)


@pytest.mark.parametrize("order", ["an+", "na+", "n+a", "a+n"])
def test_a_renamed_gene_has_the_annotations_of_its_former_symbol(graph, write, order):
    files = {
        "a": write("a.gaf", toy.gaf().replace("\tTOY3\t", "\tOLD3\t")),
        "n": write("n.gene_info", toy.gene_info()),
    }
    graph.load(write("o.obo", toy.obo()))
    scores = toy.scores().rename({"TOY3": toy.ensembl(3)})
    for step in order:
        graph.add(scores, name="e") if step == "+" else graph.load(files[step])
    assert values(graph, "MATCH (g:Gene) WHERE g.retired IS NULL RETURN count(*)") == {(toy.GENES,)}
    assert set(graph.giga()["genes"][0]) == {*toy.PLANTED, "OLD3"} - {"TOY3"}


def test_genes_part_again_when_the_names_that_joined_them_go(annotated, write):
    annotated.load(write("n.gene_info", toy.gene_info()), write("s.gmt", toy.entrez_gmt()))
    both = "MATCH (:GeneSet)<--(g:Gene)-->(:Term) RETURN count(DISTINCT g)"
    assert values(annotated, both) == {(toy.GENES,)}
    annotated.remove("source", "n")
    assert values(annotated, both) == {(0,)}
    assert values(annotated, "MATCH (:Gene)-[r:MEMBER_OF]->() RETURN count(r)") == {(toy.GENES,)}
    assert values(annotated, "MATCH (g:Gene {symbol: 'TOY0'}) RETURN g.id") == {("P10000",)}


def test_an_interaction_is_stored_once_a_pair_and_source(annotated, write):
    annotated.load(
        write("n.sif", "TOY1\tpp\tTOY2\nTOY2\tpp\tTOY1\nTOY3\tpp\tTOY3\nP10001\tpp\tTOY2\n")
    )
    pairs = "MATCH (a)-[r:INTERACTS_WITH]->(b) RETURN a.symbol, b.symbol, r.source, count(r)"
    assert values(annotated, pairs) == {("TOY1", "TOY2", "n", 1)}


def test_a_gene_term_table_is_enough_for_any_organism(graph, write):
    rows = "".join(f"TOY{n}\t{process(n // 10)};{function(n % 12)}\n" for n in range(toy.GENES))
    graph.load(write("terms.tsv", "gene\tGO\n" + rows), taxon="my beetle")
    graph.add(toy.scores(), name="e")
    assert sorted(graph.giga()["genes"][0]) == toy.PLANTED
    assert graph.contrasts()["taxon"].tolist() == ["my beetle"]
    assert len(graph.ksd()) > toy.GENES


def test_names_edited_in_cypher_count_and_survive_a_load(annotated, write):
    annotated.query("MATCH (g:Gene {symbol: 'TOY0'}) SET g.aliases = ['mine']", write=True)
    annotated.load(write("n.sif", "TOY1\tpp\tTOY2\n"))
    annotated.add(toy.scores().rename({"TOY0": "mine"}), name="e")
    assert annotated.mapping("e").set_index("input_id").loc["mine", "symbol"] == "TOY0"


def test_awkward_names_stay_text(graph):
    names = ["x'}) DETACH DELETE n //", '"; DROP', "`a`:Gene", "$id"]
    table = pd.DataFrame({"gene": names, "evidence": names[::-1]})
    graph.load(table, name="it's `odd`", taxon="o'ahu")
    cypher = "MATCH (g:Gene {taxon: $taxon})-[{source: $source}]->(s) RETURN g.symbol, s.name"
    found = values(graph, cypher, taxon="o'ahu", source="it's `odd`")
    assert found == set(zip(names, names[::-1], strict=True))


def test_the_same_file_is_read_again_with_another_threshold(graph, write):
    rows = "".join(f"g{n}\tg{n + 1}\t{0.9 if n < 50 else 0.5}\n" for n in range(199))
    edges = write("edges.tsv", "source\ttarget\tscore\n" + rows)
    for threshold, count in ((0.8, 50), (0.4, 199)):
        graph.load(edges, min_score=threshold, replace=True)
        assert values(graph, "MATCH ()-[r:INTERACTS_WITH]->() RETURN count(r)") == {(count,)}


def test_naming_an_unidentified_organism_takes_its_experiments_along(graph, write):
    rows = "".join(f"TOY{n}\t{process(n // 10)}\n" for n in range(toy.GENES))
    graph.load(table := write("terms.tsv", "gene\tGO\n" + rows))
    graph.add(toy.scores(), name="e")
    graph.load(table, taxon="mould", replace=True)
    assert graph.contrasts()["taxon"].tolist() == ["mould"]
    assert sorted(graph.giga()["genes"][0]) == toy.PLANTED
    assert values(graph, "MATCH (g:Gene {symbol: 'TOY0'}) RETURN g.id") == {("TOY0",)}


def test_a_new_release_keeps_renumbered_genes_and_forgets_dropped_ones(annotated, write):
    annotated.add(toy.scores(), name="e")
    annotated.giga()
    newer = toy.gaf(genes=range(5, 200)).replace("\tP1005", "\tQ1005")
    annotated.load(write("next.gaf", newer), replace=True)
    assert annotated.contrasts()["measured"].tolist() == [195]
    assert values(annotated, "MATCH (g:Gene {symbol: 'TOY50'}) RETURN g.id") == {("P10050",)}


def test_a_score_is_refused_unless_one_of_the_files_has_scores(annotated, write):
    names, before = write("toy.gene_info", toy.gene_info()), picture(annotated)
    with pytest.raises(ag.InputError, match="no column of scores"):
        annotated.load(names, min_score=0.5)
    with pytest.raises(ag.InputError, match="no column of scores"):
        annotated.load(cypher="RETURN 'TOY1' AS gene, 'x' AS evidence", name="ours", min_score=0.5)
    assert picture(annotated) == before
    edges = write("edges.csv", "source,target,score\nTOY1,TOY2,0.9\nTOY2,TOY3,0.1\n")
    annotated.load(names, edges, min_score=0.5)
    assert values(annotated, "MATCH ()-[r:INTERACTS_WITH]->() RETURN r.score") == {(0.9,)}


def test_a_name_in_a_set_that_is_no_known_gene_is_named(annotated, write):
    (outcome,) = annotated.load(write("sets.gmt", "mine\tna\tTOY1\tTOY2\tTOY3\tTYO4\n"))
    assert "No source defines 1 name (TYO4)" in str(outcome)
