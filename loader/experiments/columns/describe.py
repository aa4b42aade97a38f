"""Giving each column of a table its role: as the user says, as its tool does, or by its name."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.options import AddOptions
from annograph.loader.experiments.columns.column import (
    EFFECTS,
    P_VALUES,
    Column,
    Role,
    gene_column,
    result_column,
)
from annograph.loader.experiments.columns.directions import holds_directions, is_direction_header
from annograph.loader.experiments.columns.tool import Tool
from annograph.loader.experiments.columns.tools import find_tool
from annograph.loader.experiments.columns.values import Shape, shape_of
from annograph.loader.genes.variants import kind_of_identifiers
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import (
    CONTRAST_COLUMN,
    DESCRIPTION_COLUMN,
    GROUPING_COLUMN,
    IDENTIFIER_COLUMN,
    MISSING_IDENTIFIERS,
    NUMBERED_GENE_COLUMN,
    ROW_NUMBER_COLUMN,
)

STATED = -2000
"""The preference of a column that the user has named."""

_DECORATED_NUMBER = r"[-+(<>~≤≥ ]*\d*[.,]\d+([eE][-+]?\d+)?[-)%*x ]*|[-+<>]?\d+ ?%|[-<>]\d+"
_SAMPLE_ROWS = 2000
MAX_LEVELS = 2000
"""The most contrasts that a column of numbers, or of an unknown name, is taken to name."""


@dataclass(frozen=True)
class DescribedTable:
    """A table, with what each of its columns holds."""

    table: Table
    tool: Tool | None
    missing: tuple[str, ...]
    """Further cells that mean "not measured"."""
    columns: dict[str, Column] = field(default_factory=dict)
    _numbers: dict[str, Floats] = field(default_factory=dict, init=False)

    def of(self, *roles: Role) -> list[Column]:
        """Return the columns with any of these roles, in the table's order."""
        return [column for column in self.columns.values() if column.role in roles]

    @cached_property
    def directions(self) -> list[Column]:
        """The columns that give a direction, about which each column of a wide table asks."""
        return self.of("direction")

    def numbers(self, name: str) -> Floats:
        if name not in self._numbers:
            self._numbers[name] = self.table.numbers(name, self.missing)
        return self._numbers[name]

    def shape(self, name: str) -> Shape:
        """Return what a column's values look like. One with a cell that is no number has none."""
        try:
            return shape_of(self.numbers(name))
        except InputError:
            return "none"


def describe(table: Table, options: AddOptions) -> DescribedTable:
    tool = find_tool(table)
    described = DescribedTable(table, tool, (*options.missing, *(tool.missing if tool else ())))
    known = _stated(described, options)
    for name in tool.find(table, tool.stacked) if tool else ():
        known.setdefault(name, Column(name, "text"))
    for name in table.columns:
        column = known.get(name) or (tool and tool.describe(table, name))
        described.columns[name] = column or _by_general_rules(described, name)
    if not options.id_column:
        _describe_first_column(described)
    return described


def is_grouping(table: Table, name: str) -> bool:
    """Return whether a column's name and values suggest that it names each row's contrast."""
    word = table.normalised_names[name]
    if not (CONTRAST_COLUMN.fullmatch(word) or GROUPING_COLUMN.fullmatch(word)):
        return False
    text = table.text(name)
    if not table.is_numeric(name):
        # DEXSeq's groupID is the gene.
        return kind_of_identifiers(text[:20]) is None and text.nunique() <= max(len(text) / 2, 20)
    return text.nunique() <= min(len(text) / 2, MAX_LEVELS) and not text.str.startswith("-").any()


def _stated(described: DescribedTable, options: AddOptions) -> dict[str, Column]:
    table, stated = described.table, []
    if options.split_by:
        stated += [Column(name, "text") for name in table.require_all(options.split_by)]
    if options.id_column:
        name = table.require(options.id_column)
        own = (described.tool and described.tool.describe(table, name)) or gene_column(name)
        stated.append(own if own and own.role == "genes" else Column(name, "genes", title=name))
    if options.p_column:
        name = table.require(options.p_column)
        named = result_column(name)
        role: Role = named.role if named and named.role in P_VALUES else "p"
        stated.append(Column(name, role, title=name))
    if options.effect_column:
        name = table.require(options.effect_column)
        named = result_column(name)
        logs = described.shape(name) == "signed" or options.scale == "log"
        role = named.role if named and named.role in EFFECTS else "log" if logs else "fold"
        stated.append(Column(name, role, title=name))
    return {column.name: replace(column, preference=STATED) for column in stated}


