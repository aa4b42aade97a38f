"""Group the findings by contrast and run, for the figures and the report."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from annograph.core.measurements import Measurements
from annograph.core.options import Direction
from annograph.core.order import changed_directions
from annograph.core.results import LISTED, META, Findings, MethodInfo, Section, evidence_title
from annograph.core.tables import records
from annograph.report.modules import ModuleRow, modules_of
from annograph.report.results import DIRECTIONS, IN_THE_LIST, Row

EFFECT = "log fold change"
ACTIVITY = "activity"
COLLECTIONS = {
    "regulators": "Regulators",
    "pathways": "Pathways",
    "signatures": "Signatures",
    "go": "GO terms",
    "other": "Other sets",
}
"""The heading of each collection of sets, in the order of the report."""
_LIST_HEADINGS = {"up": IN_THE_LIST, "down": "Negative score", "abs": IN_THE_LIST}
_KIND_OF_SOURCE = {"go": "annotations", "substrates": "substrates"}


@dataclass(frozen=True)
class RunResults:
    """What one method found in one contrast on one evidence, in all directions."""

    evidence: str
    classic: bool
    shown_evidence: str
    """The evidence, without the kinds of which nothing was loaded."""
    versions: list[str]
    parameters: dict[str, Any]
    anchor_prefix: str
    """The prefix of its HTML anchors, which is empty for a method's first run."""
    rows: list[Row]
    directions: set[str]
    """The directions that were searched."""
    held_back: int | None
    """The number of findings that failed the test on samples, or None if that was not applied."""
    held_back_in: set[str]
    """The directions of those findings."""
    skipped_sets: int
    collection: str
    """The key in `COLLECTIONS` of its evidence."""
    listed: bool

    @property
    def title(self) -> str:
        """Its evidence, and whether it is classic."""
        return evidence_title(self.shown_evidence, self.classic)

    @cached_property
    def modules(self) -> list[ModuleRow]:
        """The rows as modules, for a method that finds modules."""
        return [
            replace(module, anchor_prefix=self.anchor_prefix, listed=self.listed)
            for module in modules_of(self.rows)
        ]

    def table(self, name: str) -> str:
        """Return the anchor of its rows in the page's table of this name."""
        return f"{self.anchor_prefix}{name}-table"


@dataclass(frozen=True)
class ContrastResults:
    """The values of one contrast, and the results of every method."""

    experiment: str
    contrast: str
    organism: str
    meta: dict[str, str]
    statistic: str
    measurements: Measurements
    measure: str
    """The name of the quantity in the modules' `effects`, for axes and colour keys."""
    is_list: bool
    """Whether it is a bare list of genes, which went neither up nor down."""
    collapse: str
    genome: bool
    notes: Sequence[str]
    methods: tuple[MethodInfo, ...]
    by_method: dict[str, list[RunResults]]
    """The runs of each of those methods, in the order of the findings."""
    runs: list[Row]
    outdated: list[Row]
    similar: list[Row] | None

    @cached_property
    def by_section(self) -> dict[Section, list[RunResults]]:
        """The runs that each section with figures shows."""
        return {m.section: self.by_method[m.name] for m in self.methods if m.section}

    @property
    def other_methods(self) -> list[MethodInfo]:
        """The methods that have run on it, and whose results are shown as a plain table."""
        outdated = {row["method"] for row in self.outdated}
        return [
            method
            for method in self.methods
            if not method.section and method.name != ACTIVITY
            if self.by_method[method.name] or method.name in outdated
        ]

    @property
    def activity(self) -> list[RunResults]:
        """Its runs of activity, by collection."""
        return [run for collection in COLLECTIONS for run in self.scored(collection)]

    def scored(self, collection: str) -> list[RunResults]:
        """Return its runs of activity on one collection."""
        return [run for run in self.by_method[ACTIVITY] if run.collection == collection]

    def method_of(self, section: Section) -> MethodInfo:
        """Return the method that a section shows."""
        return next(method for method in self.methods if method.section == section)

    @property
    def modules(self) -> list[ModuleRow]:
        """The modules of all its runs."""
        return [module for run in self.by_section["modules"] for module in run.modules]

    @property
    def sets(self) -> list[Row]:
        """The significant gene sets of all its runs."""
        return [row for run in self.by_section["themes"] for row in run.rows]

    @property
    def vertices(self) -> list[Row]:
        """The genes and terms that its runs ranked by depth."""
        return [row for run in self.by_section["depth"] for row in run.rows]

    def primary_run(self, section: Section) -> RunResults | None:
        """Return the run that the summary describes: the section's first that is not classic."""
        return next((run for run in self.by_section[section] if not run.classic), None)

    @property
    def name(self) -> str:
        """Its full name, as experiment/contrast."""
        return f"{self.experiment}/{self.contrast}"

    @property
    def unranked(self) -> bool:
        """Whether it is a list of genes, with or without their directions."""
        return self.statistic == LISTED

    @property
    def headings(self) -> dict[str, str]:
        """What each direction is called."""
        return _LIST_HEADINGS if self.is_list else DIRECTIONS

    @property
    def directions(self) -> tuple[Direction, ...]:
        """The directions in which its genes can have changed."""
        if not self.measurements.ranking.signed:
            return ("abs",)
        return ("up",) if self.is_list else ("up", "down")

    def not_searched(self, run: RunResults) -> list[Direction]:
        """List those of its directions that a run has left out."""
        return [direction for direction in self.directions if direction not in run.directions]


