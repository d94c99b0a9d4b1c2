"""Compiling the kernels of large pictures before the first large web is opened."""

import numpy as np

from ..network import Network
from ..progress import Progress, part, quiet
from .composer import Composer
from .layout import DENSE_PAGES, layout
from .subject import Style, Subject


def warm_up(progress: Progress = quiet) -> None:
    """Lay out and draw the smallest web that takes the compiled path."""
    size = DENSE_PAGES + 20
    web = Network.from_links(np.random.default_rng(0).integers(size, size=(8 * size, 2)).tolist())
    positions = layout(web, part(progress, 0, 0.7))
    Composer().compose(Subject(web, positions), Style(200, 100))
