"""The pieces of a web: its components, and the bow-tie round its largest strong component."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ..adjacency import group_by_target
from ..arrays import Bools, Ints
from ..network import Network
from ..picture.pack import components
from ..progress import Progress, part, quiet
from ..rank.components import strong_components
from ..rank.links import Links, links_of
from ..rank.rules import Rules
from .skeleton import live_links, search

BOW_TIE = {
    "core": "The largest set of pages that can all reach each other.",
    "in": "Pages that reach the core, and that the core does not reach.",
    "out": "Pages that the core reaches, and that do not reach it.",
    "tubes": "Pages on a way from “in” to “out” that passes the core by.",
    "tendrils": "All other pages that hang together with the core.",
    "apart": "Pages with no connection to the core, in either direction.",
}


@dataclass(frozen=True, eq=False)
class Pieces:
    """Page i lies in piece `labels[i]`. Piece c has `sizes[c]` pages."""

    labels: Ints
    sizes: Ints


def plain_links(web: Network, progress: Progress = quiet) -> Links:
    """The distinct links between different pages."""
    # Without a self-link the default rules give the same links, and the ranking has those ready.
    loops = bool((web.sources == web.targets).any())
    return links_of(web, Rules(self_links="drop" if loops else "keep"), progress)


def weak_components(web: Network, progress: Progress = quiet) -> Pieces:
    """The components when directions are ignored, the largest first."""

    def make() -> Pieces:
        roots = components(web.size, *live_links(web), progress)
        sizes = np.bincount(roots, minlength=web.size)
        used = np.flatnonzero(sizes)
        order = used[np.argsort(-sizes[used], kind="stable")]
        number = np.zeros(web.size, np.int32)
        number[order] = np.arange(len(order))
        return Pieces(number[roots], sizes[order])

    return web.cached_by_links("weak components", make)


def bow_tie(web: Network, progress: Progress = quiet) -> Pieces:
    """Each page's part, numbered as in `BOW_TIE`.

    Of equally large strong components, the core is the one with the most links at its pages.
    """
    return web.cached_by_links("bow-tie", lambda: _bow_tie(web, progress))


def bow_tie_column(parts: Pieces) -> pl.Series:
    return pl.Series("bow-tie", list(BOW_TIE), pl.Enum(list(BOW_TIE))).gather(parts.labels)


def _bow_tie(web: Network, progress: Progress) -> Pieces:
    n = web.size
    if n == 0:
        return Pieces(np.zeros(0, np.int32), np.zeros(len(BOW_TIE), np.int64))
    back = plain_links(web, part(progress, 0, 0.1))
    strong = strong_components(back, part(progress, 0.1, 0.4))
    forth = group_by_target(n, back.targets(), back.sources, None, part(progress, 0.4, 0.6))
    weak = weak_components(web, part(progress, 0.6, 0.7)).labels

    def reached(starts: Ints, onward: Ints, seeds: Bools) -> Bools:
        progress(0.8, "Finding the bow-tie")
        found = np.zeros(n, bool)
        found[search(starts, onward, np.flatnonzero(seeds))[0]] = True
        return found

    links = np.bincount(strong.labels, back.in_links + back.out_links)
    core = strong.labels == np.where(strong.sizes == strong.sizes.max(), links, -1).argmax()
    upstream = reached(back.starts, back.sources, core)
    downstream = reached(forth.starts, forth.sources, core)
    between = reached(forth.starts, forth.sources, upstream)
    between &= reached(back.starts, back.sources, downstream)
    attached = weak == weak[core.argmax()]
    labels = np.select([core, upstream, downstream, between, attached], [0, 1, 2, 3, 4], 5)
    return Pieces(labels, np.bincount(labels, minlength=len(BOW_TIE)))
