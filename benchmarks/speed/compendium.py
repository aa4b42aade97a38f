"""A thousand human contrasts in one graph, and the report on 173 yeast arrays."""

import numpy as np
import pandas as pd

import annograph as ag
from annograph.queries.catalog import library
from annograph.store.server.private import Server
from benchmarks.speed.bench import HUMAN, method, verdict
from benchmarks.speed.measure import call, command

FILES = (*HUMAN, "human/Homo_sapiens.gene_info.gz", "human/ReactomePathways.gmt.gz")
STUDIES = "benchmarks/geo2kegg/limma_t.tsv.gz"
QUESTIONS = {
    "gene": "TP53",
    "other_gene": "MYC",
    "term": "GO:0016887",
    "other_term": "GO:0003924",
    "evidence": "Apoptosis",
    "experiment": "many",
    "contrast": "c1",
}


def run(bench):
    bench.table("Many contrasts", "target", "")
    totals = {}
    for count in (100, 1000):
        with ag.connect(home := bench.home(f"{count} contrasts")) as graph:
            graph.load(*(bench.data / file for file in FILES))
        steps = {
            "add": command("--home", home, "add", noisy_studies(bench, count), "--name", "many"),
            "giga": command("--home", home, "giga"),
            "ksd": command("--home", home, "ksd"),
        }
        totals[count] = steps["add"] + steps["giga"] + steps["ksd"]
        if count < 1000:
            bench.row(f"{count} contrasts through `add`, `giga` and `ksd`", totals[count], "", "")
            Server(home).stop()
    bench.target("1,000 contrasts through `add`, `giga` and `ksd`", totals[1000], 6, 2000)
    for name, step in steps.items():
        bench.row(f"of which `{name}`", step, "", "")
    for name, query in library().items():
        # The target is for one gene or term. No file here gives human substrates.
        if not query.example.keys() & {"gene", "term", "evidence"} or name == "substrate_path":
            continue
        parameters = {key: QUESTIONS[key] for key in query.example}
        timed = call(method, home, "query", [name], parameters, repeats=5)
        bench.target(f"`query {name}`, 1,000 contrasts stored", timed, 1 / 100)
    for name, argument in (("gene", "TP53"), ("similar", "many/c0"), ("compare", "many")):
        bench.row(
            f"`annograph {name}`, 1,000 contrasts", command("--home", home, name, argument), "", ""
        )
    for name in ("compare", "consensus"):
        timed = call(method, home, name, ["many"], {"evidence": "go"})
        bench.target(f"`graph.{name}`, 1,000 contrasts and GO", timed, 1 / 5, 1000)
    Server(home).stop()

    for name in ("giga", "iga", "ksd"):
        timed = command("--home", bench.yeast, name, "gasch")
        bench.row(f"`annograph {name}`, 173 yeast arrays", timed, "", "")
    page = bench.folder / "gasch.html"
    timed = command("--home", bench.yeast, "report", "gasch", "--out", page)
    bench.target(f"`annograph report`, 173 arrays: {page.stat().st_size / 1e6:.1f} MB", timed, 3)
    time, memory = (large / small for large, small in zip(totals[1000], totals[100], strict=True))
    print(
        f"\nTen times the contrasts take {time:.1f} times the time and {memory:.1f} times the "
        f"memory (target 12: {verdict(max(time, memory) <= 12)})."
    )


def noisy_studies(bench, count):
    """The 27 studies' moderated t in turn, with new noise and their own unmeasured genes."""
    studies = pd.read_csv(bench.data / STUDIES, sep="\t", index_col=0)
    values = studies.to_numpy()[:, np.arange(count) % studies.shape[1]]
    values = values + np.random.default_rng(0).normal(0, 0.5, values.shape)
    path = bench.folder / f"{count}.csv"
    pd.DataFrame(values.round(4), index=studies.index).add_prefix("c").to_csv(path)
    return path
