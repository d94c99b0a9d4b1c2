"""Pages as text: the index, queries, term weights, related pages and topics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .incidence import term_document
    from .matching import Match, match
    from .options import TermOptions, Weighting, read_stop_words
    from .query_files import read_queries
    from .searching import SearchResult, search
    from .similarity import related
    from .suggest import complete
    from .weights import vectors

__all__ = [
    "Match",
    "SearchResult",
    "TermOptions",
    "Weighting",
    "complete",
    "match",
    "read_queries",
    "read_stop_words",
    "related",
    "search",
    "term_document",
    "vectors",
]

# Imported on first use, so that the window starts without them.
_HOMES = {
    "Match": ".matching",
    "SearchResult": ".searching",
    "TermOptions": ".options",
    "Weighting": ".options",
    "complete": ".suggest",
    "match": ".matching",
    "read_queries": ".query_files",
    "read_stop_words": ".options",
    "related": ".similarity",
    "search": ".searching",
    "term_document": ".incidence",
    "vectors": ".weights",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
