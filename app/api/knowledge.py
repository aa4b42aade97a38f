"""Loading knowledge into the graph, from files, downloads, queries and stored contrasts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from os import PathLike
from pathlib import Path
from threading import Thread

import numpy as np
import pandas as pd

from annograph.api.compiling import compiles_kernels
from annograph.api.matrix import trim_cache
from annograph.core.arrays import Floats
from annograph.core.errors import AnnographError, InputError
from annograph.core.knowledge import GENE_COLUMNS, KINDS, Knowledge
from annograph.core.monitor import parameter, progress
from annograph.core.options import (
    CoexpressionOptions,
    CypherSource,
    FetchOptions,
    LoadOptions,
    Location,
    Selection,
    SignatureFiles,
)
from annograph.core.organisms import canonical_taxon
from annograph.core.results import Outcome
from annograph.core.settings import named_folder
from annograph.core.tables import batches
from annograph.loader.genes.index import NameIndex
from annograph.loader.knowledge.build import no_scores_error
from annograph.loader.knowledge.incoming import (
    Incoming,
    from_file,
    from_frame,
    from_knowledge,
    from_signature_files,
    keep_loaded_organisms,
)
from annograph.loader.knowledge.load import load_sources
from annograph.loader.knowledge.rereading import mark_outdated
from annograph.queries.experiments import StoredContrast
from annograph.queries.genes import read_genes
from annograph.queries.rankings import RankingReader
from annograph.queries.selection import common_taxon, select_contrasts
from annograph.queries.sources import read_sources, taxa_of
from annograph.store.client.foreign import LOAD_TIMEOUT, query_server
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

_NO_SIGNATURES = SignatureFiles()
_LARGE_FILES = 2**20


@compiles_kernels
def load(
    store: Store,
    files: Sequence[Location | pd.DataFrame],
    options: LoadOptions,
    query: CypherSource,
    auth: tuple[str, str] | None,
    signatures: SignatureFiles = _NO_SIGNATURES,
) -> list[Outcome]:
    name, paired = options.name, (signatures.up, signatures.down) != (None, None)
    _check_inputs(files, name, query, paired)
    if query.cypher and query.uri:
        files = [query_server(query.uri, auth, query.database, query.cypher)]
    elif query.cypher:
        files = [store.query(query.cypher, {}, timeout=LOAD_TIMEOUT)]
    with _connecting_meanwhile(store, files):
        incoming = [
            from_frame(file, name or "", options)
            if isinstance(file, pd.DataFrame)
            else from_file(file, options, name)
            for file in files
        ]
    if paired:
        incoming.append(from_signature_files(signatures, name or "", options))
    if options.min_score is not None and not any(item.knowledge.scored for item in incoming):
        raise no_scores_error([item.origin.file for item in incoming])
    store.create()
    return _load(store, incoming, options.replace)


@compiles_kernels
def fetch(
    store: Store,
    organism: str,
    options: FetchOptions,
    on_failure: Callable[[str, InputError], None] | None = None,
) -> list[Outcome]:
    from annograph.loader.fetch.download import download

    only = options.download_only
    folder = None if only is None else named_folder(only, parameter("download_only"))
    keeps_loaded = store.exists and not folder and not options.replace
    loaded = store.read(read_sources) if keeps_loaded else {}
    downloads = download(organism, options.sources, options.release, folder, on_failure, loaded)
    if folder:
        return [Outcome(item.name, f"downloaded to {item.path}") for item in downloads]
    store.create()
    # A further organism shares the release of GO that the others' results were made with.
    if not options.replace and _has_go(store) and not is_annotated(store, organism):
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
    return _load(store, incoming, options.replace)


def coexpression(store: Store, selection: Selection, options: CoexpressionOptions) -> Outcome:
    from annograph.analysis.across.coexpression import coexpression
    from annograph.api.across_values import signed_only

    contrasts = signed_only(store.read(lambda tx: select_contrasts(tx, selection)))
    taxon = common_taxon(contrasts)
    genes, values = store.read(lambda tx: _read_profiles(tx, taxon, contrasts))
    with progress("Correlating genes", 1) as advance:
        pairs = coexpression(values, options.neighbours, advance)
    if pairs.empty:
        raise InputError(
            f"no two genes correlate beyond chance in {len(contrasts)} contrasts. Select more."
        )
    start, end = (genes.take(pairs[side].tolist()).array for side in ("first", "second"))
    links = pd.DataFrame({"start": start, "end": end, "type": KINDS["network"].relationship})
    links = links.assign(score=pairs["score"].to_numpy(), label="co-expression")
    named = pd.DataFrame(dict.fromkeys(GENE_COLUMNS, "") | {"id": sorted({*start, *end})})
    network = Knowledge("network", named, links=links)
    experiments = sorted({contrast.experiment for contrast in contrasts})
    incoming = from_knowledge(
        network, options.name, LoadOptions(taxon=taxon), builtFrom=experiments
    )
    return load_sources(store, [incoming], may_replace=options.replace)[0]


def is_annotated(store: Store, organism: str) -> bool:
    sources, taxon = store.read(read_sources).values(), canonical_taxon(organism)
    return any((source.kind, source.taxon) == ("annotations", taxon) for source in sources)


def _check_inputs(
    files: Sequence[Location | pd.DataFrame], name: str | None, query: CypherSource, paired: bool
) -> None:
    if bool(files) + bool(query.cypher) + paired != 1 or (query.uri and not query.cypher):
        raise InputError(
            f"give either files to load, or a query with {parameter('cypher')}, or signatures "
            f"with {parameter('up')} and {parameter('down')}."
        )
    if name and len(files) > 1:
        raise InputError(f"{parameter('name')} names one source. Load the files one at a time.")
    if not name and paired:
        raise InputError(f"the signatures need a name as a source. Give {parameter('name')}.")
    if not name and (query.cypher or any(isinstance(file, pd.DataFrame) for file in files)):
        raise InputError(f"a query or a table needs a name as a source. Give {parameter('name')}.")


@contextmanager
def _connecting_meanwhile(store: Store, files: Sequence[object]) -> Iterator[None]:
    """Start and prepare an existing store while large files are read."""
    size = 0
    with suppress(OSError, ValueError):
        size = sum(Path(file).stat().st_size for file in files if isinstance(file, str | PathLike))
    if size < _LARGE_FILES or not store.exists:
        yield
        return

    def connect() -> None:
        # The load connects again, and then reports the failure.
        with suppress(AnnographError, OSError):
            store.connect()

    with progress("Connecting"):
        # Within this step, the thread shows no progress of its own beside that of the reading.
        thread = Thread(target=copy_context().run, args=[connect], daemon=True)
        thread.start()
    try:
        yield
    except InputError:
        thread.join()
        raise
    with progress("Waiting for Neo4j"):
        thread.join()


def _has_go(store: Store) -> bool:
    sources = store.read(read_sources).values()
    return any((s.kind, s.properties.get("ontology")) == ("ontology", "GO") for s in sources)


def _load(store: Store, incoming: Sequence[Incoming], may_replace: bool) -> list[Outcome]:
    incoming = keep_loaded_organisms(incoming, taxa_of(store.read(read_sources).values()))
    marked = store.read(lambda tx: mark_outdated(tx, incoming))
    outcomes = load_sources(store, marked, may_replace=may_replace)
    trim_cache(store)
    return outcomes


def _read_profiles(
    tx: Transaction, taxon: str, contrasts: Sequence[StoredContrast]
) -> tuple[pd.Series[str], Floats]:
    """Read an unambiguous name of each measured gene, and the genes' values by contrast."""
    stored = read_genes(tx, taxon)
    index = NameIndex(stored.current)
    names = {
        gene.id: name
        for number, gene in enumerate(stored.current)
        if gene.id in stored.slots
        for name in (gene.symbol, *gene.xrefs)
        if index.match(name).gene == number
    }
    genes = pd.DataFrame(
        [(g.id, g.symbol, stored.slots[g.id]) for g in stored.current if g.id in names],
        columns=["id", "symbol", "slot"],
    ).sort_values(["symbol", "id"])
    reader = RankingReader(genes)
    values = [own.ranking.values for batch in batches(contrasts) for own in reader.read(tx, batch)]
    return genes["id"].map(names), np.array(values)
