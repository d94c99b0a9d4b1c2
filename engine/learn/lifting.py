"""The Evolve lab: which k new links lift a page most? By evolution, greed and brute force."""

import math
from dataclasses import dataclass, field, replace
from itertools import combinations, islice

import numpy as np
import polars as pl

from ..arrays import Floats, Ints
from ..edits import AddLinks, Edit, apply_edit
from ..errors import EigensurfError
from ..network import Network
from ..progress import Progress, part, quiet
from ..rank import Rules, google_matrix, pagerank
from ..rank.order import TIE
from ..wording import count, score_text
from .checks import require_between
from .genetic import Breeding, Evolution, evolve
from .new_links import NewLinks, new_links

MOST_LINKS = 20
MOST_TRIED = 1_000_000
"""Brute force runs where the number of sets, times k, is no more than this."""
_BATCH = 5_000


@dataclass(frozen=True, eq=False)
class Answer:
    """New links (k × 2 rows), and the page's score and rank on the web that has them."""

    links: Ints
    score: float
    rank: int
    scores: Floats = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Lift:
    web: Network
    page: int
    problem: NewLinks
    evolution: Evolution
    before: Answer
    evolved: Answer
    greedy: Answer
    optimum: Answer | None
    """The best of all sets, where they were few enough to try."""
    notes: tuple[str, ...] = ()

    @property
    def answers(self) -> dict[str, Answer]:
        found = {"Genetic algorithm": self.evolved, "Greedy": self.greedy}
        return found | ({"Brute force": self.optimum} if self.optimum else {})

    @property
    def winner(self) -> str:
        """The first of `answers` that no other beats."""
        top = max(answer.score for answer in self.answers.values()) * (1 - TIE)
        return next(name for name, answer in self.answers.items() if answer.score >= top)

    @property
    def best(self) -> Answer:
        return self.answers[self.winner]

    @property
    def verdict(self) -> str:
        """How the genetic algorithm's answer stands beside the others."""
        if self.best is not self.evolved:
            return (
                f"That is the {self.winner.lower()} answer: the genetic algorithm reached only "
                f"{score_text(self.evolved.score)}. Try more generations or another seed."
            )
        greedy = f"Greedy choice reaches {score_text(self.greedy.score)}."
        if self.greedy.score >= self.evolved.score * (1 - TIE):
            greedy = "Greedy choice does as well."
        if self.optimum is None:
            return f"{greedy} There are too many sets of links to try them all."
        sets = count(math.comb(len(self.problem.sources), self.problem.k), "set")
        return f"{greedy} Brute force over {sets} of links finds nothing better."

    @property
    def edit(self) -> Edit:
        """Adds the best links, as one step to undo."""
        return _adding(self.web, self.best.links)

    def links(self, generation: int) -> Ints:
        return self.problem.links(self.evolution.champions[generation])

    def columns(self) -> pl.DataFrame:
        """For each page of the web: its score without and with the best links."""
        before, after = self.before.scores, self.best.scores
        return pl.DataFrame(
            {"score before": before, "score after": after, "gain from new links": after - before}
        )


def link_breeding(k: int) -> Breeding:
    """Settings that suit k links: a child has about one of them drawn anew."""
    return Breeding(500, max(100, 12 * k), crossover=0.7, mutation=round(min(0.3, 0.9 / k), 2))


def middling_page(scores: Floats) -> int:
    """A page from the middle of the ranking, for when the user has chosen none."""
    place = len(scores) // 2
    score = -np.partition(-scores, place)[place]
    return int(np.flatnonzero(scores == score)[place - np.count_nonzero(scores > score)])


def lift(
    web: Network,
    page: str | int,
    k: int = 3,
    breeding: Breeding | None = None,
    *,
    allowed: Ints | None = None,
    inward: bool = False,
    alpha: float | None = None,
    rules: Rules | None = None,
    seed: int = 0,
    progress: Progress = quiet,
) -> Lift:
    """Search for k new links that give `page` (an id, a title or a row) the highest score.

    Links join the page and the rows `allowed`, by default all; `inward` ones lead to the page.
    """
    require_between(k, 1, MOST_LINKS, "The number of new links")
    if web.size < 2:
        raise EigensurfError("New links need at least two pages.")
    row = int(web.rows([page])[0] if isinstance(page, str) else page)
    others = np.arange(web.size) if allowed is None else np.asarray(allowed, np.int64)
    for checked in (row, others.min(initial=0), others.max(initial=0)):
        require_between(int(checked), 0, web.size - 1, "A page's row")
    others = np.setdiff1d(others, [row])
    google = google_matrix(web, alpha, rules, part(progress, 0, 0))
    if google.alpha == 0:
        raise EigensurfError("At α = 0 no link is followed, so none can lift a page. Raise α.")
    if google.alpha == 1:
        raise EigensurfError(
            "At α = 1 new links can leave the ranking without one answer. Lower α."
        )

    ranking = pagerank(web, alpha, rules=rules, progress=part(progress, 0, 0.05))
    problem = new_links(google, ranking.scores, row, others, k, inward, part(progress, 0.05, 0.6))
    if (room := len(problem.sources)) < k:
        raise EigensurfError(
            f"These pages leave room for {count(room, 'new link')}, not {k}. Allow more pages."
        )
    breeding = breeding or link_breeding(k)
    evolution = evolve(problem, breeding, seed=seed, progress=part(progress, 0.6, 0.8))

    def answer(genome: Ints) -> Answer:
        """Ranked afresh, so that no figure shown rests on the search's short cut."""
        links = problem.links(genome)
        edited = apply_edit(web, _adding(web, links)).web if len(links) else web
        found = pagerank(edited, alpha, rules=rules, progress=part(progress, 0.95, 0.95))
        return Answer(links, float(found.scores[row]), int(found.ranks[row]), found.scores)

    optimum = None
    if math.comb(room, k) * k <= MOST_TRIED:
        optimum = answer(brute_force(problem, part(progress, 0.8, 0.95)))
    before, evolved = answer(np.empty(0, int)), answer(evolution.champions[-1])
    found = Lift(web, row, problem, evolution, before, evolved, answer(greedy(problem)), optimum)
    notes = []
    if len(problem.rows) <= len(others):
        pages = f"{len(problem.rows)} most promising of the {len(others) + 1:,} pages"
        notes.append(f"Searched the links among the {pages}.")
    if found.best.score <= before.score * (1 + TIE):
        notes.append("No such links were found that lift this page.")
    return replace(found, notes=tuple(notes))


def greedy(problem: NewLinks) -> Ints:
    """Add the link that helps most, k times, and never think again."""
    chosen, candidates = np.empty(0, int), np.arange(len(problem.sources))
    for _ in range(problem.k):
        trials = np.column_stack([np.tile(chosen, (len(candidates), 1)), candidates])
        chosen = trials[problem.fitness(trials).argmax()]
    return chosen


def brute_force(problem: NewLinks, progress: Progress = quiet) -> Ints:
    """The best of all sets of k links."""
    sets = combinations(range(len(problem.sources)), problem.k)
    total, winners = math.comb(len(problem.sources), problem.k), []
    while len(batch := np.array(list(islice(sets, _BATCH)))):
        progress(len(winners) * _BATCH / total, "Trying every set of links")
        winners.append(batch[problem.fitness(batch).argmax()].copy())
    return winners[problem.fitness(np.array(winners)).argmax()]


def _adding(web: Network, links: Ints) -> Edit:
    ids = web.pages["id"]
    return Edit(f"Add {count(len(links), 'link')}", [AddLinks(ids[links[:, 0]], ids[links[:, 1]])])
