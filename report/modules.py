"""Modules, parsed from the rows of a GiGA table."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import pandas as pd

from annograph.report.results import DIRECTIONS, HELD_BACK, IN_THE_LIST, Row, parse_list


def _number(cell: Any) -> float:
    return math.nan if pd.isna(cell) or cell == "" else float(cell)


class EvidenceNode(NamedTuple):
    """An evidence node, and the positions of the genes or modules that it links."""

    id: str
    name: str
    members: frozenset[int]


@dataclass(frozen=True)
class ModuleRow:
    """A module, parsed from one row of a GiGA table."""

    direction: str
    number: int
    label: str
    genes: list[str]
    input_ids: list[str]
    effects: list[float]
    links: list[EvidenceNode]
    log10_p: float
    p_adjusted: float
    p_labels: float
    family: bool
    other_names: list[str]
    held_back: bool
    listed: bool = False
    """Whether it was found in a list of genes, which went neither up nor down."""
    unsigned: bool = False
    """Whether its effects say only how much its genes changed, and not which way."""
    anchor_prefix: str = ""
    """The `anchor_prefix` of the run that found it."""

    @classmethod
    def from_row(cls, row: Row) -> Self:
        """Read a row whose lists are lists or joined text."""
        evidence = zip(
            *(parse_list(row[c]) for c in ("evidence_ids", "evidence", "links")), strict=True
        )
        return cls(
            direction=row["direction"],
            number=int(row["module"]),
            label=str(row["label"]),
            genes=[str(gene) for gene in parse_list(row["genes"])],
            input_ids=[str(name) for name in parse_list(row["input_ids"])],
            effects=[_number(effect) for effect in parse_list(row["effects"])],
            links=[
                EvidenceNode(str(key), str(name), frozenset(map(int, str(members).split())))
                for key, name, members in evidence
            ],
            log10_p=_number(row["log10_p"]),
            p_adjusted=_number(row["p_adjusted"]),
            p_labels=_number(row["p_labels"]),
            family=bool(row["family"]),
            other_names=[str(name) for name in parse_list(row.get("other_names"))],
            held_back=bool(row.get("held_back")),
        )

    @property
    def key(self) -> str:
        """Its identifier within a contrast, such as "up-1", which is also its HTML anchor."""
        return f"{self.anchor_prefix}{self.direction}-{self.number}"

    @property
    def title(self) -> str:
        """Its direction, number and label."""
        family = " (perhaps a gene family)" if self.family else ""
        return f"{self.heading}: {self.label}{family}{HELD_BACK * self.held_back}"

    @property
    def labelled_genes(self) -> list[str]:
        """The genes that have the evidence which names the module, best first."""
        return [self.genes[position] for position in sorted(self.links[0].members)]

    @property
    def side(self) -> str:
        """The heading of its direction."""
        return IN_THE_LIST if self.listed else DIRECTIONS[self.direction]

    @property
    def heading(self) -> str:
        """Its direction and number, such as "Up 1"."""
        return f"{'Module' if self.listed else self.side} {self.number}"

    @property
    def uniform(self) -> bool:
        """Whether its genes have only a sign, or nothing, for a value."""
        return all(abs(effect) == 1 or math.isnan(effect) for effect in self.effects)


def modules_of(rows: Iterable[Row]) -> list[ModuleRow]:
    """Parse one contrast's modules, and sort them by direction (up first) and number."""
    order, modules = list(DIRECTIONS), [ModuleRow.from_row(row) for row in rows]
    modules.sort(key=lambda module: (order.index(module.direction), module.number))
    listed = all(effect == 1 or math.isnan(effect) for m in modules for effect in m.effects)
    unsigned = all(m.direction == "abs" and not any(e < 0 for e in m.effects) for m in modules)
    return [replace(module, listed=listed, unsigned=unsigned) for module in modules]
