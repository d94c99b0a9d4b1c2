"""What kind of web this is: its signature, its groups, and how it may have grown."""

from .clustering import clustering
from .groups import Groups, group_origins, groups, modularity
from .measures import MEASURES, page_measures
from .models import MODELS, generate
from .origin import Origin, origin
from .signature import Signature, signature
from .similarity import most_similar, similar_pairs, similarity_to
from .stability import Stability, stability

__all__ = [
    "MEASURES",
    "MODELS",
    "Groups",
    "Origin",
    "Signature",
    "Stability",
    "clustering",
    "generate",
    "group_origins",
    "groups",
    "modularity",
    "most_similar",
    "origin",
    "page_measures",
    "signature",
    "similar_pairs",
    "similarity_to",
    "stability",
]
