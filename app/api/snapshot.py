"""One organism's evidence as it was exported, and the contrasts lined up with it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

from annograph.analysis.across.orthologs import Projection
from annograph.analysis.activity_scores import SetScorer
from annograph.analysis.registry import AnalysisOptions, Method
from annograph.api.evidence_organism import check_orthologs, split_by_organism
from annograph.api.outdated import OutdatedError, check_unchanged
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence
from annograph.core.monitor import command, parameter, warn
from annograph.core.options import ExportOptions
from annograph.core.organisms import organism_name
from annograph.core.text import listing
from annograph.queries.evidence_cache import EvidenceCache, Orthologs
from annograph.queries.experiment_reader import reader_of
from annograph.queries.experiments import StoredContrast
from annograph.queries.rankings import AlignedRanking, ProjectedReader, RankingReader
from annograph.queries.selection import evidence_sources, split_codes, split_evidence
from annograph.queries.sources import Source, read_sources
from annograph.store.client.checksums import LinkGroup, read_link_checksums
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


class Snapshot:
    """Exported evidence, which later transactions can check against the graph."""

    def __init__(
        self,
        store: Store,
        taxon: str,
        options: ExportOptions,
        default: tuple[str, ...],
        analysed: Sequence[StoredContrast] = (),
        *,
        all_genes: bool = False,
    ) -> None:
        """Export the evidence, and refuse it if it was built from a contrast to be `analysed`.

        Those of the contrasts that are of another organism are read through orthologs.
        `all_genes` is that of `RankingReader`.
        """
        self._store, self.taxon, self._all_genes = store, taxon, all_genes
        self._reader = reader_of(analysed)
        self._other_taxa = sorted({contrast.taxon for contrast in analysed} - {taxon})
        self.options = replace(options, exclude_codes=split_codes(options.exclude_codes))
        """The options as they were used: with the default evidence filled in, and sorted."""
        store.read(lambda tx: self._export(tx, options.evidence, default))
        if not options.evidence and set(self.options.evidence) != set(default):
            warn(f"There is no {' or '.join(default)} evidence, so all evidence is used.")
        self._refuse_circular(analysed)
        self.evidence = self.export.evidence
        """It is shared with other calls and threads, as `orthologs` are, and must not change."""
        self.orthologs = {other: own.pairs for other, own in self._orthologs.items()}
        """For each other organism, the pairs of its genes and their orthologs in this one."""

    @property
    def projections(self) -> dict[str, Projection]:
        """For each other organism, what projects its values onto the genes of this one."""
        return {other: own.projection for other, own in self._orthologs.items()}

    @cached_property
    def _readers(self) -> dict[str, RankingReader | ProjectedReader]:
        genes = self.evidence.genes
        return {
            self.taxon: RankingReader(genes, self._reader, all_genes=self._all_genes),
            **{t: ProjectedReader(genes, own, self._reader) for t, own in self.orthologs.items()},
        }

    def read(self, contrasts: Sequence[StoredContrast]) -> list[AlignedRanking]:
        """Read contrasts in the order of the evidence's genes."""

        def read(tx: Transaction) -> list[AlignedRanking]:
            self.check(tx, contrasts)
            groups = groupby(contrasts, lambda contrast: contrast.taxon)
            return [one for taxon, own in groups for one in self._readers[taxon].read(tx, [*own])]

        return self._store.read(read)

    def evidence_for(self, taxon: str, sets: Evidence | None = None) -> Evidence:
        """Return the evidence, or some of its `sets`, as one organism's contrasts are scored."""
        sets = sets or self.evidence
        if taxon not in self.orthologs:
            return sets
        weights = self.projections[taxon].without_copies(sets.signed, sets.genes["id"])
        return replace(sets, matrix=abs(weights.sign()), weights=weights)

    def scorers(self, sets: Evidence | None = None) -> dict[str, SetScorer]:
        """Return what scores each organism's contrasts on the evidence, or on some of its sets."""
        taxa = self.taxon, *self._other_taxa
        return {taxon: SetScorer(self.evidence_for(taxon, sets).signed) for taxon in taxa}

    def check(self, tx: Transaction, contrasts: Sequence[StoredContrast]) -> None:
        """Raise `OutdatedError` unless the sources and these contrasts are as they were."""
        check_unchanged(tx, contrasts)
        if tx.revision != self._revision and self._state(tx, read_sources(tx)) != self._sources:
            raise OutdatedError

    def _state(
        self, tx: Transaction, sources: Mapping[str, Source]
    ) -> tuple[dict[str, str], dict[LinkGroup, int]]:
        """Read when the organism's sources were loaded, and the checksums of their links."""
        own = (None, self.taxon, *self._other_taxa)
        return (
            {s.name: s.properties["loadedAt"] for s in sources.values() if s.taxon in own},
            {group: n for group, n in read_link_checksums(tx).items() if group.taxon in own},
        )

    def _refuse_circular(self, contrasts: Sequence[StoredContrast]) -> None:
        experiments = {contrast.experiment for contrast in contrasts}
        for source in self.export.sources:
            if own := experiments.intersection(source.properties.get("builtFrom", ())):
                raise InputError(
                    f"{source.name} was built from {min(own)}, so using it on that experiment "
                    f"would be circular. Choose other {parameter('evidence')}, or other contrasts."
                )

    def _export(self, tx: Transaction, given: tuple[str, ...], default: tuple[str, ...]) -> None:
        sources, cache = read_sources(tx), EvidenceCache(self._store, tx)
        self._revision, self._sources = tx.revision, self._state(tx, sources)
        self._orthologs = {other: cache.orthologs(other, self.taxon) for other in self._other_taxa}
        for other, own in self._orthologs.items():
            check_orthologs(own.pairs, other, self.taxon)
            if (pairs := self._reader.with_slots(own.pairs, "gene")) is not own.pairs:
                self._orthologs[other] = Orthologs(pairs)
        for names in [given] if given else [default, ("all",)]:
            self.options = replace(self.options, evidence=tuple(split_evidence(names, sources)))
            self.export = cache.export(self.taxon, sources, self.options)
            if self.export.evidence.matrix.nnz:
                if self._orthologs:
                    used = [s for s in sources.values() if s.kind == "orthologs"]
                    self.export = replace(self.export, sources=[*self.export.sources, *used])
                return
        usable = [source.name for source in evidence_sources(sources, self.taxon)]
        raise InputError(
            f"{organism_name(self.taxon)} has no evidence in {listing(given or default)}. "
            + (f"Its sources are {listing(usable)}. " if usable else "")
            + f"Load some with {command('load', 'FILE')} or {command('fetch', 'ORGANISM')}."
        )


def export_for(
    store: Store, method: Method[Any], options: AnalysisOptions, contrasts: Sequence[StoredContrast]
) -> list[Snapshot]:
    """Export a method's evidence for one organism's contrasts, from each organism that has it."""
    taxon, wanted, default = contrasts[0].taxon, options.export_options(), method.default_evidence
    groups = {taxon: wanted.evidence}
    if method.crosses_organisms:
        groups = store.read(lambda tx: split_by_organism(tx, taxon, wanted.evidence, default))
    exports = {other: replace(wanted, evidence=names) for other, names in groups.items()}
    return [
        Snapshot(store, other, export, default, contrasts, all_genes=method.weighted)
        for other, export in exports.items()
    ]
