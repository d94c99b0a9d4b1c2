"""GraphML and GEXF, streamed. Nothing is fetched, and a file that declares entities is refused."""

from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from ..network import Network
from ..progress import part
from .assemble import Builder
from .limits import MOST_NESTING, TOO_DEEP
from .reading import Reading, tracked

_BLOCK = 2**17
_DRAWING = {"r", "g", "b", "x", "y", "size"}


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    text: list[str] = field(default_factory=list)
    data: dict[str, str] = field(default_factory=dict)
    """What the element's children said of it."""


def _walk(file: Reading, closed: Callable[[_Element, list[_Element]], None]) -> None:
    """Call `closed(element, ancestors)` at the end of each element."""
    parser, stack = expat.ParserCreate(), list[_Element]()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) >= MOST_NESTING:
            raise file.refusal(TOO_DEEP, parser.CurrentLineNumber)
        stack.append(_Element(tag.rpartition(":")[2], attributes, parser.CurrentLineNumber))

    def characters(text: str) -> None:
        if stack[-1].tag in ("data", "default", "NodeLabel"):
            stack[-1].text.append(text)

    def entity(*_: object) -> None:
        raise file.refusal("XML entities are not expanded.", parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: closed(stack.pop(), stack)
    parser.CharacterDataHandler = characters
    parser.EntityDeclHandler = entity
    text = file.text.lstrip()
    try:
        for position in range(0, len(text), _BLOCK):
            file.advance(0.9 * position / len(text))
            parser.Parse(text[position : position + _BLOCK], False)
        parser.Parse("", True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        cut = " Is the file cut short?" if cause.startswith(("no element", "unclosed")) else ""
        raise file.refusal(f"this is not valid XML: {cause}.{cut}", error.lineno) from None


def _owner(ancestors: list[_Element], *tags: str) -> _Element:
    for element in reversed(ancestors):
        if element.tag in tags:
            return element
    return _Element("", {}, 0)


class _Graph:
    """What the two formats share: declared attributes, nodes and edges."""

    def __init__(self, file: Reading) -> None:
        self.file, self.builder = file, Builder(file)
        self.names: dict[tuple[str, str], str] = {}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.edges: list[tuple[str, str, str | None, bool, int]] = []

    def declare(self, element: _Element, scope: str, name: str | None) -> None:
        key = element.attributes.get("id", "")
        for kind in ("node", "edge"):
            if scope in (kind, "all"):
                self.names[kind, key] = name or key
                if "default" in element.data:
                    self.defaults[kind][name or key] = element.data["default"]

    def describe(self, ancestors: list[_Element], key: str, value: str) -> None:
        owner = _owner(ancestors, "node", "edge", "graph")
        owner.data[self.names.get((owner.tag, key), key)] = value

    def node(self, element: _Element) -> None:
        if not (page := element.attributes.get("id")):
            raise self.file.refusal("this node has no id.", element.line)
        data = self.defaults["node"] | element.data
        if data.keys() >= _DRAWING:  # How Gephi drew the node says nothing about the page.
            data = {name: value for name, value in data.items() if name not in _DRAWING}
        self.builder.page(page, data.items())

    def edge(self, element: _Element, two_way: bool) -> None:
        data = self.defaults["edge"] | element.attributes | element.data
        source, target = element.attributes.get("source"), element.attributes.get("target")
        if not source or not target:
            raise self.file.refusal("this edge needs a source and a target.", element.line)
        weight = data.get(self.file.choices.weight or "weight", data.get("Weight"))
        self.edges.append((source, target, weight, two_way, element.line))

    def web(self) -> Network:
        for edge in tracked(self.edges, part(self.file.advance, 0.9, 1), 50_000):
            self.builder.link(*edge)
        return self.builder.web()


def read_graphml(file: Reading) -> Network:
    graph = _Graph(file)

    def closed(element: _Element, ancestors: list[_Element]) -> None:
        given, text = element.attributes, "".join(element.text)
        match element.tag:
            case "key":
                graph.declare(element, given.get("for", "all"), given.get("attr.name"))
            case "default":
                _owner(ancestors, "key").data["default"] = text
            case "data" if text.strip():
                graph.describe(ancestors, given.get("key", ""), text)
            case "NodeLabel" if text.strip():
                graph.describe(ancestors, "label", text.strip())
            case "node":
                graph.node(element)
            case "edge":
                usual = _owner(ancestors, "graph").attributes.get("edgedefault") == "undirected"
                own = given.get("directed")
                graph.edge(element, usual if own is None else own in ("false", "0"))
            case "hyperedge":
                raise file.refusal("a hyperedge is not a link.", element.line)

    _walk(file, closed)
    return graph.web()


def read_gexf(file: Reading) -> Network:
    graph = _Graph(file)

    def closed(element: _Element, ancestors: list[_Element]) -> None:
        given = element.attributes
        match element.tag:
            case "attribute":
                scope = _owner(ancestors, "attributes").attributes.get("class", "node")
                graph.declare(element, scope, given.get("title"))
            case "default":
                _owner(ancestors, "attribute").data["default"] = "".join(element.text)
            case "attvalue":
                key = given.get("for", given.get("id", ""))
                graph.describe(ancestors, key, given.get("value", ""))
            case "node":
                if given.get("label") not in (None, given.get("id")):
                    name = "title" if "label" in element.data else "label"
                    element.data = {name: given["label"], **element.data}
                graph.node(element)
            case "edge":
                usual = _owner(ancestors, "graph").attributes.get("defaultedgetype", "undirected")
                graph.edge(element, given.get("type", usual) != "directed")

    _walk(file, closed)
    return graph.web()
