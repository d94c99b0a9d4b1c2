"""Graphviz DOT: chains, groups, subgraphs and attributes."""

import re
from itertools import pairwise, product

from ..network import Network
from .assemble import Builder
from .cells import quoted
from .limits import MOST_NESTING, TOO_DEEP, require_room
from .reading import Reading

_TOKEN = re.compile(
    r"(?:\s+|//.*|^\#.*|/\*(?s:.*?)(?:\*/|\Z))*+"
    r'(?:"(?P<text>(?:[^"\\]|\\(?s:.))*+)"|<(?P<html>(?:[^<>]|<[^<>]*+>)*+)>'
    r"|(?P<mark>->|--|[{}\[\]=;,:+])|(?P<word>-?[\w.\x80-\U0010ffff]+)|(?P<stray>.)|\Z)",
    re.MULTILINE,
)
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_NAME, _END = "a name", "the end of the file"


class _Parser:
    """Recursive descent. `kind` is a mark, a keyword, `_NAME` or `_END`."""

    def __init__(self, file: Reading) -> None:
        self.file, self.builder = file, Builder(file)
        self.text, self.tokens = file.text, _TOKEN.finditer(file.text)
        self.kind, self.value, self.line, self.directed = "", "", 1, True
        self.position = self.reported = 0
        self.step()

    def step(self) -> str:
        """Move to the next token, and return the text of the one left behind."""
        left = self.value
        match = next(self.tokens, None)
        if match is None or (group := match.lastgroup) is None:
            self.kind, self.value = _END, ""
            return left
        text, position, value = self.text, match.start(group), match[group]
        self.line += text.count("\n", self.position, position)
        self.position, self.kind = position, _NAME
        if position > self.reported + 50_000:
            self.reported = position
            self.file.advance(position / len(text))
        if group == "text":
            value = value.replace("\\\n", "").replace('\\"', '"')
        elif group == "html":
            value = re.sub(r"<[^<>]*>", "", value).strip()
        elif group != "word" or value.lower() in _KEYWORDS:
            self.kind = value.lower()
        self.value = value
        return left

    def accept(self, *kinds: str) -> bool:
        if found := self.kind in kinds:
            self.step()
        return found

    def expect(self, kind: str) -> str:
        if self.kind != kind:
            wanted = kind if kind == _NAME else quoted(kind)
            found = f"{_END}. Is it cut short?" if self.kind == _END else f"{quoted(self.value)}."
            raise self.file.refusal(f"expected {wanted} and found {found}", self.line)
        return self.step()

    def name(self) -> str:
        name = self.expect(_NAME)
        while self.accept("+"):
            name += self.expect(_NAME)
        return name

    def graph(self) -> Network:
        self.accept("strict")
        self.directed = not self.accept("graph")
        if self.directed:
            self.expect("digraph")
        self.accept(_NAME)
        self.block({}, 1)
        if self.kind != _END:
            self.file.notes.append(f"Only the first graph was read, up to line {self.line}.")
        return self.builder.web(ordered=True)

    def block(self, edge_defaults: dict[str, str], depth: int) -> list[str]:
        """The statements between braces. Returns the pages that they name."""
        if depth > MOST_NESTING:
            raise self.file.refusal(TOO_DEEP, self.line)
        self.expect("{")
        pages, defaults = [], dict(edge_defaults)
        while not self.accept("}"):
            if self.accept("edge"):
                defaults |= self.attributes()
            elif self.accept("graph", "node"):
                self.attributes()
            elif not self.accept(";", ","):
                pages += self.statement(defaults, depth)
        return list(dict.fromkeys(pages))

    def statement(self, defaults: dict[str, str], depth: int) -> list[str]:
        line, groups = self.line, [self.group(defaults, depth)]
        if self.accept("="):
            self.name()
            return []
        while self.accept("->", "--"):
            groups.append(self.group(defaults, depth))
        given = self.attributes()
        pages = [page for group in groups for page in group]
        label = (
            given.get("label", given.get("name", "")).replace("\\n", " ")
            if len(groups) == 1
            else ""
        )
        for page in pages:
            if not page:
                raise self.file.refusal("a page has an empty name.", line)
            self.builder.page(page, [("label", label.replace("\\N", page))] if label else ())
        given = defaults | given
        two_way = not self.directed or given.get("dir") in ("both", "none")
        for left, right in pairwise(groups[::-1] if given.get("dir") == "back" else groups):
            if len(left) > 1:
                require_room(0, 8 * len(left) * len(right))
            for source, target in product(left, right):
                self.builder.link(source, target, given.get("weight"), two_way, line)
        return pages

    def group(self, defaults: dict[str, str], depth: int) -> list[str]:
        if self.accept("subgraph"):
            self.accept(_NAME)
        if self.kind == "{":
            return self.block(defaults, depth + 1)
        pages = []
        while True:
            pages.append(self.name())
            while self.accept(":"):  # A port.
                self.name()
            if not self.accept(",") or self.kind != _NAME:
                return pages

    def attributes(self) -> dict[str, str]:
        given = {}
        while self.accept("["):
            while not self.accept("]"):
                key = self.name()
                given[key] = self.name() if self.accept("=") else "true"
                self.accept(",", ";")
        return given


def read_dot(file: Reading) -> Network:
    return _Parser(file).graph()
