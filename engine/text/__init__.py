"""Pages as text: the index, queries, term weights, related pages and topics."""

lazy from .columns import rows_with
lazy from .context import excerpts
lazy from .evaluation import evaluate
lazy from .incidence import term_document
lazy from .matching import Match, match
lazy from .options import TermOptions, Weighting, read_stop_words
lazy from .query_files import read_judged, read_queries
lazy from .searching import SearchResult, search
lazy from .similarity import related
lazy from .suggest import complete
lazy from .topic_model import Topics, topics
lazy from .weights import Vectors, vectors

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
