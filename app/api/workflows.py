"""The whole job in one call: on a user's table, and on the bundled yeast example."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib.resources import as_file, files
from pathlib import Path

from annograph.api import experiments, knowledge, reports
from annograph.api.outdated import retry_if_outdated
from annograph.api.set_collections import loaded_collections
from annograph.api.standard import Analysed, analyse_standard
from annograph.core.errors import InputError
from annograph.core.monitor import command, inform, parameter, warn
from annograph.core.options import (
    ADD_ONLY,
    AddOptions,
    CypherSource,
    FetchOptions,
    LoadOptions,
    ReportOptions,
    RunOptions,
    Selection,
)
from annograph.core.organisms import find_organism
from annograph.core.results import Findings
from annograph.loader.experiments.read import ExperimentInput
from annograph.loader.tables.input_file import InputFile
from annograph.queries.experiments import StoredContrast
from annograph.queries.selection import select_contrasts, split_evidence
from annograph.queries.sources import read_sources, taxa_of
from annograph.report.tables import REPORT_EXTENSIONS, check_output
from annograph.store.client.store import Store, find_store
from annograph.store.server.private import Server

EXAMPLE_KNOWLEDGE = (
    "go-basic_2022-05-16.yeast.obo.gz",
    "sgd_2022-05-17.slim.gaf.gz",
    "yeast-GEM_9.0.0.xml.gz",
)
EXAMPLE_EXPERIMENT = "yeast_stress"
DIAUXIC_SHIFT = f"{EXAMPLE_EXPERIMENT}/diauxic_shift_*"


def run(store: Store, file: ExperimentInput, options: RunOptions, adding: AddOptions) -> Path:
    """Add a table, analyse it and write the report. A read-only store does so in memory."""
    _refuse_add_only(adding)
    check_output(Path(options.out), REPORT_EXTENSIONS)
    notices: list[str] = []
    if organism := options.organism:
        if isinstance(file, str | Path):
            # A missing file is refused before anything is downloaded.
            InputFile(file)
        notices = _fetch_missing(store, organism)
        # In a graph of one organism, another's table is best refused by how little matches.
        if len(taxa_of(store.read(read_sources).values())) > 1:
            adding = replace(adding, taxon=adding.taxon or organism)
    split_evidence(options.evidence, store.read(read_sources))
    if store.read_only:
        contrasts = experiments.unstored(store, file, adding)
        return _analyse_and_report(store, lambda: contrasts, options, notices)
    (added,) = experiments.add(store, [file], adding)
    warn(str(added))
    return _analyse_and_report(store, partial(_select, store, added.name), options, notices)


def analyse_table(
    store: Store, file: ExperimentInput, evidence: Sequence[str], adding: AddOptions
) -> Findings:
    """Analyse a table as `run` does, but store nothing."""
    _refuse_add_only(adding)

    def attempt() -> Findings:
        contrasts = experiments.unstored(store, file, adding)
        analysed = analyse_standard(store, contrasts, evidence)
        return reports.whole_findings(store, contrasts, analysed, similar=True)[1]

    return retry_if_outdated(attempt)


def _refuse_add_only(adding: AddOptions) -> None:
    for name in ADD_ONLY:
        if getattr(adding, name):
            raise InputError(
                f"{parameter(name)} analyses nothing. Use it with {command('add', 'FILE')}."
            )


def _fetch_missing(store: Store, organism: str) -> list[str]:
    """Fetch an organism that has no annotations. Return a notice of each source that failed."""
    notices = []

    def go_on_without(source: str, error: InputError) -> None:
        retry = command("fetch", organism, sources=source)
        notices.append(f"This analysis lacks the source {source}, since {error} To add it: {retry}")
        warn(notices[-1])

    if store.exists and knowledge.is_annotated(store, organism):
        if _lacks_regulators(store, organism):
            inform(f"To score regulators too: {command('fetch', organism, sources='regulators')}")
        return []
    outcomes = knowledge.fetch(store, organism, FetchOptions(), go_on_without)
    if _lacks_regulators(store, organism):
        try:
            outcomes += knowledge.fetch(store, organism, FetchOptions(sources=("regulators",)))
        except InputError as error:
            go_on_without("regulators", error)
    for outcome in outcomes:
        inform(str(outcome))
    return notices


def _lacks_regulators(store: Store, organism: str) -> bool:
    """Tell whether regulators can be fetched for an organism, and none are loaded."""
    from annograph.loader.fetch.gene_sets import MAMMALS

    known = find_organism(organism)
    if known is None or known.name not in MAMMALS:
        return False
    return "regulators" not in store.read(lambda tx: loaded_collections(tx, [known.taxon]))


def load_example(store: Store) -> None:
    with as_file(files("annograph") / "example") as example:
        sources = [example / name for name in EXAMPLE_KNOWLEDGE]
        for outcome in knowledge.load(store, sources, LoadOptions(), CypherSource(), None):
            inform(str(outcome))
        options = AddOptions(
            name=EXAMPLE_EXPERIMENT,
            missing=("0",),
            contrast_meta=example / "yeast_stress_samples.tsv",
        )
        (added,) = experiments.add(store, [example / "yeast_stress_log2ratios.tsv.gz"], options)
        inform(str(added))


def run_demo(folder: Path) -> Path:
    """Analyse the diauxic shift in a store in `folder`, and return the path of the report."""
    try:
        with closing(find_store(folder)) as store:
            load_example(store)
            inform("Running GiGA, iGA, KSD and activity on the diauxic shift.")
            select = partial(_select, store, DIAUXIC_SHIFT)
            return _analyse_and_report(store, select, RunOptions(out=folder / "report.html"))
    finally:
        Server(folder).stop()


def _select(store: Store, selector: str) -> list[StoredContrast]:
    return store.read(lambda tx: select_contrasts(tx, Selection(selectors=(selector,))))


def _analyse_and_report(
    store: Store,
    select: Callable[[], Sequence[StoredContrast]],
    options: RunOptions,
    notices: Sequence[str] = (),
) -> Path:
    def prepare() -> tuple[Sequence[StoredContrast], Analysed]:
        analysed = analyse_standard(store, contrasts := select(), options.evidence)
        analysed.notices[:0] = notices
        return contrasts, analysed

    return reports.write(store, prepare, ReportOptions(out=options.out, similar=options.similar))
