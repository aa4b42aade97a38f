"""The errors that a user can fix. Each message names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches

from annograph.core.text import listing


class AnnographError(Exception):
    """The base class of the errors that annograph explains in one message."""


class InputError(AnnographError, ValueError):
    """A file, table, name or option cannot be used as given."""


class UnknownNameError(InputError):
    """Nothing has the name that was given."""


class StoreError(AnnographError):
    """The database cannot be installed, started, reached or written."""


class CancelledError(AnnographError):
    """The call was stopped by `Monitor.cancel`."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Make the error for a mistyped name, with the nearest known names or else the choices."""
    choices = {choice.casefold(): choice for choice in known}
    if close := get_close_matches(name.casefold(), choices, n=3):
        remedy = f"Did you mean {' or '.join(choices[match] for match in close)}?"
    elif choices:
        remedy = f"Choose from: {listing(choices.values(), 20)}."
    else:
        remedy = "There is none yet."
    return UnknownNameError(f"there is no {kind} named {name!r}. {remedy}")
