"""The default search: evidence links genes only where it is itself surprising."""

from typing import Any

import numpy as np

from annograph.analysis.giga.bigraph import Bigraph, Indices, Lists
from annograph.analysis.giga.components import DIGITS, grow_components, log_all_within
from annograph.analysis.giga.module import Module, Walk
from annograph.analysis.giga.shuffles import adjusted_p, map_shuffles
from annograph.analysis.giga.surprise import Openings, Surprise, log_tail
from annograph.core.arrays import Floats, Integers
from annograph.core.options import GigaOptions
from annograph.core.progress import Advance


class DefaultSearch:
    """The significant modules of one bigraph."""

    def __init__(self, graph: Bigraph, options: GigaOptions, depth: int, advance: Advance) -> None:
        self._graph, self._options, self._surprise = graph, options, Surprise(graph)

        def both_ends(orders: Indices) -> list[Openings]:
            return [self._surprise.openings(o, depth) for o in (orders, orders[:, ::-1].copy())]

        self._chunks = map_shuffles(both_ends, len(graph), options, advance)

    def shuffle(self, ends: list[Integers]) -> Floats:
        best = np.zeros(self._options.permutations)
        for number, chunk in enumerate(self._chunks):
            for opened, ranks in zip(chunk, ends, strict=False):
                for walk in np.unique(opened.walks):
                    rows = np.flatnonzero(opened.walks == walk)
                    found = self._candidates(opened, rows, ranks, np.ones(len(ranks), bool))
                    at = number * 25 + walk
                    best[at] = min([best[at], *(kind[0] for kind in found if kind)])
        return best

    def _candidates(self, opened: Openings, rows: Any, ranks: Integers, alive: Any) -> Any:
        f, max_size = self._graph.log_factorials, self._options.max_size
        members, own = {}, None
        for row in rows:
            genes = opened.positions.row(row).astype(np.intp)
            genes = genes[genes < len(ranks)]
            genes = genes[alive[genes]]
            start = opened.positions.starts[row]
            until = opened.open_until[start : start + len(genes)]
            is_open = np.flatnonzero(ranks[genes] <= until)
            if not len(is_open):
                continue
            members[row] = genes, until
            ends = np.flatnonzero(np.diff(ranks[genes], append=-1)) + 1
            fit = ends[(ends >= 2) & (ends <= max(max_size, ends[0]))]
            for n in fit[fit <= ends[ends > is_open[-1]][0]]:
                score = round(log_all_within(f, n, ranks[genes[n - 1]]), DIGITS)
                if own is None or score < own[0]:
                    own = score, genes[:n], ranks[genes[n - 1]], row
        if not members:
            return None, None
        genes, until = map(np.concatenate, zip(*members.values(), strict=True))
        lists = Lists.of(np.array([len(g) for g, _ in members.values()]), genes)
        places, counts = np.unique(genes, return_counts=True)
        nodes_of = Lists.of(counts, lists.owners()[np.argsort(genes, kind="stable")])
        order = np.arange(len(places), dtype=np.uint32)
        groups = grow_components(nodes_of, lists.starts, until, order, ranks[places], f, max_size)
        if not len(groups.log_p):
            return None, own
        best = int(groups.log_p.argmin())
        return (groups.log_p[best], places[groups.genes(best)], groups.rank[best], members), own

    def modules(self, walk: Walk, null: Floats) -> list[Module]:
        ranks, f = walk.ranks, self._graph.log_factorials
        modules: list[Module] = []
        opened = self._surprise.openings(walk.order[np.newaxis], len(ranks))
        reach, sizes = self._surprise.reach(walk.order), self._graph.genes_of.lengths[opened.nodes]
        rows, alive = list(range(len(opened.nodes))), np.ones(len(ranks), bool)
        while True:
            for found in self._candidates(opened, rows, ranks, alive):
                if (
                    found
                    and not (p := adjusted_p(null, np.array(found[:1]))[0]) > self._options.alpha
                ):
                    break
            else:
                return modules
            score, component, rank, extra = found
            if not isinstance(extra, dict):
                core, used = set(component), [extra]
            else:
                linked, inside = [], set(component)
                for row, (genes, until) in extra.items():
                    ks = np.flatnonzero((ranks[genes] <= until) & (ranks[genes] <= rank))
                    if len(ks) and genes[0] in inside:
                        tail = min(
                            log_tail(f, sizes[row], int(k) + 1, reach[ranks[genes[k]] - 1])
                            for k in ks
                        )
                        linked.append((tail, row, set(genes[: ks[-1] + 1])))
                linked.sort()
                core, used = set(linked[0][2]), [linked[0][1]]
                while more := [
                    x for x in linked if x[1] not in used and len(x[2] & core) >= 0.75 * len(x[2])
                ]:
                    core.update(*(x[2] for x in more))
                    used += [x[1] for x in more]
            genes = np.array(sorted(core))
            modules.append(
                Module(genes, genes[0], opened.nodes[used[0]], len(component), rank, score, p)
            )
            alive[genes] = False
            rows = [row for row in rows if row not in used]
