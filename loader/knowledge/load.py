"""Loading, replacing and removing sources. Each call is one write, whole or not at all."""

from collections.abc import Sequence
from dataclasses import replace

from annograph.core.errors import InputError, unknown_name
from annograph.core.knowledge import KINDS
from annograph.core.monitor import Advance, ignore, inform, parameter, progress, warn
from annograph.core.organisms import organism_name
from annograph.core.results import Outcome
from annograph.core.text import count, listing
from annograph.loader.experiments.remapping import remap_experiments
from annograph.loader.genes.genomes import Genome, Genomes, is_unidentified
from annograph.loader.genes.organism import check_spelling
from annograph.loader.knowledge.incoming import Incoming
from annograph.loader.knowledge.origin import conflict_error, new_source, replaced_source
from annograph.loader.knowledge.sync import SourceChange
from annograph.loader.knowledge.weights import weight_notes
from annograph.queries.changes import record_evidence
from annograph.queries.genes import measured_taxa, rename_taxon
from annograph.queries.knowledge_writes import delete_unused
from annograph.queries.sources import Source, read_sources, taxa_of
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction

MAX_ID = 1000
"""The most characters in an identifier. Neo4j cannot index much longer ones."""
MAX_LINKS = 20_000_000
MAX_RECORDS = 2_000_000
"""The most genes, terms, substrates and gene sets in one load."""


def load_sources(store: Store, incoming: Sequence[Incoming], *, may_replace: bool) -> list[Outcome]:
    """Load all the sources in one write, so that an error leaves the graph unchanged."""
    stored = store.read(read_sources).values()
    already_loaded = [item.origin.find_identical(stored) for item in incoming]
    if all(already_loaded):
        return [Outcome(identical.name, "unchanged") for identical in already_loaded if identical]
    for item in incoming:
        if item.origin.options.taxon and item.knowledge.taxon:
            check_spelling(item.knowledge.taxon, taxa_of(stored))
    _check_size(incoming)
    total = sum(len(i.knowledge.links) for i in incoming if i.knowledge.kind != "orthologs")

    def load(tx: Transaction) -> list[Outcome]:
        with progress("Writing the graph", total or None) as advance:
            return _load(tx, incoming, may_replace, advance)

    return store.write(load)


def remove_source(store: Store, name: str) -> None:
    def remove(tx: Transaction) -> None:
        before = read_sources(tx)
        if name not in before:
            raise unknown_name("source", name, before)
        after = {other: source for other, source in before.items() if other != name}
        with progress(f"Removing {name}"):
            _apply(tx, SourceChange(tx, before, after, Genomes(tx.cache_folder)), ignore)

    store.write(remove)


def _check_size(incoming: Sequence[Incoming]) -> None:
    for origin, knowledge, _ in incoming:
        for table in (knowledge.genes, knowledge.nodes):
            if len(table) and table["id"].str.len().max() > MAX_ID:
                raise InputError(
                    f"{origin.file} has an identifier of over {MAX_ID:,} characters. "
                    "Check that it is the right file."
                )
    # Orthologs become relationships only between the organisms that are loaded.
    written = [item.knowledge for item in incoming if item.knowledge.kind != "orthologs"]
    for what, size, limit in (
        ("links", sum(len(k.links) for k in written), MAX_LINKS),
        ("genes, terms and sets", sum(len(k.genes) + len(k.nodes) for k in written), MAX_RECORDS),
    ):
        if size > limit:
            files = ", ".join(item.origin.file for item in incoming)
            remedy = "Load one file at a time" if len(incoming) > 1 else "Keep only those you need"
            raise InputError(
                f"{files} would load {size:,} {what} at once, and the limit is {limit:,}. {remedy}."
            )


def _load(
    tx: Transaction, incoming: Sequence[Incoming], may_replace: bool, advance: Advance
) -> list[Outcome]:
    before = read_sources(tx)
    after, genomes = dict(before), Genomes(tx.cache_folder)
    reports = {}
    # Files that state their organism go first, so that the others can be matched against them.
    lacks_taxon = [KINDS[i.knowledge.kind].one_organism and not i.knowledge.taxon for i in incoming]
    for number, item in sorted(enumerate(incoming), key=lambda entry: lacks_taxon[entry[0]]):
        if identical := item.origin.find_identical(after.values()):
            reports[number] = Outcome(identical.name, "unchanged")
            continue
        source = new_source(item.origin, item.knowledge, after, **item.properties)
        if source.taxon is None and KINDS[source.kind].one_organism:
            source = genomes.identify(source, list(after.values()), lambda: measured_taxa(tx))
        if old := replaced_source(source, item.origin, after):
            if not (may_replace or item.origin.outdated) or old is not before.get(old.name):
                raise conflict_error(source, old)
            del after[old.name]
        after[source.name] = source
        outcome = f"replaced {old.name}" if old else "loaded"
        reports[number] = Outcome(source.name, outcome, list(item.knowledge.notes))
    moved = _identify_organisms(tx, before, after, genomes)
    change = SourceChange(tx, before, after, genomes, moved)
    _apply(tx, change, advance)
    for report in reports.values():
        if report.status != "unchanged":
            source = after[report.name]
            if source.kind == "orthologs":
                report.notes += change.orthologs.pop(source.name)
            else:
                report.notes += _load_notes(source, genomes, after)
            report.notes += (
                change.ontology.annotation_notes(source) if source.kind == "annotations" else []
            )
    for name, notes in change.orthologs.items():
        inform(f"{name}: {notes[0]}")
    return [reports[number] for number in sorted(reports)]


