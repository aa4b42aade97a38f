"""`--min-score` for the sources that have a score for each row."""

from collections.abc import Sequence

from annograph.core.arrays import Flags, Floats
from annograph.core.errors import InputError, listing

SCORE = ("combined score", "score", "weight", "confidence", "correlation")
"""The names of a column of scores."""


def reaching(name: str, scores: Floats, least: float) -> Flags:
    """Which rows have at least this score. A row without a score does not."""
    keep = scores >= least
    if not keep.any():
        raise InputError(f"no link in {name} has a score of {least:g}. Lower --min-score.")
    return keep


def kept_note(least: float) -> str:
    return f"Kept the links with a score of at least {least:g} (--min-score)."


def no_scores(names: Sequence[str]) -> InputError:
    """The error for a `--min-score` that would leave out nothing."""
    return InputError(
        f"{listing(names)} {'have' if len(names) > 1 else 'has'} no column of scores. "
        "Leave out --min-score, or give a table with a column named score."
    )
