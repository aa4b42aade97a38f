"""Render a drawing as inline SVG, with the data attributes that the report's scripts use."""

from html import escape

from markupsafe import Markup

from annograph.report.figures.colours import INK
from annograph.report.figures.drawing import Box, Dot, Drawing, Item, Line, Mark, Text
from annograph.report.figures.text_metrics import BASELINE, SIZE


def svg(drawing: Drawing) -> Markup:
    """Return an inline SVG element, in which all text is escaped."""
    width, height = round(drawing.width), round(drawing.height)
    return Markup(
        f'<svg viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="img" '
        f'style="--width:{width}px" aria-label="{escape(drawing.description)}" '
        f'font-size="{SIZE:g}" fill="{INK}" text-anchor="middle">'
        f"{''.join(map(_element, drawing.marks))}</svg>"
    )


def _element(mark: Mark | Item) -> str:
    if isinstance(mark, Text):
        return _text(mark)
    if isinstance(mark, Line):
        attributes = f' data-ends="{mark.ends[0]} {mark.ends[1]}"' if mark.ends else ""
        attributes += ' stroke-dasharray="4 3"' if mark.dashed else ""
        path = f"M{mark.x1:.0f} {mark.y1:.0f}L{mark.x2:.0f} {mark.y2:.0f}"
        return f'<path d="{path}" stroke="{mark.stroke}"{attributes}/>'
    if isinstance(mark, Box):
        return (
            f'<rect x="{mark.x:.1f}" y="{mark.y:.1f}" width="{mark.width:.1f}" '
            f'height="{mark.height:.1f}" rx="{mark.radius}" '
            f'fill="{mark.fill}" stroke="{mark.stroke}"/>'
        )
    if isinstance(mark, Dot):
        return (
            f'<circle cx="{mark.x:.1f}" cy="{mark.y:.1f}" r="{mark.radius:.1f}" '
            f'fill="{mark.fill}" stroke="{mark.stroke}" stroke-width=".7"/>'
        )
    attributes = "" if mark.node is None else f' data-node="{mark.node}"'
    attributes += f' data-gene="{escape(mark.gene)}"' if mark.gene else ""
    attributes += f' data-target="{escape(mark.target)}"' if mark.target else ""
    return f'<g data-tip="{escape(mark.tip)}"{attributes}>{"".join(map(_element, mark.marks))}</g>'


def _text(text: Text) -> str:
    attributes = "" if text.anchor == "middle" else f' text-anchor="{text.anchor}"'
    attributes += "" if text.size == SIZE else f' font-size="{text.size:g}"'
    attributes += "" if text.fill == INK else f' fill="{text.fill}"'
    attributes += ' font-weight="bold"' if text.bold else ""
    attributes += (
        f' transform="rotate({-text.angle} {text.x:.1f} {text.y:.1f})"' if text.angle else ""
    )
    y = text.y + BASELINE * text.size
    return f'<text x="{text.x:.1f}" y="{y:.1f}"{attributes}>{escape(text.text, quote=False)}</text>'
