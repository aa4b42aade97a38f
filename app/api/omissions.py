"""What an analysis left out of its result, counted so that the user can be told."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from annograph.analysis.registry import AnalysisOptions, Method
from annograph.core.arrays import Flags
from annograph.core.evidence import Evidence
from annograph.core.monitor import parameter, warn
from annograph.core.ranking import FEWEST_REPLICATES, Ranking
from annograph.core.text import count, listing

LARGE = 20
"""Above this many contrasts a result is cut, unless all of it is asked for."""


class Omissions(NamedTuple):
    """What was left out for one contrast."""

    held_back: Counter[str] | None
    """For each direction, the findings that the replicates do not support. None if there was no
    test on samples."""
    oversized: list[str]
    """The names of the evidence nodes with too many measured genes, the smallest first."""
    findings: int
    """How many findings are left."""
    few_replicates: bool
    """Whether the contrast has samples, but too few to test."""
    infinite: bool = False
    """Whether its infinite values were capped."""


def count_omissions(
    method: Method[Any],
    options: AnalysisOptions,
    evidence: Evidence,
    ranking: Ranking,
    held_back: Counter[str],
    findings: int,
) -> Omissions:
    oversized = oversized_sets(options, evidence, ~np.isnan(ranking.values))
    has_samples = method.uses_replicates and not options.is_classic and ranking.design is not None
    tested = has_samples and ranking.replicated
    infinite = method.weighted and any(
        values is not None and np.isinf(values).any() for values in (ranking.values, ranking.others)
    )
    few = has_samples and not tested
    return Omissions(held_back if tested else None, oversized, findings, few, infinite)


def oversized_sets(options: AnalysisOptions, evidence: Evidence, measured: Flags) -> list[str]:
    """Name the evidence nodes that have too many measured genes, the smallest first."""
    if not options.size_limit:
        return []
    sizes = measured @ evidence.matrix
    nodes = np.flatnonzero(sizes > options.largest(evidence))
    return evidence.nodes["name"].take(nodes[np.argsort(sizes[nodes], kind="stable")]).tolist()


def announce(
    method: Method[Any],
    options: AnalysisOptions,
    contrasts: Sequence[Omissions],
    all_findings: bool = False,
) -> None:
    """Warn once of each kind of omission."""
    skipped = max((contrast.oversized for contrast in contrasts), key=len, default=[])
    if skipped and options.size_limit:
        name, limit = options.size_limit
        warn(
            f"Skipped {count(len(skipped), 'set')} with more than {limit:,} measured genes "
            f"({listing(skipped, 2)}). Raise {parameter(name)} of {method.name} to test "
            f"{'them' if len(skipped) > 1 else 'it'}."
        )
    if any(contrast.infinite for contrast in contrasts):
        warn("Infinite values are given the magnitude of their contrast's largest finite one.")
    if few := sum(contrast.few_replicates for contrast in contrasts):
        warn(
            f"The test on samples needs {FEWEST_REPLICATES} replicates in each group, or as many "
            f"whole pairs. For {count(few, 'contrast')}, the findings only describe the ranking."
        )
    if held_back := sum(contrast.held_back.total() for contrast in contrasts if contrast.held_back):
        findings = count(held_back, "module" if method.shape == "modules" else "set")
        left = "" if any(c.findings for c in contrasts) else ", which leaves no finding"
        advice = (
            "They are marked held_back, and are not stored."
            if all_findings
            else f"To see all, use {parameter(all_findings=True)} with {method.name}."
        )
        warn(f"Held back {findings} that the replicates do not support{left}. {advice}")
