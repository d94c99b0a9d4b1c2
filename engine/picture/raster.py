"""Links and discs of a large web as pixels (0xffrrggbb), at a cost bounded by the screen's size."""

from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..kernels import THREADS, fast_kernel, in_threads
from .marks import DANGLING, HIT, LIT, SELECTED
from .palette import Palette
from .plane import Points
from .shading import SHADES

_PIXEL_STEPS = 16_000_000
"""Past this many, only a sample of the long links is drawn, each one the darker for it."""
_MOST_LINKS = 2_000_000
"""Past this many, the same holds for the short ones."""


def pixel(colour: str) -> int:
    return 0xFF000000 | int(colour[1:], 16)


@lru_cache(maxsize=16)
def pixel_table(colours: tuple[str, ...]) -> Ints:
    table = np.zeros(SHADES, np.uint32)
    table[: len(colours)] = [pixel(colour) for colour in colours]
    return table


def link_density(
    starts: Ints,
    sources: Ints,
    places: Points,
    wanted: Bools,
    count: int,
    shape: tuple[int, int],
    ratio: float,
    inner: bool = True,
    short: float | None = None,
) -> Floats:
    """How much line crosses each pixel, of the about `count` links with a `wanted` end.

    `places` are in pixels of the image. Links with both ends wanted are left out unless `inner`.
    Links longer than `short` count less, or where links are many they would hide the structure.
    """
    if len(sources) == 0:
        return np.zeros(shape, np.float32)
    always = max(_PIXEL_STEPS / max(count, 1), 0.5)
    short = short or float(np.clip(7000 / np.sqrt(count + 1), 25, 200))
    share = min(_MOST_LINKS / max(count, 1), 1.0)
    threads = min(THREADS, 4) if len(sources) > 20_000 else 1
    cuts = starts.searchsorted(np.linspace(0, len(sources), threads + 1).astype(starts.dtype))
    cuts[-1] = len(starts) - 1

    def draw(rows: tuple[int, int]) -> Floats:
        density = np.zeros(shape, np.float32)
        sampling = (share, always, short * ratio)
        _draw_links(starts, sources, places, wanted, inner, *sampling, density, *rows)
        return density

    first, *rest = in_threads(draw, pairwise(cuts.tolist()))
    for other in rest:
        first += other
    return first


def tint(pixels: Ints, density: Floats, colour: str, opacity: float) -> None:
    """Lay `colour` over the pixels, the more opaque the denser."""
    sample = density[::3, ::3]
    typical = float(sample.sum()) / max(np.count_nonzero(sample), 1)
    half = max(1.3 * typical, 0.02)
    _tint(pixels.reshape(-1), density.reshape(-1), pixel(colour), opacity, half)


def draw_discs(
    pixels: Ints,
    places: Points,
    radii: Floats,
    shades: Ints,
    marks: Ints,
    colours: tuple[str, ...],
    palette: Palette,
    ratio: float,
    fade: bool,
) -> None:
    """Discs with their marks, the large over the small. With `fade`, unmarked ones step back."""
    inks = [palette.card, palette.text, palette.hit, palette.lit]
    table = pixel_table(colours), pixel_table(tuple(inks))
    _draw_discs(pixels, places, radii, shades, marks, *table, ratio, 0.35 if fade else 1.0)


@fast_kernel
def _blend(under: Any, over: Any, opacity: float) -> int:
    """Red and blue are mixed by one multiplication, green by another."""
    share = np.int64(256 * opacity)
    a, b = np.int64(under), np.int64(over)
    red_blue = ((a & 0xFF00FF) * (256 - share) + (b & 0xFF00FF) * share + 0x800080) >> 8
    green = ((a & 0xFF00) * (256 - share) + (b & 0xFF00) * share + 0x8000) >> 8
    return int(0xFF000000 | (red_blue & 0xFF00FF) | (green & 0xFF00))


@fast_kernel
def _tint(pixels: Ints, density: Floats, colour: int, opacity: float, half: float) -> None:
    for k in range(len(pixels)):
        pixels[k] = _blend(pixels[k], colour, opacity * density[k] / (density[k] + half))


