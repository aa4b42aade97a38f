"""Whatever is written, by whichever process, a cached answer equals the uncached one."""

import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest

import annograph as ag
from annograph.queries import pieces
from annograph.queries.catalog import named_query
from annograph.store.client.database import Database
from tests import toy
from tests.servers import driver_of

ROUNDS = 10
FIXED = 12
KEY = ["experiment", "contrast"]
EDITS = [
    "MATCH (c:Contrast {name: 'c1'}) WITH c ORDER BY c.experiment SKIP $n % 5 LIMIT 1 "
    "SET c.values = [value IN c.values | 1 - value]",
    "MATCH (c:Contrast) WHERE c.padj IS NOT NULL SET c.padj = [p IN c.padj | p / 2]",
    "MATCH (:Gene {symbol: 'TOY' + $n})-[link:ANNOTATED_WITH]->() DELETE link",
    "MATCH (t:Term {id: 'GO:1000000'}) SET t.name = 'renamed ' + $n",
    "MATCH (e:Experiment {name: 'fixed1'}) SET e.meta_lab = 'lab ' + $n",
]


def table(seed):
    """Values with ties and gaps, of which some rows have names that only a later load defines."""
    rng = np.random.default_rng(seed)
    values = pd.DataFrame({f"c{n}": toy.scores(seed + n, rng.integers(3)) for n in range(3)})
    values = values.round(rng.choice([0, 2, 12])).mask(rng.random(values.shape) < 0.05)
    if seed % 3 == 0:
        effects, p = values["c0"] * rng.random(toy.GENES), rng.random(toy.GENES) ** 200
        values = pd.DataFrame({"logFC": effects, "t": values["c0"], "P.Value": p, "adj.P.Val": p})
    return values.rename({f"TOY{n}": f"NEW{n}" for n in rng.integers(0, 12, 3)})


@cache
def open_graph(connection, journalled):
    """Give a worker's one graph. Its small pieces merge early, and its writes may be deferred."""
    pieces._MOST_SMALL = 2
    if journalled:
        Database.memory = 0
    return ag.connect(**dict(connection))


def change(connection, journalled, seed, folder):
    graph, rng = open_graph(connection, journalled), np.random.default_rng(seed)
    name, n = f"e{rng.integers(3)}", int(rng.integers(12))
    aliases, sets = folder / f"{seed}.tsv", folder / f"{seed}.gmt"
    aliases.write_text(f"gene\talias\nTOY{rng.integers(12)}\tNEW{n}\n")
    sets.write_text(f"s\t\tNEW{n}\t" + "\t".join(f"TOY{g}" for g in rng.choice(30, 9, False)))
    changes = [
        lambda: graph.add(table(seed), name=name, replace=True),
        lambda: graph.add(table(seed), name=f"fixed{n}", replace=True),
        lambda: remove(graph, "experiment", name),
        lambda: graph.load(aliases, name="aliases", replace=True),
        lambda: graph.load(sets, name="sets", replace=True),
        lambda: graph.query(EDITS[seed % len(EDITS)], n=n, write=True),
        lambda: remove(graph, "source", "aliases"),
    ]
    changes[seed % len(changes)]()


def remove(graph, kind, name):
    """Remove something, unless it is not stored."""
    with suppress(ag.InputError):
        graph.remove(kind, name)


def answers(graph):
    return {
        "similar": graph.similar("query", top=4),
        "opposite": graph.similar("query", "fixed*", opposite=True, top=2),
        "gene": graph.gene("TOY1"),
        "gene_values": graph.query("gene_values", gene="TOY2"),
        "compare": graph.compare(evidence="all"),
        "sets": graph.consensus(evidence="all"),
        "genes": graph.consensus(of="genes"),
        "activity": graph.activity("query", evidence="all"),
    }


def ask(connection, journalled):
    return answers(open_graph(connection, journalled))


def uncached(connection, folder):
    """Answer with empty caches, and check the answers against plain Cypher and pandas."""
    with ag.connect(**connection) as graph:
        graph._store.cache_folder = folder
        found = answers(graph)
        plain = graph.query(
            named_query("gene_values").text, gene="TOY2", experiment=None, taxon=None
        )
        rows = graph.query(
            """MATCH (:Experiment)-[:HAS_CONTRAST]->(c), (g:Gene) WHERE NOT isNaN(c.values[g.slot])
            RETURN c.experiment AS experiment, c.name AS contrast, g.symbol AS gene,
              c.values[g.slot] AS value, c.effects[g.slot] AS effect, c.padj[g.slot] AS padj,
              EXISTS { (g)-[:ANNOTATED_WITH]->() } AS annotated"""
        ).set_index(KEY)
    assert found["gene_values"]["value"].is_monotonic_decreasing
    by_name = (own.set_index(KEY).sort_index() for own in (found["gene_values"], plain))
    pd.testing.assert_frame_equal(*by_name, rtol=1e-6)
    values = rows[rows["annotated"]].set_index("gene", append=True)["value"].unstack([0, 1])
    best = values.corr("spearman")["query"].iloc[:, 0].drop("query", level=0)
    assert found["similar"]["correlation"].tolist() == pytest.approx(best.nlargest(4).tolist())
    measured = found["gene"].query("kind == 'contrast'").set_index(KEY)
    stored = rows[rows["gene"] == "TOY1"][["value", "effect", "padj"]].astype(float).sort_index()
    pd.testing.assert_frame_equal(measured[list(stored)].sort_index(), stored, rtol=1e-6, atol=0)
    return found


