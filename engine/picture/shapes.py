"""The few shapes that a picture is made of, in screen coordinates. Colours are `#rrggbb`.

The window and the SVG writer each only need to know how to draw these.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..arrays import Bools, Floats, Ints
from .plane import Points


@dataclass(frozen=True, eq=False)
class Image:
    """Opaque 0xffrrggbb pixels from the top left corner, `ratio` of them to a unit of length."""

    pixels: Ints
    ratio: float


@dataclass(frozen=True, eq=False)
class Curves:
    """Cubic Béziers, (m, 4) control points. Those that are not `bent` are straight lines."""

    controls: Points
    bent: Sequence[bool] | Bools
    widths: Floats | float
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Polygons:
    """(m, k) corners."""

    corners: Points
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Discs:
    centres: Points
    radii: Floats
    fills: Sequence[str]
    opacity: float = 1.0
    rim: str | None = None
    """The colour of a hairline that parts a disc from what lies under it."""


@dataclass(frozen=True, eq=False)
class Rings:
    centres: Points
    radii: Floats
    colour: str
    width: float
    dashes: tuple[float, float] | None = None
    """The lengths of a dash and a gap, in widths."""


@dataclass(frozen=True)
class Box:
    corner: complex
    size: complex
    colour: str
    opacity: float = 1.0
    rounding: float = 0.0


@dataclass(frozen=True)
class Text:
    """One line of plain text, with `at` half way up its capitals: at its middle or its start."""

    text: str
    at: complex
    size: int
    colour: str
    bold: bool = False
    centred: bool = True

    @property
    def baseline(self) -> float:
        return self.at.imag + 0.36 * self.size


type Shape = Image | Curves | Polygons | Discs | Rings | Box | Text

_WIDTHS = {
    letter: width
    for width, letters in {
        0.27: "' Iijl",
        0.31: "!,.:;|",
        0.39: '"()/[\\]frt{}',
        0.47: "-_1",
        0.56: "*?JLaksxz",
        0.6: "27EFcehnopquvy",
        0.74: "ADKVXYCGHNOUQ",
        0.88: "%wMm",
        1.0: "@W…",
    }.items()
    for letter in letters
}


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """About how wide a text is in Inter, in font sizes. Needs no font, so any thread may ask."""
    return sum(
        _WIDTHS.get(letter, 1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.65)
        for letter in text
    )


@lru_cache(maxsize=4096)
def shortened(text: str, most: int = 30) -> str:
    """One printable line of at most `most` letters. An address keeps its end, which tells most."""
    text = re.sub(r"^(?:https?://(?:www\.)?|www\.)(\S+?)/?$", r"\1", text[:500])
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    if len(text) <= most:
        return text
    if "/" in text and " " not in text:
        return f"{text[: most // 2 - 1]}…{text[-(most // 2) :]}"
    return text[: most - 1].rstrip() + "…"
