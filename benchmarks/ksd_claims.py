"""Each claim of the KSD paper (Gao et al. 2009) beside what annograph measures, as Markdown.

Run `python -m benchmarks.ksd_claims` with the public data folder in ANNOGRAPH_DATA.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import networkx as nx
import numpy as np
import pandas as pd

import annograph as ag
from annograph.analysis.centrality.base import shared_ranks
from annograph.core.options import Kernel
from annograph.core.text import listing
from annograph.store.server.private import Server

Claim = tuple[str, str, str]
"""What is measured, the paper's figure and ours."""

KERNELS = get_args(Kernel)
TREATMENTS = ("Mock", "NaCl", "EtOH")
NOISE = (1, 2)
"""Standard deviations, in log2 units, of the noise that stands in for the paper's arrays."""
PAPER_OVERLAPS = {
    "fold change": "7; 3",
    "t": "5; 0",
    "fold change and t": "1",
    "KSD on fold change": "60; 32",
    "KSD on t": "45; 24",
    "KSD on fold change and t": "38",
    "KSD on equal weights": "all, with no expression data",
}
PAPER_SIGNATURE = {
    "up": ["PUS2", "CAX4", "WSC4", "MLP2"],
    "down": ["RNR4", "TFS1", "NTH1", "ATG27", "YMR090W"],
}


def vertex_ranks(graph: nx.Graph) -> dict[str, np.ndarray]:
    """The ranks of a graph's vertices under each kernel and PageRank."""
    matrix = nx.to_numpy_array(graph)
    scores = {kernel: ag.depth(matrix, kernel=kernel) for kernel in KERNELS}
    scores["laplacian"] = -scores["laplacian"]
    scores["PageRank"] = np.array(list(nx.pagerank(graph, max_iter=1000, tol=1e-14).values()))
    return {name: shared_ranks(np.asarray(score), 1e-12) for name, score in scores.items()}


def small_graphs() -> Iterator[Claim]:
    ranks = vertex_ranks(nx.grid_2d_graph(6, 6))
    first = {name: np.flatnonzero(rank == 1).tolist() for name, rank in ranks.items()}
    yield "6 × 6 grid: first by PageRank", "7, 10, 25, 28", listing(first["PageRank"])
    centred = [kernel for kernel in KERNELS if first[kernel] == [14, 15, 20, 21]]
    yield (
        "6 × 6 grid: kernels that put the centre first",
        "KSD; no kernel named",
        ", ".join(centred),
    )

    graphs = (nx.gnm_random_graph(60, 120, seed) for seed in range(600))
    connected = [vertex_ranks(graph) for graph in graphs if nx.is_connected(graph)]
    in_all = [np.all([rank <= 3 for rank in each.values()], axis=0).sum() for each in connected]
    yield (
        "random graphs of 60 vertices: the five kernels and PageRank share their top 3",
        "yes, in one graph",
        f"in {np.mean(np.array(in_all) >= 3):.0%} of {len(connected)} with 120 edges",
    )
    shared = {
        kernel: np.mean(
            [((each[kernel] <= 10) & (each["PageRank"] <= 10)).sum() for each in connected]
        )
        for kernel in KERNELS
    }
    found = ", ".join(f"{kernel} {count:.1f}" for kernel, count in shared.items())
    yield "the same: top 10 shared with PageRank", "very similar", found


def add_counts(graph: ag.Graph, data: Path) -> None:
    """Three wild-type replicates of each treatment, as they are and with noise."""
    counts = pd.read_csv(
        data / "yeast/YPS606_TF_Rep1_4_ExpectedCounts.txt.gz", sep="\t", index_col=0
    )
    samples = pd.DataFrame(
        [(f"YPS606_{name}_Rep{number}", name) for name in TREATMENTS for number in (1, 2, 3)],
        columns=["sample", "treatment"],
    )
    counts = counts[samples["sample"]]
    design = {"samples": samples, "group": "treatment", "control": "Mock", "statistic": "logfc"}
    graph.add(counts, name="wt", scale="counts", **design)
    for sd in NOISE:
        noise = np.random.default_rng(0).normal(0, sd, counts.shape)
        graph.add(counts * 2**noise, name=f"noise{sd}", scale="counts", **design)


def genes_in_all(checks: pd.DataFrame, method: str, direction: str = "up") -> str:
    """The genes in every replicate's top 100, and in every top 50."""
    rows = checks.query("check == 'in all replicates'")
    rows = rows[(rows["method"] == method) & (rows["direction"] == direction)]
    return "; ".join(f"{row.percent * row.top / 100:.0f}" for row in rows.itertuples())


