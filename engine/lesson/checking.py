"""Check my answer: is it right to the digits given, and if not, which slip reproduces it?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..progress import Progress, part, quiet
from ..rank.order import id_places, standings
from ..text import match
from ..wording import count, score_text
from .answers import Order, Scores, read_answer
from .blocks import Block, Table, answer, fault, header, say
from .notation import rich
from .problem import Problem
from .slips import TOO_FEW, UNSORTED, WORST_FIRST, Slip, attempts

_SOLVER_ERROR = 2e-10
_MOST_FOR_PAIRS = 2_000
"""Up to this many pages, two slips at once are tried as well."""
_LEAST_FOR_PAIRS = 10
"""With fewer digits than this in all, some pair would fit by chance."""
_LISTED = 30


@dataclass(frozen=True, eq=False)
class Verdict:
    """Each of `explanations` is one or two slips that together reproduce a wrong answer."""

    right: bool
    explanations: list[tuple[Slip, ...]]
    blocks: Sequence[Block]


def check(
    problem: Problem, text: str, progress: Progress = quiet, *, query: str | None = None
) -> Verdict:
    """Judge pasted scores or a pasted order. With a `query`, an order must be its whole answer.

    >>> from eigensurf.engine import Network
    >>> web = Network.from_links(["AB", "AC", "BC"])
    >>> check(Problem(web), "0.1976 0.2816 0.5209").right
    True
    """
    given = read_answer(problem, text)
    problem.solved(problem.alpha, part(progress, 0, 0.2))
    if isinstance(given, Order):
        return _check_order(problem, given.rows, query, part(progress, 0.2, 1))
    return _check_scores(problem, given, part(progress, 0.2, 1))


def _explain(
    problem: Problem, fits: Callable[[Floats], bool], most: int, scaled: bool, progress: Progress
) -> list[tuple[Slip, ...]]:
    """The explanations with the fewest slips. Of variants of one slip, the first stands for all."""
    found: dict[frozenset[str], tuple[Slip, ...]] = {}
    for number in range(1, most + 1):
        for slips, x in attempts(problem, number, scaled, progress):
            names = frozenset(slip.name for slip in slips)
            if names not in found and fits(x):
                found[names] = slips
        if found:
            break
    return list(found.values())


def _wrong(explanations: list[tuple[Slip, ...]], what: str) -> list[Block]:
    if not explanations:
        hint = "Compare your matrix with that of step 1, and check the rules."
        return [
            fault("*Not right.* None of the common slips reproduces it."),
            say(f"{what} {hint}"),
        ]
    how = "this slip" if len(explanations[0]) == 1 else "these two slips together"
    verb = "reproduces" if len(explanations[0]) == 1 else "reproduce"
    blocks: list[Block] = [fault("*Not right.* {} {} {} it:", what, how.capitalize(), verb)]
    for number, slips in enumerate(explanations[:4]):
        for k, slip in enumerate(slips):
            lead = "With: " if k else "Or: " * (number > 0)
            blocks.append(say("{}*{}.* {}", lead, slip.name, slip.advice))
    return blocks


def _check_scores(problem: Problem, given: Scores, progress: Progress) -> Verdict:
    solved, n = problem.solved(problem.alpha), problem.web.size
    values, units, percent = given.values, given.units, False
    if len(values) == n and abs(values.sum() - 100) <= units.sum() + 1e-6 and n != 100:
        values, units, percent = values / 100, units / 100, True
    rises = np.diff(np.abs(values))

    def arrangements(x: Floats) -> dict[str, Ints]:
        """Which pages the numbers may belong to."""
        if given.rows is not None:
            return {"": given.rows}
        ways = {"in the order of the ids": problem.pages, "in the file's order": np.arange(n)}
        if (rises <= 0).all():
            ways["as sorted"] = np.argsort(-np.abs(x))
        elif (rises >= 0).all():
            ways["as sorted, lowest first"] = np.argsort(np.abs(x))
        return ways

    def near(x: Floats, share: float = 0.5) -> Bools:
        return np.abs(x - values) <= share * units + _SOLVER_ERROR

    def cut_off(x: Floats) -> bool:
        return bool((near(x, 1) & (np.abs(values) <= np.abs(x) + _SOLVER_ERROR)).all())

    def fits(x: Floats) -> bool:
        return any(near(x[rows]).all() or cut_off(x[rows]) for rows in arrangements(x).values())

    ways = arrangements(solved.scores)
    way = max(
        ways,
        key=lambda way: (
            cut_off(solved.scores[ways[way]]) * n + near(solved.scores[ways[way]]).sum()
        ),
    )
    rows = ways[way]
    wanted = solved.scores[rows]
    read = f"Read as {count(len(rows), 'score')}{' in per cent' * percent} {way}".strip() + "."
    digits = float(np.log10(np.maximum(np.abs(values) / np.maximum(units, 1e-9), 1)).sum())
    if near(wanted).all() or cut_off(wanted):
        cut = "" if near(wanted).all() else " The last digits are cut off rather than rounded."
        few = " So few digits would hide most slips: give more." * (digits < len(rows))
        blocks = [answer("*Right,* to the digits given."), say("{}", read + cut + few)]
        return Verdict(True, [], blocks)

    pairs = n <= _MOST_FOR_PAIRS and digits >= _LEAST_FOR_PAIRS
    explanations = _explain(problem, fits, 1 + pairs, True, progress)
    off = ~near(wanted)
    what = f"{off.sum():,} of {count(len(rows), 'score')} {'is' if off.sum() == 1 else 'are'} off."
    shown = np.arange(len(rows)) if len(rows) <= _LISTED else np.flatnonzero(off)[:_LISTED]
    needed = np.log10(np.maximum(wanted, 1e-300) / np.maximum(units, 1e-9)).max() + 1
    cells = [
        [
            name,
            given.typed[k][:30],
            score_text(wanted[k], int(np.clip(needed, 4, 9))),
            "off" * int(off[k]),
        ]
        for k, name in zip(shown, problem.names(rows[shown]), strict=True)
    ]
    table = _comparison(
        read, ("Page", "Yours", "Right", ""), cells, "wrrl", rows[shown], off[shown]
    )
    return Verdict(False, explanations, [*_wrong(explanations, what), table])


def _check_hits(problem: Problem, rows: Ints, hits: Bools, query: str) -> Verdict:
    """Which pages answer the query does not depend on the scores, so no slip there explains it."""
    blocks: list[Block] = [fault("*Not right.* These are not the pages that answer “{}”.", query)]
    if len(missing := np.setdiff1d(np.flatnonzero(hits), rows)):
        blocks.append(say("*Missing:* {}.", problem.listed(missing)))
    if len(extra := rows[~hits[rows]]):
        blocks.append(say("*Not responsive:* {}.", problem.listed(extra)))
    return Verdict(False, [], [*blocks, say("Compare your $q$ and $d$ with the Queries step.")])


def _check_order(problem: Problem, rows: Ints, asked: str | None, progress: Progress) -> Verdict:
    web, solved = problem.web, problem.solved(problem.alpha)
    among, whole = None, len(rows) == web.size
    read = "Read as the whole order." if whole else f"Read as the first {count(len(rows), 'page')}."
    for query in [asked] if asked else () if whole else problem.queries:
        hits = match(web, query, terms=problem.terms).hits
        if hits.sum() == len(rows) and hits[rows].all():
            among, whole, read = hits, True, f"Read as the answer to “{query}”."
        elif asked:
            return _check_hits(problem, rows, hits, asked)

    def fits(x: Floats) -> bool:
        ranked = standings(web, x if among is None else np.where(among, x, -1.0))
        ranks = ranked.ranks[: len(rows)]
        if 2 * len(np.unique(ranks)) <= len(rows) or ranked.ranks[-1] == 1:
            # Among mostly equal scores any order would do, so ask for the one that sorting leaves.
            return np.array_equal(ranked.order[: len(rows)], rows)
        return np.array_equal(ranked.by_page()[rows], ranks)

    best, ranks = solved.best(len(rows), among)
    own = solved.standings.by_page()[rows]
    if not (off := own != ranks).any():
        tied = " Tied pages may stand in any order." * (len(np.unique(ranks)) < len(ranks))
        more = " Different workings often give one order, so check your scores too."
        return Verdict(True, [], [answer("*Right.*"), say("{}", read + tied + more)])

    explanations: list[tuple[Slip, ...]]
    if whole and len(rows) > 2 and (np.diff(own) <= 0).all():
        explanations = [(WORST_FIRST,)]
    elif whole and len(rows) > 2 and (np.diff(id_places(web)[rows]) > 0).all():
        explanations = [(UNSORTED,)]
    else:
        explanations = _explain(problem, fits, 1, False, progress)
        # Iterates pass through many orders, so they are blamed only where nothing else fits.
        others = [slips for slips in explanations if slips[0].name != TOO_FEW]
        explanations = others or explanations
    what = f"The first wrong place is number {off.argmax() + 1:,}."
    if (np.diff(own) >= 0).all():
        what = "These pages are in the right order among themselves, but are not the first."
    shown = np.arange(len(rows)) if len(rows) <= _LISTED else np.flatnonzero(off)[:_LISTED]
    names = zip(shown, problem.names(rows[shown]), problem.names(best[shown]), strict=True)
    cells = [[f"{k + 1:,}", yours, right, "off" * int(off[k])] for k, yours, right in names]
    table = _comparison(
        read, ("Place", "Yours", "Right", ""), cells, "rwwl", rows[shown], off[shown]
    )
    return Verdict(False, explanations, [*_wrong(explanations, what), table])


def _comparison(
    read: str, titles: tuple[str, ...], cells: list[list[str]], align: str, rows: Ints, off: Bools
) -> Table:
    marked = frozenset(np.flatnonzero(off).tolist())
    return Table(rich("{}", read), header(*titles), cells, align, list(rows[:, None]), marked)
