"""What changed and how the identifiers mapped, in plain words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annograph.core.results import SIGNIFICANT, Findings
from annograph.core.text import count, series
from annograph.report.results import ContrastResults, RunResults, by_direction, items, theme_leaders

_HIGHLIGHTS = 4
_VERBS = {"up": "went up", "down": "went down", "abs": "changed"}
_ENDS = {
    "up": "ranked near the top",
    "down": "ranked near the bottom",
    "abs": "ranked near the top",
}
_NO_GENE = (
    f"No gene in this table is significant (adjusted p ≤ {SIGNIFICANT}). What follows describes "
    "the ranking, and may be chance differences between the samples."
)
_STATUSES = {
    "duplicate": "sharing a gene with another row",
    "ambiguous": "fitting several genes",
    "damaged": "damaged by a spreadsheet",
    "unmapped": "not found",
}


@dataclass(frozen=True)
class Highlight:
    """A module or a theme, with a few of its genes."""

    name: str
    genes: Sequence[str]
    target: str
    family: bool = False


@dataclass(frozen=True)
class Summary:
    """The opening words on one contrast."""

    warning: str
    """What must be read first, if anything."""
    sentence: str
    highlights: dict[str, list[Highlight]]
    cautions: list[str]
    evidence: str
    """That of the run which the sentence is about."""
    others: list[tuple[str, str]]
    """What was found on other evidence, each with its anchor."""


def summarise(results: ContrastResults) -> Summary:
    """Speak of the leading run's modules; where there is none, of the themes."""
    giga, iga = results.leading("modules"), results.leading("themes")
    modules = giga.modules if giga else []
    found: dict[str, list[Highlight]] = {}
    for module in modules:
        highlight = Highlight(module.label, module.genes, module.key, module.family)
        found.setdefault(module.direction, []).append(highlight)
    noun, lead = "group", giga
    if not found and iga:
        noun, lead = "theme", iga
        for direction, rows in by_direction(iga.rows).items():
            if leaders := theme_leaders(rows):
                found[direction] = [
                    Highlight(r["name"], items(r["genes"]), "themes") for r in leaders
                ]
    among = f"Among {count(results.measured, 'measured gene')}"
    untested = lead is not None and lead.held_back is None
    doubted = untested and results.significant == 0
    verbs = _ENDS if doubted else _VERBS
    parts = [
        f"{count(len(found[direction]), noun)}"
        f"{' of related genes' if modules and not place else ''} "
        f"{'stood out' if results.unranked else verbs[direction]}"
        for place, direction in enumerate(found)
    ]
    searches = results.method_of("modules"), results.method_of("themes")
    if parts:
        sentence = f"{among}, {series(parts)}."
    elif any(run and run.held_back for run in (giga, iga)):
        sentence = f"{among}, the replicates support no change in any group of related genes."
    elif lead:
        sentence = f"{among}, no group of related genes stands out more than by chance."
    elif any(row["method"] in searches and not row["classic"] for row in results.outdated):
        sentence = "The groups of related genes that were found in this contrast are outdated."
    elif results.by_section["modules"]:
        sentence = "Only the classic search was run, which also finds groups in random data."
    else:
        sentence = "This contrast has not been searched for groups of related genes yet."
    highlights = {direction: best[:_HIGHLIGHTS] for direction, best in found.items()}
    evidence = lead.evidence if lead else ""
    cautions = _cautions(lead, results.unranked) if lead and found and not doubted else []
    if held_back := _held_back(giga, iga):
        cautions.append(held_back)
    others = _others(results, evidence)
    return Summary(_NO_GENE * doubted, sentence, highlights, cautions, evidence, others)


def _others(results: ContrastResults, evidence: str) -> list[tuple[str, str]]:
    others = []
    for run in results.by_section["modules"]:
        if not run.classic and run.evidence != evidence:
            words = f"{count(len(run.rows), 'module')} on {run.evidence}"
            others.append((words, f"{run.anchor_prefix}modules"))
    for run in results.by_section["themes"]:
        if run.evidence != evidence:
            themes = sum(len(theme_leaders(rows)) for rows in by_direction(run.rows).values())
            words = f"{count(themes, 'theme')} on {run.evidence}"
            others.append((words, f"{run.anchor_prefix}themes"))
    return others


def _cautions(run: RunResults, unranked: bool) -> list[str]:
    """What the findings of the leading run do and do not show."""
    if run.held_back is not None:
        return ["These findings passed both the test on genes and the test on the replicates."]
    return [
        f"These findings describe the {'list' if unranked else 'ranking'}. Replicates did not "
        "decide them, so they do not show that the conditions differ: genes that are regulated "
        "together also move together by chance. Testing that takes a sample matrix with three "
        "or more replicates."
    ]


def _held_back(giga: RunResults | None, iga: RunResults | None) -> str:
    parts = [
        count(run.held_back, noun)
        for run, noun in ((giga, "module"), (iga, "set"))
        if run and run.held_back
    ]
    if not parts:
        return ""
    return (
        f"Held back, because the replicates do not support them: {series(parts)}. "
        "To see those, run giga or iga with --all-findings."
    )


def mapping_sentences(findings: Findings) -> dict[str, list[str]]:
    """For each experiment, how its identifiers mapped and how its file was read."""
    sentences: dict[str, list[str]] = {name: [] for name in findings.contrasts["experiment"]}
    for name, rows in findings.mapping.groupby("experiment") if len(findings.mapping) else ():
        statuses = rows["status"].value_counts()
        matched = rows[rows["gene_id"].fillna("") != ""]
        ways = [f"{way} ({n:,})" for way, n in matched["matched_by"].value_counts().items()]
        genes = count(matched["gene_id"].nunique(), "gene")
        said = sentences.setdefault(str(name), [])
        said.append(
            f"{len(matched):,} of {count(len(rows), 'identifier')} "
            f"({1000 * len(matched) // len(rows) / 10:g}%) mapped to {genes}"
            + (f", by {series(ways)}." if ways else ".")
        )
        if faults := [
            f"{statuses[s]:,} {words}" for s, words in _STATUSES.items() if s in statuses
        ]:
            said.append(f"Other rows: {series(faults)}.")
    return {name: said + findings.notes.get(name, []) for name, said in sentences.items()}


def recurring(
    comparison: pd.DataFrame, contrasts: Sequence[ContrastResults]
) -> dict[str, list[tuple[Highlight, int]]]:
    """The rows of a `compare` table that go each way most often, and in how many contrasts.

    Each leads to the contrast in which it is strongest.
    """
    votes: Counter[str] = Counter()
    runs = [run for results in contrasts if (run := results.leading("modules"))]
    for module in (module for run in runs for module in run.modules):
        votes[module.label] += 1 if module.family else -1
    found: dict[str, list[tuple[Highlight, int]]] = {}
    for direction, sign in (("up", 1), ("down", -1)):
        values = sign * comparison.iloc[:, 2:].to_numpy(float)
        times = (values > 0).sum(axis=1)
        for row in np.lexsort((-values.max(axis=1), -times))[:_HIGHLIGHTS]:
            if times[row]:
                label, genes = comparison.iloc[row, :2]
                target = f"contrast-{values[row].argmax()}"
                highlight = Highlight(label, genes, target, family=votes[label] > 0)
                found.setdefault(direction, []).append((highlight, int(times[row])))
    return found
