"""The common slips, and the vectors that they lead to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np

from ..arrays import Floats
from ..network import Network
from ..progress import Progress
from ..rank import DEFAULT_ALPHA, GoogleMatrix, pagerank, power_iterates
from ..wording import count
from .eigen import perron_vector, raw_spectrum
from .iterating import start_text, start_vector
from .numbers import setting
from .problem import Problem


@dataclass(frozen=True)
class Slip:
    name: str
    advice: str


type Attempt = tuple[tuple[Slip, ...], Floats]
"""Some slips, and the vector (by the web's rows) that one gets with them."""
type Change = Callable[[Problem], Problem]

TRANSPOSED = Slip(
    "Transposed matrix",
    "It belongs to the web with every link turned round. Check whether rows or columns hold a "
    "page's out-links, and divide that side by its sums.",
)
WRONG_SIDE = Slip(
    "Transposed matrix",
    "Equal scores are the eigenvector from the other side, which only says that every page's "
    "chances sum to 1. Transpose the matrix before you decompose or multiply.",
)
LEAKED = Slip(
    "Leaked dangling score",
    "The pages without out-links were left as zeros in the matrix, so their score goes nowhere. "
    "Fix them first.",
)
UNIT_LENGTH = Slip(
    "Unit length instead of sum 1",
    "The squares of these scores sum to 1, as eig returns them. Divide the vector by its sum.",
)
SUM_N = Slip("Sum n instead of sum 1", "These scores average 1. Divide the vector by its sum.")
LARGEST_ONE = Slip("Largest 1 instead of sum 1", "Divide the vector by its sum.")
NEGATED = Slip(
    "Signs reversed",
    "A negated eigenvector is still one, but scores cannot be negative. Divide the vector by its "
    "sum, and not by its norm.",
)
WORST_FIRST = Slip("Sorted the wrong way", "The lowest score comes first here. Sort descending.")
UNSORTED = Slip("Not sorted", "These pages stand in the order of their ids. Sort them by score.")
TOO_FEW = "Too few iterations"
_USUAL_ALPHAS = (DEFAULT_ALPHA, 0.9, 0.8, 0.5)
_DANGLING = {
    "all": "jump as a teleport does, to themselves too",
    "others": "link to every other page, but not to themselves",
    "self": "keep their score",
}


def attempts(problem: Problem, slips: int, scaled: bool, progress: Progress) -> Iterator[Attempt]:
    """What exactly this many slips give. `scaled` includes those that leave the order alone.

    Slips in setting up come first, as the likelier cause.
    """
    changes = list(_changes(problem))
    for number in range(slips, -1, -1):
        for chosen in combinations(changes, number):
            if len({kind for kind, _, _ in chosen}) < number:
                continue
            changed, made = problem, tuple(slip for _, slip, _ in chosen)
            for _, _, change in chosen:
                changed = change(changed)
            for more, x in _workings(changed, slips - number, scaled, progress):
                yield (*made, *more), x


def _changes(problem: Problem) -> Iterator[tuple[str, Slip, Change]]:
    """Slips in setting the matrix up, each with what it changes. Two of a kind never combine."""
    rules, alpha, web = problem.rules, problem.alpha, problem.web

    def ruled(**fields: object) -> Change:
        return lambda old: replace(old, rules=replace(old.rules, **fields))

    def at(value: float) -> Change:
        return lambda old: replace(old, alpha=value, rules=replace(old.rules, smoothing=None))

    def turned() -> Network:
        return Network(web.pages, web.targets, web.sources, web.weights)

    yield "links", TRANSPOSED, lambda old: replace(old, web=web.cached("turned round", turned))
    if alpha is not None and alpha != 0.5:
        swapped = round(1 - alpha, 14)
        advice = f"It belongs to α = {setting(swapped)}. Here α is the chance of following a link."
        yield "α", Slip("α swapped with 1 − α", advice), at(swapped)
    if alpha is None:
        yield "α", Slip("No smoothing", "It is the ranking without ε or teleportation."), at(1.0)
    elif alpha != 1:
        advice = f"It belongs to α = 1, where the question has α = {setting(alpha)}."
        yield "α", Slip("No teleportation", advice), at(1.0)
    asked = "smoothing" if alpha is None else f"α = {setting(alpha)}"
    for usual in _USUAL_ALPHAS:
        if usual != alpha and usual != round(1 - (alpha or 0), 14):
            advice = f"It belongs to α = {usual}, where the question has {asked}."
            yield "α", Slip("Another α", advice), at(usual)
    for rule, how in _DANGLING.items():
        if rule != rules.dangling and alpha is not None:
            advice = f"It lets dangling pages {how}. Here they {_DANGLING[rules.dangling]}."
            yield "dangling", Slip("Another dangling rule", advice), ruled(dangling=rule)
    if rules.repeats == "merge":
        slip = Slip("Repeats counted", "A link that is listed twice must count only once here.")
        yield "repeats", slip, ruled(repeats="count")
    else:
        slip = Slip("Repeats merged", "A link that is listed twice must count twice here.")
        yield "repeats", slip, ruled(repeats="merge")
    if (web.sources == web.targets).any():
        kept = rules.self_links == "keep"
        slip = Slip(
            f"Self-links {'dropped' if kept else 'kept'}",
            f"A page's link to itself {'counts' if kept else 'does not count'} here.",
        )
        yield "self-links", slip, ruled(self_links="drop" if kept else "keep")


def _workings(problem: Problem, slips: int, scaled: bool, progress: Progress) -> Iterator[Attempt]:
    """Slips in solving for the vector and in scaling it."""
    google = problem.google(problem.alpha, progress)
    if slips == 0:
        ranking = pagerank(problem.web, problem.alpha, rules=problem.rules, progress=progress)
        yield (), ranking.scores
        return
    if slips == 1:
        yield (WRONG_SIDE,), np.full(google.size, 1 / google.size)
        if google.alpha and google.dangling.any():
            for x in _leaking(problem, google, scaled, progress):
                yield (LEAKED,), x
        yield from _stopped_early(problem, google, progress)
    if scaled:
        for made, x in _workings(problem, slips - 1, False, progress):
            if x.any():
                yield (*made, UNIT_LENGTH), x / np.linalg.norm(x)
                yield (*made, UNIT_LENGTH), -x / np.linalg.norm(x)
                yield (*made, SUM_N), x * len(x)
                yield (*made, LARGEST_ONE), x / x.max()
                yield (*made, NEGATED), -x


def _most_steps(problem: Problem) -> int:
    return 200 if problem.web.size <= 10_000 else 50


def _leaking(
    problem: Problem, google: GoogleMatrix, scaled: bool, progress: Progress
) -> Iterator[Floats]:
    """With H in place of G: the dominant eigenvector, and the iterates as they dwindle."""
    alpha, v, links = google.alpha or 0, google.teleport, google.links
    if problem.small:
        matrix = alpha * links.dense() + (1 - alpha) * v
        largest = np.linalg.eigvals(matrix) if alpha < 1 else raw_spectrum(problem, progress).values
        if np.abs(largest).max() > 1e-6:
            x = perron_vector(matrix, float(np.abs(largest).max()))
            yield x / x.sum()
    x = y = np.full(len(v), 1 / len(v))
    for _ in range(_most_steps(problem)):
        progress(0.5, "Checking")
        x = alpha * links.spread(x) + (1 - alpha) * x.sum() * v
        y = alpha * links.spread(y) + (1 - alpha) * v
        if scaled:
            yield from (x, y)
    if not problem.small and x.sum() > 0:
        yield x / x.sum()


def _stopped_early(problem: Problem, google: GoogleMatrix, progress: Progress) -> Iterator[Attempt]:
    first = replace(problem.power, start=problem.web.pages["id"][int(problem.pages[0])])
    for power in dict.fromkeys([replace(problem.power, start=None), problem.power, first]):
        begun, before = replace(problem, power=power), None
        where = start_text(begun)
        iterates = islice(power_iterates(google, start_vector(begun)), 1, _most_steps(problem) + 1)
        for k, x in enumerate(iterates, start=1):
            progress(0.5, "Checking")
            if before is not None and np.abs(x - before).sum() < 1e-14:
                break
            advice = f"It is the power method after {count(k, 'step')} from {where}. Go on longer."
            yield (Slip(TOO_FEW, advice),), (before := x)
