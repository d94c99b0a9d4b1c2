"""Pages as text: the index, queries, term weights, related pages and topics."""

from typing import TYPE_CHECKING

from ..lazy import lazy_names

if TYPE_CHECKING:
    from .columns import rows_with
    from .context import excerpts
    from .evaluation import evaluate
    from .incidence import term_document
    from .matching import Match, match
    from .options import TermOptions, Weighting, read_stop_words
    from .query_files import read_judged, read_queries
    from .searching import SearchResult, search
    from .similarity import related
    from .suggest import complete
    from .topic_model import Topics, topics
    from .weights import Vectors, vectors

__all__ = [
    "Match",
    "SearchResult",
    "TermOptions",
    "Topics",
    "Vectors",
    "Weighting",
    "complete",
    "evaluate",
    "excerpts",
    "match",
    "read_judged",
    "read_queries",
    "read_stop_words",
    "related",
    "rows_with",
    "search",
    "term_document",
    "topics",
    "vectors",
]

# Imported on first use, so that the window starts without them.
__getattr__ = lazy_names(
    __name__,
    {
        ".matching": ("Match", "match"),
        ".searching": ("SearchResult", "search"),
        ".options": ("TermOptions", "Weighting", "read_stop_words"),
        ".topic_model": ("Topics", "topics"),
        ".weights": ("Vectors", "vectors"),
        ".suggest": ("complete",),
        ".evaluation": ("evaluate",),
        ".context": ("excerpts",),
        ".query_files": ("read_judged", "read_queries"),
        ".similarity": ("related",),
        ".columns": ("rows_with",),
        ".incidence": ("term_document",),
    },
)
