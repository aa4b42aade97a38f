"""The room that text takes in Arial and its twins, known without loading a font."""

from functools import lru_cache

from annograph.core.text import printable

SIZE = 12.0
SMALL = 11.0
LEADING = 1.18
BASELINE = 0.35
"""How far below the middle of a line its letters stand, as a share of their size."""

_CLASSES = {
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
_EMS = {letter: ems for ems, letters in _CLASSES.items() for letter in letters}
_WIDEST = 1.02


@lru_cache(maxsize=2**16)
def text_width(text: str, size: float = SIZE) -> float:
    """The width in pixels, erring on the wide side."""
    return size * sum([_EMS.get(letter, _WIDEST) for letter in text])


def clip(text: str, width: float, size: float = SIZE) -> str:
    """One line that fits, with a mark where the rest is cut."""
    text = printable(text)
    if text_width(text, size) <= width:
        return text
    return text[: _fitting(text, width - size, size)].rstrip() + "…"


@lru_cache(maxsize=2**14)
def wrap(text: str, width: float, most: int, size: float = SIZE) -> tuple[str, ...]:
    """At most so many lines that fit, broken after a space or a hyphen where there is one."""
    rest, lines = printable(text).strip(), list[str]()
    while len(lines) < most - 1 and text_width(rest, size) > width:
        room = _fitting(rest, width, size)
        cut = max(rest.rfind(" ", 0, room + 1), *(rest.rfind(c, 0, room) for c in "-_/")) + 1
        cut = cut if cut > room / 3 else room
        lines.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    return (*lines, clip(rest, width, size))


def _fitting(text: str, width: float, size: float) -> int:
    for number, letter in enumerate(text):
        width -= size * _EMS.get(letter, _WIDEST)
        if width < 0:
            return max(number, 1)
    return len(text)
