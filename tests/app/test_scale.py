"""Many commands at once, many machines, and a large source."""

import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pandas as pd
import psutil
import pytest

import annograph as ag
from annograph.queries.write_back import RunWriter
from annograph.store.server.configuration import free_port
from annograph.store.server.private import Server
from tests import toy


@contextmanager
def own_home(folder):
    try:
        yield folder
    finally:
        Server(folder).stop()


@pytest.mark.slow
def test_twenty_commands_at_once_on_a_cold_home(tmp_path, write, graph):
    files = [write("toy.obo", toy.obo()), write("toy.gaf", toy.gaf())]
    commands = [["load", *files]] * 2
    commands += [["load", write(f"s{n}.gmt", f"s{n}\t\tTOY{n}\tTOY99\n")] for n in range(3)]
    for n in range(3):
        table = write(f"new{n}.csv", toy.scores(n, n).to_csv())
        commands += [["add", table]] * 2
    commands += [[method, "e"] for method in ("giga", "iga", "ksd")] * 3

    def prepare(opened):
        opened.load(*files)
        opened.add(toy.contrasts(3), name="e")

    def state(opened):
        findings = opened.findings()
        runs = opened.runs().drop(columns="created_at")
        listed = opened.sources().iloc[:, :-1], opened.contrasts(), runs
        return *listed, findings.giga, findings.iga, findings.ksd

    with own_home(tmp_path / "a home with spaces, é") as home:
        with ag.connect(home) as opened:
            prepare(opened)
        Server(home).stop()
        started = [
            subprocess.Popen(
                [sys.executable, "-m", "annograph", "--home", home, *arguments],
                stdout=subprocess.DEVNULL,
            )
            for arguments in commands
        ]
        assert [process.wait() for process in started] == [0] * 20
        servers = [
            process
            for process in psutil.process_iter(["name", "cwd"])
            if process.info["name"] == "java" and str(home) in (process.info["cwd"] or "")
        ]
        assert len(servers) == 1
        with ag.connect(home) as opened:
            at_once = state(opened)
    prepare(graph)
    for method, *arguments in commands:
        getattr(graph, method)(*arguments)
    for first, second in zip(at_once, state(graph), strict=True):
        pd.testing.assert_frame_equal(first, second)


@pytest.fixture
def cluster(tmp_path):
    """The address of a Dask scheduler on loopback, and its two worker processes."""
    from distributed import Client

    port = free_port()
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    roles = [
        ["scheduler", "--port", str(port)],
        *[["worker", address, "--no-nanny", "--nthreads", "1"]] * 2,
    ]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *local], cwd=tmp_path, stderr=subprocess.DEVNULL
        )
        for role in roles
    ]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_gives_the_same_results_with_a_worker_killed_midway(annotated, cluster, monkeypatch):
    address, workers = cluster
    annotated.add(toy.contrasts(90), name="e")
    local = annotated.giga(), annotated.ksd("e/c1?")
    pd.testing.assert_frame_equal(annotated.ksd("e/c1?", scheduler=address), local[1])
    write_runs = RunWriter.write

    def write_and_kill(*arguments):
        workers[0].kill()
        write_runs(*arguments)

    monkeypatch.setattr(RunWriter, "write", write_and_kill)
    pd.testing.assert_frame_equal(annotated.giga(scheduler=address, force=True), local[0])
    assert workers[0].wait() == -9


@pytest.mark.slow
def test_a_source_loads_that_no_transaction_could_hold(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOGRAPH_MEMORY", "1500M")
    first = np.repeat(np.arange(4000), 100)
    second = (first + np.tile(np.arange(1, 101), 4000)) % 4000
    edges = pd.DataFrame({"a": first, "type": "pp", "b": second}).astype(str)
    edges[["a", "b"]] = "g" + edges[["a", "b"]]
    edges.to_csv(tmp_path / "large.sif", sep="\t", header=False, index=False)
    with own_home(tmp_path / "home") as home, ag.connect(home) as graph:
        graph.load(tmp_path / "large.sif", taxon="large")
        count = graph.query("MATCH ()-[r:INTERACTS_WITH]->() RETURN count(r)")
        assert count.iloc[0, 0] == 400_000
