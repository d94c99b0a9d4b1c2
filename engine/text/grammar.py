"""The grammar of queries. The parser never gives up: it notes the first fault and reads on.

any  = all {["OR"] all}
all  = unit {("AND" | "BUT") unit | "NOT" unit}
unit = {"NOT" | "-" | "+"} (term | "(" any ")")

A part that starts with a sign and has no OR beside it binds the whole of its `any`, as on the web:
`oak ash -elm` is `(oak OR ash) AND NOT elm`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from .index import Index
from .tokens import Token, tokens_of
from .tree import And, Node, Not, Or, Term

MAX_LENGTH = 5_000
MAX_DEPTH = 40


@dataclass(frozen=True)
class Parsed:
    tree: Node | None
    """The complete part of the query."""
    fault: str | None = None
    dropped: tuple[Term, ...] = ()


def parse(query: str, index: Index, droppable: Callable[[Term], bool] = lambda _: False) -> Parsed:
    """Read a query. A `droppable` term is left out where it only stands beside better ones."""
    if len(query) > MAX_LENGTH:
        return Parsed(None, f"A query may have at most {MAX_LENGTH:,} characters.")
    tokens, fault = tokens_of(query, index)
    depth = 0
    for token in tokens:
        depth = max(depth + (token == "(") - (token == ")"), 0)
        if depth > MAX_DEPTH:
            return Parsed(None, f"Brackets may be nested at most {MAX_DEPTH} deep.")
    parser = _Parser(tokens, fault, droppable)
    tree = parser.any_of(nested=False)
    if tree is None and query.strip():
        parser.note("The query has no word to search for.")
    return Parsed(tree, parser.fault, tuple(parser.dropped))


class _Parser:
    def __init__(
        self, tokens: list[Token], fault: str | None, droppable: Callable[[Term], bool]
    ) -> None:
        self.rest = tokens[::-1]
        self.fault = fault
        self.droppable = droppable
        self.dropped: list[Term] = []

    def note(self, fault: str) -> None:
        self.fault = self.fault or fault

    def peek(self) -> Token | None:
        return self.rest[-1] if self.rest else None

    def any_of(self, nested: bool) -> Node | None:
        parts: list[Node] = []
        spelled_out: set[int] = set()
        signed: set[int] = set()
        while (token := self.peek()) is not None and not (nested and token == ")"):
            if token == ")":
                self.rest.pop()
                self.note("A closing bracket has no opening one.")
            elif token in ("AND", "BUT") or (token == "OR" and not parts):
                self.note(f"{self.rest.pop()} needs a term before it.")
            else:
                if token == "OR":
                    self.rest.pop()
                    spelled_out |= {len(parts) - 1, len(parts)}
                if part := self.all_of(after="OR"):
                    if token in ("-", "+"):
                        signed.add(len(parts))
                    parts.append(part)
        binding = [parts[place] for place in sorted(signed - spelled_out)]
        weak = [
            part
            for place, part in enumerate(parts)
            if isinstance(part, Term) and place not in spelled_out | signed and self.droppable(part)
        ]
        parts = [part for part in parts if part not in binding]
        if len(weak) < len(parts):
            self.dropped += weak
            parts = [part for part in parts if part not in weak]
        either = _joined(Or, parts)
        return _joined(And, [either, *binding] if either else binding)

    def all_of(self, after: str) -> Node | None:
        parts = [self.unit(after)]
        while (token := self.peek()) in ("AND", "BUT", "NOT"):
            if token != "NOT":
                self.rest.pop()
            parts.append(self.unit(after="BUT NOT" if token == "BUT" else "AND"))
        return _joined(And, [part for part in parts if part])

    def unit(self, after: str) -> Node | None:
        negated = False
        while self.peek() in ("NOT", "-", "+"):
            if self.rest.pop() != "+":
                negated, after = not negated, "NOT"
        token = self.peek()
        if isinstance(token, Term):
            self.rest.pop()
            node = token
        elif token == "(":
            self.rest.pop()
            node = self.any_of(nested=True)
            if not self.rest:
                self.note("A bracket is not closed.")
            elif self.rest.pop() and node is None:
                self.note("The brackets are empty.")
        else:
            self.note(f"{after} needs a term after it.")
            return None
        return Not(node) if negated and node else node


def _joined(kind: type[And] | type[Or], parts: list[Node]) -> Node | None:
    if len(parts) > 1:
        return kind(tuple(parts))
    return parts[0] if parts else None
