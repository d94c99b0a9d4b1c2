"""The Regress lab: a value of each page explained by its features, a few more pages at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Bools, Floats, Ints
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, part, quiet
from .checks import generator, milestones
from .columns import as_column, as_numbers, for_each_page
from .features import Feature, Table, as_features, feature_table, scaling
from .regression import Evidence, Posterior, regress, ridge

_BAND_POINTS = 300


@dataclass(frozen=True, eq=False)
class Glimpse:
    """The posterior after some of the pages, and what it says of the pages that are drawn."""

    seen: int
    posterior: Posterior
    ridge: Floats
    """The ridge weights for λ = σ²/s² on the same pages."""
    across: Floats
    """Each drawn page's place: its one feature or, of several, their prediction."""
    outside: Bools
    band: Floats
    """4 × k: places in order, and at each the predictive mean and the band's two edges."""


@dataclass(frozen=True, eq=False, repr=False)
class PageRegression:
    """Arrays have a line for each of `rows`, the pages with every value, in the order seen."""

    web: Network
    name: str
    features: tuple[str, ...]
    rows: Ints
    x: Floats
    y: Floats
    level: float
    """The mean of y, which was taken off before the fit; 0 without an intercept."""
    noise_sd: float
    prior_sd: float
    prior_mean: float
    maximised: bool
    drawn: Ints
    glimpses: list[Glimpse]
    outside: Bools
    explained: float
    """R²."""
    evidence_curve: Floats
    """2 × k: values of s, and the log evidence of each at this σ."""
    notes: tuple[str, ...]

    @property
    def posterior(self) -> Posterior:
        return self.glimpses[-1].posterior

    @property
    def penalty(self) -> float:
        """The λ of the ridge regression whose weights are the MAP estimate where m₀ = 0."""
        return (self.noise_sd / self.prior_sd) ** 2

    def weights(self, glimpse: int = -1) -> pl.DataFrame:
        """Each `feature`'s posterior `mean`, its 95% interval `low` to `high`, and `ridge`."""
        found = self.glimpses[glimpse]
        low, high = found.posterior.interval()
        values = {"mean": found.posterior.mean, "low": low, "high": high, "ridge": found.ridge}
        names = [*self.features, "intercept"][: len(low)]
        back = self.level * (np.arange(len(names)) == len(self.features))
        return pl.DataFrame({"feature": names} | {key: v + back for key, v in values.items()})

    def weightiest(self, most: int) -> Ints:
        """The features whose final weights are largest in size, in the order of `features`."""
        sizes = np.abs(self.posterior.mean[: len(self.features)])
        return np.sort(np.argsort(-sizes)[:most])

    def columns(self) -> pl.DataFrame:
        """For each page of the web: its value, the prediction with its band, and the residual."""
        mean = self.posterior.predict(self.x)[0] + self.level
        low, high = self.posterior.band(self.x)
        found = {
            f"actual {self.name}": self.y,
            f"predicted {self.name}": mean,
            "band low": low + self.level,
            "band high": high + self.level,
            "outside the band": self.outside,
            f"residual of {self.name}": self.y - mean,
        }
        return for_each_page(self.web, self.rows, pl.DataFrame(found))


def log_scores(scores: Floats) -> pl.Series:
    """The natural logarithm of PageRank, missing where a score is 0."""
    return pl.Series("log PageRank", np.log(np.where(scores > 0, scores, np.nan)))


def regress_pages(
    web: Network,
    target: pl.Series | str,
    features: Sequence[Feature | str],
    *,
    noise_sd: float | None = None,
    prior_sd: float | None = None,
    prior_mean: float = 0,
    intercept: bool = True,
    standardise: bool = False,
    maximise: bool = False,
    progress: Progress = quiet,
) -> PageRegression:
    """Regress `target` on the features, each weight with the prior N(`prior_mean`, `prior_sd`²).

    Left out, σ is that of the greatest evidence and s is wide; `maximise` takes both from there.
    With an intercept, features and target are centred, so its prior lies at the target's mean.
    """
    chosen, column = as_features(web, features), as_column(web, target)
    if Feature("column", column.name) in chosen:
        raise EigensurfError(f"“{column.name}” is what is explained, so it cannot be a feature.")
    table, values = feature_table(web, chosen, part(progress, 0, 0.5)), as_numbers(column)
    whole, usable = table.beside([column.name], values).complete()
    rows = generator(0).permutation(np.flatnonzero(usable))
    y = values[rows]
    if np.ptp(y) <= 1e-9 * np.abs(y).max():
        raise EigensurfError(f"“{column.name}” is constant, so there is nothing to explain.")
    table = Table(web, table.names, table.x, whole.notes).varying(rows)
    raw = table.x[rows]
    shift, unit = scaling(raw, intercept, standardise)
    x, level = (raw - shift) / unit, float(y.mean()) * intercept
    design = np.column_stack([x, np.ones(len(x))]) if intercept else x
    start = np.append(np.full(x.shape[1], float(prior_mean)), [0.0] * intercept)

    evidence = Evidence.of(design, y - level - design @ start)
    best_noise, best_prior = evidence.maximum()
    best_noise = max(best_noise, 1e-6 * float(y.std()))  # An exact fit would drive it to 0.
    if maximise:
        noise_sd, prior_sd = _rounded(best_noise, 4), _rounded(best_prior, 4)
    if noise_sd is None:
        noise_sd = _rounded(best_noise, 2)
    if prior_sd is None:
        prior_sd = _rounded(10 * y.std() / min(x.std(axis=0).min(), 1), 1)

    table, drawn = table.sampled(len(rows))
    glimpses = []
    for seen in milestones(len(rows), 30)[1:]:
        progress(0.5 + 0.5 * seen / len(rows), "Updating the posterior")
        data = x[:seen], y[:seen] - level
        posterior = regress(*data, noise_sd, prior_sd, prior_mean=start, intercept=intercept)
        weights = ridge(*data, (noise_sd / prior_sd) ** 2, intercept=intercept)
        mean = posterior.predict(x[drawn])[0] + level
        low, high = np.array(posterior.band(x[drawn])) + level
        across = raw[drawn, 0] if x.shape[1] == 1 else mean
        order = np.argsort(across)
        order = order[np.unique(across[order].searchsorted(_steps_over(across)))]
        band = np.array([across, mean, low, high])[:, order]
        outside = (y[drawn] < low) | (y[drawn] > high)
        glimpses.append(Glimpse(seen, posterior, weights, across, outside, band))

    posterior = glimpses[-1].posterior
    low, high = posterior.band(x)
    outside = (y - level < low) | (y - level > high)
    explained = 1 - float(np.mean((y - level - posterior.predict(x)[0]) ** 2) / y.var())
    widths = np.geomspace(min(best_prior / 4, prior_sd / 2), max(best_prior * 50, prior_sd * 2), 80)
    curve = np.array([widths, evidence.log(noise_sd, widths)])
    prior = (noise_sd, prior_sd, prior_mean, maximise)
    found = (drawn, glimpses, outside, explained, curve, table.notes)
    return PageRegression(web, column.name, table.names, rows, x, y, level, *prior, *found)


def _steps_over(values: Floats) -> Floats:
    return np.linspace(values.min(), values.max(), _BAND_POINTS).clip(max=values.max())


def _rounded(value: float | np.floating, digits: int) -> float:
    return float(f"{value:.{digits}g}")
