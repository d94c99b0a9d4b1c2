"""The simulated webs from which the origin classifier learns.

Each model comes in the variants that the literature and the libraries know it by, with settings
drawn from wide ranges, so that the classifier learns the mechanism and not one generator's habits.
"""

import math
import random
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
lazy from scipy.spatial import KDTree

from ..arrays import Ints
from . import growth
from .growth import Ends
from .skeleton import Skeleton

DECOY = "decoy"

_MOST_LINKS = 200_000
_MOST_BY_HAND = 60_000
"""The links of a variant that runs as plain Python."""


def simulate(model: str, rng: Generator, pages: int) -> Skeleton:
    """A web of about this many pages, from a random variant of the model."""
    sources, targets = _MODELS[model](rng, pages)
    return Skeleton.of(int(max(sources.max(), targets.max())) + 1, sources, targets)


def between(rng: Generator, low: float, high: float) -> float:
    """A number whose logarithm is uniform."""
    return math.exp(rng.uniform(math.log(low), math.log(max(low, high))))


def _degree(rng: Generator, n: int, low: float, high: float = 30, dense: float = 0.15) -> float:
    """A mean degree: as a rule up to `high`, with the chance `dense` far above it."""
    most = min(2 * _MOST_LINKS / n, n / 4)
    if rng.random() < dense and most > high:
        return between(rng, high, min(most, 250))
    return between(rng, low, min(high, most))


def _out_links(rng: Generator, n: int, mean: int) -> Ints:
    """As a rule the same for all pages; else of one of three spreads."""
    match rng.integers(10):
        case 0:
            return 1 + rng.poisson(mean - 1, n)
        case 1:
            return rng.integers(1, 2 * mean, n)
        case 2:
            return rng.geometric(1 / mean, n)
    return np.full(n, mean)


def _random(rng: Generator, n: int) -> Ends:
    degree = _degree(rng, n, 0.9, dense=0.2)
    if rng.random() < 0.2 and degree > 3:
        return growth.rewired(rng, n, growth.ring(n, round(degree / 2)), 1)
    return growth.uniform(rng, n, round(n * degree / 2))


def _preferential(rng: Generator, n: int) -> Ends:
    links, kind = round(_degree(rng, n, 1.6, 28, 0.04) / 2), rng.random()
    if kind < 0.25:
        return _by_degree(rng, n, links)
    if kind < 0.32:
        return _with_inner_links(rng, n)
    if kind < 0.4:  # Much as where the pull grows more slowly than the degree.
        return growth.preferential(rng, np.full(n, links), links * rng.uniform(1.2, 4))
    appeal = rng.choice([links, 1, links * between(rng, 0.1, 6)], p=[0.22, 0.28, 0.5])
    return growth.preferential(rng, _out_links(rng, n, links), appeal)


