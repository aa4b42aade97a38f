"""Those of an experiment's stored notes that a report's methods paragraph reads again."""

import re
from collections.abc import Sequence

FLIPPED = "Up and down are exchanged."
_TOOL = re.compile(r"Read .* as (.+) results: [\d,]+ rows")
_SAMPLES = re.compile(r"Read (?P<samples>[\d,]+ \w+) (?P<treatment>as .*)\.")


def read_as(tool: str) -> str:
    """Return the words that follow a file's name in the first note."""
    return f" as {tool} results"


def tool_in(notes: Sequence[str]) -> str:
    """Return the tool whose table was read, or an empty string."""
    return next((found[1] for note in notes if (found := _TOOL.match(note))), "")


def normalisation_in(notes: Sequence[str]) -> str:
    """Say how a sample matrix was read and normalised, or return an empty string."""
    found = next(filter(None, map(_SAMPLES.fullmatch, notes)), None)
    return f"The {found['samples']} were read {found['treatment']}" if found else ""
