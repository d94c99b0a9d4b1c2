"""A web's picture as SVG text, for reports, handouts and thumbnails."""

import base64
import struct
import zlib
from collections.abc import Sequence
from html import escape

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..network import Network
from ..rank.rules import DEFAULT_ALPHA, Rules
from .composer import Composer
from .layout import layout
from .palette import LIGHT, Palette
from .shapes import Box, Curves, Discs, Image, Polygons, Rings, Shape, Text, shortened
from .subject import Style, Subject


def graph_svg(
    web: Network,
    scores: Floats | None = None,
    positions: Floats | None = None,
    *,
    rules: Rules | None = None,
    alpha: float | None = None,
    marked: Bools | Ints | Sequence[int] | None = None,
    marked_label: str = "matches the query",
    mark_dangling: bool = True,
    width: int = 900,
    height: int = 480,
    palette: Palette = LIGHT,
    legend: bool = True,
    labels: bool = True,
    type_scale: float = 1.0,
) -> str:
    """The whole web as the window draws it. Without `scores`, discs are equal and unnumbered.

    `rules` and `alpha` are those of the scores. The `marked` pages (a mask, or rows) get a ring.
    Links and small discs of a large web are one embedded image.
    """
    hits = None
    if marked is not None and len(marked):
        hits = np.zeros(web.size, bool)
        hits[np.asarray(marked)] = True
    subject = Subject(
        web,
        layout(web) if positions is None else positions,
        scores,
        rules=rules or Rules(),
        alpha=DEFAULT_ALPHA if alpha is None else alpha,
        hits=hits,
        hits_name=marked_label,
        mark_dangling=mark_dangling,
    )
    style = Style(width, height, palette, type_scale, 2.0, legend=legend, labels=labels)
    scene = Composer().compose(subject, style)
    shapes = [Box(0, complex(width, height), palette.card), *scene.shapes, *scene.legend.shapes]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" '
            'font-family="Inter, Helvetica, Arial, sans-serif">',
            f"<title>{escape(shortened(web.name, 200))}</title>",
            *(element for shape in shapes for element in _elements(shape)),
            "</svg>\n",
        ]
    )


def _xy(point: complex) -> str:
    return f"{point.real:.2f},{point.imag:.2f}"


def _circle(centre: complex, radius: float, more: str = "") -> str:
    return f'<circle cx="{centre.real:.2f}" cy="{centre.imag:.2f}" r="{radius:.2f}"{more}/>'


def _group(attributes: str, members: Sequence[str]) -> list[str]:
    return [f"<g {attributes}>", *members, "</g>"] if members else []


def _elements(shape: Shape) -> list[str]:
    match shape:
        case Image(pixels, ratio):
            height, width = pixels.shape
            data = base64.b64encode(_png(pixels)).decode()
            size = f'width="{width / ratio:g}" height="{height / ratio:g}"'
            return [f'<image {size} xlink:href="data:image/png;base64,{data}"/>']
        case Curves(controls, _, widths, colour, opacity):
            paths = [
                f'<path d="M{_xy(a)}C{_xy(b)} {_xy(c)} {_xy(d)}" stroke-width="{width:.2f}"/>'
                for (a, b, c, d), width in zip(
                    controls, np.broadcast_to(widths, len(controls)), strict=True
                )
            ]
            return _group(f'fill="none" stroke="{colour}" stroke-opacity="{opacity:.2g}"', paths)
        case Polygons(corners, colour, opacity):
            polygons = [f'<polygon points="{" ".join(map(_xy, row))}"/>' for row in corners]
            return _group(f'fill="{colour}" fill-opacity="{opacity:.2g}"', polygons)
        case Discs(centres, radii, fills, opacity, rim):
            discs = [
                _circle(centre, radius, f' fill="{fill}"')
                for centre, radius, fill in zip(centres, radii, fills, strict=True)
            ]
            return _group(f'fill-opacity="{opacity:.2g}" stroke="{rim or "none"}"', discs)
        case Rings(centres, radii, colour, width, dashes):
            pen = f'fill="none" stroke="{colour}" stroke-width="{width:.2f}"'
            if dashes:
                pen += f' stroke-dasharray="{dashes[0] * width:.2f} {dashes[1] * width:.2f}"'
            return _group(pen, list(map(_circle, centres, radii, strict=True)))
        case Box(corner, size, colour, opacity, rounding):
            return [
                f'<rect x="{corner.real:.2f}" y="{corner.imag:.2f}" width="{size.real:.2f}" '
                f'height="{size.imag:.2f}" rx="{rounding:g}" fill="{colour}" '
                f'fill-opacity="{opacity:.2g}"/>'
            ]
        case Text(text, at, size, colour, bold, centred):
            more = ' font-weight="600"' * bold + ' text-anchor="middle"' * centred
            return [
                f'<text x="{at.real:.2f}" y="{shape.baseline:.2f}" font-size="{size}" '
                f'fill="{colour}"{more}>{escape(text)}</text>'
            ]


def _png(pixels: Ints) -> bytes:
    """An 8-bit RGB PNG file. The engine has no imaging library."""
    height, width = pixels.shape
    rgb = (pixels[:, :, None] >> np.array([16, 8, 0], np.uint32)).astype(np.uint8)
    lines = np.pad(rgb.reshape(height, -1), ((0, 0), (1, 0)))  # each starts with filter type 0
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(lines.tobytes(), 4),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
