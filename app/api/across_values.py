"""Reading the values of many contrasts in blocks, on the genes of one organism."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from annograph.analysis.across.orthologs import Projection, at_slots
from annograph.analysis.activity_scores import BLOCK
from annograph.api.evidence_organism import announce_shared
from annograph.api.matrix import Part, map_parts
from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence
from annograph.core.monitor import check_cancelled, command, warn
from annograph.core.tables import batches
from annograph.core.text import count, listing
from annograph.core.threads import parallel_map
from annograph.queries.experiment_reader import UnstoredContrast, reader_of
from annograph.queries.experiments import StoredContrast
from annograph.store.client.store import Store


class Block(NamedTuple):
    rows: Integers
    """The positions of some of the contrasts."""
    taxon: str
    """Their organism."""
    values: Floats
    """Their values for all genes, with NaN for those not measured."""
    columns: Integers
    """The column of each wanted gene, as `at_slots` and `SetScorer` take them."""


def signed_only(contrasts: Sequence[StoredContrast]) -> list[StoredContrast]:
    """Leave out the contrasts whose genes are neither up nor down, and say so."""
    unsigned = [contrast for contrast in contrasts if not contrast.signed]
    if len(unsigned) == len(contrasts):
        raise InputError(
            f"the values of {listing(unsigned, 3)} have no sign, so nothing is up or down. Select "
            f"signed contrasts, or analyse these with {command('iga')}."
        )
    if unsigned:
        warn(f"Left out {count(len(unsigned), 'contrast')} with no sign: {listing(unsigned)}.")
    return [contrast for contrast in contrasts if contrast.signed]


def select_sets(evidence: Evidence, wanted: Flags | Integers) -> Evidence:
    weights = None if evidence.weights is None else evidence.weights[:, wanted]
    nodes = evidence.nodes.iloc[wanted].reset_index(drop=True)
    return Evidence(evidence.matrix[:, wanted], evidence.genes, nodes, weights=weights)


def map_blocks[T](
    store: Store,
    contrasts: Sequence[StoredContrast],
    genes: pd.DataFrame,
    projections: Mapping[str, Projection],
    work: Callable[[Block], T],
) -> list[T]:
    """Read contrasts for some `genes`, given by `id` and `slot`, and call `work` on each block.

    `projections` take each other organism's values to that of the genes. Several threads call
    `work`, and the blocks come in no fixed order. Contrasts are all stored, or all unstored.
    """
    if isinstance(contrasts[0] if contrasts else None, UnstoredContrast):
        return [work(block) for block in _unstored_blocks(contrasts, genes, projections)]
    taxa, slots = np.array([contrast.taxon for contrast in contrasts]), genes["slot"].to_numpy()
    projected = {t: own.genes.get_indexer(pd.Index(genes["id"])) for t, own in projections.items()}

    def score(part: Part, taxon: str, chosen: Integers) -> T:
        check_cancelled()
        values = part.piece["values"][part.rows[chosen]].astype(np.float64)
        if taxon in projections:
            values = projections[taxon](values)
        return work(Block(part.positions[chosen], taxon, values, projected.get(taxon, slots)))

    def score_part(part: Part) -> list[T]:
        own = taxa[part.positions]
        blocks = [
            (taxon, chosen[start : start + BLOCK])
            for taxon in np.unique(own).tolist()
            for chosen in [np.flatnonzero(own == taxon)]
            for start in range(0, len(chosen), BLOCK)
        ]
        return parallel_map(lambda block: score(part, *block), blocks)

    return list(chain.from_iterable(map_parts(store, contrasts, score_part)))


def _unstored_blocks(
    contrasts: Sequence[StoredContrast], genes: pd.DataFrame, projections: Mapping[str, Projection]
) -> Iterator[Block]:
    reader, taxon = reader_of(contrasts), contrasts[0].taxon
    values = np.array([own.values for own in contrasts if isinstance(own, UnstoredContrast)])
    columns = reader.with_slots(genes)["slot"].to_numpy()
    if taxon in projections:
        project = Projection(reader.with_slots(projections[taxon].pairs, "gene"))
        values, columns = project(values), project.genes.get_indexer(pd.Index(genes["id"]))
    for rows in batches(range(len(contrasts)), BLOCK):
        yield Block(np.array(rows), taxon, values[np.array(rows)], columns)


def read_matrix(
    store: Store,
    contrasts: Sequence[StoredContrast],
    taxon: str,
    genes: pd.DataFrame,
    projections: Mapping[str, Projection],
) -> Floats:
    """Read a contrast-by-gene matrix for some genes of `taxon`, as `map_blocks` takes them."""
    values, measured = np.empty((len(contrasts), len(genes))), np.zeros(len(contrasts), np.int64)

    def fill(block: Block) -> None:
        values[block.rows] = at_slots(block.values, block.columns)
        measured[block.rows] = (~np.isnan(block.values)).sum(axis=1)

    map_blocks(store, contrasts, genes, projections, fill)
    announce_projected(contrasts, taxon, measured)
    return values


def announce_projected(contrasts: Sequence[StoredContrast], taxon: str, measured: Integers) -> None:
    """Say how many genes the contrasts of other organisms have as those of `taxon`."""
    taxa = np.array([contrast.taxon for contrast in contrasts])
    for other in sorted(set(taxa) - {taxon}):
        announce_shared(other, taxon, measured[taxa == other].tolist())
