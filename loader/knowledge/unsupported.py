"""Errors for files that are given to `load` but are not supported knowledge."""

import re

from annograph.core.errors import InputError
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.table import Table
from annograph.loader.tables.vocabulary import DIFFERENTIAL_COLUMN, normalise_name

_ADD = "Store it with `add`; `load` is for knowledge, such as annotations and networks."
_UNSUPPORTED_FORMATS = {
    r"(?i)\A\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|error)\b": (
        "a web page, perhaps an error in place of a download. Download the raw file again."
    ),
    r"\A\s*<(\?xml|rdf:)": "XML, but not an SBML model. Ontologies are read in OBO format.",
    r'\A\s*(\{\s*"|\[\s*\{)': "JSON. Load an ontology as OBO, a model as SBML, or else a table.",
    r"(?m)\A!gp(a|ad|i)-version": "a GPAD or GPI file. Load the GAF of the same release.",
    r"\A>.*\n[A-Za-z*]{10}": "a FASTA file. Annotate it with eggNOG-mapper or InterProScan first.",
    r"\Aversion https://git-lfs": "a Git LFS pointer, not the data. Fetch it with `git lfs pull`.",
    r"(?m)^(\^DATASET|!Series_title)\b": f"a GEO experiment. {_ADD}",
}


def refuse_unsupported_format(file: InputFile) -> None:
    """Raise InputError for a recognised but unsupported format, such as HTML, JSON or FASTA."""
    for start, message in _UNSUPPORTED_FORMATS.items():
        if re.search(start, file.head):
            raise InputError(f"{file.name} is {message}")


def refuse_results(table: Table) -> None:
    """Raise InputError for a table of fold changes or p-values."""
    if any(DIFFERENTIAL_COLUMN.search(normalise_name(c)) for c in table.columns):
        raise InputError(f"{table.name} is a table of results. {_ADD}")


def refuse_measurements(table: Table) -> None:
    """Raise InputError for a plain gene list, or for genes with numbers that cannot be ids."""
    if len(table.columns) == 1:
        raise InputError(f"{table.name} has one column, like a list of genes. {_ADD}")
    numeric = [column for column in table.columns[1:] if table.is_numeric(column)]
    beside = (
        table.columns[1] in numeric
        and table.text(table.columns[1]).str.contains(r"\d[.,]|-\d").any()
    )
    if beside or len(numeric) > 2:
        raise InputError(f"{table.name} is a table of measurements. {_ADD}")
