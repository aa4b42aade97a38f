"""A write that exceeds one transaction's memory is still whole or not at all."""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from annograph.core.errors import InputError
from annograph.store.client import database
from annograph.store.client.schema import read_store_node
from tests.servers import driver_of, open_store
from tests.store.steps import genes, kill, revision

HUGE = 2**40
CREATE = "CREATE (:Gene {id: $id})"
WHOLE = ["a", "b", "c", "d"]

CLIENT = """
import pickle, sys
from annograph.store.client import database
from annograph.store.client.store import find_store
from tests.store.test_journal import write_four

connection, moment = pickle.load(sys.stdin.buffer)
run_next, steps = database.run_next, []

def pause():
    print("paused", flush=True)
    sys.stdin.buffer.read()

def step(transaction):
    run_next(transaction)
    steps.append(1)
    if len(steps) == moment:
        pause()

database.run_next = step
find_store(**connection).write(lambda tx: (write_four(tx), moment == 0 and pause()))
"""


def write_four(tx):
    """Write one gene directly and three through the journal. The last needs the one before it."""
    tx.run_bulk(CREATE, 1, id="a")
    tx.run_bulk(CREATE, HUGE, id="b")
    tx.run_bulk(CREATE, 1, id="c")
    tx.run_bulk("MATCH (:Gene {id: 'c'}) CREATE (:Gene {id: $id})", 1, id="d")


def stored(connection):
    """Return the genes and the number of journal entries, as a client without annograph would."""
    with driver_of(connection) as driver:
        cypher = """RETURN COLLECT { MATCH (g:Gene) RETURN g.id ORDER BY g.id },
            COUNT { (:AnnographJournal) }"""
        return tuple(driver.execute_query(cypher).records[0])


def kill_client(connection, moment):
    """Kill a client before its commit (0), or in the transaction of its nth deferred statement."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    paths = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", CLIENT], env=paths, **pipes) as client:
        client.stdin.write(pickle.dumps((connection, moment)))
        client.stdin.flush()
        said = client.stdout.readline()
        client.kill()
    assert said.strip() == b"paused"


def test_deferred_statements_run_in_order_after_the_commit(store, connection):
    def work(tx):
        write_four(tx)
        return tx.rows("MATCH (g:Gene) RETURN g.id AS id"), stored(connection)

    before = revision(store)
    assert store.write(work) == ([{"id": "a"}], ([], 3))
    assert (stored(connection), revision(store)) == ((WHOLE, 0), before + 4)


def test_parameters_keep_their_types(store):
    row = {"id": "a", "bytes": b"\x00\xff", "list": [1.5, float("inf")], "big": 2**62, "no": None}
    store.write(lambda tx: tx.run_bulk("CREATE (g:Gene) SET g = $row", HUGE, row=row))
    read = store.read(lambda tx: tx.row("MATCH (g:Gene) RETURN properties(g) AS p"))["p"]
    assert read | {"no": None} == row


def test_a_refused_write_leaves_nothing(store, connection):
    def work(tx):
        write_four(tx)
        raise InputError("refused")

    with pytest.raises(InputError, match="refused"):
        store.write(work)
    assert stored(connection) == ([], 0)


def test_a_client_killed_before_its_commit_has_written_nothing(store, connection):
    kill_client(connection, 0)
    assert (stored(connection), genes(store)) == (([], 3), [])
    store.write(lambda tx: tx.run_bulk(CREATE, HUGE, id="later"))
    assert stored(connection) == (["later"], 0)


@pytest.mark.parametrize("first", ["read", "query", "write"])
def test_whoever_comes_next_finishes_a_client_killed_after_its_commit(store, connection, first):
    kill_client(connection, 2)
    assert stored(connection) == (["a", "b"], 2)
    cypher = "MATCH (g:Gene) RETURN count(g) AS n"
    if first == "query":
        assert store.query(cypher, {})["n"].item() == 4
    else:
        assert getattr(store, first)(lambda tx: tx.row(cypher))["n"] == 4
    assert stored(connection) == (WHOLE, 0)


def test_a_write_is_finished_after_the_server_was_killed_too(private, home, server):
    kill_client({"home": home}, 2)
    kill(server)
    assert genes(private) == WHOLE


@pytest.mark.parametrize("other", ["reader", "writer"])
def test_another_client_never_sees_a_part(store, connection, monkeypatch, other):
    """It starts between two deferred statements, while the first client holds no lock."""
    halfway, seen = threading.Event(), threading.Event()

    def pause(_amount):
        halfway.set()
        assert seen.wait(120)

    empty_journal = database.Database._empty_journal
    monkeypatch.setattr(store.connect(), "_empty_journal", lambda _: empty_journal(first, pause))
    first = store.connect()
    with ThreadPoolExecutor(1) as pool, closing(open_store(**connection)) as second:
        writing = pool.submit(store.write, write_four)
        try:
            assert halfway.wait(120)
            assert stored(connection) == (["a", "b"], 2)
            if other == "writer":
                second.write(lambda tx: tx.run_bulk("MATCH (g:Gene {id: 'd'}) DELETE g", HUGE))
            assert genes(second) == (WHOLE if other == "reader" else WHOLE[:3])
        finally:
            seen.set()
        writing.result()
    assert stored(connection) == (WHOLE if other == "reader" else WHOLE[:3], 0)


def test_a_reader_that_missed_the_journal_is_retried(store, monkeypatch):
    """During a commit, the store node can have its new revision before it names the journal."""
    with monkeypatch.context() as patch:
        patch.setattr(store.connect(), "_finish", lambda _: None)
        store.write(write_four)
    missed = ["journal"]

    def half_committed(transaction):
        node = read_store_node(transaction)
        return {key: value for key, value in node.items() if key not in missed}

    def work(tx):
        missed.clear()
        count = tx.row("MATCH (g:Gene) RETURN count(g) AS n")["n"]
        store.connect().wait_for_writers()
        return count

    monkeypatch.setattr("annograph.store.client.revision.read_store_node", half_committed)
    assert store.read(work) == 4


def test_concurrent_writers_and_a_reader_see_only_whole_writes(store):
    def write(name):
        for number in range(5):
            ids = [f"{name}{number}{part}" for part in "xyz"]
            store.write(lambda tx, ids=ids: [tx.run_bulk(CREATE, HUGE, id=n) for n in ids])

    with ThreadPoolExecutor(2) as pool:
        writers, counts = [pool.submit(write, name) for name in "ab"], set()
        while not all(writer.done() for writer in writers):
            counts.add(len(genes(store)))
        for writer in writers:
            writer.result()
    assert {count % 3 for count in counts} == {0}
    assert len(genes(store)) == 30
