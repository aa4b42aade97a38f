"""The names and values of all genes and rows, which the page's search answers from."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from annograph.core.arrays import Floats
from annograph.core.measurements import Measurements
from annograph.core.tables import row_tuples
from annograph.report.contrasts import ContrastResults

MAX_NUMBERS = 4_000_000
"""The limit on the values, fold changes and p-values that a page holds."""


def gene_data(contrasts: Sequence[ContrastResults]) -> tuple[dict[str, Any], bytes]:
    """Return the names, and the numbers as one array of single-precision floats.

    Each contrast has, from its `start`, each of its `columns` for the organism's genes and then
    for its experiment's other rows. Values of less magnitude than its `cutoff` are written as 0.
    """
    organisms, experiments, described, arrays, start = {}, {}, [], [], 0
    for results in contrasts:
        own = results.measurements
        if results.organism not in organisms:
            names = own.rows.genes[["symbol", "name", "identifiers", "aliases"]]
            organisms[results.organism] = list(row_tuples(names))
        if results.experiment not in experiments:
            others = own.rows.others[["symbol", "status", "candidates", "identifiers"]]
            has_row = (own.rows.has_row + ord("0")).astype(np.uint8).tobytes().decode()
            experiments[results.experiment] = {"others": list(row_tuples(others)), "has": has_row}
        columns = dict(_columns(own))
        cutoff = _cutoff(columns["value"], MAX_NUMBERS // len(contrasts) // len(columns))
        left_out = np.abs(columns["value"]) < cutoff
        with np.errstate(over="ignore"):
            arrays.append(np.where(left_out, 0, list(columns.values())).astype("<f4"))
        described.append({"start": start, "columns": list(columns), "cutoff": cutoff})
        start += arrays[-1].size
    data = {"organisms": organisms, "experiments": experiments, "contrasts": described}
    return data, b"".join(arrays)


def _columns(own: Measurements) -> Iterator[tuple[str, Floats]]:
    genes, others = own.ranking, own.others
    yield "value", np.append(genes.values, others.values)
    if genes.effects is not None and others.effects is not None:
        effects = np.append(genes.effects, others.effects)
        if not np.array_equal(genes.effects, genes.values, equal_nan=True):
            yield "effect", effects
    if genes.padj is not None and others.padj is not None:
        # Single precision would turn small p-values into 0.
        with np.errstate(divide="ignore"):
            logs = np.log10(np.append(genes.padj, others.padj))
        yield "log10_padj", logs


def _cutoff(values: Floats, most: int) -> float:
    """Return the magnitude that about `most` values reach, or 0 if there are no more."""
    magnitudes = np.abs(values[~np.isnan(values)])
    if len(magnitudes) <= most:
        return 0
    cutoff = float(np.partition(magnitudes, -most)[-most])
    return cutoff if math.isfinite(cutoff) else 0
