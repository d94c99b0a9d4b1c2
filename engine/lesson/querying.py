"""The last step: the term-document matrix T, and each query's q and d = qᵀT."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..progress import Progress
from ..rank.order import id_places
from ..text.incidence import QueryVector, TermDocument, term_document
from ..text.tree import And, Node, Not, Or, Term
from ..wording import count, listed
from .blocks import Block, Matrix, Section, Side, Sparsity, answer, heading, say
from .matrices import clipped, page_sides, ranked_table, shades
from .notation import Rich, one_line, rich
from .numbers import setting
from .problem import Problem

_PRINTED_TERMS = 45


@dataclass(frozen=True)
class Reading:
    """A page answers when d ≥ `least`, and where the query `excludes` terms, d′ = 0."""

    least: int
    excludes: bool


def incidence(problem: Problem) -> TermDocument:
    asked = (tuple(problem.queries), problem.terms)
    return problem.remembered(("terms", asked), lambda: term_document(problem.web, *asked))


def reading(query: QueryVector) -> Reading | None:
    """How the hits are read from d and d′, or None where those sums do not decide them."""

    def any_of(node: Node) -> bool:
        return isinstance(node, Term) or (isinstance(node, Or) and all(map(any_of, node.parts)))

    def factors(node: Node) -> list[Node]:
        if isinstance(node, And):
            return [factor for part in node.parts for factor in factors(part)]
        return [node]

    if query.match.tree is None:
        return None
    parts = factors(query.match.tree)
    wanted = [part for part in parts if not isinstance(part, Not)]
    excluded = [part.part for part in parts if isinstance(part, Not)]
    if not all(map(any_of, excluded)):
        return None
    if all(isinstance(part, Term) for part in wanted):
        return Reading(int(query.q.sum()), bool(excluded))
    return Reading(1, bool(excluded)) if len(wanted) == 1 and any_of(wanted[0]) else None


def query_step(problem: Problem, progress: Progress) -> Section:
    title = "Queries"
    if not problem.queries and not {"keywords", "text", "title"} & {*problem.web.pages.columns}:
        return Section(title, [say("This web has no keywords, titles or text to search.")])
    progress(0, "Indexing")
    table = incidence(problem)
    blocks: list[Block] = [
        say(
            "The term-document matrix $T$ has a row for each term and a column for each page, "
            "with 1 where the page has the term. A query is a vector $q$ with 1 for each term "
            "that it asks for, so $d = q^TT$ counts how many of them each page has."
        ),
        say(
            "*OR* takes the pages with $d ≥ 1$. *AND* takes those where $d$ is the number of "
            "terms. For *NOT*, a second vector $q′$ holds the unwanted terms, and a page must "
            "have $d′ = (q′)^TT = 0$. The words decide which pages answer; the links decide "
            "their order."
        ),
        _term_matrix(problem, table),
    ]
    if not problem.queries:
        blocks.append(say("No query has been given."))
    for number, query in enumerate(table.queries):
        progress(number / len(table.queries), "Answering queries")
        blocks.append(heading("Query {}: {}", number + 1, query.match.query))
        blocks += _worked_query(problem, table, query, progress)
    return Section(title, blocks)


def printed(problem: Problem, table: TermDocument) -> bool:
    return problem.small and 0 < len(table.terms) <= _PRINTED_TERMS


def _whole(name: str, caption: Rich, values: Ints, rows: Side, columns: Side) -> Matrix:
    return Matrix(name, caption, values, values.astype(str).tolist(), rows, columns)


def _term_matrix(problem: Problem, table: TermDocument) -> Block:
    size = (count(len(table.terms), "term"), count(problem.web.size, "page"))
    if printed(problem, table):
        labels = [f"{clipped(one_line(term))} ({k + 1})" for k, term in enumerate(table.terms)]
        values = table.matrix.toarray()[:, problem.pages]
        caption = rich("$T$: {} by {}.", *size)
        return _whole("T", caption, values, Side(labels), page_sides(problem)[1])

    def picture() -> Sparsity:
        ones = table.matrix.tocoo()
        return Sparsity(
            "T",
            rich("Where $T$ is not zero: {} by {}. Stronger colour means more ones.", *size),
            shades(ones.row, id_places(problem.web)[ones.col], ones.shape),
            ones.shape,
            ("term", "page"),
            lambda: table.matrix[:, problem.pages],
        )

    return problem.remembered(("term picture", tuple(problem.queries), problem.terms), picture)


def _worked_query(
    problem: Problem, table: TermDocument, query: QueryVector, progress: Progress
) -> list[Block]:
    found, read = query.match, reading(query)
    if found.fault or not found.valid:
        return [say("This query cannot be read. {}", found.fault or "It is empty.")]
    blocks: list[Block] = [say("{}", note) for note in found.notes]
    wanted, unwanted = np.flatnonzero(query.q), np.flatnonzero(query.q_not)
    where = [
        (symbol, listed([f"{table.terms[row]} ({row + 1})" for row in rows], most=12))
        for symbol, rows in (("q", wanted), ("q′", unwanted))
        if len(rows)
    ]
    template = "Read as {}. " + ", and ".join(["${}$ is 1 at {}"] * len(where)) + "."
    blocks.append(say(template, found.understood, *(value for pair in where for value in pair)))

    both = 1 + bool(len(unwanted))
    if printed(problem, table):
        numbers = Side([str(k + 1) for k in range(len(table.terms))])
        values = np.array([query.q, query.q_not][:both])
        blocks.append(_whole("q", (), values, Side(["q", "q′"][:both]), numbers))
    if problem.small:
        values, labels = np.array([query.d, query.d_not][:both]), ["d", "d′"][:both]
        if read is None:
            rows = list(dict.fromkeys(query.rows.values()))
            values = np.vstack([table.matrix[rows].toarray(), values])
            labels = [clipped(one_line(table.terms[row])) for row in rows] + labels
        hits = frozenset(np.flatnonzero(found.hits[problem.pages]).tolist())
        columns = replace(page_sides(problem)[1], marked=hits)
        blocks.append(_whole("d", (), values[:, problem.pages], Side(labels), columns))

    how = _condition(read, len(wanted))
    if not found.count:
        return [*blocks, answer(f"*No page* {how[0]}.")]
    solved, shown = problem.solved(problem.alpha, progress), setting(problem.alpha or 0)
    template = f"*{{}}* {how[found.count > 1]}. In rank order: *{{}}*"
    filling = [count(found.count, "page"), problem.order_text(solved, found.hits)]
    if problem.alpha not in (None, 1):
        template += " at $α = {}$, and *{}* at $α = 1$"
        plain = problem.order_text(problem.solved(1.0, progress), found.hits)
        filling += [shown, plain]
    blocks.append(answer(template + ".", *filling))
    if rival := problem.rival:
        other = rival.order_text(rival.solved(problem.alpha, progress), found.hits)
        if other != filling[1]:
            where = f"Where {rival.dangling_text}"
            blocks.append(say("{}, the order at $α = {}$ is *{}*.", where, shown, other))
    if not problem.small or found.count > problem.named_pages:
        columns = {"Score": solved.scores}
        blocks.append(ranked_table(problem, "The responsive pages", solved, columns, found.hits))
    return blocks


def _condition(read: Reading | None, terms: int) -> tuple[str, str]:
    """What one responsive page does, and what several do."""
    if read is None:
        how = (
            "it. A sum cannot decide a query of this shape, so combine the terms' rows of $T$: "
            "AND is their minimum, OR their maximum, and NOT is 1 less the row"
        )
        return f"answers {how}", f"answer {how}"
    tests = [f"$d {'=' if read.least == terms else '≥'} {read.least}$"] * (terms > 0)
    how = " and ".join(tests + ["$d′ = 0$"] * read.excludes)
    return f"has {how}", f"have {how}"
