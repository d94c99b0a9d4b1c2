"""JSON: a dictionary of out-links, node-link data, a list of links or pages, or a matrix."""

import json
import re
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
import polars as pl

from ..network import Network
from ..progress import part, quiet
from .assemble import Builder, numbered_pages, split_terms, weight_text
from .cells import named, quoted
from .matrix import entries_web
from .reading import Reading, tracked

_PAGE_LISTS = ("nodes", "pages", "vertices")
_LINK_LISTS = ("links", "edges", "arcs")
_OUT_LINKS = ("links", "outlinks", "out_links", "links_to", "targets", "out", "neighbors")
_BATCH = 20_000
_TYPED_BY_HAND = 100_000
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_LOOSE = re.compile(rf"({_STRING})|'([^'\n]*)'|(?://|\#).*|(set\(\)|[()])|([-+\w.]+)")
_SET = re.compile(rf"({_STRING})|,(?=\s*[\]}}])|\{{\s*+((?:{_STRING}|[\s,])++)\}}")
_WORDS = {"True": "true", "False": "false", "None": "null", "set()": "[]", "(": "[", ")": "]"}


def _tightened(text: str) -> str:
    """A Python or JavaScript literal as JSON: other quotes or none, sets, tuples and comments."""

    def token(match: re.Match[str]) -> str:
        word = match[3] or match[4]
        if word in _WORDS or word in _WORDS.values():
            return _WORDS.get(word, word)
        name = word or match[2]
        return match[1] or ("" if name is None else json.dumps(name, ensure_ascii=False))

    def listed(match: re.Match[str]) -> str:
        return match[1] or (f"[{match[0][1:-1]}]" if match[2] else "")

    text = _LOOSE.sub(token, re.sub(r"\A(\s*)\w+\s*=", r"\1", text.rstrip().removesuffix(";")))
    # The second pass finds the last comma of a set.
    return _SET.sub(listed, _SET.sub(listed, text))


