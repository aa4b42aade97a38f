"""Fit names into a given width, measured in the font that matplotlib draws them in."""

import textwrap
from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import LoadFlags

from annograph.core.text import printable

LINE_HEIGHT = 1.18
_INSTALLED = set(fontManager.get_font_names())
FONTS = [*[name for name in ("Arial", "Liberation Sans") if name in _INSTALLED][:1], "DejaVu Sans"]
"""Journals ask for Arial. matplotlib's own font has the characters that Arial lacks."""


@cache
def _ems(character: str) -> float:
    font = get_font(findfont(FontProperties(FONTS[0])))
    if not font.get_char_index(ord(character)):
        return 1
    font.set_size(100, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / 100


@lru_cache(maxsize=2**16)
def text_width(text: str, size: float) -> float:
    """Measure one line of text, in the unit of its font size."""
    return size * sum(map(_ems, text))


def clip(text: str, width: float, size: float) -> str:
    """Shorten text to one line. It is cut in the middle, since names often differ at their end."""
    line = text = printable(text)
    kept = min(len(text), int(5 * width / size))
    while text_width(line, size) > width and (kept := kept - 1) > 0:
        end = text[len(text) - kept // 2 :]
        end = end[max(end.find(" "), 0) :]
        line = f"{text[: kept - len(end)].rstrip()}…{end}"
    return line


@lru_cache(maxsize=2**14)
def wrap(text: str, width: float, max_lines: int, size: float) -> tuple[str, ...]:
    """Wrap text to at most `max_lines` lines, and shorten the last if it is too long."""
    rest, lines = printable(text).strip(), list[str]()
    while len(lines) < max_lines - 1 and text_width(rest, size) > width:
        fitting = 1
        while text_width(rest[: fitting + 1], size) <= width:
            fitting += 1
        # Names such as HALLMARK_HYPOXIA break at their underscores, as they do at hyphens.
        end = len(textwrap.wrap(rest[: 2 * fitting].replace("_", "-"), fitting)[0])
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return (*lines, clip(rest, width, size))


def literal(text: str) -> str:
    """Keep matplotlib from reading text between dollar signs as a formula."""
    return text.replace("$", r"\$")
