"""Tables with a pair of orthologs a row: HCOP, Ensembl BioMart, and users' own."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.monitor import parameter
from annograph.core.options import LoadOptions
from annograph.core.organisms import ORGANISMS
from annograph.core.text import count, listing
from annograph.loader.knowledge.build import min_score_note, passes_min_score
from annograph.loader.knowledge.columns import text_cells
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.ortholog_table import build_orthologs, canonical_taxa, members
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import normalise_name

_HEADER = re.compile(
    r"(?P<organism>.*?)(?P<homolog>homolog|ortholog)?(?:"
    r"(?P<symbol>(?:associated|external)?genename|(?:gene|hgnc|mgi)?symbol|gene|)"
    r"|genestableid(?:version)?|(?:ensembl|entrez|ncbi)(?:gene)?(?:id)?|geneid)"
)
"""Splits a normalised header, such as that of "Mouse gene stable ID"."""
_TAXA = {
    **{normalise_name(name): o.taxon for o in ORGANISMS for name in (o.name, o.species)},
    **{(o.species[0] + o.species.split()[1]).lower(): o.taxon for o in ORGANISMS},
    "fruitfly": "7227",
    "drosophila": "7227",
    "chimpanzee": "9598",
    "macaque": "9544",
    "dog": "9615",
    "cat": "9685",
    "horse": "9796",
    "cattle": "9913",
    "cow": "9913",
    "pig": "9823",
    "opossum": "13616",
    "platypus": "9258",
    "chicken": "9031",
    "anolelizard": "28377",
    "xenopus": "8364",
}
"""By the names that HCOP and Ensembl use in headers."""
_ID_PREFIXES = {
    r"ENSG\d": "9606",
    r"ENSMUSG\d": "10090",
    r"ENSRNOG\d": "10116",
    r"ENSDARG\d": "7955",
    r"FBgn\d": "7227",
    r"WBGene\d": "6239",
    r"Y[A-P][LR]\d{3}[WC]": "559292",
}
_SPECIES_COLUMN = ("taxon id", "species name", "species", "taxon")
_SET_COLUMN = ("gs name", "gene set", "set", "pathway")
_DATABASE_IDS = {"9606": "hgnc id", "10090": "mgi id", "10116": "rgd id"}
_MIN_SUPPORT = 3
_UNNAMED = "the first columns' organism"


class _Side(NamedTuple):
    """The columns that describe one organism's genes."""

    symbols: list[str]
    identifiers: list[str]


def _sides(table: Table) -> dict[str, _Side]:
    """Group the columns of genes by the organism in their header, which is "" if there is none."""
    sides: dict[str, _Side] = defaultdict(lambda: _Side([], []))
    headers = {column: normalise_name(column) for column in table.columns}
    for column, header in headers.items():
        if not (parts := _HEADER.fullmatch(header)):
            continue
        name = parts["organism"]
        # BioMart has these columns only for another species.
        is_homolog = parts["homolog"] or f"{name}homologytype" in headers.values()
        is_homolog = is_homolog or (name and f"{name}genestableid" in headers.values())
        if name in _TAXA or (name and is_homolog) or (header and name in ("", "species")):
            side = sides["" if name == "species" else _TAXA.get(name, name)]
            (side.identifiers if parts["symbol"] is None else side.symbols).append(column)
    return {name: side for name, side in sides.items() if "paralog" not in name}


def recognise(table: Table) -> bool:
    """Recognise headers that name two organisms, or BioMart's for one and another species."""
    sides = _sides(table)
    if len(sides) < 2:
        return False
    if len(sides) > 2 or "" not in sides or table.find(*_SPECIES_COLUMN):
        return True
    if table.find(*_SET_COLUMN):
        # msigdbr's sets of another organism's genes also name each gene's human ortholog.
        return False
    named = next(name for name in sides if name)
    stated = _taxon_of_ids(table, sides[""])
    biomart = any(re.search(r"(?i)homolog|ortholog| gene (name|stable)", c) for c in table.columns)
    return stated != named if stated else biomart


