"""OmniPath's tables: annotations such as PROGENy and Hallmark, and the signs of interactions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.arrays import Flags
from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.options import LoadOptions
from annograph.core.text import listing
from annograph.loader.knowledge.columns import split_list_cells, text_cells
from annograph.loader.knowledge.formats import Format
from annograph.loader.knowledge.weights import build_weighted_sets
from annograph.loader.tables.numbers import is_missing
from annograph.loader.tables.table import Table

_COMPLEX = "COMPLEX:"
_FAMILIES = {"AP1": "JUN|FOS", "NFKB": "NFKB|REL"}
"""CollecTRI's two complexes, which OmniPath lists as each of their dimers."""
_LONG = ("genesymbol", "label", "value", "record_id")
_TOP_GENES = 500
"""PROGENy's full model has a weight for every gene. This many are its usual footprint."""


def has_signs(table: Table) -> bool:
    return bool(table.find("is_stimulation") and table.find("is_inhibition"))


def is_transcriptional(table: Table) -> bool:
    """Return whether a table of interactions says that they are of transcription factors."""
    marks = {"dorothea_level": "[A-E]", "type": "^transcriptional", "sources": "CollecTRI|DoRothEA"}
    return has_signs(table) and any(
        table.text(column).str.contains(pattern).mean() > 0.9
        for name, pattern in marks.items()
        if (column := table.find(name))
    )


def signed_targets(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """Add `weight` to a table's rows. Where both signs are reported, the consensus decides."""
    up, down = _flags(table, "is_stimulation"), _flags(table, "is_inhibition")
    consensus = 1.0 * _flags(table, "consensus_stimulation") - _flags(table, "consensus_inhibition")
    weights = np.select([up & down, up, down], [consensus, 1.0, -1.0], np.nan)
    names = rows["evidence"]
    for family, subunits in _FAMILIES.items():
        names = names.mask(names.str.fullmatch(rf"({subunits})\w*_\w+|\w+_({subunits})\w*"), family)
    return rows.assign(evidence=names, weight=weights)


def _flags(table: Table, name: str) -> Flags:
    column = table.find(name)
    if column is None:
        return np.zeros(len(table), bool)
    return table.text(column).str.lower().isin(["true", "1", "1.0"]).to_numpy(bool)


def recognise(table: Table) -> bool:
    columns = set(table.columns)
    wide = {"genesymbol", "geneset"}, {"genesymbol", "pathway", "entity_type"}
    return columns.issuperset(_LONG) or any(map(columns.issuperset, wide))


def read(table: Table, _options: LoadOptions) -> Knowledge:
    records = pd.DataFrame({column: text_cells(table, column) for column in table.columns})
    if set(_LONG) <= set(table.columns):
        records = _by_record(records)
    column = next((name for name in ("geneset", "pathway") if name in records), None)
    if column is None or "genesymbol" not in records:
        raise InputError(
            f"{table.name} needs genesymbol, and geneset or pathway, but has "
            f"{listing(records.columns)}. Save its genes and sets in columns gene and set."
        )
    rows = pd.DataFrame({"gene": records["genesymbol"], "evidence": records[column]}).fillna("")
    notes: tuple[str, ...] = ()
    if "weight" in records:
        rows["weight"] = _numbers(table.name, records["weight"])
    if "weight" in records and "p_value" in records:
        rows = rows.assign(p=_numbers(table.name, records["p_value"])).drop_duplicates()
        rows = rows.sort_values(["p", "gene"]).groupby("evidence").head(_TOP_GENES)
        notes = (f"Kept at most {_TOP_GENES} genes of each set, by their p-values.",)
    sets = build_weighted_sets(table.name, _subunits(table.name, rows[rows["evidence"] != ""]))
    return replace(sets, notes=notes)


def _by_record(cells: pd.DataFrame) -> pd.DataFrame:
    """Turn the rows of one label and value each into a row for each record."""
    cells = cells[cells["label"] != "genesymbol"].drop_duplicates(["record_id", *_LONG[:2]])
    wide = cells.set_index(["record_id", "genesymbol", "label"])["value"].unstack()
    return wide.reset_index("genesymbol").reset_index(drop=True)


def _numbers(name: str, cells: pd.Series[str]) -> pd.Series[float]:
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    if others := [cell for cell in cells[numbers.isna()].dropna() if not is_missing(cell)]:
        raise InputError(
            f"{name} has the {cells.name} {others[0][:60]!r}, which is not a number. "
            "Download it again."
        )
    return numbers


def _subunits(name: str, rows: pd.DataFrame) -> pd.DataFrame:
    """Give each gene of COMPLEX:A_B a row of its own."""
    genes = rows["gene"].astype("str")
    listed = genes.str.removeprefix(_COMPLEX).str.replace("_", "///")
    rows = rows.assign(gene=genes.mask(genes.str.startswith(_COMPLEX), listed))
    return split_list_cells(name, rows, "gene", "///")


ANNOTATIONS = Format(
    "omnipath", "gene sets (OmniPath's annotations)", read, recognise, may_have_p_values=True
)
