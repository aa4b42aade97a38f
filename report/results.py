"""The rows of result tables, in the form that charts and pages read them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd

from annograph.core.results import Findings, MethodInfo, Section, evidence_title
from annograph.core.tables import records

Row = dict[str, Any]
DIRECTIONS = {"up": "Up", "down": "Down", "abs": "Changed"}
EFFECT = "log fold change"
HELD_BACK = " (held back)"
LISTED = "listed"
"""The statistic of an unranked list."""


def items(cell: Any) -> list[Any]:
    """A list cell, also as it comes back from a text file."""
    if isinstance(cell, str):
        return cell.split(";") if cell else []
    if isinstance(cell, Iterable):
        return list(cell)
    return [] if pd.isna(cell) else [cell]


def _number(cell: Any) -> float:
    return math.nan if pd.isna(cell) or cell == "" else float(cell)


@dataclass(frozen=True)
class Link:
    """An evidence node, and the positions of the things that it links."""

    id: str
    name: str
    members: frozenset[int]


@dataclass(frozen=True)
class Module:
    """One row of a `giga` table."""

    direction: str
    number: int
    label: str
    genes: list[str]
    input_ids: list[str]
    effects: list[float]
    links: list[Link]
    log10_p: float
    p_adjusted: float
    p_labels: float
    family: bool
    other_names: list[str]
    held_back: bool
    anchor_prefix: str = ""
    """That of its `RunResults`."""

    @classmethod
    def from_row(cls, row: Row) -> Self:
        """Read a row whose lists are lists or joined text."""
        evidence = zip(*(items(row[c]) for c in ("evidence_ids", "evidence", "links")), strict=True)
        return cls(
            direction=row["direction"],
            number=int(row["module"]),
            label=str(row["label"]),
            genes=[str(gene) for gene in items(row["genes"])],
            input_ids=[str(name) for name in items(row["input_ids"])],
            effects=[_number(effect) for effect in items(row["effects"])],
            links=[
                Link(str(key), str(name), frozenset(map(int, str(members).split())))
                for key, name, members in evidence
            ],
            log10_p=_number(row["log10_p"]),
            p_adjusted=_number(row["p_adjusted"]),
            p_labels=_number(row["p_labels"]),
            family=bool(row["family"]),
            other_names=[str(name) for name in items(row.get("other_names"))],
            held_back=bool(row.get("held_back")),
        )

    @property
    def key(self) -> str:
        """Its name within a contrast, such as "up-1"."""
        return f"{self.anchor_prefix}{self.direction}-{self.number}"

    @property
    def title(self) -> str:
        """Its direction, number and label."""
        family = " (perhaps a gene family)" if self.family else ""
        return f"{self.heading}: {self.label}{family}{HELD_BACK * self.held_back}"

    @property
    def heading(self) -> str:
        """Such as "Up 1"."""
        return f"{'Module' if self.uniform else DIRECTIONS[self.direction]} {self.number}"

    @property
    def uniform(self) -> bool:
        """Whether the genes' values say nothing, as in an unranked list."""
        return all(effect == 1 or math.isnan(effect) for effect in self.effects)


@dataclass(frozen=True)
class RunResults:
    """What one method found in one contrast on one evidence, in all directions."""

    evidence: str
    classic: bool
    versions: list[str]
    anchor_prefix: str
    """Keeps its anchors apart from those of the method's other runs. The first has none."""
    rows: list[Row]
    held_back: int | None
    """How many findings the replicates do not support. None where no replicates decided."""
    skipped_sets: int

    @property
    def title(self) -> str:
        """Its evidence, and whether it is classic."""
        return evidence_title(self.evidence, self.classic)

    @cached_property
    def modules(self) -> list[Module]:
        """The rows of a GiGA run."""
        return [replace(m, anchor_prefix=self.anchor_prefix) for m in modules_of(self.rows)]


