"""An edge list: two genes a row, with a score, or a label such as GiGA's shared substrate."""

from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import SCORE, build_network, min_score_note, passes_min_score
from annograph.loader.knowledge.columns import drop_malformed_rows, is_row_numbers, text_cells
from annograph.loader.knowledge.formats import Format
from annograph.loader.tables.table import Table

ENDS = (
    *(("source", "target"), ("from", "to"), ("bait", "prey"), ("regulator", "target")),
    *(("tf", "target"), ("ligand", "receptor"), ("gene", "partner"), ("gene", "interactor")),
    *(
        (f"{word} {first}", f"{word} {second}")
        for word in ("gene", "protein", "node", "interactor", "symbol", "id")
        for first, second in ("12", "ab")
    ),
)
"""The headers of a network's two columns of genes."""
_LABEL = ("label", "interaction", "interaction type", "type", "relation", "substrate", "evidence")
_MIN_SHARED_GENES = 0.2

_HEADER_WORDS = (*(word for pair in ENDS for word in pair), *SCORE, *_LABEL)


def named_ends(table: Table) -> tuple[str, str] | None:
    """Return the two columns of genes if the header names a pair, such as source and target."""
    for first, second in ENDS:
        if (start := table.find(first)) and (end := table.find(second)):
            return start, end
    return None


def recognise(table: Table) -> bool:
    """Recognise a header that names a pair, or two columns that have many genes in common."""
    if named_ends(table):
        return True
    if len(table.columns) < 2:
        return False
    return share_genes(*(text_cells(table, column) for column in data_columns(table)[:2]))


def share_genes(start: pd.Series[str], end: pd.Series[str]) -> bool:
    """Return whether two columns have many genes in common, as the ends of a network do."""
    apart = (start != end) & (start != "") & (end != "")
    starts, ends = set(start[apart].tolist()), set(end[apart].tolist())
    return len(starts & ends) > _MIN_SHARED_GENES * max(len(starts), len(ends))


def read(table: Table, options: LoadOptions) -> Knowledge:
    ends = named_ends(table) or tuple(data_columns(table)[:2])
    if len(ends) < 2:
        raise InputError(
            f"{table.name} needs two columns of genes. Separate them with tabs or commas."
        )
    rows = pd.DataFrame({"start": text_cells(table, ends[0]), "end": text_cells(table, ends[1])})
    chosen = f"Genes are in {ends[0]!r} and {ends[1]!r}"
    score, label = _properties(table, ends)
    if score:
        rows["score"] = table.numbers(score)
        chosen += f", scores in {score!r}"
    if label:
        rows["label"] = text_cells(table, label)
        chosen += f", labels in {label!r}"
    rows, notes = drop_malformed_rows(
        table, rows, (rows["start"] == "") | (rows["end"] == ""), "two genes"
    )
    if score and options.min_score is not None:
        rows = rows[passes_min_score(table.name, rows["score"].to_numpy(), options.min_score)]
        notes = (min_score_note(options.min_score), *notes)
    return replace(build_network(rows), scored=bool(score), notes=(f"{chosen}.", *notes))


def data_columns(table: Table) -> list[str]:
    """Return the columns without a first one of row numbers."""
    first, *others = table.columns
    # Without a header, numbers beside numbers are two Entrez ids.
    numbered = len(others) > 1 and (table.has_header or not table.is_numeric(others[0]))
    return others if numbered and is_row_numbers(table, first) else table.columns


def _properties(table: Table, ends: tuple[str, ...]) -> tuple[str | None, str | None]:
    """Return the score and label columns: by name, or else the only other column by its type."""
    others = [column for column in data_columns(table) if column not in ends]
    score, label = table.find(*SCORE), table.find(*_LABEL)
    if score and not table.text(score).str.contains(r"\d").any():
        score = None
    if len(others) == 1 and not (score or label):
        return (others[0], None) if table.is_numeric(others[0]) else (None, others[0])
    return score, label


FORMAT = Format(
    "edges", "a network, with two genes a row", read, recognise, header_words=_HEADER_WORDS
)
