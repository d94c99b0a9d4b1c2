"""GML: nested lists of keys and values."""

import html
import re

from ..network import Network
from ..progress import part
from .assemble import Builder
from .cells import quoted
from .limits import MOST_NESTING, TOO_DEEP
from .reading import Reading, tracked

# A comment, a key with its value, or anything else.
_TOKEN = re.compile(
    r'#.*|([^\W\d][^\s\[\]"]*+)(?:\s++|#.*+)*+("[^"]*+"|\[|[^\s\[\]"]++)|([\[\]"]|[^\s\[\]"]+)'
)

type Fields = dict[str, str]
type Record = tuple[str, Fields, int]
"""The key of a list in brackets, its plain values, and its line."""


def _parse(file: Reading) -> tuple[Fields, list[Record]]:
    """The values of the first graph, and the lists directly inside it."""
    text, line, counted = file.text, 1, 0
    stack, records = list[Record]([("", {}, 0)]), list[Record]()
    for k, match in enumerate(_TOKEN.finditer(text)):
        if k % 20_000 == 0:
            file.advance(0.8 * match.start() / len(text))
        name, value, other = match.groups()
        if other == "]" and len(stack) > 1:
            closed = stack.pop()
            if len(stack) == 1 and closed[0] == "graph":
                return closed[1], records
            if len(stack) == 2 and stack[1][0] == "graph":
                records.append(closed)
        elif other:
            cut = " Is the file cut short?" if not text[match.end() :].strip() else ""
            raise file.refusal_at(f"{quoted(other)} is out of place.{cut}", match.start())
        elif value == "[":
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            if len(stack) > MOST_NESTING:
                raise file.refusal(TOO_DEEP, line)
            stack.append((name.lower(), {}, line))
        elif value:
            stack[-1][1][name] = html.unescape(value[1:-1]) if value[0] == '"' else value
    if len(stack) > 1:
        raise file.refusal("a bracket is never closed. Is the file cut short?", line)
    raise file.refusal("it holds no graph.")


def read_gml(file: Reading) -> Network:
    (graph, records), builder = _parse(file), Builder(file)
    for key, fields, line in tracked(records, part(file.advance, 0.8, 0.85), 20_000):
        if key == "node":
            if not (page := fields.get("id") or fields.get("label")):
                raise file.refusal("this node has no id.", line)
            if page in builder.rows:
                raise file.refusal(f"two nodes have the id {quoted(page)}.", line)
            builder.page(page, fields.items())
    two_way, weight = graph.get("directed", "0") == "0", file.choices.weight or "weight"
    for key, fields, line in tracked(records, part(file.advance, 0.85, 1), 20_000):
        if key == "edge":
            source, target = fields.get("source"), fields.get("target")
            if source not in builder.rows or target not in builder.rows:
                raise file.refusal("this edge needs a source and a target among the nodes.", line)
            builder.link(source, target, fields.get(weight, fields.get("value")), two_way, line)
    return builder.web()
