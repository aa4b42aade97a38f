"""Formatting numbers and names for messages and reports."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import SupportsInt

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    """Replace control characters, and those that XML forbids, with spaces."""
    return _CONTROL.sub(" ", str(text))


def shorten(text: str, most: int) -> str:
    """Truncate text to `most` characters, ending with an ellipsis."""
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def sentence(message: str) -> str:
    """Start an error's message with a capital, unless it starts with a name such as a file's."""
    return message[0].upper() + message[1:] if re.match(r"[a-z]+ ", message) else message


def count(amount: SupportsInt, noun: str) -> str:
    """Write a number with its noun, as in "1 gene" and "1,200 genes"."""
    return f"{int(amount):,} {noun}{'' if amount == 1 else 's'}"


def number(value: float) -> str:
    """Write a number with about three significant digits, and a true minus sign."""
    return (f"{value:,.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.3g}").replace("-", "−")


def probability(p: float) -> str:
    """Write a p-value with two significant digits. NaN gives an empty string."""
    if math.isnan(p):
        return ""
    return f"{p:.2g}" if p >= 0.0005 or p == 0 else f"{p:.1e}".replace("e-0", "e-")


def series(words: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def listing(items: Iterable[object], most: int = 8) -> str:
    """List the first few items for a message, and say how many more there are."""
    names = [str(item) for item in items]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
