"""What GiGA and iGA report from replicates, where the conditions differ and where they do not."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from annograph.analysis.differential.statistics import rank_genes
from annograph.analysis.giga import Giga
from annograph.analysis.iga.method import Iga
from annograph.analysis.registry import GigaOptions, IgaOptions
from annograph.core.evidence import Evidence
from annograph.core.options import AddOptions
from annograph.core.ranking import Design, Ranking
from annograph.loader.experiments.read import read_experiment
from benchmarks.quality.false_modules import share
from benchmarks.quality.inputs import Inputs, Rows

RUNS, FEWER_RUNS = 500, 200
MISSING = 0.1

Draw = Callable[[Ranking, np.random.Generator], Ranking]


class _Methods:
    def __init__(self, inputs: Inputs, taxon: str) -> None:
        direct = inputs.evidence(taxon, "go")
        propagated = inputs.evidence(taxon, "go", terms="propagated")
        assert direct.genes.equals(propagated.genes)
        self.evidence = direct
        self._giga, self._iga = Giga(direct, GigaOptions()), Iga(propagated, IgaOptions())

    def row(self, title: str, rankings: Iterator[Ranking]) -> dict[str, str]:
        counts = pd.DataFrame(map(self._findings, rankings))
        return {"samples": title} | {name: share(own > 0) for name, own in counts.items()}

    def _findings(self, ranking: Ranking) -> dict[str, int]:
        modules, sets = self._giga(ranking), self._iga(ranking).query("theme >= 0")
        return {
            "GiGA reports": (~modules["held_back"]).sum(),
            "iGA reports": (~sets["held_back"]).sum(),
            "GiGA, `--all-findings`": len(modules),
            "iGA, `--all-findings`": len(sets),
        }


def shuffled_labels(inputs: Inputs) -> Rows:
    inputs = inputs.release(2019)
    methods, rng = _Methods(inputs, "human"), np.random.default_rng(3)
    real = [study.on(methods.evidence) for study in inputs.studies]
    large = [r for r in real if max(np.bincount(r.design.groups)) >= 6]
    draws: dict[str, tuple[Draw, list[Ranking], int]] = {
        "all, with shuffled labels": (_relabel, real, RUNS),
        "3 against 3 of one group": (_one_group, large, RUNS),
        "3 against 3 of both groups, shuffled": (partial(_mixed, size=3), real, FEWER_RUNS),
        "4 against 4, shuffled, a tenth of the values missing": (_with_gaps, real, FEWER_RUNS),
    }
    for title, (draw, studies, runs) in draws.items():
        # A study's runs follow each other, so that they share GiGA's shuffles.
        chosen = np.arange(runs) * len(studies) // runs
        yield methods.row(title, (draw(studies[study], rng) for study in chosen))


def real_labels(inputs: Inputs) -> Rows:
    human = inputs.release(2019)
    methods, rng = _Methods(human, "human"), np.random.default_rng(5)
    real = [study.on(methods.evidence) for study in human.studies]
    yield methods.row("the 27 studies", iter(real))
    yield methods.row("3 cases against 3 controls", (_subset(r, rng, 3) for r in real * 3))
    methods = _Methods(inputs, "yeast")
    stresses = _yeast_stresses(inputs, methods.evidence)
    yield methods.row("yeast stresses, 4 against 4", iter(stresses))
    yield methods.row("yeast stresses, 3 against 3", (_subset(r, rng, 3) for r in stresses * 5))


def _yeast_stresses(inputs: Inputs, evidence: Evidence) -> list[Ranking]:
    """Each stress in each strain of YPS606."""
    path = inputs.data / "yeast/YPS606_TF_Rep1_4_ExpectedCounts.txt.gz"
    names = pd.read_table(path, nrows=0, index_col=0).columns
    sheet = names.str.extract(r"(?P<sample>(?P<strain>.*)_(?P<stress>[^_]+)_[^_]+)")
    options = {"group": "stress", "control": "Mock", "within": "strain"}
    inputs.graph.add(path, name="strains", taxon="yeast", samples=sheet, replace=True, **options)
    symbols = inputs.graph.mapping("strains").query("status == 'mapped'")
    ids = symbols.drop_duplicates("symbol").set_index("symbol")["input_id"]
    experiment = read_experiment(path, AddOptions(**options), samples=sheet)
    rows = pd.Index(experiment.identifiers.iloc[:, 0]).get_indexer(evidence.genes["id"].map(ids))
    return [contrast.ranking.take(rows) for contrast in experiment.contrasts]


def _ranked(ranking: Ranking, design: Design) -> Ranking:
    return rank_genes(ranking.expression, design, "moderated-t", ~np.isnan(ranking.values))


def _two_groups(ranking: Ranking, samples: np.ndarray) -> Ranking:
    groups = np.repeat([0, 1], len(samples) // 2)
    return _ranked(ranking, Design(tuple(samples.tolist()), tuple(groups.tolist()), (-1, 1)))


def _members(design: Design, weight: int) -> np.ndarray:
    return np.array(design.samples)[np.array(design.weights)[list(design.groups)] == weight]


def _subset(ranking: Ranking, rng: np.random.Generator, size: int) -> Ranking:
    chosen = [rng.choice(_members(ranking.design, weight), size, False) for weight in (-1, 1)]
    return _two_groups(ranking, np.concatenate(chosen))


def _one_group(ranking: Ranking, rng: np.random.Generator) -> Ranking:
    samples = max((_members(ranking.design, weight) for weight in (-1, 1)), key=len)
    return _two_groups(ranking, rng.choice(samples, 6, False))


def _mixed(ranking: Ranking, rng: np.random.Generator, size: int) -> Ranking:
    return _two_groups(ranking, rng.choice(ranking.design.samples, 2 * size, False))


def _with_gaps(ranking: Ranking, rng: np.random.Generator) -> Ranking:
    missing = rng.random(ranking.expression.shape) < MISSING
    return _mixed(
        replace(ranking, expression=np.where(missing, np.nan, ranking.expression)), rng, 4
    )


def _relabel(ranking: Ranking, rng: np.random.Generator) -> Ranking:
    groups = np.array(ranking.design.groups)
    blocks = np.array(ranking.design.blocks or [0] * len(groups))
    for block in np.unique(blocks):
        groups[blocks == block] = rng.permutation(groups[blocks == block])
    return _ranked(ranking, replace(ranking.design, groups=tuple(groups.tolist())))
