"""Seeded exercises: a web with chosen faults, keywords, and queries with clear answers."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from string import ascii_uppercase

import numpy as np
import polars as pl

from ..arrays import Bools, Floats
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, quiet
from ..rank import Rules, pagerank
from ..rank.classes import closed_classes, periods
from ..rank.google import checked_alpha
from ..wording import count
from .problem import Problem
from .templates import template

PAGES = (5, 26)
MOST_GROUPS = 500
_TRAP_PAGES = 2
_KEYWORDS = 14
_TRIES = 3_000
_CLEAR_GAP = 1.1e-4
"""Scores this far apart still differ when rounded to four decimals."""


@cache
def themes() -> dict[str, list[str]]:
    return {name: words.split() for name, words in tomllib.loads(template("themes.toml")).items()}


@dataclass(frozen=True)
class Recipe:
    """What the groups' webs have in common. A trap is two or three pages that no link leaves."""

    groups: int = 10
    pages: int = 12
    dangling: int = 1
    traps: int = 0
    theme: str = "trees"
    seed: int = 1
    alpha: float | None = None
    rules: Rules = field(default_factory=Rules)
    title: str = "PageRank project"

    def __post_init__(self) -> None:
        if not 1 <= self.groups <= MOST_GROUPS:
            raise EigensurfError(f"There can be 1 to {MOST_GROUPS} groups, not {self.groups:,}.")
        if not PAGES[0] <= self.pages <= PAGES[1]:
            raise EigensurfError(f"A web has {PAGES[0]} to {PAGES[1]} pages, not {self.pages:,}.")
        if min(self.dangling, self.traps, self.seed) < 0:
            raise EigensurfError("Dangling pages, traps and the seed cannot be negative.")
        if self.theme not in themes():
            raise EigensurfError(f"The themes are {', '.join(themes())}; not {self.theme!r}.")
        if self.rules.teleport_to:
            raise EigensurfError("Assignments cannot teleport to chosen pages: each web is new.")
        if (needed := 3 + self.dangling + _TRAP_PAGES * self.traps) > self.pages:
            faults = f"{count(self.dangling, 'dangling page')} and {count(self.traps, 'trap')}"
            raise EigensurfError(f"A web with {faults} needs at least {needed} pages.")
        object.__setattr__(self, "alpha", checked_alpha(self.alpha, self.rules))
        if self.alpha == 0 or (self.alpha == 1 and self.drains):
            raise EigensurfError(
                f"At α = {self.alpha:g} many pages of such webs tie. Choose an α between 0 and 1."
            )

    @property
    def drains(self) -> bool:
        """Whether, without teleportation, all score ends in a few pages."""
        return self.traps > 0 or (self.dangling > 0 and self.rules.dangling == "self")


def exercises(recipe: Recipe, progress: Progress = quiet) -> Iterator[Problem]:
    """One for each group. No two webs are alike, even with their pages renamed.

    Asking for more groups leaves the first ones as they were.
    """
    seen: set[bytes] = set()
    pages = pl.DataFrame({"id": list(ascii_uppercase[: recipe.pages])})
    for group in range(1, recipe.groups + 1):
        rng = np.random.default_rng([recipe.seed, group])
        for _ in range(_TRIES):
            progress((group - 1) / recipe.groups, "Making webs")
            linked = _links(recipe, rng)
            # Pages with the same in-links tie. In a cramped recipe most tries end here, cheaply.
            if len(set(map(bytes, linked.T))) < recipe.pages:
                continue
            sources, targets = np.nonzero(linked)
            web = Network(pages, sources, targets)
            scores = pagerank(web, recipe.alpha, rules=recipe.rules).scores
            # The sorted scores do not depend on the pages' names.
            signature = np.sort(scores).round(7).tobytes()
            if signature not in seen and _apart(scores) and _well_posed(recipe, web):
                break
        else:
            found = f"Only {count(group - 1, 'such web')}" if group > 1 else "No such web"
            raise EigensurfError(
                f"{found} without tied scores could be found. Try more pages, fewer dangling "
                "pages or traps, or a larger α."
            )
        seen.add(signature)
        keywords, queries = _keywords(recipe, rng)
        web = web.with_pages(pages.with_columns(pl.Series("keywords", keywords)), f"Group {group}")
        yield Problem(web, recipe.alpha, recipe.rules, queries)