def _by_general_rules(described: DescribedTable, name: str) -> Column:
    table = described.table
    numeric = table.is_numeric(name)
    if (not numeric or is_direction_header(name)) and holds_directions(table, name):
        return Column(name, "direction")
    if is_grouping(table, name):
        return Column(name, "text")
    if table.has_header and name == "column 1" and not _is_integers(table, name):
        return Column(name, "genes")
    return _numeric_column(described, name) if numeric else _text_column(table, name)


def _numeric_column(described: DescribedTable, name: str) -> Column:
    """Integers name genes only if the header says so, since most of them are valid Entrez ids."""
    table, word = described.table, described.table.normalised_names[name]
    if (genes := gene_column(name)) and _numbers_genes(genes) and _is_integers(table, name):
        return genes
    named = IDENTIFIER_COLUMN.fullmatch(word)
    if (named or (table.has_header and ROW_NUMBER_COLUMN.fullmatch(word))) and _is_integers(
        table, name
    ):
        return Column(name, "other")
    if named:
        return Column(name, "genes", title=name)
    column = result_column(name)
    if column is None or (column.role == "other" and column.label and column.ambiguous):
        return Column(name, "numbers", title=name)
    # "P" may be a sample, and "Peptides P" a count in it.
    if len(column.title) == 1 and column.role in P_VALUES and not _is_probability(described, name):
        return Column(name, "numbers", title=name)
    return column


def _is_probability(described: DescribedTable, name: str) -> bool:
    shape = described.shape(name)
    return shape in ("fractions", "none") or (
        shape == "whole" and not (described.numbers(name) > 1).any()
    )


def _numbers_genes(column: Column) -> bool:
    """Return whether integers are genes here: so in "gene (2)", but not in "gene count"."""
    if not NUMBERED_GENE_COLUMN.search(column.title):
        return False
    return not column.label or column.label.isdigit() or "entrez" in column.title.lower()


def _text_column(table: Table, name: str) -> Column:
    word = table.normalised_names[name]
    sample = table.sample(name, _SAMPLE_ROWS, ["NA", *MISSING_IDENTIFIERS])
    if DESCRIPTION_COLUMN.search(word):
        return Column(name, "text")
    genes, result = gene_column(name), result_column(name)
    if result and not result.label:
        return Column(name, "text") if result.role == "other" else result
    # A column of 5%, <0.01 or (1.5) is meant as numbers, so it must reach the parser and fail.
    meant = table.is_empty(name) or sample.str.fullmatch(_DECORATED_NUMBER).mean() >= 0.3
    if meant and not genes and name != table.columns[0]:
        return result or Column(name, "numbers", title=name)
    joined = sample.str.replace(r"\s*(///?|[,;|])\s*| \(\w+\)$", "", regex=True)
    prose = joined.str.contains(r"\s").mean() >= 0.4
    numbers = joined.str.fullmatch(r"\d*").mean() > 0.5 and not (genes and _numbers_genes(genes))
    varied = sample.nunique() > min(len(sample) / 2, 100)
    if sample.empty or prose or numbers or not (varied or (genes and not genes.label)):
        return Column(name, "text")
    return genes or Column(name, "genes")


def _describe_first_column(described: DescribedTable) -> None:
    """Let the first column name the genes of a table that has no other names."""
    table, columns = described.table, described.columns
    first = columns[table.columns[0]]
    integers = first.role in ("numbers", "other") and _is_integers(table, first.name)
    if not described.of("genes"):
        texts = [c for c in described.of("text") if not is_grouping(table, c.name)]
        if found := [first] * (integers and not first.preference) or texts:
            columns[found[0].name] = Column(found[0].name, "genes")
    elif integers and not table.has_header and len(described.of("numbers")) > 1:
        columns[first.name] = Column(first.name, "other")


def _is_integers(table: Table, name: str) -> bool:
    sample = table.sample(name, _SAMPLE_ROWS, ["NA", *MISSING_IDENTIFIERS])
    return bool(
        sample.str.fullmatch(r"\d+(\.0)?|\d[.,]\d+E\+\d+|\d+( ?(;|///) ?\d+)+").mean() > 0.9
    )
