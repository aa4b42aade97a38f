"""Each claim of the GiGA paper (Breitling et al. 2004) beside what annograph measures."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import annograph as ag
from annograph.analysis.giga import Giga
from annograph.analysis.registry import GigaOptions
from annograph.core.ranking import Ranking
from benchmarks.quality.false_modules import share
from benchmarks.quality.inputs import Inputs, Rows

HOURS = ["0", "9.5", "11.5", "13.5", "15.5", "18.5", "20.5"]
PROCESSES = {
    "TCA cycle": ("up", "GO:0006099"),
    "glyoxylate cycle": ("up", "GO:0006097"),
    "cytochrome c oxidase": ("up", "GO:0005751"),
    "cytochrome c reductase": ("up", "GO:0005750"),
    "gluconeogenesis": ("up", "GO:0006094"),
    "glycogen synthesis": ("up", "GO:0005978"),
    "trehalose synthesis": ("up", "GO:0005992"),
    "cytosolic ribosome": ("down", "GO:0022626"),
    "tRNA synthetases": ("down", "GO:0004812"),
    "translation factors": ("down", "GO:0008135"),
}
"""What DeRisi et al. describe, as the paper lists it."""

Claim = tuple[str, str]


def paper_claims(inputs: Inputs) -> Rows:
    for claim, measured in (*_original_files(inputs), *_diauxic_shift(inputs), *_chance(inputs)):
        yield {"claim": claim, "measured": measured}


def _add_diauxic_shift(inputs: Inputs, taxon: str) -> list[str]:
    """The selector of each time point."""
    inputs.graph.add(inputs.data / "yeast/giga2004/DelRisi_expr.txt.gz", name=taxon, taxon=taxon)
    return [f"{taxon}/*({hours}h)" for hours in HOURS]


def _original_files(inputs: Inputs) -> Iterator[Claim]:
    last = _add_diauxic_shift(inputs, "yeast2004")[-1]
    found = inputs.graph.giga(last, evidence="all", classic=True, max_size=19, direction="up")
    published: list[set[str]] = []
    for line in (inputs.data / "yeast/giga2004/outTxt.txt").read_text().splitlines()[:-1]:
        if line.startswith("-"):
            published[-1].add(line.split("\t")[1])
        else:
            published.append(set())
    same = sum(set(genes) in published for genes in found["input_ids"])
    yield (
        "the program's example output",
        f"{len(found)} subgraphs, {same} of them among its {len(published)}; "
        f"best p {10 ** found['log10_p'].min():.1e} with N = {found['universe'].max()}",
    )
    yield (
        "its subgraphs are significant",
        f"`p_adjusted` {', '.join(f'{p:.2f}' for p in found['p_adjusted'])}",
    )


def _diauxic_shift(inputs: Inputs) -> Iterator[Claim]:
    graph, times = inputs.graph, _add_diauxic_shift(inputs, "yeast")
    default = [graph.giga(time) for time in times]
    classic = {
        name: graph.giga(times[-1], evidence=name, classic=True) for name in ("go", "substrates")
    }
    terms = inputs.links("yeast", "go", terms="propagated").groupby("evidence")["gene"].apply(set)
    measured = set(graph.mapping("yeast")["symbol"])
    for process, (direction, term) in PROCESSES.items():
        genes = terms[term] & measured
        held = [
            len(genes & _genes(found, direction))
            for found in (default[-1], pd.concat(classic.values()))
        ]
        yield (
            f"{process}, {direction}",
            f"of {len(genes)} genes: default {held[0]}, classic {held[1]}",
        )
    for name, found in classic.items():
        for direction, modules in found.groupby("direction"):
            scores = ", ".join(f"{p:.0f}" for p in modules["log10_p"][:2])
            yield (
                f"the best subgraph stands apart: {name}, {direction}",
                f"log10 p {scores}; best `p_adjusted` {modules['p_adjusted'].min():.3f}",
            )
    counts = (f"{len(found)} at {hours} h" for hours, found in zip(HOURS, default, strict=True))
    yield "changes become apparent at 13.5 h", f"default modules: {', '.join(counts)}"
    for direction in ("up", "down"):
        before, last = (_genes(found, direction) for found in default[-2:])
        yield (
            f"single time points agree: {direction}",
            f"{len(before & last)} of the {len(before)} genes at 18.5 h are among the {len(last)} "
            "at 20.5 h",
        )


def _genes(modules: pd.DataFrame, direction: str) -> set[str]:
    return set().union(*modules.loc[modules["direction"] == direction, "genes"])


def _chance(inputs: Inputs) -> Iterator[Claim]:
    chain = [(2, 4), (4, 5), (5, 6), (4, 3), (3, 7), (7, 8), (7, 1)]
    links = pd.DataFrame({"gene": np.ravel(chain), "evidence": np.arange(14) // 2})
    example = ag.giga(pd.Series(range(8, 0, -1), [2, 6, 5, 4, 3, 8, 7, 1]), links, classic=True)
    yield "Figure 1", f"genes {example['genes'][0]}, p = {10 ** example['log10_p'][0]:.3f}"
    evidence, rng = inputs.evidence("yeast", "go"), np.random.default_rng(4)
    search = Giga(evidence, GigaOptions(classic=True, direction="up", permutations=0))
    best = [
        search(Ranking(rng.normal(size=len(evidence.genes))))["log10_p"].min() for _ in range(200)
    ]
    yield (
        "p < 1/N marks a regulated subgraph",
        f"{share(list(~np.isnan(best)))} shuffled rankings give one on yeast GO; "
        f"one in twenty reaches log10 p {np.nanquantile(best, 0.05):.0f}",
    )