def assert_same(found, expected):
    for name, own in expected.items():
        pd.testing.assert_frame_equal(found[name], own, rtol=1e-9, obj=name)


@pytest.fixture
def filled(annotated):
    for n in range(FIXED):
        annotated.add(table(n), name=f"fixed{n}")
    annotated.add(toy.scores(99), name="query")
    return annotated


def test_random_writes_of_two_processes(filled, connection, tmp_path):
    keywords, context = tuple(connection.items()), multiprocessing.get_context("spawn")
    seeds = np.random.default_rng(0).permutation(2 * ROUNDS).reshape(ROUNDS, 2) + 100
    seen = set()
    with ProcessPoolExecutor(1, context) as first, ProcessPoolExecutor(1, context) as second:
        workers = [(first, False), (second, True)]
        for number, pair in enumerate(seeds.tolist()):
            writes = [
                worker.submit(change, keywords, journalled, seed, tmp_path)
                for (worker, journalled), seed in zip(workers, pair, strict=True)
            ]
            for write in writes:
                write.result()
            asked = [worker.submit(ask, keywords, journalled) for worker, journalled in workers]
            expected = uncached(connection, tmp_path / f"empty {number}")
            for found in asked:
                assert_same(found.result(), expected)
            seen.add(expected["compare"].to_csv())
    assert len(seen) > ROUNDS / 2
    assert expected["activity"]["seen_in"].notna().any()


def cache_files(graph):
    files = sorted(path for path in graph._store.cache_folder.rglob("*") if path.is_file())
    assert {path.suffix for path in files} == {".npy", ".zip"}
    return files


def test_a_deleted_truncated_or_foreign_cache_changes_no_result(filled, connection, tmp_path):
    folder, foreign = filled._store.cache_folder, tmp_path / "foreign"
    answers(filled)
    shutil.copytree(folder, foreign)
    for n in range(FIXED):
        filled.add(table(50 + n), name=f"fixed{n}", replace=True)
    filled.query(EDITS[2], n=3, write=True)
    expected = uncached(connection, tmp_path / "empty")

    def truncate(share):
        for path in cache_files(filled):
            path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])

    def zero(start, end):
        for path in cache_files(filled):
            content = np.fromfile(path, np.uint8)
            content[int(start * len(content)) : int(end * len(content))] = 0
            content.tofile(path)

    def exchange():
        files = cache_files(filled)
        contents = [path.read_bytes() for path in files]
        for path, content in zip(files, contents[1:] + contents[:1], strict=True):
            path.write_bytes(content)

    def replace_by(make):
        shutil.rmtree(folder)
        make()

    for damage in (
        lambda: replace_by(lambda: shutil.copytree(foreign, folder)),
        lambda: shutil.rmtree(folder),
        lambda: truncate(0.99),
        lambda: truncate(0),
        lambda: zero(0.5, 1),
        lambda: [zero(0.4, 0.6), filled.refresh()],
        exchange,
        lambda: replace_by(lambda: folder.write_text("No folder can be made here.")),
    ):
        damage()
        assert_same(answers(filled), expected)
        with ag.connect(**connection) as opened:
            assert_same(answers(opened), expected)
    folder.unlink()


def test_after_an_add_no_vector_is_read_from_the_graph(filled, monkeypatch):
    monkeypatch.setattr("annograph.api.matrix.read_vectors", None)
    filled.add(table(77), name="fixed0", replace=True)
    filled.query("MATCH (c:Contrast) SET c.values = c.values", write=True)
    assert len(answers(filled)["similar"]) == 4


def test_removed_contrasts_leave_the_cache(filled):
    for n in range(FIXED):
        filled.remove("experiment", f"fixed{n}")
    files = pieces.Pieces(filled._store.cache_folder).paths()
    assert [len(pieces.open_piece(path)["checksum"]) for path in files] == [1]


def test_an_edit_that_was_not_refreshed_is_not_cached_as_the_file(filled, connection):
    with driver_of(connection) as driver:
        driver.execute_query(
            "MATCH (c:Contrast {experiment: 'query'}) SET c.values = [v IN c.values | -v]"
        )
    shutil.rmtree(filled._store.cache_folder)
    edited = filled.query("gene_values", gene="TOY0", experiment="query")["value"][0]
    filled.add(toy.scores(99), name="again")
    again = filled.query("gene_values", gene="TOY0", experiment="again")["value"][0]
    assert again == pytest.approx(toy.scores(99)["TOY0"]) != edited


@pytest.mark.parametrize(("scale", "offset"), [(1e-60, 0), (1e60, 0), (1, 1e9)])
def test_values_beyond_single_precision_keep_their_order(annotated, scale, offset):
    values = pd.DataFrame({"a": toy.scores(0), "b": toy.scores(1)})
    annotated.add(values, name="e")
    annotated.query(
        "MATCH (c:Contrast) SET c.values = [v IN c.values | v * $scale + $offset]",
        scale=scale,
        offset=offset,
        write=True,
    )
    expected = values.corr("spearman").iloc[0, 1]
    assert annotated.similar("e/a")["correlation"][0] == pytest.approx(expected)
