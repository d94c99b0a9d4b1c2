"""A web in one line."""

import numpy as np

from .network import Network
from .rank import Rules, dangling_pages, link_counts
from .wording import count


def overview(web: Network, rules: Rules) -> str:
    """`12 pages · 25 links · 1 dangling · 18 keywords`."""
    links = int(link_counts(web, rules)[1].sum())
    parts = [count(web.size, "page"), count(links, "link")]
    if links and (dangling := np.count_nonzero(dangling_pages(web, rules))):
        parts.append(f"{dangling:,} dangling")
    if "keywords" in web.pages.columns:
        terms = web.pages["keywords"].explode().drop_nulls().unique()
        parts.append(count(terms.str.to_lowercase().n_unique(), "keyword"))
    return " · ".join(parts)
