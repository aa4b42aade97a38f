"""Variants of identifiers: versions, database prefixes and symbols that Excel turned into dates."""

import re
from collections import Counter
from collections.abc import Iterable

from annograph.core.monitor import command, parameter

_DECORATED = re.compile(
    r"""
      (ENS[A-Z]*[GTP]\d{11}) \.\d+                          # Ensembl version
    | ([NX][MRP]_\d+) \.\d+                                 # RefSeq version
    | (AT[1-5CM]G\d{5}) \.\d+                               # Arabidopsis gene model
    | ([OPQ]\d[A-Z\d]{3}\d | [A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}) -\d+  # UniProt isoform
    | \d{4,7} \. ([A-Z][\w.-]+)                             # STRING taxon
    | (?:UniProtKB|UniProt|SGD|NCBIGene|GeneID|Entrez|Ensembl|FB|WB|ZFIN|PomBase|gene) : (.+)
    | (\d+) \.0                                             # a number saved as a float
    """,
    re.VERBOSE | re.IGNORECASE,
)

# What a spreadsheet takes for each month, in gene names.
_MONTHS = {
    "jan": ("JAN",),
    "feb": ("FEB",),
    "mar": ("MAR", "MARC", "MARCH"),
    "apr": ("APR",),
    "may": ("MAY",),
    "jun": ("JUN",),
    "jul": ("JUL",),
    "aug": ("AUG",),
    "sep": ("SEP", "SEPT"),
    "oct": ("OCT",),
    "nov": ("NOV",),
    "dec": ("DEC",),
}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*"
_NAMED_DATES = (
    re.compile(rf"(?P<day>\d\d?)[-/ .]+{_MONTH}(?:[-/ ]\d\d(?:\d\d)?)?", re.IGNORECASE),
    re.compile(rf"{_MONTH}[-/ ](?P<day>\d\d?)", re.IGNORECASE),
)
_ISO_DATE = re.compile(r"\d\d(\d\d)-(0[1-9]|1[0-2])-(\d\d)(?:[ T]00:00:00)?")
_NUMERIC_DATE = re.compile(r"(\d\d?)[/.](\d\d?)[/.]\d\d(?:\d\d)?")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)

_KINDS = {
    "Ensembl ids": (r"ENS[A-Z]*[GTP]\d{11}.*", "NCBI's gene_info file"),
    "Entrez ids": (r"\d+", "NCBI's gene_info file"),
    "array probes": (r".+_at|ILMN_\d+|A_\d+_P\d+", "the array's GEO platform table"),
    "yeast locus names": (r"Y[A-P][LR]\d{3}[WCwc].*", "yeast annotations or SGD_features.tab"),
    "UniProt accessions": (r"[OPQ]\d[A-Z\d]{3}\d|A0A[A-Z\d]{7}", "a UniProt table or GAF"),
}


def strip_version_and_prefix(identifier: str) -> str:
    """Remove a known version suffix or database prefix from an identifier."""
    match = _DECORATED.fullmatch(identifier)
    return strip_version_and_prefix(match[match.lastindex or 0]) if match else identifier


def names_before_spreadsheet(identifier: str) -> list[str] | None:
    """Return the symbols that a spreadsheet could have turned into this date or rounded number.

    Return None if the identifier is neither.
    """
    for pattern in _NAMED_DATES:
        if match := pattern.fullmatch(identifier):
            return _names(list(_MONTHS).index(match["month"].lower()) + 1, int(match["day"]))
    if match := _ISO_DATE.fullmatch(identifier):
        year, month, day = map(int, match.groups())
        # "MARCH1" becomes the first of March, or March 2001, by the spreadsheet's locale.
        return _names(month, day) + (_names(month, year) if day == 1 else [])
    if match := _NUMERIC_DATE.fullmatch(identifier):
        first, second = map(int, match.groups())
        return _names(first, second) + _names(second, first)
    return [] if _ROUNDED.fullmatch(identifier) else None


def _names(month: int, number: int) -> list[str]:
    stems = list(_MONTHS.values())[month - 1] if 1 <= month <= 12 else ()
    return [f"{stem}{number}" for stem in stems]


def suggest_source(identifiers: Iterable[str], picked_by: str = "id_column") -> str:
    """Suggest what to load, judging by the form of some identifiers that match no gene.

    `picked_by` is the parameter with which the user can choose other identifiers.
    """
    sample = list(identifiers)[:500]
    seen = Counter(
        kind
        for identifier in sample
        for kind, (pattern, _) in _KINDS.items()
        if re.fullmatch(pattern, identifier)
    )
    for kind, count in seen.most_common(1):
        if 2 * count > len(sample):
            return (
                f"These look like {kind}. Load their names first, from {_KINDS[kind][1]}: "
                f"{command('load', 'FILE')}, or {command('fetch', 'ORGANISM')}."
            )
    return (
        "If they are another organism's, load its annotations first "
        f"({command('fetch', 'ORGANISM')}). If the organism is right, say so with "
        f"{parameter('taxon')}, or pick other names with {parameter(picked_by)}."
    )
