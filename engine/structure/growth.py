"""Six ways in which a web can grow. Each gives the sources and the targets of its links."""

from collections.abc import Callable
from math import gamma, pi

import numpy as np
from numpy.random import Generator
lazy from scipy.spatial import KDTree

from ..arrays import Floats, Ints
from ..kernels import kernel
from ..progress import Progress, quiet
from .skeleton import quickest

type Ends = tuple[Ints, Ints]

_LINKS_AT_ONCE = 1_000_000
_LABEL = "Growing links"


def uniform(rng: Generator, n: int, links: int) -> Ends:
    """Erdős and Rényi: `links` ordered pairs of pages, every set of pairs equally likely."""
    sources, steps = np.divmod(rng.choice(n * (n - 1), links, replace=False, shuffle=False), n - 1)
    return sources, (sources + 1 + steps) % n


def preferential(
    rng: Generator, out_links: Ints, appeal: float, progress: Progress = quiet
) -> Ends:
    """Price: page i picks `out_links[i]` earlier pages, each with a chance in proportion to its
    in-links plus `appeal`. An appeal equal to the out-links gives Barabási and Albert's model.
    """
    return _grow(_attach, rng, out_links, (float(appeal),), progress)


def copying(
    rng: Generator, out_links: Ints, copy: float, cite: float = 0, progress: Progress = quiet
) -> Ends:
    """Kumar and others: each new page picks an earlier one as its prototype. Its j-th link is the
    prototype's with chance `copy`, and else leads to any earlier page. With chance `cite` its
    last link leads to the prototype itself.
    """
    return _grow(_copy, rng, out_links, (float(copy), float(cite)), progress)


def ring(n: int, reach: int) -> Ends:
    """Each page links to the next `reach` pages round a ring."""
    sources = np.repeat(np.arange(n), reach)
    return sources, (sources + np.tile(np.arange(1, reach + 1), n)) % n


def rewired(rng: Generator, n: int, ends: Ends, chance: float) -> Ends:
    """Watts and Strogatz: with this chance, a link leads to any other page instead."""
    sources, targets = ends[0], ends[1].copy()
    moved = np.flatnonzero(rng.random(len(sources)) < chance)
    targets[moved] = (sources[moved] + rng.integers(1, n, len(moved))) % n
    return sources, targets


def geometric(rng: Generator, places: Floats, degree: float, wrap: bool = False) -> Ends:
    """Gilbert: pages at `places` in the unit cube are linked, one way or the other, where they lie
    close enough for about `degree` neighbours each. `wrap` joins the cube's opposite faces.
    """
    n, dimensions = places.shape
    ball = pi ** (dimensions / 2) / gamma(dimensions / 2 + 1)
    radius = (degree / (n * ball)) ** (1 / dimensions)
    tree = KDTree(places, balanced_tree=False, boxsize=1 if wrap else None)
    first, second = tree.query_pairs(radius, output_type="ndarray").T
    turned = rng.random(len(first)) < 0.5
    return np.where(turned, second, first), np.where(turned, first, second)


def planted(
    rng: Generator, sizes: Ints, links: int, mixing: float, activity: Floats | None = None
) -> Ends:
    """Consecutive pages form communities of these `sizes`. A share `mixing` of the links leads to
    another community. Pages draw links in proportion to their `activity`.
    """
    bounds = np.append(0, np.cumsum(sizes))
    n = int(bounds[-1])
    before = None if activity is None else np.append(0, np.cumsum(activity))

    def page_at(places: Floats) -> Ints:
        found = places.astype(np.int64) if before is None else before.searchsorted(places) - 1
        return found.clip(0, n - 1)

    edges = bounds if before is None else before[bounds]
    sources = page_at(edges[-1] * rng.random(links))
    own = np.repeat(np.arange(len(sizes)), sizes)[sources]
    low, high, draws = edges[own], edges[own + 1], rng.random(links)
    inside = low + (high - low) * draws
    outside = (high + (edges[-1] - high + low) * draws) % edges[-1]
    return sources, page_at(np.where(rng.random(links) < mixing, outside, inside))


def _grow(
    loop: Callable[..., None],
    rng: Generator,
    out_links: Ints,
    settings: tuple[float, ...],
    progress: Progress,
) -> Ends:
    """Let `loop` fill in the targets of each page's links. The first pages can have only few."""
    n = len(out_links)
    out_links = np.minimum(out_links, np.arange(n))
    starts = np.append(0, np.cumsum(out_links))
    targets, chosen_by = np.empty(starts[-1], np.int32), np.zeros(n, np.int32)
    run = quickest(loop, 4 * len(targets))  # pyright: ignore[reportArgumentType]
    step = n // (len(targets) // _LINKS_AT_ONCE + 1) + 1
    for first in range(0, n, step):
        progress(first / n, _LABEL)
        run(rng, starts, targets, chosen_by, first, min(first + step, n), *settings)
    return np.repeat(np.arange(n), out_links), targets


@kernel
def _attach(
    rng: Generator,
    starts: Ints,
    targets: Ints,
    chosen_by: Ints,
    first: int,
    last: int,
    appeal: float,
) -> None:
    for page in range(first, last):
        earlier = starts[page]
        for k in range(earlier, starts[page + 1]):
            tries = 0
            while True:
                # The end of a random earlier link is a page drawn in proportion to its in-links.
                draw = rng.random() * (earlier + appeal * page)
                by_links = draw < earlier and tries < 200
                target = targets[int(draw)] if by_links else int(rng.random() * page)
                if chosen_by[target] != page:
                    break
                tries += 1
            targets[k], chosen_by[target] = target, page


@kernel
def _copy(
    rng: Generator,
    starts: Ints,
    targets: Ints,
    chosen_by: Ints,
    first: int,
    last: int,
    copy: float,
    cite: float,
) -> None:
    for page in range(first, last):
        prototype, count = int(rng.random() * page), starts[page + 1] - starts[page]
        for j in range(count):
            target = int(rng.random() * page)
            if j == count - 1 and rng.random() < cite:
                target = prototype
            elif starts[prototype] + j < starts[prototype + 1] and rng.random() < copy:
                target = targets[starts[prototype] + j]
            while chosen_by[target] == page:
                target = int(rng.random() * page)
            targets[starts[page] + j], chosen_by[target] = target, page
