"""Graphviz DOT: chains, groups, subgraphs and attributes."""

import re
from itertools import pairwise, product

from ..network import Network
from .assemble import Builder
from .cells import quoted
from .limits import MOST_NESTING, require_room
from .reading import Reading

_TOKEN = re.compile(
    r'(?P<skip>\s+|//.*|^\#.*|/\*(?s:.*?)(?:\*/|\Z))|"(?P<text>(?:[^"\\]|\\(?s:.))*+)"'
    r"|<(?P<html>(?:[^<>]|<[^<>]*+>)*+)>|(?P<mark>->|--|[{}\[\]=;,:+])"
    r"|(?P<word>-?[\w.\x80-\U0010ffff]+)|(?P<stray>.)",
    re.MULTILINE,
)
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_NAME, _END = "a name", "the end of the file"


class _Parser:
    """Recursive descent. `kind` is a mark, a keyword, `_NAME` or `_END`."""

    def __init__(self, file: Reading) -> None:
        self.file, self.builder = file, Builder(file)
        self.tokens = _TOKEN.finditer(file.text)
        self.kind, self.value, self.line, self.directed = "", "", 1, True
        self.position = self.reported = 0
        self.step()

    def step(self) -> str:
        """Move to the next token, and return the text of the one left behind."""
        left = self.value
        match = next((x for x in self.tokens if x.lastgroup != "skip"), None)
        if match is None:
            self.kind, self.value = _END, ""
            return left
        text = self.file.text
        self.line += text.count("\n", self.position, match.start())
        self.position, self.kind, self.value = match.start(), _NAME, match[match.lastgroup or 0]
        if self.position > self.reported + 100_000:
            self.reported = self.position
            self.file.advance(self.position / len(text))
        if match.lastgroup == "text":
            self.value = self.value.replace("\\\n", "").replace('\\"', '"')
        elif match.lastgroup == "html":
            self.value = re.sub(r"<[^<>]*>", "", self.value).strip()
        elif match.lastgroup != "word" or self.value.lower() in _KEYWORDS:
            self.kind = self.value.lower()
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
            raise self.file.refusal(
                f"it is nested more than {MOST_NESTING} levels deep.", self.line
            )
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
        label = given.get("label", "").replace("\\n", " ") if len(groups) == 1 else ""
        for page in pages:
            if not page:
                raise self.file.refusal("a page has an empty name.", line)
            self.builder.page(page, [("label", label.replace("\\N", page))])
        given = defaults | given
        two_way = not self.directed or given.get("dir") in ("both", "none")
        for left, right in pairwise(groups):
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
