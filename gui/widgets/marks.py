"""What a `Plot` can draw. A colour is a theme token or a category number; labels are plain text."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

type Colour = str | int


@dataclass(frozen=True, eq=False)
class Line:
    """`label` goes in the legend, `end_label` beside the line's last point."""

    x: ArrayLike
    y: ArrayLike
    colour: Colour = "accent"
    label: str = ""
    end_label: str = ""
    width: float = 2
    dash: int = 0
    """0 is solid; 1 to 4 are dashes and dots, so that colour is not the only signal."""
    end_height: float | None = None
    """The y of `end_label`, where that of the last point would mislead."""


@dataclass(frozen=True, eq=False)
class Points:
    """`names[i]` is point i's tooltip. A click on one is reported with `key`, if there is one."""

    x: ArrayLike
    y: ArrayLike
    colour: Colour = "accent"
    label: str = ""
    size: float = 7
    shape: int = 0
    """0 is a disc; other numbers give other shapes, so that colour is not the only signal."""
    hollow: bool = False
    opacity: float = 0.85
    names: Sequence[str] | None = None
    key: object = None


@dataclass(frozen=True, eq=False)
class Bars:
    x: ArrayLike
    y: ArrayLike
    colour: Colour = "page"
    label: str = ""
    width: float = 0.8


@dataclass(frozen=True, eq=False)
class Band:
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    colour: Colour = "accent"
    label: str = ""


@dataclass(frozen=True, eq=False)
class Guide:
    """A dashed line across the plot at `x` or at `y`."""

    x: float | None = None
    y: float | None = None
    label: str = ""
    colour: Colour = "faint"


@dataclass(frozen=True, eq=False)
class Note:
    """Text centred on a point."""

    x: float
    y: float
    text: str
    colour: Colour = "text"


@dataclass(frozen=True, eq=False)
class Cells:
    """A matrix of values from 0 to 1 as shades; `values[i, j]` is the square centred on (j, i)."""

    values: ArrayLike
    colour: Colour = "accent"


type Mark = Line | Points | Bars | Band | Guide | Note | Cells
