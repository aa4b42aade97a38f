"""Showing how an experiment would be read and mapped, without storing it."""

import numpy as np

from annograph.core.experiment import Contrast
from annograph.core.options import Collapse
from annograph.core.order import order_genes
from annograph.core.results import LISTED, Outcome
from annograph.core.text import count, listing
from annograph.loader.experiments.add import Addition, choose_organism
from annograph.loader.experiments.mapping import RowMapping
from annograph.loader.experiments.summary import mapping_notes
from annograph.store.client.transaction import Transaction

_CONTRASTS, _GENES = 20, 5


def preview(tx: Transaction, addition: Addition) -> Outcome:
    """Return the summary that `add` would give, and the genes at the ends of each ranking."""
    experiment = addition.experiment
    organism = choose_organism(tx, addition, {})
    rows = RowMapping(experiment.identifiers, organism.index)
    background = organism.background(experiment.background, experiment.genome)
    notes = mapping_notes(
        addition.file, experiment, organism, rows, background, rows.table(), addition.collapse
    )
    symbols = [organism.index.genes[gene].symbol for gene in rows.genes.tolist()]
    for contrast in experiment.contrasts[:_CONTRASTS]:
        notes += _ends(contrast, rows, symbols, addition.collapse)
    if (more := len(experiment.contrasts) - _CONTRASTS) > 0:
        notes.append(f"And {count(more, 'further contrast')}.")
    return Outcome(addition.name, "not stored", notes)


def _ends(contrast: Contrast, rows: RowMapping, symbols: list[str], rule: Collapse) -> list[str]:
    ranking = rows.collapse(contrast.ranking, rule)[0]
    values = ranking.values
    order = order_genes(ranking, "up", np.flatnonzero(~np.isnan(values))).genes.tolist()
    if contrast.statistic == LISTED and not (values < 0).any():
        genes = sorted(symbols[gene] for gene in order if values[gene])
        return [f"{contrast.name} lists {listing(genes)}."]
    return [
        f"{contrast.name}, by {contrast.statistic}:",
        *(
            f"  {end} " + ", ".join(f"{symbols[gene]} ({values[gene]:.3g})" for gene in genes)
            for end, genes in (("top:   ", order[:_GENES]), ("bottom:", order[::-1][:_GENES]))
        ),
    ]
