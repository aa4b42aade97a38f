"""One search over the names of genes, terms, sets, experiments and metadata."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annograph.core.options import SearchOptions
from annograph.core.organisms import organism_name
from annograph.core.text import count
from annograph.loader.experiments.organism_genes import OrganismGenes
from annograph.queries.cypher import cypher
from annograph.queries.experiments import read_all_contrasts
from annograph.queries.names import read_taxa
from annograph.queries.stamps import read_stamps
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

_COLUMNS = ["kind", "id", "name", "taxon", "source", "description"]
_MOST_WORDS = 8
_ENDING = re.compile(r"(?<=[a-z]{5})[a-z']{1,3}\b")

type _Entry = tuple[Sequence[str], Sequence[str]]
"""The cells of a result's row, and the other names under which it is found."""


class _Index:
    """Entries under all their names, in lower case. An entry's own name is found by any part."""

    def __init__(self, entries: Sequence[_Entry]) -> None:
        self._table = pd.DataFrame([cells for cells, _ in entries], columns=_COLUMNS, dtype="str")
        self._names = pc.utf8_lower(pa.array(self._table["name"], pa.string()))
        others = list(chain.from_iterable(names for _, names in entries))
        self._others = pa.array(others, pa.string())
        self._lower_others = pc.utf8_lower(self._others)
        self._owners = np.repeat(np.arange(len(entries)), [len(names) for _, names in entries])

    def names_about_as_long(self, text: str) -> list[str]:
        """List the names that a mistyped text could mean: they also start with its first letter."""
        lengths = np.asarray(pc.utf8_length(self._names))
        starts = np.asarray(pc.starts_with(self._names, text[:1]))
        return list(self._names.filter(starts & (np.abs(lengths - len(text)) < 2)).to_pylist())

    def find(self, text: str, top: int) -> pd.DataFrame:
        """Give the best entries, with their `order`: whole names, then starts, then parts."""
        top = top if text else 0
        has_words = np.ones(len(self._names), bool)
        for word in text.split()[:_MOST_WORDS]:
            has_words &= np.asarray(pc.match_substring(self._names, word))
        rows = np.flatnonzero(has_words)
        names = self._names.take(rows)
        starts, whole = np.asarray(pc.starts_with(names, text)), np.asarray(pc.equal(names, text))
        others = np.flatnonzero(np.asarray(pc.starts_with(self._lower_others, text)))
        is_whole = np.asarray(pc.equal(self._lower_others.take(others), text))
        matched = pa.concat_arrays([names, self._others.take(others)])
        found = pd.DataFrame(
            {
                "row": np.append(rows, self._owners[others]),
                "order": np.append(np.select([whole, starts], [0, 2], 3), np.where(is_whole, 1, 4)),
                "length": np.asarray(pc.utf8_length(matched)),
            }
        )
        best = found.sort_values(["order", "length", "row"]).drop_duplicates("row").head(top)
        table = self._table.take(best["row"].to_numpy()).set_axis(best.index)
        other_name = pd.Series(matched.take(best.index.to_numpy()).to_pylist(), best.index, "str")
        return table.assign(matched=other_name.where(best.index >= len(rows), "")).join(best)


def search(store: Store, text: str, options: SearchOptions) -> pd.DataFrame:
    def read(tx: Transaction) -> list[_Index]:
        stamps = read_stamps(tx)
        return [
            tx.cached("search contents", stamps.contents, lambda: _Index(_contents(tx))),
            tx.cached("search knowledge", stamps.knowledge, lambda: _Index(_knowledge(tx))),
        ]

    def find(spelling: str, *, is_same: bool) -> pd.DataFrame:
        found = pd.concat(index.find(spelling, options.top) for index in indexes)
        found = found.sort_values(["order", "length"], kind="stable")
        return found.assign(exact=is_same & (found["order"] < 2))

    indexes, text = store.read(read), _whole_id(" ".join(text.lower().split()))
    found = find(text, is_same=True)
    # Without its ending, "inflammation" also finds "inflammatory".
    if len(found) < options.top and (stems := _ENDING.sub("", text)) != text:
        found = pd.concat([found, find(stems, is_same=False)])
    if found.empty:
        names = [name for index in indexes for name in index.names_about_as_long(text)]
        found = find("".join(get_close_matches(text, names, 1, 0.75)), is_same=False)
    found = found.drop_duplicates(["kind", "id", "source"]).head(options.top)
    return found.reset_index(drop=True)[[*_COLUMNS, "matched", "exact"]]


def _whole_id(text: str) -> str:
    """Write an Ensembl id without its version, and a GO id with all its digits."""
    if term := re.fullmatch(r"go[:_ ]([1-9]\d{0,6}|\d{7})", text):
        return f"go:{term[1]:0>7}"
    return re.sub(r"^(ens[a-z]*\d{11})\.\d+$", r"\1", text)


def _knowledge(tx: Transaction) -> list[_Entry]:
    entries: list[_Entry] = []
    for taxon in read_taxa(tx):
        species = organism_name(taxon)
        for gene in OrganismGenes(tx, taxon).index.genes:
            about = f"{gene.name}, {species}" if gene.name else species
            cells = "gene", gene.id, gene.symbol, taxon, "", about
            entries.append((cells, (gene.id, *gene.xrefs, *gene.aliases, gene.name or gene.id)))
    rows: list[Any] = tx.row(cypher("reads/searched_evidence"))["rows"]
    for kind, node, name, source, about, former_ids in rows:
        entries.append(((kind, node, name, "", source, about), (node, *former_ids)))
    return entries


def _contents(tx: Transaction) -> list[_Entry]:
    contrasts = read_all_contrasts(tx)
    sizes = Counter((contrast.experiment, contrast.taxon) for contrast in contrasts)
    values = Counter(pair for contrast in contrasts for pair in contrast.meta.items())
    experiments = [
        ("experiment", name, name, taxon, "", count(size, "contrast"))
        for (name, taxon), size in sizes.items()
    ]
    metadata = [
        ("metadata", f"{key}={value}", value, "", "", f"the {key} of {count(size, 'contrast')}")
        for (key, value), size in values.items()
    ]
    own = [
        ("contrast", str(c), c.name, c.taxon, "", f"in {c.experiment}")
        for c in contrasts
        if c.name != c.experiment
    ]
    return [(cells, cells[1:2]) for cells in (*experiments, *own, *metadata)]
