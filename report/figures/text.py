"""Measure and wrap text with Arial's character widths, without loading a font."""

from functools import lru_cache

from annograph.core.text import printable

SIZE = 12.0
SMALL = 11.0
LINE_HEIGHT = 1.18
BASELINE = 0.35
"""The distance from the middle of a line down to its baseline, as a fraction of the font size."""

_LETTERS_BY_WIDTH = {
    0.23: "ijl'",
    0.28: " !,./:;I[\\]ft|",
    0.36: '()-`r{}"',
    0.50: "Jcksvxyz*^",
    0.56: "#$0123456789?L_abdeghnopqu–",
    0.61: "+<=>~FTZ−",
    0.67: "&ABEKPSVXY",
    0.73: "CDHNRUw",
    0.78: "GOQ",
    0.84: "Mm",
}
_EMS = {letter: ems for ems, letters in _LETTERS_BY_WIDTH.items() for letter in letters}
_WIDEST = 1.02


@lru_cache(maxsize=2**16)
def text_width(text: str, size: float = SIZE) -> float:
    """Estimate the width in pixels, erring on the wide side."""
    return size * sum([_EMS.get(letter, _WIDEST) for letter in text])


def clip(text: str, width: float, size: float = SIZE) -> str:
    """Shorten text to one line of this width, with an ellipsis where it is cut."""
    text = printable(text)
    if text_width(text, size) <= width:
        return text
    return text[: _fitting_characters(text, width - size, size)].rstrip() + "…"


@lru_cache(maxsize=2**14)
def wrap(text: str, width: float, max_lines: int, size: float = SIZE) -> tuple[str, ...]:
    """Wrap text to at most `max_lines` lines, breaking after a space or hyphen where possible."""
    rest, lines = printable(text).strip(), list[str]()
    while len(lines) < max_lines - 1 and text_width(rest, size) > width:
        fitting = _fitting_characters(rest, width, size)
        cut = max(rest.rfind(" ", 0, fitting + 1), *(rest.rfind(c, 0, fitting) for c in "-_/")) + 1
        cut = cut if cut > fitting / 3 else fitting
        lines.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    return (*lines, clip(rest, width, size))


def _fitting_characters(text: str, width: float, size: float) -> int:
    for number, letter in enumerate(text):
        width -= size * _EMS.get(letter, _WIDEST)
        if width < 0:
            return max(number, 1)
    return len(text)
