"""Pages as text: the index, queries, term weights, related pages and topics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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
_HOMES = {
    "Match": ".matching",
    "SearchResult": ".searching",
    "TermOptions": ".options",
    "Topics": ".topic_model",
    "Vectors": ".weights",
    "Weighting": ".options",
    "complete": ".suggest",
    "evaluate": ".evaluation",
    "excerpts": ".context",
    "match": ".matching",
    "read_judged": ".query_files",
    "read_queries": ".query_files",
    "read_stop_words": ".options",
    "related": ".similarity",
    "rows_with": ".columns",
    "search": ".searching",
    "term_document": ".incidence",
    "topics": ".topic_model",
    "vectors": ".weights",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
