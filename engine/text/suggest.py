"""Terms to offer: completions of the one being typed, and near misses for an unknown one."""

import re
from difflib import get_close_matches

import numpy as np
import polars as pl

from ..arrays import Ints
from ..network import Network
from .grammar import MAX_LENGTH
from .index import Index, Postings, index_of
from .tokens import QUOTES, quote_is_open
from .tree import Term, as_typed
from .words import keyword_forms

_WORD_START = re.compile(rf"(?<![^\s(\[,;|{QUOTES}])[-+!]?([^\s(),;|{QUOTES}])")
_CANDIDATES = 1_500


def complete(web: Network, text: str, most: int = 8) -> list[str]:
    """Whole queries that finish the term at the end of `text`, the commonest terms first."""
    text = text.encode(errors="replace").decode()
    starts = [found.start(1) for found in _WORD_START.finditer(text)][-6:]
    if not starts or len(text) > MAX_LENGTH:
        return []
    index = index_of(web)
    in_quotes = quote_is_open(text)
    last = text[starts[-1] :]
    if last in ("AND", "OR", "NOT", "BUT") and not in_quotes:
        return []
    space = " " if text[-1].isspace() else ""
    prefixes = [form + space for form in keyword_forms([text[start:] for start in starts])]
    # A keyword may have begun several words back; a word is always the last one.
    tries = [(index.keywords, *begun) for begun in zip(starts, prefixes, strict=True)]
    tries.append((index.words, starts[-1], prefixes[-1]))
    offers: dict[str, str] = {}
    for postings, start, prefix in tries:
        for row in _commonest(postings, postings.starting(prefix), most).tolist() if prefix else ():
            term = postings.spellings[row]
            ending = term + '"' if in_quotes else as_typed(term)
            offers.setdefault(postings.terms[row], text[:start] + ending)
    return list(offers.values())[:most]


def corrections(query: str, unknown: list[Term], index: Index) -> tuple[str, ...]:
    """The query with the best replacement for each unknown term, then the second and third."""
    offers = [(term, _replacements(query, term, index)) for term in unknown[:4]]
    offers = [(term, others) for term, others in offers if others]
    corrected = []
    for choice in range(max((len(others) for _, others in offers), default=0)):
        text = query
        for term, others in reversed(offers):
            start, end = term.span
            text = text[:start] + others[min(choice, len(others) - 1)] + text[end:]
        corrected.append(text)
    return tuple(corrected)


def _replacements(query: str, term: Term, index: Index) -> list[str]:
    """Near terms. For a phrase: its words run together (`e-mail`), or anywhere on a page."""

    def known(word: str) -> bool:
        return word in index.keyword_rows or index.words.find(word) >= 0

    others = [as_typed(near) for near in _near_terms(index, " ".join(term.words))]
    if len(term.words) > 1 and known(joined := "".join(term.words)):
        others.append(joined)
    if len(term.words) > 1 and all(map(known, term.words)):
        each = " AND ".join(map(as_typed, term.words))
        others.append(each if query[slice(*term.span)] == query.strip() else f"({each})")
    return others[:3]


def _near_terms(index: Index, term: str, most: int = 3) -> list[str]:
    """Terms that a folded, unknown `term` may have meant: misspelt, cut short, or a part."""
    near: dict[str, str] = {}
    for postings in (index.keywords, index.words):
        if not (term and len(postings)) or (" " in term and postings is index.words):
            continue
        terms = postings.terms
        # Most slips leave one end of the word as it was.
        end = 1 if len(terms) < 50_000 or len(term) < 5 else 2
        alike = terms.str.starts_with(term[:end]) | terms.str.ends_with(term[-end:])
        rows = alike.arg_true().to_numpy()
        lengths = terms.gather(rows).str.len_chars().cast(pl.Int32).to_numpy()
        rows = _commonest(postings, rows[np.abs(lengths - len(term)) <= 2], _CANDIDATES)
        row_of = dict(zip(terms.gather(rows).to_list(), rows.tolist(), strict=True))
        cutoff = 0.65 if len(term) <= 3 else 0.74
        found = [row_of[other] for other in get_close_matches(term, row_of, most, cutoff)]
        found += _commonest(postings, postings.starting(term), most).tolist()
        if postings is index.keywords:
            inside = terms.str.contains(rf"\b{pl.escape_regex(term)}\b").arg_true().to_numpy()
            found = _commonest(postings, inside, most).tolist() + found
        for row in found:
            near.setdefault(terms[row], postings.spellings[row])
    return list(near.values())[:most]


def _commonest(postings: Postings, rows: Ints, most: int) -> Ints:
    """The `most` of these terms that stand on most pages; equals in alphabetical order."""
    keys = rows - postings.df[rows].astype(np.int64) * len(postings)
    if len(keys) > most:
        keys = np.partition(keys, most)[:most]
    return np.sort(keys) % max(len(postings), 1)
