"""The smoothing method: add ε to every entry, normalise, decompose."""

from ..progress import Progress, part
from ..wording import count
from .blocks import Block, Section, answer, formula, say
from .course import adjacency_blocks, scaling_blocks
from .eigen import eigenvalue_blocks, eigenvector_blocks, spectrum_at
from .matrices import adjacency, square
from .notation import rich
from .numbers import decimal, setting
from .problem import Problem


def links_step(problem: Problem, progress: Progress) -> Section:
    blocks, dangling = adjacency_blocks(problem), problem.links.dangling_rows
    if len(dangling):
        template = "*{} without out-links*: {}. A {} of zeros cannot be divided by its sum."
        pages = count(len(dangling), "page")
        blocks.append(answer(template, pages, problem.listed(dangling), problem.line))
    else:
        blocks.append(answer("Every page has an out-link."))
    return Section("The adjacency matrix", blocks, "no out-links", dangling)


def epsilon_step(problem: Problem, progress: Progress) -> Section:
    epsilon, n = problem.rules.smoothing or 0, problem.web.size
    blocks: list[Block] = [
        say(
            "Add $ε = {}$ to every entry, as if each page had a faint link to every page:",
            setting(epsilon),
        ),
        formula("B = A + ε𝟏𝟏^T"),
    ]
    if problem.small:
        values = adjacency(problem).toarray() + epsilon
        blocks.append(square(problem, "B", rich("The smoothed matrix $B$."), values))
    template = (
        "Each {} sum grows by $εn = {}$. *No page dangles now, and the web is strongly connected*, "
        "so one move cures both dangling pages and traps."
    )
    blocks.append(answer(template, problem.line, setting(epsilon * n)))
    return Section("Add ε", blocks)


def normalise_step(problem: Problem, progress: Progress) -> Section:
    google = problem.google(None, progress)
    links = "$d$ links" if problem.web.weights is None else "links of total weight $d$"
    blocks: list[Block] = [
        say(
            "Divide each {} of $B$ by its sum to get $G$, whose entries are the chances of a "
            f"surfer's next move. On a page with {links}, a surfer follows one of them with chance",
            problem.line,
        ),
        formula("d/(d + εn)"),
        say("and otherwise jumps to any page. This takes the place of $α$, and differs by page."),
    ]
    if problem.small:
        blocks.append(square(problem, "G", rich("The Google matrix $G$."), google.dense()))
    low, high = (decimal(float(chance)) for chance in (google.follow.min(), google.follow.max()))
    span = f"is {low} on every page" if low == high else f"runs from {low} to {high}"
    template = "*Every {} sums to 1.* The chance of following a link {}."
    blocks.append(answer(template, problem.line, span))
    return Section("Normalise", blocks)


def decompose_step(problem: Problem, progress: Progress) -> Section:
    found = spectrum_at(problem, None, part(progress, 0, 0.8))
    blocks: list[Block] = [
        say("The scores are the vector $x$ that one more click leaves as it is:"),
        formula("{}x = x", problem.acting("G")),
        answer(
            "*The largest eigenvalue is 1, and it occurs once.* Every entry of $G$ is positive, so "
            "by Perron's theorem all others are smaller in modulus, and its eigenvector positive."
        ),
        *eigenvalue_blocks(problem, found),
    ]
    if problem.small:
        matrix, scores = problem.google(None).dense(), problem.solved(None).scores
        blocks += eigenvector_blocks(problem, matrix, found, scores)
    return Section("The eigendecomposition", blocks)


def smoothed_ranking_step(problem: Problem, progress: Progress) -> Section:
    return Section("The ranking", scaling_blocks(problem, None, progress))
