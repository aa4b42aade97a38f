"""The heatmap of modules, themes or terms by contrast."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from annograph.core.text import listing
from annograph.report.figures.colours import BLANK, MUTED, diverging
from annograph.report.figures.drawing import Box, Drawing, Item, Mark, Text, lines_of_text, notice
from annograph.report.figures.scales import colour_key, format_number, ticks
from annograph.report.figures.text_metrics import SMALL, clip, text_width, wrap
from annograph.report.results import parse_list

_ROW, _LABEL_PITCH, _ANGLE = 17, 14, 60
_PALEST = 0.15
"""The lowest strength on the colour scale, so that a weak finding differs from none."""


def strongest_rows(comparison: pd.DataFrame, top: int) -> pd.DataFrame:
    """Select the rows with the largest total |−log10 p|, and put the mostly-up ones first."""
    values = np.nan_to_num(comparison.iloc[:, 2:].to_numpy(float))
    best = np.argsort(-np.abs(values).sum(axis=1), kind="stable")[:top]
    return comparison.iloc[best[np.argsort(values[best].sum(axis=1) < 0, kind="stable")]]


def heatmap(comparison: pd.DataFrame, top: int = 30, max_width: float = math.inf) -> Drawing:
    """Draw a `compare` table. If the columns must be narrow to fit, only some are labelled."""
    if comparison.empty or len(comparison.columns) < 3:
        return notice("Nothing was found to compare.")
    shown = strongest_rows(comparison, top)
    values = np.nan_to_num(shown.iloc[:, 2:].to_numpy(float))
    names = [str(name) for name in shown.columns[2:]]
    labels = [str(label) for label in shown["label"]]
    pitch = min(max(min(44, 760 / len(names)), _LABEL_PITCH), max_width / len(names))
    wrapped = [wrap(label, 250, 2, SMALL) for label in labels]
    left = max(text_width(line, SMALL) for lines in wrapped for line in lines) + 12
    height = _ROW + 9 * (max(map(len, wrapped)) - 1)
    marks, y, right = _column_names(names, left, pitch)
    strong = float(np.quantile(np.abs(values[values != 0]), 0.9)) if values.any() else 1
    limit = ticks(0, strong)[-1]
    colour = partial(_colour, limit=limit)
    for i, (label, genes) in enumerate(zip(labels, shown["genes"], strict=True)):
        name = lines_of_text(wrapped[i], Text(left - 8, y + height / 2, "", "end", SMALL))
        marks.append(Item(name, f"{label}\n{listing(parse_list(genes), 12)}"))
        marks.append(Box(left, y, pitch * len(names), height - 1, BLANK))
        for j in np.flatnonzero(values[i]).tolist():
            value = float(values[i, j])
            cell = Box(left + j * pitch, y, pitch - (pitch > 8), height - 1, colour(value))
            tip = f"{label}\n{names[j]}\nsigned −log10 p: {format_number(value)}"
            marks.append(Item([cell], tip, target=f"contrast-{j}"))
        y += height
    legend_y = y + 16
    marks += colour_key(12, legend_y, "−log10 p, down to up", (-limit, limit), colour)
    note = "Grey: not found."
    if len(shown) < len(comparison):
        note += f" Drawn: the strongest {len(shown)} of {len(comparison):,} rows."
    if pitch < _LABEL_PITCH:
        note += f" One column in {math.ceil(_LABEL_PITCH / pitch)} is named."
    marks.append(Text(12, legend_y + 17, note, "start", SMALL, MUTED))
    return Drawing(max(right, 350), legend_y + 30, "What changed in each contrast", marks)


def _colour(value: float, limit: float) -> str:
    return diverging(math.copysign(_PALEST + (1 - _PALEST) * abs(value) / limit, value), 1)


def _column_names(
    names: Sequence[str], left: float, pitch: float
) -> tuple[list[Mark | Item], float, float]:
    """Draw slanted column labels. Return their marks, their height and their right edge."""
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
        marks.append(Item([text], names[j], target=f"contrast-{j}"))
        right = max(right, x + text_width(short[j], SMALL) * cos)
    return marks, header_height, right + 10


def _without_experiment(names: Sequence[str]) -> Sequence[str]:
    """Drop the experiment from the names if every column has the same one."""
    if len({name.partition("/")[0] for name in names}) == 1 and all("/" in n for n in names):
        return [name.partition("/")[2] for name in names]
    return names