def _identify_organisms(
    tx: Transaction, before: dict[str, Source], after: dict[str, Source], genomes: Genomes
) -> set[str]:
    """Move sources from a placeholder taxon to the organism that the new sources show it to be.

    Return the names of the sources that moved.
    """
    moved = set()
    new = [source for name, source in after.items() if source is not before.get(name)]
    for taxon in sorted(taxa_of(new), key=is_unidentified):
        # Replaced sources are included, since they identify the organism of its experiments.
        replaced = [
            source
            for name, source in before.items()
            if source.taxon not in taxa_of(after.values()) and after.get(name) is not source
        ]
        for former in genomes.matching_unidentified(taxon, [*after.values(), *replaced]):
            rename_taxon(tx, former, taxon)
            for sources in (before, after):
                for name, source in sources.items():
                    if source.taxon == former:
                        sources[name] = replace(source, taxon=taxon)
                        moved.add(name)
    return moved


def _apply(tx: Transaction, change: SourceChange, advance: Advance) -> None:
    change.apply(advance)
    for taxon in change.taxa:
        if outdated := remap_experiments(tx, taxon, renamed=change.renamed.get(taxon, [])):
            warn(f"Rows of {listing(outdated)} now map to other genes. Analyse them again.")
    record_evidence(tx, change.checksums.result(), change.removed)
    if any(change.retired.values()):
        delete_unused(tx, change.retired)


def _load_notes(source: Source, genomes: Genomes, sources: dict[str, Source]) -> list[str]:
    counts = {"genes": "genes", "nodes": KINDS[source.kind].nodes, "links": "links"}
    held = [
        count(source.properties[k], n[:-1]) for k, n in counts.items() if n and source.properties[k]
    ]
    about = [organism_name(source.taxon)] if source.taxon else []
    about += [f"release {release}"] if (release := source.properties["release"]) else []
    notes = [", ".join(held) + (f" ({', '.join(about)})." if about else ".")]
    if source.taxon:
        genome = genomes.of(source.taxon, sources.values())
        resolved = genome.gene_of_record[source.name]
        unknown = sorted(name for name, n in resolved.items() if genome.genes[n].is_placeholder)
        if 0 < len(unknown) < len(resolved):
            notes.append(
                f"No source defines {count(len(unknown), 'name')} ({listing(unknown, 3)}). Each is "
                "kept as a gene of its own."
            )
        if ambiguous := source.properties["genes"] - len(resolved):
            notes.append(f"Left out {count(ambiguous, 'name')} that several genes have.")
        if source.kind == "names":
            notes += _new_gene_notes(source, genome)
        if source.kind == "sets":
            notes += weight_notes(source.table("links"))
        if source.collection == "regulators":
            notes += _regulator_notes(source, genome)
        if is_unidentified(source.taxon):
            notes.append(
                f"Its genes match no named organism, so they are kept under {source.taxon!r} "
                f"until annotations or gene names identify them. {parameter('taxon')} names the "
                "organism."
            )
    return notes


def _new_gene_notes(source: Source, genome: Genome) -> list[str]:
    """A table of names defines its genes, so a mistyped one would be added unnoticed."""
    records = dict(genome.gene_of_record)
    own = records.pop(source.name)
    known = {gene for others in records.values() for gene in others.values()}
    new = sorted(genome.genes[gene].symbol for gene in {*own.values()} - known)
    if not (new and known):
        return []
    return [f"No other source has {len(new):,} of its genes ({listing(new, 3)})."]


def _regulator_notes(source: Source, genome: Genome) -> list[str]:
    notes = []
    if "weight" not in source.table("links"):
        notes.append(
            "No target has a sign, so a positive activity score means that targets go up. To give "
            f"signs, add a column weight, or load activated targets as {parameter('up')} and "
            f"repressed ones as {parameter('down')}."
        )
    others = sorted({*source.table("nodes")["id"].tolist()} - genome.regulators[source.name].keys())
    if others:
        notes.append(
            f"No single gene matches {count(len(others), 'regulator')} ({listing(others, 3)}). "
            "Each keeps its regulon."
        )
    return notes
