"""Build the matrix of modules, themes or terms by contrast, for `compare` and the heatmaps."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import chain
from typing import Literal

import numpy as np
import pandas as pd

from annograph.core.arrays import Floats, Integers

_CONTRAST = ["experiment", "contrast"]


def compare(
    table: pd.DataFrame, contrasts: pd.DataFrame, of: Literal["modules", "themes", "terms"]
) -> pd.DataFrame:
    """Make a table with a row for each module, theme or term, and a column for each contrast.

    `table` is a giga result for "modules" and an iga result for "themes" or "terms". The columns
    are `label`, `genes` (those of all matches, the most often found first) and then each contrast's
    −log10 p: negative for down, 0 for absent; a term found both ways has the stronger. Only
    significant iga rows count. Rows found in most contrasts come first, then the strongest.
    """
    contrast_index = pd.MultiIndex.from_frame(contrasts[_CONTRAST])
    table = _with_strength(table) if len(table) else table
    if len(table):
        table = table.assign(
            column=contrast_index.get_indexer(pd.MultiIndex.from_frame(table[_CONTRAST]))
        )
        table = table[table["column"] >= 0]
    if table.empty:
        return _frame([], [], np.zeros((0, len(contrasts))), contrasts)
    table = table.sort_values(
        ["strength", "column", "direction", "label"], ascending=[False, True, True, True]
    ).reset_index(drop=True)
    if of == "themes":
        # A theme is represented by the set that it is named after.
        named_first = table.iloc[np.argsort(table["name"] != table["theme"], kind="stable")]
        representatives = named_first.drop_duplicates(["column", "direction", "theme"])
        table = representatives.assign(label=representatives["theme"]).sort_index()
    if of == "terms":
        return _matrix(table, pd.factorize(table["id"])[0], contrasts)
    # A small module inside a large one is the same response at another strength. A small theme
    # inside a large one is a different function.
    return _matrix(table, _align(table, min if of == "modules" else max), contrasts)


def _matrix(table: pd.DataFrame, rows: Integers, contrasts: pd.DataFrame) -> pd.DataFrame:
    labels = table.groupby(rows)["label"].agg(lambda names: Counter(names).most_common(1)[0][0])
    members: list[Counter[str]] = [Counter() for _ in labels]
    for row, found in zip(rows.tolist(), table["genes"], strict=True):
        members[row].update(found)
    cells = table.assign(row=rows).drop_duplicates(["row", "column"])
    signs = np.where(cells["direction"] == "down", -1, 1)
    matrix = np.zeros((len(labels), len(contrasts)))
    matrix[cells["row"], cells["column"]] = signs * cells["strength"]
    order = np.lexsort((-np.abs(matrix).sum(axis=1), -np.count_nonzero(matrix, axis=1)))
    lists = [[gene for gene, _ in members[row].most_common()] for row in order]
    return _frame(labels.iloc[order].tolist(), lists, matrix[order], contrasts)


def _contrast_names(contrasts: pd.DataFrame) -> list[str]:
    """Name each column after its contrast, or experiment/contrast where that is ambiguous."""
    names = contrasts["contrast"].tolist()
    if contrasts["experiment"].nunique() > 1 or {"label", "genes"} & set(names):
        return [f"{a}/{b}" for a, b in zip(contrasts["experiment"], names, strict=True)]
    return names


def _with_strength(table: pd.DataFrame) -> pd.DataFrame:
    """Keep the significant rows of a GiGA or iGA table, and add `strength`, which is −log10 p."""
    if "theme" in table:
        table = table[table["theme"].fillna("") != ""]
        table = table.assign(label=table["name"])
    return table.assign(strength=-table["log10_p"])


def _align(table: pd.DataFrame, size: Callable[[int, int], int]) -> Integers:
    """Assign each finding to a row of the matrix. Findings are given strongest first.

    A finding joins the most similar row that has nothing yet for its contrast, and that has the
    same term or shares enough genes: half of `size` (min or max) of the two gene counts. It is
    compared only with a row's first finding, so that a row cannot drift along a chain of overlaps.
    """
    rows_of_gene: dict[str, list[int]] = defaultdict(list)
    row_of_term: dict[str, int] = {}
    sizes: list[int] = []
    filled: set[tuple[int, int]] = set()
    rows = []
    terms = table["id"] if "id" in table else [None] * len(table)
    for genes, term, column in zip(table["genes"], terms, table["column"], strict=True):
        shared = Counter(chain.from_iterable(rows_of_gene[gene] for gene in genes))
        matches = [
            (-count * count / sizes[row], row)
            for row, count in shared.items()
            if count > 1 and 2 * count >= size(sizes[row], len(genes))
        ]
        if term in row_of_term:
            matches.append((-np.inf, row_of_term[term]))
        row = next((row for _, row in sorted(matches) if (row, column) not in filled), len(sizes))
        if row == len(sizes):
            sizes.append(len(genes))
            for gene in genes:
                rows_of_gene[gene].append(row)
        if term is not None:
            row_of_term.setdefault(term, row)
        filled.add((row, column))
        rows.append(row)
    return np.array(rows)


def _frame(
    labels: list[str], genes: list[list[str]], matrix: Floats, contrasts: pd.DataFrame
) -> pd.DataFrame:
    names = pd.DataFrame(
        {"label": pd.Series(labels, dtype="str"), "genes": pd.Series(genes, dtype=object)}
    )
    return pd.concat([names, pd.DataFrame(matrix, columns=_contrast_names(contrasts))], axis=1)