def _parse(file: Reading) -> Any:
    """Numbers stay text, as ids do. Keys that repeat have their lists joined."""
    objects = count()

    def joined(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if next(objects) % 50_000 == 0:
            file.advance(0)
        if len(merged := dict(pairs)) == len(pairs):
            return merged
        merged = {}
        for key, value in pairs:
            if isinstance(value, list) and isinstance(merged.get(key), list):
                merged[key] += value
            else:
                merged[key] = value
        return merged

    def parse(text: str) -> Any:
        return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=joined)

    text = file.text
    if len(text) < _TYPED_BY_HAND:
        text = _tightened(text)
    if re.search(r"\\ud[89a-f]", text, re.IGNORECASE):
        # Half of a surrogate pair is no character, and no table can hold it.
        whole_or_half = r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f].."
        text = re.sub(whole_or_half, lambda match: match[1] or r"\ufffd", text)
    try:
        try:
            return parse(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return parse("[" + re.sub(r"(?<=[}\]])(?=\s*\n\s*[{\[])", ",", text) + "]")
    except json.JSONDecodeError as error:
        cut = " Is the file cut short?" if error.pos >= len(text.rstrip()) else ""
        raise file.refusal(f"this is not valid JSON: {error.msg}.{cut}", error.lineno) from None
    except RecursionError:
        raise file.refusal("it is nested hundreds of levels deep, too deep to be read.") from None


def read_json(file: Reading) -> Network:
    data, builder = _parse(file), Builder(file)
    for key in ("graph", "elements"):
        if isinstance(data, dict) and _part(data.get(key), _PAGE_LISTS + _LINK_LISTS) is not None:
            data = data[key]
    if isinstance(data, list):
        if _is_matrix(data):
            matrix = np.array(data, float)
            rows, columns = matrix.nonzero()
            pages = numbered_pages(len(data))
            return entries_web(file, rows, columns, matrix[rows, columns], pages, ask=True)
        if data and isinstance(data[0], dict) and named(list(_record(data[0])), "source") is None:
            _add_pages(builder, data)
            return builder.web()
        _add_links(builder, data, False)
        return builder.web(ordered=True)
    if not isinstance(data, dict):
        raise file.refusal("this JSON holds no links.")
    pages, links = _part(data, _PAGE_LISTS), _part(data, _LINK_LISTS)
    if all(x is None or (x and _is_flat(x)) for x in (pages, links)):
        _add_out_links(builder, data)
        return builder.web(ordered=True)
    if isinstance(pages, dict):
        pages = [{**_record(value), "id": key} for key, value in pages.items()]
    _add_pages(builder, pages or [])
    two_way = data.get("directed") is False
    if isinstance(links, dict):
        _add_out_links(builder, links)
    else:
        _add_links(builder, links or [], two_way)
    if isinstance(data.get("adjacency"), list):
        _add_out_links(builder, dict(zip(list(builder.rows), data["adjacency"], strict=False)))
    return builder.web()


def _part(data: Any, names: tuple[str, ...]) -> Any:
    found = (data[key] for key in data if key.lower() in names) if isinstance(data, dict) else ()
    return next((x for x in found if isinstance(x, list | dict)), None)


def _is_flat(value: Any) -> bool:
    """A list of names, as a page called `links` would have."""
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_matrix(rows: list[Any]) -> bool:
    if not rows or not all(_is_flat(row) and len(row) == len(rows) for row in rows):
        return False
    entry = r"\d+(\.\d+)?([eE][-+]?\d+)?" if len(rows) > 3 else r"[01](\.\d+)?"
    return all(re.fullmatch(entry, cell) for row in rows for cell in row)


def _record(item: Any) -> dict[str, Any]:
    """Cytoscape and graphology keep an item's fields one level down."""
    if not isinstance(item, dict):
        return {"id": item}
    inner = item.get("data") or item.get("attributes")
    return {**inner, **item} if isinstance(inner, dict) else item


def _id(file: Reading, value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("id", value.get("target"))
    if not isinstance(value, str) or not value:
        raise file.refusal("a page in it has no id: an id must be a text or a number.")
    return value


def _add_pages(builder: Builder, items: list[Any]) -> None:
    records, ids = [_record(item) for item in items], []
    for k, record in enumerate(tracked(records, part(builder.file.advance, 0, 0.2), 10_000)):
        key = next((x for x in ("id", "Id", "ID", "key", "page", "url", "name") if x in record), "")
        ids.append(_id(builder.file, record[key]) if key else str(k))
        fields = ((x, y) for x, y in record.items() if x != key and x.lower() not in _OUT_LINKS)
        builder.page(ids[-1], fields)
    for page, record in zip(ids, records, strict=True):
        if targets := _part(record, _OUT_LINKS):
            _add_out_links(builder, {page: targets})


def _add_links(builder: Builder, items: list[Any], two_way: bool) -> None:
    sources, targets, weights = [], [], []
    for start in tracked(range(0, len(items), _BATCH), part(builder.file.advance, 0.2, 1)):
        found = _link_columns(builder.file, items[start : start + _BATCH], start)
        for column, more in zip((sources, targets, weights), found, strict=True):
            column += more
    # D3 names a link's ends by their place in the list of nodes.
    places = {str(k): page for k, page in enumerate(builder.rows)}
    ends = {*sources, *targets}
    if ends <= places.keys() and not ends <= builder.rows.keys():
        sources, targets = [places[x] for x in sources], [places[x] for x in targets]
    builder.links(sources, targets, weights, two_way)


def _link_columns(file: Reading, items: list[Any], start: int) -> list[list[Any]]:
    """The sources, targets and weights of some links, the first of which is number `start`."""
    if set(map(type, items)) == {dict} and len(set(map(tuple, items))) == 1:
        # Records with the same keys and plain values, as programs write them, need no closer look.
        columns = [[item.get(key) for item in items] for key in _link_keys(tuple(items[0]))]
        ends, weights = columns[0] + columns[1], set(map(type, columns[2]))
        is_plain = set(map(type, ends)) == {str} and all(ends) and weights <= {str, type(None)}
        if is_plain and _record(items[0]) is items[0] and "" not in columns[2]:
            return columns
    links = []
    for number, item in enumerate(items, start + 1):
        if isinstance(item, dict):
            record = _record(item)
            item = [record.get(key) for key in _link_keys(tuple(record))]
        if not isinstance(item, list) or len(item) not in (2, 3) or None in item[:2]:
            raise file.refusal(f"link {number} needs a source and a target.")
        weight = item[2] if len(item) > 2 else None
        weight = weight.get("weight") if isinstance(weight, dict) else weight
        links.append((_id(file, item[0]), _id(file, item[1]), weight_text(weight)))
    return [list(column) for column in zip(*links, strict=True)]


@lru_cache
def _link_keys(keys: tuple[str, ...]) -> list[Any]:
    """Those of a record's keys that hold the source, the target and the weight, or None."""
    found = (named(keys, role) for role in ("source", "target", "weight"))
    return [None if k is None else keys[k] for k in found]


def _add_out_links(builder: Builder, data: dict[str, Any]) -> None:
    file = builder.file
    for page, targets in tracked(
        list(data.items()), file.advance if len(data) > 1 else quiet, 2_000
    ):
        builder.page(_id(file, page))
        if isinstance(targets, dict) and (inner := _part(targets, _OUT_LINKS)) is not None:
            builder.page(page, ((x, y) for x, y in targets.items() if y is not inner))
            targets = inner
        if isinstance(targets, dict):
            pairs = list(targets.items())
        elif isinstance(targets, list | str | None):
            pairs = [(x, x) for x in ([targets] if isinstance(targets, str) else targets or [])]
            pairs = [(x, y if isinstance(y, dict) else None) for x, y in pairs]
        else:
            raise file.refusal(f"the links of {quoted(page)} must be a list of pages.")
        for target, weight in pairs:
            weight = weight.get("weight") if isinstance(weight, dict) else weight
            builder.link(page, _id(file, target), weight)


def json_pages(file: Reading) -> pl.DataFrame:
    """A page file: records, or a dictionary from id to title or to a record."""
    data, builder = _parse(file), Builder(file)
    data = _part(data, _PAGE_LISTS) or data
    if isinstance(data, dict):
        data = [{**(x if isinstance(x, dict) else {"title": x}), "id": k} for k, x in data.items()]
    if not isinstance(data, list) or not data:
        raise file.refusal("it lists no pages.")
    _add_pages(builder, data)
    return builder.web().pages


def json_keywords(file: Reading) -> tuple[pl.Series, pl.Series]:
    """The ids and the keywords of a dictionary from page to terms, or of page records."""
    data = _parse(file)
    if isinstance(data, dict) and isinstance(data.get("keywords"), dict):
        data = data["keywords"]
    if not isinstance(data, dict) or any(isinstance(x, dict) for x in data.values()):
        pages = json_pages(file)
        column = named(pages.columns, "keywords")
        if column is None:
            raise file.refusal("its pages have no keywords.")
        terms = pages[:, column]
        return pages["id"], terms if terms.name == "keywords" else split_terms(terms.cast(str))
    terms = [
        split_terms(pl.Series([x]))[0].to_list() if isinstance(x, str) else x or []
        for x in data.values()
    ]
    if not data or not all(map(_is_flat, terms)):
        raise file.refusal("the keywords of each page must be a list of texts.")
    return pl.Series(list(data), dtype=pl.String), pl.Series(terms, dtype=pl.List(pl.String))
