"""The working as a Python or MATLAB script that holds its data and needs no Eigensurf."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..errors import EigensurfError
from ..progress import Progress, quiet
from ..rank.classes import closed_classes
from ..rank.order import id_places
from ..text.incidence import QueryVector
from ..text.tree import And, Node, Not, Term
from .copying import MOST_ENTRIES
from .course import COMPARED_ALPHAS
from .iterating import most_steps, start_vector
from .matrices import adjacency
from .notation import one_line
from .problem import Problem
from .querying import incidence, printed, reading
from .solution import rules_text
from .templates import filled

_WIDTH = 96
_DENSE_PAGES = 500
"""Up to here a script decomposes dense matrices within seconds, and so works every step."""


@dataclass(frozen=True)
class Language:
    """What differs between the two languages in the lines that are generated."""

    suffix: str
    first: int
    """The first index of an array."""
    text: Callable[[str], str]
    line_break: str
    infinity: str
    row_of_t: str
    query: str


PYTHON = Language(
    "py",
    0,
    lambda text: repr(one_line(text)),
    "\n",
    "np.inf",
    "(T[{}] == 1)",
    "d, d_not = vector({wanted}) @ T, vector({unwanted}) @ T\nrespond({text}, {test})",
)
MATLAB = Language(
    "m",
    1,
    lambda text: "'" + one_line(text).replace("'", "''") + "'",
    " ...\n",
    "Inf",
    "(T({}, :) == 1)",
    "d = vector({wanted})' * T;\nd_not = vector({unwanted})' * T;\n"
    "queries(end + 1, :) = {{{text}, {test}}};",
)


def script_of(problem: Problem, language: Language, progress: Progress = quiet) -> str:
    """Dense algebra with `eig` for a small web; sparse matrices and iteration for a large one."""
    web, rules, power, first = problem.web, problem.rules, problem.power, language.first
    google = problem.google(problem.alpha, progress)
    if web.size + google.links.count > MOST_ENTRIES:
        raise EigensurfError(
            f"A script holds its data, and so at most {MOST_ENTRIES:,} pages and links together."
        )

    def items(texts: Iterable[object]) -> str:
        return _wrapped(map(str, texts), language.line_break)

    places, links = id_places(web) + first, adjacency(problem)[problem.pages].tocoo()
    weighted = bool((links.data != 1).any())
    dense = web.size <= _DENSE_PAGES
    compared = dense and not rules.smoothing
    start = start_vector(problem)[problem.pages]
    values = {
        "name": language.text(web.name),
        "rules": _ascii(rules_text(rules, problem.alpha)),
        "pages": items(map(language.text, web.labels.gather(problem.pages))),
        "sources": items(links.row + first),
        "targets": items(places[links.col]),
        "weights": items(links.data.tolist()) if weighted else "",
        "alpha": problem.alpha,
        "alphas": items(sorted({*COMPARED_ALPHAS, problem.alpha or 0.0}, reverse=True)),
        "compared": compared,
        "_": "    " * compared,  # the indent of lines that then stand in a loop over α
        "epsilon": rules.smoothing,
        "chosen": items(places[google.teleport > 0]) if rules.teleport_to else "",
        "start_page": str(start.argmax() + first) if isinstance(power.start, str) else "",
        "start": items(start.tolist()) if isinstance(power.start, tuple) else "",
        "uniform": power.start is None,
        "norm": language.infinity if power.norm == math.inf else int(power.norm),
        "tolerance": power.tolerance,
        "most_steps": most_steps(problem),
        "shown": problem.listed_pages,
        "small": dense,
        "several": not rules.smoothing and closed_classes(problem.google(1.0)).count > 1,
        "to_all": google.dangling_rule == "all",
        "to_others": google.dangling_rule == "others",
        "to_self": google.dangling_rule == "self",
        "queries": "",
    }
    progress(0.5, "Writing the script")
    if problem.queries:
        values |= _query_values(problem, language)
    return filled(f"script.{language.suffix}.txt", values)


def _ascii(sentence: str) -> str:
    return sentence.translate(str.maketrans({"α": "alpha", "ε": "epsilon", "“": '"', "”": '"'}))


def _wrapped(texts: Iterable[str], line_break: str) -> str:
    """A list's items, on as many lines as they need. No item is broken."""
    lines: list[list[str]] = [[]]
    used = 0
    for text in texts:
        if lines[-1] and used + len(text) > _WIDTH - 16:
            lines.append([])
            used = 0
        lines[-1].append(text)
        used += len(text) + 2
    return f",{line_break}    ".join(map(", ".join, lines))


def _query_values(problem: Problem, language: Language) -> dict[str, object]:
    """T has every term where the report prints it, and otherwise those that the queries use."""
    table, first = incidence(problem), language.first
    queries = [query for query in table.queries if query.match.valid and not query.match.fault]
    used = sorted({row for query in queries for row in query.rows.values()})
    rows = list(range(len(table.terms))) if printed(problem, table) else used
    index = {row: k + first for k, row in enumerate(rows)}
    places = id_places(problem.web) + first

    def term_lines() -> Iterator[str]:
        for row in rows:
            pages = np.sort(places[table.matrix[[row]].indices])
            having = _wrapped(map(str, pages), language.line_break)
            pair = f"{language.text(table.terms[row])}, [{having}]"
            yield f"    ({pair})," if language is PYTHON else f"    {pair}"

    def query_lines(query: QueryVector) -> str:
        wanted, unwanted = (
            [index[r] for r in np.flatnonzero(q).tolist()] for q in (query.q, query.q_not)
        )
        if read := reading(query):
            test = f"(d >= {read.least})" + " & (d_not == 0)" * read.excludes
        else:
            terms = {term: language.row_of_t.format(index[row]) for term, row in query.rows.items()}
            test = _test(query.match.tree, terms)
        text = language.text(query.match.query)
        return language.query.format(wanted=wanted, unwanted=unwanted, text=text, test=test)

    return {"terms": "\n".join(term_lines()), "queries": "\n".join(map(query_lines, queries))}


def _test(node: Node | None, terms: dict[Term, str]) -> str:
    """Both languages write AND, OR and NOT as &, | and ~."""
    assert node is not None
    if isinstance(node, Term):
        return terms[node]
    if isinstance(node, Not):
        return f"~{_test(node.part, terms)}"
    sign = " & " if isinstance(node, And) else " | "
    return f"({sign.join(_test(part, terms) for part in node.parts)})"
