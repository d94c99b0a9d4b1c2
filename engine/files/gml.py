"""GML: nested lists of keys and values."""

import html
import re
from typing import Any

from ..network import Network
from .assemble import Builder
from .cells import quoted
from .limits import MOST_NESTING
from .reading import Reading

_TOKEN = re.compile(r'"[^"]*"|#.*|[\[\]"]|[^\s\[\]"]+')

Items = list[tuple[str, Any, int]]
"""Each key, its value (text or further items), and its line."""


def _parse(file: Reading) -> Items:
    text, key, line, counted = file.text, None, 1, 0
    stack: list[Items] = [[]]
    for k, match in enumerate(_TOKEN.finditer(text)):
        if k % 50_000 == 0:
            file.advance(0.8 * match.start() / len(text))
        token = match[0]
        if token.startswith("#"):
            continue
        if key is None and token == "]" and len(stack) > 1:
            stack.pop()
        elif key is None and (token[0].isalpha() or token[0] == "_"):
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            key = token
        elif key is None or token in ("]", '"'):
            raise file.refusal_at(f"{quoted(token)} is out of place.", match.start())
        elif token == "[":
            if len(stack) > MOST_NESTING:
                raise file.refusal(f"it is nested more than {MOST_NESTING} levels deep.", line)
            stack[-1].append((key, inner := [], line))
            stack.append(inner)
            key = None
        else:
            stack[-1].append((key, html.unescape(token[1:-1]) if token[0] == '"' else token, line))
            key = None
    if len(stack) > 1 or key is not None:
        raise file.refusal("a bracket is never closed. Is the file cut short?", line)
    return stack[0]


def read_gml(file: Reading) -> Network:
    graphs = [x for key, x, _ in _parse(file) if key.lower() == "graph" and isinstance(x, list)]
    if not graphs:
        raise file.refusal("it holds no graph.")
    builder = Builder(file)
    two_way = not any(key == "directed" and value != "0" for key, value, _ in graphs[0])
    for kind in ("node", "edge"):
        for key, items, line in graphs[0]:
            if key.lower() != kind or not isinstance(items, list):
                continue
            fields = {name: value for name, value, _ in items if isinstance(value, str)}
            if kind == "node":
                if not (page := fields.get("id") or fields.get("label")):
                    raise file.refusal("this node has no id.", line)
                if page in builder.rows:
                    raise file.refusal(f"two nodes have the id {quoted(page)}.", line)
                builder.page(page, fields.items())
                continue
            ends = fields.get("source", ""), fields.get("target", "")
            if not all(end in builder.rows for end in ends):
                raise file.refusal("this edge needs a source and a target among the nodes.", line)
            weight = fields.get(file.choices.weight or "weight", fields.get("value"))
            builder.link(*ends, weight, two_way, line)
    return builder.web()
