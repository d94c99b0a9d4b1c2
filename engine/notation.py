"""The notation of the typing pane: `A -> B, C (2)` for links, `A: oak, ash` for keywords.

The file readers judge a whole file at once. Here any web is written so that it reads back exactly,
and a line that cannot be read yet is pointed out rather than guessed at.
"""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from .edits import AddLinks, AddPages, Edit, Planned, RemoveLinks, RemovePages, SetValues, Step
from .errors import EigensurfError
from .network import Network
from .wording import listed

MOST_LINKS = 60_000
"""Pages and links together. A larger web is too long to edit as text."""

_TOKEN = re.compile(
    r'(?P<quoted>"(?:[^"\\]|\\.)*")|(?P<arrow>-+>|=>|→|:(?!//))|(?P<comma>[,;\t])'
    r"|(?P<weight>\(\s*[-+\d.][-+\d.e]*\s*\))|(?P<plain>.)"
)
_PLAIN_NAME = re.compile(r"[^\W_][\w.'/&+ -]*(?<![ -])")

type Link = tuple[str, str, float]


@dataclass(frozen=True)
class Typed:
    pages: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    keywords: dict[str, list[str]] = field(default_factory=dict)
    out_links: dict[int, int] = field(default_factory=dict)
    """By line of the links, from 0: how many pages that line's page links to in all."""
    note: str = ""


def write_notation(web: Network) -> tuple[str, str]:
    """The text of the links and the text of the keywords."""
    if web.size + len(web.sources) > MOST_LINKS:
        raise EigensurfError(f"A web of over {MOST_LINKS:,} pages and links is too long to type.")
    names = {page: _written(page) for page in web.ids}
    targets = defaultdict(list)
    for source, target, weight in _links(web):
        targets[source].append(
            names[target] + (f" ({weight!r})".replace(".0)", ")")) * (weight != 1)
        )
    links = (f"{names[page]} -> {', '.join(targets[page])}".rstrip() for page in web.ids)
    keywords = (f"{names[page]}: {write_terms(terms)}" for page, terms in _keywords(web).items())
    return "\n".join(links), "\n".join(keywords)


def read_notation(links_text: str, keywords_text: str) -> Typed:
    lines = _lines(links_text, "Links")
    heads = {items[0].text for items in lines.values() if items[0].before_arrow}
    links, sources = [], {}
    for number, items in lines.items():
        # `A B C` and `A -> B C` are lists too, unless the words make one name.
        names = [name for item in items for name in item.names(heads)]
        sources[number] = source = names[0][0]
        links += [(source, target, weight) for target, weight in names[1:]]
    pages = dict.fromkeys([*sources.values(), *(target for _, target, _ in links)])

    keywords: dict[str, list[str]] = {}
    for number, (head, *terms) in _lines(keywords_text, "Keywords").items():
        if not head.before_arrow:
            raise EigensurfError(f"Keywords, line {number + 1}: write “page: term, term”.")
        keywords.setdefault(head.text, []).extend(term.text for term in terms)
    counts = Counter(source for source, _ in {link[:2] for link in links if link[2]})
    strays = listed([f"“{page}”" for page in keywords if page not in pages])
    return Typed(
        list(pages),
        links,
        {page: list(dict.fromkeys(terms)) for page, terms in keywords.items() if terms},
        {number: counts[page] for number, page in sources.items()},
        strays and f"The links have no page {strays}, so those keywords are not used.",
    )


def write_terms(terms: Iterable[str]) -> str:
    return ", ".join(map(_written, terms))


def read_terms(text: str) -> list[str]:
    """Keywords with commas between them."""
    return [item.text for item in _lines(f"page: {text}", "Keywords")[0][1:]]


def typed_edit(web: Network, typed: Typed) -> Edit | None:
    """The edit that makes the web what was typed; None where it is that already."""
    edit = Edit("Typing", [Planned(lambda draft: _steps(draft.web, typed))])
    return edit if _steps(web, typed) else None