def replicates(graph: ag.Graph) -> Iterator[Claim]:
    salt = graph.validate("wt/NaCl*", repeats=2, classic=True)
    for method, paper in PAPER_OVERLAPS.items():
        found = f"up {genes_in_all(salt, method)}, down {genes_in_all(salt, method, 'down')}"
        yield f"genes in the top 100; 50 of three NaCl replicates: {method}", paper, found
    others = {
        "ethanol": ("wt/EtOH*", "go:mf", "KSD ahead"),
        "biological process": ("wt/NaCl*", "go:bp", "expected alike"),
        "cellular component": ("wt/NaCl*", "go:cc", "expected alike"),
        **{f"noise of sd {sd} added": (f"noise{sd}/NaCl*", "go:mf", "") for sd in NOISE},
    }
    for name, (selector, evidence, paper) in others.items():
        checks = graph.validate(
            selector, evidence=[evidence], direction="up", repeats=2, classic=True
        )
        methods = "fold change", "KSD on fold change", "KSD on equal weights"
        found = ", ".join(f"{method} {genes_in_all(checks, method)}" for method in methods)
        yield f"the same, up, with {name}", paper, found


def against_pagerank(graph: ag.Graph) -> Iterator[Claim]:
    checks = graph.validate("wt/NaCl*", classic=True)
    overlaps = checks.query("check == 'overlap with KSD'").set_index(["method", "direction"])
    papers = {"PageRank": "up 85, down 77", "KSD on equal weights": "", "value": ""}
    for method, paper in papers.items():
        up, down = (overlaps.loc[(method, way), "percent"] for way in ("up", "down"))
        name = "fold change" if method == "value" else method
        yield f"top 100 that KSD shares with {name}", paper, f"up {up:.0f}, down {down:.0f}"
    errors = checks.query("check == 'ranking error' and direction == 'up'")
    errors = errors.pivot_table("percent", "wrong_percent", "method")
    for wrong in 5, 20, 50:
        ksd, pagerank = errors.loc[wrong, ["KSD", "PageRank"]]
        found = f"KSD {ksd:.1f}%, PageRank {pagerank:.1f}%"
        yield f"ranking error, up, with {wrong}% of genes wrongly annotated", "KSD lower", found
    lead = (errors["PageRank"] - errors["KSD"]).mean()
    yield "PageRank's error less KSD's, mean over 5 to 50%", "6 points", f"{lead:.1f} points"

    sparser = graph.validate("wt/NaCl*", direction="up", levels=0, classic=True)
    means = sparser.groupby(["check", "method"])["percent"].mean()
    lead = means["ranking error", "PageRank"] - means["ranking error", "KSD"]
    found = f"{means['overlap with KSD', 'PageRank']:.0f}; {lead:.1f} points"
    yield "with `--levels 0`, up: top 100 shared with PageRank; that difference", "", found


def signatures(graph: ag.Graph) -> Iterator[Claim]:
    common = graph.signature(of=["wt"], top=50, classic=True)["of"]
    found = f"up {(common == 'up').sum()}, down {(common == 'down').sum()}"
    yield "genes in the top 50 of both NaCl and ethanol", "up 5, down 5", found
    marked = graph.signature(of=["wt"], top=100, classic=True)
    for direction, genes in PAPER_SIGNATURE.items():
        again = marked["name"][(marked["of"] == direction) & marked["name"].isin(genes)]
        claim = f"its marker genes that are {direction} in the top 100 of both"
        yield claim, ", ".join(genes), ", ".join(again) or "none"


def size(graph: ag.Graph) -> Iterator[Claim]:
    table = graph.ksd("wt/NaCl*", direction="abs", all_rows=True, classic=True)
    genes, terms = table[table["kind"] == "gene"], table[table["kind"] == "term"]
    found = f"{len(genes):,}; {len(terms):,}; {genes['degree'].sum():,}"
    yield "genes; terms; edges of the whole bigraph", "4,675; 557; 22,659", found


def on_yeast(data: Path, home: str) -> Iterator[Claim]:
    ontology = data / "ontology/go-basic_2022-05-16.obo.gz"
    try:
        with ag.connect(home=home) as graph:
            graph.load(ontology, data / "yeast/sgd_2022-05-17.gaf.gz")
            add_counts(graph, data)
            for part in size, replicates, against_pagerank, signatures:
                yield from part(graph)
    finally:
        Server(home).stop()


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        claims = [*small_graphs(), *on_yeast(Path(os.environ["ANNOGRAPH_DATA"]), home)]
    print("| claim | paper | measured |\n| --- | --- | --- |")
    for claim in claims:
        print(f"| {' | '.join(claim)} |")


if __name__ == "__main__":
    main()