@fast_kernel
def _draw_links(
    starts: Ints,
    sources: Ints,
    places: Points,
    wanted: Bools,
    inner: bool,
    share: float,
    always: float,
    short: float,
    density: Floats,
    low: int,
    high: int,
) -> None:
    """A link is drawn with chance `share`, or `always` / its length if that is less."""
    height, width = density.shape
    flat = density.reshape(-1)
    for row in range(low, high):
        for k in range(np.int64(starts[row]), np.int64(starts[row + 1])):
            # The lot depends on the link alone, so the same links are drawn as the view moves.
            lot = ((k * 2654435761) & 0xFFFFFFFF) / 2**32
            if lot > share:
                continue
            source = sources[k]
            if not (wanted[row] or wanted[source]) or (
                wanted[row] and wanted[source] and not inner
            ):
                continue
            x, y = places[row].real - 0.5, places[row].imag - 0.5
            dx, dy = places[source].real - 0.5 - x, places[source].imag - 0.5 - y
            length = max(abs(dx), abs(dy))
            seen = min(length, width)
            if length < 0.05 or lot * seen > always:
                continue
            first, last = 0.0, 1.0
            for start, way, end in ((x, dx, width - 1.01), (y, dy, height - 1.01)):
                way = way if abs(way) > 1e-6 else 1e-6
                enters, leaves = (0.01 - start) / way, (end - start) / way
                first, last = max(first, min(enters, leaves)), min(last, max(enters, leaves))
            if first >= last:
                continue
            steps = int((last - first) * length) + 1
            ink = max(seen / always, 1 / share) * short / (short + length) * (last - first) / steps
            ink *= np.sqrt(dx * dx + dy * dy)
            x, y = x + first * dx, y + first * dy
            dx, dy = dx * (last - first) / steps, dy * (last - first) / steps
            # Wu's lines: each step along the longer axis shares its ink between two pixels.
            stride, side = 1, width
            if abs(dy) > abs(dx):
                x, y, dx, dy, stride, side = y, x, dy, dx, width, 1
            for step in range(steps):
                along, across = x + (step + 0.5) * dx, y + (step + 0.5) * dy
                at = np.uint64(int(along + 0.5) * stride + int(across) * side)
                beyond = ink * (across - int(across))
                flat[at] += ink - beyond
                flat[at + np.uint64(side)] += beyond


@fast_kernel
def _draw_discs(
    pixels: Ints,
    places: Points,
    radii: Floats,
    shades: Ints,
    marks: Ints,
    colours: Ints,
    inks: Ints,
    ratio: float,
    unmarked: float,
) -> None:
    height, width = pixels.shape
    for late in (False, True):
        for i in range(len(places)):
            radius, ringed = radii[i] * ratio, marks[i] & (HIT | LIT | SELECTED)
            if late != (ringed > 0 or radius > 2.5 * ratio):
                continue
            x, y = places[i].real - 0.5, places[i].imag - 0.5
            fill, opacity = colours[shades[i]], 1.0 if ringed else unmarked
            ring = inks[1 if ringed & SELECTED else 3 if ringed & LIT else 2]
            if ringed and radius < 3 * ratio:
                fill, radius, ringed = ring, 1.25 * radius, 0
            if radius < 0.75:
                if 0 <= x < width - 1 and 0 <= y < height - 1:
                    column, row = int(x), int(y)
                    for r in range(row, row + 2):
                        for c in range(column, column + 2):
                            cover = np.pi * radius**2 * (1 - abs(x - c)) * (1 - abs(y - r))
                            pixels[r, c] = _blend(pixels[r, c], fill, opacity * min(cover, 1.0))
                continue
            outlined = marks[i] & DANGLING and radius > 3.5 * ratio
            outer = radius + 2.5 * ratio if ringed else radius
            for r in range(max(int(y - outer + 0.5), 0), min(int(y + outer + 1.5), height)):
                for c in range(max(int(x - outer + 0.5), 0), min(int(x + outer + 1.5), width)):
                    distance = np.sqrt((c - x) ** 2 + (r - y) ** 2)
                    cover = min(outer + 0.5 - distance, 1.0)
                    if cover <= 0:
                        continue
                    colour = fill
                    beyond = min(distance + 0.5 - radius, 1.0)
                    if ringed and beyond > 0:
                        in_ring = min(max(distance + 0.5 - radius - ratio, 0.0), 1.0)
                        colour = _blend(_blend(fill, inks[0], beyond), ring, in_ring)
                    elif outlined and beyond > -ratio:
                        turn = np.arctan2(r - y, c - x) + np.pi
                        if (turn * int(1.4 * radius / ratio) / (2 * np.pi)) % 1 < 0.62:
                            colour = _blend(fill, inks[1], 0.8 * min(beyond + ratio, 1.0))
                    pixels[r, c] = _blend(pixels[r, c], colour, opacity * cover)
