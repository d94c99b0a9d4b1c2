"""Compiling the kernels of large pictures before the first large web is opened."""

import numpy as np
import polars as pl

from ..network import Network
from ..progress import Progress, part, quiet
from .composer import Composer
from .layout import DENSE_PAGES, layout
from .subject import Style, Subject


def warm_up(progress: Progress = quiet) -> None:
    """Draw and lay out a web with enough links, and enough lone pages, for every kernel.

    Drawing comes first: a window that meanwhile opens a web compiles in the other order.
    """
    size, random = 6000, np.random.default_rng(0)
    ends = random.integers(2 * DENSE_PAGES, size=(2, 10 * size))
    web = Network(pl.select(id=pl.int_range(size).cast(pl.String)), ends[0], ends[1])
    Composer().compose(Subject(web, 100 * random.random((size, 2))), Style(200, 100))
    layout(web, part(progress, 0.4, 1))
