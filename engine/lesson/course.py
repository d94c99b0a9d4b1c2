"""The steps from links to a ranking: the raw matrix, the dangling fix, and teleportation."""

from dataclasses import replace

import numpy as np

from ..progress import Progress, part
from ..rank import google_matrix
from ..rank.classes import closed_classes
from ..wording import count, score_text
from .blocks import Block, Paragraph, Section, Table, answer, formula, header, heading, say
from .eigen import (
    SAME,
    distinct,
    eigenvalue_blocks,
    eigenvector_blocks,
    perron_vector,
    raw_spectrum,
    spectrum_at,
)
from .iterating import run_power, stopping_rule
from .matrices import adjacency, first_of, link_picture, ranked_table, square, unit_length
from .notation import rich
from .numbers import decimal, setting
from .problem import Problem, Solved

COMPARED_ALPHAS = (1.0, 0.9, 0.85, 0.5)
_RULE_NAMES = {"all": "all pages", "others": "other pages", "self": "itself"}


def adjacency_blocks(problem: Problem) -> list[Block]:
    rules = problem.rules
    what = "the number of links" if rules.repeats == "count" else "1 where a link leads"
    what = what if problem.web.weights is None else "the weight of the link"
    ends = "ij" if problem.sources == "rows" else "ji"
    explanation = say(
        "Entry $(i, j)$ of the adjacency matrix $A$ is {} from page ${}$ to page ${}$, and 0 where "
        "there is none. So each {} lists one page's out-links. Pages stand in the order of "
        "their ids.",
        what,
        *ends,
        problem.line,
    )
    if not problem.small:
        return [explanation, link_picture(problem)]
    caption = rich("The adjacency matrix $A$.")
    return [explanation, square(problem, "A", caption, adjacency(problem).toarray())]


def matrix_step(problem: Problem, progress: Progress) -> Section:
    line, dangling = problem.line, problem.links.dangling_rows
    blocks = adjacency_blocks(problem)
    template = (
        "Divide each {} by its sum to get the raw Google matrix $G$. An entry is now the chance "
        "that a surfer who picks one of the page's links at random picks that one.{}"
    )
    weighted = " Heavier links are picked more often." * (problem.web.weights is not None)
    blocks.append(say(template, line, weighted))
    if problem.small:
        caption = rich("The raw Google matrix $G$.")
        blocks.append(square(problem, "G", caption, problem.links.dense(), dangling))
    if len(dangling):
        template = "The {} sums are 1, *except for {}, where {} 0*: there is nothing to divide."
        verb = "it is" if len(dangling) == 1 else "they are"
        blocks.append(answer(template, line, problem.listed(dangling), verb))
    else:
        blocks.append(answer("*Every {} sums to 1*, so $G$ is stochastic.", line))
    return Section("The adjacency matrix and the Google matrix", blocks, f"{line} sum 0", dangling)


