"""An edge list: two genes a row, with a score, or a label such as GiGA's shared substrate."""

from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.columns import cells, complete, is_row_numbers
from annograph.loader.knowledge.links import network
from annograph.loader.knowledge.spec import Format
from annograph.loader.table import Table

_ENDS = (
    *(("source", "target"), ("from", "to"), ("bait", "prey"), ("regulator", "target")),
    *(("tf", "target"), ("ligand", "receptor"), ("gene", "partner"), ("gene", "interactor")),
    *(
        (f"{word} {first}", f"{word} {second}")
        for word in ("gene", "protein", "node", "interactor", "symbol", "id")
        for first, second in ("12", "ab")
    ),
)
_SCORE = ("combined score", "score", "weight", "confidence", "correlation")
_LABEL = ("label", "interaction", "interaction type", "type", "relation", "substrate", "evidence")
_SHARED = 0.2

HEADER_WORDS = (*(word for pair in _ENDS for word in pair), *_SCORE, *_LABEL)


def named_ends(table: Table) -> tuple[str, str] | None:
    """The two columns of genes, where the header names them as a pair."""
    for first, second in _ENDS:
        if (start := table.find(first)) and (end := table.find(second)):
            return start, end
    return None


def recognise(table: Table) -> bool:
    """Without such a header, the same genes must turn up on both sides."""
    columns = _columns(table)
    if named_ends(table) or len(columns) < 2:
        return bool(named_ends(table))
    start, end = (cells(table, column) for column in columns[:2])
    apart = (start != end) & (start != "") & (end != "")
    starts, ends = set(start[apart].tolist()), set(end[apart].tolist())
    return len(starts & ends) > _SHARED * max(len(starts), len(ends))


def read(table: Table, options: LoadOptions) -> Knowledge:
    ends = named_ends(table) or tuple(_columns(table)[:2])
    if len(ends) < 2:
        raise InputError(
            f"{table.name} needs two columns of genes. Separate them with tabs or commas."
        )
    rows = pd.DataFrame({"start": cells(table, ends[0]), "end": cells(table, ends[1])})
    chosen = f"Genes are in {ends[0]!r} and {ends[1]!r}"
    score, label = _properties(table, ends)
    if score:
        rows["score"] = table.numbers(score)
        chosen += f", scores in {score!r}"
    if label:
        rows["label"] = cells(table, label)
        chosen += f", labels in {label!r}"
    rows, notes = complete(table, rows, (rows["start"] == "") | (rows["end"] == ""), "two genes")
    if options.min_score is not None:
        rows = _at_least(table.name, rows, options.min_score)
        notes = (f"Kept the links with a score of at least {options.min_score:g}.", *notes)
    return replace(network(rows), notes=(f"{chosen}.", *notes))


def _columns(table: Table) -> list[str]:
    columns = table.columns
    return columns[1:] if len(columns) > 2 and is_row_numbers(table, columns[0]) else columns


def _properties(table: Table, ends: tuple[str, ...]) -> tuple[str | None, str | None]:
    """The columns of scores and of labels: as named, or else the only one of each kind."""
    others = [column for column in _columns(table) if column not in ends]
    numeric = [column for column in others if table.is_numeric(column)]
    worded = [column for column in others if column not in numeric]
    score = table.find(*_SCORE)
    if score not in others or (score in worded and not table.text(score).str.contains(r"\d").any()):
        score = numeric[0] if len(numeric) == 1 else None
    label = table.find(*_LABEL) or (worded[0] if len(worded) == 1 else None)
    return score, label if label != score else None


def _at_least(name: str, rows: pd.DataFrame, least: float) -> pd.DataFrame:
    if "score" not in rows:
        raise InputError(
            f"{name} has no column of scores. Name one score, or leave out --min-score."
        )
    if not (rows["score"] >= least).any():
        raise InputError(f"no link in {name} has a score of {least:g}. Lower --min-score.")
    return rows[rows["score"] >= least]


FORMAT = Format("edges", "a network, with two genes a row", read, recognise)
