"""The project's targets on one human contrast."""

import shutil
import time

import numpy as np

import annograph as ag
from annograph.analysis.centrality.depth import bigraph_depth
from annograph.analysis.registry import KsdOptions
from annograph.api.frames import to_evidence
from annograph.store.server.private import Server
from benchmarks.speed.bench import HUMAN, LIMMA, method, plain_function, verdict
from benchmarks.speed.measure import call, command


def run(bench):
    bench.table("Targets", "target", "")
    for work, name, evidence, options, share in (
        ("`ag.giga`, GO, 1,000 fresh shuffles", "giga", bench.evidence("go"), {}, 1 / 60),
        (
            "`ag.giga`, classic, IntAct, no shuffles",
            "giga",
            bench.evidence("IntAct", pairwise=True),
            {"classic": True, "permutations": 0},
            1 / 100,
        ),
        ("`ag.iga`, exact p, the GO processes", "iga", bench.processes, {}, 1 / 50),
        ("`ag.ksd`, functions with c^k", "ksd", bench.evidence("go:mf", terms="close"), {}, 1 / 40),
        (
            "`ag.ksd`, classic",
            "ksd",
            bench.evidence("go:mf", terms="close", classic=True),
            {"classic": True},
            1 / 112,
        ),
    ):
        bench.target(
            work, call(plain_function, name, bench.scores, evidence, options, repeats=5), share
        )
    for name, share in (("giga", 1 / 30), ("iga", 1 / 20)):
        timed = call(method, bench.human, name, ["limma"], {}, repeats=5)
        bench.target(f"a second `graph.{name}` on an open graph", timed, share)
    for name, share in (("giga", 1 / 9), ("iga", 1 / 7), ("ksd", 1 / 4)):
        command("--home", bench.human, name, "limma")
        timed = command("--home", bench.human, name, "limma", repeats=5)
        bench.target(f"`annograph {name}`, the whole process", timed, share, 1000)
    report = command("--home", bench.human, "report", "--out", bench.folder / "one.html", repeats=3)
    bench.target("`annograph report`, one contrast", report, 1 / 3)
    bench.target("`annograph --help`", command("--help", repeats=9), 1 / 50)

    home = bench.home("fresh")
    load = command("--home", home, "load", *(bench.data / file for file in HUMAN))
    bench.target("`annograph load`, ontology and GAF, on a new server", load, 1.2)
    starts = []
    for _ in range(3):
        Server(home).stop()
        starts.append(command("--home", home, "query", "RETURN 1"))
    bench.target("a stopped server to its first answer", sorted(starts)[1], 1 / 2)
    Server(home).stop()
    _after_installing(bench)
    _closed_form(bench)


def _after_installing(bench):
    """An empty folder for numba's compiled kernels stands for a new installation."""
    home, variables = bench.home("installed"), {"NUMBA_CACHE_DIR": str(bench.folder / "numba")}
    load = command("--home", home, "load", *(bench.data / file for file in HUMAN), **variables)
    bench.row("the same `load` as the first after installing", load, "", "")
    command("--home", home, "add", bench.data / LIMMA, **variables)
    # A new server and an empty cache make any first call slow, which is no part of installing.
    command("--home", home, "giga")
    calls = []
    for _ in range(2):
        shutil.rmtree(home / "cache")
        calls.append(command("--home", home, "giga", **variables))
    first, later = calls
    goal, met = f"{later.seconds:.3g} s and 1 s more", first.seconds <= later.seconds + 1
    bench.row("the first `annograph giga` after installing", first, goal, verdict(met))
    bench.discard(home)


def _closed_form(bench):
    """The walk kernel on the yeast graph, against its dense form in one matrix product."""
    with ag.connect(bench.yeast) as graph:
        table = graph.evidence("go:mf", terms="close", classic=True)
    block = to_evidence(table, weighted=True).matrix
    weights = np.random.default_rng(0).exponential(size=block.shape[0])
    times = []
    for _ in range(21):
        start = time.perf_counter()
        closed = bigraph_depth(block, weights, KsdOptions())
        times.append(time.perf_counter() - start)
    start = time.perf_counter()
    dense = _one_product(block.toarray() * weights[:, np.newaxis])
    ratio = (time.perf_counter() - start) / np.median(times)
    print(
        f"\nOn yeast ({len(dense):,} vertices) the walk kernel's closed form is {ratio:,.0f} times "
        f"faster than the one-product form (target 1,000: {verdict(ratio >= 1000)}). They differ "
        f"by at most {np.abs(closed - dense).max():.0e}."
    )


def _one_product(block):
    genes, n = len(block), sum(block.shape)
    kernel = np.eye(n)
    kernel[:genes, genes:] = block / np.sqrt(np.outer(block.sum(axis=1), block.sum(axis=0)))
    kernel[genes:, :genes] = kernel[:genes, genes:].T
    squared = 2 - 2 * kernel
    alpha = np.where(squared > 1e-12, np.maximum(squared, 1e-12) ** -0.5, 0)
    total, pulled = alpha.sum(axis=1), alpha @ kernel
    form = total**2 + np.einsum("ij,ij->i", pulled, alpha) - 2 * total * np.diag(pulled)
    return 1 - np.sqrt(form) / (n - 1)
