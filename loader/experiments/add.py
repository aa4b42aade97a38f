"""Adding, replacing and removing experiments. Each call is one transaction."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain

from annograph.core.arrays import Floats
from annograph.core.errors import InputError, unknown_name
from annograph.core.experiment import Contrast, Experiment
from annograph.core.monitor import Advance, parameter, progress
from annograph.core.options import Collapse
from annograph.core.organisms import canonical_taxon, organism_name
from annograph.core.ranking import Ranking
from annograph.core.results import Outcome
from annograph.core.tables import batches
from annograph.core.text import listing
from annograph.loader.experiments.organism_genes import OrganismGenes
from annograph.loader.experiments.summary import mapping_notes, no_match_error
from annograph.loader.experiments.used_names import used_names
from annograph.loader.experiments.vectors import (
    MatchedRows,
    SlotMap,
    is_edited,
    same_samples,
    same_values,
)
from annograph.loader.genes.organism import check_spelling, identify_organism
from annograph.queries.codec import pack_array
from annograph.queries.cypher import Properties, delete_retired
from annograph.queries.experiment_writes import (
    ContrastUpdate,
    meta_properties,
    pack_design,
    remove_contrasts,
    retire_experiment,
    write_contrasts,
    write_experiment,
)
from annograph.queries.experiments import (
    Selected,
    StoredContrast,
    read_contrasts,
    read_experiment_names,
    read_experiments,
    read_vectors,
)
from annograph.queries.originals import COLUMNS, read_expression
from annograph.queries.sources import read_sources, taxa_of
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


@dataclass(frozen=True)
class Addition:
    """An experiment to add, with the options for storing it."""

    experiment: Experiment
    name: str
    file: str
    taxon: str | None
    collapse: Collapse
    meta: Mapping[str, str]

    @cached_property
    def _identifiers(self) -> bytes:
        return self.experiment.identifiers.to_csv(index=False).encode()

    @cached_property
    def names_checksum(self) -> str:
        """A hash of the identifiers and the background."""
        background = json.dumps(self.experiment.background).encode()
        return hashlib.sha256(background + self._identifiers).hexdigest()[:16]

    @cached_property
    def checksum(self) -> str:
        """A hash of all that would be stored, by which adding the same table again is detected."""
        experiment = self.experiment
        about = [experiment.background, experiment.genome, self.collapse, sorted(self.meta.items())]
        digest = hashlib.sha256(json.dumps(about).encode() + self._identifiers)
        for contrast in experiment.contrasts:
            digest.update(json.dumps([contrast.name, contrast.statistic, contrast.meta]).encode())
            for name in COLUMNS:
                digest.update(pack_array(getattr(contrast.ranking, name)) or b"-")
            digest.update((pack_design(contrast.ranking.design) or "-").encode())
        return digest.hexdigest()


def add_experiments(
    store: Store, additions: Iterable[Addition], *, may_replace: bool
) -> list[Outcome]:
    """Store experiments, all or none. They are taken one by one, so that few are in memory."""
    outcomes, remaining = list[Outcome](), iter(additions)

    def is_stored(tx: Transaction, addition: Addition) -> bool:
        old = read_experiments(tx, [addition.name]).get(addition.name)
        taxa = taxa_of(read_sources(tx).values()) if old else []
        return _is_stored(addition, old, taxa, may_replace)

    def write(first: Addition, tx: Transaction) -> None:
        organisms: dict[str, OrganismGenes] = {}
        for new in chain([first], remaining):
            if is_stored(tx, new):
                outcomes.append(Outcome(new.name, "unchanged"))
            else:
                with progress(f"Storing {new.name}", len(new.experiment.contrasts)) as advance:
                    outcomes.append(_add(tx, new, choose_organism(tx, new, organisms), advance))

    # What is stored already needs neither the write lock nor a new revision.
    for addition in remaining:
        if store.read(partial(is_stored, addition=addition)):
            outcomes.append(Outcome(addition.name, "unchanged"))
        else:
            store.write(partial(write, addition), knowledge=False)
    return outcomes


def _is_stored(
    addition: Addition,
    old: Properties | None,
    taxa: Collection[str],
    may_replace: bool,
) -> bool:
    """Return whether `old` is this experiment. Raise InputError if it would have to be replaced."""
    taxon = addition.taxon and canonical_taxon(addition.taxon)
    if old and old["sha256"] == addition.checksum and taxon in (None, old["taxon"]):
        # With `replace`, add it again if its organism has no sources left, so that it can map to
        # another taxon.
        return not may_replace or (old["taxon"] in taxa and not old.get("edited"))
    if old and not may_replace:
        raise InputError(
            f"an experiment named {addition.name} is stored already, with other content. Give "
            f"{parameter(replace=True)} to put this in its place, or its own "
            f"{parameter('name')} to keep both."
        )
    return False


def remove_experiment(store: Store, name: str) -> None:
    def remove(tx: Transaction) -> None:
        if not read_experiments(tx, [name]):
            raise unknown_name("experiment", name, read_experiment_names(tx))
        retire_experiment(tx, name)
        delete_retired(tx)

    with progress(f"Removing {name}"):
        store.write(remove, knowledge=False)


def _add(tx: Transaction, addition: Addition, organism: OrganismGenes, advance: Advance) -> Outcome:
    experiment, name = addition.experiment, addition.name
    names = experiment.identifiers, list(experiment.background)
    # The experiments of a screen mostly have the same identifiers.
    state = organism.taxon, addition.names_checksum, experiment.genome
    match = partial(MatchedRows, organism, *names, experiment.genome)
    matched = tx.cached("matched rows", (state, organism.stamps.knowledge), match)
    # This comes first, as it changes the stamp, and a failed write takes its slots back.
    organism.give_slots(matched.ids)
    slot_map = tx.cached(
        "slot map", (state, organism.stamps.slots), partial(SlotMap, organism, matched)
    )
    previous = read_experiments(tx, [name])
    summary = mapping_notes(
        addition.file,
        experiment,
        organism,
        slot_map.rows,
        matched.background,
        slot_map.table,
        addition.collapse,
    )
    properties: Properties = {
        "name": name,
        "file": addition.file,
        "sha256": addition.checksum,
        "namesChecksum": addition.names_checksum,
        "taxon": organism.taxon,
        "rows": len(slot_map.table),
        "collapse": addition.collapse,
        "genome": experiment.genome,
        "notes": list(experiment.notes),
        "edited": None,
    }
    expression = read_expression(tx, name) if previous else None
    properties |= slot_map.properties | meta_properties(addition.meta)
    write_experiment(tx, properties, experiment, slot_map.tables)
    used_names(tx, addition.names_checksum, lambda: names)

    former = {c.name: c for c in read_contrasts(tx, [Selected([name])])} if previous else {}
    for batch in batches(list(enumerate(experiment.contrasts))):
        updates = []
        for position, contrast in batch:
            old = former.pop(contrast.name, None)
            vectors = slot_map.vectors(contrast.ranking, addition.collapse)
            updates.append(
                ContrastUpdate(
                    old.node if old else None,
                    _contrast_properties(addition, organism.taxon, position, contrast),
                    contrast.ranking,
                    vectors,
                    changed=old is None or _differs(tx, old, expression, vectors.ranking, contrast),
                )
            )
        write_contrasts(tx, name, updates, slot_map.row_slots)
        advance(len(batch))
    if former:
        remove_contrasts(tx, list(former.values()))
        delete_retired(tx)
    return Outcome(name, "replaced" if previous else "added", summary)


def choose_organism(
    tx: Transaction, addition: Addition, known: dict[str, OrganismGenes]
) -> OrganismGenes:
    """Find the organism of an experiment. `known` keeps those that this transaction has read."""
    sources = list(read_sources(tx).values())
    taxa = taxa_of(sources)
    stated = addition.taxon or addition.experiment.taxon
    taxon = canonical_taxon(stated) if stated else None
    if addition.taxon and taxa and taxon not in taxa:
        check_spelling(taxon or "", taxa)
        raise InputError(
            f"the graph has no genes of {organism_name(taxon or '')}, only of "
            f"{listing(map(organism_name, taxa))}. Fetch or load its annotations first."
        )
    candidates = [taxon] if taxon and taxon in taxa else taxa
    known.update({t: OrganismGenes(tx, t) for t in candidates if t not in known})
    organisms = {t: known[t] for t in candidates}
    columns = [column.tolist() for _, column in addition.experiment.identifiers.items()]
    if addition.taxon and taxon in organisms:
        index = organisms[taxon].index
        if any(index.match(cell).gene >= 0 for column in columns for cell in column):
            return organisms[taxon]
    indexes = {taxon: organism.index for taxon, organism in organisms.items()}
    state = addition.names_checksum, [(t, own.stamps.knowledge) for t, own in organisms.items()]
    identify = partial(identify_organism, columns, indexes, addition.file)
    if found := tx.cached("organism", state, identify):
        return organisms[found]
    raise no_match_error(addition.file, columns, indexes, sources)


def _contrast_properties(
    addition: Addition, taxon: str, position: int, contrast: Contrast
) -> Properties:
    removed = {key: value for key, value in addition.meta.items() if not value}
    return {
        **meta_properties({**removed, **contrast.meta}),
        "name": contrast.name,
        "experiment": addition.name,
        "position": position,
        "taxon": taxon,
        "statistic": contrast.statistic,
        "signed": contrast.ranking.signed,
        "hasEffects": contrast.ranking.effects is not None,
    }


def _differs(
    tx: Transaction,
    old: StoredContrast,
    expression: Floats | None,
    vectors: Ranking,
    contrast: Contrast,
) -> bool:
    """Return whether a contrast has changed, so that its runs are outdated.

    `expression` is the sample matrix that its experiment had before. A matrix has the file's rows,
    so it is compared apart from the vectors, which have a value for each gene slot.
    """
    former = read_vectors(tx, [old], with_padj=True)[0].ranking
    return (
        is_edited(old, former)
        or not same_values(former, vectors)
        or not same_samples(replace(former, expression=expression), contrast.ranking)
    )
