"""The heatmap of activity scores, with a row for each set and a column for each contrast."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats
from annograph.core.text import listing
from annograph.report.figures.colours import MUTED, RULE, diverging
from annograph.report.figures.drawing import Box, Drawing, Item, Mark, Text, lines_of_text, notice
from annograph.report.figures.scales import colour_key, format_number, ticks
from annograph.report.figures.text_metrics import SMALL, clip, text_width, wrap
from annograph.report.results import parse_list

_ROW, _LABEL_PITCH, _ANGLE = 17, 14, 60
_LEAST_LIMIT = 5
"""The colour scale reaches at least this score, so that noise stays pale."""


def strongest_rows(comparison: pd.DataFrame, top: int) -> pd.DataFrame:
    """Select the rows with the largest sum of squared scores, and put the mostly-up ones first."""
    scores = np.nan_to_num(comparison.iloc[:, 2:].to_numpy(float), posinf=1e9, neginf=-1e9)
    best = np.argsort(-np.square(scores).sum(axis=1), kind="stable")[:top]
    return comparison.take(best[np.argsort(scores[best].sum(axis=1) < 0, kind="stable")])


def heatmap(
    comparison: pd.DataFrame,
    top: int = 30,
    max_width: float = math.inf,
    targets: Mapping[str, str] | None = None,
) -> Drawing:
    """Draw a `compare` table. If the columns must be narrow to fit, only some are labelled.

    `targets` gives, by a column's name, what a click on that column opens.
    """
    if comparison.empty or len(comparison.columns) < 3:
        return notice("Nothing was found to compare.")
    shown = strongest_rows(comparison, top)
    scores = shown.iloc[:, 2:].to_numpy(float)
    columns = {str(name): (targets or {}).get(name, "") for name in shown.columns[2:]}
    labels = [str(label) for label in shown["label"]]
    pitch = min(max(min(44, 760 / len(columns)), _LABEL_PITCH), max_width / len(columns))
    wrapped = [wrap(label, 250, 2, SMALL) for label in labels]
    left = max(text_width(line, SMALL) for lines in wrapped for line in lines) + 12
    height = _ROW + 9 * (max(map(len, wrapped)) - 1)
    marks, y, right = _column_names(columns, left, pitch)
    finite = np.abs(scores[np.isfinite(scores)])
    limit = ticks(0, max(np.quantile(finite, 0.95) if finite.size else 0, _LEAST_LIMIT))[-1]
    colour = partial(_colour, limit=limit)
    for label, lines, genes, row in zip(labels, wrapped, shown["genes"], scores, strict=True):
        name = lines_of_text(lines, Text(left - 8, y + height / 2, "", "end", SMALL))
        marks.append(Item(name, f"{label}\n{listing(parse_list(genes), 12)}"))
        for j, ((column, target), score) in enumerate(zip(columns.items(), row, strict=True)):
            cell = Box(left + j * pitch, y, pitch - (pitch > 8), height - 1, colour(score))
            value = "not scored" if math.isnan(score) else f"score {format_number(score)}"
            marks.append(Item([cell], f"{label}\n{column}\n{value}", target=target))
        y += height
    marks += colour_key(12, y + 16, "activity score", (-limit, limit), colour)
    y += 16
    for note in _notes(scores, len(comparison), pitch):
        y += 17
        marks.append(Text(12, y, note, "start", SMALL, MUTED))
    return Drawing(max(right, 350), y + 13, "The activity of sets in each contrast", marks)


def _colour(score: float, limit: float) -> str:
    return RULE if math.isnan(score) else diverging(score, limit)


def _notes(scores: Floats, rows: int, pitch: float) -> list[str]:
    """Say what the picture leaves out."""
    notes = []
    if np.isnan(scores).any():
        notes.append("Grey: too few of the set's genes were measured.")
    if len(scores) < rows:
        notes.append(f"Drawn: the strongest {len(scores)} of {rows:,} rows.")
    if pitch < _LABEL_PITCH:
        notes.append(f"One column in {math.ceil(_LABEL_PITCH / pitch)} is named.")
    return notes


def _column_names(
    columns: Mapping[str, str], left: float, pitch: float
) -> tuple[list[Mark | Item], float, float]:
    """Draw slanted column labels. Return their marks, their height and their right edge."""
    names = list(columns)
    labelled = range(0, len(names), math.ceil(_LABEL_PITCH / pitch))
    short = [
        clip(name, 190 if pitch < _LABEL_PITCH else 300, SMALL)
        for name in _without_experiment(names)
    ]
    cos, sin = math.cos(math.radians(_ANGLE)), math.sin(math.radians(_ANGLE))
    header_height = max(text_width(short[j], SMALL) for j in labelled) * sin + 16
    marks: list[Mark | Item] = []
    right = left + pitch * len(names)
    for j in labelled:
        x = left + (j + 0.5) * pitch
        text = Text(x, header_height - 6, short[j], size=SMALL, angle=_ANGLE)
        marks.append(Item([text], names[j], target=columns[names[j]]))
        right = max(right, x + text_width(short[j], SMALL) * cos)
    return marks, header_height, right + 10


def _without_experiment(names: Sequence[str]) -> Sequence[str]:
    """Drop the experiment from the names if every column has the same one."""
    if len({name.partition("/")[0] for name in names}) == 1 and all("/" in n for n in names):
        return [name.partition("/")[2] for name in names]
    return names
