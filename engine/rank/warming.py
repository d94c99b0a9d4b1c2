"""Compiling the kernels before a large web needs them."""

import numpy as np
import polars as pl

from ..network import Network
from ..progress import Progress, part, quiet
from .curve import rank_curve
from .ranking import pagerank


def warm_up(progress: Progress = quiet, weighted: bool = False) -> None:
    """Compile what a large web's ranking and curve use, or load it from the cache.

    Compiling takes seconds and cannot be cancelled, so call this while a large file is being read.
    Links with weights have kernels of their own.
    """
    n, rng = 60_000, np.random.default_rng(0)
    sources, targets = rng.integers(n, size=(2, 4 * n))
    weights = 1 + rng.random(4 * n) if weighted else None
    web = Network(pl.select(id=pl.int_range(n).cast(pl.String)), sources, targets, weights)
    pagerank(web, 1, progress=part(progress, 0, 0.8))
    pagerank(web, solver="power", max_iterations=1, progress=part(progress, 0.8, 0.9))
    rank_curve(web, tolerance=1e-2, progress=part(progress, 0.9, 1))
