"""Which pages answer a query. It does not depend on the ranking."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Bools, Ints
from ..network import Network
from ..progress import Progress, quiet
from ..wording import listed
from .grammar import parse
from .index import Index, index_of
from .options import TermOptions, dropped_words
from .suggest import corrections
from .tree import And, Node, Not, Term, terms_of


@dataclass(frozen=True, eq=False)
class Match:
    query: str
    hits: Bools = field(repr=False)
    """For each page, whether it answers the query, or the complete part of a half-typed one."""
    tree: Node | None
    fault: str | None = None
    """What keeps the query from being complete."""
    notes: tuple[str, ...] = ()
    """Unknown and dropped terms."""
    suggestions: tuple[str, ...] = ()
    """Whole queries, with near terms in place of the unknown ones."""

    @property
    def valid(self) -> bool:
        """Whether there was anything to evaluate."""
        return self.tree is not None

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.hits))

    @property
    def understood(self) -> str:
        return str(self.tree or "")

    @property
    def wanted(self) -> list[Term]:
        """The terms that are not under a NOT."""
        return [term for term, wanted in terms_of(self.tree) if wanted]

    @property
    def hint(self) -> str | None:
        return " ".join(filter(None, [self.fault, *self.notes])) or None


def match(
    web: Network, query: str, progress: Progress = quiet, *, terms: TermOptions | None = None
) -> Match:
    """The pages that answer `query`. No query raises: a fault comes back as the hint."""
    index, options = index_of(web, progress), terms or TermOptions()
    query = query.encode(errors="replace").decode()

    def droppable(term: Term) -> bool:
        plain = index.running and not term.quoted and term.keyword < 0 and len(term.words) == 1
        return plain and options.why_dropped(term.words[0], running=True) is not None

    parsed = parse(query, index, droppable)
    if parsed.tree is None:
        return Match(query, np.zeros(web.size, bool), None, parsed.fault)
    pages = {}
    for term, _ in terms_of(parsed.tree):
        progress(1, "Searching")
        pages[term] = pages_with(index, term, options.stem, progress)
    unknown = [term for term, rows in pages.items() if not len(rows)]
    known = [term for term, rows in pages.items() if len(rows)]
    notes = tuple(_notes(query, known, unknown, parsed.dropped, index, options))
    hits = _evaluate(parsed.tree, pages, web.size)
    return Match(query, hits, parsed.tree, parsed.fault, notes, corrections(query, unknown, index))


def pages_with(index: Index, term: Term, stem: bool = False, progress: Progress = quiet) -> Ints:
    """The pages that have a term: its row of T. A page may be listed twice."""
    found: list[Ints] = [np.empty(0, np.int32)]
    if term.keyword >= 0:
        found.append(index.keywords.pages(term.keyword))
        if index.by_keywords:
            return found[-1]
    match term.words:
        case (word,) if stem and not term.quoted:
            found += [index.words.pages(row) for row in index.words.like(word)]
        case (word,):
            found += [index.words.pages(row) for row in [index.words.find(word)] if row >= 0]
        case (_, *_):
            found.append(index.phrase_pages(term.words, progress))
    return np.concatenate(found)


def _evaluate(node: Node, pages: dict[Term, Ints], size: int) -> Bools:
    if isinstance(node, Term):
        hits = np.zeros(size, bool)
        hits[pages[node]] = True
        return hits
    if isinstance(node, Not):
        return ~_evaluate(node.part, pages, size)
    combine = np.logical_and if isinstance(node, And) else np.logical_or
    hits = _evaluate(node.parts[0], pages, size)
    for part in node.parts[1:]:
        combine(hits, _evaluate(part, pages, size), out=hits)
    return hits


def _notes(
    query: str,
    known: list[Term],
    unknown: list[Term],
    dropped: tuple[Term, ...],
    index: Index,
    options: TermOptions,
) -> Iterator[str]:
    """Whatever about the hits might surprise the one who asked."""
    if unknown:
        kind = "the keyword " if index.by_keywords else ""
        yield f"No page has {kind}{_named(unknown).replace('” and “', '” or “')}."
        if index.field == "id":
            yield "This web has no keywords, titles or text, so only page names were searched."
    plain = [term for term in known if term.keyword < 0]
    if index.by_keywords and plain:
        yield f"No page has the keyword {_named(plain)}, so titles were searched."
    if any(query[: term.span[1]].endswith("*") for term in plain + unknown):
        yield "* is no wildcard: only whole words match."
    if dropped:
        reasons = {term.text: options.why_dropped(term.words[0], True) for term in dropped}
        yield f"Dropped {dropped_words(reasons)}. Quotes keep a word."
    whole = [term for term in known if term.keyword >= 0 and " " in term.text and not term.quoted]
    if index.running and whole:
        yield f"Read as one keyword: {_named(whole)}. Commas part the words."
    if options.stem and not index.by_keywords:
        yield "Stemming is on: other forms of a word match too."


def _named(terms: list[Term]) -> str:
    return listed(list(dict.fromkeys(f"“{term.text}”" for term in terms)))
