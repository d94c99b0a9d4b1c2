"""Which growth model a web most likely came from, or that none of them fits."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from ..arrays import Floats
from ..network import Network
from ..progress import Progress, part, quiet
from ..wording import count, listed
from .classifier import Classifier, shipped
from .models import MODELS
from .skeleton import Skeleton, skeleton_of
from .traits import TRAITS, as_inputs, from_inputs, traits

FEWEST_PAGES = 60
RELIABLE_PAGES = 500
NONE_FITS = "None of these fits"

_LEAST_VARIETY = 0.01
_SURE_DECOY = 0.9
_EDGE = 0.8
_ALIKE = 40
_FAMILIAR = (
    "mean degree",
    "largest hub",
    "clustering",
    "assortativity",
    "excess squares",
    "detour",
    "second eigenvalue",
)


@dataclass(frozen=True, eq=False)
class Origin:
    """`model` is a key of `MODELS`, or None where none fits or the web is too small to tell."""

    model: str | None
    verdict: str
    reason: str
    probabilities: dict[str, float] = field(default_factory=dict)
    """Each model's chance, supposing that the web came from one of them. Empty without `traits`."""
    traits: Floats | None = None
    strangeness: float | None = None
    """The distance from the likeliest model's simulations. Above 1 the model does not fit."""

    @property
    def nearest(self) -> str | None:
        """The likeliest model, whether it fits or not."""
        return max(self.probabilities, key=self.probabilities.__getitem__, default=None)

    def facts(self) -> dict[str, Any]:
        """For JSON."""
        names = ("model", "verdict", "reason", "nearest", "probabilities", "strangeness")
        values = {} if self.traits is None else dict(zip(TRAITS, self.traits.tolist(), strict=True))
        return {**{name: getattr(self, name) for name in names}, "traits": values}


def chance_text(chance: float) -> str:
    """`37%`. No classifier is surer than `> 99%`."""
    return "> 99%" if chance > 0.99 else "< 1%" if chance < 0.01 else f"{chance:.0%}"


def origin(web: Network, progress: Progress = quiet) -> Origin:
    """The web's likeliest growth model. Cached."""

    def make() -> Origin:
        return origin_of(skeleton_of(web, part(progress, 0, 0.15)), part(progress, 0.15, 1))

    return web.cached_by_links("origin", make)


def origin_of(skeleton: Skeleton, progress: Progress = quiet) -> Origin:
    linked = int(np.count_nonzero(skeleton.degree))
    if linked < FEWEST_PAGES:
        return Origin(
            None,
            "Too small to tell",
            f"A verdict needs {FEWEST_PAGES} linked pages or more; here there "
            f"{'are none' if linked == 0 else f'are {linked}'}.",
        )
    return judge(traits(skeleton, progress), shipped())


def judge(values: Floats, classifier: Classifier) -> Origin:
    """The verdict on a web with these traits.

    The network has to name one of its models, however odd the web. So its answer stands only if
    the web also lies as near to that model's simulations as they do to each other.
    """
    named, inputs = dict(zip(TRAITS, values, strict=True)), as_inputs(values)
    chances, decoy = classifier.probabilities(inputs)
    best = int(chances.argmax())
    model = list(MODELS)[best]
    strangeness = classifier.strangeness(inputs, best)
    evidence = (dict(zip(MODELS, chances.tolist(), strict=True)), values, strangeness)
    if named["variety"] < _LEAST_VARIETY:
        reason = "The web is too regular to have grown by chance: its pages repeat a few patterns."
        return Origin(None, NONE_FITS, reason, *evidence)
    if strangeness > 1:
        gaps = classifier.gaps(inputs, best).mean(axis=0)
        odd = [
            f"{list(TRAITS)[k]} ({'higher' if gaps[k] > 0 else 'lower'})"
            for k in np.argsort(-np.abs(gaps))[:3]
        ]
        reason = (
            f"The nearest model is {MODELS[model].title.lower()}, but the web lies outside its "
            f"simulations, most of all in {listed(odd)}."
        )
        return Origin(None, NONE_FITS, reason, *evidence)
    if decoy > _SURE_DECOY:
        reason = (
            "The web looks more like one that grew without any preference, or like one whose "
            "pages have unequal degrees and are otherwise linked at random."
        )
        return Origin(None, NONE_FITS, reason, *evidence)
    if model == "communities" and named["second eigenvalue"] < 1:
        reason = "The nearest model is planted communities, but the web’s spectrum shows none."
        return Origin(None, NONE_FITS, reason, *evidence)
    reason = MODELS[model].about
    if strangeness > _EDGE:
        reason += " The fit is loose: the web lies at the edge of this model’s simulations."
    if (pages := int(named["linked pages"])) < RELIABLE_PAGES:
        reason += f" With only {count(pages, 'linked page')}, take the verdict as a hint."
    return Origin(model, MODELS[model].title, reason, *evidence)


def typical(values: Floats) -> Floats:
    """The 5th, 50th and 95th percentile of each model's traits, among the simulations that are most
    like this web in size and mean degree: an array of 3 × models × traits.
    """
    matched = [list(TRAITS).index(name) for name in ("linked pages", "mean degree")]
    alike = from_inputs(shipped().alike(as_inputs(values), matched, _ALIKE))
    # The simulations are stored to three digits.
    return np.percentile(alike, [5, 50, 95], axis=1).round(3)


def comparison(values: Floats) -> pl.DataFrame:
    """A web's traits beside each model's `typical` median, the most familiar traits first."""
    medians = dict(zip(MODELS, typical(values)[1], strict=True))
    table = pl.DataFrame({"trait": list(TRAITS), "this web": values.round(3), **medians})
    names = [name for name in dict.fromkeys([*_FAMILIAR, *TRAITS]) if name != "linked pages"]
    return table[[list(TRAITS).index(name) for name in names]]
