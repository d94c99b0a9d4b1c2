"""A web's groups, found in two ways: round well-separated centres, and by fuzzy c-means.

Both see a page as a point: its entries in the leading eigenvectors of the damped adjacency matrix,
scaled to length 1. Two pages lie close where walks from them lead to the same parts of the web, so
the cosine between them is a similarity of wide neighbourhoods. Shared neighbours alone would not
do: most pages share none with any centre.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
lazy from scipy.optimize import linear_sum_assignment

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, part, quiet
from .components import weak_components
from .fuzzy import c_means, memberships
from .measures import page_measures
from .origin import Origin, origin_of
from .skeleton import skeleton_of
from .spectrum import damped, leading_vectors

GROUPS = 6
MOST_GROUPS = 40
FUZZINESS = 1.5

_LOPSIDED = 0.8
_FEWEST_EACH = 4
_CANDIDATES = 300
_SAMPLE = 3_000


@dataclass(frozen=True, eq=False)
class Grouping:
    """Page i is in group `labels[i]`, from 0; −1 stands for no group."""

    labels: Ints
    sizes: Ints
    modularity: float
    _origins: dict[int, Origin] = field(default_factory=dict, init=False, repr=False)

    def column(self, name: str) -> pl.Series:
        """The groups as categories `1`, `2`, …; a gap for a page without one."""
        names = [str(k + 1) for k in range(len(self.sizes))]
        numbers = pl.Series(self.labels).replace(-1, None)
        return pl.Series(name, names, pl.Enum(names)).gather(numbers)


@dataclass(frozen=True, eq=False)
class Groups:
    """Pages that are isolated, or lie in a small component apart from all groups, are in none."""

    centres: Ints
    """The row of each group's centre."""
    by_centre: Grouping
    fuzzy: Grouping
    """Each page's strongest membership. Fuzzy groups take the numbers of those they match best."""
    memberships: Floats
    """n × k. A row sums to 1, or to 0 for a page in no group."""
    agreement: float
    """The share of grouped pages that both methods put in the same group."""
    adjusted_rand: float
    """The agreement on pairs of pages: 0 by chance, 1 where the groups are the same."""

    @property
    def count(self) -> int:
        return len(self.centres)

    def columns(self) -> list[pl.Series]:
        """Page columns: the group by each method, then each membership."""
        return [
            self.by_centre.column("group by centre"),
            self.fuzzy.column("fuzzy group"),
            *(pl.Series(f"membership {k + 1}", self.memberships[:, k]) for k in range(self.count)),
        ]

    def listing(self, web: Network) -> Ints:
        """The rows of the grouped pages, those with the most neighbours first."""
        rows = np.flatnonzero(self.by_centre.labels >= 0)
        return rows[np.argsort(-skeleton_of(web).degree[rows], kind="stable")]

    @property
    def summary(self) -> str:
        sizes = self.by_centre.sizes
        text = (
            f"The two methods agree on {self.agreement:.1%} of the grouped pages (adjusted Rand "
            f"index {self.adjusted_rand:z.2f}). Modularity: {self.by_centre.modularity:z.3f} by "
            f"centres, {self.fuzzy.modularity:z.3f} fuzzy."
        ).replace("-", "−")
        if left_out := len(self.memberships) - int(sizes.sum()):
            text += f" Isolated or apart, and so in no group: {left_out:,}."
        if self.count > 2 and sizes.mean() < _FEWEST_EACH:
            text += " These are many groups for so few pages: try fewer."
        elif self.count > 2 and sizes.max() > _LOPSIDED * sizes.sum():
            text += " One group holds most pages: this web does not fall into a few large parts."
        return text

    def facts(self, web: Network) -> dict[str, Any]:
        """For JSON."""
        return {
            "centres": web.pages["id"].gather(self.centres).to_list(),
            **{
                name: {"sizes": grouping.sizes.tolist(), "modularity": grouping.modularity}
                for name, grouping in (("by_centre", self.by_centre), ("fuzzy", self.fuzzy))
            },
            "agreement": self.agreement,
            "adjusted_rand": self.adjusted_rand,
        }


def groups(
    web: Network, count: int = GROUPS, fuzziness: float = FUZZINESS, progress: Progress = quiet
) -> Groups:
    """`count` groups by each method; fewer where there are not two linked pages for each."""
    check_settings(count, fuzziness)
    # Only the latest answer is kept, since the memberships of a large web are large.
    latest: list[tuple[tuple[int, float], Groups]] = web.cached_by_links("groups", list)
    for settings, found in latest[:]:
        if settings == (count, fuzziness):
            return found
    found = _find(web, count, fuzziness, progress)
    latest[:] = [((count, fuzziness), found)]
    return found


def check_settings(count: int, fuzziness: float = FUZZINESS) -> None:
    if not 1 <= count <= MOST_GROUPS:
        raise EigensurfError(f"The number of groups must be from 1 to {MOST_GROUPS}, not {count}.")
    if not 1 < fuzziness <= 10:
        raise EigensurfError(f"The fuzziness must be above 1 and at most 10, not {fuzziness:g}.")


