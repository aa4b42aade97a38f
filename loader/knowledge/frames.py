"""Reading knowledge from a DataFrame, such as the rows that a Cypher query returns."""

from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.monitor import parameter
from annograph.core.options import LoadOptions
from annograph.core.text import count, listing
from annograph.loader.knowledge.build import (
    ONTOLOGY_ID,
    SCORE,
    build_annotations,
    build_network,
    build_substrates,
    min_score_note,
    passes_min_score,
)
from annograph.loader.knowledge.weights import build_weighted_sets
from annograph.loader.tables.stream import check_row_limit
from annograph.loader.tables.vocabulary import normalise_name
from annograph.loader.tables.workbook import cell_as_text


def read_frame(frame: pd.DataFrame, name: str, options: LoadOptions) -> Knowledge:
    """Read a DataFrame. Text is never split: only a cell that is a list holds several items."""
    form = (options.format or "terms").lower()
    scores, notes = _scores(frame, signed=form == "regulons"), []
    if scores is not None and options.min_score is not None:
        keep = passes_min_score(name, scores, options.min_score)
        frame, scores = frame[keep], scores[keep]
        notes.append(min_score_note(options.min_score))
    rows = _rows(frame, name, scores)
    complete = (rows["gene"] != "") & (rows["evidence"] != "")
    if not complete.any():
        raise InputError(f"{name} has no row with both a gene and its evidence. Check the query.")
    if empty := int((~complete).sum()):
        notes.append(f"Skipped {count(empty, 'row')} without a gene or without evidence.")
    knowledge = _knowledge(name, rows[complete], form)
    return replace(knowledge, scored=scores is not None, notes=tuple(notes))


def _scores(frame: pd.DataFrame, *, signed: bool) -> Floats | None:
    """Return the first column of scores. Where weights are `signed`, their size is the score."""
    found = {normalise_name(str(column)): values for column, values in frame.items()}
    for name in [name for name in map(normalise_name, SCORE) if name in found]:
        scores = pd.to_numeric(found[name], errors="coerce").to_numpy(float, na_value=np.nan)
        if not np.isnan(scores).all():
            return np.abs(scores) if signed and name == "weight" else scores
    return None


def _knowledge(name: str, rows: pd.DataFrame, form: str) -> Knowledge:
    match form:
        case "terms":
            are_ids = rows["evidence"].drop_duplicates().str.fullmatch(ONTOLOGY_ID).all()
            return build_annotations(rows) if are_ids else build_weighted_sets(name, rows)
        case "regulons":
            return build_weighted_sets(name, rows, "regulators")
        case "substrates":
            return build_substrates(rows.assign(name=rows["evidence"]))
        case "edges":
            return build_network(
                rows.rename(columns={"gene": "start", "evidence": "end", "name": "label"})
            )
    raise InputError(
        f"rows cannot be read as {form}. Use {parameter(format='terms')}, regulons, substrates "
        "or edges."
    )


def _rows(frame: pd.DataFrame, name: str, scores: Floats | None) -> pd.DataFrame:
    found = {str(column).lower(): values for column, values in frame.items()}
    if "gene" not in found or "evidence" not in found:
        raise InputError(
            f"{name} needs columns gene and evidence, but has {listing(frame.columns) or 'none'}."
            " Rename the columns, or end a query like this: "
            "RETURN g.symbol AS gene, p.name AS evidence"
        )
    rows = pd.DataFrame({k: found[k].array for k in ("gene", "evidence", "name") if k in found})
    for column, values in rows.items():
        if values.dtype == object and not values.map(_is_plain).all():
            raise InputError(
                f"the column {column} of {name} holds nodes, maps or nested lists. "
                "Return a property, such as g.symbol AS gene."
            )
    texts = list(rows.columns)
    if "weight" in found:
        rows["weight"] = _weights(found["weight"], name)
    if scores is not None:
        rows["score"] = scores
    rows = rows.explode("gene").explode("evidence", ignore_index=True)
    check_row_limit(name, len(rows))
    return rows.assign(**{column: _text(rows[column]) for column in texts})


def _weights(column: pd.Series, name: str) -> Floats:
    weights = pd.to_numeric(column, errors="coerce")
    if len(others := column[weights.isna() & column.notna()]):
        raise InputError(
            f"the column weight of {name} holds {others.iloc[0]!r}. Give numbers, or rename it."
        )
    return weights.to_numpy(float, na_value=np.nan)


def _is_plain(cell: object) -> bool:
    items = cell if isinstance(cell, list | tuple | set | np.ndarray) else [cell]
    return all(map(pd.api.types.is_scalar, items))


def _text(column: pd.Series) -> pd.Series[str]:
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(cell_as_text, na_action="ignore")
    return column.astype("str").fillna("").str.strip()
