"""A hit's matching words, in the text around them."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from ..network import Network
from ..wording import shortened
from .columns import group_columns
from .index import index_of, richest_field
from .tree import Term
from .words import WORD, folded, keyword_forms, percent_decoded, phrase_pattern, split, stems

type Excerpt = list[tuple[str, bool]]
"""Stretches of text, and whether each is a match."""

_READ = 200_000
_SEARCHED_WORDS = 1_000
_LEAD = 3
_TITLE = 400


def excerpts(
    web: Network, rows: list[int], terms: Iterable[Term], stem: bool = False, length: int = 24
) -> list[Excerpt]:
    """For each of a few pages, the `length` words with most of the query's terms among them.

    A page without running text gives its keywords, else its whole title.
    """
    terms, field = list(terms), richest_field(web)
    if field == "keywords":
        wanted = set(keyword_forms([term.text for term in terms if term.keyword >= 0]))
        lists = web.pages["keywords"].gather(rows).to_list()
        return [_keywords([word for word in found or () if word], wanted) for found in lists]
    if field != "text":
        titles = percent_decoded(web.labels.gather(rows)).str.head(_TITLE)
        return _windows(titles, terms, stem, _TITLE)
    words = {word for term in terms for word in term.words[:1]}
    if stem and words:
        known = index_of(web).words
        words |= {form for word in words for form in known.terms[known.like(word)]}
    bodies = web.pages["text"].gather(rows).fill_null("")
    found = _windows(_from_first(bodies, words), terms, stem, length)
    # A title is shown above the excerpt, so it is repeated only where nothing else matches.
    bare = [k for k, excerpt in enumerate(found) if not any(marked for _, marked in excerpt)]
    if terms and bare:
        whole = index_of(web).texts.gather([rows[k] for k in bare])
        others = _windows(_from_first(whole, words), terms, stem, length)
        for k, excerpt in zip(bare, others, strict=True):
            if any(marked for _, marked in excerpt):
                found[k] = excerpt
    return found


def _from_first(texts: pl.Series, words: set[str]) -> pl.Series:
    """A few pages' worth of each text, from just before the first of these words."""
    text, start = pl.col("text"), pl.lit(0)
    if words:
        first = "|".join(phrase_pattern([word]) for word in sorted(words))
        before = folded(text).str.extract(rf"(?s)^(.*?)(?:{first})").fill_null("")
        start = (before.str.count_matches(" ").cast(pl.Int64) - 4 * _LEAD).clip(0)
    stretch = text.str.split(" ").list.slice(start, _SEARCHED_WORDS).list.join(" ")
    return texts.to_frame("text").select(stretch.str.head(_READ)).to_series()


def page_text(web: Network, row: int) -> tuple[list[str], str]:
    """A page to be read: its further columns as `name: value`, and its text and keywords."""
    page = web.pages.row(row, named=True)
    facts = [
        (name, page[name]) for name in group_columns(web.pages) if page[name] not in (None, "")
    ]
    keywords = ", ".join(filter(None, page.get("keywords") or ()))
    # Mail is wrapped for a width of its own.
    text = re.sub(r"(?<=[^\n]{55})\r?\n(?=\w)", " ", str(page.get("text") or "")[:_READ])
    parts = [text, keywords and f"Keywords: {keywords}"]
    text = "\n\n".join(filter(None, parts)) or web.label(row)[:_READ]
    return [f"{name}: {_fact(value)}" for name, value in facts], text


def _fact(value: object) -> str:
    return f"{value:.7g}" if isinstance(value, float) else shortened(str(value), 100)


def _keywords(keywords: list[str], wanted: set[str]) -> Excerpt:
    marked = [
        (text, form in wanted) for text, form in zip(keywords, keyword_forms(keywords), strict=True)
    ]
    marked.sort(key=lambda entry: not entry[1])
    return [stretch for entry in marked for stretch in (entry, (", ", False))][:-1]


def _windows(texts: pl.Series, terms: list[Term], stem: bool, length: int) -> list[Excerpt]:
    # Words and the gaps between them, which together spell the text.
    pieces = texts.str.extract_all(rf"{WORD}|[^\p{{L}}\p{{N}}\p{{M}}]+").to_list()
    distinct = list({piece for text in pieces for piece in text})
    forms = dict(zip(distinct, map("".join, split(distinct)), strict=True))
    phrases = [term.words for term in terms if term.words]
    if stem:
        forms = dict(zip(forms, stems(list(forms.values())), strict=True))
        phrases = [tuple(stems(words)) for words in phrases]
    return [_window(text, forms, list(dict.fromkeys(phrases)), length) for text in pieces]


def _window(
    pieces: list[str], forms: dict[str, str], phrases: list[tuple[str, ...]], length: int
) -> Excerpt:
    places = [place for place, piece in enumerate(pieces) if forms[piece]]
    words = [forms[pieces[place]] for place in places]
    firsts = {phrase[0] for phrase in phrases}
    matches = [
        (at, phrase)
        for at, word in enumerate(words)
        if word in firsts
        for phrase in phrases
        if tuple(words[at : at + len(phrase)]) == phrase
    ]
    start = 0
    if matches and length < _TITLE:
        # Views cut an excerpt short, so it is judged by its first half.
        variety = [
            len({phrase for at, phrase in matches[k : k + length] if at < first + length // 2})
            for k, (first, _) in enumerate(matches)
        ]
        start = max(matches[int(np.argmax(variety))][0] - _LEAD, 0)
    marked = {
        place
        for at, phrase in matches
        for place in range(places[at], places[at + len(phrase) - 1] + 1)
    }
    first = places[start] if start else 0
    last = places[start + length] if start + length < len(places) else len(pieces)
    excerpt: Excerpt = [("… ", False)] if start else []
    for place in range(first, last):
        text = re.sub(r"\s+", " ", pieces[place])
        if excerpt and excerpt[-1][1] == (place in marked):
            text = excerpt.pop()[0] + text
        excerpt.append((text, place in marked))
    return [*excerpt, ("…", False)] if last < len(pieces) else excerpt
