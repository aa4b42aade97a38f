"""Building gene sets whose members have signed weights."""

from dataclasses import replace

import numpy as np
import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge, SetCollection
from annograph.core.text import count
from annograph.loader.knowledge.build import build_gene_sets
from annograph.loader.tables.vocabulary import MISSING_NUMBERS

SIGNS = {
    # This comes first, so that a single dash gets the sign -1 below.
    **dict.fromkeys(("unknown", *MISSING_NUMBERS), np.nan),
    **dict.fromkeys(("activation", "activates", "activator", "stimulation"), 1.0),
    **dict.fromkeys(("positive", "up", "+"), 1.0),
    **dict.fromkeys(("repression", "represses", "repressor", "negative", "down", "-"), -1.0),
    **dict.fromkeys(("inhibition", "inhibits", "inhibitor"), -1.0),
    **dict.fromkeys(("both", "dual", "+-", "+/-"), 0.0),
}
"""The weight for each word that gives a mode of regulation, in lower case."""


def build_weighted_sets(
    name: str, rows: pd.DataFrame, collection: SetCollection = "pathways"
) -> Knowledge:
    """Build gene sets as `build_gene_sets` does. Refuse an empty table or an infinite weight."""
    if rows.empty:
        raise InputError(f"no row of {name} puts a gene in a set. Check its columns.")
    if "weight" in rows and np.isinf(rows["weight"]).any():
        gene = rows["gene"][np.isinf(rows["weight"])].iloc[0]
        raise InputError(f"{name} gives {gene} an infinite weight. Replace it with a number.")
    return replace(build_gene_sets(rows), collection=collection)


def weight_notes(links: pd.DataFrame) -> list[str]:
    """Return notes on the members of weighted sets that have no weight, or several."""
    if "weight" not in links:
        return []
    weights = links.groupby(["start", "end"], sort=False)["weight"].count()
    notes = []
    if missing := int((weights == 0).sum()):
        notes.append(f"No sign is given for {count(missing, 'link')}. Activity scores count 1.")
    if several := int((weights > 1).sum()):
        notes.append(
            f"Several weights are given for {count(several, 'link')}. Each gets their mean, "
            "which is 0 for 1 and -1."
        )
    return notes
