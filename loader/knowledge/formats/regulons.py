"""A table of sources, targets and signed weights, such as CollecTRI or DoRothEA."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge, SetCollection
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.build import SCORE, min_score_note, passes_min_score
from annograph.loader.knowledge.columns import drop_malformed_rows, join_set_spellings, text_cells
from annograph.loader.knowledge.formats import Format, edges, omnipath, progeny
from annograph.loader.knowledge.weights import SIGNS, build_weighted_sets
from annograph.loader.tables.table import Table

_REGULATOR = ("tf", "regulator", "transcription factor")
_TARGET = ("target genesymbol", "target", "target gene", "targets")
_SIGN = ("mor", "mode of regulation")
_SIGN_HEADER = re.compile(r"(?i)regulation|direction|mode|effect|sign")
_MIN_TARGETS = 5
"""Sources with fewer targets than this on average could be the nodes of a network."""
_SET_NAME = re.compile(r".*\s.*|.{19,}|HALLMARK_.*")


def _has_sets(table: Table) -> bool:
    """Return whether the table links sources to their targets, and is certainly no network."""
    if table.find(*_REGULATOR) and table.find(*_TARGET):
        return True
    if not (table.find("source", "source genesymbol") and table.find(*_TARGET)):
        return False
    if table.find(*_SIGN) or omnipath.is_transcriptional(table):
        return True
    sources, targets = (text_cells(table, column) for column in _ends(table))
    if omnipath.has_signs(table):
        return has_many_targets(sources, targets)
    weights = _stated_weights(table)
    if (weights < 0).any():
        # Correlations are signed too, but lie between -1 and 1 and are rarely equal.
        like_correlations = np.abs(weights).max() <= 1 and len(np.unique(np.abs(weights))) > 4
        return not (like_correlations and edges.share_genes(sources, targets))
    return len(weights) > 0 and has_many_targets(sources, targets)


def may_be_network(table: Table) -> bool:
    """For a table that is not certainly sets: return whether its weights could still be signs."""
    if not (table.find("source") and table.find("target")):
        return False
    weights = _stated_weights(table)
    return len(weights) > 0 and bool(weights.min() < 0 or (weights == 1).all())


def has_many_targets(sources: pd.Series[str], targets: pd.Series[str]) -> bool:
    """Return whether a few sources have many targets each, unlike the two ends of a network."""
    distinct = sources.nunique()
    return len(sources) >= _MIN_TARGETS * distinct and targets.nunique() >= 2 * distinct


def _stated_weights(table: Table) -> Floats:
    column = table.find("weight", "sign")
    weights = table.numbers(column) if column and table.is_numeric(column) else np.empty(0)
    return weights[~np.isnan(weights)]


def _names_pathways(table: Table) -> bool:
    names = table.text(_ends(table)[0]).unique().tolist()
    phrases = sum(bool(_SET_NAME.fullmatch(name)) for name in names)
    is_regulator = table.find(*_REGULATOR) is not None
    return not is_regulator and (progeny.are_pathways(names) or 2 * phrases > len(names))


def read(collection: SetCollection, table: Table, options: LoadOptions) -> Knowledge:
    source, target = _ends(table)
    rows = pd.DataFrame({"evidence": text_cells(table, source), "gene": text_cells(table, target)})
    chosen = f"Sets are named in {source!r}, with their genes in {target!r}"
    if omnipath.has_signs(table):
        rows = omnipath.signed_targets(table, rows)
    elif weight := _weight_column(table, (source, target)):
        rows["weight"] = _weights(table, weight)
        chosen += f" and weights in {weight!r}"
    scores = _scores(table, rows)
    incomplete = (rows["evidence"] == "") | (rows["gene"] == "")
    rows, notes = drop_malformed_rows(table, rows, incomplete, "a source and a target")
    if scores is not None and options.min_score is not None:
        rows = rows[passes_min_score(table.name, scores[rows.index], options.min_score)]
        notes = (min_score_note(options.min_score), *notes)
    rows, renamed = join_set_spellings(rows)
    sets = build_weighted_sets(table.name, rows, collection)
    return replace(sets, scored=scores is not None, notes=(f"{chosen}.", *renamed, *notes))


def _ends(table: Table) -> tuple[str, str]:
    """Return the columns of sources and of targets: by name, or else the first two."""
    source = table.find(*_REGULATOR, "source genesymbol", "source", "pathway", "set")
    target = table.find(*_TARGET, "gene")
    if source and target:
        return source, target
    if len(columns := edges.data_columns(table)) < 2:
        raise InputError(
            f"{table.name} needs a column of sources and a column of targets. Separate them with "
            "tabs or commas."
        )
    others = [column for column in columns if column not in (source, target)]
    return source or others.pop(0), target or others.pop(0)


def _weight_column(table: Table, ends: tuple[str, str]) -> str | None:
    """Find the weights by their header, or the signs by their words."""
    if named := table.find("weight", *_SIGN, "sign"):
        return named
    others = [column for column in edges.data_columns(table) if column not in ends]
    for column in others:
        cells = table.text(column).str.lower()
        # A dash is a placeholder, unless the header says that the column holds signs.
        stated = cells[~cells.isin([""] if _SIGN_HEADER.search(column) else ["", "-"])]
        if stated.map(SIGNS).notna().any() and stated.isin(list(SIGNS)).mean() > 0.5:
            return column
        if table.is_numeric(column) and cells.str.match(r"[-−][\d.]").any():
            if not table.has_header and len(others) == 1:
                return column
            raise InputError(
                f"{column!r} in {table.name} has negative numbers, which could be the signs of "
                "the targets. Head the column weight if they are, and otherwise remove it."
            )
    return None


def _weights(table: Table, column: str) -> Floats:
    if table.is_numeric(column):
        return table.numbers(column)
    words = table.text(column).str.lower()
    if len(unknown := np.flatnonzero(~words.isin(list(SIGNS)))):
        problem = "is no sign. Write a number, activation, repression or unknown."
        raise table.cell_error(column, int(unknown[0]), problem)
    return np.asarray(words.map(SIGNS), np.float64)


def _scores(table: Table, rows: pd.DataFrame) -> Floats | None:
    """Return what `min_score` applies to: a column of scores, or else the weights' sizes."""
    column = table.find(*(name for name in SCORE if name != "weight"), "importance")
    if column and table.is_numeric(column):
        return table.numbers(column)
    return rows["weight"].abs().to_numpy(float) if table.find("weight") else None


REGULONS = Format(
    "regulons",
    "regulons, with a regulator and its target a row",
    partial(read, "regulators"),
    lambda table: _has_sets(table) and not _names_pathways(table),
    header_words=("transcription factor", "target gene"),
    may_have_p_values=True,
)
WEIGHTED_SETS = Format(
    "weighted-sets",
    "weighted gene sets, with a set and its gene a row",
    partial(read, "pathways"),
    lambda table: _has_sets(table) and _names_pathways(table),
    may_have_p_values=True,
)
