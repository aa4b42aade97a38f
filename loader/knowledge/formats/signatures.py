"""A GMT file of signatures, in which NAME_UP and NAME_DN are the two halves of one signed set."""

import pandas as pd

from annograph.core.errors import InputError
from annograph.core.knowledge import Knowledge
from annograph.core.monitor import parameter
from annograph.core.options import LoadOptions
from annograph.loader.knowledge.formats import Format, gmt
from annograph.loader.knowledge.weights import build_weighted_sets
from annograph.loader.tables.input_file import InputFile
from annograph.loader.tables.stream import line_cells

_ENDINGS = {1: r"(?i)([^\s_.-])[\s_.-]+up$", -1: r"(?i)([^\s_.-])[\s_.-]+(?:down|dn)$"}


def recognise(file: InputFile) -> bool:
    """Recognise a GMT in which at least half of the sets pair up.

    A collection of pathways with a few such names, like Hallmark, keeps its sets.
    """
    if not gmt.recognise(file):
        return False
    names = pd.Series([cells[0] for cells in line_cells(file).values()], dtype="str")
    return bool(2 * len(_halves(names)) >= names.nunique())


def read(file: InputFile, options: LoadOptions) -> Knowledge:
    return gmt.read_members(file, options, _pair_up)


def without_direction(names: pd.Series[str], sign: int) -> pd.Series[str]:
    """Remove a final UP from the names if `sign` is 1, and a final DOWN or DN if it is -1."""
    return names.str.replace(_ENDINGS[sign], r"\1", regex=True)


def _halves(names: pd.Series[str]) -> pd.DataFrame:
    """Return the `signature` and `sign` of each name that has its other half, indexed by name."""
    names = names.drop_duplicates()
    up, down = (
        pd.DataFrame({"name": names, "signature": without_direction(names, sign), "sign": sign})
        for sign in _ENDINGS
    )
    halves = pd.concat([up, down]).set_index("name")
    # This also drops the names without an ending, which are their own signature.
    halves = halves[~halves["signature"].isin(names)]
    return halves[halves.groupby("signature")["sign"].transform("nunique") == 2]


def _pair_up(name: str, members: pd.DataFrame) -> Knowledge:
    names = members["evidence"]
    halves = _halves(names)
    if halves.empty:
        raise InputError(
            f"no two sets of {name} have one name with UP and with DOWN or DN at its end. Give "
            f"two files as {parameter('up')} and {parameter('down')}, or leave out "
            f"{parameter('format')}."
        )
    weights = names.map(halves["sign"]).astype(float)
    if "weight" in members:
        weights = (weights * members["weight"].abs().fillna(1)).fillna(members["weight"])
    rows = members.assign(evidence=names.map(halves["signature"]).fillna(names), weight=weights)
    return build_weighted_sets(name, rows, "signatures")


FORMAT = Format("signatures", "signatures (GMT, with UP and DOWN sets)", read, recognise)