def raw_eigen_step(problem: Problem, progress: Progress) -> Section:
    title, found = "Eigenvalues of the raw matrix", raw_spectrum(problem, progress)
    blocks: list[Block] = [
        say(
            "A page's score should be the sum of what the pages that link to it pass on. For the "
            "vector $x$ of all scores, that asks for an eigenvector of eigenvalue 1:"
        ),
        formula("{}x = x", problem.acting("G")),
    ]
    largest = float(found.values[0].real) if len(found.values) else None
    if largest == 0:
        blocks += [
            answer("*There is no eigenvalue 1: every eigenvalue is 0.*"),
            say(
                "No path of links returns to where it began. In a suitable order of the pages, $G$ "
                "is triangular with zeros on its diagonal, and some power of it is zero: every "
                "surfer ends on a page without links. So there is no dominant eigenvector. All "
                "score on one such page is a non-negative eigenvector, but it ranks nothing."
            ),
        ]
        blocks += eigenvalue_blocks(problem, found)
        if problem.small:
            end = 1.0 * (np.arange(problem.web.size) == problem.links.dangling_rows[0])
            blocks += eigenvector_blocks(problem, problem.links.dense(), found, end)
        return Section(title, blocks)
    blocks.append(_whether_one(problem, largest))
    blocks += eigenvalue_blocks(problem, found)
    if not problem.small or largest is None:
        template = (
            "The dominant eigenvector *can be taken non-negative*: the Perron–Frobenius theorem "
            "promises that of any matrix without negative entries."
        )
        return Section(title, [*blocks, answer(template)])
    matrix = problem.links.dense()
    dominant = perron_vector(matrix, largest)
    zeros = int((dominant == 0).sum())
    template = (
        "*The dominant eigenvector {} non-negative*{}. A program may print it with every sign "
        "reversed, which is the same eigenvector."
    )
    verb = "is" if distinct(problem, found)[1][0] == 1 else "can be taken"
    blocks.append(answer(template, verb, f", with 0 for {count(zeros, 'page')}" if zeros else ""))
    return Section(title, [*blocks, *eigenvector_blocks(problem, matrix, found, dominant)])


def _whether_one(problem: Problem, largest: float | None) -> Paragraph:
    """The raw matrix has the eigenvalue 1 just where some pages lead to no dangling page.

    The links tell that exactly, and also where the web is too large for its eigenvalues.
    """
    rules = replace(problem.rules, dangling="all", teleport_to=())
    if closed_classes(google_matrix(problem.web, 1, rules)).jumping is None:
        why = "No score is lost, as every page has a link."
        if problem.links.dangling.any():
            why = "Some pages link only among themselves, so their score never leaks away."
        return answer("*Yes, 1 is an eigenvalue*, and none is larger. {}", why)
    if largest is None or 1 - largest < SAME:
        return answer("*There is no eigenvalue 1*: all score leaks through pages without links.")
    template = (
        "*There is no eigenvalue 1.* The largest is *{}*: in the long run each click loses {}% "
        "of the score through pages without links."
    )
    places = max(4, 1 - int(np.log10(1 - largest)))
    return answer(template, decimal(largest, places), f"{100 * (1 - largest):.3g}")


def _share(pages: int) -> str:
    return "$1$" if pages == 1 else f"$1/{pages:,}$"


def dangling_step(problem: Problem, progress: Progress) -> Section:
    google, dangling, n = problem.google(1.0), problem.links.dangling_rows, problem.web.size
    blocks: list[Block] = [
        say("A page without out-links is called dangling. Its score goes nowhere.")
    ]
    if len(dangling):
        chosen = int(np.count_nonzero(google.teleport))
        where = "each chosen page" if problem.rules.teleport_to else "every page"
        fix = {
            "all": f"A surfer there jumps as a teleport does, so {where} gets {_share(chosen)}.",
            "others": f"Such a page is linked to every other, and gives each {_share(n - 1)}.",
            "self": "Such a page is linked to itself, and so keeps its score.",
        }[google.dangling_rule]
        found = count(len(dangling), "dangling page")
        blocks.append(answer("*{}: {}.* " + fix, found, problem.listed(dangling)))
        template = "Now every {} sums to 1. From here on, $G$ is this fixed matrix."
        blocks.append(say(template, problem.line))
        if problem.small:
            caption = rich("$G$ after the fix. Changed {}s are marked.", problem.line)
            blocks.append(square(problem, "G", caption, google.dense(), dangling))
    else:
        blocks.append(answer("*No page dangles*, so $G$ stays as it is."))

    found = spectrum_at(problem, 1.0, part(progress, 0, 0.7))
    times = int((np.abs(found.values - 1) < SAME).sum())
    how = "once, so there is one ranking" if times == 1 else f"{times:,} times, so it has many"
    how += " eigenvectors" * (times > 1)
    template = "*1 is an eigenvalue*, as it is of every stochastic matrix. It occurs {}."
    blocks += [heading("The eigendecomposition again"), answer(template, how)]
    blocks += eigenvalue_blocks(problem, found)
    if problem.small:
        scores = problem.solved(1.0).scores
        template = (
            "The eigenvector of 1 {} non-negative. That of any other eigenvalue sums to 0, so it "
            "cannot be."
        )
        blocks.append(say(template, "is" if times == 1 else "can be taken"))
        blocks += eigenvector_blocks(problem, google.dense(), found, scores)
    return Section("Dangling pages", blocks, "given links by the fix", dangling)


