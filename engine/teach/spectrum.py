"""The eigenvalues of the Google matrix: all of them on a small web, the leading few on a large one.

G = αS + (1 − α) 1 vᵀ has the eigenvalue 1 and, for each other eigenvalue λ of S, the eigenvalue αλ.
So one computation serves every α. Under smoothing there is no such law, and each ε needs its own.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..network import Network
from ..progress import Progress, quiet
from ..rank.classes import closed_classes, periods
from ..rank.components import strong_components
from ..rank.google import GoogleMatrix, checked_alpha, google_matrix
from ..rank.links import links_of
from ..rank.rules import Rules
from .eigenvalues import Complexes, all_eigenvalues, by_modulus, leading_eigenvalues

DENSE = 600
"""Up to this many pages, every eigenvalue is computed."""
MOST_PAGES = 200_000
"""Above this, only the eigenvalues that follow from the web's traps and periods are given."""

_SAME = 6
"""Eigenvalues that agree to this many decimals count as one, repeated."""


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Eigenvalues by falling modulus. Unless `complete`, smaller ones are missing.

    An incomplete spectrum repeats only the Google matrix's eigenvalues of modulus α.
    """

    values: Complexes
    complete: bool

    @property
    def second(self) -> float | None:
        """|λ₂|: the factor by which a power step shrinks the error, in the long run."""
        return float(abs(self.values[1])) if len(self.values) > 1 else None

    @property
    def steps_per_digit(self) -> float | None:
        """How many power steps divide the error by 10. None where it need not shrink at all."""
        if self.second is None or self.second > 1 - 1e-12:
            return None
        return -1 / math.log10(self.second) if self.second else 0.0

    def damped(self, alpha: float) -> Spectrum:
        """The spectrum at `alpha`, where this is the one at α = 1."""
        return Spectrum(np.append(self.values[:1], alpha * self.values[1:]), self.complete)

    @cached_property
    def distinct(self) -> tuple[Complexes, Ints]:
        """The eigenvalues after the first, each once, and how often each occurs."""
        rest = self.values[1:]
        _, first, counts = np.unique(rest.round(_SAME), return_index=True, return_counts=True)
        order = np.argsort(first)
        return rest[first[order]], counts[order]


def spectrum(
    web: Network, alpha: float | None = None, rules: Rules | None = None, progress: Progress = quiet
) -> Spectrum:
    """The eigenvalues of the Google matrix, starting with 1. At α = 1 they are those of S.

    >>> cycle = Network.from_links([("A", "B"), ("B", "A")])
    >>> spectrum(cycle, 0.85).values.real.round(6)
    array([ 1.  , -0.85])
    """
    rules = rules or Rules()
    alpha = checked_alpha(alpha, rules)
    if web.size == 0:
        return Spectrum(np.zeros(0, complex), True)
    google = google_matrix(web, None if alpha is None else 1, rules, progress)
    complete = web.size <= DENSE
    others = _all_others(google) if complete else _leading_others(google, progress)
    found = Spectrum(np.append(1 + 0j, by_modulus(others)), complete)
    return found if alpha is None else found.damped(alpha)


def link_spectrum(web: Network, rules: Rules | None = None, progress: Progress = quiet) -> Spectrum:
    """The eigenvalues of the link matrix H, in which a dangling page's row is zero.

    On a large web there may be none: where it is too large, or they cannot be told apart.
    """
    links = links_of(web, rules or Rules(), progress)
    if web.size <= DENSE:
        return Spectrum(all_eigenvalues(links.dense()), True)
    components, matrix = strong_components(links, progress), links.transposed()
    if components.count == web.size:
        return Spectrum(by_modulus(matrix.diagonal().astype(complex)), True)
    if web.size > MOST_PAGES:
        return Spectrum(np.zeros(0, complex), False)
    # Links between components change no eigenvalue, but make the rounding worse.
    matrix.data = matrix.data * (
        components.labels[links.sources] == components.labels[links.targets()]
    )
    return Spectrum(leading_eigenvalues(matrix.dot, web.size, progress), False)


def eigenvalue_text(value: complex) -> str:
    """`0.85`, `−0.425 + 0.7361i`."""
    real, imaginary = round(value.real, 4) + 0.0, round(value.imag, 4)
    if not imaginary:
        return f"{real:g}".replace("-", "−")
    text = f"{real:g} {'+' if imaginary > 0 else '-'} {abs(imaginary):g}i"
    return (text if real else f"{imaginary:g}i").replace("-", "−")


def _all_others(google: GoogleMatrix) -> Complexes:
    values = all_eigenvalues(google.dense())
    return np.delete(values, np.abs(values - 1).argmin())


def _leading_others(google: GoogleMatrix, progress: Progress) -> Complexes:
    """A closed class of period p has the p-th roots of 1. Arnoldi's method finds the next ones.

    It could not count the roots itself, as it sees a repeated eigenvalue only once.
    """
    if google.smoothing is None:
        classes = closed_classes(google, progress)
        labels, lengths = classes.labels, periods(google, classes)
    else:
        labels, lengths = np.zeros(google.size, int), np.ones(1, int)
    turns = [np.tile(np.arange(p) / p, (lengths == p).sum()) for p in np.unique(lengths)]
    roots = np.exp(2j * np.pi * np.concatenate(turns))[1:]
    if google.size > MOST_PAGES:
        return roots

    groups = labels + 1
    sizes = np.bincount(groups)
    # A plain cycle has no eigenvalues but its roots of 1.
    kept = np.append(True, sizes[1:] > lengths)[groups]
    closed = (labels >= 0) / sizes[groups]

    def deflated(x: Floats) -> Floats:
        # Taking away each class's mean turns its eigenvalue 1 into 0 and keeps the others.
        y = google.step(x)
        return kept * (y - closed * np.bincount(groups, y)[groups])

    inner = leading_eigenvalues(deflated, google.size, progress)
    return np.append(roots, inner if google.smoothing else inner[np.abs(inner) < 1 - 1e-9])
