"""Joining the records that define genes, by cross-reference, symbol and former symbol."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from annograph.core.genes import Gene

_LEAST_COVERAGE = 0.75
"""The share of a source's products that a list of genes must have, to count as complete."""

type _Pairs = list[tuple[int, int]]


class _Entry(NamedTuple):
    """One gene as one source defines it."""

    source: int
    gene: Gene
    records: list[str]
    is_product: bool


def define_genes(
    sources: Iterable[tuple[list[Gene], bool]],
) -> tuple[list[Gene], list[dict[str, int]]]:
    """Return the genes, and for each source the position of each record's gene.

    A source is its records, and whether they are gene products.
    """
    entries: list[_Entry] = []
    gene_of_record: list[dict[str, int]] = []
    for number, (records, products) in enumerate(sources):
        entries += _entries(number, records, products)
        gene_of_record.append({})
    groups = list(_groups(entries))
    for position, group in enumerate(groups):
        for entry in group:
            gene_of_record[entry.source].update(dict.fromkeys(entry.records, position))
    return list(_genes_of(groups)), gene_of_record


def _entries(source: int, records: list[Gene], products: bool) -> Iterator[_Entry]:
    genes: dict[str, list[Gene]] = defaultdict(list)
    for record in records:
        key = record.symbol if products and record.symbol else f"\t{record.id}"
        genes[key].append(record._replace(xrefs=(record.id, *record.xrefs)))
    for parts in genes.values():
        yield _Entry(source, combine(parts), [part.id for part in parts], products)


def combine(parts: Sequence[Gene]) -> Gene:
    """Make one gene of several records. The earlier ones give the symbol and the name."""
    xrefs = {xref for part in parts for xref in part.xrefs}
    symbols = [part.symbol for part in parts if part.symbol]
    # A locus name is used as the symbol only if no source has a real one.
    real = [symbol for symbol in symbols if symbol not in xrefs]
    symbol = (real or symbols or [""])[0]
    aliases = {*symbols, *(alias for part in parts for alias in part.aliases)} - xrefs - {symbol}
    name = next((part.name for part in parts if part.name), "")
    others = aliases & {*symbols, *(other for part in parts for other in part.other_symbols)}
    return Gene(parts[0].id, symbol, name, *(tuple(sorted(s)) for s in (xrefs, aliases, others)))


def _genes_of(groups: list[list[_Entry]]) -> Iterator[Gene]:
    """Combine each group into a gene. A contested symbol goes to the earlier source's gene."""
    genes = [
        combine([entry.gene for entry in group]) if len(group) > 1 else group[0].gene
        for group in groups
    ]
    first: dict[str, int] = {}
    for gene, group in zip(genes, groups, strict=True):
        first.setdefault(gene.symbol, group[0].source)
    for gene, group in zip(genes, groups, strict=True):
        if gene.symbol and group[0].source > first[gene.symbol]:
            gene = gene._replace(symbol="", aliases=tuple(sorted({*gene.aliases, gene.symbol})))
        yield gene


def _groups(entries: list[_Entry]) -> Iterable[list[_Entry]]:
    """Group entries by cross-reference, symbol and former symbol, but never two of one source."""
    group_of = [[number] for number in range(len(entries))]

    def join(pairs: _Pairs) -> None:
        for first, second in pairs:
            joined = sorted(group_of[first] + group_of[second])
            if len({entries[number].source for number in joined}) == len(joined):
                for number in joined:
                    group_of[number] = joined

    by_xref = _one_to_one(entries, [entry.gene.xrefs for entry in entries])
    by_symbol = _one_to_one(entries, [(entry.gene.symbol,) for entry in entries])
    join([*by_xref, *by_symbol])
    join(_renamed(entries, group_of, _complete_lists(entries, {*by_symbol} - {*by_xref})))
    for number, group in enumerate(group_of):
        if group[0] == number:
            yield [entries[member] for member in group]


def _one_to_one(entries: list[_Entry], names: list[tuple[str, ...]]) -> _Pairs:
    """Return the pairs of entries that share a name, if they match one-to-one between sources."""
    holders: dict[str, dict[int, int]] = defaultdict(dict)
    for number, entry in enumerate(entries):
        for name in filter(None, names[number]):
            held = holders[name]
            held[entry.source] = -1 if entry.source in held else number
    pairs = {
        pair
        for held in holders.values()
        if len(held) > 1
        for pair in combinations([number for number in held.values() if number >= 0], 2)
    }
    partners = Counter((a, entries[b].source) for pair in pairs for a, b in (pair, pair[::-1]))
    return sorted(
        (a, b)
        for a, b in pairs
        if partners[a, entries[b].source] == partners[b, entries[a].source] == 1
    )


def _complete_lists(entries: list[_Entry], only_by_symbol: Iterable[tuple[int, int]]) -> _Pairs:
    """Pair each source of products with the sources that have most of its genes, by symbol alone.

    Where two sources share ids, records with different ids are different genes. And in a partial
    list, the one gene with an alias may be a pseudogene of the gene that is missing.
    """
    sizes = Counter(entry.source for entry in entries)
    shared = Counter(
        (entries[a].source, entries[b].source)
        for pair in only_by_symbol
        for a, b in (pair, pair[::-1])
        if entries[a].is_product and not entries[b].is_product
    )
    return [pair for pair, count in shared.items() if count >= _LEAST_COVERAGE * sizes[pair[0]]]


def _renamed(entries: list[_Entry], group_of: list[list[int]], lists: _Pairs) -> _Pairs:
    """Pair a product that has no gene with the one gene without product that had its symbol.

    Every product has a gene in a complete list, but not every gene has a product. So a gene's
    symbol among a product's aliases may be chance: it joins nothing, and only makes the match
    ambiguous.
    """

    def unmatched(source: int, other: int) -> Iterator[tuple[int, Gene]]:
        for entry, group in zip(entries, group_of, strict=True):
            if entry.source == source and all(entries[n].source != other for n in group):
                yield group[0], entry.gene

    former, possible = set(), set()
    for products, genes in lists:
        by_symbol, by_alias = defaultdict(list), defaultdict(list)
        for group, gene in unmatched(genes, products):
            by_symbol[gene.symbol].append(group)
            for alias in gene.aliases:
                by_alias[alias].append(group)
        for group, product in unmatched(products, genes):
            former |= {(group, other) for other in by_alias[product.symbol]}
            for name in (product.symbol, *product.aliases):
                possible |= {(group, other) for other in by_symbol[name]}
    partners = Counter(group for pair in former | possible for group in pair)
    return sorted((a, b) for a, b in former if partners[a] == partners[b] == 1)
