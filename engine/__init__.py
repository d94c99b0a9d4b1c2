"""All of Eigensurf's computation. Imports no Qt.

>>> from eigensurf.engine import Network, pagerank
>>> web = Network.from_links([("A", "B"), ("B", "A")])
>>> pagerank(web).scores
array([0.5, 0.5])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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
_HOMES = {
    "EigensurfError": ".errors",
    "Network": ".network",
    "Rules": ".rank.rules",
    "load": ".files",
    "pagerank": ".rank",
    "rank_curve": ".rank",
    "search": ".text",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
