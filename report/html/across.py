"""The report's section on all contrasts: the sets that recur, and the data of its heatmaps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from annograph.report.addresses import cell_address
from annograph.report.cells import json_value
from annograph.report.contrast_groups import ContrastGroup
from annograph.report.contrasts import ContrastResults
from annograph.report.figures.colours import PALETTE, text_colour_on
from annograph.report.figures.heatmaps import LEAST_SCORE, Heatmap
from annograph.report.html.summary import Mention
from annograph.report.results import parse_list

STRONG_SCORE = 4
_RECURRING = 4


def recurring(
    name: str, comparison: pd.DataFrame, contrasts: Sequence[ContrastResults]
) -> dict[str, list[Mention]]:
    """List the rows of the named heatmap that most often score strongly, and count the contrasts.

    Each links to its strongest cell. Lists went neither up nor down, so they are not counted.
    """
    votes: Counter[str] = Counter()
    runs = [run for results in contrasts if (run := results.primary_run("modules"))]
    for module in (module for run in runs for module in run.modules):
        votes[module.label] += 1 if module.family else -1
    found: dict[str, list[Mention]] = {}
    comparison = comparison.drop(columns=[c.name for c in contrasts if c.is_list], errors="ignore")
    if comparison.shape[1] == 2:
        return found
    for direction, sign in (("up", 1), ("down", -1)):
        scores = sign * comparison.iloc[:, 2:].astype(float).fillna(0).to_numpy()
        times = (scores > STRONG_SCORE).sum(axis=1)
        for row in np.lexsort((-scores.max(axis=1), -times))[:_RECURRING]:
            if times[row]:
                label, genes = comparison.iloc[row, :2]
                href = cell_address(name, label, comparison.columns[2 + scores[row].argmax()])
                # A row's genes are in the order of its prevailing direction.
                genes = genes if (scores[row] * np.abs(scores[row])).sum() > 0 else []
                remark = f"in {times[row]:,} of {scores.shape[1]:,}"
                remark += "; perhaps a gene family" * (votes[label] > 0)
                found.setdefault(direction, []).append(Mention(label, href, genes, remark))
    return found


def heatmap_data(
    comparison: pd.DataFrame, positions: Mapping[str, int], decimals: int = 1
) -> dict[str, Any]:
    """Give the page's script every row of a `compare` table, strongest first."""
    shown = Heatmap.of(comparison.set_index("label").drop(columns="genes"), LEAST_SCORE)
    genes = comparison["genes"].tolist()
    return {
        "labels": shown.labels,
        "genes": [parse_list(genes[row]) for row in shown.rows],
        "scores": json_value(np.clip(shown.values, -1e9, 1e9).round(decimals)),
        "limit": shown.limit,
        "contrasts": [positions[name] for name in comparison.columns[2:]],
    }


def heatmap_layout(groupings: Mapping[str, Sequence[ContrastGroup]]) -> dict[str, Any]:
    """Give the page's script the ways to group the columns, and the colours."""
    return {
        "groupings": [
            [[group.name, group.columns, group.names, group.full_names] for group in own]
            for own in groupings.values()
        ],
        "scale": [(colour, text_colour_on(colour)) for colour in PALETTE.scale],
    }
