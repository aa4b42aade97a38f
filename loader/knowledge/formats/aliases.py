"""A table of genes with their aliases, or with their descriptions as in the original GiGA."""

import re
from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.genes import Gene
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.text import listing
from annograph.loader.genes.variants import strip_version_and_prefix
from annograph.loader.knowledge.columns import (
    DESCRIPTION,
    is_row_numbers,
    text_cells,
    two_columns,
)
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.gene_table import gene_table
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import GENE_COLUMN_NAMES, SYMBOL_COLUMNS, normalise_name

_HEADER_WORDS = ("alias", "aliases", "synonym", "synonyms", "old name", "old symbol", *DESCRIPTION)
_ALIAS = re.compile(r"alias|synonym|^(old|prev|other)|probe")
_IDENTIFIER = re.compile(r"entrez|ncbigene|ensembl|uniprot|swissprot|refseq|stableid")
_RELATED = re.compile(r"(?i)(para|ortho|homo)log.*(gene|id)")
_SEPARATORS = re.compile(r"\||///|[,;](?!\d)|\s")
_PHRASE = r"[a-z]{5} \w|\w [a-z]{5}"


def read_aliases(table: Table, _options: LoadOptions) -> Knowledge:
    if related := [column for column in table.columns if _RELATED.search(column)]:
        raise InputError(
            f"{related[0]!r} in {table.name} names paralogs or orthologs, which are other genes "
            "and not aliases. Remove such columns, or head two organisms' columns like "
            "human_symbol and mouse_symbol."
        )
    described = table.find(*_description_columns(table))
    names = text_cells(table, described).tolist() if described else [""] * len(table)
    table = _without_full_names(table)
    # The symbol is the name that other sources are most likely to know.
    gene = (
        table.find(*SYMBOL_COLUMNS) or two_columns(table, _alias_columns(table)[:1], "aliases")[0]
    )
    others = [column for column in table.columns if column not in (gene, described)]
    columns = [column for column in _name_columns(table) if column != gene]
    columns = columns or [column for column in others if not is_row_numbers(table, column)]
    lists = zip(*(text_cells(table, column).tolist() for column in columns), strict=True)
    aliases = [
        tuple(map(strip_version_and_prefix, _SEPARATORS.split("|".join(row)))) for row in lists
    ]
    if not any(map(any, aliases)):
        raise InputError(f"{table.name} gives no gene an alias. Put them in a column named alias.")
    rows = zip(text_cells(table, gene).tolist(), names, aliases, strict=True)
    genes = gene_table(Gene(key, "", name, (), found) for key, name, found in rows)
    return _names(
        table, genes, f"Genes are in {gene!r}, and aliases in {listing(map(repr, columns))}."
    )


def read_descriptions(table: Table, _options: LoadOptions) -> Knowledge:
    gene, described = two_columns(table, _description_columns(table), "descriptions")
    rows = zip(text_cells(table, gene).tolist(), text_cells(table, described).tolist(), strict=True)
    genes = gene_table(Gene(key, "", name) for key, name in rows)
    return _names(table, genes, f"Genes are in {gene!r}, and descriptions in {described!r}.")


def _names(table: Table, genes: pd.DataFrame, chosen: str) -> Knowledge:
    if genes.empty:
        raise InputError(f"{table.name} names no gene. Put the genes in a column named gene.")
    return Knowledge("names", genes, notes=(chosen,))


def _full_name_columns(table: Table) -> list[str]:
    """Return the columns of names like "tumor protein p53". "Gene name" can also head symbols."""
    found = []
    for column, header in table.normalised_names.items():
        if header.endswith(("name", "names")):
            cells = text_cells(table, column)
            if 2 * cells.str.contains(_PHRASE).sum() > (cells != "").sum():
                found.append(column)
    return found


def _without_full_names(table: Table) -> Table:
    full = _full_name_columns(table)
    return replace(table, cells={c: cells for c, cells in table.cells.items() if c not in full})


def _description_columns(table: Table) -> tuple[str, ...]:
    """Return the headers that a column of descriptions may have, the preferred first."""
    current = (c for c in _full_name_columns(table) if c not in _alias_columns(table))
    return (*DESCRIPTION, *current)


def _alias_columns(table: Table) -> tuple[str, ...]:
    return tuple(column for column in table.columns if _ALIAS.search(normalise_name(column)))


def _name_columns(table: Table) -> list[str]:
    """Return the columns whose headers say that they hold some name of a gene."""
    named = {*_alias_columns(table), *map(table.find, GENE_COLUMN_NAMES)}
    return [c for c in table.columns if c in named or _IDENTIFIER.search(normalise_name(c))]


def _has_aliases(table: Table) -> bool:
    table = _without_full_names(table)
    return len(_name_columns(table)) > 1 or (len(table.columns) > 1 and bool(_alias_columns(table)))


def _has_descriptions(table: Table) -> bool:
    """Recognise descriptions: they are phrases like set names, but nearly all are different."""
    if len(table.columns) != 2 or table.has_header:
        return bool(len(table.columns) == 2 and table.find(*_description_columns(table)))
    genes, texts = (table.text(column) for column in table.columns)
    varied = min(genes.nunique() / 0.9, texts.nunique() / 0.4) > len(table)
    return bool(len(table) >= 100 and varied and texts.str.contains(" ").mean() > 0.7)


ALIASES = Format(
    "aliases",
    "a table of genes and their other names",
    read_aliases,
    _has_aliases,
    header_words=_HEADER_WORDS,
)
DESCRIPTIONS = Format(
    "descriptions",
    "a table of genes and their descriptions",
    read_descriptions,
    _has_descriptions,
    header_words=_HEADER_WORDS,
)
