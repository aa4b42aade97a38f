"""What GiGA and iGA left out of their results, counted so that the user can be told."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.api.methods import Method
from annograph.core.errors import listing
from annograph.core.evidence import Evidence
from annograph.core.progress import log
from annograph.core.ranking import FEWEST_REPLICATES, Ranking
from annograph.core.text import count


class Omissions(NamedTuple):
    """Of one contrast."""

    held_back: Counter[str] | None
    """For each direction, the findings that the replicates do not support. None if no replicates
    decide."""
    oversized: list[str]
    """The names of the evidence nodes with too many measured genes, the smallest first."""
    findings: int
    """How many are left."""
    few_replicates: bool = False
    """Whether it has samples, but too few to test."""

    def properties(self, direction: str) -> dict[str, int | None]:
        """What the run of one direction keeps of them."""
        held_back = None if self.held_back is None else self.held_back[direction]
        return {"heldBack": held_back, "skippedSets": len(self.oversized)}


def omissions(
    method: Method, evidence: Evidence, ranking: Ranking, held_back: Counter[str], findings: int
) -> Omissions:
    tested = method.size_limit is not None and ranking.design is not None
    return Omissions(
        held_back if tested and ranking.replicated else None,
        oversized(method, evidence, ranking),
        findings,
        tested and not ranking.replicated,
    )


def held_back_in(found: pd.DataFrame) -> Counter[str]:
    return Counter(found.loc[found["held_back"], "direction"] if "held_back" in found else ())


def oversized(method: Method, evidence: Evidence, ranking: Ranking) -> list[str]:
    if not (limit := method.size_limit):
        return []
    sizes = ~np.isnan(ranking.values) @ evidence.matrix
    nodes = np.flatnonzero(sizes > limit.genes)
    return evidence.nodes["name"].take(nodes[np.argsort(sizes[nodes], kind="stable")]).tolist()


def announce(method: Method, contrasts: Iterable[Omissions], all_findings: bool = False) -> None:
    own = list(contrasts)
    skipped = max((contrast.oversized for contrast in own), key=len, default=[])
    if skipped and (limit := method.size_limit):
        log.warning(
            "Skipped %s with more than %s measured genes (%s). Raise %s to test %s.",
            count(len(skipped), "set"),
            f"{limit.genes:,}",
            listing(skipped, 2),
            limit.option,
            "them" if len(skipped) > 1 else "it",
        )
    if few := sum(contrast.few_replicates for contrast in own):
        log.warning(
            "The test on samples needs %s replicates in each group, or as many whole pairs. "
            "For %s, the findings only describe the ranking.",
            FEWEST_REPLICATES,
            count(few, "contrast"),
        )
    if held_back := sum(contrast.held_back.total() for contrast in own if contrast.held_back):
        log.warning(
            "Held back %s that the replicates do not support%s. %s",
            count(held_back, "module" if method.name == "giga" else "set"),
            "" if any(contrast.findings for contrast in own) else ", which leaves no finding",
            "They are marked held_back, and are not stored."
            if all_findings
            else "To see all, use --all-findings.",
        )
