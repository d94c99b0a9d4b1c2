"""How the signature and the verdict change as a random sample grows to the whole web."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, part, quiet
from ..wording import count
from .models import MODELS
from .origin import Origin, origin
from .signature import Figures, figures
from .skeleton import live_links

FIRST_SAMPLE = 1_000
STEPS = 10

_EVEN_STEPS = 20
"""Up to this many times the first sample, steps are equal; beyond, each multiplies the pages."""


@dataclass(frozen=True, eq=False)
class Stability:
    """The figures and the origin of each sample. The last sample is the whole web."""

    figures: tuple[Figures, ...]
    origins: tuple[Origin, ...]

    def series(self, name: str) -> Floats:
        """One of the figures at each step; NaN where it is not defined."""
        return np.array([getattr(step, name) for step in self.figures], float)

    @property
    def summary(self) -> str:
        verdicts = [step.verdict for step in self.origins]
        changes = [k for k, verdict in enumerate(verdicts) if verdict != verdicts[-1]]
        verdict = f"“{verdicts[-1]}”"
        if not changes:
            return f"The verdict is {verdict} at every step."
        if changes[-1] == len(verdicts) - 2:
            return f"The verdict {verdict} comes only with the whole web."
        since = count(self.figures[changes[-1] + 1].pages, "page")
        return f"The verdict is {verdict} from {since} on."

    def table(self) -> pl.DataFrame:
        rows = [
            {
                **vars(step),
                "verdict": found.verdict,
                **{model: found.probabilities.get(model) for model in MODELS},
            }
            for step, found in zip(self.figures, self.origins, strict=True)
        ]
        return pl.DataFrame(rows, infer_schema_length=None)


def sample_sizes(pages: int, first: int = FIRST_SAMPLE, steps: int = STEPS) -> Ints:
    """From `first` pages to all. A web that is hardly larger than that starts from a fifth."""
    first = first if pages >= 1.25 * first else max(pages // 5, 1)
    spaced = np.linspace if pages <= _EVEN_STEPS * first else np.geomspace
    return np.unique(spaced(first, pages, steps).round().astype(np.int64))


def stability(
    web: Network,
    seed: int = 0,
    first: int = FIRST_SAMPLE,
    steps: int = STEPS,
    progress: Progress = quiet,
    show: Callable[[Stability], object] | None = None,
) -> Stability:
    """Take pages in a random order, with the links between those taken. `show` gets the steps so
    far, after each.
    """
    if web.size == 0:
        raise EigensurfError("There are no pages to sample.")
    if seed < 0 or first < 1 or steps < 2:
        raise EigensurfError("Sampling needs a seed from 0, a first page and two steps or more.")
    turn = np.random.default_rng(seed).permutation(web.size).astype(np.int32)
    sources, targets = (turn.take(ends) for ends in live_links(web))
    complete_at = np.maximum(sources, targets)
    sizes = sample_sizes(web.size, first, steps)
    shares = np.append(0, np.cumsum(sizes) / sizes.sum())
    found = Stability((), ())
    for k, size in enumerate(sizes.tolist()):
        stage = part(progress, shares[k], shares[k + 1])
        stage(0, f"Sampling {count(size, 'page')}")
        sample = web
        if size < web.size:
            # Only the number of pages matters, not which ids they bear.
            kept = complete_at < size
            sample = Network(web.pages.select("id").head(size), sources[kept], targets[kept])
        found = Stability(
            (*found.figures, figures(sample, part(stage, 0, 0.4))),
            (*found.origins, origin(sample, part(stage, 0.4, 1))),
        )
        if show:
            show(found)
    return found
