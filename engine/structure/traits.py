"""The numbers from which a web's origin is judged.

They come from the skeleton of the linked pages, so it does not matter which way a link is stored,
or whether a file lists the isolated pages. Samples are drawn in an order that the links decide,
so it does not matter how the pages are numbered. Ratios level off, so that a web far larger than
any simulation still compares with them.
"""

from dataclasses import dataclass

import numpy as np

from ..adjacency import unsigned
from ..arrays import Floats, Ints
from ..kernels import kernel
from ..progress import Progress, part, quiet
from .measures import assortativity
from .skeleton import Skeleton, quickest, search
from .spectrum import branching, damped, ritz_values

_ROUNDS = 6
_SAMPLE = 2_000
_FEWEST_SAMPLED = 200
_WALKS = 3_000_000
_BALLS = 24
_BALL = 1_000
_LANCZOS_STEPS = 32


@dataclass(frozen=True)
class Trait:
    """`log` says that the classifier sees the logarithm of the value plus this much."""

    about: str
    log: float | None = None


TRAITS = {
    "linked pages": Trait("Pages with at least one neighbour.", 0),
    "mean degree": Trait("The mean number of neighbours of a linked page.", 0),
    "degree spread": Trait("The variance of the degrees over their mean: 1 by pure chance.", 0.02),
    "degree inequality": Trait("Gini's index of the degrees: 0 where all are equal."),
    "largest hub": Trait("The greatest degree over the mean degree.", 0),
    "top degrees": Trait("The degree that 1% of pages exceed, over the mean degree.", 0),
    "middle degree": Trait("The median degree over the mean degree."),
    "low degrees": Trait("The degree that 5% of pages fall short of, over the mean degree."),
    "commonest degree": Trait("The share of pages that have the commonest degree."),
    "assortativity": Trait("The correlation of log degrees between the two ends of an edge."),
    "clustering": Trait("The mean clustering coefficient of linked pages, from a sample."),
    "clustering spread": Trait("The standard deviation of the clustering coefficients."),
    "excess triangles": Trait("Clustering over what chance gives with the same degrees.", 0),
    "open edges": Trait("The share of a page's edges that lie in no triangle."),
    "squares": Trait("The chance that a page two steps away is reached by another way too.", 0.002),
    "excess squares": Trait(
        "How often two walks from a page meet after two steps, over what chance gives.", 0
    ),
    "nearest twin": Trait("A page's greatest neighbourhood similarity to another page."),
    "reach": Trait("The share of 1,000 pages (or half the web) that a search from a page meets."),
    "detour": Trait("The steps which that search takes, over those it would take in a tree.", 0),
    "second eigenvalue": Trait(
        "Of the damped adjacency matrix, kept within 0.8 to 1.6. Above 1, the web has regions."
    ),
    "eigenvalue gap": Trait("How far the first eigenvalue stands above the second.", 0.003),
    "eigenvalues above 1": Trait("The share of the spectrum that chance does not explain.", 0.003),
    "last eigenvalue": Trait(
        "The lowest eigenvalue over the first: −1 where links join two sides."
    ),
    "variety": Trait("The share of pages whose surroundings are like those of no other page."),
}


def traits(skeleton: Skeleton, progress: Progress = quiet) -> Floats:
    """The values of `TRAITS`, for a skeleton that has edges."""
    skeleton = skeleton.among(skeleton.degree > 0)
    order, variety = _structural_order(skeleton, part(progress, 0, 0.2))
    rng = np.random.default_rng(0)
    shuffled = order[rng.permutation(skeleton.size)]
    noise = np.empty(skeleton.size)
    noise[order] = rng.standard_normal(skeleton.size)
    found = {
        **_degree_traits(skeleton),
        **_local_traits(skeleton, shuffled, part(progress, 0.2, 0.35)),
        **_reach_traits(skeleton, shuffled[:_BALLS]),
        **_spectral_traits(skeleton, noise, part(progress, 0.35, 1)),
        "variety": variety,
    }
    return np.array([found[name] for name in TRAITS], float)


def as_inputs(values: Floats) -> Floats:
    """Traits (in the last axis) on the scales on which the classifier sees them."""
    inputs = np.array(values, float)
    for k, trait in enumerate(TRAITS.values()):
        if trait.log is not None:
            inputs[..., k] = np.log(inputs[..., k] + trait.log)
    return inputs


def from_inputs(inputs: Floats) -> Floats:
    """The inverse of `as_inputs`."""
    values = np.array(inputs, float)
    for k, trait in enumerate(TRAITS.values()):
        if trait.log is not None:
            values[..., k] = np.exp(values[..., k]) - trait.log
    return values


def _structural_order(skeleton: Skeleton, progress: Progress) -> tuple[Ints, float]:
    """The pages sorted by a hash of their surroundings (Weisfeiler and Leman's colours), and the
    share whose hash is their own.
    """
    colours = skeleton.degree.astype(np.uint64)
    for k in range(_ROUNDS):
        progress(k / _ROUNDS, "Comparing surroundings")
        for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9):
            colours *= np.uint64(multiplier)
            colours ^= colours >> np.uint64(29)
        colours = skeleton.total(colours).astype(np.uint64) + np.uint64(3) * colours
    order = np.argsort(colours)
    differs = np.concatenate([[True], np.diff(colours[order]) != 0, [True]])
    return order, float(np.mean(differs[1:] & differs[:-1]))


