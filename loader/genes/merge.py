"""Merging the gene records of an organism's sources into genes.

A record with a symbol or cross-references defines a gene. A record with neither, such as a member
of a gene set, is a reference, which is resolved against the defined genes.

The result depends only on the set of sources, not on the order in which they were loaded.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from annograph.core.genes import Gene
from annograph.core.knowledge import GENE_COLUMNS, SEPARATOR
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.shared_ids import assign_shared_ids
from annograph.loader.genes.variants import strip_version_and_prefix


class SourceGenes(NamedTuple):
    """A source's `Knowledge.genes`, with whether they are gene products and are annotated."""

    table: pd.DataFrame
    products: bool
    annotated: bool = False


class MergedGenes(NamedTuple):
    genes: list[Gene]
    """The genes, each with the id of its first record."""
    gene_of_record: list[dict[str, int]]
    """For each source, the position in `genes` of each record. Ambiguous references are absent."""


class _Entry(NamedTuple):
    """One gene as one source defines it."""

    source: int
    gene: Gene
    records: list[str]


def merge_genes(sources: Sequence[SourceGenes]) -> MergedGenes:
    """Merge the records into genes. Earlier sources take precedence for symbols and names."""
    records = [_read(source.table) for source in sources]
    entries = [
        entry
        for number, source in enumerate(sources)
        for entry in _entries(number, records[number], source.products)
    ]
    merged = MergedGenes([], [{} for _ in sources])
    groups = list(_groups(entries))
    for group, gene in zip(groups, _genes_of(groups), strict=True):
        for entry in group:
            merged.gene_of_record[entry.source].update(
                dict.fromkeys(entry.records, len(merged.genes))
            )
        merged.genes.append(gene)

    references = [
        (number, record)
        for number, table in enumerate(records)
        for record in table
        if not _defines_gene(record)
    ]
    # Alias tables go first, so that a network may use the names that they bring.
    _resolve([reference for reference in references if reference[1].aliases], merged)
    without_aliases = [reference for reference in references if not reference[1].aliases]
    merged.genes[:] = assign_shared_ids(merged.genes, _annotated(sources, without_aliases, merged))
    _resolve(without_aliases, merged)
    genes = [gene if gene.symbol else gene._replace(symbol=gene.id) for gene in merged.genes]
    return MergedGenes(genes, merged.gene_of_record)


def _annotated(
    sources: Sequence[SourceGenes], references: list[tuple[int, Gene]], merged: MergedGenes
) -> set[int]:
    """Return the genes that annotation sources define or unambiguously refer to."""
    by_source = zip(sources, merged.gene_of_record, strict=True)
    genes = {
        gene
        for source, gene_of_record in by_source
        if source.annotated
        for gene in gene_of_record.values()
    }
    if names := [reference.id for source, reference in references if sources[source].annotated]:
        index = NameIndex(merged.genes)
        genes.update(index.match(name).gene for name in names)
    return genes


def _read(table: pd.DataFrame) -> list[Gene]:
    def items(cell: str) -> tuple[str, ...]:
        return tuple(cell.split(SEPARATOR)) if cell else ()

    rows = sorted(zip(*(table[column].tolist() for column in GENE_COLUMNS), strict=True))
    return [Gene(row[0], row[1], row[2], items(row[3]), items(row[4])) for row in rows]


def _defines_gene(record: Gene) -> bool:
    return bool(record.symbol or record.xrefs)


def _entries(source: int, records: list[Gene], products: bool) -> Iterator[_Entry]:
    genes: dict[str, list[Gene]] = defaultdict(list)
    for record in filter(_defines_gene, records):
        key = record.symbol if products and record.symbol else f"\t{record.id}"
        genes[key].append(record._replace(xrefs=(record.id, *record.xrefs)))
    for parts in genes.values():
        yield _Entry(source, _combine(parts), [part.id for part in parts])


def _combine(parts: Sequence[Gene]) -> Gene:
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
        _combine([entry.gene for entry in group]) if len(group) > 1 else group[0].gene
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
    """Group entries by cross-reference and then by symbol, but never two from the same source."""
    group_of = [[number] for number in range(len(entries))]
    by_xref = _one_to_one(entries, [entry.gene.xrefs for entry in entries])
    by_symbol = _one_to_one(entries, [(entry.gene.symbol,) for entry in entries])
    for first, second in [*by_xref, *by_symbol]:
        joined = sorted(group_of[first] + group_of[second])
        if len({entries[number].source for number in joined}) == len(joined):
            for number in joined:
                group_of[number] = joined
    for number, group in enumerate(group_of):
        if group[0] == number:
            yield [entries[member] for member in group]


def _one_to_one(entries: list[_Entry], names: list[tuple[str, ...]]) -> list[tuple[int, int]]:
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


def _resolve(references: list[tuple[int, Gene]], merged: MergedGenes) -> None:
    """Resolve each reference to the gene that it names, or create a placeholder gene for it."""
    if not references:
        return
    genes, index = merged.genes, NameIndex(tuple(merged.genes))
    new: dict[str, int] = {}
    for source, reference in references:
        match = index.match(reference.id)
        if match.failure and match.candidates:
            continue
        plain = strip_version_and_prefix(reference.id)
        if match.failure and plain not in new:
            new[plain] = len(genes)
            genes.append(Gene(plain, "", xrefs=(plain,)))
        gene = new[plain] if match.failure else match.gene
        if reference.aliases or reference.name:
            genes[gene] = _combine([genes[gene], reference])
        merged.gene_of_record[source][reference.id] = gene
