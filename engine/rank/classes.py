"""Closed classes: groups of pages that a surfer who never teleports cannot leave."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..adjacency import BATCH, unsigned
from ..arrays import Bools, Ints
from ..kernels import kernel
from ..progress import Progress, quiet
from .components import strong_components
from .google import GoogleMatrix


@dataclass(frozen=True, eq=False)
class ClosedClasses:
    """`labels` gives each page's class, or −1 for a page that surfers leave for good.

    A class is a trap, which no link leaves, but for one case: where surfers reach no trap, the
    jumps from dangling pages make one class of all that they do reach. That one is `jumping`.
    """

    labels: Ints
    reached: Bools
    """For each class, whether a surfer who starts from the teleport vector can get there."""
    jumping: int | None

    @property
    def count(self) -> int:
        return len(self.reached)


def closed_classes(google: GoogleMatrix, progress: Progress = quiet) -> ClosedClasses:
    """The closed classes at α = 1, under the matrix's dangling rule and teleport vector."""
    links = google.links
    components = strong_components(links, progress)
    labels = components.labels
    reached, leaves = np.zeros((2, components.count), bool)
    reached[labels[google.teleport > 0]] = True
    flow = _flow if links.large else _flow.py_func
    cuts = np.linspace(0, links.size, links.count // BATCH + 2).astype(int)
    for first, last in pairwise(cuts):
        progress(1, "Finding traps")
        pages = components.order[first:last]
        flow(unsigned(links.starts), unsigned(links.sources), labels, pages, reached, leaves)

    dangling = labels[links.dangling_rows]
    if google.dangling_rule != "self":
        leaves[dangling] = True
    if google.dangling_rule == "others" and reached[dangling].any():
        reached[:] = True
    traps = np.flatnonzero(~leaves)
    classes = np.full(components.count, -1, np.int32)
    classes[traps] = np.arange(len(traps))
    if reached[traps].any() or links.size == 0:
        return ClosedClasses(classes[labels], reached[traps], None)
    classes[reached] = len(traps)
    return ClosedClasses(classes[labels], np.append(reached[traps], True), len(traps))


def periods(google: GoogleMatrix, classes: ClosedClasses) -> Ints:
    """Each class's period: the greatest common divisor of the lengths of its cycles.

    Above 1, the power method can oscillate at α = 1.
    """
    links, labels = google.links, classes.labels
    inside = np.flatnonzero(labels >= 0)
    homes = np.empty(classes.count, np.int64)
    homes[labels[inside]] = inside
    if classes.jumping is not None:
        # Dangling pages all lead to the same pages, so they can count as one.
        homes = np.append(homes[:-1], np.flatnonzero(links.dangling & (labels == classes.jumping)))

    distances, queue = np.full(links.size, -1), np.empty(links.size, np.int64)
    distances[homes], queue[: len(homes)] = 0, homes
    result = np.zeros(classes.count, np.int64)
    search = _cycles if links.large else _cycles.py_func
    search(links.starts, links.sources, labels, distances, queue, len(homes), result)

    if classes.jumping is not None:
        landing = google.teleport > 0
        if google.dangling_rule == "others":
            landing = np.arange(links.size) != homes[-1]
        result[-1] = np.gcd.reduce(distances[landing] + 1, initial=result[-1])
        if links.size == 2 and links.count == 0 and google.dangling_rule == "others":
            result[-1] = 2  # The one case where two dangling pages cannot count as one.
    return np.maximum(result, 1)


@kernel
def _flow(
    starts: Ints, sources: Ints, labels: Ints, pages: Ints, reached: Bools, leaves: Bools
) -> None:
    """Going downstream, mark the components that are reached, and those that a link leaves."""
    for page in pages:
        own = labels[page]
        for k in range(starts[page], starts[page + 1]):
            other = labels[sources[k]]
            if other != own:
                leaves[other] = True
                reached[own] |= reached[other]


@kernel
def _cycles(
    starts: Ints,
    sources: Ints,
    labels: Ints,
    distances: Ints,
    queue: Ints,
    queued: int,
    result: Ints,
) -> None:
    """Search breadth first for distances to home. The period divides each link's detour."""
    done = 0
    while done < queued:
        page = queue[done]
        done += 1
        for k in range(starts[page], starts[page + 1]):
            source = sources[k]
            if labels[source] != labels[page]:
                continue
            if distances[source] < 0:
                distances[source] = distances[page] + 1
                queue[queued] = source
                queued += 1
            detour = distances[page] + 1 - distances[source]
            result[labels[page]] = np.gcd(result[labels[page]], detour)
