"""Group and name many contrasts by their metadata."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from annograph.core.results import META

_MAX_KEYS = 12
_FEW_CONTRASTS = 30


class ContrastGroup(NamedTuple):
    name: str
    columns: list[int]
    """The positions of its contrasts."""
    names: list[str]

    @property
    def full_names(self) -> list[str]:
        """Its contrasts' names, each with that of the group unless that is one of its words."""
        word = re.compile(rf"(?<![^\W_]){re.escape(self.name)}(?![^\W_])")
        return [
            f"{self.name}: {own}" if self.name and not word.search(own) else own
            for own in self.names
        ]


def grouped(names: Sequence[str], values: Sequence[str] | None = None) -> list[ContrastGroup]:
    """Group contrasts that have one value, in the order in which the values first occur."""
    members = defaultdict(list)
    for position, value in enumerate(values or [""] * len(names)):
        members[value].append(position)
    return [ContrastGroup(value, own, [names[i] for i in own]) for value, own in members.items()]


def groupings(contrasts: pd.DataFrame) -> dict[str, list[ContrastGroup]]:
    """Group by each key that tells contrasts apart, the best first. The empty key groups none."""
    names = contrasts["contrast"].tolist()
    found = {}
    if contrasts["experiment"].nunique() > 1:
        found["experiment"] = grouped(names, contrasts["experiment"].tolist())
        names = (contrasts["experiment"] + "/" + contrasts["contrast"]).tolist()
    found[""] = grouped(names)
    meta = {
        str(key).removeprefix(META): values.fillna("")
        for key, values in contrasts.items()
        if str(key).startswith(META) and values.nunique(dropna=False) > 1
    }
    keys = sorted(meta, key=lambda key: _merit(meta[key]), reverse=True)[:_MAX_KEYS]
    by_key = {
        key: sorted(grouped(names, meta[key].tolist()), key=lambda own: value_order(own.name))
        for key in keys
    }
    return {key: by_key[key] for key in keys[:1] if _merit(meta[key])[0]} | found | by_key


def value_order(value: str) -> tuple[bool, float, str]:
    """Sort metadata values: numbers by size, then words by the alphabet, and a blank last."""
    number = pd.to_numeric(value, errors="coerce")
    return not value, math.inf if pd.isna(number) else number, value.casefold()


def _merit(values: pd.Series[str]) -> tuple[bool, bool, int, float]:
    """Rate a key. The best has words for most contrasts, and the most groups of several."""
    given = values[values != ""]
    is_text = bool(pd.to_numeric(given, errors="coerce").isna().any())
    repeats = given.nunique() <= 0.8 * len(given)
    describes = is_text and 2 * len(given) > len(values)
    # Values that never repeat are words for a few contrasts, or else codes such as accessions.
    are_words = len(values) <= _FEW_CONTRASTS and given.str.contains(r"\d").mean() < 0.5
    usable = describes and (repeats or are_words)
    return usable, repeats, given.nunique(), given.str.len().sum()