def by_contrast(findings: Findings) -> list[ContrastResults]:
    """Split the findings by contrast, in the experiment's order."""
    rows = {method: _grouped(table) for method, table in findings.results.items()}
    runs, outdated = _grouped(findings.runs), _grouped(findings.outdated)
    results = []
    for row, measurements in zip(records(findings.contrasts), findings.measurements, strict=True):
        key = row["experiment"], row["contrast"]
        statistic = shown_statistic(row)
        is_list = statistic == LISTED and not (measurements.ranking.values < 0).any()
        unchanged = {"up", "down"}.difference(changed_directions(measurements.ranking, "both"))
        meta = {k.removeprefix(META): v for k, v in row.items() if k.startswith(META)}
        results.append(
            ContrastResults(
                *key,
                organism=row["organism"],
                meta={name: value for name, value in meta.items() if pd.notna(value)},
                statistic=statistic,
                measurements=measurements,
                measure=EFFECT if row["has_effects"] else statistic,
                is_list=is_list,
                collapse=row["collapse"],
                genome=row["genome"],
                notes=findings.notes.get(key[0], ()),
                methods=findings.methods,
                by_method={
                    m: _by_run(m, runs[key], own[key], is_list, unchanged)
                    for m, own in rows.items()
                },
                runs=runs[key],
                outdated=outdated[key],
                similar=records(findings.similar["/".join(key)]) if findings.similar else None,
            )
        )
    return results


def shown_statistic(row: Row) -> str:
    """Name a contrast's values. With one column a contrast, nothing says what they are."""
    is_unnamed = row.get("statistic") in (None, row.get("contrast"))
    return "value" if is_unnamed else str(row["statistic"])


def evidence_used(run: Row) -> list[str]:
    """Leave out the built-in kinds of evidence that the run asked for, but that were not loaded."""
    kinds = {None, *(source["kind"] for source in run["sources"])}
    asked = run["parameters"].get("evidence") or ()
    return [name for name in asked if _KIND_OF_SOURCE.get(name.partition(":")[0]) in kinds]


def _by_run(
    method: str, runs: Sequence[Row], rows: Sequence[Row], listed: bool, unchanged: set[str]
) -> list[RunResults]:
    alike = defaultdict(list)
    for run in runs:
        if run["method"] == method:
            alike[run["evidence"], run["classic"]].append(run)
    results = []
    for number, (key, own) in enumerate(alike.items(), start=1):
        held_back, skipped = (
            [int(run[name]) for run in own if pd.notna(run[name])]
            for name in ("held_back", "skipped_sets")
        )
        # A direction in which no gene has changed has no run, though it was searched.
        asked = {run["parameters"].get("direction") for run in own}
        unused = set(own[0]["parameters"].get("evidence") or ()) - set(evidence_used(own[0]))
        results.append(
            RunResults(
                *key,
                shown_evidence=",".join(evidence_used(own[0])) if unused else key[0],
                versions=sorted({run["version"] for run in own}),
                parameters=own[0]["parameters"] | {"evidence": evidence_used(own[0])},
                anchor_prefix=f"run{number}-" if number > 1 else "",
                rows=[row for row in rows if (row["run_evidence"], row["classic"]) == key],
                directions={run["direction"] for run in own}
                | (unchanged if "both" in asked else set()),
                held_back=sum(held_back) if len(held_back) == len(own) else None,
                held_back_in={
                    r["direction"] for r in own if pd.notna(r["held_back"]) and r["held_back"]
                },
                skipped_sets=max(skipped, default=0),
                collection=own[0]["collection"],
                listed=listed,
            )
        )
    return results


def _grouped(table: pd.DataFrame) -> dict[tuple[str, str], list[Row]]:
    groups = defaultdict(list)
    for row in records(table):
        groups[row["experiment"], row["contrast"]].append(row)
    return groups
