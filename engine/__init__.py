"""All of Eigensurf's computation. Imports no Qt.

>>> from eigensurf.engine import Network, pagerank
>>> web = Network.from_links([("A", "B"), ("B", "A")])
>>> pagerank(web).scores
array([0.5, 0.5])
"""

lazy from .errors import EigensurfError
lazy from .files import load
lazy from .network import Network
lazy from .rank import pagerank, rank_curve
lazy from .rank.rules import Rules
lazy from .text import search

__version__ = "0.1.0"
__all__ = ["EigensurfError", "Network", "Rules", "load", "pagerank", "rank_curve", "search"]
