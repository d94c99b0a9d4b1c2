"""The table of steps, and the whole worked solution as a paper."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ..arrays import Floats
from ..network import UNTITLED
from ..picture import layout
from ..progress import Progress, part, quiet
from ..rank import Ranking, Rules
from ..wording import count, shortened
from . import course, smoothing
from .blocks import Block, Paper, Section, Table, WebFigure, header, say
from .connecting import connection_step
from .iterating import power_step
from .matrices import adjacency, in_bands, page_sides
from .notation import one_line, rich
from .numbers import error_text, setting
from .problem import Problem
from .querying import query_step

_ABOUT = "PageRank, step by step"
_MOST_LAID_OUT = 30_000
"""Beyond this, a paper draws the web only where its positions are given."""


@dataclass(frozen=True)
class Step:
    """`live` says whether the working changes with α or ε."""

    name: str
    about: str
    work: Callable[[Problem, Progress], Section]
    live: bool = False


_POWER = Step("Power", "Find the eigenvector by repeated multiplication.", power_step, True)
_QUERIES = Step("Queries", "The term-document matrix T and d = qᵀT.", query_step, True)
_COURSE = (
    Step("Matrix", "The adjacency matrix and the raw Google matrix.", course.matrix_step),
    Step("Eigenvalues", "Has the raw matrix an eigenvalue 1?", course.raw_eigen_step),
    Step("Dangling", "Find and fix the pages without out-links.", course.dangling_step),
    Step("Ranking", "Scale the eigenvector to sum 1 and sort it.", course.ranking_step),
    _POWER,
    Step("Connected", "Can every page be reached from every other?", connection_step),
    Step("Teleport", "αG + (1 − α)E and its ranking.", course.teleport_step, True),
    _QUERIES,
)
_SMOOTHING = (
    Step("Matrix", "The adjacency matrix.", smoothing.links_step),
    Step("Add ε", "Add a small number to every entry.", smoothing.epsilon_step, True),
    Step("Normalise", "Make each page's out-links sum to 1.", smoothing.normalise_step, True),
    Step("Decompose", "The eigenvalues and eigenvectors.", smoothing.decompose_step, True),
    Step("Ranking", "Scale the eigenvector and sort it.", smoothing.smoothed_ranking_step, True),
    _POWER,
    _QUERIES,
)


def steps_of(rules: Rules) -> tuple[Step, ...]:
    return _SMOOTHING if rules.smoothing else _COURSE


def rules_text(rules: Rules, alpha: float | None) -> str:
    """`Preset “standard”: α = 0.85, dangling pages jump to all pages, …`"""
    phrases = rules.describe() if alpha is None else [f"α = {setting(alpha)}", *rules.describe()]
    name = f"Preset “{rules.preset}”" if rules.preset else "Own rules"
    return f"{name}: {', '.join(phrases)}."


def work_step(problem: Problem, number: int, progress: Progress = quiet) -> Section:
    """Step `number`, from 1."""
    problem.google(problem.alpha, part(progress, 0, 0.1))
    section = steps_of(problem.rules)[number - 1].work(problem, part(progress, 0.1, 1))
    return replace(section, title=f"Step {number}. {section.title}")


def worked_solution(
    problem: Problem,
    positions: Floats | None = None,
    ranking: Ranking | None = None,
    progress: Progress = quiet,
) -> Paper:
    """Every step, after an overview. A chosen solver's `ranking` is compared with the working."""
    web, total = problem.web, len(steps_of(problem.rules))
    steps = []
    for k in range(total):
        step = work_step(problem, k + 1, part(progress, 0.8 * k / total, 0.8 * (k + 1) / total))
        steps.append(replace(step, blocks=[b for block in step.blocks for b in in_bands(block)]))
    if positions is None and web.size <= _MOST_LAID_OUT:
        positions = layout(web, part(progress, 0.8, 1))
    solved = problem.solved(problem.alpha)
    blocks: list[Block] = [
        say("{} Scores sum to 1.", rules_text(problem.rules, problem.alpha)),
        course.order_answer(problem, solved),
    ]
    if ranking is not None and ranking.solver != "auto":
        gap = error_text(np.abs(ranking.scores - solved.scores).max())
        template = "Chosen solver: {}. Its scores differ from those here by up to ${}$. {}"
        blocks.append(say(template, ranking.summary, gap, " ".join(ranking.notes)))
    if positions is not None:
        caption = rich("The web. A page's area shows its score.")
        blocks.append(WebFigure(caption, problem, positions, solved.scores))
    if problem.small:
        blocks.append(link_table(problem))
    size = f"{count(web.size, 'page')}, {count(problem.links.count, 'link')}"
    overview = Section("The web and the rules", blocks)
    if web.name == UNTITLED:
        return Paper(_ABOUT, size, [overview, *steps])
    return Paper(one_line(web.name), f"{_ABOUT} · {size}", [overview, *steps])


def link_table(problem: Problem) -> Table:
    """A small web as it was given: each page's links and keywords."""
    linked = adjacency(problem).toarray()[:, problem.pages] > 0
    names, marks = problem.names(problem.pages), page_sides(problem)[1].labels
    cells = [
        [name if name == mark else f"{name} ({mark})", ", ".join(compress(marks, line)) or "–"]
        for name, mark, line in zip(names, marks, linked[problem.pages], strict=True)
    ]
    if "keywords" not in problem.web.pages.columns:
        return Table(rich("The links."), header("Page", "Links to"), cells, "ww")
    keywords = problem.web.pages["keywords"].gather(problem.pages).to_list()
    for line, terms in zip(cells, keywords, strict=True):
        text = one_line(", ".join(terms or ()))
        line.append(shortened(text, 300))
    titles = header("Page", "Links to", "Keywords")
    return Table(rich("The links and keywords."), titles, cells, "www")
