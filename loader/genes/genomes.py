"""Computing each organism's genes, and identifying the organism of a source that states none."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

from annograph.core.genes import Gene
from annograph.core.knowledge import KINDS
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.merge import SourceGenes, merge_genes
from annograph.loader.genes.organism import identify_organism
from annograph.loader.genes.partial_index import index_for
from annograph.loader.genes.regulators import match_regulators
from annograph.loader.genes.steps import StepCache
from annograph.queries.sources import Source, taxa_of


@dataclass(frozen=True)
class Genome:
    genes: list[Gene]
    gene_of_record: dict[str, dict[str, int]]
    """For each source by name, the position in `genes` of each of its record ids."""
    regulons: dict[str, Source]

    @cached_property
    def regulators(self) -> dict[str, dict[str, int]]:
        """For each source of regulons, the position of each regulator that is a gene."""
        names = {name: s.table("nodes")["id"].tolist() for name, s in self.regulons.items()}
        return match_regulators(names, self.genes)


def is_unidentified(taxon: str) -> bool:
    """Return whether this taxon is a placeholder for an organism that no source has named."""
    return bool(re.fullmatch(r"unknown(-\d+)?", taxon))


class Genomes:
    """Merges an organism's sources into genes, and caches the result for each set of sources."""

    def __init__(self, cache_folder: Path | None) -> None:
        self._steps = StepCache(cache_folder)
        self._known: dict[tuple[object, ...], Genome] = {}

    def of(self, taxon: str, sources: Iterable[Source]) -> Genome:
        members = sorted(
            (source for source in sources if source.taxon == taxon),
            key=lambda s: (list(KINDS).index(s.kind), -s.properties["genes"], s.sha256),
        )
        key = tuple((s.name, s.table) for s in members)
        if key not in self._known:
            genes, gene_of_record = merge_genes(
                [
                    SourceGenes(s.table("genes"), s.properties["products"], s.kind == "annotations")
                    for s in members
                ],
                self._steps,
            )
            self._known[key] = Genome(
                genes,
                dict(zip((s.name for s in members), gene_of_record, strict=True)),
                {s.name: s for s in members if s.collection == "regulators"},
            )
        return self._known[key]

    def identify(
        self, source: Source, others: list[Source], used: Callable[[], Iterable[str]]
    ) -> Source:
        """Return the source with the taxon that its genes match, or else a placeholder taxon.

        `used` gives the taxa that experiments have, which a new placeholder must differ from.
        """
        taxa = taxa_of(others)
        # A placeholder taxon that is about to join a named organism is not a second candidate.
        named = [taxon for taxon in taxa if not is_unidentified(taxon)]
        joining = {former for t in named for former in self.matching_unidentified(t, others)}
        records = source.table("genes")
        columns = [records["id"].tolist(), records["symbol"].tolist()]
        names = {*columns[0], *columns[1]}
        indexes = {t: index_for(names, self.of(t, others).genes) for t in taxa if t not in joining}
        if taxon := identify_organism(columns, indexes, source.properties["file"]):
            return replace(source, taxon=taxon)
        taken = {*used(), *taxa}
        unused = ("unknown" if number == 1 else f"unknown-{number}" for number in count(1))
        return replace(source, taxon=next(name for name in unused if name not in taken))

    def matching_unidentified(self, taxon: str, sources: list[Source]) -> list[str]:
        """Return the placeholder taxa whose genes match those of this taxon."""
        candidates = [t for t in taxa_of(sources) if is_unidentified(t) and t != taxon]
        if not candidates:
            return []
        index = {taxon: NameIndex(self.of(taxon, sources).genes)}
        return [
            candidate
            for candidate in candidates
            if (genes := self.of(candidate, sources).genes)
            and identify_organism([[g.id for g in genes], [g.symbol for g in genes]], index, taxon)
        ]
