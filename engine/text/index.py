"""The one index of a web: how often each word and keyword stands on each page.

It drops nothing. Boolean search reads it as it is, and `terms.py` derives the terms of the vector
space model from it without reading the text again.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from ..arrays import Ints, Sparse
from ..network import Network
from ..progress import Progress, quiet
from .batches import batches_of, in_rounds
from .words import BETWEEN_FIELDS, folded, percent_decoded, phrase_pattern, stems, words_in
lazy from .counting import count_keywords, count_words

type Field = Literal["text", "keywords", "title", "id"]


@dataclass(frozen=True, eq=False)
class Postings:
    """`counts[t, p]` is how often `terms[t]` stands on page p. The terms are folded and sorted."""

    terms: pl.Series
    counts: Sparse
    spellings: pl.Series
    """Each term as it is shown."""

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def df(self) -> Ints:
        """The number of pages that have each term."""
        return np.diff(self.counts.indptr)

    @cached_property
    def stems(self) -> pl.Series:
        return pl.Series("term", stems(self.terms.to_list()), pl.String)

    def find(self, term: str) -> int:
        """The row of a term, or -1."""
        row = self._place(term)
        return row if row < len(self) and self.terms[row] == term else -1

    def starting(self, prefix: str) -> Ints:
        """The rows of the terms that start so."""
        return np.arange(self._place(prefix), self._place(prefix + "\U0010ffff"))

    def like(self, word: str) -> Ints:
        """The rows of the words that have this word's stem."""
        return (self.stems == stems([word])[0]).arg_true().to_numpy()

    def pages(self, row: int) -> Ints:
        """The pages that have term `row`."""
        start, end = self.counts.indptr[row : row + 2]
        return self.counts.indices[start:end]

    def _place(self, term: str) -> int:
        return int(self.terms.search_sorted(term)) if len(self) else 0


@dataclass(frozen=True, eq=False)
class Index:
    keywords: Postings
    """The declared keywords, each one term however many words it has."""
    words: Postings
    """Every word of `texts`."""
    texts: pl.Series
    """What was read for each page."""
    field: Field

    @property
    def running(self) -> bool:
        """Whether the web has running text, beyond titles and keywords."""
        return self.field == "text"

    @property
    def by_keywords(self) -> bool:
        """Whether the keywords alone are the terms. Titles then serve only other query words."""
        return self.field == "keywords"

    @cached_property
    def keyword_rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.keywords.terms.to_list())}

    @cached_property
    def bare_keywords(self) -> dict[str, int]:
        """Keyword rows by their words alone (`rolls royce`), where those name just one."""
        bare = self.keywords.terms.to_frame("term").with_row_index("row")
        bare = bare.filter(~pl.col("term").str.contains("[+#]$"))  # C is not C++.
        bare = bare.with_columns(words_in(pl.col("term")).list.join(" "))
        bare = bare.filter(pl.col("term").is_unique(), pl.col("term") != "")
        return dict(zip(bare["term"], bare["row"], strict=True))

    def phrase_pages(self, words: tuple[str, ...], progress: Progress = quiet) -> Ints:
        """The pages on which these words follow each other."""
        rows = [self.words.find(word) for word in words]
        if min(rows) < 0:
            return np.empty(0, np.int32)
        pages = self.words.pages(rows[0])
        for row in rows[1:]:
            pages = pages[np.isin(pages, self.words.pages(row), kind="table")]
        found = folded(pl.col("text")).str.contains(phrase_pattern(words))

        def search(texts: pl.Series) -> pl.Series:
            return texts.to_frame("text").select(found).to_series()

        answers = in_rounds(search, batches_of(self.texts.gather(pages)), progress, "Searching")
        return pages[pl.concat(list(answers)).to_numpy()]


def index_of(web: Network, progress: Progress = quiet) -> Index:
    """The web's index, built once."""
    return web.cached_by_pages("text index", lambda: _build(web, progress))


def _build(web: Network, progress: Progress) -> Index:
    # It needs scipy, which the window starts without.
    keywords = Postings(*count_keywords(web.pages))
    field = richest_field(web)
    texts = _page_texts(web, field == "text", len(keywords) > 0)
    words, counts = count_words(texts, progress)
    return Index(keywords, Postings(words, counts, words), texts, field)


def _has_column(web: Network, name: str) -> bool:
    """Whether any page has something in this text column."""
    return web.pages.schema.get(name) == pl.String and bool((web.pages[name] != "").any())


def richest_field(web: Network) -> Field:
    """What a search of this web chiefly reads. It needs no index."""

    def find() -> Field:
        if _has_column(web, "text"):
            return "text"
        if "keywords" in web.pages.columns and web.pages["keywords"].list.len().sum():
            return "keywords"
        return "title" if _has_column(web, "title") else "id"

    return web.cached_by_pages("richest field", find)


def has_words(web: Network) -> bool:
    """Whether there is more to index than the numbers or letters that name the pages."""
    lettered = web.labels.str.contains(r"\p{L}{2}")
    return richest_field(web) in ("text", "keywords") or bool(lettered.any())


def _page_texts(web: Network, running: bool, has_keywords: bool) -> pl.Series:
    if not running and not has_keywords:
        return percent_decoded(web.labels)
    pages, parts = web.pages, []
    if _has_column(web, "title"):
        parts.append(percent_decoded(pages["title"]))
    if running:
        parts += [pages[name] for name in ("text", "authors") if _has_column(web, name)]
        if has_keywords:
            parts.append(pages["keywords"].list.join(BETWEEN_FIELDS))
    if not parts:
        return pl.repeat("", web.size, dtype=pl.String, eager=True)
    if len(parts) == 1:
        return parts[0].fill_null("")
    joined = pl.concat_str(pl.all().replace("", None), separator=BETWEEN_FIELDS, ignore_nulls=True)
    return pl.DataFrame(parts).select(joined).to_series()
