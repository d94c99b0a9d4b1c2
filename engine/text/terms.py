"""From the index's words to the terms of the vector space model: dropping and stemming."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from threading import Lock

import numpy as np
import polars as pl
lazy from scipy.sparse import csr_array, vstack

from ..network import Network
from ..progress import Progress, part, quiet
from .index import Index, Postings, index_of
from .options import TermOptions
from .tree import Term
from .words import stems


def recent[T](web: Network, kind: str, key: Hashable, make: Callable[[], T]) -> T:
    """`make()`, kept for the last three keys only: a student may try dozens of settings."""
    kept, lock = web.cached(("recent", kind), lambda: ({}, Lock()))
    if (value := kept.get(key)) is not None:
        return value
    with lock:
        if key not in kept:
            kept[key] = make()
            for old in list(kept)[:-3]:
                del kept[old]
        return kept[key]


def term_counts(
    web: Network, options: TermOptions | None = None, progress: Progress = quiet
) -> Postings:
    """The terms that the options keep, and how often each stands on each page."""
    options = options or TermOptions()
    index = index_of(web, part(progress, 0, 0.8))
    if index.by_keywords:
        return index.keywords
    return recent(web, "terms", options, lambda: _choose(index, options, progress))


def _choose(index: Index, options: TermOptions, progress: Progress) -> Postings:
    progress(0.8, "Choosing the terms")
    words = index.words
    kept = ~words.terms.is_in(list(options.stop_words)) & (
        (words.terms.str.len_chars() >= options.shortest(index.running))
        | words.terms.str.contains(r"^\p{Han}")
    )
    if not options.stem and not len(index.keywords):
        terms = words.terms.filter(kept)
        return Postings(terms, words.counts[kept.to_numpy()], terms)

    term = words.stems if options.stem else words.terms
    sources = pl.DataFrame({"term": term, "word": words.terms, "df": words.df.astype(np.int64)})
    sources = sources.with_row_index("source").filter(kept)
    # A keyword's words were read with the text. The keyword itself is added wherever they do not
    # spell it: it has several words, or was dropped or stemmed.
    keywords = index.keywords
    declared = pl.DataFrame({"term": keywords.terms, "word": keywords.spellings})
    declared = declared.with_row_index("source", len(words))
    declared = declared.join(sources.filter(pl.col("term") == pl.col("word")), "term", how="anti")
    sources = pl.concat([sources, declared], how="diagonal")
    sources = sources.with_columns(row=pl.col("term").rank("dense") - 1)
    # A stem is shown as its commonest word: "computer", not "comput".
    terms = sources.sort("row", "df", "word", descending=[False, True, False])
    terms = terms.unique("row", keep="first", maintain_order=True)
    progress(0.9, "Choosing the terms")
    ends = (sources["row"].to_numpy(), sources["source"].to_numpy())
    shape = (terms.height, len(words) + len(keywords))
    merge = csr_array((np.ones(sources.height, np.float32), ends), shape=shape)
    counts = merge @ vstack([words.counts, keywords.counts], format="csr")
    return Postings(terms["term"], counts, terms["word"])


@dataclass(frozen=True)
class QueryTerms:
    counts: dict[int, int]
    """How often the query has each term, by the term's row."""
    dropped: dict[str, str]
    """The reason for each of its words that is no term."""


def query_terms(
    web: Network, wanted: Iterable[Term], options: TermOptions, progress: Progress = quiet
) -> QueryTerms:
    """A query's terms, found by the rules that made the pages' terms."""
    index, postings = index_of(web, progress), term_counts(web, options, progress)
    counts: dict[int, int] = {}
    dropped: dict[str, str] = {}
    for term in wanted:
        forms = [index.keywords.terms[term.keyword]] if term.keyword >= 0 else []
        for word in term.words:
            if index.by_keywords:
                reason = "no keyword"
            elif (reason := options.why_dropped(word, index.running)) is None:
                forms += stems([word]) if options.stem else [word]
            if reason and term.keyword < 0:
                dropped[word] = reason
        for form in dict.fromkeys(forms):
            if (row := postings.find(form)) >= 0:
                counts[row] = counts.get(row, 0) + 1
    return QueryTerms(counts, dropped)
