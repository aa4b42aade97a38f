"""A table of genes and their terms. Ontology ids make annotations, and anything else gene sets."""

import re
from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import EVIDENCE_CODES, Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import ONTOLOGY_ID, build_annotations
from annograph.loader.knowledge.columns import (
    drop_malformed_rows,
    is_row_numbers,
    join_set_spellings,
    split_gene_lists,
    split_list_cells,
    text_cells,
    two_columns,
)
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.weights import build_weighted_sets
from annograph.loader.tables.stream import check_row_limit
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import GENE_COLUMN_NAMES, SYMBOL_COLUMNS

_SET = (
    *("term", "terms", "term id", "set", "sets", "gene set", "gs name", "pathway id"),
    *("pathway", "pathways", "kegg pathway", "ko", "complex", "family", "category", "class"),
    *("module", "cluster", "group", "function", "annotation", "evidence"),
)
_NAME = ("term name", "go term name", "go name", "go term", "set name", "pathway name")
_EVIDENCE_CODE = f"(?i){'|'.join(EVIDENCE_CODES)}"
_NOT = r"(?i)not(?:\|[a-z_]+|[_ ](?:enables|[a-z_]+_(?:to|in|of|with|within|effect)))?|[a-z_]+\|not"
_CUT_ID = r"(?i)\bGO:\d{0,6}(?:\D|$)"
_SAMPLE = 2000

_HEADER_WORDS = (*_SET, *_NAME, "evidence code", "go", "gos", "go ids", "go terms", "qualifier")


def recognise(table: Table) -> bool:
    return bool(_term_columns(table) or (table.find(*GENE_COLUMN_NAMES) and table.find(*_SET)))


def read(table: Table, _options: LoadOptions) -> Knowledge:
    columns = _term_columns(table)
    return _annotations(table, columns) if columns else _sets(table)


def _term_columns(table: Table) -> list[str]:
    """Return the columns in which most cells hold ontology ids."""
    found = []
    for column in table.columns:
        values = _terms(table, column).drop_duplicates()
        values = values[values != ""].sort_values()
        sample = values.iloc[:: len(values) // _SAMPLE + 1].tolist()
        if sample and 2 * sum(bool(re.search(ONTOLOGY_ID, cell)) for cell in sample) >= len(sample):
            found.append(column)
    # A row with an evidence code is about one term, and any others are what it was inferred from.
    return found[:1] if len(found) > 1 and _code_column(table) else found


def _code_column(table: Table) -> str | None:
    for column in table.columns:
        codes = text_cells(table, column)
        if 2 * codes.str.fullmatch(_EVIDENCE_CODE).sum() > (codes != "").sum():
            return column
    return None


def _terms(table: Table, column: str) -> pd.Series[str]:
    text = text_cells(table, column)
    return text.mask(text.str.fullmatch(r"(?i)no[ _].*|unknown|unannotated"), "")


def _annotations(table: Table, columns: list[str]) -> Knowledge:
    gene, codes = _gene_column(table, columns), _code_column(table)
    text = _terms(table, columns[0])
    for column in columns[1:]:
        text += " " + _terms(table, column)
    find_ids = re.compile(ONTOLOGY_ID).findall
    rows = pd.DataFrame(
        {
            "gene": text_cells(table, gene),
            "evidence": pd.Series([tuple(find_ids(cell)) for cell in text.tolist()], text.index),
            "qualifier": _qualifiers(table, gene),
            "codes": text_cells(table, codes) if codes and codes != gene else "",
        }
    )
    found = rows["evidence"].map(len)
    check_row_limit(table.name, int(found.sum()))
    rows["name"] = _optional(table, _NAME, columns).where(found == 1, "")
    rows["qualifier"] = rows["qualifier"].mask(text.str.match(r"(?i)\s*not[|_ ]+\w+:"), "NOT")
    bad = ((found == 0) & (text.str.strip() != "")) | ((found > 0) & (rows["gene"] == ""))
    bad |= text.str.contains(_CUT_ID)
    rows, notes = drop_malformed_rows(table, rows, bad, "a gene and whole ids such as GO:0006096")
    rows = rows.explode("evidence").dropna().astype("str")
    rows["evidence"] = rows["evidence"].str.replace(r"(?i)^GO[:_]", "GO:", regex=True)
    chosen = f"Genes are in {gene!r}, and terms in {', '.join(map(repr, columns[:3]))}"
    chosen += " and further columns." if len(columns) > 3 else "."
    return replace(build_annotations(split_gene_lists(table.name, rows)), notes=(chosen, *notes))


def _gene_column(table: Table, terms: list[str]) -> str:
    named = next(
        (c for name in GENE_COLUMN_NAMES if (c := table.find(name)) and c not in terms), None
    )
    others = [column for column in table.columns if column not in terms]
    words = [c for c in others if text_cells(table, c).str.fullmatch(r"\S.*").any()]
    words = [c for c in words if table.text(c).str.contains(r"\w \w").mean() < 0.5]
    # Row numbers, and the name of a database or a taxon, often stand before the gene.
    if len(words) > 1 and (is_row_numbers(table, words[0]) or _is_constant(table, words[0])):
        words.pop(0)
    if not (named or words):
        raise InputError(f"{table.name} has terms but no genes. Add a column named gene.")
    return named or words[0]


def _is_constant(table: Table, column: str) -> bool:
    return len(table) > 10 and table.text(column).nunique() == 1


def _qualifiers(table: Table, gene: str) -> pd.Series[str]:
    """Find the NOT qualifier in any column but the genes', since the fly has a gene "not"."""
    negated = pd.Series(False, index=range(len(table)))
    for column in set(table.columns) - {gene, table.find(*SYMBOL_COLUMNS)}:
        negated |= table.text(column).str.fullmatch(_NOT)
    return negated.map({True: "NOT", False: ""}).astype("str")


def _optional(table: Table, names: tuple[str, ...], taken: list[str]) -> pd.Series[str]:
    column = next((c for name in names if (c := table.find(name)) and c not in taken), None)
    return (
        text_cells(table, column) if column else pd.Series("", index=range(len(table)), dtype="str")
    )


def _sets(table: Table) -> Knowledge:
    gene, column = two_columns(table, _SET, "terms")
    rows = pd.DataFrame({"gene": text_cells(table, gene), "evidence": text_cells(table, column)})
    rows["name"] = _optional(table, (*_NAME, "name"), [gene, column])
    if (weight := table.find("weight")) and table.is_numeric(weight):
        rows["weight"] = table.numbers(weight)
    rows, notes = drop_malformed_rows(
        table, rows, (rows["gene"] == "") & (rows["evidence"] != ""), "a gene"
    )
    # Commas separate ids such as ko00010, but belong to names: "Valine, leucine and isoleucine".
    ids = rows["evidence"].str.fullmatch(r"(?:[A-Za-z][\w:.-]*\d\s*,\s*)+[A-Za-z][\w:.-]*\d")
    rows["evidence"] = rows["evidence"].mask(ids, rows["evidence"].str.replace(",", ";"))
    rows["name"] = rows["name"].mask(rows["evidence"].str.contains("[;|]"), "")
    rows = split_gene_lists(table.name, split_list_cells(table.name, rows, "evidence", "[;|]"))
    chosen = f"Genes are in {gene!r}, and the sets that they belong to in {column!r}."
    rows, renamed = join_set_spellings(rows)
    return replace(build_weighted_sets(table.name, rows), notes=(chosen, *renamed, *notes))


FORMAT = Format(
    "terms",
    "a table of genes and their terms or sets",
    read,
    recognise,
    header_words=_HEADER_WORDS,
    filter_by_score=True,
)