def _steps(web: Network, typed: Typed) -> list[Step]:
    old, new = _by_pair(_links(web)), _by_pair(typed.links)
    had, wanted, terms = set(web.ids), set(typed.pages), _keywords(web)
    steps: list[Step] = []
    if gone := [pair for pair in old if old[pair] != new.get(pair)]:
        steps.append(RemoveLinks([pair[0] for pair in gone], [pair[1] for pair in gone]))
    if dropped := [page for page in web.ids if page not in wanted]:
        steps.append(RemovePages(dropped))
    if added := [page for page in typed.pages if page not in had]:
        steps.append(AddPages(pl.DataFrame({"id": added})))
    if links := [link for link in typed.links if new[link[:2]] != old.get(link[:2])]:
        sources, targets, weights = zip(*links, strict=True)
        steps.append(AddLinks(sources, targets, weights))
    if changed := [page for page in typed.pages if typed.keywords.get(page) != terms.get(page)]:
        steps.append(SetValues("keywords", changed, [typed.keywords.get(p, []) for p in changed]))
    return steps


def _links(web: Network) -> list[Link]:
    weights = [1.0] * len(web.sources) if web.weights is None else web.weights.tolist()
    ids = web.pages["id"]
    return list(zip(ids[web.sources], ids[web.targets], weights, strict=True))


def _keywords(web: Network) -> dict[str, list[str]]:
    if "keywords" not in web.pages.columns:
        return {}
    return {page: terms for page, terms in web.pages.select("id", "keywords").iter_rows() if terms}


def _by_pair(links: Iterable[Link]) -> dict[tuple[str, str], list[float]]:
    weights: dict[tuple[str, str], list[float]] = {}
    for source, target, weight in links:
        weights.setdefault((source, target), []).append(weight)
    return weights


def _written(name: str) -> str:
    plain = _PLAIN_NAME.fullmatch(name) and "->" not in name
    return name if plain else json.dumps(name, ensure_ascii=not name.isprintable())


@dataclass
class _Item:
    """What stands between two commas."""

    text: str = ""
    quoted: bool = False
    weight: float = 1.0
    before_arrow: bool = False

    def names(self, heads: set[str]) -> list[tuple[str, float]]:
        words = self.text.split()
        whole = self.quoted or self.before_arrow or self.text in heads
        if whole or not all(len(word) < 3 or word.isdigit() or word in heads for word in words):
            words = [self.text]
        return [(word, 1.0) for word in words[:-1]] + [(words[-1], self.weight)]


def _lines(text: str, where: str) -> dict[int, list[_Item]]:
    lines = {}
    for number, line in enumerate(text.split("\n")):
        try:
            if not line.lstrip().startswith("#") and (items := _items(line, where == "Links")):
                lines[number] = items
        except ValueError as fault:
            cause = fault if isinstance(fault, EigensurfError) else "this cannot be read."
            raise EigensurfError(f"{where}, line {number + 1}: {cause}") from None
    return lines


def _items(line: str, weighted: bool) -> list[_Item]:
    items = [_Item()]
    for token in _TOKEN.finditer(line):
        item, kind, text = items[-1], token.lastgroup, token[0]
        if kind == "arrow" and len(items) == 1:
            if not item.text.strip():
                raise EigensurfError(f"a page must stand before “{text}”.")
            item.before_arrow = True
            items.append(_Item())
        elif kind == "arrow" and text != ":":
            raise EigensurfError("write one page and one arrow on each line.")
        elif kind == "comma":
            items += [_Item()] * bool(item.text.strip() or item.quoted)
        elif kind == "weight" and weighted:
            item.weight = float(text[1:-1])
            if not 0 <= item.weight < math.inf:
                raise EigensurfError("a weight must be zero or more.")
        elif kind == "quoted" and not item.text.strip():
            item.text, item.quoted = json.loads(text), True
        elif text == '"' or (weighted and re.fullmatch(r"\([\d.]*", line[token.start() :])):
            raise EigensurfError(f"the {text} is not closed.")
        elif not item.quoted:
            item.text += text
        elif text.strip():
            raise EigensurfError("a comma must follow the quotes.")
    for item in items:
        item.text = item.text if item.quoted else item.text.strip()
    return [item for item in items if item.text]
