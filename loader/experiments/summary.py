"""The notes and errors with which `add` reports how the identifiers mapped."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from annograph.core.arrays import Integers
from annograph.core.errors import InputError
from annograph.core.experiment import Experiment
from annograph.core.monitor import command, parameter
from annograph.core.options import Collapse
from annograph.core.organisms import organism_name
from annograph.core.text import listing
from annograph.loader.experiments.columns.identifiers import row_numbers_error
from annograph.loader.experiments.mapping import RowMapping
from annograph.loader.experiments.organism_genes import OrganismGenes
from annograph.loader.genes.index import NameIndex
from annograph.loader.genes.variants import suggest_source
from annograph.queries.sources import Source

_TOP = 50
_MOST = 0.8
_RULES = {
    "strongest": "its row of largest magnitude",
    "mean": "the mean of its rows",
    "median": "the median of its rows",
}


def mapping_notes(
    file: str,
    experiment: Experiment,
    organism: OrganismGenes,
    row_mapping: RowMapping,
    background: Integers,
    mapping: pd.DataFrame,
    collapse: Collapse,
) -> list[str]:
    """Return the sentences that tell the user what was read and how it mapped to genes."""
    check_identifiers(file, experiment, row_mapping)
    status, mapped = mapping["status"], mapping["gene_id"] != ""
    genes = [organism.index.genes[gene].id for gene in row_mapping.genes.tolist()]
    columns = row_mapping.columns[mapped].value_counts()
    by_column = " and ".join(f"{column!r} ({count:,})" for column, count in columns.items())
    contrasts = [contrast.name for contrast in experiment.contrasts]
    derived = any(contrast.name != contrast.statistic for contrast in experiment.contrasts)
    notes = [
        *experiment.notes,
        *([f"Contrasts: {listing(contrasts, 4)}."] if len(contrasts) > 1 and derived else []),
        f"{mapped.sum():,} of {len(mapping):,} rows map to {len(genes):,} genes of "
        f"{organism_name(organism.taxon)}"
        + (f", by {by_column}." if len(experiment.identifiers.columns) > 1 else "."),
    ]
    if unused := [column.name for column in row_mapping.disagreeing]:
        notes.append(f"Not used, as it names other genes than the rest: {listing(unused)}.")
    if repeated := (status == "duplicate").sum():
        notes.append(f"{repeated:,} rows repeat a gene, which keeps {_RULES[collapse]}.")
    if unannotated := len(genes) - sum(map(organism.annotated.__contains__, genes)):
        notes.append(
            f"{unannotated:,} of the genes have no evidence, so GiGA, iGA and KSD leave them out."
        )
    for rows, outcome in (
        (mapping["matched_by"] == "repair", "Repaired after R or a spreadsheet changed them"),
        (status == "damaged", "Left out, as a spreadsheet damaged them"),
        (status == "ambiguous", "Left out, as they match several genes"),
    ):
        if rows.any():
            notes.append(
                f"{outcome} ({rows.sum():,} of the rows): {_examples(mapping['input_id'][rows])}."
            )
    strongest = np.argsort(-np.abs(experiment.contrasts[0].ranking.values), kind="stable")[:_TOP]
    if len(unmapped := mapping["input_id"].iloc[strongest][~mapped.iloc[strongest]]):
        notes.append(f"Unmapped among the top {_TOP} of {contrasts[0]}: {_examples(unmapped)}.")
    if experiment.background or experiment.genome:
        others = len(np.setdiff1d(background, row_mapping.genes))
        _check_background(file, experiment, background)
        notes.append(f"{others:,} further genes of the background tie at zero.")
    if experiment.background and len(outside := np.setdiff1d(row_mapping.genes, background)):
        symbols = listing(organism.index.genes[gene].symbol for gene in outside.tolist())
        notes.append(
            f"Not in the background, and added to it ({len(outside):,} of the genes): {symbols}."
        )
    return notes


def check_identifiers(file: str, experiment: Experiment, rows: RowMapping) -> None:
    """Raise InputError if the matches show that it is unclear which genes the rows are."""
    first = rows.used[0]
    # More than half of the small integers are Entrez ids of human genes, but not nearly all.
    if (
        experiment.unconfirmed_numbers
        and first.numbered
        and first.matched < _MOST * len(first.cells)
    ):
        raise row_numbers_error(file, first.name, first.cells)
    for other in rows.disagreeing:
        if not other.numbered and other.distinct >= max(2, first.distinct / 2):
            row = int(np.argmax((first.genes >= 0) & (other.genes >= 0)))
            raise InputError(
                f"the columns {first.name} and {other.name} of {file} name different genes, such "
                f"as {first.cells[row]} and {other.cells[row]} in one row. Choose with "
                f"{parameter(id_column=first.name)} or {parameter(id_column=other.name)}. If each "
                f"has values of its own, also name those with {parameter('column')}."
            )


def _check_background(file: str, experiment: Experiment, background: Integers) -> None:
    if experiment.background and not len(background):
        raise InputError(
            f"none of the background's identifiers ({listing(experiment.background, 3)}) is a "
            f"known gene. Give the measured genes, named as in {file}, or "
            f"{parameter(background='genome')}."
        )


def _examples(identifiers: pd.Series[str]) -> str:
    return listing(dict.fromkeys(name or "(empty)" for name in identifiers.tolist()), 5)


def no_match_error(
    file: str,
    columns: Sequence[Sequence[str]],
    indexes: Mapping[str, NameIndex],
    sources: Sequence[Source],
) -> InputError:
    """Make the error for identifiers of an organism or a database that is not loaded."""
    if not indexes:
        return InputError(
            f"the graph has no genes yet, so {file} cannot be mapped. Load annotations first: "
            f"{command('fetch', 'ORGANISM')}, or {command('load', 'FILE')}."
        )
    identifiers = list(dict.fromkeys(cell for cell in columns[0] if cell))
    known = max(
        sum(index.match(cell).gene >= 0 for cell in identifiers) for index in indexes.values()
    )
    count = f"{len(identifiers):,} identifiers in {file}"
    lines = [
        f"the {count} fit no loaded organism: only {known:,} resemble a gene's name."
        if known
        else f"none of the {count} is a known gene.",
        f"  In the file:  {', '.join(identifiers[:3])}",
    ]
    for taxon, index in indexes.items():
        genes = index.genes[len(index.genes) // 2 :][:2]
        names = dict.fromkeys(name for gene in genes for name in (gene.symbol, gene.id))
        origin = listing((source.name for source in sources if source.taxon == taxon), 3)
        lines.append(f"  In the graph: {', '.join(names)} ({organism_name(taxon)}, from {origin})")
    loaded = (
        name
        for index in indexes.values()
        for gene in index.genes[:: len(index.genes) // 100 + 1]
        for name in gene.xrefs
    )
    return InputError("\n".join([*lines, suggest_source(identifiers, known=loaded)]))
