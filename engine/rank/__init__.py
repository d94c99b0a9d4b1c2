"""PageRank: the rules, the Google matrix, six solvers and the α curve."""

from .curve import RankCurve, rank_curve
from .google import GoogleMatrix, google_matrix
from .links import dangling_pages, link_counts
from .power import power_iterates
from .ranking import SOLVERS, pagerank
from .result import Ranking
from .rules import DEFAULT_ALPHA, PRESETS, Rules
from .warming import warm_up

__all__ = [
    "DEFAULT_ALPHA",
    "PRESETS",
    "SOLVERS",
    "GoogleMatrix",
    "RankCurve",
    "Ranking",
    "Rules",
    "dangling_pages",
    "google_matrix",
    "link_counts",
    "pagerank",
    "power_iterates",
    "rank_curve",
    "warm_up",
]
