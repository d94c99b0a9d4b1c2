"""What kind of web this is: its signature, its groups, and how it may have grown."""

from .clustering import clustering
from .measures import MEASURES, page_measures

__all__ = ["MEASURES", "clustering", "page_measures"]
