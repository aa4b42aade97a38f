"""STRING's scored links between proteins, and its table of their names."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.genes import Gene
from annograph.core.knowledge import Knowledge
from annograph.core.monitor import parameter
from annograph.core.options import LoadOptions
from annograph.core.tables import row_tuples
from annograph.loader.knowledge.build import build_network, min_score_note, score_too_high
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.gene_table import gene_table
from annograph.loader.knowledge.taxa import keep_one_organism
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import RowReader, truncated_error

_HIGH_CONFIDENCE = 700
_PROTEIN = r"\d+\.\S+"
_LINKS_HEADER = re.compile(r"protein1([ \t,])protein2\1(.*\1)?combined_score[ \t]*$", re.MULTILINE)


def read_string_links(file: InputFile, options: LoadOptions) -> Knowledge:
    header = _LINKS_HEADER.match(file.head)
    if not header:
        raise InputError(
            f"{file.name} does not start with STRING's header, protein1 protein2 combined_score. "
            f"Leave out {parameter('format')}, or use {parameter(format='edges')}."
        )
    least = _HIGH_CONFIDENCE if options.min_score is None else options.min_score
    # STRING's website shows the same scores divided by 1000.
    least = round(least * 1000, 6) if 0 < least < 1 else least
    lines = RowReader(
        file,
        {"start": 0, "end": 1, "score": header[0].strip().count(header[1])},
        {"start": _PROTEIN, "end": _PROTEIN, "score": r"\d{1,4}"},
        "two proteins, such as 4932.YAL001C, and a score from 0 to 1000",
        separator=header[1],
        skip=1,
    )
    rows, taxon, notes = keep_one_organism(file.name, _confident(lines, least), options)
    if rows.empty:
        raise score_too_high(file.name, least)
    notes = [min_score_note(least), *notes, *lines.notes]
    return replace(
        build_network(rows), taxon=taxon, release=_release(file), scored=True, notes=tuple(notes)
    )


def _confident(lines: RowReader, least: float) -> Iterator[pd.DataFrame]:
    for block in lines:
        scores = block["score"].astype("int64[pyarrow]").to_numpy(dtype=float)
        # STRING publishes no score below 150.
        if not lines.ended and len(scores) and scores[-1] < 100:
            raise truncated_error(lines.file)
        rows = block.assign(score=scores)[scores >= least]
        yield rows.assign(
            taxon=_taxa(rows["start"]), start=_proteins(rows["start"]), end=_proteins(rows["end"])
        )


def read_info(file: InputFile, options: LoadOptions) -> Knowledge:
    columns = {"id": 0, "symbol": 1, "name": 3}
    lines = RowReader(file, columns, {"id": _PROTEIN}, "a protein such as 4932.YAL001C", skip=1)
    frames = (rows.assign(taxon=_taxa(rows["id"]), id=_proteins(rows["id"])) for rows in lines)
    rows, taxon, notes = keep_one_organism(file.name, frames, options)
    genes = gene_table(
        Gene(key, symbol or key, annotation.partition(";")[0])
        for key, symbol, annotation in row_tuples(rows)
    )
    return Knowledge(
        "names",
        genes,
        taxon=taxon,
        release=_release(file),
        products=True,
        notes=(*notes, *lines.notes),
    )


def _taxa(proteins: pd.Series[str]) -> pd.Series[str]:
    return proteins.str.replace(r"\..*", "", regex=True)


def _proteins(proteins: pd.Series[str]) -> pd.Series[str]:
    return proteins.str.replace(r"^\d+\.", "", n=1, regex=True)


def _release(file: InputFile) -> str | None:
    """Return the version from the file's name, which is the only place where STRING states it."""
    version = re.search(r"\.v(\d+\.\d+)\.", file.name)
    return version[1] if version else None


def _is_links(file: InputFile) -> bool:
    first, _, rest = file.head.partition("\n")
    return bool(_LINKS_HEADER.match(first) and re.match(r"\s*(\d+\.|\Z)", rest))


def _is_info(file: InputFile) -> bool:
    return bool(re.match(r"#?(string_protein|protein_external)_id\tpreferred_name", file.head))


LINKS = Format(
    "string", "a network (STRING links)", read_string_links, _is_links, refused_by_add=True
)
INFO = Format(
    "string-info", "gene names (STRING protein info)", read_info, _is_info, refused_by_add=True
)
