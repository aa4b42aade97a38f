"""A client or the server dies in the middle of a write."""

import itertools
import os
import signal
import subprocess
import sys
import threading

import pytest

import annograph as ag
from annograph.store.client.transaction import Transaction
from annograph.store.server.private import Server
from tests import toy
from tests.servers import empty
from tests.store.steps import kill

# Runs a command, and sends itself a signal before its nth statement.
VICTIM = """
import itertools, os, signal, sys
from annograph.__main__ import main
from annograph.store.client.transaction import Transaction

signal.signal(signal.SIGINT, signal.default_int_handler)
fatal, number = int(sys.argv.pop(1)), int(sys.argv.pop(1))
statements, send = itertools.count(1), Transaction._result

def result(*arguments):
    if next(statements) == fatal:
        os.kill(os.getpid(), number)
    return send(*arguments)

Transaction._result = result
main()
"""
WRITES = {
    "load": (["load", "names.gene_info"], lambda graph: graph.load("names.gene_info")),
    "replace": (
        ["load", "new.gaf", "--replace"],
        lambda graph: graph.load("new.gaf", replace=True),
    ),
    "add": (["add", "new.csv"], lambda graph: graph.add("new.csv")),
    "write-back": (["giga", "e/c1"], lambda graph: graph.giga("e/c1")),
}


class Scene:
    """One write, with the graph before and after it and the statements that change something."""

    def __init__(self, connection, name, monkeypatch):
        self.connection, self.monkeypatch = connection, monkeypatch
        self.arguments, self.write = WRITES[name]
        with self.reset() as graph:
            self.before, sent = content(graph), []
            self.watch(graph, lambda _, cypher: sent.append(cypher))
            self.after = content(graph)
        verbs = ("CREATE", "MERGE", "SET", "DELETE")
        self.changes = [n for n, cypher in enumerate(sent, 1) if any(v in cypher for v in verbs)]
        assert self.before != self.after

    def reset(self):
        empty(self.connection)
        graph = ag.connect(**self.connection)
        graph.load("toy.obo", "toy.gaf")
        graph.add(toy.contrasts(2).rename({"TOY0": toy.ensembl(0)}), name="e")
        graph.giga("e/c0")
        return graph

    def watch(self, graph, on_statement):
        statements, send = itertools.count(1), Transaction._result

        def result(tx, cypher, parameters):
            on_statement(next(statements), cypher)
            return send(tx, cypher, parameters)

        with self.monkeypatch.context() as patch:
            patch.setattr(Transaction, "_result", result)
            self.write(graph)


def content(graph):
    """The graph without its times, counters and database ids."""

    def plain(properties):
        return sorted(
            item for item in properties.items() if not item[0].endswith(("At", "revision", "Stamp"))
        )

    nodes = graph.query("MATCH (n) RETURN labels(n), properties(n)").to_numpy()
    links = graph.query(
        "MATCH (a)-[r]->(b) RETURN [type(r), a.id, a.name, b.id, b.name], properties(r)"
    ).to_numpy()
    return sorted(repr((key, plain(properties))) for key, properties in (*nodes, *links))


@pytest.fixture(autouse=True)
def files(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("toy.obo", toy.obo())
    write("toy.gaf", toy.gaf())
    write("new.gaf", toy.gaf(genes=range(5, 250)))
    write("names.gene_info", toy.gene_info())
    write("new.csv", toy.contrasts(30).to_csv())


@pytest.mark.parametrize(
    "name",
    ["replace", *(pytest.param(n, marks=pytest.mark.slow) for n in WRITES if n != "replace")],
)
def test_a_killed_or_interrupted_client_changes_nothing(name, connection, environment, monkeypatch):
    scene = Scene(connection, name, monkeypatch)
    middle, last = scene.changes[len(scene.changes) // 2], scene.changes[-1]
    with scene.reset() as graph:
        for fatal, number, code in (
            (scene.changes[0] + 1, signal.SIGKILL, -9),
            (middle, signal.SIGKILL, -9),
            (last, signal.SIGKILL, -9),
            (last, signal.SIGINT, 130),
        ):
            victim = [sys.executable, "-c", VICTIM, str(fatal), str(int(number)), *scene.arguments]
            done = subprocess.run(victim, env=os.environ | environment, capture_output=True)
            messages = done.stderr.decode()
            assert (done.returncode, "Traceback" in messages) == (code, False), messages
            assert content(graph) == scene.before
        scene.write(graph)
        assert content(graph) == scene.after


@pytest.mark.slow
@pytest.mark.parametrize("name", WRITES)
def test_a_killed_server_leaves_the_graph_before_or_after(name, home, monkeypatch):
    scene, server = Scene({"home": home}, name, monkeypatch), Server(home)
    middle, last = scene.changes[len(scene.changes) // 2], scene.changes[-1]
    # This one races with the last statements and the commit.
    racing = threading.Timer(0.01, kill, [server])
    with scene.reset() as graph:
        with pytest.raises(ag.StoreError):
            scene.watch(graph, lambda n, _: n == middle and kill(server))
        assert content(graph) == scene.before
        try:
            scene.watch(graph, lambda n, _: n == last and racing.start())
        except ag.StoreError:
            allowed = [scene.before, scene.after]
        else:
            allowed = [scene.after]
        racing.join()
        assert content(graph) in allowed
        scene.write(graph)
        assert content(graph) == scene.after
