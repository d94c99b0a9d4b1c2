"""Indexing, queries, related pages and topics, beside scikit-learn and bm25s."""

import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
import psutil

from eigensurf.engine import Network, load, pagerank, search
from eigensurf.engine.text import (
    TermOptions,
    complete,
    evaluate,
    match,
    read_judged,
    related,
    topics,
    vectors,
)
from eigensurf.engine.text.evaluation import measures
from eigensurf.engine.text.options import built_in_stop_words

from .frame import Bench, timed

QUERY_SECONDS = 0.05
TOPICS_BYTES = 2e9


def made_up_texts(pages: int, length: int, vocabulary: int) -> pl.Series:
    """Words by Zipf's law, the commonest being stop words; some capitalised or punctuated."""
    rng = np.random.default_rng(pages)
    letters = rng.integers(ord("a"), ord("z") + 1, (vocabulary, 11), np.uint8)
    sizes = rng.integers(3, 12, vocabulary)
    words = [row[:size].tobytes().decode() for row, size in zip(letters, sizes, strict=True)]
    words[:8] = ["the", "of", "and", "a", "in", "to", "for", "with"]
    forms = pl.Series([f for w in words for f in (w, w.capitalize(), w + ",", w + ".")])
    batches = []
    for start in range(0, pages, 50_000):
        total = min(50_000, pages - start) * length
        word = (vocabulary ** rng.random(total)).astype(np.int64) - 1
        drawn = forms.gather(4 * word + rng.choice(4, total, p=[0.8, 0.1, 0.05, 0.05]))
        batches.append(drawn.reshape((-1, length)).arr.join(" "))
    return pl.concat(batches, rechunk=True)


def web_of(column: str, texts: pl.Series) -> Network:
    ids = pl.int_range(len(texts), eager=True).cast(pl.String)
    return Network(pl.DataFrame({"id": ids, column: texts}))


def run(bench: Bench) -> None:
    titles(bench, 50_000 if bench.quick else 1_000_000)
    indexing(bench, 20_000 if bench.quick else 200_000)
    quality(bench)


def indexing(bench: Bench, pages: int) -> None:
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = made_up_texts(pages, 40, 100_000)
    work, listed = f"index {pages:,} documents of 40 words", texts.to_list()
    seconds, space = timed(lambda: vectors(web_of("text", texts)))
    peer = TfidfVectorizer(token_pattern=r"\w{3,}", stop_words=list(built_in_stop_words()))
    peer_seconds, theirs = timed(lambda: peer.fit_transform(listed))
    same = space.terms.to_list() == list(peer.get_feature_names_out())
    bench.check(work, same and np.array_equal(space.df, theirs.getnnz(axis=0)))
    bench.compare(work, seconds, {"scikit-learn": peer_seconds}, target=3)
    stemmed = timed(lambda: vectors(web_of("text", texts), TermOptions(stem=True)), 1)[0]
    bench.compare("the same, with stemming", stemmed, {"scikit-learn": peer_seconds})


def titles(bench: Bench, pages: int) -> None:
    web = web_of("title", made_up_texts(pages, 8, 300_000))
    seconds, peak, found = with_peak_memory(lambda: topics(web))
    work = f"index and PCA of {pages:,} titles"
    variance = found.plane().var(axis=0, ddof=1)
    bench.check(work, np.allclose(variance, found.eigenvalues[:2]))
    bench.compare(work, seconds, note=verdict(bench, work, peak / 1e9, TOPICS_BYTES / 1e9, "GB"))

    ranking = pagerank(web)
    common, usual, rare = found.terms[0], found.terms[30], found.terms[900]
    words = f"{common} {usual} {rare}"
    ordinary = search(web, f"{common} AND {found.terms[1]}", ranking=ranking).ids[0]
    tasks = {
        "Boolean query, by PageRank": lambda: search(web, f"{common} NOT {rare}", ranking=ranking),
        "three words, by BM25": lambda: search(web, words, order="relevance"),
        "three words, blended": lambda: search(web, words, order="blend", ranking=ranking),
        "a phrase": lambda: search(web, f'"{common} {usual}"', ranking=ranking),
        "a misspelt word, with suggestions": lambda: match(web, usual + "qq"),
        "completing a letter": lambda: complete(web, "s"),
        "a word on a third of the pages": lambda: search(web, "the", ranking=ranking),
        "top 1,000 related to a page of common words": lambda: related(web, ordinary, top=1000),
        "all related to it": lambda: related(web, ordinary),
    }
    for work, task in tasks.items():
        task()  # The weights and the order of the ids are made once for a web.
        seconds = timed(task)[0]
        bench.compare(work, seconds, note=verdict(bench, work, seconds, QUERY_SECONDS, "s"))
    expected = web.labels.str.contains(rf"(?i)\b{usual}\b").to_numpy()
    bench.check("hits of a word", np.array_equal(match(web, usual).hits, expected))


def quality(bench: Bench) -> None:
    if (folder := bench.real_data("cacm")) is None:
        return
    web = load(folder / "cacm.all")
    judged = read_judged(folder / "query.text", folder / "qrels.text")
    seconds, result = timed(lambda: evaluate(web, judged, terms=TermOptions(stem=True)), 1)
    note = f"nDCG@10 {result.mean()['ndcg']:.3f}"
    bench.check("CACM", result.mean()["ndcg"] >= 0.5, note)
    if bm25s := bench.peer("bm25s"):
        from Stemmer import Stemmer

        from eigensurf.engine.text.index import index_of

        options = {"stopwords": "en", "stemmer": Stemmer("english"), "show_progress": False}
        peer = bm25s.BM25()
        peer.index(bm25s.tokenize(index_of(web).texts.to_list(), **options), show_progress=False)
        asked = bm25s.tokenize([query.text for query in result.queries], **options)
        scores = []
        answers = peer.retrieve(asked, k=10, show_progress=False)[0]
        for query, rows in zip(result.queries, answers, strict=True):
            relevant = {page.lstrip("0") for page in query.grades}
            grades = np.array([web.ids[row] in relevant for row in rows], float)
            scores.append(measures(grades, np.ones(len(relevant)), 10)[2])
        note += f" (bm25s on the same text: {np.mean(scores):.3f})"
    bench.compare("CACM: index and 52 queries, BM25 with stemming", seconds, note=note)


def verdict(bench: Bench, work: str, value: float, most: float, unit: str) -> str:
    if value > most:
        bench.missed.append(work)
    return f"{value:.2g} {unit}, target {most:g} {unit} {'met' if value <= most else 'MISSED'}"


def with_peak_memory(work: Callable[[], Any]) -> tuple[float, int, Any]:
    """The time, the most memory that the whole process held meanwhile, and the result."""
    process, done, sizes = psutil.Process(), threading.Event(), []

    def watch() -> None:
        while not done.wait(0.005):
            sizes.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        result = work()
    finally:
        seconds = time.perf_counter() - start
        done.set()
        watcher.join()
    return seconds, max(sizes, default=0), result
