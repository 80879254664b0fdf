"""Draws a board as SVG."""

from __future__ import annotations

from html import escape

from .. import _checks as checks
from .layout import BASELINE_DROP, INK, Box, Circle, Cross, Group, Layout, Line, Shape, Text
from .scene import Scene

DEFAULT_SCALE, DEFAULT_PIXELS = 1.8, 620  # Unless a size is given, a picture is within both.


def tag(name: str, text: object = None, **attributes: object) -> str:
    """An attribute that is `None` is left out."""
    listed = ""
    for key, value in attributes.items():
        if value is not None:
            written = f"{value:g}" if isinstance(value, float) else value
            listed += f' {key.replace("_", "-")}="{written}"'
    return f"<{name}{listed}/>" if text is None else f"<{name}{listed}>{escape(str(text))}</{name}>"


def label(text: object, x: float, y: float, size: float, fill: str = INK) -> str:
    """Text that is centred on a point."""
    return tag("text", text, x=x, y=y + BASELINE_DROP * size, font_size=size, fill=fill)


def draw(scene: Scene, size: object) -> str:
    """`size` is the width in pixels, or None for the default."""
    layout = Layout(scene)
    width, height = layout.width, layout.height
    default = round(width * min(DEFAULT_SCALE, DEFAULT_PIXELS / max(width, height)))
    pixels = default if size is None else checks.bounded(size, "size", 16, 20_000)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{pixels}" '
        f'height="{max(1, round(pixels * height / width))}" role="img" font-family="sans-serif" '
        'text-anchor="middle">',
        tag("title", scene.title),
        tag("rect", width=width, height=height, rx=6, fill=layout.background),
        *map(_element, layout.empty_board()),
        *map(_element, layout.position()),
        "</svg>",
    ]
    return "\n".join(parts)


def _element(shape: Shape | Group) -> str:
    match shape:
        case Circle(x, y, radius, fill, stroke, width):
            return tag("circle", cx=x, cy=y, r=radius, fill=fill or "none", **_pen(stroke, width))
        case Box(x, y, width, height, fill, stroke, radius):
            place = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height}
            return tag("rect", **place, rx=radius or None, fill=fill or "none", stroke=stroke)
        case Line(x, y, right, down, stroke, width, opacity):
            ends = {"x1": x, "y1": y, "x2": x + right, "y2": y + down, "stroke_linecap": "round"}
            return tag("line", **ends, **_pen(stroke, width), opacity=_unless_one(opacity))
        case Cross(x, y, reach, stroke, width):
            side = f"{2 * reach:g}"
            path = f"M{x - reach:g} {y - reach:g}l{side} {side}m0 -{side}l-{side} {side}"
            return tag("path", d=path, **_pen(stroke, width), stroke_linecap="round")
        case Text(x, y, text, size, fill):
            return label(text, x, y, size, fill)
        case Group(kind, title, shapes):
            parts = [f'<g class="{kind}">', tag("title", title), *map(_element, shapes), "</g>"]
            return "\n".join(parts)


def _pen(stroke: str | None, width: float) -> dict[str, object]:
    return {"stroke": stroke, "stroke_width": _unless_one(width)}


def _unless_one(number: float) -> float | None:
    return None if number == 1 else number
