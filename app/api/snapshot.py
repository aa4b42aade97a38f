"""One organism's evidence as it was exported, and contrasts lined up with it."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from annograph.core.errors import InputError, listing
from annograph.core.options import EvidenceOptions
from annograph.core.organisms import organism_name
from annograph.core.progress import log
from annograph.queries.evidence import export_evidence
from annograph.queries.experiments import StoredContrast, read_revisions
from annograph.queries.rankings import Measured, RankingReader
from annograph.queries.selection import evidence_sources, split_evidence
from annograph.queries.sources import read_sources
from annograph.store.client.checksums import LinkGroup, read_link_checksums
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

T = TypeVar("T")


class OutdatedError(Exception):
    """Someone changed the sources or a contrast meanwhile, so the work must start again."""


def until_current(work: Callable[[], T]) -> T:
    """Do `work`, from the start again for as long as others' writes overtake it."""
    while True:
        try:
            return work()
        except OutdatedError:
            log.info("The graph changed meanwhile; starting again from its new state.")


class Snapshot:
    def __init__(
        self,
        store: Store,
        taxon: str,
        options: EvidenceOptions,
        default: tuple[str, ...],
        analysed: Sequence[StoredContrast] = (),
    ) -> None:
        """Export the evidence, and refuse it if it was built from a contrast to be `analysed`."""
        self._store, self._taxon = store, taxon
        self.options = options
        # Holding the writers' lock, the export cannot see half of a commit.
        store.write(lambda tx: self._export(tx, default), revise=False)
        self._refuse_circular(analysed)
        self.evidence = self.export.evidence
        self._reader = RankingReader(self.evidence.genes)

    def read(self, contrasts: Sequence[StoredContrast]) -> list[Measured]:
        def read(tx: Transaction) -> list[Measured]:
            self.check(tx, contrasts)
            return self._reader.read(tx, contrasts)

        return self._store.read(read)

    def check(self, tx: Transaction, contrasts: Sequence[StoredContrast]) -> None:
        """Raise `OutdatedError` unless the sources and these contrasts are as they were."""
        if read_revisions(tx, contrasts) != [contrast.revision for contrast in contrasts] or (
            tx.revision != self._revision and self._state(tx) != self._sources
        ):
            raise OutdatedError

    def _state(self, tx: Transaction) -> tuple[dict[str, str], dict[LinkGroup, int]]:
        """When the organism's sources were loaded, and the checksums of their relationships."""
        own = (None, self._taxon)
        return (
            {s.name: s.properties["loadedAt"] for s in read_sources(tx).values() if s.taxon in own},
            {group: n for group, n in read_link_checksums(tx).items() if group.taxon in own},
        )

    def _refuse_circular(self, contrasts: Sequence[StoredContrast]) -> None:
        experiments = {contrast.experiment for contrast in contrasts}
        for source in self.export.sources:
            if own := experiments.intersection(source.properties.get("builtFrom", ())):
                raise InputError(
                    f"{source.name} was built from {min(own)}, so using it on that experiment "
                    "would be circular. Choose other --evidence, or other contrasts."
                )

    def _export(self, tx: Transaction, default: tuple[str, ...]) -> None:
        sources, given = read_sources(tx), self.options.evidence
        self._revision, self._sources = tx.revision, self._state(tx)
        for names in [given] if given else [default, ("all",)]:
            spelled = tuple(split_evidence(names, sources))
            self.options = self.options.model_copy(update={"evidence": spelled})
            self.export = export_evidence(tx, self._taxon, sources, self.options)
            if self.export.evidence.matrix.nnz:
                if names not in (given, default):
                    log.warning(
                        "There is no %s evidence, so all evidence is used.", " or ".join(default)
                    )
                return
        usable = [source.name for source in evidence_sources(sources, self._taxon)]
        raise InputError(
            f"{organism_name(self._taxon)} has no evidence in {listing(given or default)}. "
            + (f"Its sources are {listing(usable)}. " if usable else "")
            + "Load some with annograph load FILE or annograph fetch ORGANISM."
        )
