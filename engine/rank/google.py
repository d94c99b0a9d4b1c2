"""The Google matrix of a web under its rules, kept as links plus jumps and never filled in."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
lazy from scipy.sparse.linalg import LinearOperator

from ..arrays import Bools, Floats, Ints
from ..errors import EigensurfError
from ..memory import require_memory
from ..network import Network
from ..progress import Progress, quiet
from .links import Links, links_of
from .rules import DEFAULT_ALPHA, Dangling, Rules

ROUNDING = 4 * float(np.finfo(float).eps)
"""The allowance for rounding in a computed residual."""

LEAST_JUMP = 1e-300
"""The least chance of teleporting to compute with. Its reciprocal does not overflow."""


@dataclass(frozen=True, eq=False)
class GoogleMatrix:
    """G = F S + (I − F) 1 vᵀ, where G[i, j] is the chance that a surfer on i goes to j next.

    S follows a link, or the dangling rule where there is none. F is diagonal and holds each page's
    chance of following: α, or d / (d + εn) under smoothing. v is the teleport vector.
    """

    links: Links
    teleport: Floats
    alpha: float | None
    smoothing: float | None = None
    dangling_rule: Dangling = "all"
    classes: Ints | None = None
    """Set only at α = 1, for pages that fall into closed classes: each page's class, from 0."""
    stops: Bools | Floats | None = None
    """Each page's own chance of teleporting, in place of 1 − α and never below it."""
    progress: Progress = quiet
    """Told how far each product has come: on a huge web, a single one takes a second."""

    @property
    def size(self) -> int:
        return self.links.size

    @property
    def dangling(self) -> Bools:
        return self.links.dangling

    @cached_property
    def follow(self) -> Floats:
        """Each page's chance of following a link."""
        if self.stops is not None:
            return 1.0 - self.stops
        if self.smoothing is None:
            return np.full(self.size, self.alpha, float)
        weight = self.links.out_weight / self.size
        return weight / (weight + self.smoothing)

    @cached_property
    def jump(self) -> Floats:
        """Each page's chance of teleporting: 1 − `follow`, without the cancellation."""
        if self.smoothing is None:
            return 1 - self.follow
        return self.smoothing / (self.links.out_weight / self.size + self.smoothing)

    @cached_property
    def gap(self) -> float:
        """The least chance of teleporting. Each step shrinks an error by this share or more."""
        return float(self.jump.min(initial=1)) if self.alpha is None else 1 - self.alpha

    def step(self, x: Floats) -> Floats:
        """Gᵀx: where surfers spread as x stand one click later."""
        return self.add_jumps(x, self.links.spread(self.follow * x, self.progress))

    def add_jumps(self, x: Floats, result: Floats) -> Floats:
        """Add to `result` the part of Gᵀx that does not go along links."""
        if self.dangling_rule != "all":
            rows = self.links.dangling_rows
            stuck = self.follow[rows] * x[rows]
            if self.dangling_rule == "self":
                result[rows] += stuck
            else:
                result += stuck.sum() / (self.size - 1)
                result[rows] -= stuck / (self.size - 1)
        result += (self._landing * x).sum() * self.teleport
        return result

    @cached_property
    def _landing(self) -> Floats:
        """Each page's chance of going on by the teleport vector, as a dangling page's can too."""
        return np.where(self.dangling, 1.0, self.jump) if self.dangling_rule == "all" else self.jump

    def dense(self) -> Floats:
        """G as an n × n array. Rows link out and sum to 1."""
        n = self.size
        require_memory(24 * n * n, "The dense Google matrix")
        s = self.links.dense()
        rows = self.links.dangling_rows
        if self.dangling_rule == "all":
            s[rows] = self.teleport
        elif self.dangling_rule == "self":
            s[rows, rows] = 1
        else:
            s[rows] = 1 / max(n - 1, 1)
            s[rows, rows] = 0
        return self.follow[:, None] * s + np.outer(self.jump, self.teleport)

    def operator(self) -> Any:
        """Gᵀ as a scipy `LinearOperator` on real vectors."""
        operator: Any = LinearOperator
        return operator((self.size, self.size), lambda x: self.step(x.ravel()), dtype=float)

    def normalised(self, x: Floats) -> Floats:
        """x scaled to sum 1, without the negative entries that rounding leaves.

        Closed classes get equal parts, as nothing in G decides between them.
        """
        if self.classes is None:
            x = np.maximum(x / x.sum(), 0)
            return x / x.sum()
        x = np.maximum(x / class_sums(self.classes, x)[self.classes], 0)
        sums = class_sums(self.classes, x)
        return x / (sums * len(sums))[self.classes]

    def residual(self, x: Floats) -> float:
        """‖Gᵀx − x‖₁."""
        return float(np.abs(self.step(x) - x).sum())

    def error(self, residual: float) -> float:
        """The bound on the L1 error that a residual proves. At α = 1 there is only the residual."""
        return min((residual + ROUNDING) / self.gap, 2.0) if self.gap else residual

    def goal(self, tolerance: float) -> float:
        """The residual at which to stop: what proves the tolerance, if rounding lets it."""
        # At α = 1 a residual understates the error, so aim as low as α = 0.999 would.
        return max(tolerance * (self.gap or 1e-3) - ROUNDING, 4 * ROUNDING)


def class_sums(classes: Ints, x: Floats) -> Floats:
    """The sum of x over each class. The pages of a class must stand together."""
    return np.add.reduceat(x, np.flatnonzero(np.diff(classes, prepend=-1)))


def checked_alpha(alpha: float | None, rules: Rules) -> float | None:
    """α as it will be used: the default where none is given, None under smoothing."""
    if rules.smoothing is not None:
        if alpha is not None:
            raise EigensurfError("Smoothing replaces α, so the two cannot be combined.")
        return None
    if alpha is None:
        return DEFAULT_ALPHA
    if not 0 <= alpha <= 1:
        raise EigensurfError(f"α is the chance of following a link, from 0 to 1; not {alpha:g}.")
    return float(alpha)


def teleport_vector(web: Network, rules: Rules) -> Floats:
    """v: equal shares for the chosen pages, or for all."""
    if not rules.teleport_to:
        return np.full(web.size, 1 / max(web.size, 1))
    # Only the last set is kept: a new one comes with each query, and must not pile up.
    last: dict[tuple[str, ...], Ints] = web.cached("teleport rows", dict)
    rows = last.get(rules.teleport_to)
    if rows is None:
        rows = np.unique(web.rows(rules.teleport_to))
        last.clear()
        last[rules.teleport_to] = rows
    teleport = np.zeros(web.size)
    teleport[rows] = 1 / len(rows)
    return teleport


def google_matrix(
    web: Network, alpha: float | None = None, rules: Rules | None = None, progress: Progress = quiet
) -> GoogleMatrix:
    """The Google matrix of a web. Its links are cached, so each further α costs next to nothing."""
    rules = rules or Rules()
    alpha = checked_alpha(alpha, rules)
    teleport = teleport_vector(web, rules)
    # Smoothing leaves no page dangling, and a lone page has no other page to link to.
    rule = "all" if rules.smoothing or web.size == 1 else rules.dangling
    google = GoogleMatrix(links_of(web, rules, progress), teleport, alpha, rules.smoothing, rule)
    if rules.smoothing and google.gap < LEAST_JUMP:
        raise EigensurfError(
            f"ε = {rules.smoothing:g} is too small to compute with beside this web's link weights."
        )
    return google
