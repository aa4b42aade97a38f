"""The table of `consensus`, for sets or for genes."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from annograph.analysis.across.consensus import consensus, normal_scores
from annograph.analysis.across.orthologs import Projection
from annograph.analysis.registry import ActivityOptions
from annograph.api.across_groups import Groups
from annograph.api.across_values import read_matrix
from annograph.api.activity_matrix import activity_matrix
from annograph.api.evidence_organism import require_orthologs
from annograph.core.arrays import Floats
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import ConsensusOptions, Selection
from annograph.loader.experiments.organism_genes import OrganismGenes
from annograph.queries.experiments import StoredContrast
from annograph.store.client.store import Store
from annograph.store.client.transaction import Transaction


def consensus_table(store: Store, selection: Selection, options: ConsensusOptions) -> pd.DataFrame:
    if options.of == "genes" and options.evidence:
        raise InputError(f"genes are tested without evidence. Leave out {parameter('evidence')}.")
    groups = store.read(lambda tx: Groups(tx, selection, options))
    if options.of == "genes":
        scores, names = _gene_scores(store, groups.contrasts)
    else:
        found = activity_matrix(store, groups.contrasts, ActivityOptions(evidence=options.evidence))
        scores, names = found.scores, found.sets[["id", "name", "source"]]
    groups.announce()
    tests = consensus(scores, *groups.numbered(), independent=not groups.sharing)
    names = names.iloc[tests.index]
    table = pd.concat([names[["id", "name"]], tests, names.iloc[:, 2:]], axis=1)
    table = table.reset_index(drop=True)
    table.attrs["units"] = groups.sizes
    return table


def _gene_scores(store: Store, contrasts: Sequence[StoredContrast]) -> tuple[Floats, pd.DataFrame]:
    """Give the normal scores of the genes of the organism that most contrasts are of."""
    taxon, *others = (taxon for taxon, _ in Counter(c.taxon for c in contrasts).most_common())

    def read(tx: Transaction) -> tuple[pd.DataFrame, dict[str, Projection]]:
        projections = {other: Projection(require_orthologs(tx, other, taxon)) for other in others}
        organism = OrganismGenes(tx, taxon)
        wanted = {*organism.slots, *(g for own in projections.values() for g in own.genes.tolist())}
        rows = sorted(
            (gene.symbol, gene.id, organism.slots.get(gene.id, -1))
            for gene in organism.index.genes
            if gene.id in wanted
        )
        return pd.DataFrame(rows, columns=["name", "id", "slot"]), projections

    genes, projections = store.read(read)
    scores = read_matrix(store, contrasts, taxon, genes, projections)
    for own in scores:
        own[:] = normal_scores(own)
    return scores, genes[["id", "name"]].reset_index(drop=True)
