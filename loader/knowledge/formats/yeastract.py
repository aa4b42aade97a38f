"""YEASTRACT's two-column export: a regulator and its target, separated by a semicolon.

Whether it was made for activators, inhibitors or both is not in the file.
"""

import re
from dataclasses import replace

import pandas as pd

from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.formats import Format, regulons
from annograph.loader.knowledge.weights import build_weighted_sets
from annograph.loader.tables.table import Table

_FILE_NAME = re.compile(r"(?i)yeastract|RegulationTwoColumn")
_PROTEIN = r"[A-Z][a-z]{2}\d+p"


def recognise(table: Table) -> bool:
    """Recognise the export's name, or a few regulators with many targets that include them."""
    if len(table.columns) < 2 or table.has_header:
        return False
    if _FILE_NAME.search(table.name):
        return True
    if len(table.columns) > 2:
        return False
    sources, targets = _gene_names(table.text(table.columns[0])), table.text(table.columns[1])
    among_targets = sources.drop_duplicates().isin(targets).mean() > 0.2
    few = targets.nunique() >= 5 * sources.nunique()
    return bool(table.separator == ";" and among_targets and few)


def read(table: Table, options: LoadOptions) -> Knowledge:
    plain = regulons.REGULONS.read(table, options)
    rows = plain.links.rename(columns={"start": "gene"})
    rows["evidence"] = _gene_names(rows["end"])
    found = build_weighted_sets(table.name, rows, "regulators")
    return replace(found, scored=plain.scored, notes=plain.notes)


def _gene_names(regulators: pd.Series[str]) -> pd.Series[str]:
    """Write a protein such as Msn2p as its gene, MSN2."""
    return regulators.mask(regulators.str.fullmatch(_PROTEIN), regulators.str[:-1].str.upper())


FORMAT = Format("yeastract", "regulons (YEASTRACT)", read, recognise)
