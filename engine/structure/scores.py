"""PageRank beside structure: against a page measure, and across the growth models."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..progress import Progress, part, quiet
from ..rank import Rules, pagerank
from ..wording import count
from .models import MODELS, generate

PROFILE_PAGES = 3_000
"""The models are compared at no more than this many pages, and `PROFILE_LINKS` links a page."""
PROFILE_LINKS = 20

_MOST_POINTS = 2_000
_CELLS = 110
_MOST_RANKED = 200_000


@dataclass(frozen=True, eq=False)
class Scatter:
    """The pages to draw: of those that would fall on one spot, one stands for all."""

    rows: Ints
    x: Floats
    y: Floats
    log_x: bool
    log_y: bool
    off_scale: int
    """The pages whose 0 has no place on a logarithmic axis."""
    correlation: float | None
    """Spearman's, from a sample on a very large web; None where either side never varies."""

    @property
    def summary(self) -> str:
        text = "No correlation is defined: one of the two never varies."
        if self.correlation is not None:
            text = f"Rank correlation {self.correlation:z.2f}.".replace("-", "−")
        if self.off_scale:
            text += f" Not drawn: {count(self.off_scale, 'page')} at 0."
        return text


def scatter(measure: pl.Series, scores: Floats) -> Scatter:
    """A page measure against the scores, on logarithmic axes where they span a wide range.

    Pages without a value are left out.
    """
    x = measure.cast(pl.Float64).to_numpy()
    known = np.flatnonzero(np.isfinite(x))
    log_x, log_y = x[known].max(initial=0) > 1 and _wide(x), _wide(scores)
    rows = known[((x[known] > 0) | (not log_x)) & ((scores[known] > 0) | (not log_y))]
    off_scale = len(known) - len(rows)
    if len(rows) > _MOST_POINTS:
        cells = _cells(x[rows], log_x) * (_CELLS + 1) + _cells(scores[rows], log_y)
        standing = np.full((_CELLS + 1) ** 2, -1)
        standing[cells] = rows
        rows = standing[standing >= 0]
    sample = known[:: len(known) // _MOST_RANKED + 1]
    # Rounded, so that scores which tie in the ranking tie here.
    both = pl.DataFrame({"x": x[sample], "y": pl.Series(scores[sample]).round_sig_figs(8)})
    found = both.select(pl.corr("x", "y", method="spearman")).to_series().fill_nan(None).item()
    return Scatter(rows, x[rows], scores[rows], bool(log_x), log_y, off_scale, found)


def _wide(values: Floats) -> bool:
    positive = values[values > 0]
    return bool(len(positive) and positive.max() > 30 * positive.min())


def _cells(values: Floats, log: bool) -> Ints:
    values = np.log(values) if log else values
    return ((values - values.min()) * (_CELLS / (np.ptp(values) or 1))).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Profile:
    """Going down the ranking: the share of pages passed, and the score there over the mean."""

    shares: Floats
    scores: Floats
    top_share: float
    """The share of all score that the best 1% of pages hold, counting part of a page in part."""


def profile(scores: Floats) -> Profile:
    n, falling = len(scores), np.sort(scores)[::-1]
    ranks = np.unique(np.geomspace(1, n, 160).round().astype(np.int64))
    whole, rest = divmod(n, 100)
    top_share = falling[:whole].sum() + falling[whole] * rest / 100
    return Profile(ranks / n, falling[ranks - 1] * n, float(top_share))


def model_profiles(
    pages: int,
    links: int,
    seed: int,
    settings: Mapping[str, float],
    alpha: float | None,
    rules: Rules,
    progress: Progress = quiet,
) -> dict[str, Profile]:
    """The profile of a web from each model, under one α and one set of rules."""
    pages = min(pages, PROFILE_PAGES)
    links = min(links, pages - 1, PROFILE_LINKS)
    profiles = {}
    for k, (name, model) in enumerate(MODELS.items()):
        stage = part(progress, k / len(MODELS), (k + 1) / len(MODELS))
        own = {key: value for key, value in settings.items() if key in model.settings}
        if "communities" in own:
            own["communities"] = min(own["communities"], pages // 2)
        web = generate(name, pages, links, seed, progress=part(stage, 0, 0.5), **own)
        ranking = pagerank(web, alpha, rules=rules, tolerance=1e-6, progress=part(stage, 0.5, 1))
        profiles[name] = profile(ranking.scores)
    return profiles
