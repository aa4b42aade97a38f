"""A genome-wide screen: 10,000 human contrasts in 1,000 experiments, added one by one."""

import numpy as np
import pandas as pd
import psutil

import annograph as ag
from annograph.store.server.private import Server
from benchmarks.speed.bench import method, verdict
from benchmarks.speed.compendium import FILES, STUDIES
from benchmarks.speed.measure import call, command, timed_parts

EXPERIMENTS, CONTRASTS = 1000, 10


def run(bench):
    bench.table("Ten thousand contrasts", "target", "")
    home = loaded_home(bench, "screen")
    empty = _small_writes(bench, home)
    adding = timed_parts(_additions, home, bench.data)
    bench.target("adding them all with `graph.add`", adding, 20, 1500)
    for work, name, arguments, options, share in (
        ("`graph.similar`", "similar", ["e5/c3"], {}, 1 / 40),
        ("`graph.gene`", "gene", ["TP53"], {}, 1 / 50),
        ("`gene_values` through the API", "query", ["gene_values"], {"gene": "TP53"}, 1 / 50),
    ):
        bench.target(work, call(method, home, name, arguments, options, repeats=5), share)
    similar = command("--home", home, "similar", "e6/c1", repeats=3)
    bench.target("`annograph similar`", similar, 1 / 6, 800)
    with ag.connect(home) as graph:
        values = graph.contrasts()["measured"].sum()
    disk = sum(path.stat().st_size for path in home.rglob("*") if path.is_file())
    for work, full in _small_writes(bench, home).items():
        met = full.seconds <= 2 * empty[work].seconds
        bench.row(work, full, f"twice {empty[work].seconds:.3g} s", verdict(met))
    for arguments in (
        ["gene", "TP53"],
        ["giga", "e7/c1"],
        ["activity", "e7/c1"],
        ["list", "contrasts"],
        ["compare"],
        ["consensus"],
    ):
        bench.row(f"`annograph {' '.join(arguments)}`", command("--home", home, *arguments), "", "")
    server = psutil.Process(Server(home).use().pid).memory_info().rss
    print(
        f"\nThe home takes {disk / 1e9:.2f} GB, which is {disk / values:.1f} bytes for each of "
        f"{values:,} values (target 20: {verdict(disk <= 20 * values)}). The server holds "
        f"{server / 1e9:.1f} GB."
    )
    bench.discard(home)


def loaded_home(bench, name):
    with ag.connect(home := bench.home(name)) as graph:
        graph.load(*(bench.data / file for file in FILES))
    return home


def perturbations(studies, seed, count=CONTRASTS):
    """Each contrast is one of the 27 studies at a random strength, with noise on every gene."""
    random = np.random.default_rng(seed)
    signals = np.nan_to_num(studies.to_numpy())[:, random.integers(studies.shape[1], size=count)]
    values = signals * random.random(count) + random.normal(size=signals.shape)
    return pd.DataFrame(values, index=studies.index).add_prefix("c")


def read_studies(data):
    return pd.read_table(data / STUDIES, index_col=0)


def _additions(home, data):
    graph, studies = ag.connect(home), read_studies(data)
    for seed in range(EXPERIMENTS):
        table = perturbations(studies, seed)
        yield lambda table=table, seed=seed: graph.add(table, name=f"e{seed}")


def _small_writes(bench, home):
    """Time three commands that store something small, and its removal."""
    table, sets, alias = (bench.folder / name for name in ("more.csv", "five.gmt", "alias.tsv"))
    perturbations(read_studies(bench.data), EXPERIMENTS).to_csv(table)
    sets.write_text("five\t\tTP53\tMYC\tEGFR\tKRAS\tUNHEARDOF\n")
    alias.write_text("gene\talias\nTP53\tGUARDIAN\n")
    times = {}
    # The first turn warms the server.
    for _ in range(2):
        for work, name, kind, file in (
            ("one more experiment", "add", "experiment", table),
            ("a five-gene GMT", "load", "source", sets),
            ("a one-row alias file", "load", "source", alias),
        ):
            times[f"`{name}` of {work}"] = command("--home", home, name, file, "--name", "small")
            times[f"`remove` of {work}"] = command("--home", home, "remove", kind, "small")
    return times
