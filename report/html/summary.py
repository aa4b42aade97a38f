"""The first screen on one contrast: how many genes changed, and the best findings of each kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.core.measurements import count_significant
from annograph.core.options import Direction
from annograph.core.results import LISTED, Section
from annograph.core.text import count, number, series
from annograph.report.addresses import row_address
from annograph.report.contrasts import ACTIVITY, ContrastResults, RunResults
from annograph.report.figures.ontology import TermHierarchy
from annograph.report.html import summary_genes
from annograph.report.results import Row, by_direction, parse_list, theme_representatives

_FINDINGS, _REGULATORS, _SIMILAR = 3, 5, 5
_LEAST_CORRELATION, _LEAST_Z = 0.1, 4
_BIOLOGICAL_PROCESS = "GO:0008150"
_SIGNATURE_WORDS = {
    "up": "Among the loaded signatures, it most resembles",
    "down": "It is most opposite to",
    "abs": "It changes the same genes as",
}
_LIST_SIGNATURE_WORDS = {
    "up": "The list overlaps the genes that went up in",
    "down": "The list overlaps the genes that went down in",
    "abs": "The list overlaps the genes that changed in",
}


class Mention(NamedTuple):
    """A finding, with its address and a few of its genes."""

    name: str
    href: str
    genes: Sequence[str] = ()
    remark: str = ""


class Cell(NamedTuple):
    """What was found of one kind in one direction."""

    genes: Sequence[str] = ()
    mentions: Sequence[Mention] = ()
    text: str = ""
    """How many more there are, or why there is nothing."""


@dataclass(frozen=True)
class ContrastSummary:
    sentence: str
    other_rows: str
    """Why the file has more significant rows than the sentence has genes."""
    warning: str
    directions: list[Direction]
    rows: dict[tuple[str, str], list[Cell]]
    """By title and anchor, a cell for each of the directions."""
    signatures: dict[str, list[Mention]]
    similar: list[Mention] | None
    explained: list[summary_genes.Explained]
    cautions: list[str]
    others: list[Mention]
    """What was found on other evidence."""


def contrast_summary(results: ContrastResults, terms: TermHierarchy) -> ContrastSummary:
    modules, themes = results.primary_run("modules"), results.primary_run("themes")
    described = [run for run in (modules, themes, *results.activity) if run]
    directions = list(results.directions)
    if "abs" not in directions and any("abs" in run.directions for run in described):
        directions.append("abs")
    rows = {
        (title, ""): [Cell(genes, text="none" * (not genes)) for genes in own]
        for title, own in summary_genes.leading_genes(results, directions).items()
    }
    rows |= _theme_row(results, directions, terms)
    rows["Modules", "modules"] = _section_cells(results, "modules", directions, _modules)
    for collection, title, most in (
        ("pathways", "Pathways", _FINDINGS),
        ("regulators", "Likely regulators", _REGULATORS),
    ):
        if runs := results.scored(collection):
            mentions = (
                _scored_in_list if results.is_list and collection == "regulators" else _scored
            )
            rows[title, collection] = [_cell(runs, own, mentions, most) for own in directions]
    if not results.scored("regulators"):
        rows["Likely regulators", ""] = [Cell(text="not scored")] * len(directions)
    untested = any(run.held_back is None and run.rows for run in described)
    no_gene = untested and count_significant(results.measurements.ranking) == 0
    return ContrastSummary(
        sentence=summary_genes.how_many(results),
        other_rows=summary_genes.other_rows(results),
        warning="What follows describes the ranking, and may be chance differences between the "
        "samples." * no_gene,
        directions=directions,
        rows=rows,
        signatures=_signatures(results),
        similar=_similar(results),
        explained=[
            summary_genes.explained(results, direction, runs)
            for direction in directions
            if (runs := [run for run in (modules, themes) if run and direction in run.directions])
            if len(summary_genes.top_genes(results, direction))
        ],
        cautions=_cautions(results, described),
        others=_on_other_evidence(results),
    )


type _Mentions = Callable[[Sequence[RunResults], str], list[Mention]]


def _cell(runs: Sequence[RunResults], direction: str, mentions: _Mentions, most: int) -> Cell:
    if found := mentions(runs, direction):
        return Cell((), found[:most], f"and {len(found) - most:,} more" * (len(found) > most))
    if not any(direction in run.directions for run in runs):
        return Cell(text="not searched")
    if any(direction in run.held_back_in for run in runs):
        return Cell(text="none that the replicates support")
    return Cell(text="none found")


def _why_missing(results: ContrastResults, method: str) -> str:
    if any(row["method"] == method and not row["classic"] for row in results.outdated):
        return "outdated"
    return "only the classic search was run" if results.by_method[method] else "not searched"


def _modules(runs: Sequence[RunResults], direction: str) -> list[Mention]:
    """List the modules, but those whose label is a repeat after the others."""
    own = [module for module in runs[0].modules if module.direction == direction]
    firsts = {module.label: module.number for module in reversed(own)}
    return [
        Mention(m.label, f"#{m.key}", m.labelled_genes, "perhaps a gene family" * m.family)
        for m in sorted(own, key=lambda module: module.number != firsts[module.label])
    ]


def _theme_row(
    results: ContrastResults, directions: Sequence[Direction], terms: TermHierarchy
) -> dict[tuple[str, str], list[Cell]]:
    """Name biological processes before the other themes, since they make a better story."""
    first_rows: list[Row] = []

    def is_process(row: Row) -> bool:
        return _BIOLOGICAL_PROCESS in terms.with_ancestors(row["id"])

    def themes(runs: Sequence[RunResults], direction: str) -> list[Mention]:
        rows = theme_representatives(by_direction(runs[0].rows).get(direction, []))
        rows.sort(key=lambda row: not is_process(row))
        first_rows.extend(rows[:_FINDINGS])
        table = runs[0].table("themes")
        return [Mention(r["name"], row_address(table, r), parse_list(r["genes"])) for r in rows]

    cells = _section_cells(results, "themes", directions, themes)
    only_processes = first_rows and all(map(is_process, first_rows))
    return {("Processes" if only_processes else "Enriched sets", "themes"): cells}


def _section_cells(
    results: ContrastResults, section: Section, directions: Sequence[str], mentions: _Mentions
) -> list[Cell]:
    if run := results.primary_run(section):
        return [_cell([run], direction, mentions, _FINDINGS) for direction in directions]
    return [Cell(text=_why_missing(results, results.method_of(section).name))] * len(directions)


def _scored(runs: Sequence[RunResults], *directions: str) -> list[Mention]:
    rows = [
        (row, run)
        for run in runs
        for row in run.rows
        # In the direction abs, a negative score marks a set that changed less than other genes.
        if row["direction"] in directions and (row["score"] > 0 or row["direction"] == "down")
    ]
    rows.sort(key=lambda pair: -abs(pair[0]["score"]))
    return [Mention(row["name"], row_address(run.table(ACTIVITY), row)) for row, run in rows]


def _scored_in_list(runs: Sequence[RunResults], direction: str) -> list[Mention]:
    """A regulator is as likely if the list has the targets that it represses."""
    repressors = {mention.href for mention in _scored(runs, "down")}
    return [
        mention._replace(remark="represses them" * (mention.href in repressors))
        for mention in _scored(runs, *(("up", "down") if direction == "up" else (direction,)))
    ]


def _signatures(results: ContrastResults) -> dict[str, list[Mention]]:
    words = _LIST_SIGNATURE_WORDS if results.is_list else _SIGNATURE_WORDS
    return {
        sentence: found[:_FINDINGS]
        for direction, sentence in words.items()
        if (found := _scored(results.scored("signatures"), direction))
    }


def _similar(results: ContrastResults) -> list[Mention] | None:
    """Name the matches in other experiments that are strong enough to speak of."""
    if results.similar is None:
        return None
    values = results.measurements.ranking.values
    ties = np.unique_counts(values[~np.isnan(values)]).counts
    # Ties, as in a list, lower the correlation that a perfect match would have.
    highest = np.sqrt(1 - np.sum((ties / ties.sum()) ** 3))
    mentions = []
    for row in results.similar:
        strength = abs(row["correlation"]) if results.is_list else row["correlation"]
        if strength >= max(_LEAST_CORRELATION * highest, _LEAST_Z / np.sqrt(row["shared"])):
            side = "up" if row["correlation"] > 0 else "down"
            remark = f"its genes went {side} there; " * results.is_list
            remark = "a list; " if row["statistic"] == LISTED else remark
            remark += f"Spearman {number(round(row['correlation'], 2))}"
            mentions.append(Mention(f"{row['experiment']}/{row['contrast']}", "", (), remark))
    return mentions[:_SIMILAR]


def _cautions(results: ContrastResults, runs: Sequence[RunResults]) -> list[str]:
    """Say what the findings do and do not show."""
    cautions = [
        f"Genes that went {direction} were not searched on their own."
        for direction in results.directions
        if runs and all(direction in results.not_searched(run) for run in runs)
    ]
    found = [run for run in runs if run.rows]
    unfiltered = [run for run in found if run.held_back is None]
    if any(pd.notna(row.get("p_labels")) for run in unfiltered for row in run.rows):
        cautions.append(
            "An earlier version made some of these findings, and kept them whatever their "
            "p_labels. Run the analyses again to hold back what the replicates do not support."
        )
    elif unfiltered:
        cautions.append(
            f"These findings describe the {'list' if results.unranked else 'ranking'}. They were "
            "not tested on replicates, so they do not show that the conditions differ. That test "
            "needs a sample matrix with three or more replicates in each group."
        )
    elif found:
        cautions.append("These findings passed both the test on genes and that on the replicates.")
    modules = results.primary_run("modules")
    held = {
        "module": sum(run.held_back or 0 for run in runs if run is modules),
        "set": sum(run.held_back or 0 for run in runs if run is not modules),
    }
    if parts := [count(amount, noun) for noun, amount in held.items() if amount]:
        cautions.append(
            f"Held back, because the replicates do not support them: {series(parts)}. "
            "The analyses list them with --all-findings."
        )
    return cautions


def _on_other_evidence(results: ContrastResults) -> list[Mention]:
    others = []
    for run in results.by_section["modules"]:
        if not run.classic and run is not results.primary_run("modules"):
            words = f"{count(len(run.rows), 'module')} on {run.title}"
            others.append(Mention(words, f"#{run.anchor_prefix}modules"))
    for run in results.by_section["themes"][1:]:
        themes = sum(len(theme_representatives(rows)) for rows in by_direction(run.rows).values())
        words = f"{count(themes, 'theme')} on {run.title}"
        others.append(Mention(words, f"#{run.anchor_prefix}themes"))
    return others
