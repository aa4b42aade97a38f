"""A table of genes and the compounds that they act on."""

from dataclasses import replace

import pandas as pd

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import build_substrates
from annograph.loader.knowledge.columns import (
    drop_malformed_rows,
    split_gene_lists,
    split_list_cells,
    text_cells,
    two_columns,
)
from annograph.loader.knowledge.formats import Format
from annograph.loader.tables.table import Table

_HEADER_WORDS = (
    *("substrate", "substrates", "metabolite", "metabolites", "compound", "compounds"),
    *("substrate name", "metabolite name", "compound name", "chebi", "chebi id"),
)


def recognise(table: Table) -> bool:
    return bool(table.find(*_HEADER_WORDS))


def read(table: Table, _options: LoadOptions) -> Knowledge:
    gene, substrate = two_columns(table, _HEADER_WORDS, "substrates")
    # Na is sodium, not a missing value.
    names = text_cells(table, substrate).mask(table.text(substrate) == "Na", "Na")
    rows = pd.DataFrame({"gene": text_cells(table, gene), "name": names})
    if formula := table.find("formula", "chemical formula"):
        rows["formula"] = text_cells(table, formula).mask(names.str.contains("[;|]"), "")
    rows, notes = drop_malformed_rows(table, rows, (rows["gene"] == "") & (names != ""), "a gene")
    rows = split_gene_lists(table.name, split_list_cells(table.name, rows, "name", "[;|]"))
    chosen = f"Genes are in {gene!r}, and substrates in {substrate!r}."
    return replace(build_substrates(rows), notes=(chosen, *notes))


FORMAT = Format(
    "substrates",
    "a table of genes and their substrates",
    read,
    recognise,
    header_words=_HEADER_WORDS,
    filter_by_score=True,
)
