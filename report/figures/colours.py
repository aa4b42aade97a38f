"""The colours: vermilion for up and blue for down, which colour-blind readers can tell apart."""

import math
from functools import cache

INK = "#1d2430"
MUTED = "#5b6472"
RULE = "#b4bbc6"
GRID = "#e6e9ee"
BLANK = "#f4f5f7"
WHITE = "#ffffff"

_RAMPS = {
    "up": ((255, 244, 234), (246, 160, 98), (178, 58, 6)),
    "down": ((238, 246, 253), (122, 180, 224), (12, 80, 150)),
    "abs": ((246, 242, 251), (180, 158, 214), (88, 50, 142)),
}
_STEPS = 40


def shade(direction: str, strength: float = 0.85) -> str:
    """Return the colour of a direction, from pale at strength 0 to dark at 1."""
    return _step(direction, round(min(strength, 1) * _STEPS))


def diverging(value: float, limit: float) -> str:
    """Return the colour of a signed value, darkest at `limit` and beyond."""
    if math.isnan(value):
        return BLANK
    return shade("down" if value < 0 else "up", abs(value) / limit)


@cache
def text_colour_on(fill: str) -> str:
    """Choose dark or white text, whichever is more legible on this fill."""
    red, green, blue = bytes.fromhex(fill[1:])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else WHITE


@cache
def _step(direction: str, step: int) -> str:
    pale, middle, dark = _RAMPS[direction]
    share = 2 * step / _STEPS
    start, end, share = (pale, middle, share) if share <= 1 else (middle, dark, share - 1)
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(start, end, strict=True)).hex()
