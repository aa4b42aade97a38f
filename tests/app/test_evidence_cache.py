"""Cached evidence and shuffles give the results of fresh ones, and follow every change."""

import shutil

import pandas as pd
import pytest

import annograph as ag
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
    return pd.concat([graph.giga("e"), graph.iga("e"), graph.ksd("e"), graph.activity("e")])


def test_results_are_the_same_from_memory_from_disk_and_after_damage(
    annotated, connection, store, exports
):
    annotated.add(toy.scores(), name="e")
    fresh, count = results(annotated), len(exports)
    pd.testing.assert_frame_equal(results(annotated), fresh)
    with ag.connect(**connection) as other:
        pd.testing.assert_frame_equal(results(other), fresh)
    assert len(exports) == count

    first, second, *rest = sorted(store.cache_folder.glob("evidence/*.zip"))
    shutil.copy(first, second)
    for path in (first, *rest):
        path.write_bytes(path.read_bytes()[:-30])
    with ag.connect(**connection) as other:
        pd.testing.assert_frame_equal(results(other), fresh)
    assert len(exports) == 2 * count


def test_an_edit_of_a_name_reaches_the_cached_evidence(annotated):
    term = annotated.evidence()["evidence"][0]
    annotated.query(f"MATCH (t:Term {{id: '{term}'}}) SET t.name = 'renamed'", write=True)
    assert annotated.evidence()["name"][0] == "renamed"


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
