"""The matrix of modules, themes or terms by contrast, which commands and reports both show."""

from collections import Counter, defaultdict
from itertools import chain
from typing import Literal

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers

MIN_OVERLAP = 0.5
"""Two lists match if they share this much of the geometric mean of their sizes."""
_CONTRAST = ["experiment", "contrast"]


def compare(
    table: pd.DataFrame, contrasts: pd.DataFrame, of: Literal["modules", "themes", "terms"]
) -> pd.DataFrame:
    """One row a module, theme or term, and one column a contrast, in the order of `contrasts`.

    `table` is a giga result for "modules" and an iga result for "themes" or "terms". The columns
    are `label`, `genes` (those of all matches, the most often found first) and then each contrast's
    −log10 p: negative for down, 0 for absent, the stronger one where there are two. Only
    significant iga rows count. Rows found in most contrasts come first, then the strongest.

    "terms" also takes a ksd or pagerank result. A cell is then −log10 of the term's rank as a share
    of one more than the last rank in the table, which is no p-value, and `genes` is empty.
    """
    places = pd.MultiIndex.from_frame(contrasts[_CONTRAST])
    table = _with_strength(table) if len(table) else table
    if len(table):
        table = table.assign(column=places.get_indexer(pd.MultiIndex.from_frame(table[_CONTRAST])))
        table = table[table["column"] >= 0]
    if table.empty:
        return _frame([], [], np.zeros((0, len(contrasts))), contrasts)
    table = table.sort_values(
        ["strength", "column", "direction", "label"], ascending=[False, True, True, True]
    ).reset_index(drop=True)
    if of == "themes":
        # A theme is named after its best row, which stands for it even where another ties.
        named_first = table.iloc[np.argsort(table["name"] != table["theme"], kind="stable")]
        leaders = named_first.drop_duplicates(["column", "direction", "theme"])
        table = leaders.assign(label=leaders["theme"]).sort_index()
    genes = table["genes"].tolist()
    rows = _align(table["id"].tolist() if "id" in table else None, genes, of)

    labels = table.groupby(rows)["label"].agg(lambda names: Counter(names).most_common(1)[0][0])
    members: list[Counter[str]] = [Counter() for _ in labels]
    for row, found in zip(rows.tolist(), genes, strict=True):
        members[row].update(found)
    cells = table.assign(row=rows).drop_duplicates(["row", "column"])
    signs = np.where(cells["direction"] == "down", -1, 1)
    matrix = np.zeros((len(labels), len(contrasts)))
    matrix[cells["row"], cells["column"]] = signs * cells["strength"]
    order = np.lexsort((-np.abs(matrix).sum(axis=1), -np.count_nonzero(matrix, axis=1)))
    lists = [[gene for gene, _ in members[row].most_common()] for row in order]
    return _frame(labels.iloc[order].tolist(), lists, matrix[order], contrasts)


def contrast_names(contrasts: pd.DataFrame) -> list[str]:
    """The column of each contrast: its name, or experiment/contrast where that is not enough."""
    names = contrasts["contrast"].tolist()
    if contrasts["experiment"].nunique() > 1 or {"label", "genes"} & set(names):
        return [f"{a}/{b}" for a, b in zip(contrasts["experiment"], names, strict=True)]
    return names


def _with_strength(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that count, with `label`, `genes` and `strength`, whichever method made them."""
    if "rank" in table:
        terms = table[table["kind"] == "term"]
        strength = np.log10((terms["rank"].max() + 1) / terms["rank"])
        no_genes = terms["id"].astype(object).map(lambda _: [])
        return terms.assign(label=terms["name"], genes=no_genes, strength=strength)
    if "theme" in table:
        table = table[table["theme"].fillna("") != ""]
        table = table.assign(label=table["name"])
    return table.assign(strength=-table["log10_p"])


def _align(ids: list[str] | None, genes: list[list[str]], of: str) -> Integers:
    """A row of the matrix for each finding, the strongest first.

    A finding joins the row whose first finding is most like it, so that a row cannot drift.
    """
    if of == "terms":
        return pd.factorize(np.array(ids, object))[0]
    rows_of_gene: dict[str, list[int]] = defaultdict(list)
    row_of_key: dict[object, int] = {}
    sizes: list[int] = []
    rows = np.empty(len(genes), np.int64)
    for place, found in enumerate(genes):
        key = frozenset(found) if ids is None else ids[place]
        if key not in row_of_key:
            shared = Counter(chain.from_iterable(rows_of_gene[gene] for gene in found))
            likeness = ((n * n / (sizes[row] * len(found)), -row) for row, n in shared.items())
            best, row = max(likeness, default=(0, 0))
            row_of_key[key] = -row if best >= MIN_OVERLAP**2 else len(sizes)
            if row_of_key[key] == len(sizes):
                for gene in found:
                    rows_of_gene[gene].append(len(sizes))
                sizes.append(len(found))
        rows[place] = row_of_key[key]
    return rows


def _frame(
    labels: list[str], genes: list[list[str]], matrix: Floats, contrasts: pd.DataFrame
) -> pd.DataFrame:
    names = pd.DataFrame(
        {"label": pd.Series(labels, dtype="str"), "genes": pd.Series(genes, dtype=object)}
    )
    return pd.concat([names, pd.DataFrame(matrix, columns=contrast_names(contrasts))], axis=1)
