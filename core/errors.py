"""The failures that a user can mend. Each message names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class AnnographError(Exception):
    """Anything that the command line reports in one message, without a traceback."""


class InputError(AnnographError, ValueError):
    """A file, table, name or option cannot be used as given."""


class StoreError(AnnographError):
    """The database cannot be installed, started, reached or written."""


def listing(items: Iterable[object], most: int = 8) -> str:
    """The first few items for a message, and how many more there are."""
    names = [str(item) for item in items]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a mistyped name, with the nearest known names or else the choices."""
    choices = {choice.casefold(): choice for choice in known}
    if close := get_close_matches(name.casefold(), choices, n=3):
        remedy = f"Did you mean {' or '.join(choices[match] for match in close)}?"
    elif choices:
        remedy = f"Choose from: {listing(choices.values(), 20)}."
    else:
        remedy = "There is none yet."
    return InputError(f"there is no {kind} named {name!r}. {remedy}")
