"""Both GiGA searches, as plainly as they can be written.

`values` maps a gene to its value, the best being the highest. `sets` is a list of sets of genes.
"""

import math
from fractions import Fraction
from functools import cache
from statistics import mean


def ranks_of(values):
    return {
        gene: sum(other >= value for other in values.values()) for gene, value in values.items()
    }


def p_value(n, m, total):
    return Fraction(math.comb(m, n), math.comb(total, n))


def neighbourhoods(values, sets, max_size):
    """Follow the paper: expand each local minimum, and return its best (p, threshold, genes)."""
    rank = ranks_of(values)
    neighbours = {gene: set().union(*(s for s in sets if gene in s)) for gene in rank}

    def around(genes):
        return set().union(*(neighbours[gene] for gene in genes)) - genes

    def close(genes, m):
        while more := {gene for gene in around(genes) if rank[gene] <= m}:
            genes = genes | more
        return genes

    best = {}
    for start, m in rank.items():
        # Tied neighbours count as one minimum.
        genes = close({start}, m)
        if any(rank[gene] < m for gene in genes):
            continue
        steps = []
        while len(genes) <= max_size:
            steps.append((p_value(len(genes), m, len(rank)), m, frozenset(genes)))
            if not around(genes):
                break
            m = min(rank[gene] for gene in around(genes))
            genes = close(genes, m)
        if steps:
            best[start] = min(steps, key=lambda step: step[:2])
    return best


@cache
def log_tail(total, size, hits, adjusted_rank):
    ways = sum(
        math.comb(adjusted_rank, k) * math.comb(total - adjusted_rank, size - k)
        for k in range(hits, size + 1)
    )
    return math.log(ways / math.comb(total, size))


class DefaultSearch:
    def __init__(self, values, sets):
        self.rank, self.total = ranks_of(values), len(values)
        self.sets = {node: genes for node, genes in enumerate(sets) if len(genes) > 1}
        middle = max(self.total // 2, min(self.rank.values()))
        self.searched = {g for g in values if values[g] > 0 and self.rank[g] <= middle}
        degree = {gene: sum(gene in genes for genes in sets) for gene in values}
        self.adjusted_rank = {}
        for m in {self.rank[gene] for gene in self.searched}:
            links = sum(degree[gene] for gene in self.searched if self.rank[gene] <= m)
            self.adjusted_rank[m] = max(
                m, math.ceil(Fraction(links * self.total, sum(degree.values())))
            )
        fractions = [self.total // 2**j for j in range(1, 20)]
        self.cutoffs = [
            min(
                (m for m in self.adjusted_rank if m >= cutoff),
                default=max(self.adjusted_rank, default=0),
            )
            for cutoff in fractions
            if cutoff >= min(4, fractions[0])
        ]
        self.candidates = [
            node for node, genes in self.sets.items() if self.passes_prefilter(genes)
        ]

    def within(self, genes, m):
        return {gene for gene in genes if self.rank[gene] <= m}

    def log_p(self, genes, m, adjusted_rank):
        hits = len(self.within(genes, m))
        enriched = hits > 1 and hits * self.total > len(genes) * adjusted_rank
        return log_tail(self.total, len(genes), hits, adjusted_rank) if enriched else 0

    def passes_prefilter(self, genes):
        level = math.log(0.2 / len(self.sets)) + 1e-9
        ranks = {self.rank[gene] for gene in genes & self.searched}
        return any(self.log_p(genes, m, self.adjusted_rank[m]) <= level for m in ranks)

    def score(self, genes):
        tails = [self.log_p(genes, m, self.adjusted_rank[m]) for m in self.cutoffs]
        return round(min(sum(tails[:j]) / j ** (2 / 3) for j in range(1, len(tails) + 1)), 8)

    def best_score(self):
        return min((self.score(self.sets[node]) for node in self.candidates), default=0)

    def modules(self, max_size, level=lambda score: 1):
        """List each module's (score, genes, connected, threshold). `level` gives a one-sided p."""
        scores, taken, found = dict.fromkeys(self.candidates, -math.inf), set(), []
        while True:
            scores = {n: max(was, self.score(self.sets[n] - taken)) for n, was in scores.items()}
            scores = {node: score for node, score in scores.items() if score < 0}
            if not scores:
                return sorted(found, key=lambda module: module[0])
            *_, seed = min(
                (level(score), score / max(len(self.sets[node]), max_size), node)
                for node, score in scores.items()
            )
            genes, group = self.grow(self.sets[seed] - taken, taken, max_size)
            found.append((scores.pop(seed), genes, len(group), max(map(self.rank.get, group))))
            taken |= genes

    def grow(self, members, taken, max_size):
        ranks = sorted(self.rank[gene] for gene in members & self.searched)[1:]
        leading_edge = min(ranks, key=lambda m: round(self.log_p(members, m, m), 8))
        still_enriched = max(
            ranks, key=lambda m: len(self.within(members, m)) * self.total - 1.25 * len(members) * m
        )
        core = self.within(members, max(leading_edge, still_enriched))
        if len(core) >= max_size:
            shown = nearest({gene: self.rank[gene] for gene in core}, max_size)
            return shown if len(shown) > 1 else self.within(core, ranks[0]), core

        def affinity(gene):
            return sum(
                len(genes & core - {gene}) ** 2 / (len(genes) - 1)
                for genes in self.sets.values()
                if gene in genes and len(genes & core) > 1
            )

        typical = mean(map(affinity, core))
        distances = {
            gene: round(self.rank[gene] / self.total / (affinity(gene) / typical) ** 2, 8)
            for gene in self.within(self.searched - core - taken, 0.2 * self.total)
            if affinity(gene)
        }
        near = {gene: distance for gene, distance in distances.items() if distance <= 0.2}
        room = min(len(core), max_size - len(core))
        return core | nearest(near, room), core | nearest(near, len(core))


def nearest(distances, limit):
    """Take as many of the nearest genes as fit in `limit` without splitting ties."""
    return {g for g, own in distances.items() if sum(d <= own for d in distances.values()) <= limit}
