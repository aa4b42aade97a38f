"""How often GiGA reports a module where there is none to find."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from annograph.analysis.giga import Giga
from annograph.analysis.giga.index import restrict
from annograph.analysis.registry import GigaOptions
from annograph.core.evidence import Evidence, incidence
from annograph.core.ranking import Ranking
from benchmarks.quality.inputs import Inputs, Rows

SHUFFLES, SEEDS = 1000, 5
REWIRINGS = 6


def share(outcomes: list[bool]) -> str:
    return f"{np.mean(outcomes):.1%} of {len(outcomes):,}"


def false_modules(inputs: Inputs) -> Rows:
    yield from _shuffled_rankings(inputs)
    for name in ("go", "intact"):
        yield from _rewired_evidence(inputs, name)


def _shuffled_rankings(inputs: Inputs) -> Rows:
    rng = np.random.default_rng(1)
    shapes = {
        "shuffled": lambda z: z,
        "shuffled, in whole numbers": np.round,
        "a random unranked list": lambda z: (z > 2).astype(float),
    }
    for taxon, name in [("human", "go"), ("yeast", "substrates"), ("yeast", "string")]:
        evidence = inputs.evidence(taxon, name)
        values = rng.normal(size=len(evidence.genes))
        # Several seeds, or the chance error of one null would be shared by every run.
        searches = [Giga(evidence, GigaOptions(seed=seed)) for seed in range(SEEDS)]
        for title, shape in shapes.items():
            found = [
                len(searches[run % SEEDS](Ranking(rng.permutation(shape(values))))) > 0
                for run in range(SHUFFLES)
            ]
            yield {"ranking": title, "evidence": f"{taxon} {name}", "with a module": share(found)}


def _rewired_evidence(inputs: Inputs, name: str) -> Rows:
    evidence, rng = inputs.evidence("human", name), np.random.default_rng(2)
    platforms = defaultdict(list)
    for study in inputs.studies:
        values = study.on(evidence).values
        platforms[np.isnan(values).tobytes()].append(Ranking(values))
    real, rewired = [], []
    search = Giga(evidence, GigaOptions())
    for rankings in platforms.values():
        real += [len(search(ranking)) > 0 for ranking in rankings]
        for _ in range(REWIRINGS):
            wrong = Giga(_rewire(evidence, rankings[0], rng), GigaOptions())
            rewired += [len(wrong(ranking)) > 0 for ranking in rankings]
    for title, found in {f"human {name}": real, f"human {name}, rewired": rewired}.items():
        yield {"ranking": "real studies", "evidence": title, "with a module": share(found)}


def _rewire(evidence: Evidence, ranking: Ranking, rng: np.random.Generator) -> Evidence:
    """Rewire the links that the search uses, keeping the degree of every gene and node."""
    measured = ~np.isnan(ranking.values)
    links = restrict(evidence.matrix, measured, GigaOptions().max_evidence).matrix.tocoo()
    genes, nodes = links.row.astype(np.int64), rng.permutation(links.col)
    while True:
        _, firsts = np.unique(genes * links.shape[1] + nodes, return_index=True)
        if len(firsts) == len(nodes):
            return replace(evidence, matrix=incidence(genes, nodes, links.shape))
        repeated = np.delete(np.arange(len(nodes)), firsts)
        moved = np.union1d(repeated, rng.choice(len(nodes), len(repeated)))
        nodes[moved] = rng.permutation(nodes[moved])
