"""The colour and the area of each disc, from the scores or from a page column."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from .palette import Palette

SHADES = 256
_STEPS_TO_A_RADIUS = 48


def channels(colour: str) -> Floats:
    return np.array(list(bytes.fromhex(colour[1:])), float)


@lru_cache(maxsize=2048)
def mixed(first: str, second: str, share: float) -> str:
    """The colour `share` of the way from `first` to `second`."""
    blend = (1 - share) * channels(first) + share * channels(second)
    return "#" + bytes(blend.round().astype(np.uint8)).hex()


@lru_cache(maxsize=2048)
def ink_on(fill: str) -> str:
    """White or near-black. On a middling blue, white reads better than its contrast suggests."""
    luminance = (channels(fill) / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]
    return "#ffffff" if luminance < 0.26 else "#10141c"


@lru_cache(maxsize=16)
def score_colours(palette: Palette, large: bool) -> tuple[str, ...]:
    """The colour of each of `score_shades`. On a large web even the least page must stand out."""
    areas = ((np.arange(SHADES) + 0.5) / _STEPS_TO_A_RADIUS) ** 2
    shares = 0.62 + 0.14 * np.log(areas) if large else 0.62 + 0.75 * np.log(areas)
    shares = np.clip(shares, 0.45 if large else 0, 1)
    return tuple(mixed(palette.page_low, palette.page_high, share) for share in shares)


def score_shades(areas: Floats) -> Ints:
    """Like the area, the shade depends on the page's own score alone."""
    return np.minimum(np.sqrt(areas) * _STEPS_TO_A_RADIUS, SHADES - 1).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Colouring:
    """Page i has the colour `colours[shades[i]]`. `key` pairs colours with their legend texts."""

    name: str
    shades: Ints
    colours: tuple[str, ...]
    key: tuple[tuple[str, str], ...]
    ramp: bool


def colouring(column: pl.Series, palette: Palette) -> Colouring:
    """Floats along a ramp; anything else by category."""
    return _ramp(column, palette) if column.dtype.is_float() else _categories(column, palette)


def _ramp(column: pl.Series, palette: Palette) -> Colouring:
    values = column.cast(pl.Float64).to_numpy()
    known = np.isfinite(values)
    low, high = (values[known].min(), values[known].max()) if known.any() else (0.0, 0.0)
    shares = (np.where(known, values, low) - low) / ((high - low) or 1)
    name = column.name
    # With a heavy tail, a straight scale would give nearly all pages one colour.
    if known.any() and 0 < np.quantile(shares[known], 0.9) < 0.05:
        shares, name = np.log1p(999 * shares) / np.log(1000), f"{name} (log scale)"
    ramp = [mixed(palette.page_low, palette.page_high, t) for t in np.linspace(0, 1, SHADES - 1)]
    shades = np.where(known, shares * (SHADES - 2), SHADES - 1).astype(np.uint8)
    key = [(ramp[0], f"{low:.3g}"), (ramp[-1], f"{high:.3g}")]
    key += [] if known.all() else [(palette.link, "no value")]
    return Colouring(name, shades, (*ramp, palette.link), tuple(key), ramp=True)


def _categories(column: pl.Series, palette: Palette) -> Colouring:
    values = column.rename("value")
    if isinstance(values.dtype, pl.List):
        values = values.cast(pl.List(pl.String)).list.join(", ")
    counts = values.drop_nulls().value_counts().sort(["count", "value"], descending=[True, False])
    rest = len(palette.series)
    named = counts["value"].head(rest).sort()
    shades = values.cast(pl.String).replace_strict(
        named.cast(pl.String), pl.int_range(len(named), eager=True), default=rest
    )
    key = list(zip(palette.series, named.cast(pl.String), strict=False))
    if counts.height > rest or values.has_nulls():
        key.append((palette.link, "other" if counts.height > rest else "no value"))
    shades = shades.fill_null(rest).to_numpy().astype(np.uint8)
    return Colouring(column.name, shades, (*palette.series, palette.link), tuple(key), ramp=False)


def column_areas(column: pl.Series) -> Floats:
    """Areas with mean 1, in proportion to the values (from the least, if that is negative)."""
    values = column.cast(pl.Float64, strict=False).to_numpy()
    known = np.isfinite(values)
    values = np.where(known, values - values[known].min(initial=0), 0)
    return values / values.mean() if values.any() else np.ones(len(values))


def relative_areas(values: Floats | None, scale: float, rows: Ints) -> Floats:
    """`scale` × the values of these rising rows, or ones where there are no values."""
    if values is None:
        return np.ones(len(rows), np.float32)
    areas = (values if len(rows) == len(values) else values[rows]).astype(np.float32)
    areas *= np.float32(scale)
    return np.maximum(areas, 0, out=areas)