def read(table: Table, options: LoadOptions) -> Knowledge:
    sides = _sides(table)
    if len(sides) < 2:
        raise InputError(
            f"{table.name} needs a column of genes for each of two organisms, but has "
            f"{listing(table.columns)}. Head them like human_symbol and mouse_symbol."
        )
    rows = pd.concat([_members(table, *side) for side in sides.items()], ignore_index=True)
    if not (column := table.find("support")):
        return build_orthologs(table.name, rows)
    support = _databases(table, column)
    if options.min_score is None:
        keep = _well_supported(rows, support)
        note = (
            f"Left out {count(int((~keep).sum()), 'pair')} with the support of fewer than "
            f"{_MIN_SUPPORT} databases, where a gene has a better pair. "
            f"{parameter(min_score=1)} keeps all."
        )
    else:
        scores = np.asarray(support, np.float64)
        keep = pd.Series(passes_min_score(table.name, scores, options.min_score))
        note = min_score_note(options.min_score)
    orthologs = build_orthologs(table.name, rows[rows["group"].map(keep).astype(bool)])
    return replace(orthologs, scored=True, notes=() if keep.all() else (note,))


def _databases(table: Table, column: str) -> pd.Series[float]:
    """Count the databases that support each pair. The column lists them, or gives their number."""
    if table.is_numeric(column):
        return pd.Series(table.numbers(column)).fillna(0)
    return text_cells(table, column).map(lambda cell: len({*re.findall(r"[^,|]+", cell)}))


def _members(table: Table, name: str, side: _Side) -> pd.DataFrame:
    organism: str | pd.Series[str] = name or _unnamed_organism(table)
    if not name.isdigit():
        organism = _taxon_of_ids(table, side) or organism
    database = table.find(_DATABASE_IDS[name]) if name in _DATABASE_IDS else None
    identifiers = [text_cells(table, column) for column in (*side.identifiers, database) if column]
    symbol = text_cells(table, side.symbols[0]) if side.symbols else ""
    if not identifiers and isinstance(organism, str) and not organism.isdigit():
        # With nothing else to go by, the symbols must show which organism it is.
        identifiers = [text_cells(table, side.symbols[0])]
    return members(pd.RangeIndex(len(table)), organism, symbol, identifiers)


def _unnamed_organism(table: Table) -> str | pd.Series[str]:
    column = table.find(*_SPECIES_COLUMN)
    return canonical_taxa(text_cells(table, column)) if column else _UNNAMED


def _taxon_of_ids(table: Table, side: _Side) -> str | None:
    """Return the taxon that all of a column's identifiers show, as ENSMUSG shows the mouse."""
    for column in side.identifiers:
        cells = text_cells(table, column)
        for prefix, taxon in _ID_PREFIXES.items():
            if cells.str.match(prefix).sum() > 0.8 * (cells != "").sum():
                return taxon
    return None


def _well_supported(rows: pd.DataFrame, support: pd.Series[float]) -> pd.Series[bool]:
    """Flag the pairs that several databases support, or that are the best of both their genes."""
    scored = rows.assign(support=rows["group"].map(support))
    # A gene's pairs compete only within one other organism.
    pairing = (
        scored["organism"].rank(method="dense").pow(2).groupby(scored["group"]).transform("sum")
    )
    best = scored.groupby(["organism", "symbol", "xrefs", pairing])["support"].transform("max")
    beaten = scored["group"][scored["support"] < best]
    return (support >= _MIN_SUPPORT) | ~support.index.isin(beaten)


FORMAT = Format(
    "orthologs",
    "orthologs, with a pair of genes a row",
    read,
    recognise,
    header_words=(
        *("human symbol", "mouse symbol", "human gene", "mouse gene", "human", "mouse"),
        *("human entrez gene", "gene stable id", "ensembl gene id", "external gene name"),
    ),
)
