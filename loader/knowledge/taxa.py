"""Determining a file's organism, and keeping only its rows if the file has several."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import LoadOptions
from annograph.core.organisms import canonical_taxon, find_organism, organism_name
from annograph.core.text import count, listing
from annograph.loader.tables.stream import concat_blocks

_DOMINANT_SHARE = 0.9
_UNDECIDED_ROWS = 2_000_000
"""A file with no dominant organism after this many rows needs `taxon`, and is read no further."""


def choose_taxon(name: str, counts: Mapping[str, int], options: LoadOptions) -> str | None:
    """Choose the taxon to keep, given the number of rows of each. Return None if there is none."""
    ranked = sorted(filter(None, counts), key=lambda taxon: (-counts[taxon], taxon))
    stated = canonical_taxon(options.taxon) if options.taxon else None
    if not ranked or stated in ranked:
        return stated
    choices = listing(_described(taxon, counts[taxon]) for taxon in ranked)
    if stated is None:
        if counts[ranked[0]] >= _DOMINANT_SHARE * sum(counts[taxon] for taxon in ranked):
            return ranked[0]
        raise InputError(
            f"{name} holds several organisms: {choices}. Choose one with {parameter('taxon')}."
        )
    if _is_one_unknown_species(counts):
        return stated
    raise InputError(
        f"{name} has nothing on {organism_name(stated)}: it holds {choices}. Correct "
        f"{parameter('taxon')}, or leave it out."
    )


def _is_one_unknown_species(counts: Mapping[str, int]) -> bool:
    """Return whether the file gives only a species name, which cannot be checked against an id."""
    names = list(filter(None, counts))
    return len(names) == 1 and not names[0].isdigit() and not find_organism(names[0])


def single_taxon(name: str, given: str | None, options: LoadOptions) -> str | None:
    """Return the taxon of a file that names at most one, checked against the `taxon` option."""
    return choose_taxon(name, {canonical_taxon(given): 0} if given else {}, options)


def keep_one_organism(
    name: str, frames: Iterable[pd.DataFrame], options: LoadOptions
) -> tuple[pd.DataFrame, str | None, list[str]]:
    """Filter rows by their `taxon` column. Return the kept rows, their taxon and a note."""
    counts: Counter[str] = Counter()
    rows = concat_blocks(name, _candidates(name, frames, options, counts))
    taxon = choose_taxon(name, counts, options)
    others = {other: size for other, size in counts.items() if other and other != taxon}
    if taxon and taxon not in counts and others and find_organism(taxon):
        raise InputError(
            f"{name} names its organism {listing(others)}. Give that or its NCBI id as "
            f"{parameter('taxon')}, or leave it out."
        )
    if taxon is None or taxon not in counts or not others:
        return rows.drop(columns="taxon"), taxon, []
    left_out = f"{count(sum(others.values()), 'row')} of {count(len(others), 'other organism')}"
    note = f"Kept {organism_name(taxon)}, and left out {left_out}."
    return rows[rows["taxon"].isin([taxon, ""])].drop(columns="taxon"), taxon, [note]


def _candidates(
    name: str, frames: Iterable[pd.DataFrame], options: LoadOptions, counts: Counter[str]
) -> Iterator[pd.DataFrame]:
    """Add each taxon's rows to `counts`, and yield the rows that may be kept."""
    for frame in frames:
        codes, written = frame["taxon"].factorize()
        taxa = pd.Index([canonical_taxon(name_in_file) for name_in_file in written], dtype="str")
        for taxon, size in zip(taxa.tolist(), np.bincount(codes).tolist(), strict=True):
            counts[taxon] += size
        rows = frame.assign(taxon=taxa.take(codes))
        if options.taxon and not _is_one_unknown_species(counts):
            rows = rows[taxa.isin([canonical_taxon(options.taxon), ""])[codes]]
        elif not options.taxon and counts.total() > _UNDECIDED_ROWS:
            choose_taxon(name, counts, options)
        yield rows


def _described(taxon: str, rows: int) -> str:
    organism = find_organism(taxon)
    details = [organism.species] if organism else []
    details += [count(rows, "row")] if rows else []
    return taxon[:60] + (f" ({', '.join(details)})" if details else "")
