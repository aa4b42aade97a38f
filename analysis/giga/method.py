"""GiGA on one contrast at a time, with what contrasts can share kept between them."""

import math
from typing import Any

import numpy as np
import pandas as pd

from annograph.analysis.cache import Cache
from annograph.analysis.differential.sample_test import label_p_values
from annograph.analysis.giga.classic import ClassicSearch
from annograph.analysis.giga.index import Bigraph, restrict
from annograph.analysis.giga.module import Module, Walk, log_all_within
from annograph.analysis.giga.naming import OTHER_NAMES, Naming
from annograph.analysis.giga.search import DefaultSearch
from annograph.analysis.order import order_genes
from annograph.analysis.registry import GigaOptions
from annograph.core.evidence import Evidence
from annograph.core.monitor import Advance, ignore
from annograph.core.options import Direction
from annograph.core.ranking import Ranking

COLUMNS = {
    "direction": str,
    "module": int,
    "label": int,
    "other_names": object,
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
    "held_back": bool,
}


class Giga:
    """Finds the connected groups of genes at the ends of a ranking."""

    def __init__(self, evidence: Evidence, options: GigaOptions) -> None:
        if not options.classic and options.permutations:
            options.check_permutations(options.permutations)
        self._evidence, self._options = evidence, options
        self._naming, self._cache = Naming(evidence), Cache()

    def __call__(self, ranking: Ranking, advance: Advance = ignore) -> pd.DataFrame:
        """One row a module, with genes and evidence nodes as rows and columns of the matrix."""
        measured = ~np.isnan(ranking.values)
        key = np.packbits(measured).tobytes()
        limit = len(measured) if self._options.classic else self._options.max_evidence
        graph = self._cache.get(key, lambda: restrict(self._evidence.matrix, measured, limit))
        walks = self._walks(ranking, graph)
        done: list[float] = []

        def shuffled(amount: float) -> None:
            done.append(amount)
            advance(amount)

        found = self._search(key, graph, walks, shuffled) if walks else []
        rows = [
            self._row(graph, direction, walk, module)
            for (direction, walk), modules in zip(walks.items(), found, strict=True)
            for module in modules
        ]
        if rows and ranking.replicated:
            self._test_samples(ranking, graph, rows)
        rows = [
            row | {"module": number}
            for direction in walks
            for number, row in enumerate(_supported_first(rows, direction), 1)
        ]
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
        self, key: bytes, graph: Bigraph, walks: dict[Direction, Walk], advance: Advance
    ) -> list[list[Module]]:
        ends = [walk.ranks for walk in walks.values()]
        if self._options.classic:
            classic = ClassicSearch(graph, self._options)
            ties = tuple(ranks.tobytes() for ranks in ends)
            null = self._cache.get((key, ties), lambda: classic.null(ends, advance))
            return [classic.modules(walk, null) for walk in walks.values()]
        depth = max(len(graph) // 2, *map(len, ends))
        search = self._cache.get(
            (key, depth), lambda: DefaultSearch(graph, self._options, depth, advance)
        )
        return search.modules(walks)

    def _row(
        self, graph: Bigraph, direction: Direction, walk: Walk, module: Module
    ) -> dict[str, Any]:
        genes = walk.order[module.genes]
        names, evidence, family = self._naming.describe(graph, genes)
        log_p = log_all_within(graph.log_factorials, module.connected, module.threshold)
        return {
            "direction": direction,
            "names": names,
            "label": names[0],
            "other_names": names[1 : 1 + OTHER_NAMES],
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
            "family": family,
            "held_back": False,
        }

    def _test_samples(self, ranking: Ranking, graph: Bigraph, rows: list[dict[str, Any]]) -> None:
        """A module's genes were picked for their values, so the whole nodes that describe it are
        tested in its place."""
        options, tested = self._options, np.flatnonzero(graph.sizes)
        if not options.classic:
            options.check_permutations(options.sample_permutations)
        p_values = label_p_values(ranking, graph.matrix[:, tested], options)
        for row in rows:
            row["p_labels"] = p_values[row["direction"]][tested.searchsorted(row["names"])].min()
            row["held_back"] = not options.classic and row["p_labels"] > options.alpha


def _supported_first(rows: list[dict[str, Any]], direction: Direction) -> list[dict[str, Any]]:
    own = [row for row in rows if row["direction"] == direction]
    return sorted(own, key=lambda row: row["held_back"])


def _column(values: list[Any], kind: type) -> Any:
    return pd.array(values, "str") if kind is str else np.fromiter(values, kind, len(values))
