"""Ten times the genes or the edges: in the analyses, and through the store."""

import numpy as np
import pandas as pd

from annograph.store.server.private import Server
from benchmarks.speed import inputs
from benchmarks.speed.bench import YEAST, plain_function, read_scores, verdict
from benchmarks.speed.measure import call, command

LIMIT = 12
_YEAST_FILES = {
    "annotations.gaf": inputs.headless(YEAST[1], 1, 2, 10, 16),
    "network.txt": inputs.KNOWLEDGE["string"],
    "stress.tsv": inputs.EXPERIMENTS["side by side"],
}


def run(bench):
    _analyses(bench)
    table(bench, "Ten times yeast, through the store")
    small, large = (_through_the_store(bench, copies) for copies in (1, 10))
    for work in small:
        row(bench, work, small[work], large[work])


def table(bench, title):
    more = ("seconds at 1×", "peak MB at 1×", "growth in time", "in memory", f"limit {LIMIT}")
    bench.table(title, *more)


def row(bench, work, small, large):
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    before = f"{small.seconds:.3g}", f"{small.megabytes:,.0f}"
    met = verdict(max(time, memory) <= LIMIT)
    bench.row(work, large, *before, f"{time:.1f}", f"{memory:.1f}", met)


def _analyses(bench):
    table(bench, "Ten times the human evidence")
    functions, classic = (
        bench.evidence("go:mf", terms="close"),
        {"classic": True, "permutations": 0},
    )
    for work, name, evidence, options in (
        ("`ag.giga`, GO", "giga", bench.evidence("go"), {}),
        ("`ag.giga`, classic, IntAct", "giga", bench.evidence("IntAct", pairwise=True), classic),
        ("`ag.iga`, GO processes", "iga", bench.processes, {}),
        ("`ag.ksd`, functions", "ksd", functions, {}),
        ("`ag.pagerank`, functions", "pagerank", functions, {}),
    ):
        small = call(plain_function, name, bench.scores, evidence, options)
        for grown, multiply in (("genes and edges", _more_genes), ("edges alone", _more_edges)):
            scores, links = multiply(read_scores(bench.scores), pd.read_parquet(evidence))
            files = bench.folder / "more scores.parquet", bench.folder / "more links.parquet"
            scores.to_frame().to_parquet(files[0])
            links.to_parquet(files[1])
            row(bench, f"{work}: {grown}", small, call(plain_function, name, *files, options))


def _more_genes(scores, links):
    """Ten copies of the graph side by side, each with new noise on its scores."""
    random, tags = np.random.default_rng(0), [f" {copy}" for copy in range(10)]
    noisy = [(scores + random.normal(0, 0.5, len(scores))).add_suffix(tag) for tag in tags]
    copies = [links.assign(gene=links["gene"] + t, evidence=links["evidence"] + t) for t in tags]
    return pd.concat(noisy), pd.concat(copies, ignore_index=True)


def _more_edges(scores, links):
    """The graph, and nine copies of its evidence nodes whose genes have changed places."""
    random, (places, genes) = np.random.default_rng(0), links["gene"].factorize()
    copies = [
        links.assign(
            gene=genes[random.permutation(len(genes))[places]],
            evidence=links["evidence"] + f" {copy}",
        )
        for copy in range(9)
    ]
    return scores, pd.concat([links, *copies], ignore_index=True)


def _through_the_store(bench, copies):
    """The ontology stays as it is, so each term has ten times the genes."""
    annotations, network, stress = (
        inputs.write(bench.folder / name, make(bench.data), copies)
        for name, make in _YEAST_FILES.items()
    )
    home = bench.home(f"{copies} yeasts")
    command("--home", home, "load", bench.data / YEAST[0])
    steps = {
        work: command("--home", home, *arguments)
        for work, arguments in {
            "`load`, GAF": ["load", annotations],
            "`load`, STRING": ["load", network, "--name", "network"],
            "`add`, 14 contrasts": ["add", stress],
            "`giga`, GO, 14 contrasts": ["giga", "--evidence", "go"],
            "`giga`, STRING, 14 contrasts": ["giga", "--evidence", "network"],
        }.items()
    }
    Server(home).stop()
    return steps