def scaling_blocks(problem: Problem, alpha: float | None, progress: Progress) -> list[Block]:
    solved = problem.solved(alpha, part(progress, 0, 0.5))
    columns = {"Sum 1": solved.scores, "Length 1": unit_length(solved.scores)}
    if rival := problem.rival:
        title = f"Sum 1, dangling to {_RULE_NAMES[rival.rules.dangling]}"
        columns[title] = rival.solved(alpha, part(progress, 0.5, 1)).scores
    return [
        say(
            "Any multiple of an eigenvector is one too. MATLAB and NumPy return the one of length "
            "1, sometimes negated. Divide it by the sum of its entries, here {}, and the scores "
            "become shares of a surfer's time. Then sort them.",
            decimal(float(columns["Length 1"].sum())),
        ),
        *(say("{}", note) for note in solved.notes),
        order_answer(problem, solved),
        ranked_table(problem, "The eigenvector, sorted", solved, columns),
        *_both_rules(problem, alpha),
    ]


def ranking_step(problem: Problem, progress: Progress) -> Section:
    blocks = scaling_blocks(problem, 1.0, progress)
    scores = ("score at α = 1", problem.solved(1.0).scores)
    return Section("The ranking without teleportation", blocks, scores=scores)


def order_answer(problem: Problem, solved: Solved) -> Paragraph:
    """The whole order where it is short, and otherwise the first three pages in words."""
    best, ranks = solved.standings.order[:3], solved.standings.ranks[:4]
    names = problem.names(best)
    if problem.named_pages == problem.web.size or len(set(ranks.tolist())) < len(ranks):
        template = "The order is *{}*. The top score is {}."
        return answer(
            template, problem.order_text(solved), score_text(float(solved.scores[best[0]]))
        )
    pairs = zip(names, map(score_text, solved.scores[best]), strict=True)
    template = "The first page is *{}* ({}), the second *{}* ({}) and the third *{}* ({})."
    return answer(template, *(value for pair in pairs for value in pair))


def _both_rules(problem: Problem, alpha: float | None) -> list[Block]:
    if (rival := problem.rival) is None:
        return []
    own, other = problem.solved(alpha), rival.solved(alpha)
    rule = rival.dangling_text
    moved = np.flatnonzero(own.standings.by_page() != other.standings.by_page())
    if not len(moved):
        return [say("In some courses {}. Here that gives the same order.", rule)]
    lead = "In some courses {}. *That gives another order.* "
    if problem.named_pages == problem.web.size:
        return [answer(lead + "It is *{}*.", rule, rival.order_text(other))]
    first = moved[other.standings.by_page()[moved].argmin()]
    ranks = (f"{solved.standings.by_page()[first]:,}" for solved in (own, other))
    template = lead + "It moves {}, first of all {} from rank {} to rank {}."
    return [
        answer(template, rule, count(len(moved), "page"), *problem.names([first]), *ranks),
        ranked_table(rival, "The ranking by that rule", other, {"Score": other.scores}),
    ]


