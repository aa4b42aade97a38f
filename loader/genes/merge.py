"""Merging the gene records of an organism's sources into genes.

A record with a symbol or cross-references defines a gene. A record with neither, such as a member
of a gene set, is a reference, which is resolved against the defined genes.

The result depends only on the set of sources, not on the order in which they were loaded. Each
step is cached under its own inputs, so a further gene set or alias table repeats only the last.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

import pandas as pd

from annograph.core.genes import Gene
from annograph.core.knowledge import GENE_COLUMNS, SEPARATOR
from annograph.core.tables import row_tuples
from annograph.loader.genes.definitions import combine, define_genes
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.partial_index import index_for
from annograph.loader.genes.shared_ids import assign_shared_ids
from annograph.loader.genes.steps import StepCache, digest
from annograph.loader.genes.variants import strip_version_and_prefix

_UNKNOWN, _AMBIGUOUS = -1, -2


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


class _Rows:
    """Some of the rows of one source."""

    def __init__(self, number: int, table: pd.DataFrame) -> None:
        self.number, self._table = number, table[GENE_COLUMNS]
        self.checksum = digest([column.tolist() for _, column in self._table.items()])

    @cached_property
    def records(self) -> list[Gene]:
        def items(cell: str) -> tuple[str, ...]:
            return tuple(cell.split(SEPARATOR)) if cell else ()

        rows = sorted(row_tuples(self._table))
        return [Gene(row[0], row[1], row[2], items(row[3]), items(row[4])) for row in rows]


def merge_genes(sources: Sequence[SourceGenes], steps: StepCache | None = None) -> MergedGenes:
    """Merge the records into genes. Earlier sources take precedence for symbols and names."""
    steps = steps or StepCache(None)
    defining, with_aliases, plain = _split(sources)
    key = digest([(rows.checksum, sources[rows.number].products) for rows in defining])
    genes, positions = steps.get(
        key,
        lambda: define_genes((r.records, sources[r.number].products) for r in defining),
        lambda stored: (list(map(Gene._make, stored[0])), stored[1]),
    )
    merged = MergedGenes(list(genes), [{} for _ in sources])
    for rows, own in zip(defining, positions, strict=True):
        merged.gene_of_record[rows.number].update(own)

    # Alias tables go first, so that a network may use the names that they bring.
    key = _resolve(with_aliases, merged, steps, key)
    annotated = sorted(_annotated(sources, plain, merged, steps, key))
    key = digest([key, annotated])
    for number, xrefs in steps.get(key, lambda: _unshared(merged.genes, annotated)):
        merged.genes[number] = merged.genes[number]._replace(xrefs=xrefs)
    _resolve(plain, merged, steps, key)
    genes = [gene if gene.symbol else gene._replace(symbol=gene.id) for gene in merged.genes]
    return MergedGenes(genes, merged.gene_of_record)


def _split(sources: Sequence[SourceGenes]) -> tuple[list[_Rows], list[_Rows], list[_Rows]]:
    """Return the rows that define genes, the references with aliases, and the other references."""
    parts: tuple[list[_Rows], list[_Rows], list[_Rows]] = [], [], []
    for number, (table, _, _) in enumerate(sources):
        defines, aliases = (table["symbol"] != "") | (table["xrefs"] != ""), table["aliases"] != ""
        for part, chosen in zip(
            parts, (defines, ~defines & aliases, ~defines & ~aliases), strict=True
        ):
            if chosen.any():
                part.append(_Rows(number, table[chosen]))
    return parts


def _annotated(
    sources: Sequence[SourceGenes],
    references: list[_Rows],
    merged: MergedGenes,
    steps: StepCache,
    key: str,
) -> set[int]:
    """Return the genes that annotation sources define or unambiguously refer to."""
    by_source = zip(sources, merged.gene_of_record, strict=True)
    genes = {gene for source, own in by_source if source.annotated for gene in own.values()}
    annotations = [rows for rows in references if sources[rows.number].annotated]
    return genes.union(*_matches(annotations, merged.genes, steps, key))


def _unshared(genes: list[Gene], annotated: Iterable[int]) -> list[tuple[int, tuple[str, ...]]]:
    """Return the positions and the remaining ids of the genes that lose a shared id."""
    assigned = assign_shared_ids(genes, set(annotated))
    return [(n, gene.xrefs) for n, gene in enumerate(assigned) if gene is not genes[n]]


def _matches(
    references: list[_Rows], genes: list[Gene], steps: StepCache, key: str
) -> list[list[int]]:
    """Return each reference's gene, `_UNKNOWN` or `_AMBIGUOUS`. `key` identifies the genes."""
    whole_index = cache(partial(NameIndex, genes))
    return [
        steps.get(digest([key, rows.checksum]), partial(_match, rows, genes, whole_index))
        for rows in references
    ]


def _match(rows: _Rows, genes: list[Gene], whole_index: Callable[[], NameIndex]) -> list[int]:
    names = [record.id for record in rows.records]
    return [
        (_AMBIGUOUS if match.candidates else _UNKNOWN) if match.failure else match.gene
        for match in map(index_for(names, genes, whole_index).match, names)
    ]


def _resolve(references: list[_Rows], merged: MergedGenes, steps: StepCache, key: str) -> str:
    """Resolve each reference to the gene that it names, or create a placeholder gene for it.

    `key` identifies the genes. Return the key that identifies them afterwards.
    """
    genes = merged.genes
    new: dict[str, int] = {}
    for rows, matches in zip(references, _matches(references, genes, steps, key), strict=True):
        for reference, gene in zip(rows.records, matches, strict=True):
            if gene == _AMBIGUOUS:
                continue
            if gene == _UNKNOWN:
                plain = strip_version_and_prefix(reference.id)
                if (gene := new.setdefault(plain, len(genes))) == len(genes):
                    genes.append(Gene(plain, "", xrefs=(plain,)))
            if reference.aliases or reference.name:
                genes[gene] = combine([genes[gene], reference])
            merged.gene_of_record[rows.number][reference.id] = gene
    return digest([key, "resolved", [rows.checksum for rows in references]])
