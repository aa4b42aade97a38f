"""Cached evidence and shuffles give the results of fresh ones, and follow every change."""

import shutil
from operator import methodcaller

import numpy as np
import pandas as pd
import pytest

import annograph as ag
from annograph.analysis.centrality.term_z import TermZ
from annograph.analysis.giga import classic, search
from annograph.queries import evidence_cache
from tests import toy


@pytest.fixture
def exports(monkeypatch):
    """The list to which each export from Neo4j adds its options."""
    calls, export = [], evidence_cache.export_evidence

    def counted(tx, taxon, sources, options):
        calls.append(options)
        return export(tx, taxon, sources, options)

    monkeypatch.setattr(evidence_cache, "export_evidence", counted)
    return calls


def results(graph):
    tables = [graph.giga("e"), graph.iga("e"), graph.ksd("e"), graph.activity("e")]
    return pd.concat([*tables, graph.giga("e", classic=True, permutations=30)])


def forbid_shuffles(patch):
    patch.delattr(search, "map_permutations")
    patch.delattr(classic, "map_permutations")
    patch.delattr(TermZ, "_null_mean_and_sd")


def test_results_are_the_same_from_memory_from_disk_and_after_damage(
    annotated, connection, store, exports, monkeypatch
):
    annotated.add(toy.scores(), name="e")
    fresh, count = results(annotated), len(exports)
    with monkeypatch.context() as patch, ag.connect(**connection) as other:
        forbid_shuffles(patch)
        pd.testing.assert_frame_equal(results(annotated), fresh)
        pd.testing.assert_frame_equal(results(other), fresh)
    assert len(exports) == count

    first, second, *rest = sorted(store.cache_folder.glob("*/*.zip"))
    shutil.copy(first, second)
    for path in (first, *rest):
        path.write_bytes(path.read_bytes()[:-30])
    with ag.connect(**connection) as other:
        pd.testing.assert_frame_equal(results(other), fresh)
    assert len(exports) == 2 * count


def test_shuffles_are_shared_only_where_they_are_the_same(annotated, connection, store):
    noise = np.random.default_rng(0).normal(0, 3, len(scores := toy.scores()))
    annotated.add(scores + noise, name="all")
    annotated.add((scores + noise).iloc[::2], name="half")
    annotated.add((scores + noise).round(), name="tied")
    choices = [{}, {"seed": 1}, {"direction": "down"}, {"evidence": "go:bp"}]
    only_giga = [{"permutations": 50}, {"max_size": 5}, {"max_evidence": 15}, {"classic": True}]
    calls = [methodcaller("ksd", "all", **choice) for choice in choices]
    calls += [methodcaller("giga", "all", alpha=1, **choice) for choice in choices + only_giga]
    calls += [methodcaller(name, other) for name in ("giga", "ksd") for other in ("half", "tied")]
    for call, shared in [(call, call(annotated)) for call in calls]:
        shutil.rmtree(store.cache_folder / "shuffles")
        with ag.connect(**connection) as other:
            pd.testing.assert_frame_equal(call(other), shared)


def test_an_edit_of_a_name_reaches_the_cached_evidence(annotated):
    term = annotated.evidence()["evidence"][0]
    annotated.query(f"MATCH (t:Term {{id: '{term}'}}) SET t.name = 'renamed'", write=True)
    assert annotated.evidence()["name"][0] == "renamed"


def test_only_a_write_that_may_change_evidence_repeats_the_export(annotated, exports):
    annotated.add(toy.scores(), name="e")
    gene = "MATCH (g:Gene {symbol: 'TOY0'}) "
    annotated.evidence()
    for write, repeats in (
        ("MATCH (c:Contrast) SET c.values = [v IN c.values | -v], c.meta_lab = 'ours'", False),
        ("CREATE (:Freezer {shelf: 1})", False),
        (gene + "SET g.symbol = 'TOY0'", True),
        (gene + "SET g += {name: 'x'}", True),
        (gene + "REMOVE g.name", True),
        (gene + "SET g:Checked", True),
        (gene + "MATCH (g)-[link]->() SET link.codes = ['IEA']", True),
        (gene + "CREATE (g)-[:IN]->(:Freezer)", True),
        (gene + "MATCH (g)-[link:IN]->() DELETE link", True),
    ):
        before = len(exports)
        annotated.query(write, write=True)
        annotated.evidence()
        assert len(exports) - before == repeats, write


def test_new_slots_need_no_new_export(annotated, store, exports):
    annotated.add(toy.scores(), name="e")
    before = annotated.iga("e")
    stamp = "MATCH (store:AnnographStore) SET store.slotStamp = randomUUID()"
    unmeasure = "MATCH (gene:Gene) WHERE gene.slot % 2 = 1 REMOVE gene.slot"
    store.write(lambda tx: [tx.run(stamp), tx.run(unmeasure)], knowledge=False)
    after = annotated.iga("e")
    assert len(exports) == 1
    assert not after.equals(before)
    store.write(lambda _: None)
    pd.testing.assert_frame_equal(annotated.iga("e"), after)


def test_an_export_during_a_commit_is_not_cached(annotated, store, monkeypatch):
    export, torn = evidence_cache.export_evidence, []

    def interrupted(*arguments):
        evidence = export(*arguments)
        if not torn:
            torn.append(store.write(lambda _: None, knowledge=False))
            evidence.nodes["name"] = "torn"
        return evidence

    monkeypatch.setattr(evidence_cache, "export_evidence", interrupted)
    assert "torn" not in set(annotated.evidence()["name"])
