"""Find the genes that characterise a group of contrasts, or distinguish two groups."""

import numpy as np
import pandas as pd

from annograph.analysis.registry import SignatureOptions
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.text import listing

SIGNATURE_COLUMNS = ["id", "name", "pattern", "of", "of_rank", "against", "against_rank"]
_CONTRAST = ["experiment", "contrast"]
_PATTERNS = np.array(["opposite", "of", "against", "same"])


def signature(
    table: pd.DataFrame,
    of: pd.DataFrame,
    against: pd.DataFrame | None = None,
    top: int = SignatureOptions.top,
) -> pd.DataFrame:
    """List the genes that are among the `top` of every contrast of a group, in one direction.

    `table` is a ksd result that reaches down to rank `top`. `of` and `against` list each group's
    contrasts as `experiment` and `contrast`. In the result, `of` and `against` give a gene's
    direction in that group ("" where it is not in all top lists) and `of_rank` and `against_rank`
    its worst rank there. `pattern` is, in the order of the rows: "opposite", "of" or "against" for
    one group only, and "same". These are Tables 2 and 3 of Gao et al. 2009.
    """
    groups = _keys(of), _keys(of[:0] if against is None else against)
    if both := groups[0].intersection(groups[1]).tolist():
        raise InputError(
            f"{listing(map('/'.join, both))} cannot be in both {parameter('of')} and "
            f"{parameter('against')}. Narrow one of the two."
        )
    genes = _comparable_genes(table, groups[0].union(groups[1]))
    best = genes[genes["rank"] <= top]
    found = _in_every_list(best, groups[0], "of").merge(
        _in_every_list(best, groups[1], "against"), how="outer", on="id"
    )
    found = found.fillna({"of": "", "against": ""})
    pattern = np.select(
        [found["against"] == "", found["of"] == "", found["of"] == found["against"]], [1, 2, 3]
    )
    found["pattern"] = _PATTERNS[pattern]
    found["name"] = best.groupby("id")["name"].first().loc[found["id"]].to_numpy()
    worst = found[["of_rank", "against_rank"]].max(axis=1).to_numpy(float)
    return found[SIGNATURE_COLUMNS].iloc[np.lexsort((worst, pattern))].reset_index(drop=True)


def _keys(table: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(table[_CONTRAST])


def _comparable_genes(table: pd.DataFrame, contrasts: pd.MultiIndex) -> pd.DataFrame:
    """Select the contrasts' gene rows: up and down if all contrasts have those, or else abs."""
    genes = table[(table["kind"] == "gene") & _keys(table).isin(contrasts)]
    if missing := contrasts.difference(_keys(genes).tolist()).tolist():
        raise InputError(
            f"KSD has ranked no gene of {listing(map('/'.join, missing))}. Leave it out of the "
            f"group, or choose another {parameter('direction')} or {parameter('evidence')}."
        )
    for part in genes[genes["direction"] != "abs"], genes[genes["direction"] == "abs"]:
        if contrasts.isin(_keys(part).unique()).all():
            return part
    raise InputError(
        "some of these contrasts have no signed values, so their genes are neither up nor down. "
        f"Use {parameter(direction='abs')}."
    )


def _in_every_list(best: pd.DataFrame, contrasts: pd.MultiIndex, group: str) -> pd.DataFrame:
    ranks = best[_keys(best).isin(contrasts)].groupby(["id", "direction"])["rank"]
    worst = ranks.max()[ranks.size() == contrasts.nunique()].astype("Int64")
    return worst.reset_index().rename(columns={"direction": group, "rank": f"{group}_rank"})
