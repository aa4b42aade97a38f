"""UniProt's flat file: lines with a two-letter code, and "//" after each entry."""

import re
from collections.abc import Iterator

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.monitor import parameter
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.formats.enzymes import ENTRY_COLUMNS, EVIDENCE_TAG, enzymes
from annograph.loader.knowledge.gene_table import database_id
from annograph.loader.tables.input_file import MAX_LINE, InputFile
from annograph.loader.tables.stream import MAX_STREAMED_BYTES, truncated_error

_ACTIVITY = re.compile(r"\nCC   -!- (CATALYTIC ACTIVITY:.*(?:\nCC       .*)*)")


def recognise(file: InputFile) -> bool:
    return bool(re.match(r"\s*ID   \S+ .*\d+ AA\.[ \t]*\nAC   ", file.head))


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    if not recognise(file):
        raise InputError(
            f"{file.name} does not start with a UniProt entry. Leave out {parameter('format')}."
        )
    return enzymes(file.name, _entries(file), options)


def _entries(file: InputFile) -> Iterator[pd.DataFrame]:
    rest = ""
    for block in file.blocks(MAX_STREAMED_BYTES):
        *entries, rest = (rest + block).split("\n//")
        if len(rest) > MAX_LINE:
            break
        rows = [_entry(entry) for entry in entries if "\nAC   " in entry]
        yield pd.DataFrame(rows, columns=ENTRY_COLUMNS, dtype="str")
    if rest.strip():
        raise truncated_error(file)


def _entry(text: str) -> tuple[str, ...]:
    accession = _field(text, "AC").partition(";")[0]
    taxon = re.search(r"NCBI_TaxID=(\d+)", _field(text, "OX"))
    name = re.search(r"Full=([^;]*)", _field(text, "DE"))
    names = re.findall(r"\b(Name|Synonyms|OrderedLocusNames|ORFNames)=([^;]*)", _field(text, "GN"))
    references = re.findall(r"\nDR   (\w+); ([^;\n]+);", text)
    # Ensembl's and WormBase's lines start with a transcript, and end with the gene.
    xrefs = [
        database_id(f"{db}:{key}") for db, key in references if db not in ("Ensembl", "WormBase")
    ]
    xrefs += re.findall(r"; (ENS[A-Z]*G\d{11}|WBGene\d+)", text)
    return (
        taxon[1] if taxon else "",
        accession,
        ";".join(value for kind, value in names if kind == "Name"),
        name[1] if name else "",
        "|".join(xrefs),
        "|".join(value.replace(", ", "|") for _, value in names),
        " ".join(map(_unwrapped, _ACTIVITY.findall(text))),
    )


def _field(text: str, code: str) -> str:
    return re.sub(EVIDENCE_TAG, "", " ".join(re.findall(rf"\n{code}   (.*)", text)))


def _unwrapped(comment: str) -> str:
    """Join wrapped lines. UniProt wraps at a space, which it drops, or after a hyphen."""
    return re.sub(r"\nCC +", " ", re.sub(r"(?<=\S-)\nCC +", "", comment))


FORMAT = Format("uniprot-flat", "UniProt entries", read, recognise, refused_by_add=True)
