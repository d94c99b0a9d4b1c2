"""Seeded webs of any size. Each generator takes the number of pages and a seed."""

import math
from collections.abc import Callable

import numpy as np
import polars as pl

from eigensurf.engine import Network
from eigensurf.engine.arrays import Floats, Ints


def network(
    name: str, n: int, sources: Ints, targets: Ints, weights: Floats | None = None
) -> Network:
    """Pages 0 to n − 1 with these links."""
    pages = pl.select(id=pl.int_range(n).cast(pl.String))
    return Network(pages, sources, targets, weights, name)


def fresh(web: Network) -> Network:
    """The same web with nothing prepared."""
    return Network(web.pages, web.sources, web.targets, web.weights, web.name)


def _distinct(name: str, n: int, sources: Ints, targets: Ints) -> Network:
    """Without repeats and self-links, which peers treat in different ways."""
    keys = np.sort((sources.astype(np.int64) * n + targets)[sources != targets])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return network(name, n, keys // n, keys % n)


def _out_links(rng: np.random.Generator, n: int, mean: float) -> Ints:
    return np.ceil(rng.lognormal(np.log(mean) - 0.32, 0.8, n)).astype(np.int64)


def sites(n: int, seed: int = 0) -> Ints:
    """The site of each page of `web(n, seed)`. Sizes are heavy-tailed."""
    sizes = (20 * (1 + np.random.default_rng(seed).pareto(1.3, n // 20 + 1))).astype(np.int64)
    ends = np.cumsum(np.minimum(sizes, max(n // 50, 20)))
    return np.searchsorted(ends, np.arange(n), side="right")


def web(n: int, seed: int = 0) -> Network:
    """Like a crawl, and as slow to converge: about 9.4 links a page.

    80% of links stay inside their site, 8% of sites are closed and 15% of pages dangle.
    """
    rng = np.random.default_rng([seed, 1])
    site = sites(n, seed)
    size = np.bincount(site)
    first = np.cumsum(size) - size
    closed = (rng.random(len(size)) < 0.08)[site]
    dangling = ~closed & (rng.random(n) < 0.15 / 0.92)
    sources = np.repeat(np.arange(n), np.where(dangling, 0, _out_links(rng, n, 12.6)))
    inside = closed[sources] | (rng.random(len(sources)) < 0.82)
    to_site = site[np.where(inside, sources, rng.integers(n, size=len(sources)))]
    # A site's first pages draw most of its links.
    targets = first[to_site] + (size[to_site] * rng.random(len(sources)) ** 2).astype(np.int64)
    return _distinct("web", n, sources, targets)


def social(n: int, seed: int = 0) -> Network:
    """A power-law random graph with about 10 links a page. It converges fast."""
    rng = np.random.default_rng(seed)

    def ends(power: float) -> Ints:
        return rng.permutation(n)[(n * rng.random(10 * n) ** power).astype(np.int64)]

    return _distinct("social", n, ends(2), ends(3))


def weighted(n: int, seed: int = 0) -> Network:
    """`web` with weights that span several orders of magnitude."""
    plain = web(n, seed)
    weights = np.random.default_rng(seed).lognormal(0, 1.5, len(plain.sources))
    return network("weighted", n, plain.sources, plain.targets, weights)


def shuffled(n: int, seed: int = 0) -> Network:
    """`web` with its pages and its links in random order."""
    plain, rng = web(n, seed), np.random.default_rng(seed)
    row, order = rng.permutation(n), rng.permutation(len(plain.sources))
    return network("shuffled", n, row[plain.sources[order]], row[plain.targets[order]])


def acyclic(n: int, seed: int = 0) -> Network:
    """Like citations: each page links to earlier ones only."""
    rng = np.random.default_rng(seed)
    sources = np.repeat(np.arange(n), _out_links(rng, n, 9))
    return _distinct("acyclic", n, sources, (sources * rng.random(len(sources))).astype(np.int64))


def chain(n: int, seed: int = 0) -> Network:
    """One long path, through the pages in random order."""
    pages = np.random.default_rng(seed).permutation(n)
    return network("chain", n, pages[:-1], pages[1:])


def ring(n: int, seed: int = 0) -> Network:
    """One long cycle, through the pages in random order, with a few short cuts."""
    rng = np.random.default_rng(seed)
    pages, cuts = rng.permutation(n), rng.integers(n, size=(2, 5))
    return _distinct("ring", n, np.r_[pages, cuts[0]], np.r_[np.roll(pages, 1), cuts[1]])


def _both_ways(name: str, n: int, one: Ints, other: Ints, seed: int) -> Network:
    """With unequal weights, so that no formula gives the scores at α = 1."""
    weights = 1 + np.random.default_rng(seed).random(2 * len(one))
    return network(name, n, np.r_[one, other], np.r_[other, one], weights)


def path(n: int, seed: int = 0) -> Network:
    """Each page links to the one before it and the one after it."""
    return _both_ways("path", n, np.arange(n - 1), np.arange(1, n), seed)


def lattice(n: int, seed: int = 0) -> Network:
    """A square grid with links both ways. Next to α = 1 no shape is slower."""
    pages, width = np.arange(n), math.isqrt(n)
    left, above = pages[:-1][pages[1:] % width > 0], pages[:-width]
    return _both_ways("lattice", n, np.r_[left, above], np.r_[left + 1, above + width], seed)


def hub(n: int, seed: int = 0) -> Network:
    """Every page links to one page, which links back to half of them."""
    others = np.arange(1, n)
    back = others[np.random.default_rng(seed).random(n - 1) < 0.5]
    return _distinct("hub", n, np.r_[others, 0 * back], np.r_[0 * others, back])


def islands(n: int, seed: int = 0) -> Network:
    """Tiny components of two to four pages: a cycle each, with some further links."""
    rng = np.random.default_rng(seed)
    island = np.repeat(np.arange(n), rng.integers(2, 5, n))[:n]
    size = np.bincount(island)
    first, size = (np.cumsum(size) - size)[island], size[island]
    pages = np.arange(n)
    targets = np.r_[first + (pages - first + 1) % size, first + rng.integers(size)]
    return _distinct("islands", n, np.r_[pages, pages], targets)


SHAPES: dict[str, Callable[..., Network]] = {
    shape.__name__: shape
    for shape in (web, social, weighted, shuffled, acyclic, chain, ring, path, hub, islands)
}
