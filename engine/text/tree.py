"""A parsed query. `str` of any node is the query as it was understood."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    """A keyword, a word, or a phrase of several words."""

    text: str
    """As it is shown."""
    words: tuple[str, ...]
    keyword: int = -1
    """Its row among the index's keywords, or -1."""
    quoted: bool = False
    span: tuple[int, int] = (0, 0)
    """Where it stands in the query."""

    def __str__(self) -> str:
        return as_typed(self.text)


@dataclass(frozen=True)
class Not:
    part: Node

    def __str__(self) -> str:
        return f"NOT {_bracketed(self.part)}"


@dataclass(frozen=True)
class And:
    parts: tuple[Node, ...]

    def __str__(self) -> str:
        return " AND ".join(map(_bracketed, self.parts))


@dataclass(frozen=True)
class Or:
    parts: tuple[Node, ...]

    def __str__(self) -> str:
        return " OR ".join(map(_bracketed, self.parts))


type Node = Term | Not | And | Or


def _bracketed(node: Node) -> str:
    return f"({node})" if isinstance(node, And | Or) else str(node)


def as_typed(term: str) -> str:
    """A term as a query names it: in quotes unless it is one plain word."""
    plain = term.isalnum() and term.upper() not in ("AND", "OR", "NOT", "BUT")
    return term if plain else '"' + term.replace('"', " ") + '"'


def terms_of(node: Node | None, wanted: bool = True) -> Iterator[tuple[Term, bool]]:
    """Each term from left to right, and whether it is wanted (under an even number of NOTs)."""
    if isinstance(node, Term):
        yield node, wanted
    elif isinstance(node, Not):
        yield from terms_of(node.part, not wanted)
    elif node is not None:
        for part in node.parts:
            yield from terms_of(part, wanted)