def _apart(scores: Floats) -> bool:
    return bool(np.diff(np.sort(scores)).min() >= _CLEAR_GAP)


def _well_posed(recipe: Recipe, web: Network) -> bool:
    """Without traps, the steps before teleportation must come out clear as well."""
    if recipe.drains or recipe.rules.smoothing:
        return True
    problem = Problem(web, 1.0, recipe.rules)
    google = problem.google(1.0)
    return periods(google, closed_classes(google)).max() == 1 and _apart(problem.solved(1.0).scores)


def _links(recipe: Recipe, rng: np.random.Generator) -> Bools:
    """The adjacency matrix of a strongly connected core that feeds traps and dangling pages."""
    n = recipe.pages
    spare = n - recipe.dangling - _TRAP_PAGES * recipe.traps - max(4, n // 2)
    sizes = [_TRAP_PAGES + (k < spare) for k in range(recipe.traps)]
    core = n - recipe.dangling - sum(sizes)
    linked = np.zeros((n, n), bool)
    linked[np.arange(core), (np.arange(core) + 1) % core] = True
    # Short hops along the ring keep the drawing readable.
    hops = np.arange(1, core)
    chances = np.minimum(hops, core - hops) ** -1.5
    sources = np.repeat(np.arange(core), rng.integers(0, 4, core))
    linked[
        sources, (sources + rng.choice(hops, len(sources), p=chances / chances.sum())) % core
    ] = 1

    first, entrances = core, []
    for size in sizes:
        members = np.arange(first, first + size)
        linked[members, members - 1 + size * (members == first)] = linked[first, first + 1] = True
        entrances.append(first)
        first += size
    # Each trap and dangling page has one to three links from neighbours on the ring.
    fed = np.array([*entrances, *range(first, n)], np.int64)
    near = rng.integers(core, size=(len(fed), 1)) + rng.integers(3, size=(len(fed), 3))
    linked[near % core, fed[:, None]] = True
    # Shuffled, so that a page's letter says nothing about its part.
    order = rng.permutation(n)
    return linked[order][:, order]


def _keywords(recipe: Recipe, rng: np.random.Generator) -> tuple[list[list[str]], list[str]]:
    """Each page's keywords, and a single, an AND, an OR and a BUT NOT query."""
    while True:
        words = rng.choice(themes()[recipe.theme], _KEYWORDS, replace=False).tolist()
        has = rng.random((_KEYWORDS, recipe.pages)) < 0.4
        # Drawing each pair on its own finds all three far sooner than drawing them at once.
        for row, combine in ((1, np.logical_and), (3, np.logical_or), (5, np.greater)):
            while not _telling(has[row], has[row + 1], combine(has[row], has[row + 1])):
                has[row : row + 2] = rng.random((2, recipe.pages)) < 0.4
        if 2 <= has[0].sum() < recipe.pages and has.any(axis=0).all() and has.any(axis=1).all():
            break
    keywords = [sorted(words[k] for k in np.flatnonzero(column)) for column in has.T]
    forms = "{}", "{1} AND {2}", "{3} OR {4}", "{5} BUT NOT {6}"
    return keywords, [form.format(*words) for form in forms]


def _telling(first: Bools, second: Bools, hits: Bools) -> bool:
    """There are pages to put in order, and mistaking the operator gives other pages."""
    overlap = (first & second).any() and (first > second).any() and (second > first).any()
    return bool(overlap and 2 <= hits.sum() < len(hits))
