"""Whether a module that is mostly one known complex or family is named for it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from annograph.analysis.giga import Giga
from annograph.analysis.registry import GigaOptions
from annograph.core.evidence import Evidence
from annograph.core.ranking import Ranking
from benchmarks.quality.false_modules import share
from benchmarks.quality.families import HELD_OUT, TUNING, family_of, is_named
from benchmarks.quality.inputs import RELEASES, Inputs, Rows

RUNS, SHIFT = 5, 3


def module_names(inputs: Inputs) -> Rows:
    for year in RELEASES:
        modules = named_modules(inputs.release(year))
        modules["families"] = np.where(modules["family"].isin(TUNING), "tuning", "held out")
        for (families, rankings), own in modules.groupby(["families", "rankings"]):
            yield {
                "GO": year,
                "families": f"{families} ({own['family'].nunique()})",
                "rankings": rankings,
                "named for it": share(own["named"]),
            }


def named_modules(inputs: Inputs) -> pd.DataFrame:
    evidence = inputs.evidence("human", "go")
    symbols, names = evidence.genes["id"].to_numpy(), evidence.nodes["name"].to_numpy()
    search = Giga(evidence, GigaOptions())
    rankings = {
        "27 studies": (Ranking(study.on(evidence).values) for study in inputs.studies),
        "planted": _planted(evidence),
    }
    return pd.DataFrame(
        [
            (title, family, names[module.label], is_named(family, names[module.label]))
            for title, own in rankings.items()
            for ranking in own
            for module in search(ranking).itertuples()
            if (family := family_of(symbols[module.genes]))
        ],
        columns=["rankings", "family", "label", "named"],
    )


def _planted(evidence: Evidence) -> Iterator[Ranking]:
    rng = np.random.default_rng(4)
    for family in (TUNING | HELD_OUT).values():
        members = evidence.genes["id"].str.fullmatch(family.symbols).to_numpy()
        for _ in range(RUNS):
            yield Ranking(rng.normal(size=len(members)) + SHIFT * members)
