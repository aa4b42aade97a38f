"""Whether `similar` finds another study of the same cause, in one species and across two."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from annograph.analysis.across.orthologs import Projection
from annograph.analysis.across.similar import similar
from annograph.analysis.registry import DEFAULT_EVIDENCE
from annograph.api.across_values import read_matrix
from annograph.api.snapshot import Snapshot
from annograph.core.evidence import Evidence
from annograph.core.options import ExportOptions, Selection, SimilarOptions
from annograph.queries.experiments import StoredContrast, contrast_keys
from annograph.queries.orthologs import read_orthologs
from annograph.queries.selection import select_contrasts
from annograph.store.client.store import Store
from benchmarks.quality.inputs import Inputs, Rows
from benchmarks.quality.perturbations import (
    Experiments,
    creeds_diseases,
    creeds_factors,
    morphic_knockouts,
)

QUERIES, TOP = 100, 10
COLLECTIONS: dict[str, tuple[str, Callable[[Path], Experiments]]] = {
    "diseases": ("CREEDS diseases", creeds_diseases),
    "factors": ("CREEDS factors", creeds_factors),
    "knockouts": ("MorPhiC knockouts", morphic_knockouts),
}
SEARCHES = (("human", "human"), ("mouse", "mouse"), ("mouse", "human"))


def same_cause(inputs: Inputs) -> Rows:
    inputs = inputs.two_species()
    for name, (title, read) in COLLECTIONS.items():
        truth = _add(inputs, name, read(inputs.data))
        for start, end in SEARCHES:
            pool, queries = (truth[truth["organism"] == organism] for organism in (end, start))
            queries = queries.loc[[_candidates(one, pool).any() for _, one in queries.iterrows()]]
            if queries.empty:
                continue
            queries = queries.sample(min(QUERIES, len(queries)), random_state=7)
            found = pd.DataFrame(_search(inputs, queries, pool)).mean()
            yield {
                "studies": title,
                "search": f"{len(queries)} {start} among {len(pool)} {end}",
                **{column: f"{value:.0%}" for column, value in found.items()},
            }


def _add(inputs: Inputs, name: str, experiments: Experiments) -> pd.DataFrame:
    """Store one experiment for each organism, and return the truth by the contrasts' names."""
    stored = []
    for organism, truth in experiments.truth.groupby("organism"):
        experiment, names = f"{name}-{organism}", [f"study_{n}" for n in range(len(truth))]
        values = experiments.values[truth.index].set_axis(names, axis="columns")
        values = values[values.fillna(0).any(axis="columns")]
        inputs.graph.add(values, name=experiment, taxon=organism, replace=True)
        stored.append(truth.assign(experiment=experiment).set_axis(names))
    return pd.concat(stored)


def _candidates(query: pd.Series, pool: pd.DataFrame) -> pd.Series:
    """For each study of another series, whether it has the query's cause and direction."""
    others = pool[pool["series"] != query["series"]]
    return (others["cause"] == query["cause"]) & (others["sign"] == query["sign"])


def _search(inputs: Inputs, queries: pd.DataFrame, pool: pd.DataFrame) -> Rows:
    """Run the kernel of `similar` on values that are read once, and check it against `Graph`."""
    store, experiment = inputs.graph._store, pool["experiment"].iloc[0]
    selectors = (queries["experiment"] + "/" + queries.index).tolist()
    asked, others = (
        store.read(partial(select_contrasts, selection=Selection(selectors=names)))
        for names in (selectors, [experiment])
    )
    evidence, values = _read(store, [*asked, *others])
    for number, (_, query) in enumerate(queries.iterrows()):
        right = _candidates(query, pool)
        kept = [n for n, contrast in enumerate(others) if contrast.name in right.index]
        rows, keys = (
            [number, *np.add(kept, len(asked))],
            [asked[number], *(others[n] for n in kept)],
        )
        found = similar(values[rows], contrast_keys(keys), 0, evidence, SimilarOptions(top=TOP))
        if number == 0:
            public = inputs.graph.similar(selectors[0], *map(str, keys[1:]), top=TOP)
            assert public["contrast"].tolist() == found["contrast"].tolist()
        hits = right[found["contrast"]]
        yield {
            "first": hits[:1].any(),
            "first, by chance": right.mean(),
            "in the top ten": hits.any(),
            "top ten, by chance": hypergeom.sf(0, len(right), right.sum(), TOP),
        }


def _read(store: Store, contrasts: list[StoredContrast]) -> tuple[Evidence, np.ndarray]:
    """The evidence of the first contrast's organism, and every contrast's values for its genes."""
    taxon = contrasts[0].taxon
    evidence = Snapshot(store, taxon, ExportOptions(), DEFAULT_EVIDENCE, contrasts[:1]).evidence
    orthologs = {
        other: Projection(store.read(partial(read_orthologs, taxon=other, other=taxon)))
        for other in {contrast.taxon for contrast in contrasts} - {taxon}
    }
    return evidence, read_matrix(store, contrasts, taxon, evidence.genes, orthologs)
