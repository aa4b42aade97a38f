"""Putting knowledge into the graph."""

from typing import TYPE_CHECKING

import pandas as pd

from annograph.api.base import Connected, Location, Several, several
from annograph.core.errors import InputError
from annograph.core.options import LoadOptions
from annograph.core.organisms import canonical_taxon
from annograph.core.results import Outcome
from annograph.core.settings import named_folder
from annograph.queries.sources import read_sources

if TYPE_CHECKING:
    from annograph.loader.knowledge.incoming import Incoming


class Loading(Connected):
    def load(
        self,
        *files: Location | pd.DataFrame,
        name: str | None = None,
        taxon: str | int | None = None,
        format: str | None = None,  # noqa: A002
        min_score: float | None = None,
        replace: bool = False,
        cypher: str | None = None,
        uri: str | None = None,
        auth: tuple[str, str] | None = None,
        database: str | None = None,
    ) -> list[Outcome]:
        """Load ontologies, annotations, gene names, substrates, gene sets or networks.

        All of the files are loaded, or none. A DataFrame, or the result of `cypher` on this server
        or on the one at `uri`, has the columns `gene` and `evidence`, and needs a `name`.
        `min_score` keeps the links with at least that score, in the sources that have scores.
        """
        from annograph.loader.knowledge.build import no_scores
        from annograph.loader.knowledge.incoming import from_file, from_frame

        options = LoadOptions(
            format=format, taxon=str(taxon) if taxon else None, min_score=min_score
        )
        files = tuple(one for file in files for one in (file if isinstance(file, list) else [file]))
        if bool(files) == bool(cypher) or (uri and not cypher):
            raise InputError("give either files to load, or a query with --cypher.")
        if name and len(files) > 1:
            raise InputError("--name names one source. Load the files one at a time.")
        if not name and (cypher or any(isinstance(file, pd.DataFrame) for file in files)):
            raise InputError("a query or a table needs a name as a source. Give --name.")
        if cypher:
            files = (self._ask_for_evidence(cypher, uri, auth, database),)
        incoming = [
            from_frame(file, name or "", options)
            if isinstance(file, pd.DataFrame)
            else from_file(file, options, name)
            for file in files
        ]
        if min_score is not None and not any(item.knowledge.scored for item in incoming):
            raise no_scores([item.origin.file for item in incoming])
        self._store.create()
        return self._load_sources(incoming, replace)

    def fetch(
        self,
        organism: str,
        *,
        sources: Several = None,
        release: str | None = None,
        download_only: Location | None = None,
        replace: bool = False,
    ) -> list[Outcome]:
        """Download and load public knowledge: go, names and substrates, or string and reactome.

        With `download_only`, the files go to that folder and nothing is loaded.
        """
        from annograph.loader.fetch.download import download
        from annograph.loader.knowledge.incoming import from_file

        wanted = [part.strip() for source in several(sources) for part in source.split(",")]
        folder = None if download_only is None else named_folder(download_only, "download_only")
        downloads = download(organism, wanted, release, folder)
        if folder:
            return [Outcome(item.name, f"downloaded to {item.path}") for item in downloads]
        self._store.create()
        if not replace and self._has_go_for_others(organism):
            downloads = [item for item in downloads if item.taxon]
        incoming = [
            from_file(
                item.path,
                LoadOptions(format=item.format, taxon=item.taxon),
                default_name=item.name,
                release=item.release,
            )
            for item in downloads
        ]
        return self._load_sources(incoming, replace)

    def _load_sources(self, incoming: "list[Incoming]", replace: bool) -> list[Outcome]:
        from annograph.loader.knowledge.load import load_sources
        from annograph.loader.knowledge.rereading import mark_outdated

        marked = self._store.read(lambda tx: mark_outdated(tx, incoming))
        return load_sources(self._store, marked, may_replace=replace)

    def _is_annotated(self, organism: str) -> bool:
        sources, taxon = self._store.read(read_sources).values(), canonical_taxon(organism)
        return any((source.kind, source.taxon) == ("annotations", taxon) for source in sources)

    def _has_go_for_others(self, organism: str) -> bool:
        """A further organism shares the release of GO that the others' results were made with."""
        sources = self._store.read(read_sources).values()
        has_go = any((s.kind, s.properties.get("ontology")) == ("ontology", "GO") for s in sources)
        return has_go and not self._is_annotated(organism)

    def _ask_for_evidence(
        self, cypher: str, uri: str | None, auth: tuple[str, str] | None, database: str | None
    ) -> pd.DataFrame:
        from annograph.store.client.foreign import LOAD_TIMEOUT, query_server

        if uri:
            return query_server(uri, auth, database, cypher)
        return self._store.query(cypher, {}, timeout=LOAD_TIMEOUT)
