"""Charts with a row for each of the best modules, sets, genes or terms."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import LogLocator, NullLocator

from annograph.core.order import cap_infinite
from annograph.core.text import count, listing, number, probability
from annograph.report.addresses import row_address
from annograph.report.figures.colours import MUTED, RULE, WHITE
from annograph.report.figures.panel import Link, Panel
from annograph.report.figures.rows import ChartRow, Group, place_rows
from annograph.report.figures.text import text_width
from annograph.report.modules import ModuleRow
from annograph.report.results import (
    DIRECTIONS,
    HELD_BACK,
    Row,
    by_direction,
    parse_list,
    ranked_by_score,
    theme_representatives,
)

type Headings = Mapping[str, str]
"""What each direction is called."""

_JITTER = np.array([0, -0.3, 0.3, -0.15, 0.15])
_LARGEST = 1e9
"""Infinite scores are drawn as this."""


def overview(panel: Panel, modules: Sequence[ModuleRow], measure: str, top: int = 7) -> None:
    """Draw the best modules of each direction, with a dot at the change of each gene."""
    if not modules:
        return panel.notice("No module was found.")
    groups = [
        Group(own[0].side, direction, [_module_row(module) for module in own])
        for direction in DIRECTIONS
        if (own := [module for module in modules if module.direction == direction])
    ]
    unranked = all(module.uniform for module in modules)
    placed = place_rows(panel, groups, top, "genes" if unranked else measure, "genes")
    if unranked:
        panel.axes.barh(placed.y, [len(m.genes) for m in placed.items], 0.9, color=placed.colours)
        return None
    x = cap_infinite(np.concatenate([np.sort(module.effects) for module in placed.items]))
    y = np.repeat(placed.y, [len(module.effects) for module in placed.items])
    y += np.resize(_JITTER, len(y))
    panel.axes.axvline(0, color=RULE, linewidth=0.5)
    for direction, side in (("up", x >= 0), ("down", x < 0)):
        fill, edge = panel.palette.shade(direction, 0.55), panel.palette.shade(direction)
        panel.axes.plot(x[side], y[side], "o", ms=2.8, mfc=fill, mec=edge, mew=0.4)
    return None


def _module_row(module: ModuleRow) -> ChartRow[ModuleRow]:
    name = module.label + " (family?)" * module.family + HELD_BACK * module.held_back
    link = Link(f"{name}\n{listing(module.genes, 12)}", f"#{module.key}")
    return ChartRow(module, name, f"{len(module.genes):,}", link)


def themes(
    panel: Panel,
    rows: Sequence[Row],
    top: int = 12,
    headings: Headings = DIRECTIONS,
    table: str = "",
) -> None:
    """Draw the significance of the best themes, as dots whose area is the number of hits.

    `table` is the anchor of the table whose rows the page opens.
    """
    groups = [
        Group(headings[direction], direction, [_theme_row(row, table) for row in best])
        for direction, own in by_direction(rows).items()
        if (best := theme_representatives(own))
    ]
    if not groups:
        return panel.notice("No theme is significant.")
    placed = place_rows(panel, groups, top, "−log10 p", "hits/size")
    x, hits = np.array([(-row["log10_p"], row["hits"]) for row in placed.items], float).T
    panel.axes.hlines(placed.y, 0, x, RULE, linewidth=0.6)
    areas = np.maximum(panel.font_size**2 * hits / hits.max(), 5)
    panel.axes.scatter(x, placed.y, areas, placed.colours, linewidths=0, zorder=3)
    panel.axes.set_xlim(0, 1.08 * x.max() or 1)
    return None


def _theme_row(row: Row, table: str) -> ChartRow[Row]:
    tip = (
        f"{row['name']} ({row['id']})\n{row['hits']} of its {count(row['size'], 'gene')}, "
        f"q = {probability(row['q_value'])}\n{listing(parse_list(row['genes']), 12)}"
    )
    link = Link(tip, row_address(table, row))
    return ChartRow(row, _name(row), f"{row['hits']}/{row['size']}", link)


def _name(row: Row) -> str:
    return str(row["name"]) + HELD_BACK * bool(row.get("held_back"))


def activity(
    panel: Panel,
    rows: Sequence[Row],
    top: int = 10,
    headings: Headings = DIRECTIONS,
    table: str = "",
) -> None:
    """Draw a bar for the score of each top set, above the genes that add most to it."""
    groups = [
        Group(headings[direction], direction, [_activity_row(row, table) for row in own])
        for direction, own in ranked_by_score(rows).items()
    ]
    if not groups:
        return panel.notice("No set stands out.")
    placed = place_rows(panel, groups, top, "activity score", "score", min_lines=2)
    scores = np.clip([row["score"] for row in placed.items], -_LARGEST, _LARGEST)
    panel.axes.barh(placed.y - 0.45, scores, 0.85, color=placed.colours)
    font, span = panel.font(6 / 7, MUTED), max(scores.max(), 0) - min(scores.min(), 0) or 1
    width = panel.width - panel.margins.left - panel.margins.right
    rooms = {
        "left": 0.9 * width * max(scores.max(), 0) / span,
        "right": 0.9 * width * max(-scores.min(), 0) / span,
    }
    for row, score, y in zip(placed.items, scores, placed.y, strict=True):
        genes = [str(gene) for gene in parse_list(row["genes"])[:3]]
        align = "right" if score < 0 else "left"
        if text_width(", ".join(genes), font["fontsize"]) > rooms[align]:
            align = max(rooms, key=rooms.__getitem__)
        while genes and text_width(", ".join(genes), font["fontsize"]) > rooms[align]:
            genes.pop()
        panel.text(0, y + 0.55, ", ".join(genes), ha=align, **font)
    return None


def _activity_row(row: Row, table: str) -> ChartRow[Row]:
    genes = listing(parse_list(row["genes"]), 12)
    tip = f"{row['name']}\n{count(row['size'], 'measured gene')}\n{genes}"
    return ChartRow(row, _name(row), number(row["score"]), Link(tip, row_address(table, row)))


def depth(
    panel: Panel,
    rows: Sequence[Row],
    top: int = 10,
    headings: Headings = DIRECTIONS,
    table: str = "",
) -> None:
    """Draw the ranks of the most central genes and terms, beside their rank by annotation alone."""
    ranked = sorted(rows, key=lambda row: row["rank"])
    groups = [
        Group(f"{panel.name(headings[direction])}: {noun}", direction, own)
        for direction, ranks in by_direction(ranked).items()
        for kind, noun in (("gene", "genes"), ("term", "functions"))
        if (own := [_depth_row(row, table) for row in ranks if row["kind"] == kind][:top])
    ]
    if not groups:
        return panel.notice("No gene was ranked.")
    placed = place_rows(
        panel, groups, top, "rank (filled), and by\nannotation alone (open)", "rank"
    )
    ranks, by_annotation = np.array([(r["rank"], r["annotation_rank"]) for r in placed.items]).T
    axes = panel.axes
    axes.set_xscale("log")
    axes.xaxis.set(major_locator=LogLocator(numticks=4), minor_locator=NullLocator())
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set_xlim(0.7, 1.5 * max(ranks.max(), by_annotation.max(), 10))
    axes.hlines(placed.y, ranks, by_annotation, RULE, linewidth=0.6)
    axes.plot(by_annotation, placed.y, "o", ms=5, mfc=WHITE, mec=MUTED, mew=0.5)
    axes.scatter(ranks, placed.y, 14, placed.colours, linewidths=0, zorder=3)
    return None


def _depth_row(row: Row, table: str) -> ChartRow[Row]:
    name, rank = str(row["name"]), int(row["rank"])
    tip = f"{name} ({row['id']})\nrank {rank:,}; by annotation alone {row['annotation_rank']:,}"
    return ChartRow(row, name, str(rank), Link(tip, row_address(table, row)))


def consensus(panel: Panel, features: Sequence[Row], top: int = 10, genes: bool = False) -> None:
    """Draw the mean of the strongest sets or genes in a group, and in the group against it."""
    paired = any(not math.isnan(row["mean_against"]) for row in features)
    sides: dict[str, list[ChartRow[Row]]] = {"up": [], "down": []}
    for row in features:
        if not math.isnan(change := row["mean"] - (row["mean_against"] if paired else 0)):
            own = ChartRow(row, str(row["name"]), probability(row["q_value"]), Link(""))
            sides["down" if change < 0 else "up"].append(own)
    headings = {"up": "Higher", "down": "Lower"} if paired else DIRECTIONS
    groups = [Group(headings[side], side, own[:top]) for side, own in sides.items() if own]
    if not groups:
        return panel.notice("Nothing was found to compare.")
    is_tested = any(not math.isnan(row["q_value"]) for row in features)
    xlabel = "mean normal score of the rank" if genes else "mean activity score"
    xlabel += "\n(open: the other group)" * paired
    placed = place_rows(panel, groups, top, xlabel, "q" * is_tested)
    means, others = np.array([(row["mean"], row["mean_against"]) for row in placed.items]).T
    panel.axes.axvline(0, color=RULE, linewidth=0.5)
    panel.axes.hlines(placed.y, np.nan_to_num(others), means, RULE, linewidth=0.6)
    panel.axes.plot(others, placed.y, "o", ms=4.5, mfc=WHITE, mec=MUTED, mew=0.5)
    panel.axes.scatter(means, placed.y, 20, placed.colours, linewidths=0, zorder=3)
    panel.axes.margins(x=0.08)
    return None
