"""All of Eigensurf's computation. Imports no Qt.

>>> from eigensurf.engine import Network, pagerank
>>> web = Network.from_links([("A", "B"), ("B", "A")])
>>> pagerank(web).scores
array([0.5, 0.5])
"""

from typing import TYPE_CHECKING

from .lazy import lazy_names

if TYPE_CHECKING:
    from .errors import EigensurfError
    from .files import load
    from .network import Network
    from .rank import pagerank, rank_curve
    from .rank.rules import Rules
    from .text import search

__version__ = "0.1.0"
__all__ = ["EigensurfError", "Network", "Rules", "load", "pagerank", "rank_curve", "search"]

# Imported on first use, so that a command pays only for the libraries that it needs.
__getattr__ = lazy_names(
    __name__,
    {
        ".errors": ("EigensurfError",),
        ".network": ("Network",),
        ".rank.rules": ("Rules",),
        ".files": ("load",),
        ".rank": ("pagerank", "rank_curve"),
        ".text": ("search",),
    },
)
