"""GiGA on one contrast at a time, with what contrasts can share kept between them."""

import math
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from annograph.analysis.giga.bigraph import Bigraph, restrict
from annograph.analysis.giga.classic import ClassicSearch
from annograph.analysis.giga.module import Module, Walk, is_family, linking_nodes, log_all_within
from annograph.analysis.giga.search import DefaultSearch
from annograph.analysis.order import order_genes
from annograph.analysis.relabelling import label_p_values
from annograph.core.choices import Direction
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence
from annograph.core.options import GigaOptions
from annograph.core.progress import Advance, ignore
from annograph.core.ranking import Ranking

T = TypeVar("T")

COLUMNS = {
    "direction": str,
    "module": int,
    "label": int,
    "size": int,
    "connected": int,
    "threshold": int,
    "universe": int,
    "log10_p": float,
    "p_adjusted": float,
    "p_labels": float,
    "anchor": int,
    "genes": object,
    "evidence": object,
    "family": bool,
}
_REMEMBERED = 16


class Giga:
    """Finds the connected groups of genes at the ends of a ranking."""

    def __init__(self, evidence: Evidence, options: GigaOptions) -> None:
        if not options.classic and 0 < options.permutations < (least := _fewest(options.alpha)):
            raise InputError(
                f"with {options.permutations:,} permutations no module can reach --alpha "
                f"{options.alpha:g}. Use --permutations {least} or more, or a larger --alpha."
            )
        self._evidence, self._options = evidence, options
        self._lock = threading.Lock()
        self._shared: dict[Hashable, tuple[threading.Lock, list[Any]]] = {}

    def __reduce__(self) -> tuple[type["Giga"], tuple[Evidence, GigaOptions]]:
        return Giga, (self._evidence, self._options)

    def __call__(self, ranking: Ranking, advance: Advance = ignore) -> pd.DataFrame:
        """One row a module, with genes and evidence nodes as rows and columns of the matrix."""
        measured = ~np.isnan(ranking.values)
        key = np.packbits(measured).tobytes()
        limit = len(measured) if self._options.classic else self._options.max_evidence
        graph = self._once(key, lambda: restrict(self._evidence.matrix, measured, limit))
        walks = self._walks(ranking, graph)
        done: list[float] = []

        def shuffled(amount: float) -> None:
            done.append(amount)
            advance(amount)

        found = self._search(key, graph, list(walks.values()), shuffled) if walks else []
        rows = [
            _row(graph, direction, walk, number, module)
            for (direction, walk), modules in zip(walks.items(), found, strict=True)
            for number, module in enumerate(modules, 1)
        ]
        if rows and ranking.design is not None:
            self._relabel(ranking, graph, rows)
        if not done:
            advance(1)
        return pd.DataFrame(
            {name: _column([row[name] for row in rows], kind) for name, kind in COLUMNS.items()},
            copy=False,
        )

    def _walks(self, ranking: Ranking, graph: Bigraph) -> dict[Direction, Walk]:
        options, walks = self._options, {}
        for direction in ranking.directions(options.direction) if graph.sizes.any() else []:
            genes, ranks, changed = order_genes(ranking, direction, graph.universe)
            if not options.classic:
                ranks = ranks[ranks <= min(changed, max(len(graph) // 2, ranks[0]))]
            elif options.direction == "both" and not changed:
                continue
            if len(ranks):
                numbers = np.empty(len(ranking.values), np.uint32)
                numbers[graph.universe] = np.arange(len(graph))
                walks[direction] = Walk(numbers[genes], ranks)
        return walks

    def _search(
        self, key: bytes, graph: Bigraph, walks: list[Walk], advance: Advance
    ) -> list[list[Module]]:
        ends = [walk.ranks for walk in walks]
        if self._options.classic:
            classic = ClassicSearch(graph, self._options)
            ties = tuple(ranks.tobytes() for ranks in ends)
            null = self._once((key, ties), lambda: classic.null(ends, advance))
            return [classic.modules(walk, null) for walk in walks]
        depth = max(len(graph) // 2, *map(len, ends))
        search = self._once(
            (key, depth), lambda: DefaultSearch(graph, self._options, depth, advance)
        )
        return search.modules(walks)

    def _relabel(self, ranking: Ranking, graph: Bigraph, rows: list[dict[str, Any]]) -> None:
        modules = [(row["direction"], row["evidence"]) for row in rows]
        p_values = label_p_values(ranking, graph.matrix, modules, self._options)
        for row, p_value in zip(rows, p_values, strict=True):
            row["p_labels"] = p_value

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives. Threads that want the same thing wait for the first to make it."""
        with self._lock:
            lock, made = self._shared[key] = self._shared.pop(key, (threading.Lock(), []))
            if len(self._shared) > _REMEMBERED:
                del self._shared[next(iter(self._shared))]
        with lock:
            if not made:
                made.append(make())
        result: T = made[0]
        return result


def _fewest(alpha: float) -> int:
    """The fewest permutations whose smallest p-value is at most `alpha`."""
    return math.ceil(min(1 / alpha, 1e18)) - 1


def _row(
    graph: Bigraph, direction: Direction, walk: Walk, number: int, module: Module
) -> dict[str, Any]:
    genes = walk.order[module.genes]
    evidence = linking_nodes(graph, genes, module.label)
    log_p = log_all_within(graph.log_factorials, module.connected, module.threshold)
    return {
        "direction": direction,
        "module": number,
        "label": evidence[0],
        "size": len(genes),
        "connected": module.connected,
        "threshold": module.threshold,
        "universe": len(graph),
        "log10_p": log_p / math.log(10),
        "p_adjusted": module.p_adjusted,
        "p_labels": math.nan,
        "anchor": graph.universe[walk.order[module.anchor]],
        "genes": graph.universe[genes],
        "evidence": evidence,
        "family": is_family(graph, genes),
    }


def _column(values: list[Any], kind: type) -> Any:
    return pd.array(values, "str") if kind is str else np.fromiter(values, kind, len(values))
