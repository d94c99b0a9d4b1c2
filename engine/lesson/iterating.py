"""The power method as an exercise: a chosen start, norm and tolerance, and every iterate."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..progress import Progress, part
from ..rank import power_iterates
from ..rank.classes import closed_classes
from ..wording import count
from .blocks import Block, Convergence, Matrix, Section, Side, answer, formula, heading, say
from .matrices import page_sides
from .notation import rich
from .numbers import decimal, error_text, setting
from .problem import Problem

_FIRST_SHOWN, _LAST_SHOWN = 22, 3


@dataclass(frozen=True, eq=False)
class Run:
    """`changes[k − 1]` is ‖xₖ − xₖ₋₁‖. `iterates` holds the first and last few, on a small web."""

    changes: Floats
    iterates: dict[int, Floats]
    last: Floats
    settled: bool
    period: int = 0
    """After how many steps the iterates repeat, where they do."""

    @property
    def steps(self) -> int:
        return len(self.changes)

    @property
    def outcome(self) -> str:
        if self.settled:
            return f"{self.steps:,}"
        return "never" if self.period else f"over {self.steps:,}"


def most_steps(problem: Problem) -> int:
    return 10_000 if problem.small else 1_000


def start_vector(problem: Problem) -> Floats:
    """By the web's rows, with sum 1."""
    start, x = problem.power.start, np.zeros(problem.web.size)
    if isinstance(start, str):
        x[problem.web.rows([start])] = 1
    else:
        x[problem.pages] = start or 1
    return x / x.sum()


def run_power(problem: Problem, alpha: float | None, progress: Progress) -> Run:
    key = ("power", alpha, problem.power)
    return problem.remembered(key, lambda: _run(problem, alpha, progress))


def _run(problem: Problem, alpha: float | None, progress: Progress) -> Run:
    google, power, x = problem.google(alpha), problem.power, start_vector(problem)
    changes, kept, period = [], {0: x}, 0
    landmark, landmark_step = x, 0
    for k, (previous, x) in enumerate(pairwise(power_iterates(google, kept[0])), start=1):
        progress(k / (k + 50), "Running the power method")
        changes.append(float(np.linalg.norm(x - previous, power.norm)))
        if problem.small:
            kept[k] = x
            if k - _LAST_SHOWN > _FIRST_SHOWN:
                del kept[k - _LAST_SHOWN]
        if changes[-1] <= power.tolerance or k == most_steps(problem):
            break
        if google.gap == 0 and changes[-1] > 1e-12:
            if np.abs(x - landmark).sum() <= 1e-9 * changes[-1]:
                period = k - landmark_step
                break
            if k >= 2 * landmark_step:
                landmark, landmark_step = x, k
    return Run(np.array(changes), kept, x, changes[-1] <= power.tolerance, period)


def stopping_rule(problem: Problem) -> str:
    norm = "∞" if problem.power.norm == math.inf else int(problem.power.norm)
    return f"‖x_k − x_(k−1)‖_{norm} ≤ {setting(problem.power.tolerance)}"


def start_text(problem: Problem) -> str:
    if problem.power.start is None:
        return "the uniform vector"
    if isinstance(problem.power.start, tuple):
        return "the given vector (scaled to sum 1)"
    return f"all score on page {problem.names(problem.web.rows([problem.power.start]))[0]}"


def power_step(problem: Problem, progress: Progress) -> Section:
    smoothed = problem.alpha is None
    blocks: list[Block] = [
        say(
            "The eigenvector can be found without a decomposition. Each multiplication moves the "
            "surfers on by one click, and shrinks the part of the vector that belongs to an "
            "eigenvalue $λ$ by the factor $|λ|$. Start from {} and repeat",
            start_text(problem),
        ),
        formula("x_k = {}x_(k−1)", problem.acting("G")),
        say("until ${}$.", stopping_rule(problem)),
    ]
    alphas = [None] if smoothed else list(dict.fromkeys([1.0, problem.alpha]))
    changes = {}
    for number, alpha in enumerate(alphas):
        stage = part(progress, number / len(alphas), (number + 1) / len(alphas))
        run = run_power(problem, alpha, stage)
        changes[f"α = {setting(alpha)}" if alpha is not None else "change"] = run.changes
        if number and alpha is not None:
            blocks.append(heading("With teleportation, at $α = {}$", setting(alpha)))
            blocks.append(say("The same, with the matrix $M$ of step 7 in place of $G$."))
        blocks += _verdict(problem, alpha, run, stage)
        if problem.small:
            blocks.append(_iterates(problem, run))
    caption = rich(
        "The change at each step. In the long run it shrinks by $|λ_2|$ a step, or faster."
    )
    blocks.append(Convergence(caption, changes, problem.power.tolerance))
    return Section("The power method", blocks)


def _verdict(problem: Problem, alpha: float | None, run: Run, progress: Progress) -> list[Block]:
    if run.period:
        return [
            answer("*It never stops:* the iterates repeat every {}.", count(run.period, "step")),
            say(
                "Besides 1, another eigenvalue has modulus 1, so its part of the start vector "
                "turns round and never shrinks. The average over one round is an eigenvector of 1."
            ),
        ]
    wanted = problem.solved(alpha, progress).scores
    gap = error_text(np.abs(run.last - wanted).max())
    if not run.settled:
        template = "*It has not stopped after {}.* Its last iterate is off by up to ${}$."
        return [answer(template, count(run.steps, "step"), gap)]
    steps, distance = count(run.steps, "step"), float(np.abs(run.last - wanted).sum())
    if distance < 1e-14:
        return [answer("It stops after *{}*, exactly at the eigenvector.", steps)]
    if distance < 0.01 or np.abs(run.last - wanted).max() < 0.01 * wanted.max():
        template = "It stops after *{}* and finds the same vector: the largest difference is ${}$."
        return [answer(template, steps, gap)]
    several = alpha == 1 and closed_classes(problem.google(1.0)).count > 1
    # From the teleport vector, the method can only end at the limit that the ranking shows.
    several = several and not np.allclose(start_vector(problem), problem.google(1.0).teleport)
    why = (
        "Eigenvalue 1 is repeated, so where the method ends depends on where it starts."
        if several
        else "A small change does not prove a small error. A lower tolerance would come closer."
    )
    template = "It stops after *{}*, but *at another vector*: scores are off by up to ${}$."
    return [answer(template, steps, gap), say(why)]


def _iterates(problem: Problem, run: Run) -> Matrix:
    steps = sorted(run.iterates)
    values = np.array([run.iterates[k][problem.pages] for k in steps])
    changes = [error_text(run.changes[k - 1]) if k else "" for k in steps]
    skipped = " Steps in the middle are left out." * (len(steps) <= run.steps)
    return Matrix(
        "X",
        rich("The iterates $x_k$, one to a line, each with its change." + skipped),
        values,
        [list(map(decimal, line)) for line in values.tolist()],
        Side(list(map(str, steps)), sums=changes, sums_label="change"),
        page_sides(problem)[1],
    )