def teleport_step(problem: Problem, progress: Progress) -> Section:
    alpha = problem.alpha
    assert alpha is not None
    shown = setting(alpha)
    blocks: list[Block] = [
        say(
            "Let the surfer follow a link with chance $α = {}$, and else jump to {} at random:",
            shown,
            "one of the chosen pages" if problem.rules.teleport_to else "any page",
        )
    ]
    if problem.rules.teleport_to:
        jumps = "𝟏v^T" if problem.sources == "rows" else "v𝟏^T"
        chosen = problem.listed(np.flatnonzero(problem.google(alpha).teleport))
        blocks.append(formula("M = αG + (1 − α)E,\u2003E = {}", jumps))
        blocks.append(say("$𝟏$ is a column of ones, and $v$ has equal shares for {}.", chosen))
    else:
        blocks.append(formula("M = αG + (1 − α)E,\u2003E = 𝟏𝟏^T/n"))
        blocks.append(say("$𝟏$ is a column of ones, and $n = {}$.", f"{problem.web.size:,}"))
    solved = problem.solved(alpha, part(progress, 0, 0.1))
    blocks.append(order_answer(problem, solved))
    if problem.small:
        caption = rich("$M = {}G + {}E$.", shown, setting(round(1 - alpha, 14)))
        blocks.append(square(problem, "M", caption, problem.google(alpha).dense()))

    found = spectrum_at(problem, alpha, part(progress, 0.1, 0.4))
    plain = problem.solved(1.0, part(progress, 0.4, 0.5))
    if problem.rival:
        problem.rival.solved(alpha, part(progress, 0.5, 0.6))
    blocks += [
        heading("The rankings side by side"),
        _side_by_side(problem, plain, solved),
        *_both_rules(problem, alpha),
        heading("Other values of $α$"),
        _alpha_table(problem, alpha, part(progress, 0.6, 1)),
    ]
    if closed_classes(problem.google(1.0)).count > 1:
        blocks.append(say("The ranking at $α = 1$ is not unique. Shown is its limit from below."))
    template = "$M$ keeps one eigenvalue 1, and has each other eigenvalue of $G$ times $α$."
    if alpha < 1:
        template += " So it has exactly one ranking, which the power method finds from any start."
    blocks += [heading("Why it works"), say(template)]
    return Section("Teleportation", [*blocks, *eigenvalue_blocks(problem, found, explain=False)])


def _side_by_side(problem: Problem, plain: Solved, solved: Solved) -> Table:
    shown = problem.listed_pages
    left, right = plain.standings, solved.standings
    before, after = left.order[:shown], right.order[:shown]
    rises = left.by_page()[after] - right.ranks[:shown]
    moves = [f"{'up' if rise > 0 else 'down'} {abs(rise):,}" if rise else "" for rise in rises]
    columns = [
        map(str, left.ranks),
        problem.names(before),
        map(score_text, plain.scores[before]),
        map(str, right.ranks),
        problem.names(after),
        map(score_text, solved.scores[after]),
        map(score_text, unit_length(solved.scores)[after]),
        (move if was else "was 0" for move, was in zip(moves, plain.scores[after], strict=True)),
    ]
    with_alpha = f"$α = {setting(problem.alpha or 0)}$"
    return Table(
        first_of("The eigenvectors of $G$ (left) and $M$ (right), sorted", shown, problem.web.size),
        header("Rank", "Page", "$α = 1$", "Rank", "Page", with_alpha, "Length 1", "Move"),
        [list(line) for line in zip(*columns, strict=False)],
        "rwrrwrrl",
        list(after[:, None]),
    )


def _alpha_table(problem: Problem, alpha: float, progress: Progress) -> Table:
    alphas = sorted({*COMPARED_ALPHAS, alpha}, reverse=True)
    cells = []
    for number, value in enumerate(alphas):
        stage = part(progress, number / len(alphas), (number + 1) / len(alphas))
        order = problem.order_text(problem.solved(value, stage))
        cells.append([setting(value), run_power(problem, value, stage).outcome, order])
    caption = rich("The order, and the power method's steps until ${}$.", stopping_rule(problem))
    marked = frozenset([alphas.index(alpha)])
    return Table(caption, header("$α$", "Steps", "Order"), cells, "lrw", marked=marked)