def _degree_traits(skeleton: Skeleton) -> dict[str, float]:
    degree, n = skeleton.degree, skeleton.size
    rising, mean, logs = np.sort(degree), skeleton.ends / n, np.log(degree)
    return {
        "linked pages": n,
        "mean degree": mean,
        "degree spread": float(degree.var()) / mean,
        "degree inequality": float(rising @ np.arange(1.0 - n, n, 2)) / (n * skeleton.ends),
        "largest hub": rising[-1] / mean,
        "top degrees": rising[n * 99 // 100] / mean,
        "middle degree": rising[n // 2] / mean,
        "low degrees": rising[n // 20] / mean,
        "commonest degree": np.bincount(degree).max() / n,
        "assortativity": assortativity(degree, logs, skeleton.total(logs)) or 0,
    }


def _local_traits(skeleton: Skeleton, shuffled: Ints, progress: Progress) -> dict[str, float]:
    """Triangles, squares and twins round a sample of the pages that have two neighbours or more."""
    degree = skeleton.degree
    forks = shuffled[degree[shuffled] > 1]
    kappa = branching(skeleton)
    wanted = int(np.clip(_WALKS / (degree.mean() * kappa + 1), _FEWEST_SAMPLED, _SAMPLE))
    sample = forks[:wanted]
    found = np.zeros((max(len(sample), 1), 6))
    scan = quickest(_scan, 4 * len(sample) * degree.mean() * kappa)
    arrays = (unsigned(skeleton.starts), unsigned(skeleton.neighbours))
    scratch = (np.zeros((skeleton.size, 4)), np.empty(skeleton.size, np.int32))
    for first in range(0, len(sample), 100):
        progress(first / len(sample), "Sampling neighbourhoods")
        scan(*arrays, sample[first : first + 100], *scratch, found[first : first + 100])
    clustering, by_chance, open_edges, squares, meetings, twin = found.mean(axis=0)
    # The floors keep a ratio near 1 where chance would give next to nothing.
    few = 0.002 + 3 / (len(found) * degree.mean() * kappa + 1)
    return {
        "clustering": clustering * len(forks) / skeleton.size,
        "clustering spread": found[:, 0].std(),
        "excess triangles": (clustering + few) / (by_chance + few),
        "open edges": open_edges,
        "squares": squares,
        "excess squares": (meetings + 3e-5) / (1 / skeleton.ends + 3e-5),
        "nearest twin": twin,
    }


@kernel
def _scan(
    starts: Ints, neighbours: Ints, pages: Ints, tally: Floats, met: Ints, found: Floats
) -> None:
    """Walk two steps from each of `pages`, and fill its row of `found`.

    For a page reached, `tally` holds the number of ways there, and the sums of their chances and
    of the squares of those. Its fourth column only pads the row to half a cache line.
    """
    for row in range(len(pages)):
        page, count = pages[row], 0
        degree = float(starts[page + 1] - starts[page])
        pairs, onward, onward_squared = degree * (degree - 1), 0.0, 0.0
        for k in range(starts[page], starts[page + 1]):
            middle = neighbours[k]
            ways = float(starts[middle + 1] - starts[middle]) - 1
            onward, onward_squared = onward + ways, onward_squared + ways * ways
            for j in range(starts[middle], starts[middle + 1]):
                far = neighbours[j]
                if far != page:
                    if tally[far, 0] == 0:
                        met[count] = far
                        count += 1
                    tally[far, 0] += 1
                    tally[far, 1] += 1 / ways
                    tally[far, 2] += 1 / (ways * ways)
        for k in range(starts[page], starts[page + 1]):
            found[row, 0] += tally[neighbours[k], 0] / pairs
            found[row, 2] += (tally[neighbours[k], 0] == 0) / degree
        found[row, 1] = min((onward * onward - onward_squared) / pairs / len(neighbours), 1.0)
        for far in met[:count]:
            shared, chance = tally[far, 0], tally[far, 1]
            if shared > 1:
                far_degree = float(starts[far + 1] - starts[far])
                found[row, 3] += chance * (shared - 1) / pairs
                found[row, 4] += (chance * chance - tally[far, 2]) / (pairs * far_degree)
                found[row, 5] = max(found[row, 5], shared / (degree + far_degree - shared))
            tally[far, 0] = tally[far, 1] = tally[far, 2] = 0


def _reach_traits(skeleton: Skeleton, seeds: Ints) -> dict[str, float]:
    most = max(min(_BALL, skeleton.size // 2), 2)
    sizes, steps = np.empty((2, len(seeds)))
    for k, seed in enumerate(seeds):
        distances = search(skeleton.starts, skeleton.neighbours, np.array([seed]), most)[1][:most]
        sizes[k], steps[k] = len(distances), distances.mean()
    in_a_tree = 1 + np.log(sizes) / np.log(1 + skeleton.ends / skeleton.size)
    return {
        "reach": sizes.mean() / most,
        "detour": float(sizes @ (steps / in_a_tree) / sizes.sum()),
    }


def _spectral_traits(skeleton: Skeleton, noise: Floats, progress: Progress) -> dict[str, float]:
    """With damping κ − 1 and a factor √κ, the eigenvalues that chance gives end at 1, whatever the
    degrees: above it, the Bethe Hessian of Saade, Krzakala and Zdeborová turns negative.
    """
    kappa = max(branching(skeleton), 1.2)
    values, shares = ritz_values(damped(skeleton, kappa - 1), noise, _LANCZOS_STEPS, progress)
    values = values * np.sqrt(kappa)
    first, second = values[-1], values[-min(2, len(values))]
    return {
        "second eigenvalue": min(max(second, 0.8), 1.6),
        "eigenvalue gap": 1 - second / first,
        "eigenvalues above 1": shares[:-1] @ np.clip((values[:-1] - 1) / 0.04, 0, 1),
        "last eigenvalue": values[0] / first,
    }
