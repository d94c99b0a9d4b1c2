"""Why a page has its score: row j of x = Gᵀx, term by term."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..network import Network
from ..wording import count
from .google import google_matrix
from .links import link_counts
from .rules import Rules


@dataclass(frozen=True, eq=False)
class Contribution:
    kind: Literal["link", "teleport", "dangling"]
    label: str
    amount: float
    pages: Ints
    """The pages that it comes from; none for teleporting."""


def explain(
    web: Network, scores: Floats, page: int, alpha: float | None, rules: Rules, most: int = 5
) -> list[Contribution]:
    """What in-links, teleporting and dangling pages bring `page`. It sums to the page's score.

    Of more than `most` in-links, the lesser ones are added up as one.
    """
    google = google_matrix(web, alpha, rules)
    follow, out_links = google.follow, link_counts(web, rules)[1]
    links = web.adjacency(rules.repeats, rules.self_links)
    entries = web.cached_by_links(("in-links of", rules.repeats, rules.self_links), dict)
    if (known := entries.get(page)) is None:
        # Kept for the last page only, which is asked about at each position of the slider.
        at = np.flatnonzero(links.indices == page)
        entries.clear()
        known = entries[page] = links.indptr.searchsorted(at, "right") - 1, links.data[at]
    sources, weights = known
    shares = weights / google.links.out_weight[sources]
    amounts = scores[sources] * follow[sources] * shares
    order = np.argsort(-amounts, kind="stable")
    named = order if len(order) <= most else order[: most - 1]
    parts = []
    for k in named:
        ways = out_links[sources[k]]
        share = (
            f"1 of {ways:,}"
            if np.isclose(shares[k] * ways, 1)
            else f"{shares[k]:.0%} of its weight"
        )
        label = f"link from {web.label(sources[k])} ({share})"
        parts.append(Contribution("link", label, float(amounts[k]), sources[[k]]))
    if len(rest := order[len(named) :]):
        label = count(len(rest), "more link")
        parts.append(Contribution("link", label, float(amounts[rest].sum()), sources[rest]))

    jumps = float((google.jump * scores).sum() * google.teleport[page])
    label = "the added ε" if rules.smoothing else "teleporting"
    parts.append(Contribution("teleport", label, jumps, sources[:0]))

    dangling = np.flatnonzero(google.dangling)
    givers, share = {
        "all": (dangling, google.teleport[page]),
        "others": (dangling[dangling != page], 1 / max(web.size - 1, 1)),
        "self": (dangling[dangling == page], 1),
    }[google.dangling_rule]
    if len(givers) and not rules.smoothing:
        label = count(len(givers), "dangling page")
        if len(givers) == 1:
            label = f"dangling page {web.label(givers[0])}"
        amount = float((scores[givers] * follow[givers]).sum() * share)
        parts.append(Contribution("dangling", label, amount, givers))
    return parts
