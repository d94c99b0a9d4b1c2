"""The growth models as users choose them: a name, a size, a few settings and a seed."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..adjacency import group_by_target
from ..errors import EigensurfError
from ..memory import require_memory
from ..network import Network
from ..progress import Progress, part, quiet
from . import growth

MOST_PAGES = 5_000_000
MOST_LINKS_EACH = 1_000
MOST_LINKS = 50_000_000


@dataclass(frozen=True)
class Setting:
    """A number from `low` to `high`; a whole one where the default is."""

    about: str
    default: float
    low: float
    high: float

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)


@dataclass(frozen=True)
class Model:
    title: str
    about: str
    settings: tuple[str, ...] = ()


SETTINGS = {
    "appeal": Setting(
        "The pull of a page without in-links, in links. The less it is, the more the leaders win.",
        4.0,
        0.1,
        100,
    ),
    "copy": Setting("The chance that a link is copied from the prototype.", 0.6, 0, 1),
    "rewire": Setting("The chance that a link leads to a random page instead.", 0.1, 0, 1),
    "dimensions": Setting("The dimensions of the space in which the pages lie.", 2, 1, 3),
    "communities": Setting("The number of communities.", 6, 2, 10_000),
    "mixing": Setting("The share of the links that lead to another community.", 0.1, 0, 1),
}

MODELS = {
    "random": Model(
        "Uniform random", "Every pair of pages is as likely to be linked as any other."
    ),
    "preferential": Model(
        "Preferential attachment",
        "Pages arrive one by one, and link most often to those that have many links already.",
        ("appeal",),
    ),
    "copying": Model(
        "Copying",
        "Each new page picks an older one as its prototype and copies some of its links.",
        ("copy",),
    ),
    "small-world": Model(
        "Small world",
        "Pages stand in a ring and link to the next few. Some links become short cuts.",
        ("rewire",),
    ),
    "geometric": Model(
        "Geometric",
        "Pages lie at random places and are linked to all that lie near them.",
        ("dimensions",),
    ),
    "communities": Model(
        "Planted communities",
        "Pages belong to communities and link at random, but mostly within their own.",
        ("communities", "mixing"),
    ),
}


def generate(
    model: str,
    pages: int = 1000,
    links: int = 4,
    seed: int = 0,
    *,
    progress: Progress = quiet,
    **settings: float,
) -> Network:
    """A directed web of pages 1 to n, with about `links` out-links a page. A seed gives one web.

    It has no repeats and no self-links. Planted communities come as the page column `community`,
    and the places of geometric pages as `x`, `y` and `z`.

    >>> generate("small-world", pages=10, links=2, rewire=0).link_count
    20
    """
    chosen = _checked(model, pages, links, seed, settings)
    require_memory(80 * pages * links, "This web")
    progress(0, "Growing links")
    rng, growing = np.random.default_rng(seed), part(progress, 0, 0.7)
    each, columns = np.full(pages, links), {}
    match model:
        case "random":
            ends = growth.uniform(rng, pages, pages * links)
        case "preferential":
            ends = growth.preferential(rng, each, chosen["appeal"], growing)
        case "copying":
            ends = growth.copying(rng, each, chosen["copy"], progress=growing)
        case "small-world":
            ends = growth.rewired(rng, pages, growth.ring(pages, links), chosen["rewire"])
        case "geometric":
            places = rng.random((pages, int(chosen["dimensions"])))
            ends = growth.geometric(rng, places, 2 * links)
            columns = dict(zip("xyz", places.T, strict=False))
        case _:
            community = np.arange(pages) * int(chosen["communities"]) // pages
            ends = growth.planted(rng, np.bincount(community), pages * links, chosen["mixing"])
            columns = {"community": community + 1}
    sources, targets = (end[ends[0] != ends[1]].astype(np.int32) for end in ends)
    by_source = group_by_target(pages, targets, sources, None, part(progress, 0.7, 1))
    return Network(
        pl.DataFrame({"id": pl.int_range(1, pages + 1, eager=True).cast(pl.String), **columns}),
        np.repeat(np.arange(pages), np.diff(by_source.starts)),
        by_source.sources,
        name=f"{MODELS[model].title}, seed {seed}",
    )


def _checked(
    model: str, pages: int, links: int, seed: int, settings: Mapping[str, float]
) -> dict[str, float]:
    """The model's settings, with defaults filled in."""
    if model not in MODELS:
        raise EigensurfError(f"The models are {', '.join(MODELS)}; not {model!r}.")
    if stray := sorted(set(settings) - set(MODELS[model].settings)):
        raise EigensurfError(f"The {model} model has no setting “{stray[0]}”.")
    _require("The number of pages", pages, 2, MOST_PAGES, whole=True)
    most = min(pages - 1, MOST_LINKS_EACH, MOST_LINKS // pages)
    _require(f"With {pages:,} pages, the number of links a page", links, 1, most, whole=True)
    if seed < 0:
        raise EigensurfError(f"The seed must be 0 or more, not {seed}.")
    chosen = {name: settings.get(name, SETTINGS[name].default) for name in MODELS[model].settings}
    for name, value in chosen.items():
        setting = SETTINGS[name]
        _require(f"“{name}”", value, setting.low, setting.high, setting.whole)
    if (wanted := chosen.get("communities", 0)) > pages // 2:
        raise EigensurfError(f"{wanted:,} communities need {2 * wanted:,} pages or more.")
    return chosen


def _require(what: str, value: float, low: float, high: float, whole: bool) -> None:
    if not low <= value <= high or (whole and not isinstance(value, int | np.integer)):
        kind = "a whole number from" if whole else "from"
        raise EigensurfError(f"{what} must be {kind} {low:,} to {high:,}, not {value:,}.")
