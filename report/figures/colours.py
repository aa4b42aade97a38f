"""The colours: vermilion for up and blue for down, which colour-blind readers can tell apart."""

import math
from collections.abc import Mapping
from functools import cache

import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap, ListedColormap, to_hex

INK = "#1d2430"
MUTED = "#5b6472"
RULE = "#b4bbc6"
GRID = "#e6e9ee"
BLANK = "#f4f5f7"
WHITE = "#ffffff"

_RAMPS = {
    "up": ("#fff4ea", "#f6a062", "#b23a06"),
    "down": ("#eef6fd", "#7ab4e0", "#0c5096"),
    "abs": ("#f6f2fb", "#b49ed6", "#58328e"),
}
_STEPS = 40


class Palette:
    """The shades of each direction. Its own `colours` take precedence over a diverging `cmap`."""

    def __init__(
        self, cmap: Colormap | None = None, colours: Mapping[str, str] | None = None
    ) -> None:
        strengths, self._shades = np.linspace(0, 1, _STEPS + 1), {}
        for direction, ramp in _RAMPS.items():
            own = (colours or {}).get(direction)
            if cmap and not own:
                shades = cmap(0.5 + strengths / (-2 if direction == "down" else 2))
            else:
                ends = ("#f7f7f7", own) if own else ramp
                shades = LinearSegmentedColormap.from_list(direction, ends)(strengths)
            self._shades[direction] = [to_hex(shade) for shade in shades]
        self.scale = self._shades["down"][::-1] + self._shades["up"]
        """The colours from the most negative value to the most positive."""
        self.cmap = cmap if cmap and not colours else ListedColormap(self.scale)

    def shade(self, direction: str, strength: float = 1) -> str:
        """Return the colour of a direction, from pale at strength 0 to full at 1."""
        return self._shades[direction][round(min(strength, 1) * _STEPS)]

    def colour(self, value: float, limit: float, unsigned: bool) -> str:
        """Return the colour of a value, fullest at `limit` and beyond."""
        if math.isnan(value):
            return BLANK
        return self.shade("abs" if unsigned else "down" if value < 0 else "up", abs(value) / limit)


PALETTE = Palette()


@cache
def text_colour_on(fill: str) -> str:
    """Choose dark or white text, whichever is more legible on this fill."""
    red, green, blue = bytes.fromhex(fill[1:])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else WHITE