def _find(web: Network, count: int, fuzziness: float, progress: Progress) -> Groups:
    measures = page_measures(web, part(progress, 0, 0.2))
    skeleton = skeleton_of(web)
    if skeleton.ends == 0:
        raise EigensurfError("Groups are found from links, and no link joins two pages here.")
    count = min(count, int(np.count_nonzero(skeleton.degree)) // 2)
    rows, points = _points(web, count, part(progress, 0.2, 0.8))

    centres = _centres(points, _prominence(measures[rows]), count)
    nearest = (points @ points[centres].T).argmax(axis=1)
    nearest[centres] = np.arange(count)
    order = np.argsort(-np.bincount(nearest), kind="stable")
    centres, nearest = centres[order], np.argsort(order)[nearest]

    means = c_means(points, count, fuzziness, part(progress, 0.8, 0.9))
    shares = memberships(points, means.astype(points.dtype), fuzziness)
    shares = shares[:, _matching(_crossed(nearest, shares.argmax(axis=1), count))]
    strongest = shares.argmax(axis=1)
    table = _crossed(nearest, strongest, count)

    def grouping(found: Ints) -> Grouping:
        progress(0.95, "Comparing groups")
        labels = np.full(web.size, -1, np.int32)
        labels[rows] = found
        return Grouping(labels, np.bincount(found, minlength=count), modularity(web, labels))

    all_shares = np.zeros((web.size, count))
    all_shares[rows] = shares
    agreement = float(table.trace() / table.sum())
    both = grouping(nearest), grouping(strongest)
    return Groups(rows[centres], *both, all_shares, agreement, adjusted_rand(table))


def group_origins(web: Network, grouping: Grouping, progress: Progress = quiet) -> list[Origin]:
    """The origin of each group, from the links within it. Cached."""
    skeleton, count = skeleton_of(web), len(grouping.sizes)
    found = grouping._origins
    for k in range(count):
        if k not in found:
            progress(k / count, "Judging the groups")
            inside = skeleton.among(grouping.labels == k)
            found[k] = origin_of(inside, part(progress, k / count, (k + 1) / count))
    return [found[k] for k in range(count)]


def modularity(web: Network, labels: Ints) -> float:
    """Newman's Q: the share of edges within groups, less what the same degrees give by chance.

    Directions are ignored. The pages labelled −1 count as one more group.
    """
    skeleton = skeleton_of(web)
    if skeleton.ends == 0:
        return 0.0
    within = np.count_nonzero(labels.take(skeleton.neighbours) == labels.repeat(skeleton.degree))
    shares = np.bincount(labels + 1, skeleton.degree) / skeleton.ends
    return float(within / skeleton.ends - shares @ shares)


def adjusted_rand(table: Ints) -> float:
    """Hubert and Arabie's index, from the counts of pages in each pair of groups."""
    both, rows, columns, total = (
        float((counts * (counts - 1.0)).sum())
        for counts in (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    chance, best = rows * columns / max(total, 1), (rows + columns) / 2
    return 1.0 if best == chance else (both - chance) / (best - chance)


def _points(web: Network, count: int, progress: Progress) -> tuple[Ints, Floats]:
    """The rows of the pages that the leading eigenvectors reach, and their points."""
    whole = skeleton_of(web)
    linked = whole.degree > 0
    skeleton = whole.among(linked)
    vectors = leading_vectors(damped(skeleton, skeleton.ends / skeleton.size), count, progress)
    squares = (vectors.astype(float) ** 2).sum(axis=1)
    # An eigenvector lives in one component, or is spread over equal ones. Elsewhere is only noise.
    pieces = weak_components(web).labels[linked]
    mass = np.bincount(pieces, squares)
    kept = (mass >= min(0.3, mass.max() / 2))[pieces]
    if np.count_nonzero(kept) < count:
        kept[:] = True
    points = vectors[kept] / np.sqrt(squares[kept].clip(1e-60))[:, None]
    return np.flatnonzero(linked)[kept], points.astype(np.float32)


def _prominence(measures: pl.DataFrame) -> Floats:
    """How well each page suits as a centre: many neighbours, many walks, and close-knit."""
    degree, score, clustering = (
        measures[name].to_numpy() for name in ("degree", "second edge score", "clustering")
    )
    return np.log1p(degree) * np.log1p(score) * (1 + clustering / 2)


def _centres(points: Floats, prominence: Floats, count: int) -> Ints:
    """One by one, a page that is prominent, unlike the centres before it, and like many pages that
    have no centre near them yet. Without the last, small tight knots would take all the centres.
    """
    sample = points[np.random.default_rng(0).permutation(len(points))[:_SAMPLE]]
    chosen, likeness, served = [], np.zeros(len(points)), np.zeros((len(sample), 1))
    for _ in range(count):
        merit = prominence * (1 - likeness.clip(0, 1) ** 2) ** 2
        merit[chosen] = -1
        offers = np.argpartition(-merit, min(_CANDIDATES, len(merit) - 1))[:_CANDIDATES]
        near = np.square(np.square((sample @ points[offers].T).clip(0)))
        best = (merit[offers] * (1e-9 + (near - served).clip(0).sum(axis=0))).argmax()
        chosen.append(int(offers[best]))
        served = np.maximum(served, near[:, [best]])
        likeness = np.maximum(likeness, points @ points[chosen[-1]])
    return np.array(chosen)


def _crossed(one: Ints, other: Ints, count: int) -> Ints:
    return np.bincount(one * count + other, minlength=count**2).reshape(count, count)


def _matching(table: Ints) -> Ints:
    """For each row a column of its own, so that the matched entries add up to the most."""
    return linear_sum_assignment(table, maximize=True)[1]
