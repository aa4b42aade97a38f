"""Building each kind of `Knowledge` from the rows that a format's reader has parsed."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.errors import InputError
from annograph.core.knowledge import KINDS, Knowledge
from annograph.core.monitor import parameter
from annograph.core.text import listing
from annograph.loader.knowledge.gene_table import unresolved_genes

TERM_ID = r"[A-Za-z][A-Za-z_]*:[A-Za-z]?\d+"
ONTOLOGY_ID = (
    r"\b(?:(?i:GO)[:_]\d{7}|DOID:\d+|(?!MGI|PMID|RGD|HGNC|OMIM|GeneID|NCBIGene|GI:)[A-Z][A-Za-z]+:\d{7,})"
    r"(?!\d)"
)
"""Matches a term's id in free text, but not the similar ids of genes and papers."""
_NEGATION = r"(?i)(?:^|[|, ])not(?:$|[|,_ ])"
_NAMESPACES = {
    **dict.fromkeys(("P", "Process"), "biological_process"),
    **dict.fromkeys(("F", "Function"), "molecular_function"),
    **dict.fromkeys(("C", "Component"), "cellular_component"),
}


def build_annotations(rows: pd.DataFrame) -> Knowledge:
    """Build annotations from the columns `gene` and `evidence` (the term's id).

    The columns `name`, `aspect`, `qualifier` and `codes` are optional.
    """
    rows = _filled(rows, "name", "aspect", "qualifier", "codes")
    types = pd.Index([KINDS["annotations"].relationship, KINDS["annotations"].negation])
    codes, qualifiers = rows["qualifier"].factorize()
    negated = pd.Index(qualifiers).str.contains(_NEGATION)[codes].astype(int)
    links = _links(rows, type=types.take(negated), codes=rows["codes"].str.upper())
    terms = _nodes(rows, "name", "aspect")
    terms["namespace"] = terms.pop("aspect").map(_NAMESPACES).fillna("").astype("str")
    return Knowledge("annotations", unresolved_genes(rows["gene"]), terms, links)


def build_gene_sets(rows: pd.DataFrame) -> Knowledge:
    """Build gene sets from `gene` and `evidence`.

    The columns `name`, `description` and `weight` are optional. A weight of NaN is no weight.
    """
    rows = _filled(rows, "name", "description")
    weighted = "weight" in rows and rows["weight"].notna().any()
    weights = {"weight": rows["weight"].astype(float)} if weighted else {}
    nodes = _nodes(rows, "name", "description")
    nodes["name"] = nodes["name"].where(nodes["name"] != "", nodes["id"])
    links = _links(rows, type=KINDS["sets"].relationship, **weights)
    return Knowledge("sets", unresolved_genes(rows["gene"]), nodes, links)


def build_substrates(rows: pd.DataFrame) -> Knowledge:
    """Build substrates from `gene` and the substrate's `name`, and optionally its `formula`."""
    ids = {name: substrate_id(name) for name in rows["name"].unique()}
    rows = _filled(rows, "formula").assign(evidence=rows["name"].map(ids).astype("str"))
    nodes = _nodes(rows, "name", "formula")
    return Knowledge(
        "substrates",
        unresolved_genes(rows["gene"]),
        nodes,
        _links(rows, type=KINDS["substrates"].relationship),
    )


def substrate_id(name: str) -> str:
    """Normalise a compound's name, so that sources agree: NAD(+) and NAD+ are both "nad+"."""
    return re.sub(r"(?<=\w)\((\d*[+-]|\d+)\)", r"\1", " ".join(name.casefold().split()))


def build_network(rows: pd.DataFrame, isolated: Iterable[str] = ()) -> Knowledge:
    """Build a network from `start` and `end`, and optionally `score` and `label`.

    `isolated` lists further genes that have no partner.
    """
    rows = _filled(rows, "label")
    ordered = rows["start"] <= rows["end"]
    links = pd.DataFrame(
        {
            "start": rows["start"].where(ordered, rows["end"]),
            "end": rows["end"].where(ordered, rows["start"]),
            "type": KINDS["network"].relationship,
            "score": rows["score"].astype(float) if "score" in rows else float("nan"),
            "label": rows["label"],
        }
    )
    genes = unresolved_genes(rows["start"], rows["end"], pd.Series(list(isolated), dtype="str"))
    return Knowledge("network", genes, links=sorted_unique_rows(links))


def sorted_unique_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Drop duplicate rows and sort the rest, so that the file's order has no effect."""
    return rank_rows(table)[1]


def rank_rows(table: pd.DataFrame) -> tuple[Integers, pd.DataFrame]:
    """Return each row's position among the sorted distinct rows, and those rows.

    Each row becomes one number that sorts as it does, so text is hashed only once.
    """
    columns = {name: rank_values(column) for name, column in table.items()}
    keys, possible = np.zeros(len(table), np.int64), 1
    for ranks, distinct in columns.values():
        if possible * len(distinct) > np.iinfo(np.int64).max:
            present, keys = np.unique(keys, return_inverse=True)
            possible = len(present)
        keys *= len(distinct)
        keys += ranks
        possible *= len(distinct)
    present, positions = np.unique(keys, return_inverse=True)
    some_row = np.empty(len(present), np.int64)
    some_row[positions] = np.arange(len(table))
    rows = {name: distinct.take(ranks[some_row]) for name, (ranks, distinct) in columns.items()}
    return positions, pd.DataFrame(rows, copy=False)


def rank_values(column: pd.Series[Any]) -> tuple[Integers, pd.Index[Any]]:
    """Return each value's position among the sorted distinct values, and those values."""
    ranks, distinct = column.factorize(sort=True, use_na_sentinel=False)
    return ranks, pd.Index(distinct)


def _filled(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    absent = {column: "" for column in columns if column not in rows}
    return rows.reset_index(drop=True).assign(**absent).astype(dict.fromkeys(absent, "str"))


def _links(rows: pd.DataFrame, **properties: object) -> pd.DataFrame:
    return sorted_unique_rows(
        pd.DataFrame({"start": rows["gene"], "end": rows["evidence"], **properties})
    )


def _nodes(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Return one row a node. Of conflicting values, the last in sort order is kept."""
    variants = rows[["evidence", *columns]].drop_duplicates().set_index("evidence")
    best = {column: variants[column].sort_values() for column in columns}
    nodes = pd.DataFrame(
        {k: v[~v.index.duplicated(keep="last")].sort_index() for k, v in best.items()}
    )
    return nodes.rename_axis("id").reset_index()


SCORE = ("combined score", "score", "weight", "confidence", "correlation")
"""The names of a column of scores."""


def passes_min_score(name: str, scores: Floats, least: float) -> Flags:
    """Flag the rows with a score of at least `least`, or raise InputError if there are none."""
    keep = scores >= least
    if not keep.any():
        raise score_too_high(name, least)
    return keep


def score_too_high(name: str, least: float) -> InputError:
    """Make the error for a `min_score` that no link reaches."""
    return InputError(
        f"no link in {name} has a score of at least {least:g}. Lower {parameter('min_score')}."
    )


def min_score_note(least: float) -> str:
    return f"Kept the links with a score of at least {least:g} ({parameter('min_score')})."


def no_scores_error(names: Sequence[str]) -> InputError:
    """Make the error for a `min_score` given with files that have no scores."""
    return InputError(
        f"{listing(names)} {'have' if len(names) > 1 else 'has'} no column of scores. Leave out "
        f"{parameter('min_score')}, or give a table with a column named score."
    )
