"""A graph in worker processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from operator import methodcaller

import pytest

import annograph as ag
from annograph.store.server.private import Server
from tests import toy
from tests.store.steps import add_gene, genes

pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")

TIMEOUT = 120
INHERITED = {}
KILLED_PARENT = """
import os, signal, sys
from annograph.store.client.store import find_store

store = find_store(sys.argv[1])
store.connect()
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
store.write(lambda writing: os.kill(os.getpid(), signal.SIGKILL))
"""


def echo(number):
    with INHERITED["graph"] as graph:
        return graph.query("RETURN $n AS n", n=number)["n"][0]


def inherited_genes():
    found = genes(INHERITED["store"])
    INHERITED["store"].close()
    return found


@pytest.fixture
def graph(connection, monkeypatch):
    with ag.connect(**connection) as opened:
        monkeypatch.setitem(INHERITED, "graph", opened)
        yield opened


@pytest.fixture
def inherited(private, monkeypatch):
    monkeypatch.setitem(INHERITED, "store", private)
    return private


def test_workers_and_their_parent_use_an_inherited_graph_at_once(graph):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        theirs = pool.map_async(echo, range(24), chunksize=1)
        assert [echo(number) for number in range(8)] == list(range(8))
        assert theirs.get(TIMEOUT) == list(range(24))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_analyse_in_a_graph_that_they_are_passed(graph, method, write):
    graph.load(write("toy.obo", toy.obo()), write("toy.gaf", toy.gaf()))
    graph.add(toy.contrasts(2), name="e")
    with multiprocessing.get_context(method).Pool(2) as pool:
        tasks = [pool.apply_async(methodcaller("giga", f"e/c{n}"), [graph]) for n in range(2)]
        found = [task.get(TIMEOUT) for task in tasks]
    assert set(graph.runs()["contrast"]) == {"c0", "c1"}
    assert found[0]["anchor"].tolist() == graph.giga("e/c0")["anchor"].tolist() != []


def test_a_worker_leaves_its_parents_open_write_alone(inherited, open_write):
    with open_write(inherited), multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(inherited_genes).get(TIMEOUT) == []
    assert genes(inherited) == ["slow"]


def test_a_worker_inherits_no_held_lock(inherited, home):
    held, forked = threading.Event(), threading.Event()

    def hold():
        with inherited._lock, Server(home).home.locked():
            held.set()
            forked.wait(TIMEOUT)

    threading.Thread(target=hold).start()
    held.wait(TIMEOUT)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        forked.set()
        assert pool.apply_async(inherited_genes).get(TIMEOUT) == []


def test_a_worker_does_not_keep_a_killed_parents_write_open(private, home):
    line = [sys.executable, "-c", KILLED_PARENT, os.fspath(home)]
    with subprocess.Popen(line, stdin=subprocess.PIPE) as parent:
        assert parent.wait() == -signal.SIGKILL
        writer = threading.Thread(target=add_gene, args=[private, "next"])
        writer.start()
        writer.join(TIMEOUT)
        assert genes(private) == ["next"]
