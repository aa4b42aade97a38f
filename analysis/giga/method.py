"""Run GiGA on one contrast. Contrasts with the same measured genes share their permutations."""

import math
from typing import Any

import numpy as np
import pandas as pd

from annograph.analysis.differential.sample_test import label_p_values
from annograph.analysis.giga.classic import ClassicSearch
from annograph.analysis.giga.index import EvidenceIndex, restrict
from annograph.analysis.giga.module import Module, RankedList, log_all_within
from annograph.analysis.giga.naming import OTHER_NAMES, Naming
from annograph.analysis.giga.search import DefaultSearch
from annograph.analysis.registry import GigaOptions
from annograph.core.cache import Cache
from annograph.core.disk_cache import digest
from annograph.core.evidence import Evidence
from annograph.core.monitor import Advance, ignore
from annograph.core.options import Direction
from annograph.core.order import order_genes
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
        self._naming = evidence.memory.get(Naming, lambda: Naming(evidence))

    def __call__(self, ranking: Ranking, advance: Advance = ignore) -> pd.DataFrame:
        """Return a row for each module. Genes and nodes are rows and columns of the matrix."""
        measured = ~np.isnan(ranking.values)
        limit = len(measured) if self._options.classic else self._options.max_evidence
        graph, searches = self._evidence.memory.get(
            (Giga, np.packbits(measured).tobytes(), limit),
            lambda: (restrict(self._evidence.matrix, measured, limit), Cache(8)),
        )
        ranked_lists = self._ranked_lists(ranking, graph)
        done: list[float] = []

        def record_progress(amount: float) -> None:
            done.append(amount)
            advance(amount)

        found = self._search(searches, graph, ranked_lists, record_progress) if ranked_lists else []
        rows = [
            self._row(graph, direction, ranked, module)
            for (direction, ranked), modules in zip(ranked_lists.items(), found, strict=True)
            for module in modules
        ]
        if rows and ranking.replicated:
            self._test_samples(ranking, graph, rows)
        rows = [
            row | {"module": number}
            for direction in ranked_lists
            for number, row in enumerate(_supported_first(rows, direction), 1)
        ]
        if not done:
            advance(1)
        return pd.DataFrame(
            {name: _column([row[name] for row in rows], kind) for name, kind in COLUMNS.items()},
            copy=False,
        )

    def _ranked_lists(self, ranking: Ranking, graph: EvidenceIndex) -> dict[Direction, RankedList]:
        """Sort the genes for each direction that has any to search.

        The default search covers only the genes that changed in that direction, as far as the
        middle of the list. The classic search covers all.
        """
        options, ranked_lists = self._options, {}
        for direction in ranking.directions(options.direction) if graph.sizes.any() else []:
            genes, ranks, changed = order_genes(ranking, direction, graph.universe)
            if not options.classic:
                ranks = ranks[ranks <= min(changed, max(len(graph) // 2, ranks[0]))]
            elif options.direction == "both" and not changed:
                continue
            if len(ranks):
                numbers = np.empty(len(ranking.values), np.uint32)
                numbers[graph.universe] = np.arange(len(graph))
                ranked_lists[direction] = RankedList(numbers[genes], ranks)
        return ranked_lists

    def _search(
        self,
        searches: Cache,
        graph: EvidenceIndex,
        ranked_lists: dict[Direction, RankedList],
        advance: Advance,
    ) -> list[list[Module]]:
        ends = [ranked.ranks for ranked in ranked_lists.values()]
        options, shuffles = self._options, self._evidence.shuffles
        if options.classic:
            classic = ClassicSearch(graph, options)
            key = f"giga {graph.digest} {digest(*ends)} {options.as_json()}"
            null = searches.get(
                key,
                lambda: shuffles.get(
                    key, lambda: {"null": classic.null_distribution(ends, advance)}
                ),
            )["null"]
            return [classic.modules(ranked, null) for ranked in ranked_lists.values()]
        depth = max(len(graph) // 2, *map(len, ends))
        search = searches.get(
            (depth, options.as_json()),
            lambda: DefaultSearch(graph, options, depth, shuffles, advance),
        )
        return search.modules(ranked_lists)

    def _row(
        self, graph: EvidenceIndex, direction: Direction, ranked: RankedList, module: Module
    ) -> dict[str, Any]:
        genes = ranked.order[module.genes]
        names, evidence, family = self._naming.name_module(graph, genes)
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
            "anchor": graph.universe[ranked.order[module.anchor]],
            "genes": graph.universe[genes],
            "evidence": evidence,
            "family": family,
            "held_back": False,
        }

    def _test_samples(
        self, ranking: Ranking, graph: EvidenceIndex, rows: list[dict[str, Any]]
    ) -> None:
        """Set each row's `p_labels` and `held_back` by the test on samples.

        A module's genes were selected for their values, so testing them on the same samples would
        be circular. The whole evidence nodes that describe the module are tested instead.
        """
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
