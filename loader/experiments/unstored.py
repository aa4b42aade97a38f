"""Mapping an experiment to genes in memory, so that it can be analysed without being stored."""

from collections.abc import Sequence

import pandas as pd

from annograph.core.genes import Gene
from annograph.core.monitor import warn
from annograph.core.results import Outcome
from annograph.loader.experiments.add import Addition, choose_organism
from annograph.loader.experiments.summary import mapping_notes
from annograph.loader.experiments.vectors import MatchedRows, SlotMap
from annograph.queries.experiment_reader import UnstoredContrast, UnstoredExperiment
from annograph.queries.genes import gene_table
from annograph.store.client.transaction import Transaction


def unstored_contrasts(tx: Transaction, addition: Addition) -> list[UnstoredContrast]:
    """Return the contrasts that `add` would store. It refuses what `add` would refuse."""
    experiment, collapse = addition.experiment, addition.collapse
    organism = choose_organism(tx, addition, {})
    matched = MatchedRows(
        organism, experiment.identifiers, experiment.background, experiment.genome
    )
    organism.slots = {gene: slot for slot, gene in enumerate(matched.ids)}
    slot_map = SlotMap(organism, matched)
    notes = mapping_notes(
        addition.file,
        experiment,
        organism,
        matched.rows,
        matched.background,
        matched.table,
        collapse,
    )
    warn(str(Outcome(addition.name, "not stored", notes)))
    by_contrast = {
        own.name: (slot_map.vectors(own.ranking, collapse), own.ranking)
        for own in experiment.contrasts
    }
    reader = UnstoredExperiment(
        experiment,
        {"collapse": collapse, "genome": experiment.genome, "notes": list(experiment.notes)},
        _genes(matched, organism.index.genes),
        matched.table,
        slot_map.background_slots,
        by_contrast,
    )
    return [
        UnstoredContrast(
            node="",
            experiment=addition.name,
            name=own.name,
            taxon=organism.taxon,
            statistic=own.statistic,
            signed=own.ranking.signed,
            measured=by_contrast[own.name][0].ranking.measured,
            has_effects=own.ranking.effects is not None,
            revision=0,
            checksum="",
            meta={key: value for key, value in {**addition.meta, **own.meta}.items() if value},
            reader=reader,
        )
        for own in experiment.contrasts
    ]


def _genes(matched: MatchedRows, genes: Sequence[Gene]) -> pd.DataFrame:
    measured = enumerate(genes[position] for position in matched.measured.tolist())
    return gene_table([(g.id, g.symbol, g.name, n, g.xrefs, g.aliases) for n, g in measured])