def _by_degree(rng: Generator, n: int, links: int) -> Ends:
    """Barabási and Albert from a star, with repeats drawn again or merged, and at times with
    Holme and Kim's step to a neighbour of the page just chosen.
    """
    draw = random.Random(int(rng.integers(2**32)))
    merged, triads = rng.random() < 0.3, rng.uniform(0, 0.7) * (rng.random() < 0.4)
    around = [list(range(1, links + 1)), *([0] for _ in range(links))]
    ends = [0] * links + around[0]
    for page in range(links + 1, min(n, _MOST_BY_HAND // links)):
        chosen, anchor, draws = {}, None, 0
        while (draws if merged else len(chosen)) < links:
            if anchor is not None and draw.random() < triads:
                chosen[draw.choice(around[anchor])] = None
            else:
                chosen[anchor := draw.choice(ends)] = None
            draws += 1
        _join(around, list(chosen))
        ends += [*chosen, *[page] * len(chosen)]
    return _ends_of(around)


def _with_inner_links(rng: Generator, n: int) -> Ends:
    """Bollobás and others: old pages, too, go on linking, the busy ones most."""
    draw = random.Random(int(rng.integers(2**32)))
    inner, inward = rng.uniform(0.1, 0.7), rng.uniform(0, 0.3)
    pull, push = between(rng, 0.15, 3), rng.uniform(0, 2) * (rng.random() < 0.5)
    sources, targets, pages = [0, 1, 2], [1, 2, 0], 3

    def old(ends: list[int], appeal: float) -> int:
        place = draw.random() * (len(ends) + appeal * pages)
        return ends[int(place)] if place < len(ends) else draw.randrange(pages)

    while pages < n and len(sources) < _MOST_BY_HAND:
        source, target = old(sources, push), old(targets, pull)
        if draw.random() > inner:
            source, target = (source, pages) if draw.random() < inward else (pages, target)
            pages += 1
        sources.append(source)
        targets.append(target)
    return np.array(sources), np.array(targets)


def _copying(rng: Generator, n: int) -> Ends:
    kind = rng.random()
    if kind < 0.3:
        return _duplicating(rng, n, both_ways=kind < 0.18)
    # With one link a page, copying is preferential attachment.
    links = round(_degree(rng, n, 3.4, 28, 0.04) / 2)
    cite = rng.choice([0, 1, rng.random()], p=[0.65, 0.25, 0.1]) if links > 2 else 0
    copy = rng.uniform(0.35 if links == 2 else 0.2, 0.95)
    return growth.copying(rng, _out_links(rng, n, links), copy, cite)


def _duplicating(rng: Generator, n: int, both_ways: bool) -> Ends:
    """A new page keeps each link of its prototype by chance, and may link to the prototype:
    all its links as in gene duplication, or its out-links as in Krapivsky and Redner's model.
    """
    draw = random.Random(int(rng.integers(2**32)))
    keep = rng.uniform(0.25, 0.65) if both_ways else min(rng.uniform(0.4, 1.3), 1)
    cite = float(rng.choice([0, 1, rng.random()])) if both_ways else 1
    strays = int(rng.choice([0, 1, 2], p=[0.7, 0.2, 0.1]))
    around, links = [[1], [0]], 1
    while len(around) < n and links < _MOST_BY_HAND:
        prototype = draw.randrange(len(around))
        chosen = {page for page in around[prototype] if draw.random() < keep}
        chosen.update([prototype] * (draw.random() < cite))
        chosen.update(draw.randrange(len(around)) for _ in range(strays))
        if chosen and both_ways:
            _join(around, sorted(chosen))
        elif chosen:
            around.append(sorted(chosen))
        links += len(chosen)
    return _ends_of(around)


def _join(around: list[list[int]], chosen: list[int]) -> None:
    for page in chosen:
        around[page].append(len(around))
    around.append(chosen)


def _ends_of(around: list[list[int]]) -> Ends:
    sources = np.repeat(np.arange(len(around)), [len(pages) for pages in around])
    return sources, np.array([page for pages in around for page in pages])


def _small_world(rng: Generator, n: int) -> Ends:
    if rng.random() < 0.2:
        side = round(math.sqrt(n))
        n, lattice = side**2, _torus(side, 1 if n < 200 or n > 30_000 else int(rng.integers(1, 3)))
        fewest = 0.03
    else:
        lattice = growth.ring(n, round(_degree(rng, n, 3.4, 24, 0.08) / 2))
        fewest = max(0.003, 6 / len(lattice[0]))
    chance = between(rng, fewest, 0.5) if rng.random() < 0.6 else rng.uniform(0.05, 0.5)
    match rng.integers(4):
        case 0:  # Newman and Watts add the short cuts, and take nothing away.
            extra = growth.uniform(rng, n, round(chance * len(lattice[0])))
            return np.append(lattice[0], extra[0]), np.append(lattice[1], extra[1])
        case 1:  # Either end of a link may move.
            chance = min(chance, 0.35)
            return growth.rewired(rng, n, growth.rewired(rng, n, lattice, chance)[::-1], chance)
    return growth.rewired(rng, n, lattice, chance)


def _torus(side: int, reach: int) -> Ends:
    """A square lattice without a rim, each page linked to those within `reach` steps."""
    x, y = np.divmod(np.arange(side**2), side)
    span = range(-reach, reach + 1)
    steps = [(a, b) for a in span for b in span if (a, b) > (0, 0) and abs(a) + abs(b) <= reach]
    targets = [(x + a) % side * side + (y + b) % side for a, b in steps]
    return np.tile(np.arange(side**2), len(steps)), np.concatenate(targets)


def _geometric(rng: Generator, n: int) -> Ends:
    places = rng.random((n, rng.choice([1, 2, 3, 4], p=[0.07, 0.65, 0.23, 0.05])))
    degree, kind = _degree(rng, n, 2.5), rng.random()
    if kind < 0.12:  # Each page links to its nearest few.
        nearest = np.asarray(KDTree(places).query(places, round(min(degree, 20)) + 1)[1])
        return np.repeat(np.arange(n), nearest.shape[1]), nearest.ravel()
    kept = rng.uniform(0.5, 1) if kind < 0.25 else 1
    sources, targets = growth.geometric(rng, places, degree / kept, wrap=rng.random() < 0.3)
    linked = rng.random(len(sources)) < kept
    return sources[linked], targets[linked]


def _communities(rng: Generator, n: int) -> Ends:
    degree = _degree(rng, n, 4, dense=0.25)
    count = round(between(rng, 1.7, min(12 if rng.random() < 0.7 else 400, n / (degree + 4))))
    dense = rng.random() < 0.3
    if dense:  # A page knows a good share of its community.
        count = max(round(n / (degree * between(rng, 0.7, 4) + 4)), 2)
    spread = rng.choice([0, rng.uniform(0.1, 0.7)])
    shares = rng.lognormal(0, spread, count)
    sizes = np.maximum(np.round(n * shares / shares.sum()).astype(int), 4)
    # Below a contrast of 1 / √degree no method can tell communities from chance.
    faintest = max(1.3 / math.sqrt(degree), 0.2)
    contrast = rng.uniform(faintest, 1) if rng.random() < 0.65 else 1 - between(rng, 0.005, 0.2)
    mixing = (1 - contrast) * (1 - sizes @ sizes / sizes.sum() ** 2) * (rng.random() > 0.03)
    activity = None
    match rng.integers(8):
        case 0:  # Busy and quiet pages, as in Lancichinetti, Fortunato and Radicchi's benchmark.
            activity = np.minimum(1 + rng.pareto(rng.uniform(1.3, 3), sizes.sum()), 12)
        case 1 | 2:  # One chance for a pair in any community, so large ones have busier pages.
            activity = np.repeat(sizes / sizes.mean() * (1 - mixing) + mixing, sizes)
        case 3 | 4 | 5 | 6 if dense:
            return _thinned_cliques(rng, sizes, degree, mixing)
    return growth.planted(rng, sizes, round(n * degree / 2), mixing, activity)


def _thinned_cliques(rng: Generator, sizes: Ints, degree: float, mixing: float) -> Ends:
    """Dense communities, each pair in them linked with one chance, and some links rewired."""
    firsts = np.cumsum(sizes) - sizes
    cliques = [
        first + np.array(np.triu_indices(size, 1))
        for first, size in zip(firsts, sizes, strict=True)
    ]
    pairs = np.hstack(cliques)
    pairs = pairs[:, rng.random(pairs.shape[1]) < 1.6 * degree / sizes.mean()]
    return growth.rewired(rng, int(sizes.sum()), (pairs[0], pairs[1]), max(mixing, 0.005))


def _decoy(rng: Generator, n: int) -> Ends:
    """Webs that pass for one of the models at a glance: growth without any preference, and hubs
    without any growth (Chung and Lu).
    """
    links = round(_degree(rng, n, 2, 24, 0) / 2)
    if rng.random() < 0.5:
        return growth.copying(rng, np.full(n, links), 0)
    activity = (np.arange(n) + between(rng, 1, 30)) ** -(1 / rng.uniform(1.1, 2.5))
    return growth.planted(rng, np.array([n]), n * links, 0, activity)


_MODELS: dict[str, Callable[[Generator, int], Ends]] = {
    "random": _random,
    "preferential": _preferential,
    "copying": _copying,
    "small-world": _small_world,
    "geometric": _geometric,
    "communities": _communities,
    DECOY: _decoy,
}