@dataclass(frozen=True)
class ContrastResults:
    """All that was found in one contrast."""

    experiment: str
    contrast: str
    organism: str
    statistic: str
    measured: int
    significant: int | None
    """Of the rows of the user's table, if it has adjusted p-values."""
    measure: str
    """What the modules' `effects` are."""
    methods: tuple[MethodInfo, ...]
    by_method: dict[str, list[RunResults]]
    """The runs of each of those methods, in the order of the findings."""
    runs: list[Row]
    outdated: list[Row]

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
            if not method.section and (self.by_method[method.name] or method.name in outdated)
        ]

    def method_of(self, section: Section) -> str:
        """Name the method that a section shows."""
        return next(method.name for method in self.methods if method.section == section)

    @property
    def modules(self) -> list[Module]:
        """Those of all its runs."""
        return [module for run in self.by_section["modules"] for module in run.modules]

    @property
    def sets(self) -> list[Row]:
        """The rows of all its iGA runs."""
        return [row for run in self.by_section["themes"] for row in run.rows]

    @property
    def vertices(self) -> list[Row]:
        """The rows of all its KSD runs."""
        return [row for run in self.by_section["depth"] for row in run.rows]

    def leading(self, section: Section) -> RunResults | None:
        """The run that speaks for a section. A classic one never does."""
        return next((run for run in self.by_section[section] if not run.classic), None)

    @property
    def name(self) -> str:
        """The selector that names it."""
        return f"{self.experiment}/{self.contrast}"

    @property
    def unranked(self) -> bool:
        """Whether it is a bare list of genes, which went neither up nor down."""
        return self.statistic == LISTED

    def heading(self, direction: str) -> str:
        """The word over what was found in a direction."""
        return "In the list" if self.unranked else DIRECTIONS[direction]


def by_contrast(findings: Findings) -> list[ContrastResults]:
    """Split the findings, in the experiment's order."""
    rows = {method: _grouped(table) for method, table in findings.results.items()}
    runs, outdated = _grouped(findings.runs), _grouped(findings.outdated)
    results = []
    for row in findings.contrasts.to_dict("records"):
        key = row["experiment"], row["contrast"]
        # In a table with one column a contrast, nothing says what the numbers are.
        statistic = "value" if row["statistic"] == row["contrast"] else row["statistic"]
        results.append(
            ContrastResults(
                *key,
                organism=row["organism"],
                statistic=statistic,
                measured=int(row["measured"]),
                significant=None if pd.isna(row["significant"]) else int(row["significant"]),
                measure=EFFECT if row["has_effects"] else statistic,
                methods=findings.methods,
                by_method={m: _by_run(m, runs[key], own[key]) for m, own in rows.items()},
                runs=runs[key],
                outdated=outdated[key],
            )
        )
    return results


def _by_run(method: str, runs: Sequence[Row], rows: Sequence[Row]) -> list[RunResults]:
    directions = defaultdict(list)
    for run in runs:
        if run["method"] == method:
            directions[run["evidence"], run["classic"]].append(run)
    results = []
    for number, (key, own) in enumerate(directions.items(), start=1):
        held_back, skipped = (
            [int(run[name]) for run in own if pd.notna(run[name])]
            for name in ("held_back", "skipped_sets")
        )
        results.append(
            RunResults(
                *key,
                versions=sorted({run["version"] for run in own}),
                anchor_prefix=f"run{number}-" if number > 1 else "",
                rows=[row for row in rows if (row["run_evidence"], row["classic"]) == key],
                held_back=sum(held_back) if len(held_back) == len(own) else None,
                skipped_sets=max(skipped, default=0),
            )
        )
    return results


def modules_of(rows: Iterable[Row]) -> list[Module]:
    """One contrast's modules: those that went up first, and then by number."""
    order = list(DIRECTIONS)
    return sorted(map(Module.from_row, rows), key=lambda m: (order.index(m.direction), m.number))


def by_direction(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """The rows of each direction that has some."""
    split = {name: [row for row in rows if row["direction"] == name] for name in DIRECTIONS}
    return {name: rows for name, rows in split.items() if rows}


def theme_leaders(iga: Sequence[Row]) -> list[Row]:
    """The row that names each theme of one direction, or else its best row; best first."""
    leaders: dict[str, Row] = {}
    for row in sorted(iga, key=lambda row: (row["name"] != row["theme"], row["log10_p"])):
        if isinstance(row["theme"], str) and row["theme"]:
            leaders.setdefault(row["theme"], row)
    return sorted(leaders.values(), key=lambda row: row["log10_p"])


def _grouped(table: pd.DataFrame) -> dict[tuple[str, str], list[Row]]:
    groups = defaultdict(list)
    for row in records(table):
        groups[row["experiment"], row["contrast"]].append(row)
    return groups
